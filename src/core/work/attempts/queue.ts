// What earns an agent a turn.
import type { Actor, InboxItem, Message, Thread } from '../../../store/models.js'
import { Tx } from '../../../store/tx.js'
import { rankOf } from '../../operations/priority.js'
import type { Notice } from '../../operations/record.js'
import { settle } from '../../operations/settle.js'
import { holderOf, isHeldBack, queuedTurns, stopHolds } from './holds.js'

/** A task's parent acts through its own handlers, and agents that fail or overhear would otherwise talk for ever. */
function earnsTurn(thread: Thread, from: Actor, message: Message, agentId: string): boolean {
  if (message.type === 'ERROR') return false
  if (thread.childId === null || agentId === thread.childId) return true
  return agentId !== thread.parentId && (from.kind === 'PERSON' || message.toId !== null)
}

/** A message's notices, with those that earn a turn put into the queue. */
export async function queueTurns(
  tx: Tx,
  thread: Thread,
  from: Actor,
  message: Message,
  notices: Notice[],
): Promise<Notice[]> {
  const queued: Notice[] = []
  for (const notice of notices) {
    const { actorId, reason } = notice
    const asks = reason === 'ASK' && !(await tx.asks.require(message.askId!)).needsApproval
    if ((asks || reason === 'CHAT') && earnsTurn(thread, from, message, actorId)) {
      const reserved = isHeldBack(thread) || (await tx.actors.require(actorId)).firstWorkerAt !== null
      queued.push({ ...notice, queue: 'THREAD', workerId: reserved ? await holderOf(tx, thread, actorId) : null })
    } else queued.push(notice)
  }
  return queued
}

/**
 * An ABORT in a conversation, which is the only chat that is urgent, gets no turn. It stops the one that is going on,
 * and drops those that came before it.
 */
export async function applyAborts(tx: Tx, thread: Thread, agentId: string): Promise<void> {
  const items = await queuedTurns(tx, thread.id, agentId)
  const last = items.findLastIndex(({ reason, rank }) => reason === 'CHAT' && rank === rankOf('URGENT'))
  if (last < 0) return
  await settle(tx, items.slice(0, last + 1))
  await stopHolds(tx, thread.id, 'ABORTED', agentId)
}

/** Whether a worker has been given the item, or holds its thread. */
export function isWithWorker({ workerId, queue }: InboxItem): boolean {
  return workerId !== null && queue !== 'NOTICE'
}
