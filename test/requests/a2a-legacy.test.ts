import { randomUUID } from 'node:crypto'
import { ClientFactory, JsonRpcTransportFactory } from 'a2a-sdk-0.3/client'
import { expect, test } from 'vitest'
import { gist, startRemote, taskFor } from '../support/a2a.js'
import { exchange } from '../support/wire.js'

function connect(client) {
  const fetchImpl = (url, init) => fetch(url, { ...init, headers: { ...init?.headers, ...client.headers } })
  const transports = [new JsonRpcTransportFactory({ fetchImpl })]
  return new ClientFactory({ transports }).createFromUrl(`${client.url()}/a2a/Coder/`)
}

const message = (parts, more = {}) => ({ kind: 'message', messageId: randomUUID(), role: 'user', parts, ...more })
const text = (text: string) => ({ kind: 'text', text })
const file = { name: 'a.txt', mimeType: 'text/plain', bytes: 'aGk=' }
const attachments = [{ name: 'a.txt', contentType: 'text/plain', base64: 'aGk=' }]

test('a client of 0.3 finds an agent, streams a task to its question, answers, and gets the result', async () => {
  const { architect, coder } = await startRemote()
  await coder.mutate('setCapabilities', { capabilities: [{ name: 'build' }] })
  const client = await connect(architect)
  expect(await client.getAgentCard()).toMatchObject({
    protocolVersion: '0.3',
    securitySchemes: { bearer: { type: 'http', scheme: 'Bearer' } },
    skills: [{ id: 'build' }],
  })
  const collect = async (stream, seen = []) => {
    for await (const one of stream) seen.push(one)
    return seen
  }
  const parts = [text('Build it'), { kind: 'data', data: { size: 2 } }, { kind: 'file', file }]
  const first = []
  const streaming = collect(client.sendMessageStream({ message: message(parts) }), first)
  const { id } = await taskFor(coder)
  await expect.poll(() => first).toMatchObject([{ kind: 'task', id, history: [{ role: 'user', parts }] }])
  expect(await coder.thread({ id }, 'arguments')).toEqual({ arguments: { size: 2 } })
  await coder.mutate('sendMessage', { threadId: id, type: 'QUESTION', content: 'Which colour?' })
  expect((await streaming).at(-1)).toMatchObject({
    kind: 'status-update',
    final: true,
    status: { state: 'input-required', message: { role: 'agent', parts: [text('Which colour?')] } },
  })

  const answering = client.sendMessage({ message: message([text('Blue')], { taskId: id }) })
  await expect.poll(async () => (await client.getTask({ id })).status.state).toBe('working')
  const later = []
  const following = collect(client.resubscribeTask({ id }), later)
  await expect.poll(() => later).toHaveLength(1)
  await coder.mutate('sendMessage', { threadId: id, type: 'COMPLETION', content: 'Built', attachments })
  expect(await answering).toMatchObject({
    kind: 'task',
    status: { state: 'completed' },
    artifacts: [{ parts: [text('Built')] }, { parts: [{ kind: 'file', file }] }],
  })
  expect((await following).at(-1)).toMatchObject({ final: true, status: { state: 'completed' } })

  const other = await client.sendMessage({ message: message([text('More')]), configuration: { blocking: false } })
  expect((await client.cancelTask({ id: other.id })).status.state).toBe('canceled')
  await expect(client.getTask({ id: 'thr_none' })).rejects.toThrow(/not found|no task/i)

  for (const [method, params, code, words] of [
    ['message/send', { message: message([{ kind: 'file' }]) }, -32602, 'file'],
    ['message/send', { message: message([{ kind: 'file', file: { bytes: '%' } }]) }, -32602, 'base64'],
    ['message/send', { message: message([{ kind: 'text', text: 5 }]) }, -32602, 'text'],
    ['message/send', { message: message([text('Hi')], { messageId: '' }) }, -32602, 'messageId'],
    ['tasks/cancel', { id }, -32002, ''],
    ['tasks/pushNotificationConfig/get', { id }, -32003, 'push'],
    ['tasks/send', {}, -32601, 'tasks/send'],
  ]) {
    const { json } = await exchange(architect, { path: '/a2a/Coder', body: { jsonrpc: '2.0', id: 1, method, params } })
    expect(json.error).toMatchObject({ code, message: expect.stringContaining(words) })
  }
})

test('an empty result is no artifact when there are files', async () => {
  const { coder, remote } = await startRemote()
  const [task, bare] = [await remote.delegate(), await remote.delegate()]
  const stream = remote.subscribe(task)
  await expect.poll(() => stream.values).toHaveLength(1)
  await coder.mutate('sendMessage', { threadId: task.id, type: 'COMPLETION', content: '', attachments })
  await coder.mutate('sendMessage', { threadId: bare.id, type: 'COMPLETION', content: '' })
  await stream.finished
  expect(stream.values.filter(({ artifactUpdate }) => artifactUpdate).map(gist)).toEqual(['artifact a.txt'])
  expect((await remote.get(task)).artifacts).toMatchObject([{ name: 'a.txt' }])
  expect((await remote.get(bare)).artifacts).toMatchObject([{ name: 'result' }])
})
