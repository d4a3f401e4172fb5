// One connection to PostgreSQL, direct or through a pooler, and what to say when there is none to be had.
import pg from 'pg'
import { StartupError } from '../base/errors.js'
import { tlsProblem } from '../protocol/certificates.js'

/** Run-time parameters by name, with their values as SQL. */
export type Settings = Record<string, string>

export function inSchema(schema: string): Settings {
  return { search_path: pg.escapeIdentifier(schema), timezone: "'UTC'" }
}

/** Whatever the database's defaults, a commit is on disk before it is acknowledged. */
function statementsFor(settings: Settings, local: boolean): string {
  return [
    ...Object.entries(settings).map(([name, value]) => `SET ${local ? 'LOCAL ' : ''}${name} = ${value}`),
    `SELECT set_config('synchronous_commit', 'on', ${local}) WHERE current_setting('synchronous_commit') = 'off'`,
  ].join(';')
}

/** Has a session of its own, which keeps its settings and prepared statements. */
export class DirectConnection extends pg.Client {
  async configure(settings: Settings): Promise<void> {
    await this.query(statementsFor({ ...settings, default_transaction_isolation: "'read committed'" }, false))
  }

  /** Ends itself when a reply is overdue. The pool would otherwise hand it out again, deaf and inside a transaction. */
  override query(...args: unknown[]): never {
    const result: unknown = super.query(...(args as [string]))
    if (result instanceof Promise)
      result.catch((error: Error) => error.message === 'Query read timeout' && void this.end())
    return result as never
  }
}

type Callback = (error: unknown, result?: unknown) => void

/**
 * Leaves nothing in its session, which a pooler may lend to another client after any transaction. Every statement is
 * in a transaction that carries the settings, and none is prepared by name.
 */
export class SessionlessConnection extends pg.Client {
  private begin = 'BEGIN'
  private inTransaction = false

  constructor(config: pg.ClientConfig = {}) {
    // The pipeline makes one round trip of a statement and its transaction.
    super({ ...config, pipeline: true })
  }

  configure(settings: Settings): void {
    this.begin = `BEGIN ISOLATION LEVEL READ COMMITTED;${statementsFor(settings, true)}`
  }

  override query(...args: unknown[]): never {
    const [query, values, callback] = args as [string | pg.QueryConfig, unknown[]?, Callback?]
    const result = this.send({ values, ...(typeof query === 'string' ? { text: query } : query), name: undefined })
    return (callback ? result.then((rows) => callback(undefined, rows), callback) : result) as never
  }

  private async send(query: pg.QueryConfig): Promise<unknown> {
    if (this.inTransaction) {
      this.inTransaction = !/^(COMMIT|ROLLBACK)$/.test(query.text)
      return super.query(query)
    }
    if (query.text.startsWith('BEGIN')) {
      this.inTransaction = true
      return super.query({ ...query, text: this.begin + query.text.slice('BEGIN'.length) })
    }
    return (await Promise.all([super.query(this.begin), super.query(query), super.query('COMMIT')]))[1]
  }
}

export type Connection = pg.Client & { configure(settings: Settings): unknown }

/** A connection for one job, which is not yet open. */
export function connectionTo(url: string): Connection {
  try {
    const client = new SessionlessConnection({
      connectionString: url,
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
    })
    // A lost connection also rejects the query under way or the next, which is where it is reported.
    return client.on('error', () => {})
  } catch (error) {
    const { code, path } = error as NodeJS.ErrnoException
    throw new StartupError(
      path
        ? `Cannot read ${path} (${code}), which the PostgreSQL address names.`
        : 'The PostgreSQL address is not valid. In a password, write characters such as / and # as %2F and %23.',
    )
  }
}

/** PostgreSQL greets a client with the id of the process that serves it. A pooler has to make one up. */
export async function isPooled(client: pg.Client): Promise<boolean> {
  const { rows } = await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid')
  return rows[0]?.pid !== (client as { processID?: number }).processID
}

/** `setting` is where the operator gave the address. */
export function cannotUse(place: string, error: unknown, setting: string): StartupError {
  const tls = tlsProblem(error, `add sslrootcert=FILE to ${setting}, with the file of its authority's certificate`)
  if (tls) return new StartupError(`Cannot use PostgreSQL at ${place}: ${tls}.`)
  const { message, code } = error as NodeJS.ErrnoException
  const answered = error instanceof pg.DatabaseError || /SSL|SASL/.test(message)
  const advice = message.includes('statement pooling')
    ? 'put the pooler in transaction or session mode'
    : `check ${setting}${answered ? '' : ' and that it is running'}`
  return new StartupError(`Cannot use PostgreSQL at ${place} (${message || code}), so ${advice}.`)
}
