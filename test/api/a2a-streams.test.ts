import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { a2a, cursorIn, gist, startRemote, taskFor } from '../support/a2a.js'
import { Client, refusal } from '../support/client.js'
import { expectNothingRegistered, received } from '../support/streams.js'
import { open } from '../support/wire.js'

const rawCall = (client, method, params) =>
  open(client, { path: '/a2a/Coder?A2A-Version=1.0', body: { jsonrpc: '2.0', id: 'r', method, params } })

test('a streaming send ends when input is needed, and the answer streams on to the result', async () => {
  const { parley, coder, remote } = await startRemote()
  const first = remote.stream('Build it')
  const [{ task }] = await received(first, 1)
  await coder.send(task, 'STATUS', 'Reading')
  await coder.send(task, 'QUESTION', 'Which?')
  expect(await first.finished).toBeUndefined()
  expect(first.values.map(gist)).toEqual(['SUBMITTED', 'WORKING Reading', 'INPUT_REQUIRED Which?'])

  const second = remote.stream('That one', { taskId: task.id })
  await received(second, 1)
  await coder.send(task, 'COMPLETION', 'Built', { attachments: [{ name: 'a.diff', base64: 'AA==' }] })
  expect(await second.finished).toBeUndefined()
  expect(second.values.map(gist)).toEqual(['WORKING', 'artifact a.diff', 'WORKING', 'artifact result', 'COMPLETED'])
  expect(second.values[3].artifactUpdate).toEqual({
    taskId: task.id,
    contextId: task.contextId,
    artifact: { artifactId: 'result', name: 'result', parts: [{ text: 'Built' }] },
    lastChunk: true,
  })
  await expectNothingRegistered(parley)
})

test('a subscription follows a task to its end, and resumes from any update with the same ones after it', async () => {
  const { admin, coder, remote } = await startRemote()
  const task = await remote.delegate()
  const live = remote.subscribe(task)
  await received(live, 1)
  await coder.send(task, 'QUESTION', 'Which?')
  await admin.send(task, 'ANSWER', 'That one')
  await coder.send(task, 'COMPLETION', 'Draft', { keepOpen: true })
  await remote.reply(task, 'Again')
  await coder.send(task, 'ERROR', 'Stuck')
  await remote.cancel(task)
  await live.finished
  expect(live.values.map(gist)).toEqual([
    'SUBMITTED',
    'INPUT_REQUIRED Which?',
    'WORKING',
    'artifact result',
    'INPUT_REQUIRED Draft',
    'WORKING',
    'INPUT_REQUIRED Stuck',
    'CANCELED Architect cancelled it.',
  ])
  for (const [i, value] of live.values.entries()) {
    if (value.artifactUpdate) continue
    const resumed = remote.subscribe(task, cursorIn(value))
    expect(await resumed.finished).toBeUndefined()
    expect(gist(resumed.values[0])).toBe(gist(value))
    expect(resumed.values.slice(1)).toEqual(live.values.slice(i + 1))
  }
  expect(await remote.subscribe(task, '9.0000000000').finished).toMatchObject({ code: 'CURSOR_EXPIRED' })
})

test('a subscription that starts while the child is busy misses no message and repeats none', async () => {
  const { coder, remote } = await startRemote()
  const task = await remote.delegate('0')
  const streams = []
  for (let i = 1; i <= 12; i++) {
    streams.push(remote.subscribe(task))
    await coder.send(task, 'STATUS', String(i))
  }
  for (const stream of streams) await received(stream, 1)
  await coder.close(task, 'FAILED')
  for (const { finished, values } of streams) {
    await finished
    const said = [
      ...values[0].task.history,
      ...values.slice(1, -1).map(({ statusUpdate }) => statusUpdate.status.message),
    ]
    expect(said.map(({ parts }) => Number(parts[0].text))).toEqual([...Array(13).keys()])
  }
})

test('on the wire, each update has its cursor as its event id', async () => {
  const { architect, coder, remote } = await startRemote()
  const task = await remote.delegate()
  const response = await rawCall(architect, 'SubscribeToTask', { id: task.id })
  await coder.close(task, 'FAILED')
  const events = [...(await text(response)).matchAll(/^id: (.*)\ndata: (.*)\n\n/gm)]
  expect(events.map(([, id, data]) => id === cursorIn(JSON.parse(data).result))).toEqual([true, true])
})

test('a stopping node ends streams and blocking sends with a retryable error, and the send can be taken up again', async () => {
  const { parley, coder, remote } = await startRemote()
  const send = () => remote.send('Build it', { messageId: 'm-1' })
  const refused = refusal(send())
  const task = await taskFor(coder)
  const stream = remote.subscribe(task)
  await received(stream, 1)
  await expect.poll(() => parley.services.gate.subscribers).toBe(2)
  await parley.restart()
  const stopping = { rpc: -32603, code: 'UNAVAILABLE', retryable: 'true' }
  expect(await refused).toMatchObject({ ...stopping, taskId: task.id })
  expect(await stream.finished).toMatchObject(stopping)
  expect(stream.values.map(gist)).toEqual(['SUBMITTED'])

  const again = send()
  await coder.send(task, 'COMPLETION', 'Done')
  expect(await again).toMatchObject({ id: task.id, status: { state: 'TASK_STATE_COMPLETED' } })
})

test('revoking a token ends its streams and blocking sends, and refuses its calls', async () => {
  const { parley, admin, coder } = await startRemote()
  const { token, details } = await admin.mutate('issueToken', { actor: 'Architect' }, 'token details { id }')
  const remote = await a2a(new Client(admin.url, token), coder)
  const [stream, refused] = [remote.stream('One'), refusal(remote.send('Two'))]
  await expect.poll(() => parley.services.gate.subscribers).toBe(2)
  await admin.mutate('revokeToken', { tokenId: details.id })
  for (const error of [await stream.finished, await refused, await refusal(remote.list())])
    expect(error).toMatchObject({ rpc: -32000, code: 'UNAUTHENTICATED' })
})

test('a long blocking send is kept alive with white space, and a client that leaves does not cancel its task', async () => {
  const { parley, architect, coder, remote } = await startRemote()
  const message = { messageId: 'm-1', role: 'ROLE_USER', parts: [{ text: 'Slow' }] }
  const opening = rawCall(architect, 'SendMessage', { message })
  const slow = await taskFor(coder)
  const left = remote.stream('Left')
  const [{ task }] = await received(left, 1)
  await expect.poll(() => parley.services.gate.subscribers).toBe(2)
  left.stop()
  await parley.clock.advance(15)
  const response = await opening
  await coder.send(slow, 'COMPLETION', 'Done')
  const body = await text(response)
  expect([body[0], gist(JSON.parse(body).result)]).toEqual(['\n', 'COMPLETED'])
  await expectNothingRegistered(parley)
  expect(gist(await remote.get(task))).toBe('SUBMITTED')
})
