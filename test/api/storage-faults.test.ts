import Sqlite from 'better-sqlite3'
import { expect, test, vi } from 'vitest'
import { refusal } from '../support/client.js'
import { contents, failInserts, holdWriter, onPostgres, openSql, readiness } from '../support/faults.js'
import { startParley } from '../support/parley.js'
import { standing, worker } from '../support/workers.js'

const LARGE = 'x'.repeat(200_000)

async function team(settings = {}) {
  const parley = await startParley(settings, { expectErrors: true })
  const [architect, dirCode] = await parley.admin.agents('Architect', 'Dir-Code')
  const thread = await architect.delegate(dirCode)
  await dirCode.send(thread, 'CHAT', 'before')
  /** Sends messages that share one batch, and resolves to each one's error code, or OK. */
  async function sendTogether(...texts) {
    // An agent's first call to a node queues a write of its own, for presence.
    await dirCode.inbox()
    const release = await holdWriter(parley)
    const sending = []
    for (const text of texts) {
      sending.push(dirCode.send(thread, 'CHAT', text).catch((error) => error))
      await expect.poll(() => parley.services.writer.queued).toBe(sending.length)
    }
    release()
    return (await Promise.all(sending)).map(({ code }) => code ?? 'OK')
  }
  return { parley, architect, dirCode, thread, sendTogether }
}

/** Restarts a node, to get hold of the connection that it writes with. */
async function restartForSqliteWriter(parley) {
  const opening = vi.spyOn(Sqlite.prototype, 'pragma')
  await parley.restart()
  const writer = opening.mock.contexts[opening.mock.calls.findIndex(([text]) => text.startsWith('synchronous'))]
  opening.mockRestore()
  return writer
}

/** Resolves to the way to let go. */
async function keepLocked(parley) {
  // Four real waits for PostgreSQL's lock would take 16 s, so it gives the error of that time-out at once.
  if (onPostgres()) return failInserts(parley, 'LastCommit', '55P03')
  const sql = await openSql(parley)
  await sql('BEGIN IMMEDIATE')
  return () => sql('ROLLBACK')
}

/** Leaves room for small messages only. Resolves to the way to make room again. */
async function fillDisk(parley) {
  if (onPostgres()) {
    const mends = [
      await failInserts(parley, 'Message', '53100', 'length(NEW.content) > 100000'),
      await failInserts(parley, 'AttachmentBody', '53100'),
    ]
    return async () => {
      for (const mend of mends) await mend()
    }
  }
  // Past a limit set on the connection that writes, SQLite fails as it does on a full disk.
  const writer = await restartForSqliteWriter(parley)
  writer.pragma(`max_page_count = ${writer.pragma('page_count', { simple: true }) + 10}`)
  return () => writer.pragma('max_page_count = 1000000')
}

test('on a full disk writes are STORAGE_FULL and reads go on, and /readyz finds out by itself when there is room', async () => {
  const { parley, architect, dirCode, thread } = await team()
  const makeRoom = await fillDisk(parley)
  const send = () => dirCode.send(thread, 'CHAT', LARGE, { idempotencyKey: 'large' })

  expect(await refusal(send())).toMatchObject({ code: 'STORAGE_FULL', retryable: false })
  expect(await contents(architect, thread)).toEqual(['before'])
  expect(await readiness(parley)).toMatchObject({ http: 503, status: 'storage full' })

  await makeRoom()
  expect(await readiness(parley)).toMatchObject({ http: 200, status: 'ready' })
  expect(await parley.services.reader.attachmentBody.count()).toBe(0)
  expect(await send()).toMatchObject({ sequence: 3 })
})

test('a full disk fails no task: its worker is told to try again, and keeps its lease meanwhile', async () => {
  const { parley, architect, dirCode, thread } = await team()
  const makeRoom = await fillDisk(parley)
  const a = worker(dirCode, 'a')
  const turn = await a.take()
  const later = { code: 'STORAGE_FULL', retryable: true }
  expect(await refusal(turn.me.send(thread, 'CHAT', LARGE))).toMatchObject(later)
  for (let i = 0; i < 2; i++) {
    expect(await refusal(a.finish(turn, { reply: LARGE }))).toMatchObject(later)
    await parley.clock.advance(14)
  }

  await makeRoom()
  await a.finish(turn, { reply: LARGE })
  expect(await standing(architect, thread)).toEqual(['ENDED', '1 null RELEASED', '2 a COMPLETED'])
})

test('a message too large for the space left does not fail the small ones beside it', async () => {
  const { parley, architect, thread, sendTogether } = await team()
  await fillDisk(parley)
  expect(await sendTogether('one', LARGE, 'two')).toEqual(['OK', 'STORAGE_FULL', 'OK'])
  expect(await contents(architect, thread)).toEqual(['before', 'one', 'two'])
})

test('a statement that the database rejects fails only its own command, and leaves no gap', async () => {
  const { parley, architect, thread, sendTogether } = await team()
  if (onPostgres()) await failInserts(parley, 'Message', '23514', "NEW.content = 'poison'")
  else {
    const sql = await openSql(parley)
    await sql(
      `CREATE TRIGGER fail BEFORE INSERT ON Message WHEN NEW.content = 'poison' BEGIN SELECT RAISE(ABORT, 'no'); END`,
    )
  }

  expect(await sendTogether('one', 'two', 'poison', 'three', 'four')).toEqual(['OK', 'OK', 'INTERNAL', 'OK', 'OK'])
  const messages = (await architect.events({ kinds: ['MESSAGE_SENT'] })).map(({ message }) => message).slice(-4)
  expect(messages.map(({ sequence, content }) => `${sequence} ${content}`)).toEqual([
    '3 one',
    '4 two',
    '5 three',
    '6 four',
  ])
  expect(await architect.thread(thread)).toMatchObject({ messageCount: 6 })
  expect(await readiness(parley)).toMatchObject({ http: 200 })
})

test.for([
  ['count', { PARLEY_MAX_QUEUED_WRITES: '2' }],
  ['bytes', { PARLEY_MAX_QUEUED_BYTES: '300000' }],
] as const)('a queue that is full by %s refuses further writes at once, and keeps those it has', async ([, limit]) => {
  const { parley, architect, dirCode, thread } = await team(limit)
  const release = await holdWriter(parley)
  const accepted = [dirCode.send(thread, 'CHAT', LARGE), dirCode.send(thread, 'CHAT', LARGE)]
  await expect.poll(() => parley.services.writer.queued).toBe(2)

  expect(await refusal(dirCode.send(thread, 'CHAT', 'shed'))).toMatchObject({ code: 'UNAVAILABLE', retryable: true })
  expect(await contents(architect, thread)).toEqual(['before'])

  release()
  await Promise.all(accepted)
  expect(await dirCode.send(thread, 'CHAT', 'again')).toMatchObject({ sequence: 5 })
})

test("a write outlasts another program's short hold on the database", async () => {
  const { parley, architect, dirCode, thread } = await team()
  const sql = await openSql(parley)
  await sql(onPostgres() ? 'BEGIN; SELECT 1 FROM "Workspace" FOR UPDATE' : 'BEGIN IMMEDIATE')
  const sending = dirCode.send(thread, 'CHAT', 'patient')
  expect(await contents(architect, thread)).toEqual(['before'])
  await sql('ROLLBACK')
  expect(await sending).toMatchObject({ sequence: 3 })
})

test('a database that stays locked is UNAVAILABLE, and writes again once it is free', async () => {
  const { parley, dirCode, thread } = await team()
  const free = await keepLocked(parley)
  expect(await refusal(dirCode.send(thread, 'CHAT', 'during'))).toMatchObject({ code: 'UNAVAILABLE', retryable: true })
  expect(await readiness(parley)).toMatchObject({ http: 503, status: 'database unavailable' })

  await free()
  await expect.poll(() => readiness(parley)).toMatchObject({ http: 200 })
  await dirCode.send(thread, 'CHAT', 'after')
  expect(await contents(dirCode, thread)).toEqual(['before', 'after'])
})

test('the writer syncs each commit, whatever the database would do by default', async () => {
  const { parley, dirCode, thread } = await team()
  if (onPostgres()) {
    const sql = await openSql(parley)
    await sql(`ALTER DATABASE ${new URL(parley.settings.DATABASE_URL).pathname.slice(1)} SET synchronous_commit = off`)
    await parley.restart()
    await failInserts(parley, 'Message', '23514', "current_setting('synchronous_commit') = 'off'")
    expect(await dirCode.send(thread, 'CHAT', 'synced')).toMatchObject({ sequence: 3 })
  } else {
    const FULL = 2
    expect((await restartForSqliteWriter(parley)).pragma('synchronous', { simple: true })).toBe(FULL)
  }
})

test('a database that a newer release has migrated is refused', async () => {
  const parley = await startParley()
  const sql = await openSql(parley)
  await sql(`INSERT INTO "_parley_migrations" VALUES ('9999_from_the_future')`)
  await expect(parley.restart()).rejects.toThrow(/newer release of Parley \(migration 9999_from_the_future\)/)
})
