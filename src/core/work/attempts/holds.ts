// A worker holds a thread for its agent from a claim until it lets go. No other worker gets a turn there meanwhile.
import { prefixOf } from '../../../base/ids.js'
import type { Attempt, InboxItem, StopReason, Thread } from '../../../store/models.js'
import { pair } from '../../../store/rows.js'
import { Tx } from '../../../store/tx.js'
import { settle } from '../../operations/settle.js'
import { endAttempt } from './attempt.js'
import { endStepsOf } from './step-state.js'

export async function holdsOn(tx: Tx, subjectId: string): Promise<Attempt[]> {
  return (await tx.attemptsAt.get(subjectId)).filter(({ workerId }) => workerId !== null)
}

/** Stands in the place of a worker on the turns that nobody may have yet, which keeps them out of every queue. */
const NOBODY = 'nobody'

/** Whether a pause or a delay keeps a thread's turns from starting. */
export function isHeldBack({ frozenAt, notBefore }: Thread): boolean {
  return frozenAt !== null || notBefore !== null
}

/** The worker for which an agent's turns in a thread wait: its own, or one that is still stopping the task. */
export async function holderOf(tx: Tx, thread: Thread, agentId: string): Promise<string | null> {
  const holds = await holdsOn(tx, thread.id)
  const hold = holds.find((one) => one.agentId === agentId || (one.number && agentId === thread.childId))
  return hold?.workerId ?? (isHeldBack(thread) ? NOBODY : null)
}

export function openItemsIn(tx: Tx, threadId: string, actorId: string): Promise<InboxItem[]> {
  return tx.openItemsFor.get(pair(threadId, actorId))
}

/** An agent's items in a thread that earn a turn, in the order of the log. */
export async function queuedTurns(tx: Tx, threadId: string, agentId: string): Promise<InboxItem[]> {
  return (await openItemsIn(tx, threadId, agentId))
    .filter((item) => item.queue === 'THREAD' && !item.undeliverableAt)
    .sort((a, b) => Number(a.position - b.position))
}

/** Call it when an agent's hold on a thread has changed. Its turns, and the child's, are kept for the holder, or are anybody's. */
export async function reserveTurns(
  tx: Tx,
  thread: Thread,
  agentId = thread.childId!,
  wakeHolder = false,
): Promise<void> {
  for (const id of new Set([agentId, thread.childId ?? agentId])) {
    const workerId = await holderOf(tx, thread, id)
    const items = await queuedTurns(tx, thread.id, id)
    for (const item of items) tx.items.update(item, { workerId })
    if (workerId !== NOBODY && items.length > 0 && (!workerId || wakeHolder)) tx.wake(id)
  }
}

/** Ends an attempt, and has its worker told to stop. The message that it was handling needs no other turn. */
export async function stopHold(tx: Tx, hold: Attempt, stop: StopReason): Promise<void> {
  if (hold.stop) return
  const item = hold.busy ? await tx.items.get(hold.itemId!) : undefined
  if (item && !item.acknowledgedAt) await settle(tx, [item])
  await endAttempt(tx, hold, 'STOPPED')
  tellToStop(tx, hold, stop)
}

export function tellToStop(tx: Tx, hold: Attempt, stop: StopReason): void {
  tx.attempts.update(hold, { stop: hold.stop ?? stop })
  tx.wake(hold.workerId!)
}

/** Stops whoever holds a thread or consultation, for any agent or for one. */
export async function stopHolds(tx: Tx, subjectId: string, stop: StopReason, agentId?: string): Promise<void> {
  for (const hold of await holdsOn(tx, subjectId))
    if (hold.agentId === (agentId ?? hold.agentId)) await stopHold(tx, hold, stop)
}

/** The worker has nothing running for it any more. An attempt that has not ended goes on without a worker. */
export async function letGo(tx: Tx, hold: Attempt): Promise<void> {
  tx.attempts.update(hold, { workerId: null, busy: false, lenderId: null, paused: null })
  if (!hold.endedAt) tx.wake(hold.id)
  if (hold.number === null) tx.attempts.remove(hold)
  if (hold.number === null && !hold.endedAt) await endStepsOf(tx, hold)
  if (prefixOf(hold.subjectId) === 'thr') {
    const thread = await tx.threads.get(hold.subjectId)
    return thread && reserveTurns(tx, thread, hold.agentId)
  }
  const item = await tx.items.get(hold.itemId!)
  if (!item || item.acknowledgedAt) return
  tx.items.update(item, { workerId: null })
  tx.wake(item.actorId)
}
