import { createContext, use, useEffect, useMemo } from 'react'
import { AcknowledgeDocument } from '../../client/generated/operations.js'
import { readUpTo, useLive, useLiveRead, type Loading } from '../api/hooks'
import { request } from '../api/request'
import { useMe } from '../api/session'
import { Stored, useWatched } from '../api/stored'
import {
  AttentionDocument,
  DenialsDocument,
  EarlierNoticesDocument,
  EscalatedAsksDocument,
  NoticesDocument,
  type AskDetailFragment,
  type AttentionQuery,
  type DenialsQuery,
  type InboxReason,
  type NoticeFragment,
  type Priority,
} from '../generated/operations'
import { refreshNow, refreshWhere } from '../api/cache'
import { setServerTime } from '../ui/time'
import { NEWS, subjectOf, type Subject } from './notices'

export type Denial = Extract<DenialsQuery['recentEvents'][number], { __typename: 'DenialEvent' }>

export interface Update extends Subject {
  /** Newest first. */
  items: NoticeFragment[]
}

export interface Inbox {
  /** The latest. */
  items: NoticeFragment[]
  count: number
  /** Where those that were not read end, if there are any. */
  before: string | undefined
}

export interface Attention {
  asks: AskDetailFragment[]
  stalled: AttentionQuery['stalled']['nodes']
  yourMove: AttentionQuery['mine']['nodes']
  undeliverable: NoticeFragment[]
  storage: NoticeFragment[]
  denials: Denial[]
  /** News from the person's inbox. It asks for nothing, and is not in the count. */
  updates: Update[]
  /** All of the news, of which `updates` may have only the latest. */
  news: Inbox
  conversations: AttentionQuery['conversations']['nodes']
  /** How many more the server has than were read. */
  unlisted: Record<'asks' | 'stalled' | 'yourMove' | 'alerts', number>
  count: number
}

/** A denial is an event and has no state, so that it was dismissed is known only to this browser. */
export const dismissed = new Stored<string[]>('parley.dismissed', [])

const RANKS: Priority[] = ['URGENT', 'HIGH', 'MEDIUM', 'LOW']

function byUrgency(a: AskDetailFragment, b: AskDetailFragment): number {
  return RANKS.indexOf(a.priority) - RANKS.indexOf(b.priority) || a.expiresAt.localeCompare(b.expiresAt)
}

function groupUpdates(items: NoticeFragment[], shown: Set<string | undefined>): Update[] {
  const updates = new Map<string | undefined, Update>()
  for (const item of items.toSorted((a, b) => b.id.localeCompare(a.id))) {
    const subject = subjectOf(item)
    if (item.reason !== 'CHAT' && item.reason !== 'MISSED' && shown.has(subject.href)) continue
    const update = updates.get(subject.href) ?? { ...subject, items: [] }
    updates.set(subject.href, update)
    update.items.push(item)
  }
  return [...updates.values()]
}

async function readAsks(): Promise<{ asks: AskDetailFragment[]; unlisted: number }> {
  let count = 0
  const { nodes, more } = await readUpTo(500, async (after, first) => {
    const { now, asks, askCount } = await request(EscalatedAsksDocument, { after, first })
    setServerTime(now)
    count = askCount
    return asks
  })
  return { asks: nodes.sort(byUrgency), unlisted: more ? count - nodes.length : 0 }
}

const NEWS_REASONS = Object.keys(NEWS) as InboxReason[]

async function readInbox(reasons: InboxReason[]): Promise<Inbox> {
  let count = 0
  let next: string | null | undefined
  const { nodes, more } = await readUpTo(200, async (before, last) => {
    const { inbox, inboxCount } = await request(NoticesDocument, { reasons, before, last })
    count = inboxCount
    next = inbox.pageInfo.next
    return inbox
  })
  return { items: nodes, count: more ? count : nodes.length, before: more ? next! : undefined }
}

/** Acknowledges the news that is older than what was read. What has come since stays. */
export async function dismissEarlier({ before }: Inbox): Promise<void> {
  while (before) {
    const { nodes } = (await request(EarlierNoticesDocument, { reasons: NEWS_REASONS, before })).inbox
    if (nodes.length === 0) return
    await request(AcknowledgeDocument, { input: { ids: nodes.map(({ id }) => id) } })
  }
}

/** Alerts are read apart from the news, so that no amount of that can hide one. */
async function readOwn(me: string): Promise<AttentionQuery & { alerts: Inbox; news: Inbox }> {
  const [threads, alerts, news] = await Promise.all([
    request(AttentionDocument, { me }),
    readInbox(['UNDELIVERABLE', 'STORAGE']),
    readInbox(NEWS_REASONS),
  ])
  return { ...threads, alerts, news }
}

const MAX_THREADS = 200

/** A list and its count are read a moment apart, so they may differ even when the list is whole. */
function beyond({ nodes }: { nodes: unknown[] }, count: number): number {
  return count > MAX_THREADS ? count - nodes.length : 0
}

/** Read once for the whole page, since the tab's title and the sidebar show it wherever the person is. */
export function useAttentionSource(): Loading<Attention> {
  const escalated = useLiveRead(['EscalatedAsks'], readAsks, {
    on: ['ASK_ESCALATED', 'ASK_RESOLVED', 'THREAD_UPDATED'],
    pollSeconds: 30,
  })
  const { name: me, canWrite } = useMe()
  const own = useLiveRead(['Attention', { me }], () => readOwn(me), { on: 'any', pollSeconds: 30 })
  const denied = useLive(DenialsDocument, {}, { on: ['ACCESS_DENIED'] })
  const hidden = useWatched(dismissed)
  const data = useMemo(() => {
    if (!escalated.data || !own.data) return undefined
    const { asks } = escalated.data
    const stalled = own.data.stalled.nodes
    const mine = own.data.mine.nodes.filter(
      ({ id, review, openQuestions }) =>
        (review || openQuestions.length === 0) && !stalled.some((one) => one.id === id),
    )
    const yourMove = [...mine, ...own.data.anybodys.nodes.filter(({ review }) => review?.mayJudge)]
    const { alerts, news } = own.data
    const undeliverable = alerts.items.filter(({ reason }) => reason === 'UNDELIVERABLE')
    const storage = alerts.items.filter(({ reason }) => reason === 'STORAGE')
    const denials = (denied.data?.recentEvents ?? []).filter((event): event is Denial => !hidden.includes(event.id))
    const shown = new Set([
      ...[...stalled, ...yourMove].map(({ id }) => `/threads/${id}`),
      ...asks.map((ask) => (ask.__typename === 'Question' ? `/threads/${ask.thread?.id}` : `/consultations/${ask.id}`)),
    ])
    const unlisted = {
      asks: escalated.data.unlisted,
      stalled: beyond(own.data.stalled, own.data.stalledCount),
      yourMove:
        beyond(own.data.mine, own.data.mineCount) + (canWrite ? beyond(own.data.anybodys, own.data.anybodysCount) : 0),
      alerts: alerts.count - alerts.items.length,
    }
    const counts = [asks, stalled, yourMove, alerts.items, denials].map(({ length }) => length)
    return {
      asks,
      news,
      unlisted,
      stalled,
      yourMove,
      undeliverable,
      storage,
      denials,
      updates: groupUpdates(news.items, shown),
      conversations: own.data.conversations.nodes.toReversed(),
      count: [...counts, ...Object.values(unlisted)].reduce((sum, one) => sum + one),
    }
  }, [escalated.data, own.data, denied.data, hidden, canWrite])
  return useMemo(
    () => ({ data, error: escalated.error ?? own.error, refetch: refreshNow }),
    [data, escalated.error, own.error],
  )
}

export const AttentionContext = createContext<Loading<Attention> | null>(null)

export function useAttention(): Loading<Attention> {
  return use(AttentionContext)!
}

/** Looking at something acknowledges the news about it, which is how its sender learns that it was seen. */
export function MarkSeen({ href }: { href: string }): null {
  const items = useAttention().data?.updates.find((update) => update.href === href)?.items
  const ids = items?.map(({ id }) => id).join(' ')
  useEffect(() => {
    if (!ids) return
    const acknowledge = (): void => {
      // If this fails the news stays listed, and nothing is lost.
      if (!document.hidden)
        request(AcknowledgeDocument, { input: { ids: ids.split(' ') } }).then(refreshAttention, () => {})
    }
    acknowledge()
    document.addEventListener('visibilitychange', acknowledge)
    return () => document.removeEventListener('visibilitychange', acknowledge)
  }, [ids])
  return null
}

function refreshAttention(): void {
  refreshWhere(({ queryKey }) => queryKey[0] === 'Attention')
}
