import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import pg from 'pg'

/** Runs statements in the database that a server had with these settings. No server may be running. */
export async function runSql(settings: Record<string, string>, sql: string): Promise<void> {
  if (settings.DATABASE_URL) {
    const client = new pg.Client(settings.DATABASE_URL)
    await client.connect()
    await client.query(sql).finally(() => client.end())
  } else new Sqlite(join(settings.PARLEY_DATA_DIR!, 'parley.db')).exec(sql).close()
}
