import type { IncomingMessage } from 'node:http'
import { isIP } from 'node:net'
import { quote, Refusal } from '../base/errors.js'
import type { Config } from './config.js'

export const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/

/**
 * Refuses a request that a foreign web page could have made. The Host check stops DNS rebinding, where
 * such a page's own name is pointed at this server; a bare IP address cannot be rebound.
 */
export function checkSource({ headers: { host = '', origin } }: IncomingMessage, config: Config): void {
  const name = host.toLowerCase().replace(/:\d*$/, '')
  const byAddress = !LOOPBACK.test(config.host) && isIP(name.replace(/^\[(.*)\]$/, '$1')) !== 0
  if (!LOOPBACK.test(name) && name !== config.host.toLowerCase() && !byAddress && !config.allowedHosts.includes(name)) {
    throw new Refusal(
      'FORBIDDEN',
      `This server does not answer to the Host ${quote(host)}. Add the name to PARLEY_ALLOWED_HOSTS.`,
    )
  }
  if (
    origin === undefined ||
    config.allowedOrigins.includes(origin) ||
    origin.toLowerCase().replace(/^https?:\/\//, '') === host.toLowerCase()
  )
    return
  throw new Refusal(
    'FORBIDDEN',
    `Pages from the Origin ${quote(origin)} may not call this server. Add it to PARLEY_ALLOWED_ORIGINS.`,
  )
}
