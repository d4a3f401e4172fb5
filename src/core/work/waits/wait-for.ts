import { notFound } from '../../../base/errors.js'
import type { Ask, InboxItem, Stage, Thread } from '../../../store/models.js'
import { checkCursor, cursorOf, startOf } from '../../events/cursor.js'
import { eventOfItem } from '../../events/read.js'
import { topic } from '../../events/routing.js'
import type { LiveCall } from '../../events/subscriber.js'
import { waitUntil, type Waited } from '../../events/wait.js'
import { View } from '../../identity/view.js'
import type { Maybe } from '../../input/checks.js'
import { pageSize } from '../../input/paging.js'
import { cleanText } from '../../input/text.js'
import { itemsAfter } from '../inbox/read.js'

interface WaitArgs {
  id: string
  seconds?: Maybe<number>
}

/** Looks through a new view each time, so a caller that has been shut out meanwhile learns nothing more. */
function looking<T>(
  read: () => Promise<T>,
  isReady: (value: T) => boolean,
): () => Promise<{ value: T; ready: boolean }> {
  return async () => {
    const value = await read()
    return { value, ready: isReady(value) }
  }
}

export async function waitForAsk(call: LiveCall, { id, seconds }: WaitArgs): Promise<Waited<Ask>> {
  const read = (): Promise<Ask> => new View(call).require('ask', id)
  const { threadId } = await read()
  return waitUntil(call, {
    seconds,
    topics: [topic.changed(id)],
    interruptible: { threadId },
    look: looking(read, (ask) => ask.resolvedAt !== null),
  })
}

/** Ready when every consultation of the broadcast that the caller may see is resolved. */
export async function waitForBroadcast(call: LiveCall, { id, seconds }: WaitArgs): Promise<Waited<Ask[]>> {
  const { reader } = call
  const members = await reader.consultation.findMany({
    where: { broadcastId: cleanText(id) },
    select: { id: true },
    orderBy: { id: 'asc' },
  })
  const read = (): Promise<Ask[]> => new View(call).findAll('ask', members)
  const asks = await read()
  if (!asks[0]) throw notFound('broadcast', id)
  return waitUntil(call, {
    seconds,
    topics: asks.map((ask) => topic.changed(ask.id)),
    interruptible: { threadId: asks[0].threadId },
    look: looking(read, (all) => all.every((ask) => ask.resolvedAt !== null)),
  })
}

export function waitForThread(call: LiveCall, { id, seconds }: WaitArgs): Promise<Waited<Thread>> {
  return waitUntil(call, {
    seconds,
    topics: [topic.changed(id)],
    interruptible: { threadId: id },
    look: looking(
      () => new View(call).require('thread', id),
      (thread) => thread.status !== 'ACTIVE' || thread.waitingOnId === call.caller.id,
    ),
  })
}

export function waitForStage(call: LiveCall, { id, seconds }: WaitArgs): Promise<Waited<Stage>> {
  return waitUntil(call, {
    seconds,
    topics: [topic.changed(id)],
    interruptible: {},
    look: looking(
      () => new View(call).require('stage', id),
      (stage) => stage.finishedAt !== null,
    ),
  })
}

export interface Arrivals {
  /** Most urgent first. */
  items: InboxItem[]
  cursor: string
  /** For a reader that takes only the first to have arrived: each item's place among them, and the cursor after each place. */
  arrivalOf: number[]
  cursors: string[]
}

export async function waitForInbox(
  call: LiveCall,
  args: { after?: Maybe<string>; first?: Maybe<number>; seconds?: Maybe<number> },
): Promise<Waited<Arrivals>> {
  const size = Math.max(1, pageSize(call.limits, args.first))
  const start = args.after == null ? startOf(call.caller.workspaceId) : await checkCursor(call, args.after)
  const { outcome, value: items } = await waitUntil(call, {
    seconds: args.seconds,
    topics: [topic.inbox(call.caller.id)],
    look: looking(
      () => itemsAfter(call, start.position, size),
      (found) => found.length > 0,
    ),
  })
  // The page is cut by arrival, so that its cursor skips nothing, and only then sorted by urgency.
  const view = new View(call)
  const cursors = (await Promise.all(items.map((item) => eventOfItem(view, item)))).map(cursorOf)
  const arrivalOf = [...items.keys()].sort((a, b) => items[a]!.rank - items[b]!.rank)
  const cursor = cursors.at(-1) ?? cursorOf(start)
  return { outcome, value: { items: arrivalOf.map((place) => items[place]!), cursor, arrivalOf, cursors } }
}
