// Moves the data that release 0.1.0 kept in a project to the user's own folder.
import { hash } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { holdsData, OLD_DATA_DIR } from '../base/data-folder.js'
import { StartupError } from '../base/errors.js'
import { sync } from '../base/sync.js'
import { tryLock } from '../store/file-lock.js'
import type { Config } from './config.js'

const LOCKS = ['parley.db.lock', 'audit.lock']
/** In a finished copy, until its original has been removed. It holds the original's path. */
const RECEIPT = 'copied-from'

/**
 * Returns the folder that it moved, if there was one. The folder first gets a name that no server opens, so that
 * it cannot change while it is copied. After a crash at any point, the next start in `cwd` goes on from there.
 */
export function moveOldData(cwd: string, config: Config): string | undefined {
  const { dataDir } = config
  const old = join(cwd, OLD_DATA_DIR)
  const leaving = `${old}.moving`
  try {
    if (!isCopied(leaving, dataDir)) {
      const source = [leaving, old].find(holdsData)
      if (!source) return undefined
      requireMovable(source, config)
      whileLocked(source, () => {})
      fs.renameSync(source, leaving)
      try {
        carry(leaving, dataDir)
      } catch (error) {
        if (fs.existsSync(leaving) && !isCopied(leaving, dataDir)) fs.renameSync(leaving, source)
        throw error
      }
    }
    fs.rmSync(leaving, { recursive: true, force: true })
    sync(cwd)
    fs.rmSync(join(dataDir, RECEIPT), { force: true })
    return old
  } catch (error) {
    if (error instanceof StartupError) throw error
    throw new StartupError(
      `Cannot move ${old} to ${dataDir} (${(error as Error).message}), so mend that, or use it where it is with --data-dir ${OLD_DATA_DIR}.`,
    )
  }
}

function isCopied(source: string, target: string): boolean {
  const receipt = join(target, RECEIPT)
  return fs.existsSync(receipt) && fs.readFileSync(receipt, 'utf8') === source
}

function requireMovable(source: string, { dataDir, archiveDir, database }: Config): void {
  const stay = `pass --data-dir ${JSON.stringify(source)} to the server and to each command`
  if (holdsData(dataDir))
    throw new StartupError(
      `Both ${source} and ${dataDir} hold Parley's data, and they are never merged. To serve the first, ${stay}. To serve the second, start in another folder, or move the first away. "parley export" and "parley import" carry history from one to the other.`,
    )
  const named = [archiveDir, database.provider === 'sqlite' ? database.path : '']
  if (fs.lstatSync(source).isSymbolicLink() || named.some((path) => (path + sep).startsWith(source + sep)))
    throw new StartupError(
      `${source} is a link, or a setting points into it, so it cannot be moved. To use it, ${stay}.`,
    )
}

function whileLocked(folder: string, work: () => void): void {
  const unlocks = LOCKS.map((name) => tryLock(join(folder, name)))
  try {
    if (unlocks.includes(undefined))
      throw new StartupError(`Another Parley server is using ${folder}, so stop it first. Its data can then be moved.`)
    work()
  } finally {
    for (const unlock of unlocks) unlock?.()
  }
}

function carry(source: string, target: string): void {
  fs.mkdirSync(dirname(target), { recursive: true, mode: 0o700 })
  // A start that failed may have left these. With anything else in it, the folder is not removed.
  for (const name of ['.gitignore', 'server-url', ...LOCKS]) fs.rmSync(join(target, name), { force: true })
  if (fs.existsSync(target)) fs.rmdirSync(target)
  fs.chmodSync(source, 0o700)
  try {
    fs.renameSync(source, target)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error
    whileLocked(source, () => copy(source, target))
  }
  sync(dirname(target))
}

/** To another file system. The target appears whole or not at all. */
function copy(source: string, target: string): void {
  const draft = `${target}.${hash('sha256', source).slice(0, 12)}.partial`
  try {
    fs.rmSync(draft, { recursive: true, force: true })
    fs.mkdirSync(draft, { mode: 0o700 })
    // Reading a lock's file would release the lock.
    const filter = (path: string): boolean => !LOCKS.some((name) => path === join(source, name))
    fs.cpSync(source, draft, { recursive: true, preserveTimestamps: true, filter })
    fs.writeFileSync(join(draft, RECEIPT), source)
    syncAll(draft)
    fs.renameSync(draft, target)
  } finally {
    fs.rmSync(draft, { recursive: true, force: true })
  }
}

function syncAll(folder: string): void {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) syncAll(join(folder, entry.name))
    else if (entry.isFile()) sync(join(folder, entry.name))
  }
  sync(folder)
}
