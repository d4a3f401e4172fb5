// Ways to make a test's own database misbehave, and to see what a node says about it.
import { once } from 'node:events'
import { connect, createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import pg from 'pg'
import { expect, inject, onTestFinished } from 'vitest'
import { ADMIN_TOKEN } from './parley.js'

export const onPostgres = () => inject('backend') === 'postgresql'

/** A connection to a node's database from outside it. The result runs SQL, and on PostgreSQL resolves to its rows. */
export async function openSql({ settings }) {
  if (!settings.DATABASE_URL) {
    const file = new Sqlite(join(settings.PARLEY_DATA_DIR, 'parley.db'))
    onTestFinished(() => void file.close())
    return async (sql: string) => void file.exec(sql)
  }
  const client = new pg.Client(settings.DATABASE_URL).on('error', () => {})
  await client.connect()
  onTestFinished(() => client.end())
  return async (sql: string) => (await client.query(sql)).rows
}

/** Copies a PostgreSQL database on which no server runs. Resolves to the copy's address, and the way to restore it. */
export async function copyDatabase(url: string) {
  const name = new URL(url).pathname.slice(1)
  const sql = await openSql({ settings: { DATABASE_URL: inject('postgresUrl') } })
  await sql(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '${name}'`)
  await sql(`CREATE DATABASE ${name}_copy TEMPLATE ${name}`)
  async function restore() {
    await sql(`DROP DATABASE ${name}`)
    await sql(`ALTER DATABASE ${name}_copy RENAME TO ${name}`)
  }
  return { url: `${url}_copy`, restore }
}

/** Has PostgreSQL fail with an SQLSTATE on each new row that meets a condition. Resolves to the way to stop. */
export async function failInserts(parley, table: string, sqlState: string, condition = 'true') {
  const sql = await openSql(parley)
  await sql(`
    CREATE SEQUENCE IF NOT EXISTS tries;
    CREATE FUNCTION "fail${table}"() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF ${condition} THEN RAISE 'failed for a test' USING ERRCODE = '${sqlState}'; END IF;
      RETURN NEW;
    END $$;
    CREATE TRIGGER fail BEFORE INSERT ON "${table}" FOR EACH ROW EXECUTE FUNCTION "fail${table}"()`)
  return () => sql(`DROP FUNCTION "fail${table}" CASCADE`)
}

/** Keeps a node's writer busy inside a transaction, so that the default workspace's writes queue until the result is called. */
export async function holdWriter({ services }) {
  const { id } = await services.reader.workspace.findUniqueOrThrow({ where: { nameKey: 'default' } })
  await services.writer.idle()
  let held = true
  await new Promise<void>((holding) => {
    void services.writer.submit(id, {
      alone: true,
      async run(tx) {
        holding()
        // PostgreSQL would end a transaction that stayed quiet.
        while (held) await tx.read((db) => db.workspace.count()).then(() => new Promise((go) => setTimeout(go, 10)))
      },
    })
  })
  const release = () => void (held = false)
  onTestFinished(release)
  return release
}

export async function readiness({ url }) {
  const response = await fetch(`${url}/readyz`)
  return { http: response.status, ...(await response.json()) }
}

/** A node's metrics, by name with labels. */
export async function metrics({ url }, token = ADMIN_TOKEN) {
  const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } })
  expect(response.status).toBe(200)
  const samples = (await response.text()).matchAll(/^([^#\s]\S*) (\S+)$/gm)
  return Object.fromEntries([...samples].map(([, name, value]) => [name, Number(value)]))
}

/** The text of a thread's messages after the first. */
export async function contents(client, thread) {
  const { messages } = await client.thread(thread, 'messages(first: 500) { nodes { content } }')
  return messages.nodes.slice(1).map(({ content }) => content)
}

interface Link {
  node: Socket
  database: Socket
  /** What the node has just sent, and the database has not had yet. */
  data: Buffer
}

/** A loopback proxy to a PostgreSQL database, which hands one connection over to the test at a chosen moment. */
export async function startTripwire(databaseUrl: string) {
  const url = new URL(databaseUrl)
  const targetPort = Number(url.port)
  const sockets = new Set<Socket>()
  let wire: { texts: string[]; on?: Socket; trip(link: Link): void } | undefined
  let refusing = false
  const server = createServer((node) => {
    if (refusing) return void node.resetAndDestroy()
    const database = connect(targetPort, '127.0.0.1')
    for (const socket of [node, database]) sockets.add(socket.setNoDelay().on('error', () => {}))
    database.on('data', (data) => node.write(data)).on('close', () => node.end())
    node.on('close', () => database.end())
    node.on('data', (data) => {
      if (wire && (wire.on ?? node) === node && data.includes(wire.texts[0])) {
        wire.on = node
        wire.texts.shift()
      }
      if (wire?.texts.length !== 0) return void database.write(data)
      for (const socket of [node, database]) socket.removeAllListeners('data').removeAllListeners('close')
      wire.trip({ node, database, data })
      wire = undefined
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy()
    server.close()
  })
  url.port = String((server.address() as { port: number }).port)
  return {
    url: url.href,
    /** Resolves when one connection has sent these texts in turn. From then on nothing on it is passed along. */
    at: (...texts: string[]) => new Promise<Link>((trip) => (wire = { texts, trip })),
    /** Resets every connection, open or new, until the result is called. */
    refuse() {
      refusing = true
      for (const socket of sockets) if (!socket.destroyed && !socket.writableEnded) socket.resetAndDestroy()
      return () => void (refusing = false)
    },
  }
}
