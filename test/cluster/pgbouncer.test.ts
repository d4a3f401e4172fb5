import pg from 'pg'
import { expect, inject, onTestFinished, test } from 'vitest'
import { parley as cli } from '../support/cli.js'
import { contents } from '../support/faults.js'
import { createDatabase, startParley } from '../support/parley.js'
import { startPgBouncer } from '../support/services.js'

async function databaseBehind(mode: string) {
  const pooler = await startPgBouncer(inject('postgresUrl'), mode)
  onTestFinished(() => pooler.stop())
  return new URL(new URL(await createDatabase()).pathname, pooler.url).href
}

const LEFT_BEHIND = `SELECT name FROM pg_settings WHERE source = 'session' AND name NOT IN ('application_name', 'client_encoding')
  UNION ALL SELECT name FROM pg_prepared_statements
  UNION ALL SELECT 'a lock' FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()`

/** What other clients find in the pooler's sessions. They hold all six at once. */
async function leftBehind(url: string) {
  const clients = Array.from({ length: 6 }, () => new pg.Client(url))
  try {
    for (const client of clients) await client.connect().then(() => client.query('BEGIN'))
    return (await Promise.all(clients.map((client) => client.query(LEFT_BEHIND)))).flatMap(({ rows }) => rows)
  } finally {
    await Promise.all(clients.map((client) => client.end()))
  }
}

test.for(['transaction', 'session'])('two nodes write, read and search behind PgBouncer in %s mode', async (mode) => {
  const url = await databaseBehind(mode)
  const one = await startParley({ DATABASE_URL: `${url}?schema=agents`, REDIS_URL: inject('redisUrl') })
  const nodes = [one, await one.addNode()]
  const [architect, coder] = await one.admin.agents('Architect', 'Coder')
  const thread = await architect.delegate(coder)
  for (let round = 0; round < 15; round++)
    await Promise.all(
      nodes.map(async (node, i) => {
        await coder.via(node).send(thread, 'CHAT', `zebra ${round}.${i}`)
        await coder.via(node).answer(await architect.via(node).consult(coder, 'Well?', { ask: { blocking: false } }))
        await architect.via(node).inbox()
      }),
    )

  expect(new Set(await contents(architect, thread)).size).toBe(30)
  const { search } = await architect.query('{ search(text: "zebra", first: 50) { nodes { __typename } } }')
  expect(search.nodes).toHaveLength(30)
  await Promise.all(nodes.map((node) => node.stop()))
  expect(await leftBehind(url)).toEqual([])
})

test('a move goes through PgBouncer, and leaves no lock or setting in it', async () => {
  const url = await databaseBehind('transaction')
  const old = await startParley({ DATABASE_URL: '' })
  const [architect, coder] = await old.admin.agents('Architect', 'Coder')
  const thread = await architect.delegate(coder, 'Build it')
  await coder.send(thread, 'CHAT', 'On it')
  await old.stop()
  const DATABASE_URL = `${url}?schema=agents`
  const moved = await cli(['move', DATABASE_URL], { env: { PARLEY_DATA_DIR: old.settings.PARLEY_DATA_DIR } })
  expect(moved.code, moved.stderr).toBe(0)
  expect(await leftBehind(url)).toEqual([])
  expect(await contents(coder.via(await startParley({ DATABASE_URL })), thread)).toEqual(['On it'])
})

test('statement mode, which has no transactions, is refused at the start', async () => {
  await expect(startParley({ DATABASE_URL: await databaseBehind('statement') })).rejects.toThrow(
    'put the pooler in transaction or session mode',
  )
})
