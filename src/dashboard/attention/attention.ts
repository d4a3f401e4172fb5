import { createContext, use, useEffect, useMemo } from 'react'
import { AcknowledgeDocument } from '../../client/generated/operations.js'
import { readUpTo, useLive, useLiveRead, type Loading } from '../api/hooks'
import { request } from '../api/request'
import { useMe } from '../api/session'
import { Stored, useWatched } from '../api/stored'
import {
  AttentionDocument,
  DenialsDocument,
  EscalatedAsksDocument,
  NoticesDocument,
  type AskDetailFragment,
  type AttentionQuery,
  type DenialsQuery,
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

export interface Attention {
  asks: AskDetailFragment[]
  moreAsks: boolean
  stalled: AttentionQuery['stalled']['nodes']
  yourMove: AttentionQuery['mine']['nodes']
  undeliverable: NoticeFragment[]
  storage: NoticeFragment[]
  denials: Denial[]
  /** News from the person's inbox. It asks for nothing, and is not in the count. */
  updates: Update[]
  conversations: AttentionQuery['conversations']['nodes']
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
    if (!NEWS[item.reason] || (item.reason !== 'CHAT' && item.reason !== 'MISSED' && shown.has(subject.href))) continue
    const update = updates.get(subject.href) ?? { ...subject, items: [] }
    updates.set(subject.href, update)
    update.items.push(item)
  }
  return [...updates.values()]
}

async function readAsks(): Promise<{ asks: AskDetailFragment[]; moreAsks: boolean }> {
  const { nodes, more } = await readUpTo(500, async (after, first) => {
    const { now, asks } = await request(EscalatedAsksDocument, { after, first })
    setServerTime(now)
    return asks
  })
  return { asks: nodes.sort(byUrgency), moreAsks: more }
}

async function readOwn(me: string): Promise<AttentionQuery & { inbox: { nodes: NoticeFragment[] } }> {
  const [threads, inbox] = await Promise.all([
    request(AttentionDocument, { me }),
    readUpTo(200, async (after, first) => (await request(NoticesDocument, { after, first })).inbox),
  ])
  return { ...threads, inbox }
}

/** Read once for the whole page, since the tab's title and the sidebar show it wherever the person is. */
export function useAttentionSource(): Loading<Attention> {
  const escalated = useLiveRead(['EscalatedAsks'], readAsks, {
    on: ['ASK_ESCALATED', 'ASK_RESOLVED', 'THREAD_UPDATED'],
    pollSeconds: 30,
  })
  const me = useMe().name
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
    const undeliverable = own.data.inbox.nodes.filter(({ reason }) => reason === 'UNDELIVERABLE')
    const storage = own.data.inbox.nodes.filter(({ reason }) => reason === 'STORAGE')
    const denials = (denied.data?.recentEvents ?? []).filter((event): event is Denial => !hidden.includes(event.id))
    const shown = new Set([
      ...[...stalled, ...yourMove].map(({ id }) => `/threads/${id}`),
      ...asks.map((ask) => (ask.__typename === 'Question' ? `/threads/${ask.thread?.id}` : `/consultations/${ask.id}`)),
    ])
    return {
      ...escalated.data,
      stalled,
      yourMove,
      undeliverable,
      storage,
      denials,
      updates: groupUpdates(own.data.inbox.nodes, shown),
      conversations: own.data.conversations.nodes.toReversed(),
      count: asks.length + stalled.length + yourMove.length + undeliverable.length + storage.length + denials.length,
    }
  }, [escalated.data, own.data, denied.data, hidden])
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
