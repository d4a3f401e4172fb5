import { existsSync, mkdirSync, realpathSync, renameSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import Sqlite from 'better-sqlite3'
import { StartupError } from '../base/errors.js'
import { sync } from '../base/sync.js'
import { backUp, openForReading, type Backup } from './backup.js'
import { tryLock } from './file-lock.js'
import { pendingMigrations, READ_LEDGER } from './migrations.js'
import { keepSignIns } from './restore-sign-ins.js'
import { openSqliteFile } from './sqlite-file.js'

export interface Restored extends Backup {
  /** Where the database that was replaced is now, if there was one. */
  kept: string | null
  /** How many of the backup's tokens had been revoked since. Null if there was no database that could tell. */
  revoked: number | null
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
    const revoked = revokeAgain(draft, readRevoked(path))
    keepSignIns(draft, path)
    const kept = setAside(path)
    renameSync(draft, path)
    sync(dirname(path))
    return { ...backup, kept, revoked }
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

interface Revoked {
  id: string
  revokedAt: number
}

/** Undefined if the database is missing or damaged. */
function readRevoked(path: string): Revoked[] | undefined {
  let db: Sqlite.Database | undefined
  try {
    db = openForReading(path)
    return db.prepare<[], Revoked>('SELECT "id", "revokedAt" FROM "Token" WHERE "revokedAt" IS NOT NULL').all()
  } catch {
    return undefined
  } finally {
    db?.close()
  }
}

/** A token that leaked must not work again because the data went back in time. */
function revokeAgain(draft: string, tokens: Revoked[] | undefined): number | null {
  if (!tokens) return null
  const db = new Sqlite(draft)
  try {
    const revoke = db.prepare('UPDATE "Token" SET "revokedAt" = :revokedAt WHERE "id" = :id AND "revokedAt" IS NULL')
    return db.transaction(() => tokens.reduce((count, token) => count + revoke.run(token).changes, 0))()
  } finally {
    db.close()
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
