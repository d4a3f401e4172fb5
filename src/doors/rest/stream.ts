// A thread's log as the events of /agent_chat/stream/{id}.
import type { Refusal } from '../../base/errors.js'
import { cursorOf } from '../../core/events/cursor.js'
import { followThread } from '../../core/events/follow.js'
import { View } from '../../core/identity/view.js'
import type { ApiCall, ApiView } from '../../services/services.js'
import { type Ask, type Message, type Thread } from '../../store/models.js'
import { bytesIn, withTexts } from '../../store/texts.js'
import { leanView } from '../memory.js'
import { metadataOf } from '../shape.js'
import type { ShownItems } from '../shown-items.js'
import type { SseBatch, SseEvent } from '../sse.js'
import { showMessage } from './shapes.js'

/** Refuses before it resolves, so that a refusal gets its own HTTP status. */
export async function openEvents(
  call: ApiCall,
  shown: ShownItems,
  threadId: string,
  after?: string,
): Promise<AsyncIterable<SseBatch>> {
  const log = await followThread(call, { threadId, after })
  const readThread = (): Promise<Thread> => leanView(call).require('thread', threadId)
  const batchOf = <Row extends object>(row: Row, eventOf: (whole: Row) => SseEvent | Promise<SseEvent>): SseBatch => ({
    bytes: bytesIn(row),
    make: async () => [await eventOf((await withTexts(call, [row]))[0]!)],
  })
  return (async function* () {
    // Only names are read through this view, and those are safe to remember.
    const names = new View(call)
    let thread = await readThread()
    let id = after
    for await (const event of log) {
      id = cursorOf(event)
      if (event.detail === 'REASSIGNED') thread = await readThread()
      const ask = event.kind === 'ASK_RESOLVED' ? await leanView(call).find('ask', event.subjectId) : null
      if (ask?.messageId && isUnanswered(ask, await readThread()))
        yield batchOf(ask, ({ messageId, status, defaultAnswer }) => ({
          id,
          event: 'unanswered',
          data: { message_id: messageId, status: status.toLowerCase(), default_answer: defaultAnswer },
        }))
      if (event.kind !== 'MESSAGE_SENT' || !event.subjectId) continue
      const message = await leanView(call).require('message', event.subjectId)
      shown.noteMessage(message)
      yield batchOf(message, async (whole) => ({
        id,
        event: message.type.toLowerCase(),
        data: await dataOf(names, thread, whole),
      }))
    }
    // A client that resumes from past the end is told the ending again, instead of nothing.
    const ended = await readThread()
    const { status } = ended
    if (status === 'ACTIVE') return
    // Whatever came before the start of this stream was sent on the one that it resumes.
    shown.note(threadId, { ending: true, everyMessage: true })
    yield batchOf(ended, async ({ result, error }) =>
      status === 'COMPLETED'
        ? { id, event: 'complete', data: { result } }
        : { id, event: 'error', data: { status: status.toLowerCase(), error } },
    )
  })()
}

/** The end of the stream speaks for a question that was cancelled by the closing of its thread. */
function isUnanswered({ status, resolvedAt }: Ask, { completedAt }: Thread): boolean {
  return status === 'EXPIRED' || (status === 'CANCELLED' && !(completedAt && resolvedAt! >= completedAt))
}

/** Core keeps whole numbers, but a caller that sent 12.5 expects it back. */
function progressOf(message: Message): number | null {
  const sent = metadataOf(message).progress
  return typeof sent === 'number' && Math.round(sent) === message.progress ? sent : message.progress
}

async function dataOf(names: ApiView, thread: Thread, message: Message): Promise<object> {
  if (message.type === 'STATUS') return { message: message.content, progress: progressOf(message) }
  const shown = await showMessage(names, thread, message)
  // It shares its name with the event that ends a stream, so it has that one's fields too, and they tell the two apart.
  return message.type === 'ERROR' ? { ...shown, status: 'active', error: message.content } : shown
}

/** Neither `complete` nor `error`, since the thread has not ended. It has no id, so a client resumes from before it. */
export function interruption({ code, message, retryable }: Refusal): SseEvent {
  return { event: 'interrupted', data: { code, message, retryable } }
}
