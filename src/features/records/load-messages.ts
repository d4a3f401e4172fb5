import { attachmentId, derivedId } from './identity.js'
import { loaded, Orphan, present, requireImported, type Loaded, type ImportBatch } from './import-batch.js'
import type { Shaped } from './shapes.js'

export async function loadMessage(batch: ImportBatch, record: Shaped<'message'>): Promise<Loaded> {
  const { tx } = batch
  const { id: threadId, row: thread } = await batch.threadOf(record.thread)
  const id = derivedId('msg', threadId, record)
  const storedId = batch.storedMessage(id, record)
  if (storedId) return present(storedId)
  const fromId = await batch.actorId(record.from)
  const toId = await batch.actorId(record.to)
  if (!thread) throw new Orphan('thread', record.thread, threadId, [id])
  requireImported(thread)

  const { createdAt } = record
  const type = record.type ?? 'CHAT'
  tx.threads.update(thread, {
    messageCount: thread.messageCount + 1,
    questionCount: thread.questionCount + Number(type === 'QUESTION'),
    updatedAt: createdAt > thread.updatedAt ? createdAt : undefined,
  })
  tx.messages.insert({
    id,
    workspaceId: tx.workspaceId,
    threadId,
    sequence: thread.messageCount,
    // It has no event. To whoever follows the log, it was always there.
    position: 0n,
    fromId,
    toId,
    type,
    content: record.content,
    progress: record.progress ?? null,
    uncertainty: record.uncertainty ?? null,
    keepOpen: record.keepOpen ?? false,
    verdict: record.verdict ?? null,
    attempt: record.attempt ?? 1,
    askId: record.ask ? derivedId('ask', tx.workspaceId, record.ask) : null,
    metadata: record.metadata ?? null,
    createdAt,
    sourceId: record.sourceId,
  })
  batch.stored.add(id)
  return loaded(id)
}

export async function loadAttachment(batch: ImportBatch, record: Shaped<'attachment'>): Promise<Loaded> {
  const { tx } = batch
  const { id: threadId, row: thread } = await batch.threadOf(record.thread)
  const messageId = derivedId('msg', threadId, record.message)
  const id = attachmentId(messageId, record.index)
  const storedId = batch.storedMessage(messageId, record.message)
  if (!thread || !storedId) throw new Orphan('message', record.message, messageId, [id])
  // A message that was sent here came with its attachments.
  if (storedId !== messageId) return present(null)
  if (batch.stored.has(id)) return present(id)
  requireImported(thread)

  const data = Buffer.from(record.base64, 'base64')
  const shared = { id, workspaceId: tx.workspaceId, threadId }
  tx.attachments.insert({
    ...shared,
    messageId,
    name: record.name,
    contentType: record.contentType!,
    size: data.length,
  })
  tx.attachmentBodies.insert({ ...shared, data })
  batch.stored.add(id)
  return loaded(id)
}
