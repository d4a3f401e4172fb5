import { invalid, quote } from '../../base/errors.js'
import type { Maybe } from './checks.js'
import type { Limits } from './limits.js'

export interface PageArgs {
  first?: Maybe<number>
  after?: Maybe<string>
  last?: Maybe<number>
  before?: Maybe<string>
}

export interface Page<T> {
  edges: { cursor: string; node: T }[]
  hasNextPage: boolean
  hasPreviousPage: boolean
}

/** A larger size than the limit gets a full page, which says that there is more. */
export function pageSize(limits: Limits, size: Maybe<number>): number {
  if (size != null && size < 0) throw invalid(`A page size cannot be negative. Ask for 0 to ${limits.maxPageSize}.`)
  return Math.min(size ?? limits.defaultPageSize, limits.maxPageSize)
}

/** Checks page arguments, whose cursors must have the list's own form. */
export function checkPage(limits: Limits, args: PageArgs, form: RegExp): { size: number; backward: boolean } {
  if (args.first != null && args.last != null) throw invalid('Give first or last, not both.')
  for (const cursor of [args.after, args.before]) {
    if (cursor != null && !form.test(cursor))
      throw invalid(`${quote(cursor)} is not a cursor of this list. Use one from its pageInfo or edges.`)
  }
  return { size: pageSize(limits, args.first ?? args.last), backward: isBackward(args) }
}

export function isBackward(args: PageArgs): boolean {
  return args.last != null || (args.before != null && args.first == null)
}

/** Makes a page from rows read in the direction of paging, with one more than its size if there are more. */
export function toPage<T>(
  rows: T[],
  args: PageArgs,
  { size, backward }: { size: number; backward: boolean },
  cursorOf: (row: T) => string,
): Page<T> {
  const edges = rows.slice(0, size).map((node) => ({ cursor: cursorOf(node), node }))
  const more = rows.length > size
  return backward
    ? { edges: edges.reverse(), hasPreviousPage: more, hasNextPage: args.before != null }
    : { edges, hasNextPage: more, hasPreviousPage: args.after != null }
}

export interface IdWindow<Where> {
  where: { AND: [Where, { id: { gt?: string; lt?: string } }] }
  orderBy: { id: 'asc' | 'desc' }
  take: number
}

/** Pages by "id greater than", oldest first, so a row that leaves the list between pages shifts nothing. */
export async function pageById<T extends { id: string }, Where>(
  limits: Limits,
  args: PageArgs,
  where: Where,
  read: (window: IdWindow<Where>) => Promise<T[]>,
): Promise<Page<T>> {
  const paging = checkPage(limits, args, /^[a-z]{3}_[0-9a-z]{22}$/)
  const rows = await read({
    where: { AND: [where, { id: { gt: args.after ?? undefined, lt: args.before ?? undefined } }] },
    orderBy: { id: paging.backward ? 'desc' : 'asc' },
    take: paging.size + 1,
  })
  return toPage(rows, args, paging, (row) => row.id)
}
