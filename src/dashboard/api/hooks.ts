import { keepPreviousData, useInfiniteQuery, useMutation, useQuery, type UseQueryResult } from '@tanstack/react-query'
import { useMemo, useRef, useState } from 'react'
import { newKey } from '../../client/base/keys.js'
import { refreshNow, type Triggers } from './cache'
import { request, type Document } from './request'
import { forgetUnsent, keyFor } from './unsent'

interface Liveness<Data = unknown> {
  on?: Triggers
  /** For what changes without an event, such as presence. */
  pollSeconds?: number | ((data: Data) => number)
  /** Go on showing the last result while one for new variables loads. */
  keep?: boolean
}

const RETRY_MS = 5000

export function nameOf(document: { toString(): string }): string {
  return /query (\w+)/.exec(document.toString())![1]!
}

function optionsFor<Data>({ on, pollSeconds = 0, keep }: Liveness<Data>) {
  return {
    meta: { on },
    placeholderData: keep ? keepPreviousData : undefined,
    // A failed first load waits for its Retry button. A failed refresh has none, and so tries again.
    refetchInterval({ state: { status, data } }: { state: { status: string; data: Data | undefined } }) {
      if (data === undefined) return false
      return status === 'error' ? RETRY_MS : 1000 * (typeof pollSeconds === 'number' ? pollSeconds : pollSeconds(data))
    },
  }
}

/** A read of any number of requests that stays current. */
export function useLiveRead<Result>(
  key: unknown[],
  read: () => Promise<Result>,
  liveness: Liveness<NoInfer<Result>>,
): UseQueryResult<Result> {
  return useQuery<Result>({ queryKey: key, queryFn: read, ...optionsFor(liveness) })
}

export function useLive<Result, Variables extends object>(
  document: Document<Result, Variables>,
  variables: NoInfer<Variables>,
  liveness: Liveness<NoInfer<Result>>,
): UseQueryResult<Result> {
  return useLiveRead([nameOf(document), variables], () => request(document, variables), liveness)
}

/** What a list's query returns, when it pages backward with `$before`. */
interface Paged {
  page: { nodes: unknown[]; pageInfo: { startCursor?: string | null; hasPreviousPage: boolean } }
  total?: number
}

type NodesOf<Result extends Paged> = Result['page']['nodes']

function earlierCursor({ page: { pageInfo } }: Paged): string | undefined {
  return (pageInfo.hasPreviousPage && pageInfo.startCursor) || undefined
}

export interface Loading<Data> {
  data: Data | undefined
  error: Error | null
  refetch(): Promise<unknown>
}

export interface List<Node> extends Loading<Node[]> {
  total: number | undefined
  /** Absent at the list's end. */
  more: (() => void) | undefined
}

/** A list, newest first, of as many pages as have been asked for. */
export function useLiveList<Result extends Paged, Variables extends object>(
  document: Document<Result, Variables>,
  variables: NoInfer<Variables>,
  liveness: Liveness,
): List<NodesOf<Result>[number]> {
  const { data, error, refetch, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: [nameOf(document), variables],
    queryFn: ({ pageParam }) => request(document, { ...variables, before: pageParam }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: earlierCursor,
    ...optionsFor(liveness),
  })
  const nodes = useMemo(() => data?.pages.flatMap(({ page }) => page.nodes.toReversed()), [data])
  const asked = useRef(false)
  async function more(): Promise<void> {
    if (asked.current) return
    asked.current = true
    // Cancelling a refresh would lose what it was reading, so the first call may only wait for one to end.
    const after = await fetchNextPage({ cancelRefetch: false })
    if (!after.isError && after.data?.pages.length === data?.pages.length) await fetchNextPage({ cancelRefetch: false })
    asked.current = false
  }
  return {
    data: nodes,
    error,
    refetch,
    total: data?.pages[0]?.total,
    more: hasNextPage ? () => void more() : undefined,
  }
}

export async function readAll<Result extends Paged>(
  document: Document<Result, { before?: string | null }>,
): Promise<NodesOf<Result>> {
  const nodes: NodesOf<Result> = []
  let before: string | undefined
  do {
    const result = await request(document, { before })
    nodes.push(...result.page.nodes)
    before = earlierCursor(result)
  } while (before)
  return nodes
}

interface Page<Node> {
  nodes: Node[]
  pageInfo: { more: boolean; next?: string | null }
}

/** Reads on until it has `count` entries or the list has ended, since a page of large entries ends early. */
export async function readUpTo<Node>(
  count: number,
  read: (cursor: string | null | undefined, count: number) => Promise<Page<Node>>,
): Promise<{ nodes: Node[]; more: boolean }> {
  const nodes: Node[] = []
  let pageInfo: Page<Node>['pageInfo'] = { more: true }
  while (pageInfo.more && nodes.length < count) {
    const page = await read(pageInfo.next, count - nodes.length)
    nodes.push(...page.nodes)
    pageInfo = page.pageInfo
  }
  return { nodes, more: pageInfo.more }
}

export interface Action<Input, Result> {
  /** `input` may be a function, and what that throws is shown like a refusal. */
  run(input: Input | (() => Input | Promise<Input>), done?: (result: Result) => void): void
  busy: boolean
  error: Error | null
}

/**
 * A write. With `keyed`, the same input sent again after a failure carries the same key, and is stored once. With the
 * name of the `draft` that it sends, that holds after a reload too, and the draft is forgotten once it is stored.
 */
export function useAction<Result, Input extends object>(
  document: Document<Result, { input: Input }>,
  { keyed = false, draft }: { keyed?: boolean; draft?: string } = {},
): Action<Input, Result> {
  const [nameless] = useState(newKey)
  const sending = useRef(false)
  const { mutate, isPending, error } = useMutation({
    async mutationFn([given, done]: Parameters<Action<Input, Result>['run']>) {
      const input = typeof given === 'function' ? await given() : given
      const sent = keyed ? { ...input, idempotencyKey: keyFor(draft ?? nameless, input) } : input
      const result = await request(document, { input: sent })
      forgetUnsent(draft ?? nameless)
      // Not left to the mutation's own callback, which is skipped if an event has already removed the form.
      done?.(result)
      void refreshNow()
    },
    onSettled: () => (sending.current = false),
  })
  return {
    busy: isPending,
    error,
    run(...call) {
      if (!sending.current) mutate(call)
      sending.current = true
    },
  }
}
