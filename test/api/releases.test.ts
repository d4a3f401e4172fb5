import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { buildSchema, findBreakingChanges } from 'graphql'
import { describe, expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { Client, refusal } from '../support/client.js'
import { FakeClock } from '../support/clock.js'
import { onPostgres, openSql } from '../support/faults.js'
import { createDatabase, scratchFolder, startParley } from '../support/parley.js'
import { startStage } from '../support/stages.js'
import { standing, worker } from '../support/workers.js'

const fileOf = (version, name) => readFileSync(join('test/releases', version, name))

/** The settings of a server whose database is as that release left it. */
async function restored(version) {
  const { adminToken } = JSON.parse(String(fileOf(version, 'answers.json')))
  const settings = { PARLEY_DATA_DIR: scratchFolder(), PARLEY_ADMIN_TOKEN: adminToken }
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

  const architect = await admin.agent('Architect')
  const claims = [new Client(admin.url, keyed.token), architect].map((agent) =>
    worker(agent, 'new').claim({ first: 5 }),
  )
  expect((await Promise.all(claims)).flat().map(({ kind, thread }) => [kind, thread.id])).toEqual([
    ['TASK', begun.id],
    ['MESSAGE', talk.id],
  ])
  expect(await standing(admin, begun)).toEqual(['WAITING', '1 null RELEASED', '2 new null'])
})
