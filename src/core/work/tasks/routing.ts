import { createHash } from 'node:crypto'
import { invalid, quote, Refusal } from '../../../base/errors.js'
import type { Actor } from '../../../store/models.js'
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
  /** For each schema that the arguments were checked against, by its hash: what was wrong, or null. A workflow's tasks have no arguments, and no verdicts. */
  verdicts?: Record<string, string | null>
  /** Those who are to review it, and so cannot do it. */
  reviewers?: readonly string[]
}

function hashOf(schema: string): string {
  return createHash('sha256').update(schema).digest('base64url')
}

/** What a call has learnt. Without this, each of a stage's tasks would read the same schemas, and wait out the same time limit. */
interface Learnt {
  schemas: Map<string, Promise<string[]>>
  runaways: Set<string>
}

const learnt = new WeakMap<Call, Learnt>()

function learntBy(call: Call): Learnt {
  if (!learnt.has(call)) learnt.set(call, { schemas: new Map(), runaways: new Set() })
  return learnt.get(call)!
}

async function readSchemas({ find, caller }: Call, child: string | null, capability: string): Promise<string[]> {
  const agent = child === null ? undefined : { nameKey: keyOf(child) }
  const where = { workspaceId: caller.workspaceId, nameKey: keyOf(capability), inputSchema: { not: null }, agent }
  return [
    ...new Set(
      (await find('Capability', { where, select: { inputSchema: true }, lean: false })).map((row) => row.inputSchema!),
    ),
  ]
}

async function checkArguments(call: Call & Schemas, schema: string, value: string): Promise<string | null> {
  if (learntBy(call).runaways.has(schema)) return OVERRUN
  const problem = await call.schemas.check(call.caller, { schema, value })
  if (problem === OVERRUN) learntBy(call).runaways.add(schema)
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
  const verdicts: NonNullable<Route['verdicts']> = {}
  if (capability !== null) {
    const { schemas } = learntBy(call)
    const key = JSON.stringify([child, capability])
    if (!schemas.has(key)) schemas.set(key, readSchemas(call, child, capability))
    for (const schema of await schemas.get(key)!)
      verdicts[hashOf(schema)] = await checkArguments(call, schema, args ?? '{}')
  }
  return { child, capability, verdicts }
}

interface Holder {
  agent: Actor
  offline: number
  schemaHash: string | null
}

/** Read once in a command, so that each further task of a stage costs only a comparison of loads. */
function holdersOf(tx: Tx, capabilityKey: string): Promise<Holder[]> {
  return tx.once(`holders ${capabilityKey}`, async () => {
    const held = await tx.capabilitiesNamed.get(capabilityKey)
    const agents = await Promise.all(held.map(({ agentId }) => tx.actors.require(agentId)))
    return held.map(({ inputSchema }, i) => ({
      agent: agents[i]!,
      offline: Number(!isOnline(tx.workspace, agents[i]!, tx.lastSeen(agents[i]!), tx.now.getTime())),
      schemaHash: inputSchema === null ? null : hashOf(inputSchema),
    }))
  })
}

/** The named child, if it can take the task; or else the holder with the fewest active threads, online ones first. */
export async function pickChild(tx: Tx, parent: Actor, route: Route): Promise<Actor> {
  const named = route.child === null ? undefined : await findAddressee(tx, route.child)
  if (named?.id === parent.id) throw invalid('A parent cannot be its own child. Delegate to somebody else.')
  const reviewers = new Set(route.reviewers?.map(keyOf))
  if (named && reviewers.has(named.nameKey))
    throw invalid(`${quote(named.name)} cannot review its own work. Name another reviewer, or another child.`)
  if (route.capability === null) {
    if (!named) throw invalid('Name a child, a capability, or both.')
    return named
  }

  const holders = await holdersOf(tx, keyOf(route.capability))
  let best: Holder | undefined
  let problem: string | null | undefined
  let found = false
  for (const holder of holders) {
    const { agent, offline, schemaHash } = holder
    if (agent === parent || reviewers.has(agent.nameKey) || (named && agent !== named)) continue
    const verdict = schemaHash === null || !route.verdicts ? null : route.verdicts[schemaHash]
    if (!found) [found, problem] = [true, verdict]
    if (verdict === null && (!best || (offline - best.offline || agent.activeThreads - best.agent.activeThreads) < 0))
      best = holder
  }
  if (best) return best.agent
  if (!found)
    throw missing(
      route.capability,
      named,
      holders.map(({ agent }) => agent).filter((agent) => agent !== parent && !reviewers.has(agent.nameKey)),
    )
  if (problem)
    throw new Refusal(
      'INVALID_INPUT',
      `The arguments do not fit the inputSchema of ${quote(route.capability)}: ${problem}.`,
      { field: 'arguments' },
    )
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

/** Finds the tasks that were given for a capability, and have not started. */
export function routeKeyOf({ workspaceId }: Tx, capabilityKey: string): string {
  return `${workspaceId}:${capabilityKey}`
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
export function wakeHolders(tx: Tx, capabilityKey: string): Promise<void> {
  return tx.once(`wake ${capabilityKey}`, async () => {
    for (const { agent } of await holdersOf(tx, capabilityKey)) if (agent.firstWorkerAt) tx.wake(agent.id)
  })
}
