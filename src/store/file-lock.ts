import Sqlite from 'better-sqlite3'
import { openSqliteFile } from './sqlite-file.js'

/**
 * Takes a lock that the system drops however this process ends: an open transaction on an empty file.
 * Returns the way to release it, or undefined if another holds it.
 */
export function tryLock(path: string): (() => void) | undefined {
  const file = openSqliteFile(path, { timeout: 0 })
  try {
    file.pragma('journal_mode = MEMORY')
    file.exec('BEGIN EXCLUSIVE')
    return () => void file.close()
  } catch (error) {
    file.close()
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return undefined
    throw error
  }
}
