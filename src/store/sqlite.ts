import { closeSync, existsSync, mkdirSync, openSync, realpathSync } from 'node:fs'
import { dirname } from 'node:path'
import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3'
import type Sqlite from 'better-sqlite3'
import { StartupError } from '../base/errors.js'
import type { Change, Database, DatabaseOptions, Session } from './database.js'
import { tryLock } from './file-lock.js'
import { finder, type Find } from './find.js'
import { PrismaClient } from './generated/sqlite/client.js'
import { CREATE_LEDGER, pendingMigrations, READ_LEDGER } from './migrations.js'
import { observed, onDemand } from './prisma-client.js'
import { Checkpoints } from './sqlite-checkpoints.js'
import { SqliteIndex } from './sqlite-search.js'
import { cacheBySql } from './statements.js'
import { SqliteThread } from './sqlite-thread.js'
import { committer, connect, encode } from './sqlite-writes.js'

const findWith = finder({
  placeholder: () => '?',
  inList: (list) => `IN (SELECT value FROM json_each(${list}))`,
  encode: (value) =>
    Array.isArray(value)
      ? JSON.stringify(value.map((one) => (typeof one === 'bigint' ? Number(one) : one)))
      : encode(value),
  decoders: { DateTime: (ms: number) => new Date(ms), Boolean, BigInt },
})

/**
 * Prisma reads, and one connection of our own writes. The adapter has a single connection, on which any
 * query joins whichever transaction is open, and it prepares every statement afresh.
 */
export async function openSqlite(path: string, options: DatabaseOptions): Promise<Database> {
  const { db, unlock } = openFile(path)
  const adapter = (): PrismaBetterSqlite3 =>
    new PrismaBetterSqlite3({ url: `file:${path}`, readonly: true }, { timestampFormat: 'unixepoch-ms' })
  const reader = onDemand(() => observed(options, (log) => new PrismaClient({ adapter: adapter(), log })))
  const writersReader = options.onQuery ? onDemand(() => new PrismaClient({ adapter: adapter() })) : reader

  const statements = cacheBySql((sql) => db.prepare(sql))
  // A write runs to its end without yielding, so a read on the same connection never sees half of one.
  const finderOf = (onQuery: DatabaseOptions['onQuery']): Find =>
    findWith((sql, values) => {
      onQuery?.(sql)
      return statements
        .memo(sql)
        .raw()
        .all(...values) as unknown[][]
    })
  const revisionOf = db.prepare<[string], string>('SELECT "revision" FROM "Workspace" WHERE "id" = ?').pluck()
  const index = new SqliteIndex(db)
  const searcher = new SqliteThread({ path, readonly: true })
  const checkpoints = new Checkpoints(db)
  const store = committer(db, index)
  const commit = (changes: Change[]): void => {
    store(changes)
    void checkpoints.afterCommit()
  }

  // No other process writes, and a workspace has one batch under way at a time. That is the lock, so the
  // transaction itself need only span the write, which runs to its end without yielding.
  const session: Session = {
    prisma: writersReader.client,
    lock: async (workspaceId) => revisionOf.get(workspaceId),
    locked: true,
    find: finderOf(undefined),
    write: async (changes) => commit(changes),
    async writeBatch(_workspaceId, { changes }) {
      commit(changes)
      return true
    },
    didCommit: async (workspaceId, revision) => revisionOf.get(workspaceId) === revision,
  }
  return {
    provider: 'sqlite',
    shared: false,
    reader: reader.client,
    find: finderOf(options.onQuery),
    async select<T>(sql: string, values: readonly unknown[]) {
      options.onQuery?.(sql)
      return statements.memo(sql).all(Object.fromEntries(values.map((value, i) => [i + 1, encode(value)]))) as T[]
    },
    search: async (lookup) => index.find(lookup, searcher),
    transaction: (work) => work(session),
    async close() {
      await Promise.all([reader, writersReader, searcher, checkpoints].map((part) => part.close()))
      db.close()
      unlock()
    },
  }
}

/** Creates, locks and migrates the file. */
function openFile(path: string): { db: Sqlite.Database; unlock(): void } {
  let unlock: (() => void) | undefined
  let db: Sqlite.Database | undefined
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600))
    unlock = tryLock(`${realpathSync(path)}.lock`)
    if (!unlock)
      throw new StartupError(
        `Another Parley server is using ${path}, so stop it first or give this one its own --data-dir.`,
      )
    db = connect(path)
    migrate(db)
    return { db, unlock }
  } catch (error) {
    db?.close()
    unlock?.()
    if (error instanceof StartupError) throw error
    throw new StartupError(`Cannot open the database ${path}: ${(error as Error).message}.`)
  }
}

/** All in one transaction, so that the last release can still open a file whose upgrade was cut short. */
function migrate(db: Sqlite.Database): void {
  db.transaction(() => {
    db.exec(CREATE_LEDGER)
    for (const { name, sql } of pendingMigrations('sqlite', db.prepare<[], string>(READ_LEDGER).pluck().all())) {
      db.exec(sql)
      db.prepare('INSERT INTO "_parley_migrations" VALUES (?)').run(name)
    }
  })()
}
