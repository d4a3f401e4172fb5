import { PrismaPg } from '@prisma/adapter-pg'
import pg from 'pg'
import { StartupError } from '../base/errors.js'
import { randomMark } from '../base/ids.js'
import { observed, quoted, type Change, type Database, type DatabaseOptions, type Session } from './database.js'
import { codesOf, retrying } from './faults.js'
import { finder, type Dialect } from './find.js'
import { PrismaClient } from './generated/postgresql/client.js'
import { CREATE_LEDGER, pendingMigrations, READ_LEDGER } from './migrations.js'
import type { Reader } from './models.js'
import type { Candidate } from './search/entries.js'
import { consultationParts, findCandidates, indexingParts, type Part, type SteeredSelect } from './search/postgresql.js'

/** An arbitrary number that every node takes as its advisory lock while it migrates. */
const MIGRATION_LOCK = 7_061_726_579

// A frozen node would hold a workspace's lock for ever, so the database ends a transaction that goes quiet.
// Those queued behind it wait a little longer than that before they give up.
const SESSION_SETTINGS =
  "SET TIME ZONE 'UTC'; SET idle_in_transaction_session_timeout = '3s'; SET lock_timeout = '4s'; SET jit = off;" +
  "SET default_transaction_isolation = 'read committed';" +
  "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"

const LOCK_TIMEOUT = '55P03'

// That time-out runs only between statements. A node that went quiet halfway through sending one, or through
// reading its rows, is shown out by whoever gave up waiting for its lock.
const END_STUCK_WRITERS = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
  WHERE datname = current_database() AND usename = current_user AND application_name LIKE 'parley%'
    AND backend_xid IS NOT NULL AND wait_event_type = 'Client' AND state_change < now() - interval '3 seconds'`

const DIALECT: Omit<Dialect, 'run'> = {
  placeholder: (number) => `$${number}`,
  inList: (list) => `= ANY(${list})`,
  encode: function parameter(value): unknown {
    if (Array.isArray(value)) return value.map(parameter)
    return value instanceof Date ? value.toISOString() : typeof value === 'bigint' ? String(value) : value
  },
  decoders: {},
}

/** As Prisma has them. The driver would take a timestamp to be in local time. */
const TYPES = new pg.TypeOverrides()
TYPES.setTypeParser(pg.types.builtins.TIMESTAMP, (text) => new Date(`${text.replace(' ', 'T')}Z`))
TYPES.setTypeParser(pg.types.builtins.INT8, BigInt)

/** Ends itself when a reply is overdue. The pool would otherwise hand it out again, deaf and inside a transaction. */
class Connection extends pg.Client {
  override query(...args: unknown[]): never {
    const result: unknown = super.query(...(args as [string]))
    if (result instanceof Promise)
      result.catch((error: Error) => error.message === 'Query read timeout' && void this.end())
    return result as never
  }
}

export async function openPostgresql(url: string, options: DatabaseOptions): Promise<Database> {
  await migrate(url)
  // Two pools, so that a crowd of readers never keeps a write waiting for a connection.
  const readers = new pg.Pool(poolOf(url, 10))
  // A connection that is lost while idle leaves the pool, and the next read makes another.
  readers.on('error', () => {})
  const reader = observed(options, (log) => new PrismaClient({ adapter: new PrismaPg(readers), log }))
  const writer = new PrismaClient({ adapter: new PrismaPg(poolOf(url, 5)) })
  const node = randomMark()
  const steered: SteeredSelect = (off, sql, values) =>
    retrying(async () => {
      const setting = reader.$executeRawUnsafe(`SET LOCAL ${off} = off`)
      return (await reader.$transaction([setting, reader.$queryRawUnsafe<Candidate[]>(sql, ...values)]))[1]
    })

  return {
    provider: 'postgresql',
    shared: true,
    // Both clients are generated from one model file.
    reader: reader.$extends({
      query: { $allOperations: ({ args, query }) => retrying(() => query(args)) },
    }) as unknown as Reader,
    find: finder({
      ...DIALECT,
      async run(text, values) {
        options.onQuery?.(text)
        return (await retrying(() => readers.query({ text, values, types: TYPES }))).rows
      },
    }),
    select: (sql, values) => retrying(() => reader.$queryRawUnsafe(sql, ...values)),
    search: (lookup) => findCandidates(steered, lookup),
    async transaction(work) {
      try {
        return await writer.$transaction((prisma) => work(session(prisma as unknown as Reader, node)), {
          maxWait: 5_000,
          timeout: 60_000,
        })
      } catch (error) {
        if (codesOf(error).includes(LOCK_TIMEOUT)) await writer.$executeRawUnsafe(END_STUCK_WRITERS).catch(() => {})
        throw error
      }
    },
    async close() {
      await Promise.all([reader.$disconnect(), writer.$disconnect()])
      await readers.end()
    },
  }
}

function poolOf(connectionString: string, max: number): pg.PoolConfig {
  return {
    connectionString,
    max,
    Client: Connection,
    application_name: 'parley',
    keepAlive: true,
    connectionTimeoutMillis: 3_000,
    query_timeout: 10_000,
    // Saying goodbye to a server that has gone silent must not keep a stopped node alive.
    allowExitOnIdle: true,
    onConnect: async (client) => {
      await client.query(SESSION_SETTINGS)
    },
  }
}

function session(prisma: Reader, node: string): Session {
  /** All the parts as one statement, and so one round trip. No two of them touch the same row. */
  async function run(parts: Part[], last = 'SELECT 1', lastValues: string[] = []): Promise<void> {
    const named = parts.map(({ sql }, i) => `c${i} AS (${sql(`$${lastValues.length + i + 1}::json`)})`)
    await prisma.$executeRawUnsafe(`WITH ${named.join(',')} ${last}`, ...lastValues, ...parts.map(({ json }) => json))
  }
  async function write(changes: Change[], last?: string, lastValues?: string[]): Promise<void> {
    const own = changes.map((change): Part => ({ sql: (json) => statement(change, json), json: parameter(change) }))
    await run([...own, ...indexingParts(changes)], last, lastValues)
    const later = await consultationParts(changes, (sql, values) => prisma.$queryRawUnsafe(sql, ...values))
    if (later.length > 0) await run(later)
  }
  return {
    prisma,
    async lock(workspaceId) {
      const rows = await prisma.$queryRaw<
        { revision: string }[]
      >`SELECT "revision" FROM "Workspace" WHERE "id" = ${workspaceId} FOR UPDATE`
      return rows[0]?.revision
    },
    find: finder({ ...DIALECT, run: (sql, values) => prisma.$queryRawUnsafe(sql, ...values) }),
    write: (changes) => write(changes),
    // The workspace's own revision is no evidence, since another node may have committed over it.
    writeBatch: (workspaceId, revision, changes) =>
      write(
        changes,
        'INSERT INTO "LastCommit" VALUES ($1, $2, now()) ON CONFLICT ("id") DO UPDATE SET "revision" = $2, "at" = now()',
        [`${node}:${workspaceId}`, revision],
      ),
    didCommit: async (workspaceId, revision) =>
      (await prisma.lastCommit.count({ where: { id: `${node}:${workspaceId}`, revision } })) > 0,
  }
}

function statement(change: Change, json: string): string {
  const table = `"${change.table}"`
  if (change.kind === 'delete')
    return `DELETE FROM ${table} WHERE "${change.column}" = ANY(ARRAY(SELECT json_array_elements_text(${json})))`
  if (change.kind === 'prune')
    return `DELETE FROM ${table} WHERE "workspaceId" = ${json}->>'workspaceId'
      AND "position" = ANY(ARRAY(SELECT json_array_elements_text(${json}->'positions')::bigint))`
  const source = `json_populate_recordset(NULL::${table}, ${json})`
  const columns = quoted(change.columns)
  if (change.kind === 'insert') return `INSERT INTO ${table} (${columns}) SELECT ${columns} FROM ${source}`
  const assignments = change.columns.map((column) => `"${column}" = j."${column}"`).join(',')
  return `UPDATE ${table} SET ${assignments} FROM ${source} j WHERE ${table}."id" = j."id"`
}

function parameter(change: Change): string {
  if (change.kind === 'delete') return JSON.stringify(change.values)
  if (change.kind === 'prune') return JSON.stringify(change)
  const columns = change.kind === 'update' ? ['id', ...change.columns] : change.columns
  return JSON.stringify(
    change.rows.map((row) => {
      const record: Record<string, unknown> = {}
      // An absent key reads as NULL.
      for (const column of columns) if (row[column] !== null) record[column] = encode(row[column])
      return record
    }),
  )
}

function encode(value: unknown): unknown {
  if (typeof value === 'bigint') return Number(value)
  return value instanceof Uint8Array ? `\\x${Buffer.from(value).toString('hex')}` : value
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
