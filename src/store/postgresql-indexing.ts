// The search index on a tsvector column with a GIN index.
import type { Change, Database } from './database.js'
import {
  changedConsultations,
  entriesOfNewMessages,
  entryOfConsultation,
  newMessages,
  READ_CONSULTATIONS,
  removals,
  TAGS,
  type ConsultationText,
  type Entry,
} from './search-entries.js'

/** A statement with one JSON parameter, whose placeholder it is given. */
export interface Part {
  sql(json: string): string
  json: string
}

/** An entry is tagged with the periods that it is in, of 2ⁿ ms: about two minutes, an hour, a day and a half, and 50 days. */
export const PERIOD_BITS = [17, 22, 27, 32]

export function periodTag(bits: number, period: number): string {
  return `_${bits}_${period.toString(36)}`
}

/** A tsvector holds a megabyte of terms. */
const MAX_TERM_BYTES = 1_000_000

/** An entry's tags come first, and so are all kept. */
function fitted(terms: string): string {
  if (Buffer.byteLength(terms) <= MAX_TERM_BYTES) return terms
  const distinct = Buffer.from([...new Set(terms.split(' '))].join(' '))
  if (distinct.length <= MAX_TERM_BYTES) return distinct.toString()
  return `${distinct.toString('utf8', 0, distinct.lastIndexOf(' ', MAX_TERM_BYTES))} ${TAGS.incomplete}`
}

function asStored(entry: Entry): Entry {
  const tags = PERIOD_BITS.map((bits) => periodTag(bits, Math.floor(entry.time / 2 ** bits)))
  return { ...entry, terms: fitted(`${tags.join(' ')} ${entry.terms}`) }
}

function adding(entries: Entry[], otherwise = ''): Part {
  return {
    json: JSON.stringify(entries.map(asStored)),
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

const CHARACTERS_A_MERGE = 300_000
/** About what an entry's tags come to. */
const TAGS_CHARACTERS = 120

/**
 * New entries gather in the GIN index's pending list, and merging that into the index costs as much as all the rest of
 * their writes. Left alone, the write that fills the list does it, with the workspace locked. The result is told of
 * each write, and has `run` do it sooner, beside the writes.
 */
export function merger(run: (sql: string) => Promise<unknown>): (changes: Change[]) => void {
  let pending = 0
  let merging = false
  return (changes) => {
    for (const { content } of newMessages(changes)) pending += content.length + TAGS_CHARACTERS
    if (merging || pending < CHARACTERS_A_MERGE) return
    pending = 0
    merging = true
    const done = (): void => void (merging = false)
    run(`SELECT gin_clean_pending_list('"SearchEntry_terms_idx"')`).then(done, done)
  }
}
