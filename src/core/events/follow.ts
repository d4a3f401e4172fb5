import type { Event, Thread } from '../../store/models.js'
import { View } from '../identity/view.js'
import type { Maybe } from '../input/checks.js'
import type { Call } from '../operations/call.js'
import { checkCursor, readHead } from './cursor.js'
import { openStream } from './feed.js'
import { scanLog, selectionOf, selects, type EventFilter, type Selection } from './read.js'
import { topic, topicsSeenBy } from './routing.js'
import type { LiveCall, Subscriber } from './subscriber.js'

/** The most events that a subscriber holds. One that falls further behind reads the log for itself. */
const BACKLOG = 200

/** Everything that the caller may see, after the cursor or from now. */
export function followEvents(
  call: LiveCall,
  args: { filter?: Maybe<EventFilter>; after?: Maybe<string> },
): Promise<AsyncIterableIterator<Event>> {
  return openStream(call, async (subscriber) => {
    const selection = selectionOf(call, args.filter)
    const start = args.after == null ? await readHead(call) : await checkCursor(call, args.after, selection.threadId)
    return follow(call, subscriber, selection, start.position)
  })
}

/** One thread, after the cursor or from its start, until it closes or the caller may no longer see it. */
export function followThread(
  call: LiveCall,
  args: { threadId: string; after?: Maybe<string> },
): Promise<AsyncIterableIterator<Event>> {
  return openStream(call, async (subscriber) => {
    const { id: threadId, status } = await watchAccess(call, subscriber, args.threadId)
    const after = args.after == null ? 0n : (await checkCursor(call, args.after, threadId)).position
    const closing = { workspaceId: call.caller.workspaceId, threadId, kind: 'THREAD_CLOSED' } as const
    // A closed thread has nothing more to tell, unless the event of its closing is still to come.
    const toCome = { where: { ...closing, position: { gt: after } }, select: { kind: true }, take: 1 } as const
    let closed = status !== 'ACTIVE' && (await call.find('Event', toCome)).length === 0
    const untilClosed = (events: Event[]): Event[] => {
      const closedAt = events.findIndex(({ kind }) => kind === 'THREAD_CLOSED')
      if (closedAt < 0) return events
      closed = true
      subscriber.alarm.ring()
      return events.slice(0, closedAt + 1)
    }
    const read = await follow(call, subscriber, { threadId }, after)
    return () => {
      if (closed) return undefined
      const events = read()
      return events instanceof Promise ? events.then(untilClosed) : untilClosed(events)
    }
  })
}

/** The thread, which the caller must be able to see now. The subscriber ends if it is later shut out. */
export async function watchAccess(call: Call, subscriber: Subscriber, threadId: string): Promise<Thread> {
  const read = (): Promise<Thread> => new View(call).require('thread', threadId)
  if (call.caller.kind === 'AGENT') {
    await subscriber.listen([topic.changed(threadId)], (event) => {
      if (event?.kind === 'THREAD_UPDATED') read().catch((error: unknown) => subscriber.end(error as Error))
    })
  }
  return read()
}

async function follow(
  call: Call,
  subscriber: Subscriber,
  selection: Selection,
  position: bigint,
): Promise<() => Event[] | Promise<Event[]>> {
  const follower = new Follower(call, subscriber, selection, position)
  await subscriber.listen(topicsSeenBy(call.caller, selection.threadId), follower.hear.bind(follower))
  return follower.read.bind(follower)
}

/**
 * Replay, then live. Listening starts before the log's end is read, so each event is either at or before
 * that end, and replayed, or after it, and queued. `position` drops those that are both.
 */
class Follower {
  private queue: Event[] = []
  private behind = true
  private caughtUp = false
  /** Where the queue began when it was given up. A quiet subscriber's own position may have been pruned long ago. */
  private dropped = 0n

  constructor(
    private readonly call: Call,
    private readonly subscriber: Subscriber,
    private readonly selection: Selection,
    private position: bigint,
  ) {}

  hear(event: Event | null): void {
    if (event && (this.behind || !selects(this.selection, event) || this.queue.push(event) <= BACKLOG)) return
    if (this.queue[0]) this.dropped = this.queue[0].position - 1n
    this.queue = []
    this.behind = true
  }

  read(): Event[] | Promise<Event[]> {
    if (this.behind) return this.replay()
    const events = this.queue.filter((event) => event.position > this.position)
    this.queue = []
    this.position = events.at(-1)?.position ?? this.position
    return events
  }

  private async replay(): Promise<Event[]> {
    if (this.caughtUp && this.dropped > this.position) this.position = this.dropped
    this.queue = []
    this.behind = false
    const head = await readHead(this.call)
    const events = await scanLog(this.call, this.selection, this.position, head.position, BACKLOG)
    const last = events[BACKLOG - 1]
    this.caughtUp = !last
    if (head.position > this.position) this.position = (last ?? head).position
    if (last) {
      this.behind = true
      setImmediate(this.subscriber.alarm.ring)
    }
    return events
  }
}
