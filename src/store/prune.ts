import type { Database } from './database.js'
import { ROW_BYTES, TEXT_COLUMNS, type CountedTable } from './meter.js'

/** What rows count for, by id, without reading their text. */
export async function weigh(database: Database, table: CountedTable, ids: string[]): Promise<[string, number][]> {
  const lengths = TEXT_COLUMNS[table].map((column) => `coalesce(octet_length("${column}"), 0)`).join(' + ')
  const rows = await database.select<{ id: string; bytes: number | bigint }>(
    `SELECT "id", ${lengths} AS "bytes" FROM "${table}" WHERE "id" IN (${ids.map((_, i) => `$${i + 1}`).join()})`,
    ids,
  )
  return rows.map(({ id, bytes }) => [id, ROW_BYTES + Number(bytes)])
}
