// Which key encrypts webhooks' addresses and secrets.
import { randomBytes } from 'node:crypto'
import { existsSync, linkSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { readTokenFile, secretKeyFile } from '../base/data-folder.js'
import { Refusal } from '../base/errors.js'
import { randomMark } from '../base/ids.js'
import type { KeySource } from '../base/keyring.js'
import { sync } from '../base/sync.js'
import type { Config } from './config.js'

/** Nodes on PostgreSQL share no folder, but they do share the admin token, of which the database has only a hash. */
export function keysOf({ secretKey, oldSecretKey, adminToken, database, dataDir }: Config): KeySource {
  const file = secretKeyFile(dataDir)
  const given = secretKey ?? (database.provider === 'postgresql' ? adminToken : undefined)
  let saved = ''
  const read = (): string => (saved ||= onFile(file, () => readTokenFile(file).token))
  return {
    current() {
      if (given !== undefined) return given
      if (!read()) onFile(file, () => create(file))
      if (!read()) throw new Refusal('CONFLICT', `${file} is empty, so put the key back or remove the file.`)
      return saved
    },
    all: () => [secretKey, read(), adminToken, oldSecretKey].filter((key): key is string => Boolean(key)),
  }
}

/** It appears whole, and never replaces a key that another node has just made. */
function create(file: string): void {
  const draft = `${file}.${randomMark()}`
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  try {
    writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true })
    try {
      linkSync(draft, file)
    } catch {
      // Some file systems have no links.
      if (!existsSync(file)) renameSync(draft, file)
    }
    sync(dirname(file))
  } finally {
    rmSync(draft, { force: true })
  }
}

function onFile<T>(file: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    throw new Refusal(
      code === 'ENOSPC' ? 'STORAGE_FULL' : 'CONFLICT',
      `The server cannot keep the key of its webhooks in ${file} (${code}), so mend that or set PARLEY_SECRET_KEY.`,
    )
  }
}
