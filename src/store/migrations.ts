import { readdirSync, readFileSync } from 'node:fs'
import { StartupError } from '../base/errors.js'

export interface Migration {
  name: string
  sql: string
}

export const CREATE_LEDGER = 'CREATE TABLE IF NOT EXISTS "_parley_migrations" ("name" TEXT PRIMARY KEY)'
export const READ_LEDGER = 'SELECT "name" FROM "_parley_migrations"'
/** In the ledger from before a move copies its first row until it has counted its last. */
export const UNFINISHED_MOVE = 'unfinished move'

type Provider = 'sqlite' | 'postgresql'

const folderOf = (provider: Provider): URL => new URL(`../../prisma/${provider}/migrations/`, import.meta.url)

/** The names of this release's migrations, in order. */
export function knownMigrations(provider: Provider): string[] {
  return readdirSync(folderOf(provider))
    .filter((name) => /^\d+_/.test(name))
    .sort()
}

/** The committed migrations that a database lacks, in order. One that has others is from a newer release. */
export function pendingMigrations(provider: Provider, applied: string[]): Migration[] {
  if (applied.includes(UNFINISHED_MOVE))
    throw new StartupError(
      'A move into this database has not finished, so wait for "parley move" to end, or run it again if it has stopped.',
    )
  const known = knownMigrations(provider)
  const unknown = applied.find((name) => !known.includes(name))
  if (unknown !== undefined) {
    throw new StartupError(
      `This database was written by a newer release of Parley (migration ${unknown}), so upgrade Parley to open it.`,
    )
  }
  return known
    .filter((name) => !applied.includes(name))
    .map((name) => ({ name, sql: readFileSync(new URL(`${name}/migration.sql`, folderOf(provider)), 'utf8') }))
}
