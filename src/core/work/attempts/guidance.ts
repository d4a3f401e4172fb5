// Guidance is chat for a task's child that has not been given to it yet.
import type { Attempt, InboxItem, Message, Thread } from '../../../store/models.js'
import { Tx } from '../../../store/tx.js'
import { View } from '../../identity/view.js'
import { inThread, record, tell } from '../../operations/record.js'
import { settle } from '../../operations/settle.js'
import { queuedTurns } from './holds.js'

/** Takes a message out of the inbox as not seen, and tells its sender. */
export async function reportMissed(tx: Tx, thread: Thread, item: InboxItem, byId: string | null): Promise<void> {
  tx.items.update(item, { missedAt: tx.now })
  await settle(tx, [item])
  const { id, fromId } = await tx.messages.require(item.subjectId)
  await record(tx, {
    ...inThread(thread),
    kind: 'GUIDANCE_MISSED',
    subjectId: id,
    actorId: byId,
    notices: tell('MISSED', [fromId]),
  })
}

/** For a child that is losing its task. One that reads its inbox itself may have read what it has not acknowledged. */
export async function dropGuidance(tx: Tx, thread: Thread, byId: string | null): Promise<void> {
  if (!thread.childId || !(await tx.actors.require(thread.childId)).firstWorkerAt) return
  for (const item of await queuedTurns(tx, thread.id, thread.childId))
    if (item.reason === 'CHAT') await reportMissed(tx, thread, item, byId)
}

/** An objection to a result that has been handed in is the next attempt's turn, and no guidance for this one. */
export function isGuidanceFor(attempt: Attempt, item: InboxItem): boolean {
  const atWork = attempt.number !== null && !attempt.endedAt && !attempt.handedIn
  return atWork && item.threadId === attempt.subjectId && item.reason === 'CHAT' && item.id !== attempt.itemId
}

/** The guidance for the caller's attempt at a visible thread, oldest first. */
export async function guidanceIn(view: View, thread: Thread): Promise<Message[]> {
  const { caller, find } = view.call
  if (!thread.attemptId || thread.childId !== caller.id) return []
  const [[attempt], items] = await Promise.all([
    find('Attempt', { where: { id: thread.attemptId } }),
    find('InboxItem', { where: { threadId: thread.id, acknowledgedAt: null }, orderBy: { position: 'asc' } }),
  ])
  const unseen = items.filter((item) => item.actorId === caller.id && attempt && isGuidanceFor(attempt, item))
  return Promise.all(unseen.map(({ subjectId }) => view.require('message', subjectId)))
}
