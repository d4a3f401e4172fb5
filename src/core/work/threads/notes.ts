// Who did what to a thread, beside what was said in it. Unlike events, notes last as long as it does, and are exported.
import { hash } from 'node:crypto'
import type { Actor, Note, NoteKind, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import type { Maybe } from '../../input/checks.js'
import { checkPage, toPage, type Page, type PageArgs } from '../../input/paging.js'
import type { Call } from '../../operations/call.js'

export function noteId(threadId: string, sequence: number): string {
  return `not_${hash('sha256', `${threadId} ${sequence}`, 'hex').slice(0, 22)}`
}

/** `text` is a whole sentence that names `by`. Every participant can read it, so it tells nothing of other threads. */
export function addNote(tx: Tx, thread: Thread, kind: NoteKind, by: Maybe<Actor>, text: string): void {
  const sequence = (thread.noteCount ?? 0) + 1
  tx.threads.update(thread, { noteCount: sequence })
  tx.notes.insert({
    id: noteId(thread.id, sequence),
    workspaceId: tx.workspaceId,
    threadId: thread.id,
    sequence,
    afterMessage: thread.messageCount,
    kind,
    actorId: by?.id ?? null,
    text,
    at: tx.now,
  })
}

export async function lastNoteOf(tx: Tx, { id, noteCount }: Thread): Promise<Note | undefined> {
  return noteCount ? tx.notes.get(noteId(id, noteCount)) : undefined
}

/** A visible thread's notes, oldest first. A cursor is a note's sequence. */
export async function readNotes(
  { find, limits }: Call,
  thread: Thread,
  args: PageArgs & { fromMessage?: Maybe<number>; toMessage?: Maybe<number> },
): Promise<Page<Note>> {
  const paging = checkPage(limits, args, /^\d{1,9}$/)
  const bound = (cursor: Maybe<string>): number | undefined => (cursor == null ? undefined : Number(cursor))
  const where = {
    threadId: thread.id,
    sequence: { gt: bound(args.after), lt: bound(args.before) },
    afterMessage: { gte: args.fromMessage ?? undefined, lte: args.toMessage ?? undefined },
  }
  const orderBy = { sequence: paging.backward ? 'desc' : 'asc' } as const
  const notes = thread.noteCount ? await find('Note', { where, orderBy, take: paging.size + 1 }) : []
  return toPage(notes, args, paging, ({ sequence }) => String(sequence))
}
