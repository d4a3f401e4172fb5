import { issueSignInCode } from '../core/actors/sign-in.js'
import type { Hub } from '../core/hub.js'
import { ADMIN_NAME, DEFAULT_WORKSPACE } from '../core/workspaces/workspaces.js'
import type { Config } from './config.js'
import { LOOPBACK } from './origins.js'

/** A link that signs a person of the default workspace in, once. A browser sends no fragment to any server or proxy. */
export async function signInLink({ hub, url }: { hub: Hub; url: string }, person = ADMIN_NAME): Promise<string> {
  const { id } = (await hub.find('Workspace', { where: { nameKey: DEFAULT_WORKSPACE } }))[0]!
  return `${url}/#code=${await issueSignInCode(hub, id, person)}`
}

/**
 * Until it is used or expires, the link makes an admin of whoever reads it. So by default it is kept out of the
 * collected output of a server that others can reach, directly or under a proxy's name.
 */
export function mayPrintLink({ signInLink, host, allowedHosts }: Config, toTerminal: boolean): boolean {
  if (signInLink !== 'auto') return signInLink === 'always'
  return toTerminal || (LOOPBACK.test(host) && allowedHosts.length === 0)
}
