// Threads, asks and usage in pieces. A span is cut from the index that suits a selection, before the rest of it applies, so
// one statement looks at a bounded number of rows however few of them match.
import type { Database } from './database.js'
import { MAX_KEYS } from './rows.js'

const SPAN_ROWS = 1000
/** An actor with no more rows than this has them listed. A busier one's are picked from among everybody's. */
const FEW_ROWS = 5000

export type Table = 'Thread' | 'Ask' | 'UsageEntry'

export const ENDS = { Thread: ['parentId', 'childId'], Ask: ['fromId', 'toId'], UsageEntry: ['agentId'] }
export const TIME = { Thread: 'createdAt', Ask: 'createdAt', UsageEntry: 'at' }

export interface Selection {
  workspaceId: string
  since: Date | undefined
  until: Date | undefined
  runId: string | undefined
  /** At either end of the thread or ask. */
  actorId: string | undefined
  /** Only for usage. */
  threadIds?: string[]
}

/** Adds a value to a statement, and returns its placeholder. */
type Given = (value: unknown) => string

/** The conditions for some neighbouring entries of an index. */
export type Span = (given: Given) => (string | undefined)[]

/** Together they hold every selected row once, and none outside the selection's workspace, run and times. */
export async function* spansOf(database: Database, table: Table, selection: Selection): AsyncGenerator<Span> {
  const { runId, actorId, threadIds, since, until } = selection
  const time = `"${TIME[table]}"`
  const listed = actorId && !runId && table !== 'UsageEntry' ? await fewIdsOf(database, table, actorId) : undefined
  const ofThreads = threadIds && spansOfIds('threadId', threadIds)
  const spans = ofThreads ?? (runId ? spansOfRun(database, table, runId) : listed && spansOfIds('id', listed))
  if (!spans) return yield* spansOfTime(database, table, selection)
  for await (const span of spans)
    yield (given) => [
      ...span(given),
      ofThreads && runId && `"runId" = ${given(runId)}`,
      since && `${time} >= ${given(since)}`,
      until && `${time} < ${given(until)}`,
    ]
}

/** A run's id is derived from its workspace's, so it names no other workspace's rows. */
async function* spansOfRun(database: Database, table: Table, runId: string): AsyncGenerator<Span> {
  for (let after = ''; ;) {
    const start = after
    const rest: Span = (given) => [`"runId" = ${given(runId)} AND "id" > ${given(start)}`]
    const last = await lastOfSpan(database, table, rest, '"id"')
    if (!last) return yield rest
    yield (given) => [...rest(given), `"id" <= ${given(last.id)}`]
    after = last.id
  }
}

async function* spansOfTime(database: Database, table: Table, selection: Selection): AsyncGenerator<Span> {
  const { workspaceId, since, until } = selection
  const time = `"${TIME[table]}"`
  const order = `${time}, "id"`
  function compare(given: Given, sign: '>' | '<=', place: Place | undefined): string | undefined {
    if (!place) return undefined
    const at = given(new Date(Number(place.time)))
    const exact = `(${order}) ${sign} (${at}, ${given(place.id)})`
    // PostgreSQL does not see that two such bounds make a narrow range, and would plan for far too many rows.
    return database.provider === 'sqlite' ? exact : `${exact} AND ${time} ${sign[0]}= ${at}`
  }
  // One bound at each end, since SQLite would use either of two.
  const between =
    (after: Place | undefined, last?: Place): Span =>
    (given) => [
      `"workspaceId" = ${given(workspaceId)}`,
      compare(given, '>', after) ?? (since && `${time} >= ${given(since)}`),
      compare(given, '<=', last) ?? (until && `${time} < ${given(until)}`),
    ]
  for (let after: Place | undefined; ;) {
    const last: Place | undefined = await lastOfSpan(database, table, between(after), order)
    yield between(after, last)
    if (!last) return
    after = last
  }
}

interface Place {
  id: string
  time: number | bigint
}

/** Undefined if what is left fits in one span. */
async function lastOfSpan(database: Database, table: Table, rest: Span, order: string): Promise<Place | undefined> {
  const { where, values } = whereOf(rest)
  const [last] = await database.select<Place>(
    `SELECT "id", ${milliseconds(database, TIME[table])} AS "time" FROM "${table}"
     WHERE ${where} ORDER BY ${order} LIMIT 1 OFFSET ${SPAN_ROWS - 1}`,
    values,
  )
  return last
}

/** Undefined if they are many. No index has an actor's rows in an order by which to page them. */
async function fewIdsOf(database: Database, table: Table, actorId: string): Promise<string[] | undefined> {
  const ends = ENDS[table].map((end) => `SELECT "id" FROM "${table}" WHERE "${end}" = $1`).join(' UNION ALL ')
  const rows = await database.select<{ id: string }>(`${ends} LIMIT ${FEW_ROWS + 1}`, [actorId])
  return rows.length > FEW_ROWS ? undefined : [...new Set(rows.map(({ id }) => id))]
}

function* spansOfIds(column: string, ids: string[]): Generator<Span> {
  for (let i = 0; i < ids.length; i += MAX_KEYS) {
    const some = ids.slice(i, i + MAX_KEYS)
    yield (given) => [`"${column}" IN (${some.map((id) => given(id)).join()})`]
  }
}

export function whereOf(span: Span): { where: string; values: unknown[] } {
  const values: unknown[] = []
  const conditions = span((value) => `$${values.push(value)}`)
  return { where: conditions.filter(Boolean).join(' AND '), values }
}

export function milliseconds({ provider }: Database, column: string): string {
  return provider === 'sqlite' ? `"${column}"` : `round(date_part('epoch', "${column}") * 1000)::bigint`
}
