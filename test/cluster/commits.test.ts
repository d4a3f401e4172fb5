import { once } from 'node:events'
import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { contents, openSql, startTripwire } from '../support/faults.js'
import { startParley } from '../support/parley.js'

/** Dir-Code talks to a node whose link to PostgreSQL can be broken, and Architect to a sound one. */
async function twoNodes(urlOptions = '') {
  const sound = await startParley({}, { expectErrors: true })
  const tripwire = await startTripwire(sound.settings.DATABASE_URL)
  const shaky = await sound.addNode({ DATABASE_URL: tripwire.url + urlOptions })
  const [architect, dirCode] = await sound.admin.agents('Architect', 'Dir-Code')
  const thread = await architect.delegate(dirCode)
  return { sound, shaky, tripwire, architect, dirCode: dirCode.via(shaky), thread }
}

async function deliver({ database, data }) {
  database.write(data)
  await once(database, 'data')
}

const ENDINGS = {
  closed: (socket) => socket.end(),
  reset: (socket) => socket.resetAndDestroy(),
  silent: () => {},
}

test.for(Object.keys(ENDINGS))(
  'a COMMIT whose reply is lost on a %s connection is stored once, with no key and a rival write in between',
  async (ending) => {
    const { tripwire, architect, dirCode, thread } = await twoNodes('?query_timeout=2000')
    const committing = tripwire.at('only once', 'COMMIT')
    const sending = dirCode.send(thread, 'CHAT', 'only once')
    const link = await committing
    await deliver(link)
    await architect.send(thread, 'CHAT', 'in between')
    ENDINGS[ending](link.node)

    expect(await sending).toMatchObject({ sequence: 2 })
    await dirCode.send(thread, 'CHAT', 'afterwards')
    expect(await contents(architect, thread)).toEqual(['only once', 'in between', 'afterwards'])
  },
)

test('a COMMIT that never arrives is decided again, after the write that overtook it', async () => {
  const { tripwire, architect, dirCode, thread } = await twoNodes()
  const committing = tripwire.at('only once', 'COMMIT')
  const sending = dirCode.send(thread, 'CHAT', 'only once')
  const link = await committing
  link.database.end()
  await architect.send(thread, 'CHAT', 'in between')
  link.node.resetAndDestroy()

  expect(await sending).toMatchObject({ sequence: 3 })
  expect(await contents(architect, thread)).toEqual(['in between', 'only once'])
})

test('a COMMIT that arrives while its retry is waiting is stored once', async () => {
  const { sound, tripwire, architect, dirCode, thread } = await twoNodes()
  const sql = await openSql(sound)
  const committing = tripwire.at('only once', 'COMMIT')
  const sending = dirCode.send(thread, 'CHAT', 'only once')
  const link = await committing
  link.node.end()
  const waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
  await expect.poll(() => sql(waiting)).not.toEqual([])
  await deliver(link)

  expect(await sending).toMatchObject({ sequence: 2 })
  expect(await contents(architect, thread)).toEqual(['only once'])
})

test('a commit whose fate cannot be learnt is UNAVAILABLE, and its key finds it later', async () => {
  const { tripwire, architect, dirCode, thread } = await twoNodes()
  const send = () => dirCode.send(thread, 'CHAT', 'only once', { idempotencyKey: 'first' })
  const committing = tripwire.at('only once', 'COMMIT')
  const sending = refusal(send())
  await deliver(await committing)
  const mend = tripwire.refuse()
  expect(await sending).toMatchObject({ code: 'UNAVAILABLE', retryable: true })

  mend()
  expect(await send()).toMatchObject({ sequence: 2 })
  expect(await contents(architect, thread)).toEqual(['only once'])
})

test('a commit stays in doubt when the look at its fate fails for another reason', async () => {
  const { sound, tripwire, architect, dirCode, thread } = await twoNodes()
  const sql = await openSql(sound)
  const committing = tripwire.at('only once', 'COMMIT')
  const sending = refusal(dirCode.send(thread, 'CHAT', 'only once'))
  const link = await committing
  await deliver(link)
  await sql('ALTER TABLE "LastCommit" RENAME TO "Mislaid"')
  link.node.end()

  expect(await sending).toMatchObject({ code: 'UNAVAILABLE', message: expect.stringContaining('may have been stored') })
  await sql('ALTER TABLE "Mislaid" RENAME TO "LastCommit"')
  expect(await contents(architect, thread)).toEqual(['only once'])
})

test.for([
  ['between statements', ['frozen', 'COMMIT'], () => 0],
  ['halfway through a statement', ['frozen'], (data) => data.indexOf('frozen')],
] as const)('a node that goes silent %s loses the lock to the others', async ([, texts, bytesSent]) => {
  const { tripwire, architect, dirCode, thread } = await twoNodes()
  const freezing = tripwire.at(...texts)
  const sending = dirCode.send(thread, 'CHAT', 'frozen')
  const { node, database, data } = await freezing
  database.write(data.subarray(0, bytesSent(data)))

  await architect.send(thread, 'CHAT', 'not held up for ever')
  node.end()
  await sending
  expect(await contents(architect, thread)).toEqual(['not held up for ever', 'frozen'])
})
