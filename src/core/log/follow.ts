import type { Event, Thread } from '../../store/models.js'
import { openStream } from '../access/feed.js'
import { View } from '../access/view.js'
import type { Vigil } from '../access/vigil.js'
import type { Call } from '../hub.js'
import type { Maybe } from '../input.js'
import { checkCursor, readHead } from './cursor.js'
import { scanLog, selectionOf, selects, type EventFilter, type Selection } from './read.js'
import { topic, topicsSeenBy } from './routing.js'

/** The most events that a subscriber holds. One that falls further behind reads the log for itself. */
const BACKLOG = 200

/** Everything that the caller may see, after the cursor or from now. */
export function followEvents(
  call: Call,
  args: { filter?: Maybe<EventFilter>; after?: Maybe<string> },
): Promise<AsyncIterableIterator<Event>> {
  return openStream(call, async (vigil) => {
    const selection = selectionOf(call, args.filter)
    const start = args.after == null ? await readHead(call) : await checkCursor(call, args.after, selection.threadId)
    return follow(call, vigil, selection, start.position)
  })
}

/** One thread, after the cursor or from its start, until it closes or the caller may no longer see it. */
export function followThread(
  call: Call,
  args: { threadId: string; after?: Maybe<string> },
): Promise<AsyncIterableIterator<Event>> {
  return openStream(call, async (vigil) => {
    const { id: threadId, status, importedAt } = await watchAccess(call, vigil, args.threadId)
    const after = args.after == null ? 0n : (await checkCursor(call, args.after, threadId)).position
    const closing = {
      workspaceId: call.caller.workspaceId,
      threadId,
      kind: 'THREAD_CLOSED',
      position: { lte: after },
    } as const
    const sawClosing = status !== 'ACTIVE' && after > 0n && (await call.hub.reader.event.count({ where: closing })) > 0
    // A thread that was imported closed has no events, and will have none.
    let closed = sawClosing || (importedAt !== null && status !== 'ACTIVE')
    const untilClosed = (events: Event[]): Event[] => {
      const closedAt = events.findIndex(({ kind }) => kind === 'THREAD_CLOSED')
      if (closedAt < 0) return events
      closed = true
      vigil.alarm.ring()
      return events.slice(0, closedAt + 1)
    }
    const read = await follow(call, vigil, { threadId }, after)
    return () => {
      if (closed) return undefined
      const events = read()
      return events instanceof Promise ? events.then(untilClosed) : untilClosed(events)
    }
  })
}

/** The thread, which the caller must be able to see now. The vigil ends if it is later shut out. */
export async function watchAccess(call: Call, vigil: Vigil, threadId: string): Promise<Thread> {
  const read = (): Promise<Thread> => new View(call).require('thread', threadId)
  if (call.caller.kind === 'AGENT') {
    await vigil.listen([topic.changed(threadId)], (event) => {
      if (event.kind === 'THREAD_UPDATED') read().catch((error: unknown) => vigil.end(error as Error))
    })
  }
  return read()
}

/**
 * Replay, then live. Listening starts before the log's end is read, so each event is either at or before
 * that end, and replayed, or after it, and queued. `position` drops those that are both.
 */
async function follow(
  call: Call,
  vigil: Vigil,
  selection: Selection,
  position: bigint,
): Promise<() => Event[] | Promise<Event[]>> {
  let queue: Event[] = []
  let behind = true
  /** Where the queue began when it was given up. A quiet subscriber's own position may have been pruned long ago. */
  let dropped = 0n
  const fallBehind = (): void => {
    dropped = queue[0] ? queue[0].position - 1n : dropped
    queue = []
    behind = true
  }
  await vigil.listen(
    topicsSeenBy(call.caller, selection.threadId),
    (event) => {
      if (!behind && selects(selection, event) && queue.push(event) > BACKLOG) fallBehind()
    },
    fallBehind,
  )

  let caughtUp = false
  async function replay(): Promise<Event[]> {
    if (caughtUp && dropped > position) position = dropped
    queue = []
    behind = false
    const head = await readHead(call)
    const events = await scanLog(call, selection, position, head.position, BACKLOG)
    const last = events[BACKLOG - 1]
    caughtUp = !last
    if (head.position > position) position = (last ?? head).position
    if (last) {
      behind = true
      setImmediate(vigil.alarm.ring)
    }
    return events
  }
  return () => {
    if (behind) return replay()
    const events = queue.filter((event) => event.position > position)
    queue = []
    position = events.at(-1)?.position ?? position
    return events
  }
}
