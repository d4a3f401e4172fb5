import { StartupError } from '../base/errors.js'
import { quoted } from './database.js'
import { pendingMigrations, UNFINISHED_MOVE } from './migrations.js'
import { cannotUse, connectionTo, inSchema, type Connection } from './postgresql-connection.js'
import { chooseSchema } from './postgresql-schema.js'

/** An arbitrary number, which a move holds as an advisory lock for as long as it runs. */
const MOVE_LOCK = 7_061_726_580
const LEDGER = '_parley_migrations'

const TABLES = `SELECT c.relname AS name FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE n.nspname = current_schema() AND c.relkind IN ('r', 'p')
    AND NOT EXISTS (SELECT 1 FROM pg_depend WHERE objid = c.oid AND deptype = 'e') ORDER BY 1`

/**
 * The PostgreSQL database that a move fills. From `begin` to `finish` its ledger holds a mark, with which no
 * server starts on it, and which tells the next move that the rows are a leftover of its own.
 */
export class MoveTarget {
  /** Without the user and password. */
  readonly name: string
  private readonly client: Connection
  /** Holds the lock in a transaction, since a session's lock would stay behind in a pooler. */
  private readonly locker: Connection
  /** From the migrations, since the search index is in no model. */
  private readonly ownTables = pendingMigrations('postgresql', []).flatMap(({ sql }) =>
    [...sql.matchAll(/^CREATE TABLE "(\w+)"/gm)].flatMap((match) => match.slice(1)),
  )

  constructor(private readonly url: string) {
    this.client = connectionTo(url)
    this.locker = connectionTo(url)
    this.name = `${this.client.host}:${this.client.port}/${this.client.database}`
  }

  /** Connects, keeps other moves out, and clears what an unfinished one left. Anything else in it is refused. */
  async claim(): Promise<void> {
    try {
      await this.client.connect()
      await this.locker.connect()
    } catch (error) {
      throw cannotUse(this.name, error, 'the address')
    }
    this.client.configure(inSchema(await chooseSchema(this.client, this.url)))
    await this.locker.query('BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0')
    if ((await this.locker.query(`SELECT 1 WHERE pg_try_advisory_xact_lock(${MOVE_LOCK})`)).rowCount === 0)
      throw new StartupError(`Another move into ${this.name} is under way, so wait for it to end.`)
    const present = (await this.client.query<{ name: string }>(TABLES)).rows.map(({ name }) => name)
    const foreign = present.find((name) => !present.includes(LEDGER) || ![LEDGER, ...this.ownTables].includes(name))
    if (foreign !== undefined) throw this.notEmpty(`a table named ${JSON.stringify(foreign)}`)
    const tables = present.filter((name) => name !== LEDGER)
    if (tables.length === 0) return
    if (await this.holds(`SELECT 1 FROM "${LEDGER}" WHERE "name" = '${UNFINISHED_MOVE}'`))
      await this.client.query(`TRUNCATE ${quoted(tables)}; DELETE FROM "${LEDGER}" WHERE "name" = '${UNFINISHED_MOVE}'`)
    await this.requireNoWorkspace()
  }

  /** For once the tables exist. A server may have started on them in the meantime. */
  async begin(): Promise<void> {
    await this.client.query('BEGIN; LOCK TABLE "Workspace"')
    await this.requireNoWorkspace()
    await this.client.query(`INSERT INTO "${LEDGER}" VALUES ('${UNFINISHED_MOVE}')`)
    await this.client.query('COMMIT')
  }

  async count(table: string): Promise<number> {
    return Number((await this.client.query<{ n: string }>(`SELECT count(*) AS n FROM "${table}"`)).rows[0]?.n)
  }

  async finish(): Promise<void> {
    // Without statistics, the first queries would be planned for empty tables.
    await this.client.query(`ANALYZE ${quoted(this.ownTables)}`)
    await this.client.query(`DELETE FROM "${LEDGER}" WHERE "name" = '${UNFINISHED_MOVE}'`)
  }

  async close(): Promise<void> {
    await Promise.all([this.client.end(), this.locker.end()])
  }

  private async holds(sql: string): Promise<boolean> {
    return (await this.client.query(sql)).rows.length > 0
  }

  private async requireNoWorkspace(): Promise<void> {
    if (await this.holds('SELECT 1 FROM "Workspace" LIMIT 1'))
      throw this.notEmpty("Parley's data, from a server that has run on it or a move that finished")
  }

  private notEmpty(what: string): StartupError {
    return new StartupError(`The database ${this.name} already has ${what}, so create an empty one to move into.`)
  }
}
