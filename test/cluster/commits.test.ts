import { once } from 'node:events'
import { describe, expect, test } from 'vitest'
import { UNRIVALLED_BATCHES } from '../../src/store/committer.js'
import { refusal } from '../support/client.js'
import { contents, failInserts, openSql, startTripwire } from '../support/faults.js'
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

const WAITING = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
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
  await expect.poll(() => sql(WAITING)).not.toEqual([])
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

describe('a node that has had the workspace to itself', () => {
  async function unrivalled(urlOptions = '') {
    const nodes = await twoNodes(urlOptions)
    const { architect, dirCode, thread, shaky } = nodes
    // Presence is written in the background, and would count as a rival.
    for (const { services } of [nodes.sound, shaky]) await services.presence.flush()
    for (let i = 0; i < UNRIVALLED_BATCHES; i++) await dirCode.send(thread, 'STATUS', 'warming')
    return {
      ...nodes,
      next: UNRIVALLED_BATCHES + 2,
      stored: async () => (await contents(architect, thread)).slice(UNRIVALLED_BATCHES),
    }
  }

  test('writes and commits in one round trip', async () => {
    const { tripwire, dirCode, thread, stored, next } = await unrivalled()
    const writing = tripwire.at('at once')
    const sending = dirCode.send(thread, 'CHAT', 'at once')
    const link = await writing
    await deliver(link)
    await expect.poll(stored).toEqual(['at once'])
    link.node.end()
    expect(await sending).toMatchObject({ sequence: next })
    expect(await stored()).toEqual(['at once'])
  })

  test("decides again when a rival's write came first", async () => {
    const { architect, dirCode, thread, stored, next } = await unrivalled()
    await architect.send(thread, 'CHAT', 'rival')
    expect(await dirCode.send(thread, 'CHAT', 'own')).toMatchObject({ sequence: next + 1 })
    expect(await stored()).toEqual(['rival', 'own'])
  })

  test("decides again when a rival's write commits while its own waits for the lock", async () => {
    const { sound, architect, dirCode, thread, stored, next } = await unrivalled()
    const sql = await openSql(sound)
    const watch = await openSql(sound)
    await sql('BEGIN; SELECT 1 FROM "Workspace" FOR UPDATE')
    const rival = architect.send(thread, 'CHAT', 'rival')
    await expect.poll(() => watch(WAITING)).toHaveLength(1)
    const own = dirCode.send(thread, 'CHAT', 'own')
    await expect.poll(() => watch(WAITING)).toHaveLength(2)
    await sql('ROLLBACK')

    expect([(await rival).sequence, (await own).sequence]).toEqual([next, next + 1])
    expect(await stored()).toEqual(['rival', 'own'])
  })

  test('does not store what a rival has since made wrong', async () => {
    const { architect, dirCode, thread, stored } = await unrivalled()
    await architect.send(thread, 'ABORT', 'Never mind')
    expect(await refusal(dirCode.send(thread, 'CHAT', 'too late'))).toMatchObject({ code: 'THREAD_CLOSED' })
    expect(await stored()).toEqual(['Never mind'])
  })

  test('does not refuse what a rival has since made right', async () => {
    const { sound, shaky, architect, dirCode, thread, stored } = await unrivalled()
    const answer = () => architect.via(shaky).send(thread, 'ANSWER', 'Yes')
    await refusal(answer())
    await dirCode.via(sound).send(thread, 'QUESTION', 'Well?')
    await answer()
    expect(await stored()).toEqual(['Well?', 'Yes'])
  })

  test('does not go on reading rows that contradict what it remembers', async () => {
    const { sound, dirCode } = await unrivalled()
    const take = () => dirCode.mutate('claimInbox', { first: 1 }, 'claim items { id }')
    const { claim, items } = await take()
    expect(items).toHaveLength(1)
    await dirCode.via(sound).mutate('renewClaim', { claim, leaseSeconds: 0.001 })
    // Too soon for either watchdog to look.
    await sound.clock.advance(0.001)
    expect(await take()).toMatchObject({ items })
  })

  test.for(Object.keys(ENDINGS))('stores a write once when its reply is lost on a %s connection', async (ending) => {
    const { tripwire, architect, dirCode, thread, stored, next } = await unrivalled('?query_timeout=2000')
    const writing = tripwire.at('only once')
    const sending = dirCode.send(thread, 'CHAT', 'only once')
    const link = await writing
    await deliver(link)
    await architect.send(thread, 'CHAT', 'in between')
    ENDINGS[ending](link.node)

    expect(await sending).toMatchObject({ sequence: next })
    expect(await stored()).toEqual(['only once', 'in between'])
  })

  test.for([[[]], [['rival']]])('stores a write once when it arrives after its retry, behind %j', async ([rivals]) => {
    const { tripwire, architect, dirCode, thread, stored } = await unrivalled()
    const writing = tripwire.at('only once')
    const sending = dirCode.send(thread, 'CHAT', 'only once')
    const link = await writing
    for (const content of rivals) await architect.send(thread, 'CHAT', content)
    link.node.resetAndDestroy()
    await sending
    await deliver(link)

    expect(await stored()).toEqual([...rivals, 'only once'])
  })

  test('never refuses a write that may still arrive', async () => {
    const { sound, shaky, tripwire, dirCode, thread, stored } = await unrivalled()
    const writing = tripwire.at('slow to arrive')
    let runs = 0
    const { id } = await sound.services.reader.workspace.findFirstOrThrow()
    const renaming = shaky.services.writer.submit(id, {
      async run(tx) {
        // As when a deadline passes between two attempts.
        if (runs++ > 0) throw new Error('Too late')
        tx.threads.update(await tx.threads.require(thread.id), { title: 'slow to arrive' })
      },
    })
    const link = await writing
    link.node.resetAndDestroy()
    await renaming
    await deliver(link)

    expect(await dirCode.thread(thread, 'title')).toEqual({ title: 'slow to arrive' })
    expect(await stored()).toEqual([])
  })

  test('blames a statement that fails, and not the database', async () => {
    const { sound, dirCode, thread, stored } = await unrivalled()
    await failInserts(sound, 'Message', '23514', `NEW."content" = 'poison'`)
    expect(await refusal(dirCode.send(thread, 'CHAT', 'poison'))).toMatchObject({ code: 'INTERNAL' })
    await dirCode.send(thread, 'CHAT', 'sound')
    expect(await stored()).toEqual(['sound'])
  })
})
