import { TaskState } from '@a2a-js/sdk'
import { expect, test } from 'vitest'
import { a2a, gist, startRemote, taskFor } from '../support/a2a.js'
import { refusal } from '../support/client.js'
import { rest } from '../support/rest.js'
import { chat, expectNothingRegistered } from '../support/streams.js'

const texts = ({ history = [] }) => history.map(({ parts }) => parts[0].text)

test('a blocking send returns with the question, and the answer returns with the result', async () => {
  const { parley, coder, remote } = await startRemote()
  const sending = remote.send('Add a login page', { messageId: 'first', metadata: { ticket: 7 } })
  const thread = await taskFor(coder)
  await coder.send(thread, 'STATUS', 'Reading', { progress: 10 })
  const { ask } = await coder.send(thread, 'QUESTION', 'Which kind?', { ask: { choices: ['passwords', 'SSO'] } })
  const asked = await sending
  expect([asked.id, gist(asked)]).toEqual([thread.id, 'INPUT_REQUIRED Which kind?'])
  expect(asked.status.message.metadata.parley).toEqual({
    type: 'QUESTION',
    from: 'Coder',
    askId: ask.id,
    choices: ['passwords', 'SSO'],
  })

  const answering = remote.send('SSO', { taskId: thread.id, contextId: asked.contextId })
  await expect.poll(() => coder.ask(ask)).toMatchObject({ status: 'ANSWERED', answer: 'SSO' })
  await coder.send(thread, 'COMPLETION', 'It uses SSO')
  const done = await answering
  expect(done.status).toEqual({ state: 'TASK_STATE_COMPLETED', timestamp: '2030-01-01T00:00:00.000Z' })
  expect(done.artifacts).toEqual([{ artifactId: 'result', name: 'result', parts: [{ text: 'It uses SSO' }] }])
  expect(done.history.map(({ role }) => role.slice(5))).toEqual(['USER', 'AGENT', 'AGENT', 'USER', 'AGENT'])
  expect(done.history[0]).toEqual({
    messageId: 'first',
    taskId: thread.id,
    contextId: asked.contextId,
    role: 'ROLE_USER',
    parts: [{ text: 'Add a login page' }],
    metadata: { ticket: 7, parley: { type: 'DELEGATION', from: 'Architect' } },
  })
  await expectNothingRegistered(parley)
})

test('a send that does not wait gives a task to poll, and a message to it with nothing asked is chat', async () => {
  const { coder, remote } = await startRemote()
  const task = await remote.delegate()
  expect(gist(task)).toBe('SUBMITTED')
  await coder.send(task, 'STATUS', 'Halfway', { progress: 50 })
  const working = await remote.get(task)
  expect([gist(working), working.status.message.metadata.parley.progress]).toEqual(['WORKING Halfway', 50])
  expect((await remote.reply(task, 'Use tabs')).history.at(-1).metadata.parley.type).toBe('CHAT')
  await coder.close(task, 'FAILED', { error: 'No compiler' })
  expect(gist(await remote.get(task))).toBe('FAILED No compiler')
})

test('cancelling abandons the thread and may be repeated, but an ended task cannot be cancelled or sent to', async () => {
  const { coder, remote } = await startRemote()
  const [cancelled, done] = [await remote.delegate(), await remote.delegate()]
  for (let i = 0; i < 2; i++) expect(gist(await remote.cancel(cancelled))).toBe('CANCELED Architect cancelled it.')
  expect((await coder.thread(cancelled)).status).toBe('ABANDONED')
  await coder.send(done, 'COMPLETION', 'Done')
  expect(await refusal(remote.cancel(done))).toMatchObject({ rpc: -32002, code: 'CONFLICT', status: 'COMPLETED' })
  const closed = { rpc: -32004, kind: 'UnsupportedOperationError', code: 'THREAD_CLOSED' }
  expect(await refusal(remote.reply(done, 'More'))).toMatchObject(closed)
  expect(await remote.subscribe(done).finished).toMatchObject(closed)
})

test('a repeated messageId makes one task or one answer, whatever has happened since', async () => {
  const { admin, architect, coder, remote } = await startRemote()
  const once = () => remote.delegate('Build it', { messageId: 'm-1' })
  const [task, twin] = await Promise.all([once(), once()])
  expect(twin.id).toBe(task.id)
  expect(await refusal(remote.delegate('Other', { messageId: 'm-1' }))).toMatchObject({
    rpc: -32602,
    code: 'CONFLICT',
    existingId: task.id,
    message: expect.stringContaining('This messageId was used'),
  })
  const tester = await a2a(architect, await admin.agent('Tester'))
  expect((await tester.delegate('Build it', { messageId: 'm-1' })).id).not.toBe(task.id)

  await coder.send(task, 'QUESTION', 'First?')
  await coder.send(task, 'QUESTION', 'Second?')
  const answer = () => remote.reply(task, 'Yes', { messageId: 'm-2' })
  expect([gist(await answer()), gist(await answer())]).toEqual(Array(2).fill('INPUT_REQUIRED Second?'))
  await coder.send(task, 'COMPLETION', 'Done')
  expect([gist(await answer()), gist(await once())]).toEqual(['COMPLETED', 'COMPLETED'])
  expect((await remote.list()).totalSize).toBe(1)
})

test('a context is a run', async () => {
  const { architect, remote } = await startRemote()
  const first = await remote.delegate()
  const second = await remote.delegate('More', { contextId: first.contextId })
  const own = await remote.delegate('Other', { contextId: 'release 7' })
  expect([second.contextId, own.contextId]).toEqual([first.contextId, 'release 7'])
  expect((await architect.thread(own)).run.key).toBe('release 7')
  expect((await remote.list({ contextId: first.contextId })).tasks.map(({ id }) => id)).toEqual([second.id, first.id])
  for (const call of [
    () => remote.reply(first, 'Hi', { contextId: 'release 7' }),
    () => remote.delegate('Hi', { contextId: ' padded ' }),
  ])
    expect(await refusal(call())).toMatchObject({ rpc: -32602, message: expect.stringContaining('contextId') })
})

test('historyLength gives the latest messages, and a very long history is cut', async () => {
  const { architect, remote } = await startRemote()
  const task = await remote.delegate('Start', { configuration: { returnImmediately: true, historyLength: 0 } })
  expect(task).not.toHaveProperty('history')
  await chat(architect, task, 58)
  await remote.reply(task, 'Last')
  expect(texts(await remote.get(task, 2))).toEqual(['More', 'Last'])
  expect(texts(await remote.get(task))).toHaveLength(50)
  expect(texts(await remote.get(task, 9999))).toEqual(['Start', ...Array(58).fill('More'), 'Last'])
  expect(await refusal(remote.get(task, -1))).toMatchObject({ rpc: -32602, code: 'INVALID_INPUT' })
  await chat(architect, task, 3, 'x'.repeat(400_000))
  expect(texts(await remote.get(task))).toHaveLength(2)
})

test('tasks are listed latest first, by page, state and time', async () => {
  const { parley, admin, architect, coder, remote } = await startRemote()
  const ids = []
  for (let i = 0; i < 6; i++) ids.push((await remote.delegate()).id)
  const [submitted, working, asking, completed, failed, cancelled] = ids
  await architect.delegate(await admin.agent('Tester'))
  await admin.delegate(coder)
  await coder.send({ id: asking }, 'QUESTION', 'How?')
  await coder.send({ id: completed }, 'COMPLETION', 'Done')
  await architect.close({ id: failed }, 'TIMEOUT')
  await remote.cancel({ id: cancelled })
  await parley.clock.advance(1)
  await coder.send({ id: working }, 'STATUS')

  const idsOf = async (params) => (await remote.list(params)).tasks.map(({ id }) => id)
  const first = await remote.list({ pageSize: 4 })
  expect(first).toMatchObject({ pageSize: 4, totalSize: 6 })
  expect(first.tasks.map(({ id }) => id)).toEqual([working, cancelled, failed, completed])
  expect(first.tasks.flatMap(Object.keys)).not.toEqual(expect.arrayContaining(['history']))
  expect(first.tasks[3]).not.toHaveProperty('artifacts')
  await architect.mutate('deleteThread', { threadId: completed })
  expect(await remote.list({ pageSize: 4, pageToken: first.nextPageToken })).toMatchObject({
    tasks: [{ id: asking }, { id: submitted }],
    nextPageToken: '',
  })

  const states = { SUBMITTED: submitted, WORKING: working, INPUT_REQUIRED: asking, FAILED: failed, CANCELED: cancelled }
  for (const [state, id] of Object.entries(states)) {
    const { tasks } = await remote.list({ status: TaskState[`TASK_STATE_${state}`] })
    expect(tasks).toMatchObject([{ id, status: { state: `TASK_STATE_${state}` } }])
  }
  expect(await idsOf({ status: TaskState.TASK_STATE_REJECTED })).toEqual([])
  expect(await idsOf({ statusTimestampAfter: '2030-01-01T01:00:01+01:00' })).toEqual([working])
  await coder.send({ id: working }, 'COMPLETION', 'Done')
  expect((await remote.list({ pageSize: 1, includeArtifacts: true, historyLength: 1 })).tasks).toMatchObject([
    { artifacts: [{ name: 'result' }], history: [{ parts: [{ text: 'Done' }] }] },
  ])
  for (const params of [{ pageSize: 0 }, { pageSize: 101 }, { pageToken: 'x' }, { statusTimestampAfter: 'today' }])
    expect((await refusal(remote.list(params))).rpc).toBe(-32602)
})

test('a question that expires puts the task back to work, with a new timestamp', async () => {
  const { parley, coder, remote } = await startRemote()
  const task = await remote.delegate()
  await coder.send(task, 'QUESTION', 'How?', { ask: { expireAfterSeconds: 60 } })
  await parley.clock.advance(60)
  expect((await remote.get(task)).status).toEqual({
    state: 'TASK_STATE_WORKING',
    timestamp: '2030-01-01T00:01:00.000Z',
  })
})

test('a result offered for review needs input: a reply sends it back, and an approval completes the task', async () => {
  const { parley, coder, remote } = await startRemote()
  const sending = remote.send('Write it')
  const task = await taskFor(coder)
  await expect.poll(() => parley.services.gate.subscribers).toBe(1)
  await coder.send(task, 'COMPLETION', 'Draft', { keepOpen: true })
  await expect.poll(() => parley.clock.hasTimerIn(3)).toBe(true)
  await parley.clock.advance(3)
  const offered = await sending
  expect([gist(offered), offered.artifacts[0].parts]).toEqual(['INPUT_REQUIRED Draft', [{ text: 'Draft' }]])

  const sentBack = await remote.reply(task, 'Shorter')
  expect([gist(sentBack), sentBack.artifacts]).toEqual(['WORKING', undefined])
  await coder.send(task, 'COMPLETION', 'Final', { keepOpen: true })
  const accepted = await remote.reply(task, 'Thanks', { metadata: { decision: 'APPROVED' } })
  expect([gist(accepted), texts(accepted).at(-1)]).toEqual(['COMPLETED', 'Thanks'])
  expect(await coder.thread(task)).toMatchObject({ status: 'COMPLETED', result: 'Final' })
})

test('a blocking send to a REST child, which completes and then closes, returns the completed task', async () => {
  const { parley, coder, remote } = await startRemote()
  const sending = remote.send('Write it')
  const task = await taskFor(coder)
  await expect.poll(() => parley.services.gate.subscribers).toBe(1)
  await rest(coder).send(task, 'completion', 'Done')
  await rest(coder).close(task, 'completed')
  expect(gist(await sending)).toBe('COMPLETED')
})

test('only a person decides an approval, and askId chooses among questions', async () => {
  const { admin, coder, remote } = await startRemote()
  const task = await remote.delegate()
  const approval = await coder.send(task, 'QUESTION', 'Drop the table?', { ask: { needsApproval: true } })
  await coder.send(task, 'QUESTION', 'First?')
  const second = await coder.send(task, 'QUESTION', 'Second?')
  expect(gist(await remote.reply(task, 'Two', { metadata: { askId: second.ask.id } }))).toBe('INPUT_REQUIRED First?')
  expect((await remote.reply(task, 'One')).status.message.metadata.parley.needsApproval).toBe(true)
  const approve = { metadata: { decision: 'APPROVED' } }
  expect(await refusal(remote.reply(task, 'Yes', approve))).toMatchObject({ rpc: -32000, code: 'FORBIDDEN' })
  expect(await refusal(remote.reply(task, 'Yes', { metadata: { askId: 'ask_x' } }))).toMatchObject({ rpc: -32602 })
  expect(gist(await (await a2a(admin, coder)).reply(task, 'Go on', approve))).toBe('WORKING')
  expect((await coder.ask(approval.ask)).decision).toBe('APPROVED')
})

test("a task is not there for an outsider or at another agent's address, but stays at its own when reassigned", async () => {
  const { admin, architect, coder, remote } = await startRemote()
  const [outsider, tester] = await admin.agents('Outsider', 'Tester')
  const foreigner = await admin.workspace('other')
  await foreigner.agent('Coder')
  const task = await remote.delegate()
  const notFound = { rpc: -32001, kind: 'TaskNotFoundError', code: 'NOT_FOUND' }
  for (const stranger of [await a2a(outsider, coder), await a2a(foreigner, coder), await a2a(architect, tester)]) {
    for (const call of [() => stranger.get(task), () => stranger.cancel(task), () => stranger.reply(task, 'Hi')])
      expect(await refusal(call())).toMatchObject(notFound)
    expect(await stranger.subscribe(task).finished).toMatchObject(notFound)
    expect(await stranger.list()).toEqual({ tasks: [], nextPageToken: '', pageSize: 50, totalSize: 0 })
  }
  await coder.send(task, 'COMPLETION', 'Draft', { keepOpen: true })
  await architect.mutate('reassignThread', { threadId: task.id, child: 'Tester' })
  expect((await remote.get(task)).status.state).toBe('TASK_STATE_WORKING')
})
