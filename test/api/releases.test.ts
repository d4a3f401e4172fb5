import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { gunzipSync } from 'node:zlib'
import Sqlite from 'better-sqlite3'
import { buildSchema, findBreakingChanges } from 'graphql'
import { describe, expect, inject, onTestFinished, test } from 'vitest'
import { knownMigrations, READ_LEDGER } from '../../src/store/migrations.js'
import { fenceFor } from '../../src/store/postgresql-schema.js'
import { cliOf } from '../support/cli.js'
import { Client, refusal } from '../support/client.js'
import { FakeClock } from '../support/clock.js'
import { onPostgres, openSql, readiness, startTripwire } from '../support/faults.js'
import { createDatabase, scratchFolder, startParley } from '../support/parley.js'
import { runParley } from '../support/process.js'
import { startStage } from '../support/stages.js'
import { standing, worker } from '../support/workers.js'

const fileOf = (version, name) => readFileSync(join('test/releases', version, name))

/** The settings of a server whose database is as that release left it. */
async function restored(version) {
  const { adminToken, secretKey } = JSON.parse(String(fileOf(version, 'answers.json')))
  const settings = { PARLEY_DATA_DIR: scratchFolder(), PARLEY_ADMIN_TOKEN: adminToken, PARLEY_SECRET_KEY: secretKey }
  if (onPostgres()) {
    settings.DATABASE_URL = await createDatabase()
    const sql = await openSql({ settings })
    await sql(String(gunzipSync(fileOf(version, 'postgresql.sql.gz'))))
  } else writeFileSync(join(settings.PARLEY_DATA_DIR, 'parley.db'), gunzipSync(fileOf(version, 'sqlite.db.gz')))
  return settings
}

describe.for(readdirSync('test/releases'))('release %s', (version) => {
  const read = (name) => fileOf(version, name)
  const { at, keyed, answers } = JSON.parse(String(read('answers.json')))

  test('its schema has only been added to', () => {
    const [then, now] = [read('schema.graphql'), readFileSync('schema/schema.graphql')].map(String)
    const breaks = (text) => findBreakingChanges(buildSchema(then), buildSchema(text)).map((one) => one.description)
    expect(breaks(now)).toEqual([])
    expect(breaks(now.replace('  messageCount: Int!', '  count: Int!'))).toEqual(['Thread.messageCount was removed.'])
  })

  test('its database opens whole, and its work goes on', async () => {
    const settings = await restored(version)
    const { admin, clock } = await startParley(settings, { clock: new FakeClock(at) })
    for (const [name, { query, data }] of Object.entries(answers)) expect(await admin.query(query), name).toEqual(data)

    const analyst = new Client(admin.url, keyed.token)
    const { message } = await analyst.mutate('sendMessage', keyed.input, 'message { id ask { id } }')
    expect(message.id).toBe(keyed.messageId)
    await admin.answer(message.ask, 'Take the larger')
    await analyst.send({ id: keyed.input.threadId }, 'STATUS', 'Going on')
    await clock.advance(24 * 3600)
    expect(await admin.thread({ id: keyed.input.threadId }, 'status stage { status }')).toEqual({
      status: 'TIMEOUT',
      stage: { status: 'FAILED' },
    })
  })

  test('its SDK hosts an agent, asks, delegates and follows stages', async () => {
    const file = join(scratchFolder(), 'sdk.mjs')
    writeFileSync(file, gunzipSync(read('sdk.js.gz')))
    const { Parley } = await import(pathToFileURL(file).href)
    const { url, admin: person } = await startParley()
    const admin = new Parley({ url, token: person.token })
    const [lead, coder] = [await admin.registerAgent('Lead'), await admin.registerAgent('Coder')]
    const log = () => {}
    const leading = async (task) => {
      const { answer } = await task.ask('Which page?')
      await task.status('Delegating', { progress: 50 })
      const advice = await task.consult('Coder', 'In what?')
      return (await task.delegate({ child: 'Coder', content: `${answer} in ${advice.answer}` })).result()
    }
    const hosts = [
      await lead.host(() => leading, { log }),
      await coder.host(() => (task) => `Built ${task.content}`, { log, onConsultation: () => 'HTML' }),
    ]
    onTestFinished(async () => {
      await Promise.all(hosts.map((host) => host.close()))
      for (const client of [admin, lead, coder]) client.close()
    })

    const delegation = await admin.delegate({ child: 'Lead', content: 'Add a page', onQuestion: () => 'login' })
    expect(await delegation.result()).toBe('Built login in HTML')
    const stage = await admin.startStage({
      name: 'all',
      tasks: ['a', 'b'].map((content) => ({ child: 'Coder', content })),
    })
    expect((await stage.result()).map(({ result }) => result)).toEqual(['Built a', 'Built b'])
  })

  test('its export imports whole', async () => {
    const { admin } = await startParley()
    await cliOf(admin).ok('import', '--strict', join(process.cwd(), 'test/releases', version, 'export.jsonl'))
    const withoutIds = (data) => JSON.parse(JSON.stringify(data, (key, value) => (key === 'id' ? undefined : value)))
    for (const { query, data } of [answers.threads, answers.asks, answers.agents])
      expect(withoutIds(await admin.query(query))).toEqual(withoutIds(data))
  })
})

test('the unfinished stages that 0.1.0 imported stay history, and no other stage becomes it', async () => {
  const settings = await restored('0.1.0')
  const sql = await openSql({ settings })
  // Beside its running stage "Check". It marked an unfinished, imported stage by an empty list of tasks.
  for (const [name, status, tasks] of [
    ['Begun', 'RUNNING', "'[]'"],
    ['Planned', 'PENDING', "'[]'"],
    ['Done', 'SUCCEEDED', 'NULL'],
    ['Queued', 'PENDING', `'[{"content": "Later"}]'`],
  ]) {
    const same =
      '"workspaceId", "runId", "ownerId", skipped, "taskCount", quorum, "completedCount", "endedCount", "createdAt"'
    await sql(`INSERT INTO "Stage" (id, name, status, tasks, ${same})
      SELECT 'stg_${name}', '${name}', '${status}', ${tasks}, ${same} FROM "Stage" WHERE name = 'Check'`)
  }
  const { at } = JSON.parse(String(fileOf('0.1.0', 'answers.json')))
  const { admin, services } = await startParley(settings, { clock: new FakeClock(at) })

  const stages = await services.reader.stage.findMany()
  const { createdAt } = stages[0]
  expect(Object.fromEntries(stages.map(({ name, importedAt }) => [name, importedAt]))).toEqual({
    Check: null,
    Begun: createdAt,
    Planned: createdAt,
    Done: null,
    Queued: null,
  })
  const follow = (followsStageId) => startStage(admin, 'next', [{ child: 'Architect' }], { followsStageId })
  expect((await refusal(follow('stg_Begun'))).message).toContain('imported')
  expect(await follow('stg_Queued')).toMatchObject({ status: 'PENDING' })
})

test("0.1.0's tasks get their attempts, and workers take up its unfinished task and its conversation", async () => {
  const { at, keyed, answers } = JSON.parse(String(fileOf('0.1.0', 'answers.json')))
  const { admin, clock } = await startParley(await restored('0.1.0'), { clock: new FakeClock(at) })
  const [done, begun, talk] = answers.threads.data.threads.nodes
  await clock.advance(1)
  expect(await Promise.all([done, begun, talk].map((thread) => standing(admin, thread)))).toEqual([
    ['ENDED', '1 null COMPLETED'],
    ['WAITING', '1 null null'],
    [null],
  ])

  const [analyst, architect] = [new Client(admin.url, keyed.token), await admin.agent('Architect')]
  await analyst.send(begun, 'QUESTION', 'Which total?')
  const turns = (
    await Promise.all([analyst, architect].map((agent) => worker(agent, 'new').claim({ first: 5 })))
  ).flat()
  expect(turns.map(({ kind, thread }) => [kind, thread.id])).toEqual([
    ['TASK', begun.id],
    ['MESSAGE', talk.id],
  ])

  // The task starts again, and nothing that it had asked stands in its way.
  await turns[0].me.send(begun, 'QUESTION', 'Which total?')
  expect(await standing(admin, begun)).toEqual(['WAITING', '1 null RELEASED', '2 new null'])
  const { asks } = await admin.query(`{ asks(filter: { threadId: "${begun.id}" }) { nodes { question status } } }`)
  expect(asks.nodes.map(({ question, status }) => `${question} ${status}`)).toEqual([
    'The totals differ CANCELLED',
    'Which total? CANCELLED',
    'Which total? OPEN',
  ])
})

test('a kill at the end of the last migration leaves the database as 0.1.0 had it', async () => {
  const settings = await restored('0.1.0')
  const last = knownMigrations(inject('backend')).at(-1)
  let applied: string[]
  if (onPostgres()) {
    const wire = await startTripwire(settings.DATABASE_URL)
    const reached = wire.at(last)
    const node = runParley(['serve'], { env: { ...settings, DATABASE_URL: wire.url } })
    const { database } = await reached
    await node.kill('SIGKILL')
    database.destroy()
    const sql = await openSql({ settings })
    applied = (await sql(READ_LEDGER)).map(({ name }) => name)
  } else {
    const path = join(settings.PARLEY_DATA_DIR, 'parley.db')
    // It writes more than SQLite keeps in memory, so that unfinished changes reach the disk, and then never ends.
    new Sqlite(path)
      .exec(
        `CREATE TABLE ballast (bytes);
        CREATE TRIGGER stall BEFORE INSERT ON "_parley_migrations" WHEN NEW.name = '${last}' BEGIN
          INSERT INTO ballast VALUES (zeroblob(30000000));
          SELECT count(*) FROM (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n);
        END`,
      )
      .close()
    const node = runParley(['serve'], { env: settings })
    const written = () => statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0
    await expect.poll(written, { timeout: 50_000 }).toBeGreaterThan(5_000_000)
    await node.kill('SIGKILL')
    const db = new Sqlite(path).exec('DROP TRIGGER stall')
    applied = db.prepare(READ_LEDGER).pluck().all()
    db.close()
  }
  expect(applied.sort()).toEqual(['0001_initial', '0002_search'])

  const { at, answers } = JSON.parse(String(fileOf('0.1.0', 'answers.json')))
  const { admin } = await startParley(settings, { clock: new FakeClock(at) })
  for (const [name, { query, data }] of Object.entries(answers)) expect(await admin.query(query), name).toEqual(data)
})

test.runIf(onPostgres())('a node that is left running through a migration can write no more', async () => {
  const settings = await restored('0.1.0')
  const [old, sql] = [await openSql({ settings }), await openSql({ settings })]
  const [{ id }] = await sql('SELECT "id" FROM "Workspace"')
  // A batch as 0.1.0 sends it.
  const retitle = (title: string) =>
    old(`WITH guard AS MATERIALIZED (SELECT 1 FROM "Workspace" WHERE "id" = '${id}' FOR UPDATE),
      c0 AS (UPDATE "Thread" SET "title" = '${title}' FROM guard)
      INSERT INTO "LastCommit" SELECT 'h7k2m9xq:${id}', 'revision', now() FROM guard
      ON CONFLICT ("id") DO UPDATE SET "revision" = 'revision', "at" = now() RETURNING 1`)

  // The migration waits for a batch that is under way.
  await old(`BEGIN; SELECT "revision" FROM "Workspace" WHERE "id" = '${id}' FOR UPDATE`)
  const starting = startParley(settings, { expectErrors: true })
  await expect
    .poll(() =>
      sql(`SELECT 1 FROM pg_locks WHERE NOT granted AND relation = '"Workspace"'::regclass
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`),
    )
    .toHaveLength(1)
  await retitle('Before')
  await old('COMMIT')
  const parley = await starting

  await expect(retitle('After')).rejects.toMatchObject({ code: '25006', message: expect.stringContaining('upgrade') })
  expect(await sql('SELECT DISTINCT "title" FROM "Thread"')).toEqual([{ title: 'Before' }])
  await parley.admin.agent('Early')

  // The next release does the same to this one.
  await sql(fenceFor(knownMigrations('postgresql').length + 1))
  expect(await refusal(parley.admin.agent('Late'))).toMatchObject({ code: 'UNAVAILABLE' })
  expect(await readiness(parley)).toMatchObject({ http: 503 })
})
