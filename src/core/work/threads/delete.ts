import { Refusal } from '../../../base/errors.js'
import { purgeHistory } from '../../../store/history-marks.js'
import { Tx } from '../../../store/tx.js'
import { lookUpThread } from '../../identity/lookup.js'
import { requireWriter } from '../../identity/roles.js'
import { defer } from '../../operations/jobs.js'
import { operation } from '../../operations/operation.js'
import { inThread, record } from '../../operations/record.js'
import { settle } from '../../operations/settle.js'
import { requireParent } from './senders.js'

/** Erases a closed thread's text. Its events stay, pointing at nothing, and so do consultations about it. */
export const deleteThread = operation<{ threadId: string }, string>('deleteThread', ({ threadId }) => ({
  alone: true,
  about: () => ({ thread: threadId }),
  async run(tx, me) {
    const thread = await lookUpThread(tx, me, threadId)
    requireWriter(me)
    requireParent(thread, me, 'delete it')
    if (thread.status === 'ACTIVE') throw new Refusal('CONFLICT', 'This thread is still active. Close it first.')

    tx.threads.update(thread, {
      deletedAt: tx.now,
      title: '',
      arguments: null,
      files: '[]',
      topics: '[]',
      result: null,
      error: null,
      metadata: null,
      pause: null,
      review: null,
      outputSchema: null,
    })
    tx.release(thread)
    for (const attempt of await tx.attemptsAt.get(threadId)) tx.attempts.update(attempt, { error: null })
    for (const one of await tx.participantsOf.get(threadId)) tx.participants.update(one, { checkpoint: null })
    await erase(tx, threadId)
    await record(tx, { ...inThread(thread), kind: 'THREAD_DELETED', actorId: me.id })
    return thread.id
  },
}))

const ERASED_AT_ONCE = 500

/** Removes some of a deleted thread's rows, and leaves the rest to a job. Its command must run alone. */
export async function erase(tx: Tx, threadId: string): Promise<void> {
  const page = { select: { id: true }, take: ERASED_AT_ONCE } as const
  // A consultation about the thread stays, and so do its items.
  const kept = await tx.find('Ask', { where: { threadId, messageId: null, resolvedAt: null }, select: { id: true } })
  const keptItems = new Set((await Promise.all(kept.map(({ id }) => tx.openItemsAbout.get(id)))).flat())
  const found = await tx.items.find({
    where: { threadId, acknowledgedAt: null },
    take: ERASED_AT_ONCE + keptItems.size,
  })
  const items = found.filter((item) => !keptItems.has(item))
  await settle(tx, items)
  const parts = [
    [['Ask'], await tx.find('Ask', { ...page, where: { threadId, messageId: { not: null } } })],
    [['Attachment', 'AttachmentBody'], await tx.find('Attachment', { ...page, where: { threadId } })],
    [['Step'], await tx.find('Step', { ...page, where: { threadId } })],
    [['Note'], await tx.find('Note', { ...page, where: { threadId } })],
    [['UsageEntry'], await tx.find('UsageEntry', { ...page, where: { threadId } })],
    [['Message'], await tx.find('Message', { ...page, where: { threadId } })],
  ] as const
  for (const [tables, rows] of parts)
    for (const table of tables)
      await purgeHistory(
        tx,
        table,
        'id',
        rows.map(({ id }) => id),
      )
  if ([items, ...parts.map(([, rows]) => rows)].some(({ length }) => length >= ERASED_AT_ONCE))
    defer(tx, { kind: 'erase', threadId })
}
