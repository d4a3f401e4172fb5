import { rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, inject, test, vi } from 'vitest'
import { followEvents, followThread } from '../../src/core/events/follow.js'
import { EVENT, refusal } from '../support/client.js'
import { emptyInbox } from '../support/inbox.js'
import { startParley } from '../support/parley.js'
import {
  archiveDirOf,
  archivesIn,
  configure,
  DAY,
  finishedTask,
  historyRows,
  prune,
  recordsIn,
  REPORT,
  storageOf,
} from '../support/retention.js'
import { listen } from '../support/streams.js'
import { startHooked, startReceiver, subscribe } from '../support/webhooks.js'

/** The audit logs would hold retention back until they had caught up. */
const UNAUDITED = { PARLEY_AUDIT_LOGS: 'off' }
const EVENTS = `subscription ($after: Cursor) { events(after: $after) { ${EVENT} } }`
const THREAD_EVENTS = `subscription ($id: ID!, $after: Cursor) { threadEvents(threadId: $id, after: $after) { kind } }`

async function startTeam(options = {}) {
  const parley = await startParley(UNAUDITED, options)
  const [architect, coder] = await parley.admin.agents('Architect', 'Coder')
  return { parley, admin: parley.admin, clock: parley.clock, architect, coder }
}

const eventsAfter = async (client, after) =>
  (await client.query('query ($after: Cursor) { events(after: $after) { nodes { kind } } }', { after })).events.nodes
const threadsOf = async (admin) => (await admin.query('{ threads { nodes { id } } }')).threads.nodes.map(({ id }) => id)

test('retention is off until it is set, and then archives finished work to a file that imports again', async () => {
  const { parley, admin, clock, architect, coder } = await startTeam()
  const outer = await architect.delegate(coder, 'Plan 계획', {}, { run: 'release', idempotencyKey: 'plan' })
  await architect.answer((await coder.send(outer, 'QUESTION', 'Which way?')).ask, 'Left')
  await coder.send(outer, 'CHAT', 'See this', { attachments: [{ name: 'log.txt', base64: 'aGk=' }] })
  await admin.answer(await coder.consult(null, 'Is it safe?', { threadId: outer.id, context: 'Very' }))
  await coder.mutate('startStage', {
    name: 'Test',
    outerThreadId: outer.id,
    tasks: [{ child: 'Architect', content: 'Test it' }],
  })
  await coder.send(outer, 'COMPLETION', 'Planned')
  await coder.answer(await architect.consult(coder, 'On its own?'))
  const erased = await finishedTask(architect, coder, 'A secret')
  await admin.mutate('deleteThread', { threadId: erased.id })
  await emptyInbox(admin, architect, coder)
  const story =
    '{ threads { nodes { title status result run { key } messages { nodes { type content attachments { size } } } } } }'
  const [before, rows, { usedBytes }] = [await admin.query(story), await historyRows(parley), await storageOf(admin)]

  await clock.advance(40 * DAY)
  expect((await refusal(prune(admin))).code).toBe('CONFLICT')
  expect((await refusal(prune(await admin.person('Olga'), { dryRun: true, retentionSeconds: 1 }))).code).toBe(
    'FORBIDDEN',
  )
  const counts = {
    finished: true,
    threads: 2,
    consultations: 2,
    stages: 1,
    idempotencyKeys: 1,
    bytes: usedBytes,
    holds: [],
  }
  expect(await prune(admin, { dryRun: true, retentionSeconds: 30 * DAY })).toMatchObject({ ...counts, archives: [] })
  expect(await prune(admin, { dryRun: true, retentionSeconds: 50 * DAY })).toMatchObject({ threads: 0, events: 0 })
  expect(await historyRows(parley)).toMatchObject({ ...rows, event: rows.event + 2 })

  await configure(admin, { retentionSeconds: 30 * DAY })
  await clock.advance(20)
  const { lastRetention, usedBytes: left } = await storageOf(admin, `usedBytes lastRetention { ${REPORT} }`)
  expect(lastRetention).toMatchObject({ ...counts, events: rows.event })
  // All that is left is Olga's arrival and denial, and the change of settings.
  expect([left, await historyRows(parley)]).toEqual([0, { event: 3 }])
  const file = join(archiveDirOf(parley), lastRetention.archives[0])
  expect(archivesIn(archiveDirOf(parley))).toEqual([file])
  expect([file, dirname(file)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700])
  expect(JSON.stringify(recordsIn(file))).not.toContain('A secret')

  const { outcomes } = await admin.mutate('importRecords', { records: recordsIn(file) }, 'outcomes { status }')
  expect(outcomes.filter(({ status }) => status === 'SKIPPED')).toEqual([])
  expect([await admin.query(story), (await storageOf(admin)).usedBytes]).toEqual([before, usedBytes])
  await clock.advance(29 * DAY)
  expect(await threadsOf(admin)).toHaveLength(2)
  await clock.advance(2 * DAY)
  expect([await historyRows(parley), (await storageOf(admin)).usedBytes]).toEqual([{}, 0])
})

test('retention leaves what is unacknowledged or still needed, says why, and prunes the rest', async () => {
  const { parley, admin, clock, architect, coder } = await startTeam()
  const tester = await admin.agent('Tester')
  const long = { idleTimeoutSeconds: 9 * DAY, timeoutSeconds: 9 * DAY }
  const active = await architect.delegate(coder, 'Go on', long)
  const inner = await finishedTask(coder, tester, 'Part', { outerThreadId: active.id })
  const cause = await architect.consult(coder, 'First?')
  const effect = await coder.consult(tester, 'Second?', { ask: { causedBy: cause.id, expireAfterSeconds: 9 * DAY } })
  await coder.answer(cause)
  await finishedTask(architect, coder, 'Free', { idempotencyKey: 'free' })
  await emptyInbox(architect, coder)
  const forgotten = await tester.delegate(coder, 'Forgotten')
  await coder.send(forgotten, 'COMPLETION', 'Done')
  await configure(admin, { retentionSeconds: 3600 })
  await clock.advance(2 * 3600)

  const { lastRetention } = await storageOf(await admin.person('Vic', 'VIEWER'), `lastRetention { ${REPORT} }`)
  expect(lastRetention).toMatchObject({ threads: 1, consultations: 0, idempotencyKeys: 0 })
  expect(lastRetention.holds).toMatchObject([
    { reason: 'ACTIVE_WORK', threads: 1, consultations: 1, exampleId: active.id },
    { reason: 'UNACKNOWLEDGED', threads: 1, exampleId: forgotten.id, explanation: expect.stringContaining('"Tester"') },
  ])
  expect(await threadsOf(admin)).toEqual([active.id, inner.id, forgotten.id])
  expect((await tester.inbox()).map(({ event }) => event.ask?.id ?? event.thread.id)).toEqual([effect.id, forgotten.id])
  expect((await refusal(tester.consult(architect, 'Third?', { ask: { causedBy: effect.id } }))).code).toBe(
    'CONSULTATION_LOOP',
  )
  const again = () => architect.delegate(coder, 'Free', {}, { idempotencyKey: 'free' })
  expect((await refusal(again())).code).toBe('NOT_FOUND')
  const replay = tester.subscribe(THREAD_EVENTS, { id: forgotten.id })
  await replay.finished
  expect(replay.values.map(({ kind }) => kind)).toEqual([
    'THREAD_CREATED',
    'MESSAGE_SENT',
    'MESSAGE_SENT',
    'THREAD_CLOSED',
  ])

  await tester.answer(effect)
  await coder.send(active, 'COMPLETION', 'Done')
  await emptyInbox(admin, architect, coder, tester)
  await clock.advance(DAY)
  expect(await historyRows(parley)).toEqual({})
  expect((await again()).status).toBe('ACTIVE')
})

test('a pruned cursor is CURSOR_EXPIRED, and one with nothing missing after it stays good', async () => {
  const parley = await startParley(UNAUDITED)
  const { admin, clock } = parley
  const start = await admin.cursor()
  const [architect, coder] = await admin.agents('Architect', 'Coder')
  const { thread: talk } = await admin.mutate(
    'startConversation',
    { participants: ['Coder'], content: 'Hi' },
    'thread { id }',
  )
  const inTalk = await admin.cursor()
  const quiet = await listen(parley, admin, THREAD_EVENTS, { id: talk.id, after: inTalk }, 'websocket')
  await finishedTask(architect, coder)
  await configure(admin, { retentionSeconds: 60 })
  const head = await admin.cursor()
  await clock.advance(61)

  for (const after of [start, inTalk]) {
    expect((await refusal(eventsAfter(admin, after))).code).toBe('CURSOR_EXPIRED')
    const stream = admin.subscribe(EVENTS, { after }, 'sse')
    await stream.finished
    expect(stream.errors[0].extensions.code).toBe('CURSOR_EXPIRED')
  }
  expect([await admin.cursor(), await eventsAfter(admin, head), await admin.events()]).toEqual([head, [], []])
  const resumed = await listen(parley, coder, THREAD_EVENTS, { id: talk.id, after: inTalk }, 'sse')
  await admin.close(talk, 'COMPLETED')
  for (const stream of [quiet, resumed]) {
    await stream.finished
    expect([stream.values, stream.errors]).toEqual([[{ kind: 'THREAD_CLOSED' }], undefined])
  }
  expect([await eventsAfter(admin, head), await eventsAfter(admin, null)]).toEqual([
    [{ kind: 'THREAD_CLOSED' }],
    [{ kind: 'THREAD_CLOSED' }],
  ])
})

test('a reader that retention overtakes gets CURSOR_EXPIRED and never a skip, in a replay or live', async () => {
  const { parley, admin, clock, architect, coder } = await startTeam()
  const start = await admin.cursor()
  const live = await listen(parley, admin, EVENTS, {}, 'websocket')
  // Holds up the node's reading of the log, as a frozen node would be.
  const { tail } = parley.services
  const { route } = tail
  let thaw
  const thawed = new Promise((resolve) => (thaw = resolve))
  vi.spyOn(tail, 'route').mockImplementation((...args) => thawed.then(() => route(...args)))
  const thread = await architect.delegate(coder)
  for (let i = 0; i < 2; i++) {
    const messages = Array.from({ length: 300 }, () => ({ threadId: thread.id, type: 'STATUS', content: 'Working' }))
    await coder.mutate('sendMessages', { messages })
  }
  await coder.send(thread, 'COMPLETION', 'Done', { attachments: [{ name: 'a', base64: 'AAAA' }] })
  await emptyInbox(architect)
  const call = {
    ...parley.services,
    caller: await parley.services.gate.admit(admin.headers.authorization),
    onGone: () => () => {},
  }
  const replays = [await followEvents(call, { after: start }), await followThread(call, { threadId: thread.id })]
  for (const replay of replays) await replay.next()

  await configure(admin, { retentionSeconds: 60 })
  await clock.advance(61)
  expect([await historyRows(parley), (await storageOf(admin)).usedBytes]).toEqual([{}, 0])
  thaw()
  await live.finished
  expect([live.values, live.errors[0].extensions.code]).toEqual([[], 'CURSOR_EXPIRED'])
  for (const replay of replays) {
    const positions = []
    const readOn = async () => {
      for await (const { position } of replay) positions.push(Number(position))
    }
    await expect(readOn()).rejects.toMatchObject({ code: 'CURSOR_EXPIRED' })
    expect(positions).toEqual(positions.map((_, i) => parseInt(start) + 2 + i))
  }
})

test("a webhook's unsent events and a log reader's unread ones stay, with their text", async () => {
  const { parley, admin, clock, architect, coder } = await startHooked(UNAUDITED)
  const [receiver, idle] = [await startReceiver(), await startReceiver()]
  await subscribe(admin, idle, { kinds: ['AGENT_RETIRED'] })
  await finishedTask(architect, coder, 'Sent')
  const { id: webhookId } = await subscribe(admin, receiver)
  await admin.mutate('updateWebhook', { webhookId, paused: true })
  await clock.advance(1)
  await finishedTask(architect, coder, 'Unsent')
  await configure(admin, { retentionSeconds: 60 })
  await clock.advance(61)
  expect(await prune(admin)).toMatchObject({
    holds: [{ reason: 'WEBHOOK', threads: 1, explanation: expect.stringContaining(webhookId) }],
  })
  expect(await threadsOf(admin)).toHaveLength(1)

  await admin.mutate('updateWebhook', { webhookId, paused: false })
  await receiver.got(2)
  expect(receiver.contents()).toEqual(['Unsent', 'Done'])
  await expect.poll(async () => (await prune(admin, { dryRun: true })).holds).toEqual([])
  parley.services.logReaders.add(() => 0n)
  expect(await prune(admin)).toMatchObject({ threads: 0, events: 0, holds: [{ reason: 'AUDIT_LOG', threads: 1 }] })
  parley.services.logReaders.clear()
  expect(await prune(admin)).toMatchObject({ threads: 1, holds: [] })
  await admin.mutate('retireAgent', { name: 'Coder' })
  await idle.got(1)
})

test('an archive that cannot be written prunes nothing, and people are told once', async () => {
  const { parley, admin, clock, architect, coder } = await startTeam({ expectErrors: true })
  const start = await admin.cursor()
  const thread = await finishedTask(architect, coder)
  writeFileSync(archiveDirOf(parley), 'A file where the folder belongs')
  await configure(admin, { retentionSeconds: 60 })
  await clock.advance(61)
  await clock.advance(300)

  expect(await prune(admin)).toMatchObject({
    finished: false,
    threads: 0,
    events: 0,
    error: expect.stringMatching(/ENOTDIR.*PARLEY_ARCHIVE_DIR/),
  })
  expect([await threadsOf(admin), (await eventsAfter(admin, start)).length]).toEqual([[thread.id], 6])
  expect(await admin.inbox()).toMatchObject([{ reason: 'STORAGE', event: { kind: 'RETENTION_FAILED' } }])
  expect(await admin.events({ kinds: ['RETENTION_FAILED'] })).toHaveLength(1)
  expect(new Set(parley.logs.filter(({ level }) => level >= 50).map(({ msg }) => msg))).toEqual(
    new Set(['writing an archive failed']),
  )

  rmSync(archiveDirOf(parley))
  await clock.advance(300)
  expect([await threadsOf(admin), await admin.inbox()]).toEqual([[], []])
})

test('work that comes to need an archived stage saves it, and a pass that is cut short is finished by the next', async () => {
  const { parley, admin, clock, architect, coder } = await startTeam()
  const startStage = async (count, input = {}) => {
    const tasks = Array.from({ length: count }, (_, i) => ({ child: 'Coder', content: `Task ${i}` }))
    const { stage } = await architect.mutate('startStage', { name: 'Build', tasks, ...input }, 'stage { id }')
    await architect.mutate('cancelStage', { stageId: stage.id })
    await emptyInbox(architect, coder)
    return stage
  }
  const first = await startStage(120)
  await clock.advance(61)
  await configure(admin, { retentionSeconds: 60 })
  const { writer } = parley.services
  const submit = writer.submit.bind(writer)
  let steps = 0
  vi.spyOn(writer, 'submit').mockImplementation(async (id, command) => {
    // The first step moves the log's start, and the second prunes a hundred threads.
    if (command.alone && ++steps === 3) await startStage(1, { followsStageId: first.id })
    return submit(id, command)
  })
  expect(await prune(admin)).toMatchObject({ threads: 100, stages: 0 })
  expect(await historyRows(parley)).toMatchObject({ thread: 20, stage: 2, run: 1 })

  await parley.restart()
  await clock.advance(3600)
  expect([await historyRows(parley), (await storageOf(admin)).usedBytes]).toEqual([{}, 0])
  for (const file of archivesIn(archiveDirOf(parley))) await admin.mutate('importRecords', { records: recordsIn(file) })
  expect(await historyRows(parley)).toMatchObject({ thread: 120, message: 120, stage: 2, run: 1 })
})

test('a large thread leaves search once it is hidden, and is emptied even if retention is turned off meanwhile', async () => {
  const { parley, admin, clock, architect, coder } = await startTeam()
  const thread = await architect.delegate(coder, 'Count the sheep')
  const messages = Array(500).fill({ threadId: thread.id, type: 'STATUS', content: 'One more' })
  await coder.mutate('sendMessages', { messages })
  await architect.close(thread, 'ABANDONED')
  await emptyInbox(coder)
  await clock.advance(61)
  const recent = await architect.delegate(coder, 'Shear the sheep')
  await configure(admin, { retentionSeconds: 60 })
  const { writer } = parley.services
  const submit = writer.submit.bind(writer)
  let steps = 0
  let found
  vi.spyOn(writer, 'submit').mockImplementation(async (id, command) => {
    // The first step moves the log's start, and the second hides the thread.
    if (command.alone && ++steps === 3) {
      found = await admin.query('{ search(text: "sheep") { nodes { message { thread { id } } } } }')
      await configure(admin, { retentionSeconds: 0 })
    }
    return submit(id, command)
  })
  await prune(admin)
  expect(found.search.nodes).toEqual([{ message: { thread: { id: recent.id } } }])
  expect(await historyRows(parley)).toMatchObject({ message: 1 })
  expect(await storageOf(admin, 'nextRetentionAt')).toEqual({ nextRetentionAt: null })
})

test.runIf(inject('backend') === 'postgresql')(
  'two nodes that prune at once lose nothing, and count each byte once',
  async () => {
    const { parley, admin, clock, architect, coder } = await startTeam()
    const other = await parley.addNode()
    for (let i = 0; i < 5; i++) await finishedTask(architect, coder, `Task ${i}`)
    await clock.advance(61)
    const kept = await finishedTask(architect, coder, 'Recent')
    await configure(admin, { retentionSeconds: 60 })
    const reports = await Promise.all([prune(admin), prune(admin.via(other))])
    expect(reports[0].threads + reports[1].threads).toBe(5)
    expect((await storageOf(admin)).usedBytes).toBe((await admin.thread(kept, 'storedBytes')).storedBytes)
    const archived = archivesIn(archiveDirOf(parley)).flatMap(recordsIn)
    expect(new Set(archived.flatMap(({ title }) => title ?? [])).size).toBe(5)
  },
)
