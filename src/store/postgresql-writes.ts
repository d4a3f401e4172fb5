// A write transaction on PostgreSQL.
import pg from 'pg'
import { quoted, type Batch, type Change, type Session } from './database.js'
import { codesOf } from './faults.js'
import type { Reader } from './models.js'
import { findWith, run, runForLists } from './postgresql-pool.js'
import { changedConsultations } from './search-entries.js'
import { consultationParts, indexingParts, type Part } from './postgresql-indexing.js'

/** The writer reaches every row by a key. Without these, a plan made for a small table would go through all of a large one. */
export const WRITER_SETTINGS = {
  enable_seqscan: 'off',
  enable_hashjoin: 'off',
  enable_mergejoin: 'off',
  plan_cache_mode: 'force_generic_plan',
}

const LOCK_TIMEOUT = '55P03'

// The time-out for a quiet transaction runs only between statements. A node that went quiet halfway through sending one, or through
// reading its rows, is disconnected by whoever gave up waiting for its lock.
const END_STUCK_WRITERS = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
  WHERE datname = current_database() AND usename = current_user AND application_name LIKE 'parley%'
    AND backend_xid IS NOT NULL AND wait_event_type = 'Client' AND state_change < now() - interval '3 seconds'`

/** A write goes ahead if `test` gives a row, and `last` then gives one too. */
interface Guard {
  test: string
  last: string
  values: string[]
}

const ALWAYS: Guard = { test: 'SELECT 1', last: 'SELECT 1', values: [] }
// Having waited for the lock, PostgreSQL tests the row again as its holder left it. The evidence is kept apart from the
// workspace's own revision, since another node may commit over that.
const UNMOVED = {
  test: 'SELECT 1 FROM "Workspace" WHERE "id" = $1 AND "revision" = $2 FOR UPDATE',
  last: `INSERT INTO "LastCommit" SELECT $3, $4, now() FROM guard
    ON CONFLICT ("id") DO UPDATE SET "revision" = $4, "at" = now() RETURNING 1`,
}

export interface Writing {
  pool: pg.Pool
  /** Not on `pool`, all of whose connections may be waiting for it. */
  prisma: Reader
  /** This node's id. */
  node: string
  onWrite(changes: Change[]): void
}

export async function transact<T>(writing: Writing, work: (session: Session) => Promise<T>): Promise<T> {
  const { pool } = writing
  const client = await pool.connect()
  try {
    const session = new PostgresqlSession(client, writing)
    const result = await work(session)
    await session.commit()
    client.release()
    return result
  } catch (error) {
    // Closing the connection rolls back, whatever state it is in.
    client.release(true)
    if (codesOf(error).includes(LOCK_TIMEOUT)) await pool.query(END_STUCK_WRITERS).catch(() => {})
    throw error
  }
}

class PostgresqlSession implements Session {
  readonly find = findWith((sql, values) => runForLists(this.client, sql, values))
  locked = false
  private begun = false

  constructor(
    private readonly client: pg.PoolClient,
    private readonly writing: Writing,
  ) {}

  get prisma(): Reader {
    return this.writing.prisma
  }

  async lock(workspaceId: string): Promise<string | undefined> {
    this.begun = this.locked = true
    // Two statements in one round trip can have no parameters.
    const results = await this.client.query(
      `BEGIN; SELECT "revision" FROM "Workspace" WHERE "id" = ${pg.escapeLiteral(workspaceId)} FOR UPDATE`,
    )
    return (results as unknown as pg.QueryResult<{ revision: string }>[]).at(-1)!.rows[0]?.revision
  }

  async write(changes: Change[]): Promise<void> {
    await this.writeIf(ALWAYS, changes)
  }

  writeBatch(workspaceId: string, { basis, revision, changes }: Batch): Promise<boolean> {
    const values = [workspaceId, basis, `${this.writing.node}:${workspaceId}`, revision]
    return this.writeIf({ ...UNMOVED, values }, changes)
  }

  async didCommit(workspaceId: string, revision: string): Promise<boolean> {
    const sql = 'SELECT 1 FROM "LastCommit" WHERE "id" = $1 AND "revision" = $2'
    return (await run(this.client, sql, [`${this.writing.node}:${workspaceId}`, revision])).length > 0
  }

  async commit(): Promise<void> {
    if (!this.begun) return
    const { command } = await this.client.query('COMMIT')
    // That is PostgreSQL's whole answer to committing after a statement has failed.
    if (command !== 'COMMIT') throw new Error('The transaction was rolled back')
  }

  private async writeIf(guard: Guard, changes: Change[]): Promise<boolean> {
    // One statement is a transaction by itself, but consultations are indexed by further ones.
    if (!this.begun && changedConsultations(changes).size > 0) {
      this.begun = true
      await this.client.query('BEGIN')
    }
    const own = changes.map((change): Part => ({ sql: (json) => statement(change, json), json: parameter(change) }))
    if (!(await this.runAll(guard, [...own, ...indexingParts(changes)]))) return false
    const later = await consultationParts(changes, (sql, values) => run(this.client, sql, values) as Promise<never[]>)
    if (later.length > 0) await this.runAll(ALWAYS, later)
    this.writing.onWrite(changes)
    return true
  }

  /**
   * All the parts as one statement, and so one round trip. No two of them touch the same row. Each gets its input by way
   * of the guard, so none starts before that has passed, and all are empty if it has not.
   */
  private async runAll({ test, last, values }: Guard, parts: Part[]): Promise<boolean> {
    const named = parts.map(({ sql }, i) => `c${i} AS (${sql(`(SELECT $${values.length + i + 1}::json FROM guard)`)})`)
    const sql = `WITH guard AS MATERIALIZED (${test}), ${named.join(',')} ${last}`
    return (await run(this.client, sql, [...values, ...parts.map(({ json }) => json)])).length > 0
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
