import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { startParley } from '../support/parley.js'
import { configure, storageOf } from '../support/retention.js'
import { startHooked, startReceiver, subscribe } from '../support/webhooks.js'

const warningsOf = async (person) =>
  (await person.inbox()).filter(({ reason }) => reason === 'STORAGE').map(({ event }) => event.kind)

test('text and attachments count by their bytes, a refused write counts for nothing, and deleting gives it all back', async () => {
  const { admin } = await startParley()
  const [architect, coder] = await admin.agents('Architect', 'Coder')
  const used = async () => (await storageOf(admin)).usedBytes
  const small = await architect.delegate(coder, 'Go')
  // Two rows, the title, the content, and the empty lists of files and topics.
  expect(await used()).toBe(1000 + 2 + 2 + 4)
  await architect.send(small, 'CHAT', '안녕', { attachments: [{ name: 'a.bin', base64: 'AAAA' }] })
  expect(await used()).toBe(1008 + (500 + 6) + (500 + 5 + 3))
  const messages = [small.id, 'thr_none'].map((threadId) => ({ threadId, type: 'CHAT', content: 'Lost' }))
  await refusal(architect.mutate('sendMessages', { messages }))
  expect(await used()).toBe(2022)

  const large = await architect.delegate(coder, 'x'.repeat(5000))
  await architect.answer((await coder.send(large, 'QUESTION', 'Which way?')).ask, 'Left')
  await coder.send(large, 'COMPLETION', 'Done')
  await architect.close(small, 'ABANDONED')
  const { usedBytes, largestThreads } = await storageOf(admin, 'usedBytes largestThreads { id storedBytes }')
  expect(largestThreads).toEqual([
    { id: large.id, storedBytes: usedBytes - 2563 },
    { id: small.id, storedBytes: 2563 },
  ])
  expect(await storageOf(await admin.workspace('other'), 'usedBytes largestThreads { id }')).toEqual({
    usedBytes: 0,
    largestThreads: [],
  })
  expect((await refusal(storageOf(coder))).code).toBe('FORBIDDEN')
  for (const { id } of [large, small]) await admin.mutate('deleteThread', { threadId: id })
  expect(await used()).toBe(0)
})

test('people are warned once as a workspace nears its quota, and told what to clear when it is full', async () => {
  const { admin, architect, coder } = await startHooked()
  const receiver = await startReceiver()
  await subscribe(admin, receiver, { kinds: ['QUOTA_NEARED', 'QUOTA_REACHED'] })
  await configure(admin, { quotaBytes: 100_000 })
  const thread = await architect.delegate(coder, 'x'.repeat(70_000))
  expect(await warningsOf(admin)).toEqual([])
  await architect.send(thread, 'CHAT', 'x'.repeat(10_000))
  await architect.send(thread, 'CHAT', 'x'.repeat(10_000))
  expect([await warningsOf(admin), (await storageOf(admin)).level]).toEqual([['QUOTA_NEARED'], 'NEAR'])

  const crossing = { idempotencyKey: 'crossing' }
  const stored = await architect.send(thread, 'CHAT', 'x'.repeat(10_000), crossing)
  expect([await warningsOf(admin), (await storageOf(admin)).level]).toEqual([['QUOTA_REACHED'], 'FULL'])
  expect(await refusal(architect.delegate(coder))).toMatchObject({
    code: 'STORAGE_FULL',
    retryable: false,
    message: expect.stringMatching(/quota is 97.7 KiB.*parley storage.*parley delete.*retentionSeconds/),
  })
  expect((await architect.send(thread, 'CHAT', 'x'.repeat(10_000), crossing)).id).toBe(stored.id)
  expect((await receiver.got(2)).map(({ body }) => /is (nearly )?full/.exec(body)[0])).toEqual([
    'is nearly full',
    'is full',
  ])
  expect(await architect.events({ kinds: ['QUOTA_NEARED', 'QUOTA_REACHED'] })).toEqual([])

  await architect.close(thread, 'ABANDONED')
  await architect.mutate('deleteThread', { threadId: thread.id })
  expect(await warningsOf(admin)).toEqual([])
  await architect.delegate(coder, 'x'.repeat(85_000))
  expect(await warningsOf(admin)).toEqual(['QUOTA_NEARED'])
  await configure(admin, { quotaBytes: null })
  expect(await warningsOf(admin)).toEqual([])
})

test('a full workspace starts nothing new, and lets all work under way end', async () => {
  const { admin, clock } = await startParley()
  const [architect, coder, security] = await admin.agents('Architect', 'Coder', 'Security')
  const startStage = async (name, input = {}) =>
    (
      await architect.mutate(
        'startStage',
        { name, tasks: [{ child: 'Coder', content: name }], ...input },
        'stage { id }',
      )
    ).stage
  const workOf = async ({ id }) =>
    (await admin.query('query ($id: ID!) { stage(id: $id) { status threads { nodes { id } } } }', { id })).stage
  const build = await startStage('Build')
  const ship = await startStage('Ship', { followsStageId: build.id })
  const [task] = (await workOf(build)).threads.nodes
  const quiet = await architect.delegate(security)
  const talk = () => admin.mutate('startConversation', { participants: ['Coder'], content: 'Hello' }, 'thread { id }')
  const conversation = (await talk()).thread
  await configure(admin, { quotaBytes: 1 })

  const history = { record: 'thread', sourceId: '1', createdAt: '2020-01-01T00:00:00Z', title: 'Old', parent: 'Coder' }
  const mixed = ['STATUS', 'CHAT'].map((type) => ({ threadId: task.id, type, content: 'Hm' }))
  for (const start of [
    () => architect.delegate(coder),
    () => startStage('More'),
    talk,
    () => architect.consult(security),
    () => architect.send(task, 'CHAT', 'And this'),
    () => coder.send(task, 'STATUS', 'x'.repeat(2000)),
    () => coder.send(conversation, 'QUESTION', 'Why?'),
    () => coder.mutate('sendMessages', { messages: mixed }),
    () => admin.mutate('importRecords', { records: [history] }),
  ])
    expect((await refusal(start())).code).toBe('STORAGE_FULL')

  await coder.send(task, 'STATUS', 'Working')
  await architect.answer((await coder.send(task, 'QUESTION', 'Which way?')).ask)
  await security.answer(await coder.consult(security, 'Is it safe?', { threadId: task.id }))
  await admin.answer((await coder.mutate('escalate', { conflict: 'No room' }, 'consultation { id }')).consultation)
  await coder.send(task, 'COMPLETION', 'Built', { uncertainty: 0.9 })
  await coder.send((await workOf(ship)).threads.nodes[0], 'COMPLETION', 'Shipped')
  expect((await workOf(ship)).status).toBe('SUCCEEDED')
  await admin.close(conversation, 'COMPLETED')
  await clock.advance(1800)
  expect((await admin.thread(quiet)).status).toBe('TIMEOUT')
  await architect.mutate('acknowledgeAbout', { ids: [quiet.id] })
  await configure(admin, { quotaBytes: 0 })
  await architect.delegate(coder)
})
