// How `parley work` comes by its agent's token, and gives it up again.
import { hasCode } from '../../client/base/errors.js'
import { Parley } from '../../client/parley.js'
import {
  AddAgentDocument,
  ReadAgentDocument,
  RevokeTokenDocument,
  type CapabilityInput,
} from '../generated/operations.js'
import type { Session } from '../session/session.js'
import { usage } from '../terminal/exit.js'
import { profileOf, type ProfileFlags } from './agents.js'

export interface Enlisted {
  /** The agent's own client. */
  agent: Parley
  name: string
  /** Revokes the token, if it was issued for this run. */
  leave(this: void): Promise<void>
}

/** The flags take the place of its description, and of a capability of the same name. */
export interface Offered {
  description: string | undefined
  capabilities: CapabilityInput[]
}

const REVOKE_MS = 5000

/** A caller that is the agent already needs no right to register it. */
export async function enlist(
  session: Session,
  flags: ProfileFlags & { as: string; concurrency: number },
  offered?: Offered,
): Promise<Enlisted> {
  const { parley, signal } = session
  const profile = profileOf(session, flags.as, flags)
  if (offered) {
    const all = [...offered.capabilities, ...(profile.capabilities ?? [])]
    profile.capabilities = [...new Map(all.map((one) => [String(one.name).toLowerCase(), one])).values()]
  }
  const me = await parley.me({ signal })
  const named = me.__typename === 'Agent' && (await session.request(ReadAgentDocument, { name: flags.as })).agent
  if (!named || named.name !== me.name) {
    const input = {
      ...profile,
      description: profile.description ?? offered?.description,
      concurrent: flags.concurrency > 1 || undefined,
    }
    const { token, details } = (await session.request(AddAgentDocument, { input })).registerAgent
    const agent = new Parley({ ...parley.connection.options, token })
    return { agent, name: details.actor.name, leave: () => revoke(session, agent, details.id) }
  }
  const { name: _name, capabilities, ...rights } = profile
  if (Object.values(rights).some((value) => value !== undefined))
    throw usage("With the agent's own token only its capabilities can be set, so leave its description and rights out.")
  if (capabilities) await parley.setCapabilities(capabilities, { signal })
  return { agent: parley, name: me.name, async leave() {} }
}

/** It is tried once, so that Ctrl-C also ends a worker whose server has gone. */
async function revoke(session: Session, agent: Parley, tokenId: string): Promise<void> {
  const options = { signal: AbortSignal.timeout(REVOKE_MS), retry: false }
  try {
    await agent.connection.request(RevokeTokenDocument, { input: { tokenId } }, options)
  } catch (error) {
    if (!hasCode(error, 'UNAUTHENTICATED'))
      session.remark(`The agent's token could not be revoked, so do it later with "parley tokens revoke ${tokenId}".`)
  } finally {
    agent.close()
  }
}
