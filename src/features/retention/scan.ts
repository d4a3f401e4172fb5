// Long reads in short pieces, since a query on SQLite holds up the whole node.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { MAX_KEYS } from '../../store/rows.js'

const WINDOW = 2000

export interface IdRange {
  gt: string
  lte?: string
}

interface EdgeQuery {
  where: { id: { gt: string } }
  orderBy: { id: 'asc' }
  skip: number
  select: { id: true }
}

/** Cuts a table into ranges of ids, so that a filter which matches little still reads little at a time. */
export async function* windows(
  edgeOf: (query: EdgeQuery) => Promise<{ id: string } | null>,
  gt = '',
): AsyncGenerator<IdRange> {
  for (;;) {
    const edge = await edgeOf({ where: { id: { gt } }, orderBy: { id: 'asc' }, skip: WINDOW - 1, select: { id: true } })
    yield { gt, lte: edge?.id }
    await nextTurn()
    if (!edge) return
    gt = edge.id
  }
}

export function chunks<T>(list: readonly T[], size = MAX_KEYS): T[][] {
  return Array.from({ length: Math.ceil(list.length / size) }, (_, i) => list.slice(i * size, (i + 1) * size))
}

/** Runs a query for a list of any length. */
export async function forAll<T>(ids: readonly string[], read: (ids: string[]) => Promise<T[]>): Promise<T[]> {
  const found: T[][] = []
  for (const chunk of chunks(ids)) {
    if (found.length > 0) await nextTurn()
    found.push(await read(chunk))
  }
  return found.flat()
}
