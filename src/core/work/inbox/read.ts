import type { Order, Query, Where } from '../../../store/find.js'
import { type InboxItem, type InboxReason, type Message } from '../../../store/models.js'
import { Tx } from '../../../store/tx.js'
import { checkCursor } from '../../events/cursor.js'
import { openStream } from '../../events/feed.js'
import { topic } from '../../events/routing.js'
import type { LiveCall } from '../../events/subscriber.js'
import { partsBy, type View } from '../../identity/view.js'
import type { Maybe } from '../../input/checks.js'
import { checkPage, toPage, type Page, type PageArgs } from '../../input/paging.js'
import type { Call } from '../../operations/call.js'
import { ownTaskId, type Caller } from '../../operations/caller.js'
import { RANKS } from '../../operations/priority.js'

/** For unacknowledged items. PostgreSQL reads them in the index's order only if the column that is null is named too. */
function byUrgency(way: 'asc' | 'desc'): Order<'InboxItem'>[] {
  return [{ acknowledgedAt: way }, { rank: way }, { position: way }]
}

export const MOST_URGENT_FIRST = byUrgency('asc')

const STREAM_PAGE = 100

/** The index has each rank in the order of the log, so it can start anywhere in one, but not in all together. */
function eachRank(way: 'asc' | 'desc', within: (rank: number) => Where<'InboxItem'>): Query<'InboxItem'>['parts'] {
  return RANKS.map((rank) => ({ where: { rank, ...within(rank) }, orderBy: byUrgency(way) }))
}

/** The caller's unacknowledged items. The token of an attempt at a task sees only the news of that task. */
export function inboxOf(caller: Caller): Where<'InboxItem'> {
  const taskId = ownTaskId(caller)
  const inTask = [{ threadId: taskId }, { thread: { outerThreadId: taskId, parentId: caller.id } }]
  return { actorId: caller.id, acknowledgedAt: null, OR: taskId ? inTask : undefined }
}

/** In the writer: the unacknowledged items that matched when the batch began. It reads further only as they are used. */
export async function* inOrderOfUrgency(
  tx: Tx,
  where: Where<'InboxItem'>,
  expected: number,
  orderBy = MOST_URGENT_FIRST,
  prefetch?: (item: InboxItem) => unknown,
): AsyncGenerator<InboxItem> {
  for (let seen = 0, take = expected + 4; ; take *= 2) {
    const found = await tx.items.find({ where, orderBy, take, indexed: true })
    if (prefetch) await Promise.all(found.slice(seen).map(prefetch))
    for (const item of found.slice(seen)) if (!item.acknowledgedAt) yield item
    if (found.length < take) return
    seen = take
  }
}

export interface InboxArgs {
  reasons?: Maybe<readonly InboxReason[]>
  byArrival?: Maybe<boolean>
}

function itemsFor(caller: Caller, { reasons }: InboxArgs): Where<'InboxItem'> {
  return { ...inboxOf(caller), reason: reasons ? { in: [...new Set(reasons)] } : undefined }
}

export function countInbox({ reader, caller }: Call, args: InboxArgs): Promise<number> {
  return reader.inboxItem.count({ where: itemsFor(caller, args) })
}

/** The caller's unacknowledged items, most urgent first unless `byArrival`, then oldest. */
export async function readInbox({ limits, find, caller }: Call, args: PageArgs & InboxArgs): Promise<Page<InboxItem>> {
  const paging = checkPage(limits, args, /^\d-\d{1,15}$/)
  const beyond = (rank: number, cursor: Maybe<string>, side: 'gt' | 'lt'): Where<'InboxItem'> => {
    if (cursor == null) return {}
    const own = Number(cursor.charAt(0))
    if (args.byArrival || rank === own) return { position: { [side]: BigInt(cursor.slice(2)) } }
    return rank > own === (side === 'gt') ? {} : { OR: [] }
  }
  const way = paging.backward ? 'desc' : 'asc'
  const items = await find('InboxItem', {
    where: itemsFor(caller, args),
    parts: eachRank(way, (rank) => ({ AND: [beyond(rank, args.after, 'gt'), beyond(rank, args.before, 'lt')] })),
    orderBy: args.byArrival ? { position: way } : byUrgency(way),
    take: paging.size + 1,
    indexed: true,
  })
  return toPage(items, args, paging, (item) => `${item.rank}-${item.position}`)
}

/** The first unacknowledged items to have arrived after a position, in the order of the log. */
export function itemsAfter({ find, caller }: Call, position: bigint, take: number): Promise<InboxItem[]> {
  return find('InboxItem', {
    where: inboxOf(caller),
    parts: eachRank('asc', () => ({ position: { gt: position } })),
    orderBy: { position: 'asc' },
    take,
    indexed: true,
  })
}

/** The unacknowledged backlog, then each new item. In the order of the log, so that a cursor resumes it. */
export function followInbox(
  call: LiveCall,
  args: { after?: Maybe<string> },
): Promise<AsyncIterableIterator<InboxItem>> {
  return openStream(call, async (subscriber) => {
    let position = args.after == null ? 0n : (await checkCursor(call, args.after)).position
    await subscriber.listen([topic.inbox(call.caller.id)])
    return async () => {
      const items = await itemsAfter(call, position, STREAM_PAGE)
      position = items.at(-1)?.position ?? position
      if (items.length === STREAM_PAGE) setImmediate(subscriber.alarm.ring)
      return items
    }
  })
}

const loadItemsAbout = partsBy('InboxItem', 'subjectId')

/** The inbox items about something that the caller may see, oldest first. They show who has acknowledged it. */
export async function itemsAbout(view: View, subjectId: string): Promise<InboxItem[]> {
  return (await loadItemsAbout(view, subjectId)).toSorted((a, b) => Number(a.position - b.position))
}

export async function deliveriesOfAsk(view: View, askId: string): Promise<InboxItem[]> {
  return (await itemsAbout(view, askId)).filter((item) => item.reason === 'ASK' || item.reason === 'ESCALATION')
}

export async function deliveriesOfMessage(view: View, message: Message): Promise<InboxItem[]> {
  if (message.askId && message.type !== 'ANSWER') return deliveriesOfAsk(view, message.askId)
  const own = (await itemsAbout(view, message.id)).filter(({ reason }) => reason !== 'MISSED')
  if (own.length > 0 || (message.type !== 'ABORT' && (message.type !== 'COMPLETION' || message.keepOpen))) return own
  // A message that closes its thread is delivered as that closing.
  const thread = await view.find('thread', message.threadId)
  return thread?.childId ? (await itemsAbout(view, thread.id)).filter((item) => item.reason === 'CLOSING') : []
}
