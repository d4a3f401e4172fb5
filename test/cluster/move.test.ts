import { isDeepStrictEqual } from 'node:util'
import { expect, test } from 'vitest'
import { openDatabase } from '../../src/store/open.js'
import { DAY, startStage } from '../support/asks.js'
import { auditLines } from '../support/audit.js'
import { report, spend } from '../support/budgets.js'
import { parley as cli } from '../support/cli.js'
import { failInserts, openSql, startTripwire } from '../support/faults.js'
import { createDatabase, startParley } from '../support/parley.js'
import { storedRows } from '../support/stored.js'
import { startHooked, startReceiver, subscribe } from '../support/webhooks.js'
import { standing, worker } from '../support/workers.js'

const ON_SQLITE = { DATABASE_URL: '' }

function move({ settings }, url: string, ...flags: string[]) {
  return cli(['move', url, ...flags], { env: { PARLEY_DATA_DIR: settings.PARLEY_DATA_DIR, DATABASE_URL: url } })
}

test('after a move to PostgreSQL, tokens, inboxes, cursors, keys, deadlines, attempts and webhooks carry on', async () => {
  const { parley, admin, clock, architect, coder } = await startHooked(ON_SQLITE)
  const thread = await architect.delegate(coder, 'Build it', { metadata: { z: 1, a: 2 } })
  const attachments = [{ name: 'a.bin', contentType: 'image/png', base64: 'AP8AXHg=' }]
  const once = { idempotencyKey: 'once', attachments }
  const first = await coder.send(thread, 'CHAT', '배송 \\ "quoted" 🚚', once)
  const steps = Array.from({ length: 500 }, (_, i) => ({ threadId: thread.id, type: 'STATUS', content: `step ${i}` }))
  for (let i = 0; i < 4; i++) await coder.mutate('sendMessages', { messages: steps })
  for (let i = 0; i < 3; i++) await coder.send(thread, 'STATUS', ' '.repeat(750_000))
  await coder.answer(await architect.consult(coder, 'How big?', { context: 'pricing' }), 'Big', { confidence: 0.1 })
  await report(coder, thread, { key: 'make', output: 'ok', log: true })
  await spend(coder, thread, { inputTokens: 5e9, cost: 0.1 })
  await admin.mutate('saveWorkflow', {
    name: 'look',
    definition: { stages: { look: { agent: 'Coder', task: 'Look' } } },
  })
  const open = await architect.consult(coder, 'Still there?')
  await startStage(architect, [coder])
  const tester = await admin.agent('Tester', { capabilities: [{ name: 'test' }] })
  const task = await admin.delegate(tester, 'Test it')
  const laptop = worker(tester, 'laptop')
  const turn = await laptop.take()
  await admin.mutate('invitePerson', { email: 'dana@example.com', role: 'VIEWER' })
  await admin.mutate('extendThread', { threadId: thread.id, maxQuestions: 9 })
  const other = await admin.workspace('Other')
  const receiver = await startReceiver()
  await subscribe(admin, receiver)
  await clock.advance(1)
  const { id: workspaceId } = (await admin.query('{ workspace { id } }')).workspace
  const input = JSON.stringify({ kind: 'reviewQueue', agentId: 'none', after: '' })
  const job = { id: 'job_left', workspaceId, input, dueAt: new Date(clock.now() + DAY * 1000) }
  await parley.services.writer.submit(workspaceId, { run: async (tx) => void tx.jobs.insert(job) })
  const [cursor, inbox] = [await architect.cursor(), await coder.inbox()]
  const url = await createDatabase()
  expect(await move(parley, url)).toMatchObject({ code: 1, stderr: expect.stringContaining('so stop it first') })

  await parley.restart(async () => {
    const { code, stdout, stderr } = await move(parley, url, '--json')
    expect([code, stderr]).toEqual([0, ''])
    const { rows } = JSON.parse(stdout)
    // Every table has something to lose, but for one that SQLite never uses.
    expect(Object.keys(rows).filter((table) => rows[table] === 0)).toEqual(['LastCommit'])

    const [before, after] = await Promise.all([
      rowsAt({ provider: 'sqlite', path: `${parley.settings.PARLEY_DATA_DIR}/parley.db` }),
      rowsAt({ provider: 'postgresql', url }),
    ])
    for (const table in before) expect(isDeepStrictEqual(after[table], before[table]), table).toBe(true)
    Object.assign(parley.settings, { DATABASE_URL: url, PARLEY_AUDIT_LOGS: 'on' })
  })
  expect(parley.services.database.provider).toBe('postgresql')
  expect(await coder.inbox()).toEqual(inbox)
  expect((await other.query('{ workspace { name } }')).workspace.name).toBe('Other')
  expect((await coder.send(thread, 'CHAT', first.content, once)).id).toBe(first.id)
  await coder.send(thread, 'CHAT', 'after the move')
  expect((await architect.events({}, cursor)).map(({ message }) => message.content)).toEqual(['after the move'])
  await receiver.got(1)
  await clock.advance(1)
  expect(receiver.contents()).toEqual(['after the move'])
  const logged = auditLines(parley.settings.PARLEY_DATA_DIR).filter(({ thread_id }) => thread_id === thread.id)
  expect(logged.map(({ sequence }) => sequence)).toEqual(Array.from({ length: 2006 }, (_, i) => i + 1))
  await turn.me.send(task, 'STATUS', 'Still here')
  await laptop.finish(turn, { reply: 'Passed' })
  expect(await standing(admin, task)).toEqual(['ENDED', '1 laptop COMPLETED'])
  await clock.advance(DAY)
  expect((await architect.ask(open)).status).toBe('EXPIRED')
})

async function rowsAt(location) {
  const database = await openDatabase(location)
  const rows = await storedRows({ services: database }).finally(() => database.close())
  const key = ({ workspaceId, position }) => `${workspaceId} ${position}`
  return { ...rows, event: rows.event.sort((a, b) => (key(a) < key(b) ? -1 : 1)) }
}

test('an unfinished move starts no server and can be run again, and a move never touches other data', async () => {
  const parley = await startParley(ON_SQLITE)
  const [architect, coder] = await parley.admin.agents('Architect', 'Coder')
  const thread = await architect.delegate(coder)
  await parley.stop()
  const address = new URL(await createDatabase())
  address.password ||= 'hush-hush'
  const url = address.href
  const target = { settings: { DATABASE_URL: url } }
  const refused = async (to: string, advice: string) => {
    const ended = await move(parley, to)
    expect(ended).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(advice) })
    expect(ended.stderr).not.toContain(address.password)
  }
  const sql = await openSql(target)
  await sql('CREATE TABLE invoices (id int)')
  await refused(url, 'a table named "invoices"')
  await sql('DROP TABLE invoices')
  await refused(`${url}_absent`, 'does not exist')
  await refused(`postgresql://me:${address.password}#x@127.0.0.1:1/parley`, 'address is not valid')

  const wire = await startTripwire(url)
  const tripped = wire.at('INSERT INTO "Event"')
  const cutOff = move(parley, wire.url)
  const { node, database } = await tripped
  await expect(startParley({ ...ON_SQLITE, ...parley.settings })).rejects.toThrow('is using')
  for (const socket of [node, database]) socket.destroy()
  expect(await cutOff).toMatchObject({ code: 1, stderr: expect.stringContaining('run the move again') })
  expect(await sql('SELECT "id" FROM "Message"')).toHaveLength(1)
  await expect(startParley(target.settings)).rejects.toThrow('A move into this database has not finished')

  const makeRoom = await failInserts(target, 'InboxItem', '53100')
  await refused(url, 'its disk is full')
  await makeRoom()
  expect(await move(parley, url).interrupt()).toMatchObject({ code: 130, stderr: expect.stringContaining('again') })
  const { stdout } = await move(parley, url)
  expect(stdout).toContain('1 workspace, 1 message,')
  expect(stdout).not.toContain(address.password)
  await expect(startParley({ ...ON_SQLITE, ...parley.settings })).rejects.toThrow(/has moved to .* set DATABASE_URL/)
  await refused(url, "already has Parley's data")
  expect(await coder.via(await startParley(target.settings)).thread(thread)).toMatchObject({ status: 'ACTIVE' })
})
