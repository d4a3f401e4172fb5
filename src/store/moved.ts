// A SQLite file whose data has moved to PostgreSQL. A server on it would serve stale data, and send webhooks twice.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { StartupError } from '../base/errors.js'
import type { DatabaseLocation } from './open.js'

export function markMoved(path: string, to: string): void {
  writeFileSync(`${path}.moved`, `${to}\n`, { mode: 0o600, flush: true })
}

export function requireNotMoved(database: DatabaseLocation): void {
  if (database.provider !== 'sqlite') return
  const mark = `${database.path}.moved`
  if (![database.path, mark].every(existsSync)) return
  throw new StartupError(
    `The data in ${database.path} has moved to ${readFileSync(mark, 'utf8').trim()}, so set DATABASE_URL to that. To go back to SQLite as it was at the move, remove ${mark}.`,
  )
}
