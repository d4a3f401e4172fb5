import { quote } from '../../base/errors.js'
import type { Actor } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { checkContent, checkName, checkNames, type Maybe } from '../input/checks.js'
import { requirePerson } from '../operations/people-only.js'
import { Denial } from '../operations/denials.js'
import { operation } from '../operations/operation.js'
import { checkCapabilities, replaceCapabilities, type CapabilityInput } from './capabilities.js'
import { actorNamed, announceAgent, nameTaken, newActor } from './directory.js'
import { coversRights, grantsOf, intersect } from './grants.js'
import type { Schemas } from './schema-checker.js'
import { issue, manages, type Issued } from './tokens.js'

export interface RegisterAgentInput {
  name: string
  description?: Maybe<string>
  capabilities?: Maybe<readonly CapabilityInput[]>
  grants?: Maybe<readonly string[]>
  /** Lifts its grants. A null `grants` does not, since many clients send null for "absent". */
  unrestricted?: Maybe<boolean>
  canSpawn?: Maybe<boolean>
  concurrent?: Maybe<boolean>
}

export const registerAgent = operation<RegisterAgentInput, { agent: Actor } & Issued, Schemas>(
  'registerAgent',
  async (input, call) => {
    const name = checkName('name', input.name)
    checkContent(call.limits, 'description', input.description)
    const capabilities = input.capabilities && (await checkCapabilities(call, input.capabilities))
    const grants = input.grants
      ? JSON.stringify(checkNames(call.limits, 'grants', input.grants))
      : input.unrestricted
        ? null
        : undefined
    return {
      async run(tx, me) {
        if (me.role !== 'ADMIN' && !me.canSpawn)
          throw new Denial('Only an admin, or an agent with canSpawn, may register agents. Ask one to do it.')
        const existing = await actorNamed(tx, name)
        if (existing?.kind === 'PERSON') throw nameTaken(existing)
        if (existing) requireManager(tx, me, existing)
        const arriving = !existing || existing.retiredAt !== null
        const agent =
          existing ??
          tx.actors.insert({ ...newActor(tx.workspaceId, name, null, tx.now), registrarId: me.id, grants: me.grants })
        // A retired name that comes back is a new agent, with none of the old one's rights.
        if (existing?.retiredAt)
          tx.actors.update(agent, { grants: me.grants, canSpawn: false, concurrent: false, registrarId: me.id })
        const before = { ...agent }
        tx.actors.update(agent, {
          description: input.description ?? undefined,
          grants,
          canSpawn: input.canSpawn ?? undefined,
          concurrent: input.concurrent ?? undefined,
          retiredAt: null,
        })
        if (!coversRights(me, agent)) {
          throw new Denial(
            `You may not give ${quote(agent.name)} more grants than your own, which are ${me.grants}. Pass grants from among those.`,
          )
        }
        if (!arriving && me.kind === 'PERSON' && (!coversRights(before, agent) || (agent.canSpawn && !before.canSpawn)))
          requirePerson(tx, `widen the rights of ${quote(agent.name)} to ${rightsOf(agent)}`)
        if (arriving || JSON.stringify(agent) !== JSON.stringify(before))
          await announceAgent(tx, arriving ? 'AGENT_REGISTERED' : 'AGENT_UPDATED', agent, me)
        if (capabilities && (await replaceCapabilities(tx, agent, capabilities)) && !arriving)
          await announceAgent(tx, 'CAPABILITIES_CHANGED', agent, me)
        if (existing && (grants !== undefined || input.canSpawn === false)) await narrowSpawned(tx, agent, me)
        return { agent, ...issue(tx, agent) }
      },
    }
  },
)

function rightsOf({ grants, canSpawn }: Actor): string {
  return `delegating ${grants ?? 'anything'}${canSpawn ? ' and registering agents' : ''}`
}

export function requireManager(tx: Tx, me: Actor, agent: Actor): void {
  if (!manages(tx, me, agent))
    throw new Denial(`Only an admin, or the agent that registered ${quote(agent.name)}, may change or retire it.`)
}

/** No spawned agent keeps a right that its registrar has lost. */
async function narrowSpawned(tx: Tx, registrar: Actor, by: Actor): Promise<void> {
  for (const agent of await tx.activeAgentsRegisteredBy.get(registrar.id)) {
    const canSpawn = agent.canSpawn && registrar.canSpawn
    if (coversRights(registrar, agent) && canSpawn === agent.canSpawn) continue
    const grants = intersect(grantsOf(agent), grantsOf(registrar))
    tx.actors.update(agent, { canSpawn, grants: grants && JSON.stringify(grants) })
    await announceAgent(tx, 'AGENT_UPDATED', agent, by)
    await narrowSpawned(tx, agent, by)
  }
}
