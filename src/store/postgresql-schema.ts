// Which schema of a PostgreSQL database holds Parley's tables, and bringing them up to date.
import pg from 'pg'
import { quote, StartupError } from '../base/errors.js'
import { randomMark } from '../base/ids.js'
import { codesOf } from './faults.js'
import { CREATE_LEDGER, knownMigrations, pendingMigrations, READ_LEDGER } from './migrations.js'

/** An arbitrary number that every node takes as its advisory lock while it migrates. */
const MIGRATION_LOCK = 7_061_726_579
const DEADLOCK = '40P01'
const MIGRATION_TRIES = 10

/** Release 0.1.0 ignored `?schema=`, and left no comment on its ledger. */
const MARK_LEDGER = `COMMENT ON TABLE "_parley_migrations" IS 'Made in the schema that the address named'`
const LEDGERS = `SELECT n.nspname AS schema, pg_table_is_visible(c.oid) AS "byDefault",
    obj_description(c.oid, 'pg_class') IS NOT NULL AS marked
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.relname = '_parley_migrations'`

/** The one that the address names with `?schema=`, as Prisma has it, or else the connection's default. */
export async function chooseSchema(client: pg.Client, url: string): Promise<string> {
  const asked = new URLSearchParams(url.split('?')[1]).get('schema')
  const { rows } = await client.query<{ schema: string; byDefault: boolean; marked: boolean }>(LEDGERS)
  const usual = rows.find(({ byDefault }) => byDefault)
  if (!asked) {
    const current = await client.query<{ name: string | null }>('SELECT current_schema() AS name')
    return usual?.schema ?? current.rows[0]?.name ?? 'public'
  }
  if (!/^[\w-]{1,63}$/.test(asked))
    throw new StartupError(
      `The PostgreSQL address names the schema ${quote(asked)}, so rename it with at most 63 letters, digits, _ and -.`,
    )
  if (usual && !usual.marked && !rows.some(({ schema }) => schema === asked))
    throw new StartupError(
      `The address names the schema "${asked}", but Parley's data is in "${usual.schema}", where release 0.1.0 put it ` +
        `whatever the address said. Write schema=${usual.schema} to go on with that data, or use another database to start afresh.`,
    )
  return asked
}

/** It begins with the number of migrations that the node knows, which is what `fenceFor` tests. */
export function newNodeId(): string {
  return `${knownMigrations('postgresql').length}.${randomMark()}`
}

/**
 * Makes the database read-only for every node that knows another number of migrations, such as one left running through
 * an upgrade. Each batch of each release stores its node's id in "LastCommit", in the same statement as its rows.
 */
export function fenceFor(migrations: number): string {
  return `CREATE OR REPLACE FUNCTION parley_refuse_older_node() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      RAISE read_only_sql_transaction
        USING MESSAGE = 'A newer release of Parley has migrated this database, so upgrade this node.';
    END $$;
    DROP TRIGGER IF EXISTS fence ON "LastCommit";
    CREATE TRIGGER fence BEFORE INSERT ON "LastCommit" FOR EACH ROW WHEN (NEW."id" NOT LIKE '${migrations}.%')
      EXECUTE FUNCTION parley_refuse_older_node()`
}

export async function migrate(client: pg.Client, schema: string): Promise<void> {
  const encoding = (await client.query<{ server_encoding: string }>('SHOW server_encoding')).rows[0]?.server_encoding
  if (encoding !== 'UTF8')
    throw new StartupError(
      `The PostgreSQL database is encoded as ${encoding}, so create one with ENCODING 'UTF8' for Parley.`,
    )
  for (let tries = 1; ; tries++) {
    try {
      return await migrateOnce(client, schema)
    } catch (error) {
      // A running node's statements take their tables in any order.
      if (tries === MIGRATION_TRIES || !codesOf(error).includes(DEADLOCK)) throw error
      await client.query('ROLLBACK')
    }
  }
}

/** All in one transaction, so that an upgrade that is cut short changes nothing. */
async function migrateOnce(client: pg.Client, schema: string): Promise<void> {
  // The time-out frees the lock if this node freezes.
  await client.query("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10s'")
  await client.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK])
  // CREATE SCHEMA IF NOT EXISTS is refused to a user who owns only the schema, even though it exists.
  const { rowCount } = await client.query('SELECT 1 FROM pg_namespace WHERE nspname = $1', [schema])
  if (rowCount === 0) await client.query(`CREATE SCHEMA ${pg.escapeIdentifier(schema)}`)
  await client.query(CREATE_LEDGER)
  const applied = (await client.query<{ name: string }>(READ_LEDGER)).rows.map((row) => row.name)
  if (applied.length === 0) await client.query(MARK_LEDGER)
  const pending = pendingMigrations('postgresql', applied)
  // Every batch locks its workspace, so none is stored between a migration's reading of rows and the fence.
  if (applied.length > 0 && pending.length > 0) await client.query('LOCK TABLE "Workspace"')
  for (const { name, sql } of pending) {
    await client.query(sql.replace('CREATE SCHEMA IF NOT EXISTS "public";', ''))
    await client.query('INSERT INTO "_parley_migrations" VALUES ($1)', [name])
  }
  if (pending.length > 0) await client.query(fenceFor(applied.length + pending.length))
  // Evidence matters for seconds, and each start leaves rows under a new node id.
  await client.query(`DELETE FROM "LastCommit" WHERE "at" < now() - interval '2 days'`)
  await client.query('COMMIT')
}
