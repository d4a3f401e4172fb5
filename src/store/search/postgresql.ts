// The search index on a tsvector column with a GIN index.
import type { Change, Database } from '../database.js'
import {
  changedConsultations,
  entriesOfNewMessages,
  entryOfConsultation,
  queryOf,
  READ_CONSULTATIONS,
  removals,
  type Candidate,
  type ConsultationText,
  type Entry,
  type Lookup,
} from './entries.js'

/** A statement with one JSON parameter, whose placeholder it is given. */
export interface Part {
  sql(json: string): string
  json: string
}

/** Reads with one of the planner's methods turned off. */
export type SteeredSelect = (
  off: 'enable_sort' | 'enable_seqscan',
  sql: string,
  values: unknown[],
) => Promise<Candidate[]>

/** How many of the newest entries are tried one by one, before the GIN index is asked. */
const RECENT = 10_000
const SIGNS = { quote: "'", prefix: ':*', and: ' & ', or: ' | ' }

function adding(entries: Entry[], otherwise = ''): Part {
  return {
    json: JSON.stringify(entries),
    sql: (json) => `INSERT INTO "SearchEntry"
      SELECT "workspaceId", "time", "id", "threadId", array_to_tsvector(string_to_array("terms", ' '))
      FROM json_to_recordset(${json}) AS j("workspaceId" text, "time" bigint, "id" text, "threadId" text, "terms" text) ${otherwise}`,
  }
}

/** What goes into the same statement as the changes, and so sees the rows as they were before. */
export function indexingParts(changes: Change[]): Part[] {
  const entries = entriesOfNewMessages(changes)
  const removing = removals(changes).map(({ table, column, values }): Part => ({
    json: JSON.stringify(values),
    sql: (json) => `DELETE FROM "SearchEntry" e USING "${table}" t
        WHERE t."${column}" = ANY(ARRAY(SELECT json_array_elements_text(${json}))) AND e."workspaceId" = t."workspaceId"
        AND e."key" = (extract(epoch FROM t."createdAt") * 1000)::bigint AND e."id" = t."id"`,
  }))
  return entries.length > 0 ? [...removing, adding(entries)] : removing
}

/** What follows once the changes have been written. */
export async function consultationParts(changes: Change[], select: Database['select']): Promise<Part[]> {
  const ids = [...changedConsultations(changes).keys()]
  if (ids.length === 0) return []
  const rows = await select<ConsultationText>(`${READ_CONSULTATIONS} WHERE a."id" = ANY($1::text[])`, [ids])
  const replace = 'ON CONFLICT ON CONSTRAINT "SearchEntry_pkey" DO UPDATE SET "terms" = excluded."terms"'
  return [adding(rows.map(entryOfConsultation), replace)]
}

/**
 * Common terms are found soonest by reading back from the newest entry, and rare ones through the GIN index. The
 * planner cannot tell an absent term from a fairly common one, and knows nothing of a fresh import, so
 * the choice is made here.
 */
export async function findCandidates(select: SteeredSelect, lookup: Lookup): Promise<Candidate[]> {
  const { workspaceId, among, since, until, after, limit } = lookup
  const end = after ?? { key: until ?? Number.MAX_SAFE_INTEGER, id: '' }
  const range = [workspaceId, String(since ?? Number.MIN_SAFE_INTEGER), String(end.key), end.id]
  const inRange = '"workspaceId" = $1 AND "key" >= $2::bigint AND ("key", "id") < ($3::bigint, $4)'
  const newest = (count: number): string => `ORDER BY "key" DESC, "id" DESC LIMIT ${count}`

  // Row by row, a list of threads is much cheaper as a set than as terms.
  let rows = await select(
    'enable_sort',
    `SELECT "key", "id", "threadId" FROM (SELECT * FROM "SearchEntry" WHERE ${inRange} ${newest(RECENT)}) recent
     WHERE "terms" @@ $5::tsquery ${among ? 'AND ("threadId" = ANY($6::text[]) OR "terms" @@ $7::tsquery)' : ''} ${newest(limit)}`,
    [...range, queryOf({ ...lookup, among: undefined }, SIGNS), ...(among ? [among.threadIds, `'${among.tag}'`] : [])],
  )
  if (rows.length < limit)
    rows = await select(
      'enable_seqscan',
      `WITH found AS MATERIALIZED (
         SELECT "workspaceId", "key", "id", "threadId" FROM "SearchEntry" WHERE "terms" @@ $5::tsquery)
       SELECT "key", "id", "threadId" FROM found WHERE ${inRange} ${newest(limit)}`,
      [...range, queryOf(lookup, SIGNS)],
    )
  return rows.map((row) => ({ ...row, key: Number(row.key) }))
}
