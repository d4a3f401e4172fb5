// Reading the search index on PostgreSQL.
import {
  ifMessage,
  mayHaveMore,
  queryOf,
  TAGS,
  threadCondition,
  type Candidate,
  type Lookup,
} from './search-entries.js'
import { PERIOD_BITS, periodTag } from './postgresql-indexing.js'

type Method = 'enable_sort' | 'enable_seqscan'

/** Reads with one of the planner's methods turned off. */
export type HintedSelect = (off: Method, sql: string, values: unknown[]) => Promise<Candidate[]>

/** How many of the newest entries are tried one by one, before the GIN index is asked. */
const RECENT = 10_000
/** The index has read all of a period's matches anyway, so it gives this many even if fewer were asked for. */
const INDEXED = 1000
/** A thread is busy if it has a tenth of so many of the newest entries. */
const SAMPLE = 2000
const SIGNS = { quote: "'", prefix: ':*', and: ' & ', or: ' | ' }

/**
 * Common terms are found soonest by reading back from the newest entry, and others through the GIN index. The planner
 * cannot tell an absent term from a fairly common one, and knows nothing of a fresh import, so the choice is made here.
 * The index gives its matches in no order, so it is asked about ever longer periods, back from the newest entry.
 */
export async function findCandidates(select: HintedSelect, lookup: Lookup): Promise<Candidate[]> {
  let end = lookup.after ?? { key: lookup.until ?? Number.MAX_SAFE_INTEGER, id: '' }
  const recent = await readRecent(select, lookup, end)
  if (mayHaveMore(recent, lookup.limit)) return recent

  const quiet = await withoutBusyThreads(select, lookup, end)
  const found: Candidate[] = []
  for (const bits of PERIOD_BITS) {
    const [first] = await readNewest(select, lookup, end)
    if (!first) return found
    const period = Math.floor(first.key / 2 ** bits)
    const periods = ` & ('${periodTag(bits, period)}' | '${periodTag(bits, period - 1)}')`
    found.push(...(await readIndexed(select, lookup, end, quiet + periods)))
    if (mayHaveMore(found, lookup.limit)) return found
    end = { key: (period - 1) * 2 ** bits, id: '' }
  }
  return [...found, ...(await readIndexed(select, lookup, end, quiet))]
}

type Bind = (value: unknown) => string

async function read(select: HintedSelect, off: Method, sql: (bind: Bind) => string): Promise<Candidate[]> {
  const values: unknown[] = []
  const rows = await select(
    off,
    sql((value) => `$${values.push(value)}`),
    values,
  )
  return rows.map(({ id, key }) => ({ id, key: Number(key) }))
}

function before(end: Candidate, { workspaceId, since = Number.MIN_SAFE_INTEGER }: Lookup, bind: Bind): string {
  return `"workspaceId" = ${bind(workspaceId)} AND "key" >= ${bind(String(since))}::bigint
    AND ("key", "id") < (${bind(String(end.key))}::bigint, ${bind(end.id)})`
}

function newest(count: number): string {
  return `ORDER BY "key" DESC, "id" DESC LIMIT ${count}`
}

function readNewest(select: HintedSelect, lookup: Lookup, end: Candidate): Promise<Candidate[]> {
  return read(
    select,
    'enable_sort',
    (bind) => `SELECT "key", "id" FROM "SearchEntry" WHERE ${before(end, lookup, bind)} ${newest(1)}`,
  )
}

function readRecent(select: HintedSelect, lookup: Lookup, end: Candidate): Promise<Candidate[]> {
  const { among } = lookup
  return read(select, 'enable_sort', (bind) => {
    // Row by row, a list of threads is much cheaper as a set than as terms.
    const listed = among
      ? `("threadId" = ANY(${bind(among.threadIds)}::text[]) OR "terms" @@ ${bind(`'${among.tag}'`)}::tsquery)`
      : 'TRUE'
    return `SELECT "key", "id" FROM (SELECT * FROM "SearchEntry" WHERE ${before(end, lookup, bind)} ${newest(RECENT)}) e
      WHERE "terms" @@ ${bind(queryOf({ ...lookup, among: undefined }, SIGNS))}::tsquery
      AND ${listed} AND ${ifMessage(threadCondition(lookup, bind))} ${newest(lookup.limit)}`
  })
}

/** Terms that keep out the messages of busy threads which are out of scope. Each would otherwise be read, only to be dropped. */
async function withoutBusyThreads(select: HintedSelect, lookup: Lookup, end: Candidate): Promise<string> {
  if (lookup.among || !(lookup.participantId || lookup.runId)) return ''
  const threads = await read(
    select,
    'enable_sort',
    (bind) => `SELECT "threadId" AS "id", 0 AS "key" FROM (
        SELECT "threadId" FROM (SELECT "threadId" FROM "SearchEntry" WHERE ${before(end, lookup, bind)} ${newest(SAMPLE)}) s
        GROUP BY "threadId" HAVING count("threadId") >= ${SAMPLE / 10}
      ) e WHERE NOT (${threadCondition(lookup, bind)})`,
  )
  return threads.map(({ id }) => ` & !('${TAGS.within(id)}' & '${TAGS.message}')`).join('')
}

function readIndexed(select: HintedSelect, lookup: Lookup, end: Candidate, narrowing: string): Promise<Candidate[]> {
  return read(select, 'enable_seqscan', (bind) => {
    const condition = threadCondition(lookup, bind)
    const onceAThread = `"threadId" IN (SELECT * FROM (SELECT DISTINCT "threadId" FROM found OFFSET 0) e WHERE ${condition})`
    return `WITH found AS MATERIALIZED (SELECT "workspaceId", "key", "id", "threadId" FROM "SearchEntry"
        WHERE "terms" @@ ${bind(queryOf(lookup, SIGNS) + narrowing)}::tsquery)
      SELECT "key", "id" FROM found e WHERE ${before(end, lookup, bind)} AND ${ifMessage(condition && onceAThread)}
      ${newest(Math.max(lookup.limit, INDEXED))}`
  })
}
