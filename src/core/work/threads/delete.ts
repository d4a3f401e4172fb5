import { Refusal } from '../../../base/errors.js'
import { lookUpThread } from '../../identity/lookup.js'
import { requireWriter } from '../../identity/roles.js'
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

    const questions = await tx.read((db) =>
      db.ask.findMany({ where: { threadId, messageId: { not: null } }, select: { id: true } }),
    )
    tx.purge(
      'Ask',
      'id',
      questions.map(({ id }) => id),
    )
    for (const table of ['Message', 'Attachment', 'AttachmentBody'] as const) tx.purge(table, 'threadId', [threadId])
    tx.threads.update(thread, {
      deletedAt: tx.now,
      title: '',
      arguments: null,
      files: '[]',
      topics: '[]',
      result: null,
      error: null,
      metadata: null,
    })
    tx.release(thread)
    for (const attempt of await tx.attemptsAt.get(threadId)) tx.attempts.update(attempt, { error: null })

    const consultations = await tx.read((db) =>
      db.ask.findMany({ where: { threadId, messageId: null }, select: { id: true } }),
    )
    const kept = new Set(consultations.map(({ id }) => id))
    await settle(
      tx,
      (await tx.openItemsIn.get(threadId)).filter((item) => !kept.has(item.subjectId)),
    )
    await record(tx, { ...inThread(thread), kind: 'THREAD_DELETED', actorId: me.id })
    return thread.id
  },
}))
