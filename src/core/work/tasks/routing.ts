import { createHash } from 'node:crypto'
import { invalid, quote, Refusal } from '../../../base/errors.js'
import type { Actor, Capability } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { findAddressee } from '../../identity/directory.js'
import { isOnline } from '../../identity/registry.js'
import { OVERRUN, type Schemas } from '../../identity/schema-checker.js'
import { keyOf } from '../../input/text.js'
import type { Call } from '../../operations/call.js'

/** Whom a task is for, with its arguments already checked. It is plain data, so a pending stage can store it. */
export interface Route {
  child: string | null
  capability: string | null
  /** For each schema that the arguments were checked against, by its hash: what was wrong, or null. */
  verdicts: Record<string, string | null>
}

function hashOf(schema: string): string {
  return createHash('sha256').update(schema).digest('base64url')
}

/** The schemas that ran away in a call. Without this, each of a stage's tasks would wait out the time limit. */
const runaways = new WeakMap<Call, Set<string>>()

async function checkArguments(call: Call & Schemas, schema: string, value: string): Promise<string | null> {
  if (runaways.get(call)?.has(schema)) return OVERRUN
  const problem = await call.schemas.check(call.caller.id, { schema, value })
  if (problem === OVERRUN) runaways.set(call, (runaways.get(call) ?? new Set<string>()).add(schema))
  return problem
}

/**
 * Checks arguments against the schema of everybody who might get the task. This is the slow part, so it
 * runs before the write lock. It refuses nothing: a repeat must find its first result whatever has changed.
 */
export async function checkRoute(
  call: Call & Schemas,
  child: string | null,
  capability: string | null,
  args: string | null,
): Promise<Route> {
  const { caller } = call
  const verdicts: Route['verdicts'] = {}
  if (capability !== null) {
    const held = await call.reader.capability.findMany({
      where: {
        workspaceId: caller.workspaceId,
        nameKey: keyOf(capability),
        agent: child === null ? undefined : { nameKey: keyOf(child) },
      },
      select: { inputSchema: true },
    })
    for (const schema of new Set(held.map((row) => row.inputSchema))) {
      if (schema !== null) verdicts[hashOf(schema)] = await checkArguments(call, schema, args ?? '{}')
    }
  }
  return { child, capability, verdicts }
}

/** The named child, if it can take the task; or else the holder with the fewest active threads, online ones first. */
export async function pickChild(tx: Tx, parent: Actor, route: Route): Promise<Actor> {
  const named = route.child === null ? undefined : await findAddressee(tx, route.child)
  if (named?.id === parent.id) throw invalid('A parent cannot be its own child. Delegate to somebody else.')
  if (route.capability === null) {
    if (!named) throw invalid('Name a child, a capability, or both.')
    return named
  }

  const held = (await tx.capabilitiesNamed.get(keyOf(route.capability))).filter(
    (capability) => capability.agentId !== parent.id,
  )
  const agentsOf = (capabilities: Capability[]): Promise<Actor[]> =>
    Promise.all(capabilities.map(({ agentId }) => tx.actors.require(agentId)))
  const candidates = named ? held.filter((capability) => capability.agentId === named.id) : held
  if (!candidates[0]) throw missing(route.capability, named, await agentsOf(held))

  const verdictOn = ({ inputSchema }: Capability): string | null | undefined =>
    inputSchema === null ? null : route.verdicts[hashOf(inputSchema)]
  const offline = (agent: Actor): number => Number(!isOnline(tx.workspace, agent, tx.lastSeen(agent), tx.now.getTime()))
  const [best] = (await agentsOf(candidates.filter((capability) => verdictOn(capability) === null))).sort(
    (a, b) => offline(a) - offline(b) || a.activeThreads - b.activeThreads,
  )
  if (best) return best
  const problem = verdictOn(candidates[0])
  if (problem) throw invalid(`The arguments do not fit the inputSchema of ${quote(route.capability)}: ${problem}.`)
  throw new Refusal(
    'UNAVAILABLE',
    `The inputSchema of ${quote(route.capability)} changed after the arguments were checked. Send the task again.`,
  )
}

function missing(capability: string, named: Actor | undefined, holders: Actor[]): Refusal {
  const names = holders.slice(0, 20).map((holder) => holder.name)
  const problem = named
    ? `${quote(named.name)} does not have the capability ${quote(capability)}.`
    : `No other agent has the capability ${quote(capability)}.`
  const advice =
    names.length > 0
      ? `These do: ${names.map(quote).join(', ')}.`
      : 'Search the capabilities query for what is on offer.'
  return new Refusal('CAPABILITY_MISSING', `${problem} ${advice}`, { capability, holders: names })
}

/** Finds the tasks that an agent was given for a capability, and has not started. */
export function routeKeyOf(agentId: string, capabilityKey: string): string {
  return `${agentId}:${capabilityKey}`
}

/**
 * Whether a task that an agent was given at that time may go to another. An agent that reads its inbox itself may be
 * at work on a task that it has not acknowledged, so it keeps any that it can have seen.
 */
export async function isUnavailable(tx: Tx, agent: Actor, givenAt: Date): Promise<boolean> {
  if (agent.firstWorkerAt) return (await tx.workersOf.get(agent.id)).every(({ full }) => full)
  const lastSeen = tx.lastSeen(agent)
  return !lastSeen || (lastSeen < givenAt && !isOnline(tx.workspace, agent, lastSeen, tx.now.getTime()))
}

/** Has the workers of a capability's holders look for tasks that they could take over. */
export async function wakeHolders(tx: Tx, capabilityKey: string): Promise<void> {
  for (const { agentId } of await tx.capabilitiesNamed.get(capabilityKey)) tx.wake(agentId)
}
