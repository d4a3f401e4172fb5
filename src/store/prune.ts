// The two things that retention needs and neither Prisma nor a batch's statements can express.
import type { Database } from './database.js'
import { ROW_BYTES, TEXT_COLUMNS, type CountedTable } from './meter.js'
import type { Tx } from './tx.js'

/** What rows count for, by id, without reading their text. */
export async function weigh(database: Database, table: CountedTable, ids: string[]): Promise<[string, number][]> {
  const lengths = TEXT_COLUMNS[table].map((column) => `coalesce(octet_length("${column}"), 0)`).join(' + ')
  const rows = await database.select<{ id: string; bytes: number | bigint }>(
    `SELECT "id", ${lengths} AS "bytes" FROM "${table}" WHERE "id" IN (${ids.map((_, i) => `$${i + 1}`).join()})`,
    ids,
  )
  return rows.map(({ id, bytes }) => [id, ROW_BYTES + Number(bytes)])
}

/**
 * Events have no id, and a batch deletes by one column. On PostgreSQL this takes effect in the open transaction at
 * once, so it must be the last thing that a command which is `alone` does.
 */
export async function purgeEvents(database: Database, tx: Tx, positions: bigint[]): Promise<void> {
  if (positions.length === 0) return
  const where = `WHERE "workspaceId" = $1 AND "position" IN`
  const values = [tx.workspaceId, `[${positions.join()}]`]
  if (database.provider === 'postgresql') {
    const sql = `DELETE FROM "Event" ${where} (SELECT json_array_elements_text($2::json)::bigint)`
    await tx.read((db) => db.$executeRawUnsafe(sql, ...values))
    return
  }
  const sql = `SELECT CAST(rowid AS TEXT) AS "row" FROM "Event" ${where} (SELECT value FROM json_each($2))`
  const rows = await tx.read(() => database.select<{ row: string }>(sql, values))
  tx.purge(
    'Event',
    'rowid',
    rows.map(({ row }) => row),
  )
}
