// A worker's life: it joins with its first claim, renews one lease for all that it holds, and leaves or lapses.
import { addSeconds } from '../../../base/clock.js'
import { Refusal } from '../../../base/errors.js'
import { hashedId } from '../../../base/ids.js'
import type { Where } from '../../../store/find.js'
import { isImported } from '../../../store/imported.js'
import type { Actor, Attempt, Thread, Worker } from '../../../store/models.js'
import { Tx } from '../../../store/tx.js'
import { settingsOf } from '../../identity/settings.js'
import { partsBy, View } from '../../identity/view.js'
import { checkName, type Maybe } from '../../input/checks.js'
import type { Caller } from '../../operations/caller.js'
import { defer } from '../../operations/jobs.js'
import { endAttempt } from '../attempts/attempt.js'
import { letGo, queuedTurns, tellToStop } from '../attempts/holds.js'
import { isClaimed, reportUndeliverable } from '../inbox/claims.js'
import { concludeAttempt, countLoss } from '../tasks/policy.js'
import { routeKeyOf, wakeHolders } from '../tasks/routing.js'

const REVIEWED_AT_ONCE = 200

/** Checks who is calling and as which worker, and gives that worker's id. */
export function workerIdOf(caller: Caller, name: string): string {
  if (caller.kind !== 'AGENT' || caller.attempt)
    throw new Refusal(
      'FORBIDDEN',
      "Only an agent's own token can take its turns. Use that, not a person's or an attempt's.",
    )
  return hashedId('wrk', `${caller.id} ${checkName('worker', name)}`)
}

export function workerLost(): Refusal {
  return new Refusal(
    'CONFLICT',
    "This worker's lease has run out, and what it held has gone to others. Stop all its work, and claim under a new name.",
  )
}

export function leaseEnd(tx: Tx): Date {
  return addSeconds(tx.now, settingsOf(tx.workspace).workerLeaseSeconds)
}

export async function join(tx: Tx, agent: Actor, id: string, name: string): Promise<Worker> {
  const first = (await tx.workersOf.get(agent.id)).length === 0
  const worker = tx.workers.insert({
    id,
    workspaceId: tx.workspaceId,
    agentId: agent.id,
    name: name.trim(),
    sequence: 0,
    given: null,
    full: false,
    leaving: false,
    tasksOnly: null,
    startedAt: tx.now,
    dueAt: leaseEnd(tx),
  })
  tx.actors.update(agent, { firstWorkerAt: agent.firstWorkerAt ?? tx.now })
  if (!first) return worker
  await takeOverUnheld(tx, agent)
  await reviewQueue(tx, agent.id)
  return worker
}

/** An agent's first worker runs the tasks that it began without one, since no lease would ever bring them back. */
async function takeOverUnheld(tx: Tx, agent: Actor): Promise<void> {
  for (const attempt of await tx.openAttemptsOf.get(agent.id)) {
    // The end of one task can end another.
    if (attempt.workerId || attempt.endedAt) continue
    const thread = await tx.threads.require(attempt.subjectId)
    const items = await queuedTurns(tx, thread.id, agent.id)
    if (!isImported(thread) && !items.some((item) => isClaimed(item, tx.now))) await takeOver(tx, thread)
  }
}

function takeOver(tx: Tx, thread: Thread): Promise<void> {
  return concludeAttempt(tx, thread, { outcome: 'RELEASED', byId: null, error: 'A worker took the task over.' })
}

/** Queued tasks have an idle clock only while their agent has no worker. */
export async function reviewQueue(tx: Tx, agentId: string, after?: string): Promise<void> {
  const where = { childId: agentId, status: 'ACTIVE', id: { gt: after } } as const
  const threads = await (after === undefined
    ? tx.liveThreadsOfChild.some(agentId, REVIEWED_AT_ONCE)
    : tx.threads.find({ where, orderBy: { id: 'asc' }, take: REVIEWED_AT_ONCE }))
  const queued = threads.filter(({ attemptId }) => !attemptId)
  // Side by side, so that they share the queries by which their states are worked out.
  const lookups = [tx.openAsksOn, tx.activeThreadsInside, tx.openStagesInside]
  await Promise.all(queued.flatMap(({ id, runId }) => [tx.runs.get(runId), ...lookups.map((one) => one.get(id))]))
  for (const { id } of queued) tx.stale.add(id)
  if (threads.length === REVIEWED_AT_ONCE)
    defer(tx, { kind: 'reviewQueue', agentId, after: after === undefined ? '' : threads.at(-1)!.id })
}

/** Lets the other holders of an agent's capabilities know that its queue is theirs to take from. */
export async function offerQueue(tx: Tx, agentId: string): Promise<void> {
  if (!(await tx.workersOf.get(agentId)).every(({ full }) => full)) return
  for (const { nameKey } of await tx.capabilitiesOf.get(agentId)) {
    const waiting = await tx.threads.find({ where: { routeKey: routeKeyOf(tx, nameKey) }, take: 1 })
    if (waiting.length > 0) await wakeHolders(tx, nameKey)
  }
}

/** Puts the work of a hold back into the queue. Nobody gets it until the worker has stopped it and let go. */
export async function handBack(
  tx: Tx,
  hold: Attempt,
  outcome: 'LOST' | 'RELEASED',
  why?: Maybe<string>,
): Promise<void> {
  if (hold.stop) return
  const error = why ?? `Its worker ${hold.worker} ${outcome === 'LOST' ? 'stopped answering' : 'handed it back'}.`
  if (hold.number && !hold.endedAt) {
    await concludeAttempt(tx, await tx.threads.require(hold.subjectId), { outcome, byId: null, error })
  } else if (!hold.endedAt) {
    await endAttempt(tx, hold, outcome)
    const item = hold.busy ? await tx.items.get(hold.itemId!) : undefined
    if (item && !item.acknowledgedAt && countLoss(tx, item, outcome)) await reportUndeliverable(tx, item)
  }
  tellToStop(tx, hold, 'RELEASED')
}

/** The worker takes nothing more, and all that it holds goes back. */
export async function leave(tx: Tx, worker: Worker, outcome: 'LOST' | 'RELEASED'): Promise<void> {
  if (worker.leaving) return
  const { id, agentId } = worker
  tx.workers.update(worker, { leaving: true })
  for (const hold of await tx.attemptsHeldBy.get(id)) await handBack(tx, hold, outcome)
  const where: Where<'InboxItem'> = {
    actorId: agentId,
    acknowledgedAt: null,
    queue: { in: ['NOTICE', 'CONSULTATION'] },
    workerId: id,
  }
  const held = new Set((await tx.attemptsHeldBy.get(id)).map(({ itemId }) => itemId))
  const given = await tx.items.findCurrent(where, (item) => item.workerId === id && item.queue !== 'THREAD')
  for (const item of given) if (!held.has(item.id)) tx.items.update(item, { workerId: null })
  if ((await tx.workersOf.get(agentId)).length === 0) await reviewQueue(tx, agentId)
  await offerQueue(tx, agentId)
  tx.wake(agentId)
}

/** The watchdog's turn. */
export async function lapseWorker(tx: Tx, worker: Worker): Promise<void> {
  if (worker.dueAt > tx.now) return
  await leave(tx, worker, 'LOST')
  for (const hold of await tx.attemptsHeldBy.get(worker.id)) await letGo(tx, hold)
  tx.workers.remove(worker)
  tx.wake(worker.id)
}

const loadWorkers = partsBy('Worker', 'agentId')

export async function workersOf(view: View, agentId: string): Promise<Worker[]> {
  return (await loadWorkers(view, agentId)).filter(({ leaving }) => !leaving)
}
