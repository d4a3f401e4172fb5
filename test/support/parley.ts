import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, inject, onTestFinished } from 'vitest'
import { readConfig } from '../../src/server/config.js'
import { startServer } from '../../src/server/server.js'
import { Client } from './client.js'
import { FakeClock } from './clock.js'
import { borrowDatabase, copyDatabaseTo } from './databases.js'
import { createDatabaseOn } from './services.js'

export const ADMIN_TOKEN = 'the-admin-token-of-a-test'

const validDocuments = new Set<string>()
/** All servers have one schema, so a short document that one of them found valid is not validated by each of the next. */
const validateOnce = {
  onValidate({ params, setResult }) {
    const text = params.documentAST.loc.source.body
    if (validDocuments.has(text)) return setResult([])
    return ({ valid }) => void (valid && text.length < 5000 && validDocuments.add(text))
  },
}

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'parley-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** A new, empty database, on the run's own PostgreSQL server unless another is given. */
export function createDatabase(serverUrl: string = inject('postgresUrl')) {
  return createDatabaseOn(serverUrl)
}

/**
 * The real server, in this process, on an empty database of the project's back end and a fake clock.
 * `settings` are its variables. When the test ends it is closed, and must have logged no unexpected error.
 */
export async function startParley(
  settings: Record<string, string> = {},
  {
    clock = new FakeClock(),
    expectErrors = false,
    resolver = undefined,
    plugins = undefined,
    watchQueries = false,
  } = {},
) {
  const shared = inject('backend') === 'postgresql' && !('DATABASE_URL' in settings)
  const all = {
    PORT: '0',
    PARLEY_DATA_DIR: settings.PARLEY_DATA_DIR ?? scratchFolder(),
    PARLEY_ADMIN_TOKEN: ADMIN_TOKEN,
    // A bucket never refills on a clock that stands still.
    PARLEY_MAX_OPERATIONS_PER_SECOND: '1000000',
    ...(shared ? { DATABASE_URL: await borrowDatabase(), REDIS_URL: inject('redisUrl') } : {}),
    ...settings,
  }
  if (!('DATABASE_URL' in all) && !('PARLEY_DATA_DIR' in settings)) await copyDatabaseTo(all.PARLEY_DATA_DIR)
  const logs = []
  const queries: string[] = []
  const start = () =>
    startServer(readConfig(all), {
      clock,
      resolver,
      plugins: plugins ?? [validateOnce],
      onQuery: watchQueries ? (sql) => queries.push(sql) : undefined,
      logTo: { write: (line) => logs.push(JSON.parse(line)) },
    })
  let server = await start()
  onTestFinished(async () => {
    await server.close()
    if (!expectErrors) expect(logs.filter(({ level }) => level >= 50)).toEqual([])
  })
  return {
    admin: new Client(() => server.url, all.PARLEY_ADMIN_TOKEN, 'admin'),
    clock,
    settings: all,
    /** Every log line so far, parsed. */
    logs,
    /** With `watchQueries`, the SQL of every read outside the writer so far. */
    queries: watchQueries ? queries : undefined,
    get url() {
      return server.url
    },
    get services() {
      return server.services
    },
    stop: () => server.close(),
    /** Stops and starts again on the same data and a new port, which its clients follow. */
    async restart(whileDown = async () => {}) {
      await server.close()
      await whileDown()
      server = await start()
    },
    /** Another node on the same PostgreSQL database and clock. */
    addNode: (more = {}) => startParley({ ...all, ...more }, { clock, expectErrors, resolver }),
  }
}
