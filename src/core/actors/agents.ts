import { quote } from '../../base/errors.js'
import type { Actor } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { Denial } from '../access/denials.js'
import { checkContent, checkName, checkNames, type Maybe } from '../input.js'
import { record } from '../log/record.js'
import { operation } from '../operation.js'
import { checkCapabilities, replaceCapabilities, type CapabilityInput } from '../registry/capabilities.js'
import { coversRights, grantsOf, intersect } from '../registry/grants.js'
import { actorNamed, findActor, newActor, requireKind } from './directory.js'
import { nameTaken } from './people.js'
import { retire } from './retire.js'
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

export const registerAgent = operation<RegisterAgentInput, { agent: Actor } & Issued>(
  'registerAgent',
  async (input, { hub }) => {
    const name = checkName('name', input.name)
    checkContent(hub.limits, 'description', input.description)
    const capabilities = input.capabilities && (await checkCapabilities(hub, input.capabilities))
    const grants = input.grants
      ? JSON.stringify(checkNames(hub.limits, 'grants', input.grants))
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
        const before = JSON.stringify(agent)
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
        if (arriving || JSON.stringify(agent) !== before)
          await announce(tx, arriving ? 'AGENT_REGISTERED' : 'AGENT_UPDATED', agent, me)
        if (capabilities && (await replaceCapabilities(tx, agent, capabilities)) && !arriving)
          await announce(tx, 'CAPABILITIES_CHANGED', agent, me)
        if (existing && (grants !== undefined || input.canSpawn === false)) await narrowSpawned(tx, agent, me)
        return { agent, ...issue(tx, agent) }
      },
    }
  },
)

export const retireAgent = operation<{ name: string }, Actor>('retireAgent', ({ name }) => ({
  async run(tx, me) {
    const agent = requireKind(await findActor(tx, name), 'AGENT')
    requireManager(tx, me, agent)
    await retire(tx, agent, me)
    return agent
  },
}))

export async function announce(
  tx: Tx,
  kind: 'AGENT_REGISTERED' | 'AGENT_UPDATED' | 'AGENT_RETIRED' | 'CAPABILITIES_CHANGED',
  agent: Actor,
  by: Actor,
): Promise<void> {
  await record(tx, { kind, scope: 'EVERYONE', actorId: by.id, subjectId: agent.id })
}

function requireManager(tx: Tx, me: Actor, agent: Actor): void {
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
    await announce(tx, 'AGENT_UPDATED', agent, by)
    await narrowSpawned(tx, agent, by)
  }
}
