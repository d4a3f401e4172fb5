// Pages of groups, the largest first.
import { LRUCache } from 'lru-cache'
import type { Maybe } from '../../core/input/checks.js'
import { checkPage, type Page } from '../../core/input/paging.js'
import { useOneOf, type Analysis } from './analysis.js'
import { visitAll } from './pace.js'

export interface RankArgs {
  first?: Maybe<number>
  after?: Maybe<string>
}

export interface Ranked {
  /** Settles ties. */
  id: string
  count: number
}

export interface Ranking<Group extends Ranked, Details> {
  groups: Group[]
  /** What else it takes to show one of them. */
  details: Details
}

/** The groups of walks that are past their first page, by the request that continues each. */
const walks = new LRUCache<string, Ranking<Ranked, unknown>>({
  max: 2,
  maxSize: 200_000,
  sizeCalculation: ({ groups }) => groups.length + 1,
  ttl: 10_000,
  ttlAutopurge: true,
})

function cursorOf({ count, id }: Ranked): string {
  return `${count}-${id}`
}

function byRank(a: Ranked, b: Ranked): number {
  return b.count - a.count || (a.id < b.id ? -1 : Number(a.id > b.id))
}

/** `nodeOf` may find that a group's subject has gone in the meantime. */
export async function pageOfRanked<Group extends Ranked, Details, Node>(
  { view, selection }: Analysis,
  breakdown: string,
  args: RankArgs,
  read: () => Promise<Ranking<Group, Details>>,
  nodeOf: (group: Group, details: Details) => Promise<Node | null>,
): Promise<Page<Node>> {
  const { limits, caller } = view.call
  useOneOf(view, 'breakdowns of analytics')
  const { size } = checkPage(limits, args, /^\d{1,9}-\w{1,64}$/)
  const [count, id] = args.after?.split('-') ?? []
  const after = id === undefined ? undefined : { id, count: Number(count) }
  const keyOf = (cursor: Maybe<string>): string => JSON.stringify([caller.id, breakdown, selection, cursor])
  const kept = walks.get(keyOf(args.after)) as Ranking<Group, Details> | undefined
  walks.delete(keyOf(args.after))
  const ranking = kept ?? (await read())

  // Only the leaders are kept in order, so that no single sort is long.
  let leaders: Group[] = []
  let bar: Group | undefined
  const trim = (): void => {
    leaders = leaders.sort(byRank).slice(0, size + 1)
    bar = leaders[size]
  }
  await visitAll(ranking.groups, (group) => {
    if ((after && byRank(group, after) <= 0) || (bar && byRank(group, bar) > 0)) return
    if (leaders.push(group) > size + 1000) trim()
  })
  trim()
  const edges = await Promise.all(
    leaders.slice(0, size).map(async (group) => {
      const node = await nodeOf(group, ranking.details)
      return node ? [{ cursor: cursorOf(group), node }] : []
    }),
  )
  const page = { edges: edges.flat(), hasPreviousPage: after !== undefined, hasNextPage: leaders.length > size }
  // What an agent may see can change between pages.
  if (after && page.hasNextPage && caller.kind === 'PERSON') walks.set(keyOf(page.edges.at(-1)?.cursor ?? ''), ranking)
  return page
}
