import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { buildSchema, findBreakingChanges } from 'graphql'
import { describe, expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { Client } from '../support/client.js'
import { FakeClock } from '../support/clock.js'
import { onPostgres, openSql } from '../support/faults.js'
import { createDatabase, scratchFolder, startParley } from '../support/parley.js'

describe.for(readdirSync('test/releases'))('release %s', (version) => {
  const read = (name) => readFileSync(join('test/releases', version, name))
  const { at, adminToken, keyed, answers } = JSON.parse(String(read('answers.json')))

  test('its schema has only been added to', () => {
    const [then, now] = [read('schema.graphql'), readFileSync('schema/schema.graphql')].map(String)
    const breaks = (text) => findBreakingChanges(buildSchema(then), buildSchema(text)).map((one) => one.description)
    expect(breaks(now)).toEqual([])
    expect(breaks(now.replace('  messageCount: Int!', '  count: Int!'))).toEqual(['Thread.messageCount was removed.'])
  })

  test('its database opens whole, and its work goes on', async () => {
    const settings = { PARLEY_DATA_DIR: scratchFolder(), PARLEY_ADMIN_TOKEN: adminToken }
    if (onPostgres()) {
      settings.DATABASE_URL = await createDatabase()
      await (
        await openSql({ settings })
      )(String(gunzipSync(read('postgresql.sql.gz'))))
    } else writeFileSync(join(settings.PARLEY_DATA_DIR, 'parley.db'), gunzipSync(read('sqlite.db.gz')))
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
