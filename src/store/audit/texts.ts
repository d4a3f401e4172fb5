// What the reads behind the audit logs share: a way to take rows by the page, and their text by the byte.
import { inBatches } from '../batches.js'
import type { Database } from '../database.js'

/** A time as either driver has it. */
export type Time = Date | number

export interface Sized {
  id: string
  /** The bytes of its text. Null if its row is gone. */
  size: number | null
}

/** The events of a workspace's log after one position, and up to another. */
export interface LogRange {
  workspaceId: string
  after: number
  through: number
}

export const IN_STRETCH = 'e."workspaceId" = $1 AND e."position" > $2 AND e."position" <= $3'

/** A row with more text than this comes without it at first, so that a page's count also bounds its bytes. */
const INLINE_BYTES = 2048
const BATCH_BYTES = 2 * 1024 * 1024

/** Where a kind of row keeps its text. */
export interface Texts {
  from: string
  id: string
  columns: string[]
}

export function sizeOf({ columns }: Texts): string {
  return columns.map((one, i) => (i ? `coalesce(octet_length(${one}), 0)` : `octet_length(${one})`)).join(' + ')
}

export function ifShort(texts: Texts, column: string): string {
  return `CASE WHEN ${sizeOf(texts)} <= ${INLINE_BYTES} THEN ${column} END`
}

/** A test against the JSON list in $1. */
export function inList({ provider }: Database): string {
  return provider === 'sqlite'
    ? 'IN (SELECT value FROM json_each($1))'
    : '= ANY(ARRAY(SELECT json_array_elements_text($1::json)))'
}

/** The rows in batches of bounded size, with the long texts that were left out. One deleted meanwhile has none. */
export async function* withTexts<T extends Sized>(database: Database, texts: Texts, rows: T[]): AsyncGenerator<T[]> {
  const sql = `SELECT ${texts.id}, ${texts.columns.join()} FROM ${texts.from} WHERE ${texts.id} ${inList(database)}`
  for (const batch of inBatches(rows, BATCH_BYTES)) {
    const long = batch.filter(({ size }) => (size ?? 0) > INLINE_BYTES).map(({ id }) => id)
    const found = long.length > 0 ? await database.select<{ id: string }>(sql, [JSON.stringify(long)]) : []
    const byId = new Map(found.map((row) => [row.id, row]))
    yield long.length > 0 ? batch.map((row) => (byId.has(row.id) ? { ...row, ...byId.get(row.id) } : row)) : batch
  }
}
