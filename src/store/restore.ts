import { existsSync, mkdirSync, realpathSync, renameSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import Sqlite from 'better-sqlite3'
import { StartupError } from '../base/errors.js'
import { sync } from '../base/sync.js'
import { backUp, openForReading, type Backup } from './backup.js'
import { tryLock } from './file-lock.js'
import { pendingMigrations, READ_LEDGER } from './migrations.js'
import { openSqliteFile } from './sqlite-file.js'

export interface Restored extends Backup {
  /** Where the database that was replaced is now, if there was one. */
  kept: string | null
}

/** Puts a checked copy of `file` in the place of a stopped server's database, which is kept under another name. */
export async function restore(file: string, database: string, signal: AbortSignal): Promise<Restored> {
  if (!existsSync(file)) throw new StartupError(`There is no file ${file}, so give one that "parley backup" wrote.`)
  const path = existsSync(database) ? realpathSync(database) : database
  if (realpathSync(file) === path)
    throw new StartupError(`${file} is the database itself, so give a file that "parley backup" wrote.`)
  requireKnownRelease(file)
  const draft = `${path}.restoring`
  let unlock: (() => void) | undefined
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    unlock = tryLock(`${path}.lock`)
    if (!unlock) throw new StartupError(`A Parley server is using ${path}, so stop it first.`)
    const backup = await backUp(file, draft, { overwrite: true, signal, act: `restore ${file}` })
    const kept = setAside(path)
    renameSync(draft, path)
    sync(dirname(path))
    return { ...backup, kept }
  } catch (error) {
    if (error instanceof StartupError || error === signal.reason) throw error
    throw new StartupError(`Cannot restore ${file} (${(error as Error).message}).`)
  } finally {
    unlock?.()
  }
}

function requireKnownRelease(file: string): void {
  const backup = openForReading(file)
  try {
    pendingMigrations('sqlite', backup.prepare<[], string>(READ_LEDGER).pluck().all())
  } finally {
    backup.close()
  }
}

/** Leaves no log under the database's name, since SQLite would apply it to the restored file. */
function setAside(path: string): string | null {
  const kept = `${path}.before-${new Date().toISOString().replace(/[-:.]/g, '')}`
  if (existsSync(path)) foldLogIn(path)
  for (const suffix of ['-wal', '-journal', '']) if (existsSync(path + suffix)) renameSync(path + suffix, kept + suffix)
  rmSync(`${path}-shm`, { force: true })
  return existsSync(kept) ? kept : null
}

/** So that no crash can part the file from its last commits. A damaged one keeps its log beside it. */
function foldLogIn(path: string): void {
  const db = openSqliteFile(path, {})
  try {
    db.pragma('wal_checkpoint(TRUNCATE)')
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code))) throw error
  } finally {
    db.close()
  }
}
