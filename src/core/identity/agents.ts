import { quote } from '../../base/errors.js'
import type { Actor } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { checkContent, checkList, checkName, checkNames, type Maybe } from '../input/checks.js'
import { mergeList } from '../input/merge.js'
import type { Call } from '../operations/call.js'
import { requirePerson } from '../operations/people-only.js'
import { Denial } from '../operations/denials.js'
import { operation } from '../operations/operation.js'
import { capabilitiesHeldBy, checkCapabilities, replaceCapabilities, type CapabilityInput } from './capabilities.js'
import { actorNamed, announceAgent, findAgent, nameTaken, newActor } from './directory.js'
import { confirmBeyondGrants, coversRights, grantsOf, intersect } from './grants.js'
import type { Schemas } from './schema-checker.js'
import { issue, manages, type Issued } from './tokens.js'

/** The parts of an agent that are saved whole. */
interface Lists {
  capabilities?: Maybe<readonly CapabilityInput[]>
  grants?: Maybe<readonly string[]>
}

export interface AgentInput extends Lists {
  name: string
  description?: Maybe<string>
  /** Lifts its grants. A null `grants` does not, since many clients send null for "absent". */
  unrestricted?: Maybe<boolean>
  canSpawn?: Maybe<boolean>
  concurrent?: Maybe<boolean>
  basedOn?: Maybe<Lists>
}

type Change = (tx: Tx, me: Actor, agent: Actor, arriving: boolean) => Promise<void>

async function checkChange(input: AgentInput, call: Call & Schemas): Promise<Change> {
  const { limits } = call
  checkContent(limits, 'description', input.description)
  const check = async ({ capabilities, grants }: Lists) => ({
    capabilities: capabilities && (await checkCapabilities(call, capabilities)),
    grants: grants && checkNames(limits, 'grants', grants),
  })
  const [wanted, basedOn] = [await check(input), await check(input.basedOn ?? {})]

  function grantsFor(agent: Actor): string | null | undefined {
    if (!wanted.grants) return input.unrestricted ? null : undefined
    const stored = grantsOf(agent)
    const versions = { stored: stored ?? [], basedOn: stored && basedOn.grants, wanted: wanted.grants }
    return JSON.stringify(checkList(limits, 'grants', mergeList('its grants', versions, String)))
  }

  return async (tx, me, agent, arriving) => {
    const before = { ...agent }
    const grants = grantsFor(agent)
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
    if (wanted.capabilities) {
      const stored = await capabilitiesHeldBy(tx, agent)
      const versions = { stored, basedOn: basedOn.capabilities, wanted: wanted.capabilities }
      const merged = mergeList('its capabilities', versions, ({ name }) => name)
      if ((await replaceCapabilities(tx, agent, checkList(limits, 'capabilities', merged))) && !arriving)
        await announceAgent(tx, 'CAPABILITIES_CHANGED', agent, me)
    }
    if (!arriving && (grants !== undefined || input.canSpawn === false)) await narrowSpawned(tx, agent, me)
  }
}

export const registerAgent = operation<AgentInput, { agent: Actor } & Issued, Schemas>(
  'registerAgent',
  async (input, call) => {
    const name = checkName('name', input.name)
    const change = await checkChange(input, call)
    return {
      async run(tx, me) {
        if (me.role !== 'ADMIN' && !me.canSpawn)
          throw new Denial('Only an admin, or an agent with canSpawn, may register agents. Ask one to do it.')
        const existing = await actorNamed(tx, name)
        if (existing?.kind === 'PERSON') throw nameTaken(existing)
        if (existing) requireManager(tx, me, existing)
        const agent =
          existing ??
          tx.actors.insert({ ...newActor(tx.workspaceId, name, null, tx.now), registrarId: me.id, grants: me.grants })
        // A retired name that comes back is a new agent, with none of the old one's rights.
        if (existing?.retiredAt)
          tx.actors.update(agent, { grants: me.grants, canSpawn: false, concurrent: false, registrarId: me.id })
        await change(tx, me, agent, !existing || existing.retiredAt !== null)
        await confirmBeyondGrants(tx, `register ${quote(agent.name)} for ${rightsOf(agent)}`, agent)
        return { agent, ...issue(tx, agent) }
      },
    }
  },
)

export const updateAgent = operation<AgentInput, Actor, Schemas>('updateAgent', async (input, call) => {
  const change = await checkChange(input, call)
  return {
    async run(tx, me) {
      const agent = await findAgent(tx, input.name)
      requireManager(tx, me, agent)
      await change(tx, me, agent, false)
      return agent
    },
  }
})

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
