// Connections to PostgreSQL, and the reads that go straight to them.
import pg from 'pg'
import type { Row } from './database.js'
import { finder } from './find.js'
import {
  DirectConnection,
  inSchema,
  SessionlessConnection,
  type Connection,
  type Settings,
} from './postgresql-connection.js'
import { cacheBySql } from './statements.js'

// A frozen node would hold a workspace's lock for ever, so the database ends a transaction that goes quiet.
// Those queued behind it wait a little longer than that before they give up.
const SETTINGS = { idle_in_transaction_session_timeout: "'3s'", lock_timeout: "'4s'", jit: 'off' }

/** A prepared plan can be made while a table is small. This is how long it may outlast that. */
const CONNECTION_SECONDS = 60
const USES_BEFORE_PREPARING = 3

function parameter(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(parameter)
  return value instanceof Date ? value.toISOString() : typeof value === 'bigint' ? String(value) : value
}

export const findWith = finder({
  placeholder: (number) => `$${number}`,
  inList: (list) => `= ANY(${list})`,
  encode: parameter,
  decoders: {},
})

/** As Prisma has them. The driver would take a timestamp to be in local time. */
const TYPES = new pg.TypeOverrides()
TYPES.setTypeParser(pg.types.builtins.TIMESTAMP, (text) => new Date(`${text.replace(' ', 'T')}Z`))
TYPES.setTypeParser(pg.types.builtins.INT8, BigInt)

export interface Target {
  url: string
  schema: string
  /** Whether a pooler such as PgBouncer stands in between. It does not tell its mode, so sessions count as shared. */
  pooled: boolean
}

export function openPool({ url, schema, pooled }: Target, max: number, settings: Settings = {}): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    max,
    Client: pooled ? SessionlessConnection : DirectConnection,
    application_name: 'parley',
    keepAlive: true,
    connectionTimeoutMillis: 3_000,
    query_timeout: 10_000,
    maxLifetimeSeconds: CONNECTION_SECONDS,
    // Saying goodbye to a server that has gone silent must not keep a stopped node alive.
    allowExitOnIdle: true,
    onConnect: async (client) => {
      // A lost connection also rejects the query under way or the next, which is where it is reported.
      client.on('error', () => {})
      await (client as Connection).configure({
        ...inSchema(schema),
        ...SETTINGS,
        ...settings,
      })
    },
  })
  // One that is lost while idle leaves the pool, and the next query makes another.
  return pool.on('error', () => {})
}

const statements = cacheBySql(() => ({ name: `s${++statementCount}`, uses: 0 }))
let statementCount = 0

/** Planning a short statement costs more than running it, so those that recur are prepared. */
function queryOf(text: string, values: readonly unknown[]): pg.QueryConfig {
  const statement = statements.memo(text)
  const name = ++statement.uses > USES_BEFORE_PREPARING ? statement.name : undefined
  return { name, text, values: values as unknown[], types: TYPES }
}

export async function run(on: pg.Pool | pg.PoolClient, text: string, values: readonly unknown[]): Promise<Row[]> {
  return (await on.query<Row>(queryOf(text, values))).rows
}

/** The same, with each row as a list of its values. */
export async function runForLists(on: pg.Pool | pg.PoolClient, text: string, values: unknown[]): Promise<unknown[][]> {
  return (await on.query({ ...queryOf(text, values), rowMode: 'array' })).rows
}

/** For a statement whose best plan depends on its values. */
export async function runUnprepared<T>(on: pg.Pool, text: string, values: readonly unknown[]): Promise<T[]> {
  return (await on.query({ text, values: values.map(parameter), types: TYPES })).rows
}
