import type { Database, DatabaseOptions } from './database.js'

export type DatabaseLocation = { provider: 'sqlite'; path: string } | { provider: 'postgresql'; url: string }

/** Connects and migrates. Only the chosen database's driver is loaded. */
export async function openDatabase(location: DatabaseLocation, options: DatabaseOptions = {}): Promise<Database> {
  if (location.provider === 'sqlite') return (await import('./sqlite.js')).openSqlite(location.path, options)
  return (await import('./postgresql.js')).openPostgresql(location.url, options)
}
