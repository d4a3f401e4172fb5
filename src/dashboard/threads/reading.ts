// However long a thread is, only a window of it is read and drawn: its end, or a stretch that the reader chose.
import { useCallback, useEffect, useMemo, useState } from 'react'
import { refreshWhere } from '../api/cache'
import { readUpTo, useLive, useLiveRead, type Loading } from '../api/hooks'
import { followLog, useConnection } from '../api/live'
import { request } from '../api/request'
import {
  ThreadChangesDocument,
  ThreadConsultationsDocument,
  ThreadDecisionsDocument,
  ThreadDocument,
  ThreadLinksDocument,
  type DecisionLineFragment,
  type ThreadConsultationsQuery,
  type ThreadLinksQuery,
  type ThreadQuery,
} from '../generated/operations'
import { Drafts } from './drafts'

const TAIL = 50
const STRETCH = 200
const STEP = 100

interface Place {
  /** The window starts after this sequence. Absent, it follows the end. */
  after?: number
  /** What to scroll to, once. */
  target?: { sequence: number | 'end'; mark?: boolean }
}

export interface Reading extends Pick<Place, 'target'> {
  /** The window has moved, and what shows is still the old one. */
  moving: boolean
  jumpTo(sequence: number): void
  toEnd(): void
  earlier(first: number, shown: number): void
  later(first: number, last: number): void
  /** Keeps what is being read from sliding out of the window. */
  hold(first: number): void
  follow(): void
}

function around(sequence: number, after?: number): Place {
  const inside = after !== undefined && sequence > after && sequence <= after + STRETCH
  return { after: inside ? after : Math.max(0, sequence - TAIL), target: { sequence, mark: true } }
}

const CHARACTERS_A_SECOND = 50_000

/**
 * That a message was seen is no event in the thread, and nor is a move up the queue or a wait for a sub-thread. So they
 * are polled for: less often in a heavy thread, and not once nothing of the kind can happen.
 */
function secondsToLookAgain({ thread }: ThreadQuery): number {
  const messages = thread?.messages.nodes ?? []
  const unseen = messages.some(({ deliveries }) => deliveries.some((one) => !one.acknowledgedAt && !one.missedAt))
  if (!unseen && (thread?.state ?? 'ENDED') === 'ENDED') return 0
  return Math.max(3, messages.reduce((sum, { content }) => sum + content.length, 0) / CHARACTERS_A_SECOND)
}

export function useThread(
  id: string,
  at: number | undefined,
): { query: Loading<ThreadQuery>; reading: Reading; drafts: Drafts } {
  const [{ after, target }, setPlace] = useState<Place>(() => (at ? around(at) : {}))
  const [drafts] = useState(() => new Drafts())
  const span =
    after === undefined ? { last: TAIL } : { first: STRETCH, after: String(after), toMessage: after + STRETCH }
  const query = useLive(ThreadDocument, { id, ...span }, { keep: true, pollSeconds: secondsToLookAgain })

  // A window of large messages ends early. If that is before the one to be shown, it starts there instead.
  const last = query.isPlaceholderData ? undefined : query.data?.thread?.messages.nodes.at(-1)?.sequence
  const wanted = target?.mark ? Math.min(Number(target.sequence), query.data?.thread?.messageCount ?? 0) : 0
  if (after !== undefined && last !== undefined && last < wanted) setPlace({ after: wanted - 1, target })

  const connection = useConnection()
  const loaded = query.data !== undefined
  useEffect(() => {
    // Following reads the thread once more, which should not compete with the first time.
    if (!loaded) return
    const leaving = new AbortController()
    const refresh = (): void => refreshWhere(({ queryKey }) => queryKey[0] === 'Thread')
    void followLog(
      connection,
      ThreadChangesDocument,
      { id },
      {
        signal: leaving.signal,
        onStart: refresh,
        onEvent(event) {
          drafts.hear(event)
          refresh()
        },
      },
    )
    return () => leaving.abort()
  }, [connection, id, drafts, loaded])

  const jumpTo = useCallback((sequence: number) => setPlace((place) => around(sequence, place.after)), [])
  const moves = useMemo(
    () => ({
      toEnd: () => setPlace({ target: { sequence: 'end' } }),
      earlier: (first: number, shown: number) =>
        setPlace({ after: Math.max(0, first - 1 - Math.min(STEP, shown)), target: { sequence: first } }),
      later: (first: number, last: number) =>
        setPlace({ after: Math.min(last, first - 1 + STEP), target: { sequence: last } }),
      hold: (first: number) =>
        setPlace((place) => (place.after === undefined ? { ...place, after: first - 1 } : place)),
      follow: () => setPlace((place) => (place.after === undefined ? place : { ...place, after: undefined })),
    }),
    [],
  )
  return { query, drafts, reading: { ...moves, jumpTo, target, moving: query.isPlaceholderData } }
}

type Links = ThreadLinksQuery & { asks: Pick<ThreadConsultationsQuery['asks'], 'nodes'> & { more: boolean } }

async function readLinks(id: string): Promise<Links> {
  const [links, newest] = await Promise.all([
    request(ThreadLinksDocument, { id }),
    readUpTo(TAIL, async (before, last) => {
      const { asks } = await request(ThreadConsultationsDocument, { id, before, last })
      return { ...asks, nodes: asks.nodes.toReversed() }
    }),
  ])
  return { ...links, asks: { ...newest, nodes: newest.nodes.toReversed() } }
}

/** A thread's sub-threads, and the consultations about it. */
export function useLinks(id: string): Links | undefined {
  return useLiveRead(['ThreadLinks', { id }], () => readLinks(id), {
    on: ['THREAD_CREATED', 'THREAD_CLOSED', 'THREAD_DELETED', 'CONSULTATION_OPENED', 'ASK_ESCALATED', 'ASK_RESOLVED'],
  }).data
}

const MAX_DECISIONS = 1000

/** The latest approvals that were decided in consultations about a thread. Those of pauses have left notes. */
export function useDecisions(id: string): { decisions: DecisionLineFragment[]; more: boolean } {
  const read = () =>
    readUpTo(MAX_DECISIONS, async (before, last) => (await request(ThreadDecisionsDocument, { id, before, last })).asks)
  const { nodes = [], more = false } =
    useLiveRead(['ThreadDecisions', { id }], read, { on: ['ASK_RESOLVED'] }).data ?? {}
  return { decisions: nodes.filter(({ purpose }) => purpose !== 'PAUSE'), more }
}
