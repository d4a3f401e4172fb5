// Pages of groups, the largest first.
import type { Maybe } from '../input.js'
import type { Limits } from '../limits.js'
import { checkPage, type Page } from '../paging.js'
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

export interface RankPlan {
  size: number
  after: Ranked | undefined
}

export function checkRankArgs(limits: Limits, args: RankArgs): RankPlan {
  const { size } = checkPage(limits, args, /^\d{1,9}-\w{1,64}$/)
  const [count, id] = args.after?.split('-') ?? []
  return { size, after: id === undefined ? undefined : { id, count: Number(count) } }
}

function byRank(a: Ranked, b: Ranked): number {
  return b.count - a.count || (a.id < b.id ? -1 : Number(a.id > b.id))
}

/** `nodeOf` may find that a group's subject has gone in the meantime. */
export async function pageOfRanked<Group extends Ranked, Node>(
  groups: Iterable<Group>,
  { size, after }: RankPlan,
  nodeOf: (group: Group) => Promise<Node | null>,
): Promise<Page<Node>> {
  // Only the leaders are kept in order, so that no single sort is long.
  let leaders: Group[] = []
  let bar: Group | undefined
  const trim = (): void => {
    leaders = leaders.sort(byRank).slice(0, size + 1)
    bar = leaders[size]
  }
  await visitAll(groups, (group) => {
    if ((after && byRank(group, after) <= 0) || (bar && byRank(group, bar) > 0)) return
    if (leaders.push(group) > size + 1000) trim()
  })
  trim()
  const edges = await Promise.all(
    leaders.slice(0, size).map(async (group) => {
      const node = await nodeOf(group)
      return node ? [{ cursor: `${group.count}-${group.id}`, node }] : []
    }),
  )
  return { edges: edges.flat(), hasPreviousPage: after !== undefined, hasNextPage: leaders.length > size }
}
