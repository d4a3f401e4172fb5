// Creating and migrating a database costs more than most tests do. So a worker migrates one SQLite file and copies it,
// and empties one PostgreSQL database and lends it again.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import pg from 'pg'
import { inject, onTestFinished } from 'vitest'
import { openDatabase } from '../../src/store/open.js'
import { createDatabaseOn } from './services.js'

/** Changes if a test adds a trigger, a setting or anything else that emptying the tables would not undo. */
const SHAPE = `SELECT ARRAY[
  (SELECT count(*) FROM pg_class), (SELECT count(*) FROM pg_proc), (SELECT count(*) FROM pg_trigger),
  (SELECT count(*) FROM pg_constraint), (SELECT count(*) FROM "_parley_migrations"),
  (SELECT count(*) FROM pg_db_role_setting JOIN pg_database ON oid = setdatabase WHERE datname = current_database())
]::text AS shape`
const TABLES = `SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename != '_parley_migrations'`

const spare = []

async function createMigrated() {
  const url = await createDatabaseOn(inject('postgresUrl'))
  await (await openDatabase({ provider: 'postgresql', url })).close()
  // The connection is kept, since a new one has to learn of every table and index before it can empty them.
  const pool = new pg.Pool({ connectionString: url, allowExitOnIdle: true, idleTimeoutMillis: 0 }).on('error', () => {})
  const query = async (sql) => (await pool.query(sql)).rows
  const emptying = (await query(TABLES)).map(({ tablename }) => `DELETE FROM "${tablename}"`).join(';')
  return { url, query, emptying, shape: (await query(SHAPE))[0].shape }
}

/** The address of a migrated database without rows, which is this test's alone until it ends. */
export async function borrowDatabase(): Promise<string> {
  const database = spare.pop() ?? (await createMigrated())
  // These hooks run last to first, so the servers that use it have stopped by then.
  onTestFinished(async () => {
    if ((await database.query(SHAPE))[0].shape !== database.shape) return
    await database.query(database.emptying)
    spare.push(database)
  })
  return database.url
}

let migratedFile: Buffer

/** Puts a migrated SQLite database without rows in a data folder. */
export async function copyDatabaseTo(dataDir: string) {
  const path = join(dataDir, 'parley.db')
  if (migratedFile) return writeFileSync(path, migratedFile, { mode: 0o600 })
  await (await openDatabase({ provider: 'sqlite', path })).close()
  migratedFile = readFileSync(path)
}
