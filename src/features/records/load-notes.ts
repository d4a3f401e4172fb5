import { noteId } from '../../core/work/threads/notes.js'
import { loaded, Orphan, present, requireImported, type ImportBatch, type Loaded } from './import-batch.js'
import type { Shaped } from './shapes.js'

export async function loadNote(batch: ImportBatch, record: Shaped<'note'>): Promise<Loaded> {
  const { tx } = batch
  const { id: threadId, row: thread } = await batch.threadOf(record.thread)
  const { sequence, kind, text, at } = record
  const id = noteId(threadId, sequence)
  const actorId = await batch.actorId(record.actor)
  if (!thread) throw new Orphan('thread', record.thread, threadId, [id])
  if (await tx.notes.get(id)) return present(id)
  requireImported(thread)
  const afterMessage = record.afterMessage ?? thread.messageCount
  tx.notes.insert({ id, workspaceId: tx.workspaceId, threadId, sequence, afterMessage, kind, actorId, text, at })
  tx.threads.update(thread, { noteCount: Math.max(thread.noteCount ?? 0, sequence) })
  return loaded(id)
}
