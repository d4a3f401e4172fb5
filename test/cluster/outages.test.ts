import { expect, inject, onTestFinished, test } from 'vitest'
import { EVENT, refusal, TRANSPORTS } from '../support/client.js'
import { contents, failInserts, metrics, openSql, readiness, startTripwire } from '../support/faults.js'
import { createDatabase, startParley } from '../support/parley.js'
import { startProxy } from '../support/proxy.js'
import { startPostgres } from '../support/services.js'

const UNAVAILABLE = { code: 'UNAVAILABLE', retryable: true }
const DOWN = { http: 503, status: 'database unavailable' }

async function team(settings = {}) {
  const parley = await startParley({ PARLEY_METRICS_TOKEN: 'scraper', ...settings }, { expectErrors: true })
  const [architect, dirCode] = await parley.admin.agents('Architect', 'Dir-Code')
  const thread = await architect.delegate(dirCode)
  await dirCode.send(thread, 'CHAT', 'before')
  return { parley, architect, dirCode, thread }
}

test('a start on a PostgreSQL database that is missing, or not UTF8, says so and quotes no password', async () => {
  const url = new URL(await createDatabase())
  const sql = await openSql({ settings: { DATABASE_URL: url.href } })
  url.password = 'hunter2'
  url.pathname += '_latin'
  const start = () => startParley({ DATABASE_URL: url.href })
  await expect(start()).rejects.toThrow(/^(?!.*hunter2)Cannot use PostgreSQL at 127.*does not exist.*DATABASE_URL/)

  await sql(`CREATE DATABASE ${url.pathname.slice(1)} ENCODING 'LATIN1' TEMPLATE template0`)
  await expect(start()).rejects.toThrow(/encoded as LATIN1.*UTF8/)
})

test('a write that meets three passing faults succeeds on its fourth try', async () => {
  const { parley, dirCode, thread } = await team()
  await failInserts(parley, 'Message', '40001', "nextval('tries') <= 3")
  await dirCode.send(thread, 'CHAT', 'at last')
  expect(await contents(dirCode, thread)).toEqual(['before', 'at last'])
})

test('a write that meets four is UNAVAILABLE, and is not tried a fifth time', async () => {
  const { parley, dirCode, thread } = await team()
  await failInserts(parley, 'Message', '40P01', "nextval('tries') > 0")
  expect(await refusal(dirCode.send(thread, 'CHAT', 'never'))).toMatchObject(UNAVAILABLE)
  const sql = await openSql(parley)
  expect(await sql('SELECT last_value::int FROM tries')).toEqual([{ last_value: 4 }])
  expect(await contents(dirCode, thread)).toEqual(['before'])
})

test('a read whose connection is reset is tried again, unseen by its caller', async () => {
  const tripwire = await startTripwire(await createDatabase())
  const { dirCode, thread } = await team({ DATABASE_URL: tripwire.url })
  const reading = tripwire.at('FROM "Message"')
  const read = contents(dirCode, thread)
  ;(await reading).node.resetAndDestroy()
  expect(await read).toEqual(['before'])
})

test('while PostgreSQL is down a node says so everywhere, and afterwards goes on where it was', async () => {
  const postgres = await startPostgres({ durable: false })
  onTestFinished(() => postgres.stop())
  const { parley, architect, dirCode, thread } = await team({ DATABASE_URL: postgres.url })
  const watcher = architect.subscribe(`subscription ($id: ID!) { threadEvents(threadId: $id) { ${EVENT} } }`, thread)
  const seen = () => watcher.values.flatMap(({ message }) => message?.content ?? []).slice(1)
  await expect.poll(seen).toEqual(['before'])

  await postgres.kill('SIGQUIT')
  const input = { threadId: thread.id, type: 'CHAT', content: 'during' }
  const [ready, figures, alive, ...refusals] = await Promise.all([
    readiness(parley),
    metrics(parley, 'scraper'),
    fetch(`${parley.url}/healthz`),
    refusal(dirCode.thread(thread)),
    ...TRANSPORTS.map((transport) => refusal(dirCode.mutate('sendMessage', input, '__typename', transport))),
  ])
  expect(ready).toMatchObject(DOWN)
  expect(figures.parley_database_up).toBe(0)
  expect(alive.status).toBe(200)
  for (const one of refusals) expect(one).toMatchObject(UNAVAILABLE)
  // The watchdog and the token check meet the fault too, and a token that is due for checking is not called bad.
  await parley.clock.advance(2)
  expect(await refusal(architect.inbox())).toMatchObject(UNAVAILABLE)

  await postgres.start()
  await expect.poll(() => readiness(parley)).toMatchObject({ http: 200, status: 'ready' })
  await dirCode.send(thread, 'CHAT', 'after')
  await expect.poll(seen).toEqual(['before', 'after'])
  expect(parley.logs.filter(({ level }) => level >= 50).map(({ msg }) => msg)).toEqual(['writes are failing'])
})

test('a node gives up on connections that have gone silent, and opens new ones', async () => {
  const url = new URL(await createDatabase())
  const proxy = await startProxy(Number(url.port))
  onTestFinished(() => proxy.stop())
  url.port = String(proxy.port)
  const { parley, dirCode, thread } = await team({ DATABASE_URL: `${url}?query_timeout=1500` })

  proxy.blackHole()
  const sending = dirCode.send(thread, 'CHAT', 'patient', { idempotencyKey: 'patient' }).catch((error) => error)
  const [ready, figures] = await Promise.all([readiness(parley), metrics(parley, 'scraper')])
  expect(ready).toMatchObject(DOWN)
  expect(figures.parley_database_up).toBe(0)

  proxy.heal()
  expect([undefined, 'UNAVAILABLE']).toContain((await sending).code)
  await expect.poll(() => readiness(parley)).toMatchObject({ http: 200 })
  await dirCode.send(thread, 'CHAT', 'patient', { idempotencyKey: 'patient' })
  expect(await contents(dirCode, thread)).toEqual(['before', 'patient'])
})

test.for([
  ['lets nobody in', 'ALLOW_CONNECTIONS false', 'ALLOW_CONNECTIONS true'],
  ['takes no writes', 'SET default_transaction_read_only = on', 'RESET ALL'],
])('a database that %s is UNAVAILABLE until that is mended', async ([, harm, mend]) => {
  const { parley, dirCode, thread } = await team()
  const name = new URL(parley.settings.DATABASE_URL).pathname.slice(1)
  const sql = await openSql({ settings: { DATABASE_URL: inject('postgresUrl') } })
  const alter = async (change) => {
    await sql(`ALTER DATABASE ${name} ${change}`)
    await sql(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '${name}'`)
  }

  await alter(harm)
  expect(await refusal(dirCode.send(thread, 'CHAT', 'during'))).toMatchObject(UNAVAILABLE)
  expect(await readiness(parley)).toMatchObject(DOWN)

  await alter(mend)
  await expect.poll(() => readiness(parley)).toMatchObject({ http: 200 })
  await dirCode.send(thread, 'CHAT', 'after')
  expect(await contents(dirCode, thread)).toEqual(['before', 'after'])
})
