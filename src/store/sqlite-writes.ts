// The one connection that writes.
import type Sqlite from 'better-sqlite3'
import { quoted, type Change } from './database.js'
import { FULL_LOG } from './sqlite-checkpoints.js'
import { openSqliteFile } from './sqlite-file.js'
import type { SqliteIndex } from './sqlite-search.js'
import { cacheBySql } from './statements.js'

export function connect(path: string): Sqlite.Database {
  // A stranger's lock on the file is a passing fault to retry, not something to block the process for.
  const db = openSqliteFile(path, { timeout: 100 })
  try {
    db.pragma('journal_mode = WAL')
    // WAL's default, NORMAL, can lose commits when the power fails.
    db.pragma('synchronous = FULL')
    db.pragma(`wal_autocheckpoint = ${FULL_LOG}`)
    db.pragma('journal_size_limit = 67108864')
    // Or deleted text and replaced secrets would stay in the file's free space.
    db.pragma('secure_delete = ON')
    db.pragma('temp_store = MEMORY')
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

/** The result applies changes in one transaction, and returns once they are on disk. */
export function committer(db: Sqlite.Database, index: SqliteIndex): (changes: Change[]) => void {
  const statements = cacheBySql((sql) => db.prepare(sql))
  return db.transaction((changes: Change[]) =>
    index.follow(changes, () => {
      for (const change of changes) {
        const statement = statements.memo(sqlFor(change))
        for (const values of valuesFor(change)) statement.run(...values)
      }
    }),
  ).immediate
}

/** The statement for one row of a change. */
function sqlFor(change: Change): string {
  const table = `"${change.table}"`
  switch (change.kind) {
    case 'insert':
      return `INSERT INTO ${table} (${quoted(change.columns)}) VALUES (${change.columns.map(() => '?').join()})`
    case 'update':
      return `UPDATE ${table} SET ${change.columns.map((column) => `"${column}" = ?`).join()} WHERE "id" = ?`
    case 'delete':
      return `DELETE FROM ${table} WHERE "${change.column}" = ?`
    case 'prune':
      return `DELETE FROM ${table} WHERE "workspaceId" = ? AND "position" = ?`
  }
}

function valuesFor(change: Change): unknown[][] {
  if (change.kind === 'delete') return change.values.map((value) => [value])
  if (change.kind === 'prune') return change.positions.map((position) => [change.workspaceId, position])
  const columns = change.kind === 'update' ? [...change.columns, 'id'] : change.columns
  return change.rows.map((row) => columns.map((column) => encode(row[column])))
}

/** As Prisma's adapter stores them. */
export function encode(value: unknown): unknown {
  if (value instanceof Date) return value.getTime()
  return typeof value === 'boolean' ? Number(value) : value
}
