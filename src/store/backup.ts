import { closeSync, existsSync, linkSync, openSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type Sqlite from 'better-sqlite3'
import { StartupError } from '../base/errors.js'
import { randomMark } from '../base/ids.js'
import { sync } from '../base/sync.js'
import { openSqliteFile } from './sqlite-file.js'

export interface Backup {
  bytes: number
  workspaces: number
  messages: number
  webhooks: number
}

/** Opens a server's file beside that server: without its lock, and with no way to change it. */
export function openForReading(path: string): Sqlite.Database {
  let db: Sqlite.Database | undefined
  try {
    if (!statSync(path, { throwIfNoEntry: false }))
      throw new StartupError(
        `There is no database at ${path}, so run this on the server's machine with its --data-dir.`,
      )
    db = openSqliteFile(path, { readonly: true })
    if (db.prepare("SELECT 1 FROM sqlite_schema WHERE name = '_parley_migrations'").get()) return db
    throw new StartupError(`${path} is not a Parley database.`)
  } catch (error) {
    db?.close()
    if (error instanceof StartupError) throw error
    throw new StartupError(`Cannot read the database ${path}: ${(error as Error).message}.`)
  }
}

/** Copies the database as of one moment. `file` appears only once the copy has been checked and is on disk. */
export async function backUp(
  path: string,
  file: string,
  { overwrite, signal, act = `back up to ${file}` }: { overwrite: boolean; signal: AbortSignal; act?: string },
): Promise<Backup> {
  const source = openForReading(path)
  const draft = `${file}.${randomMark()}.partial`
  const unlessInterrupted = async (): Promise<void> => {
    // The second turn is sure to follow a poll for signals.
    await nextTurn()
    await nextTurn()
    signal.throwIfAborted()
  }
  try {
    checkDestination(path, file, overwrite)
    closeSync(openSync(draft, 'wx', 0o600))
    // One read transaction, which holds up no writer. A copy of the pages would bring deleted text along.
    source.prepare('VACUUM INTO ?').run(draft)
    await unlessInterrupted()
    const counts = verify(draft)
    sync(draft)
    await unlessInterrupted()
    publish(draft, file, overwrite)
    return { bytes: statSync(file).size, ...counts }
  } catch (error) {
    if (error instanceof StartupError || error === signal.reason) throw error
    const { code, message } = error as NodeJS.ErrnoException
    throw new StartupError(`Cannot ${act} (${REASONS[code ?? ''] ?? message}).`)
  } finally {
    source.close()
    for (const left of [draft, `${draft}-journal`]) if (existsSync(left)) rmSync(left)
  }
}

const REASONS: Record<string, string> = {
  ENOENT: 'its folder does not exist',
  EACCES: 'this user may not write there',
  ENOSPC: 'the disk is full',
  SQLITE_FULL: 'the disk is full',
}

function alreadyExists(file: string): StartupError {
  return new StartupError(`${file} already exists, so choose another name, or pass --force to replace it.`)
}

function checkDestination(path: string, file: string, overwrite: boolean): void {
  const there = statSync(file, { throwIfNoEntry: false })
  if (there && !there.isFile()) throw new StartupError(`${file} is not a file, so give the name of the file to write.`)
  const own = realpathSync(path)
  const real = there ? realpathSync(file) : join(realpathSync(dirname(file)), basename(file))
  if (['', '-wal', '-shm', '-journal', '.lock'].some((suffix) => real === own + suffix))
    throw new StartupError(`${file} belongs to the database itself, so choose another name.`)
  if (there && !overwrite) throw alreadyExists(file)
  // SQLite would apply that log to the new file.
  if (existsSync(`${file}-wal`))
    throw new StartupError(`${file}-wal shows that a database of this name is or was in use, so choose another name.`)
}

function verify(file: string): Omit<Backup, 'bytes'> {
  const copy = openSqliteFile(file, { readonly: true })
  try {
    const verdict = copy.pragma('integrity_check(1)', { simple: true })
    if (verdict !== 'ok') throw new Error(`the copy failed its check: ${String(verdict)}`)
    const count = (table: string): number => copy.prepare(`SELECT count(*) FROM "${table}"`).pluck().get() as number
    return { workspaces: count('Workspace'), messages: count('Message'), webhooks: count('Webhook') }
  } finally {
    copy.close()
  }
}

function publish(draft: string, file: string, overwrite: boolean): void {
  try {
    // Unlike a rename, a link fails if the name has been taken meanwhile.
    if (overwrite) renameSync(draft, file)
    else linkSync(draft, file)
  } catch (error) {
    if (overwrite) throw error
    if (existsSync(file)) throw alreadyExists(file)
    // Some file systems have no links.
    renameSync(draft, file)
  }
  sync(dirname(file))
}
