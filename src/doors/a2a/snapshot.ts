// What a thread was waiting for at a place in the log. A snapshot made from this, and the events after
// that place, fit together with no gap and no repeat, however the thread has moved on meanwhile.
import type { Place } from '../../core/events/cursor.js'
import { sendsBack } from '../../core/work/threads/senders.js'
import type { ApiView } from '../../services/services.js'
import { isImported } from '../../store/imported.js'
import type { Message, Thread } from '../../store/models.js'
import { byAnswerOrder, type Question } from '../send.js'

export interface ThreadSnapshot {
  /** `closing` is between the first and the last event of the commit that closed it. */
  phase: 'active' | 'closing' | 'closed'
  /** Whether any attempt has begun. */
  begun: boolean
  paused?: boolean
  /** The open ones, in the order in which they would be answered. */
  questions: Question[]
  /** The COMPLETION that awaits the parent's verdict. */
  review: Message | undefined
}

/** `thread` must be visible, and must have been read after the log reached `place`. */
export async function snapshotAt(view: ApiView, thread: Thread, place: Place): Promise<ThreadSnapshot> {
  const { reader } = view.call
  const { id: threadId, workspaceId } = thread
  const position = { lte: place.position }
  const events = await reader.event.findMany({
    where: {
      workspaceId,
      threadId,
      kind: { in: ['ATTEMPT_STARTED', 'ASK_RESOLVED', 'THREAD_UPDATED', 'THREAD_CLOSED'] },
    },
    orderBy: { position: 'asc' },
  })
  const past = events.filter((event) => event.position <= place.position)
  // One that was imported closed has no events.
  const unlogged = thread.status !== 'ACTIVE' && !events.some(({ kind }) => kind === 'THREAD_CLOSED')
  // An attempt that no worker began has no event either. It is taken to begin with the second message, if there is one.
  const started = events.find(({ kind }) => kind === 'ATTEMPT_STARTED')
  const begun = started ? past.includes(started) : thread.lastAttempt !== null && thread.messageCount === 1
  if (unlogged || past.at(-1)?.kind === 'THREAD_CLOSED')
    return { phase: 'closed', begun, questions: [], review: undefined }

  const resolved = new Set(past.map((event) => event.subjectId))
  const raised = await reader.message.findMany({
    where: { threadId, position, type: { in: ['QUESTION', 'ERROR', 'ESCALATION', 'COMPLETION'] } },
    select: { id: true, askId: true, keepOpen: true, position: true },
    orderBy: { sequence: 'asc' },
  })
  const asked = await Promise.all(
    raised
      .flatMap(({ id, askId }) => (askId && !resolved.has(askId) ? [{ id, askId }] : []))
      .map(async ({ id, askId }) => {
        const [ask, message] = await Promise.all([view.find('ask', askId), view.require('message', id)])
        // An imported one may have been resolved without an event, or have been skipped.
        return ask && !(isImported(ask) && ask.resolvedAt) ? [{ ask, message }] : []
      }),
  )
  const handedOver = past.findLast(({ detail }) => detail === 'REASSIGNED' || detail === 'RESTARTED')?.position ?? 0n
  const offered = raised.findLast(
    (message) => message.keepOpen && (message.position > handedOver || (message.position === 0n && thread.inReview)),
  )
  const inReview = offered && !(await sentBack(view, thread, { gt: offered.position, ...position }))
  return {
    phase: events.some(({ kind, mark }) => kind === 'THREAD_CLOSED' && mark === place.mark) ? 'closing' : 'active',
    begun,
    paused: past.findLast(({ detail }) => detail === 'PAUSED' || detail === 'RESUMED')?.detail === 'PAUSED',
    questions: asked.flat().sort(byAnswerOrder),
    review: inReview ? await view.require('message', offered.id) : undefined,
  }
}

async function sentBack(view: ApiView, thread: Thread, position: { gt: bigint; lte: bigint }): Promise<boolean> {
  const chat = await view.call.reader.message.findMany({
    where: { threadId: thread.id, type: 'CHAT', position },
    select: { fromId: true, toId: true },
  })
  const verdicts = chat.map(async ({ fromId, toId }) => sendsBack(thread, await view.require('actor', fromId), toId))
  return (await Promise.all(verdicts)).includes(true)
}
