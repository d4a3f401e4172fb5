import { ADMIN_NAME, DEFAULT_WORKSPACE } from '../core/identity/directory.js'
import { issueSignInCode } from '../core/identity/sign-in.js'
import type { Services } from '../services/services.js'
import type { Config } from './config.js'
import { LOOPBACK } from './origins.js'

/** A link that signs a person of the default workspace in, once. A browser sends no fragment to any server or proxy. */
export async function signInLink(
  { services, url }: { services: Services; url: string },
  person = ADMIN_NAME,
): Promise<string> {
  const { id } = (await services.find('Workspace', { where: { nameKey: DEFAULT_WORKSPACE } }))[0]!
  return `${url}/#code=${await issueSignInCode(services.writer, id, person)}`
}

/**
 * Until it is used or expires, the link makes an admin of whoever reads it. So by default it is kept out of the
 * collected output of a server that others can reach, directly or under a proxy's name.
 */
export function mayPrintLink({ signInLink, host, allowedHosts }: Config, toTerminal: boolean): boolean {
  if (signInLink !== 'auto') return signInLink === 'always'
  return toTerminal || (LOOPBACK.test(host) && allowedHosts.length === 0)
}
