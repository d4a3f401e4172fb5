import { setImmediate as nextTurn } from 'node:timers/promises'
import { Refusal } from '../../base/errors.js'
import type { Event, EventKind } from '../../store/models.js'
import type { View } from '../identity/view.js'
import { visibleEvents } from '../identity/visibility.js'
import type { Maybe } from '../input/checks.js'
import { pageSize } from '../input/paging.js'
import { runIdOf } from '../input/run-id.js'
import { cleanText } from '../input/text.js'
import type { Call } from '../operations/call.js'
import {
  checkCursor,
  cursorExpired,
  cursorOf,
  isWholeAfter,
  placeOfEventId,
  readHead,
  readSpan,
  type Place,
} from './cursor.js'

export interface EventFilter {
  kinds?: Maybe<readonly EventKind[]>
  run?: Maybe<string>
  threadId?: Maybe<string>
}

export interface EventPage {
  nodes: Event[]
  cursor: string
  hasMore: boolean
}

/** A filter in the log's own terms. */
export interface Selection {
  kinds?: EventKind[]
  runId?: string
  threadId?: string
}

/** The most positions that one query scans, so that a rare match in a long log does not hold up the node. */
export const SCAN = 20_000n

export function selectionOf({ caller }: Call, filter: Maybe<EventFilter>): Selection {
  return {
    kinds: filter?.kinds ? [...new Set(filter.kinds)] : undefined,
    runId: filter?.run == null ? undefined : runIdOf(caller.workspaceId, filter.run),
    threadId: filter?.threadId == null ? undefined : cleanText(filter.threadId),
  }
}

export function selects({ kinds, runId, threadId }: Selection, event: Event): boolean {
  return (
    (kinds?.includes(event.kind) ?? true) &&
    (runId ?? event.runId) === event.runId &&
    (threadId ?? event.threadId) === event.threadId
  )
}

/** The first `take` visible, selected events in (after, until]. It is CURSOR_EXPIRED if any may have been pruned. */
export async function scanLog(
  call: Call,
  selection: Selection,
  after: bigint,
  until: bigint,
  take: number,
): Promise<Event[]> {
  if (after >= until) return []
  const events = await scan(call, selection, after, until, take)
  // Asked afterwards, because the log's start moves before anything is removed.
  if (await isWholeAfter(call, after, selection.threadId)) return events
  throw cursorExpired()
}

/** The same up to the log's end, for a reader that makes do with what retention has left. */
export async function scanWhatIsLeft(
  call: Call,
  selection: Selection,
  after: bigint,
  take: number,
): Promise<{ events: Event[]; head: Place }> {
  for (;;) {
    const { start, head } = await readSpan(call.find, call.caller.workspaceId)
    const whole = after >= start.position || (await isWholeAfter(call, after, selection.threadId))
    const from = whole ? after : start.position
    const events = await scan(call, selection, from, head.position, take)
    if (from >= head.position || (await isWholeAfter(call, from, selection.threadId))) return { events, head }
  }
}

async function scan(
  { find, caller }: Call,
  { kinds, runId, threadId }: Selection,
  after: bigint,
  until: bigint,
  take: number,
): Promise<Event[]> {
  const events: Event[] = []
  for (let from = after; from < until && events.length < take;) {
    if (from > after) await nextTurn()
    // A thread's events have an index of their own, which SQLite passes over if the position has two bounds.
    const to = threadId === undefined && from + SCAN < until ? from + SCAN : until
    events.push(
      ...(await find('Event', {
        where: {
          ...visibleEvents(caller),
          position: { gt: from, lte: threadId === undefined ? to : undefined },
          kind: kinds && { in: kinds },
          runId,
          threadId,
        },
        orderBy: { position: 'asc' },
        take: take - events.length,
      })),
    )
    from = to
  }
  return events.filter(({ position }) => position <= until)
}

export async function readEvents(
  call: Call,
  args: { filter?: Maybe<EventFilter>; first?: Maybe<number>; after?: Maybe<string> },
): Promise<EventPage> {
  const size = pageSize(call.limits, args.first)
  const selection = selectionOf(call, args.filter)
  const start = args.after == null ? undefined : await checkCursor(call, args.after, selection.threadId)
  const { events, head } = await (start
    ? scanOn(call, selection, start, size + 1)
    : scanWhatIsLeft(call, selection, 0n, size + 1))
  const nodes = events.slice(0, size)
  const hasMore = events.length > size
  const end = hasMore ? (nodes.at(-1) ?? start ?? (await readSpan(call.find, call.caller.workspaceId)).start) : head
  return { nodes, hasMore, cursor: cursorOf(end) }
}

async function scanOn(
  call: Call,
  selection: Selection,
  start: Place,
  take: number,
): Promise<{ events: Event[]; head: Place }> {
  const head = await readHead(call)
  return { events: await scanLog(call, selection, start.position, head.position, take), head }
}

export async function findEvent({ reader, caller }: Call, id: string): Promise<Event | null> {
  const place = placeOfEventId(id)
  return place ? reader.event.findFirst({ where: { ...visibleEvents(caller), ...place } }) : null
}

async function loadEvents({ find, caller }: Call, positions: readonly bigint[]): Promise<(Event | Error)[]> {
  const events = await find('Event', {
    where: { workspaceId: caller.workspaceId, position: { in: [...positions] } },
  })
  const found = new Map(events.map((event) => [event.position, event]))
  const pruned = (): Refusal => new Refusal('NOT_FOUND', 'This inbox item was acknowledged, and has just been pruned.')
  return positions.map((position) => found.get(position) ?? pruned())
}

/** The event of an inbox item. Whoever may see the item may see that it happened. */
export function eventOfItem(view: View, item: { position: bigint }): Promise<Event> {
  return view.loader(loadEvents).load(item.position) as Promise<Event>
}
