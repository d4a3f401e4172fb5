// Whoever comes second with a verdict or a closing is told what stood.
import { quote, Refusal } from '../../../base/errors.js'
import type { Message, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { lastNoteOf } from '../threads/notes.js'

/** Oldest first. */
export async function verdictsOf(tx: Tx, { id: threadId }: Thread): Promise<Message[]> {
  const found = await tx.messages.findCurrent(
    { threadId, verdict: { not: null } },
    (one) => one.threadId === threadId && one.verdict !== null,
  )
  return found.sort((a, b) => a.sequence - b.sequence)
}

export async function verdictText(tx: Tx, { fromId, verdict }: Message): Promise<string> {
  const { name } = await tx.actors.require(fromId)
  return `${quote(name)} has ${verdict === 'ACCEPT' ? 'accepted the result' : 'asked for changes'}.`
}

/** For a closed thread. */
export async function closedRefusal(tx: Tx, thread: Thread, code: 'CONFLICT' | 'THREAD_CLOSED'): Promise<Refusal> {
  const { status } = thread
  const note = await lastNoteOf(tx, thread)
  const last = status === 'COMPLETED' ? (await verdictsOf(tx, thread)).at(-1) : undefined
  const how = note?.kind === 'CLOSED' ? note.text : last?.verdict === 'ACCEPT' ? await verdictText(tx, last) : ''
  return new Refusal(code, `${how} This thread is already closed as ${status}, which is final.`.trim(), { status })
}

export async function notInReview(tx: Tx, { objectionId }: Thread): Promise<Refusal> {
  const why = objectionId ? await verdictText(tx, await tx.messages.require(objectionId)) : ''
  return new Refusal(
    'CONFLICT',
    `${why} This work is not in review: it is with its author. Wait for its next result.`.trim(),
  )
}
