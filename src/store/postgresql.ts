import { PrismaPg } from '@prisma/adapter-pg'
import pg from 'pg'
import { StartupError } from '../base/errors.js'
import { randomMark } from '../base/ids.js'
import { observed, type Database, type DatabaseOptions } from './database.js'
import { retrying } from './faults.js'
import { PrismaClient } from './generated/postgresql/client.js'
import { CREATE_LEDGER, pendingMigrations, READ_LEDGER } from './migrations.js'
import type { Reader } from './models.js'
import { findWith, openPool, runForLists } from './postgresql-pool.js'
import { transact, WRITER_SETTINGS, type Writing } from './postgresql-writes.js'
import type { Candidate } from './search-entries.js'
import { findCandidates, type HintedSelect } from './postgresql-search.js'
import { merger } from './postgresql-indexing.js'

/** An arbitrary number that every node takes as its advisory lock while it migrates. */
const MIGRATION_LOCK = 7_061_726_579

export async function openPostgresql(url: string, options: DatabaseOptions): Promise<Database> {
  await migrate(url)
  // The writer has pools of its own, so that a crowd of readers never keeps a write waiting for a connection.
  const pools = [openPool(url, 9), openPool(url, 5, WRITER_SETTINGS), openPool(url, 1)] as const
  const [readers, writers, writersReaders] = pools
  const reader = observed(options, (log) => new PrismaClient({ adapter: new PrismaPg(readers), log }))
  const writersReader = new PrismaClient({ adapter: new PrismaPg(writersReaders) })
  // Both back ends' clients are generated from one model file.
  const writing: Writing = {
    pool: writers,
    prisma: writersReader as unknown as Reader,
    node: randomMark(),
    onWrite: merger((sql) => readers.query(sql)),
  }
  const steered: HintedSelect = (off, sql, values) =>
    retrying(async () => {
      const setting = reader.$executeRawUnsafe(`SET LOCAL ${off} = off`)
      return (await reader.$transaction([setting, reader.$queryRawUnsafe<Candidate[]>(sql, ...values)]))[1]
    })

  return {
    provider: 'postgresql',
    shared: true,
    reader: reader.$extends({
      query: { $allOperations: ({ args, query }) => retrying(() => query(args)) },
    }) as unknown as Reader,
    find: findWith((sql, values) => {
      options.onQuery?.(sql)
      return retrying(() => runForLists(readers, sql, values))
    }),
    select: (sql, values) => retrying(() => reader.$queryRawUnsafe(sql, ...values)),
    search: (lookup) => findCandidates(steered, lookup),
    transaction: (work) => transact(writing, work),
    async close() {
      await Promise.all([reader.$disconnect(), writersReader.$disconnect()])
      await Promise.all(pools.map((pool) => pool.end()))
    },
  }
}

async function migrate(connectionString: string): Promise<void> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: 10_000 })
  // A lost connection also rejects the query under way, which is where it is reported.
  client.on('error', () => {})
  try {
    await client.connect()
    const encoding = (await client.query<{ server_encoding: string }>('SHOW server_encoding')).rows[0]?.server_encoding
    if (encoding !== 'UTF8')
      throw new StartupError(
        `The PostgreSQL database is encoded as ${encoding}, so create one with ENCODING 'UTF8' for Parley.`,
      )
    // The time-out frees the lock if this node freezes.
    await client.query("BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '10s'")
    await client.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK])
    await client.query(CREATE_LEDGER)
    const applied = (await client.query<{ name: string }>(READ_LEDGER)).rows.map((row) => row.name)
    for (const { name, sql } of pendingMigrations('postgresql', applied)) {
      await client.query(sql)
      await client.query('INSERT INTO "_parley_migrations" VALUES ($1)', [name])
    }
    // Evidence matters for seconds, and each start leaves rows under a new node id.
    await client.query(`DELETE FROM "LastCommit" WHERE "at" < now() - interval '2 days'`)
    await client.query('COMMIT')
  } catch (error) {
    if (error instanceof StartupError) throw error
    const { message, code } = error as NodeJS.ErrnoException
    throw new StartupError(
      `Cannot use PostgreSQL at ${client.host}:${client.port} (${message || code}), so check DATABASE_URL and that it is running.`,
    )
  } finally {
    await client.end()
  }
}
