import { once } from 'node:events'
import { request } from 'node:http'
import { json } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { refusal, TRANSPORTS } from '../support/client.js'
import { contents, holdWriter, readiness } from '../support/faults.js'
import { startParley } from '../support/parley.js'

async function team(settings = {}) {
  const parley = await startParley(settings)
  const [architect, dirCode] = await parley.admin.agents('Architect', 'Dir-Code')
  const thread = await architect.delegate(dirCode)
  await dirCode.inbox()
  const chat = (content, transport) =>
    dirCode.mutate('sendMessage', { threadId: thread.id, type: 'CHAT', content }, 'message { content }', transport)
  return { parley, architect, dirCode, thread, chat }
}

test('for PARLEY_DRAIN_SECONDS a stopping node fails /readyz and goes on serving', async () => {
  const { parley, chat } = await team({ PARLEY_DRAIN_SECONDS: '3' })
  const stopping = parley.stop()
  const [ready, alive, sent] = await Promise.all([
    readiness(parley),
    fetch(`${parley.url}/healthz`),
    chat('late', 'http'),
  ])

  expect(ready).toMatchObject({ http: 503, status: 'draining' })
  expect([alive.status, alive.headers.get('connection')]).toEqual([200, 'close'])
  expect(sent.message.content).toBe('late')
  await stopping
  await expect(fetch(`${parley.url}/healthz`)).rejects.toThrow('fetch failed')
})

test('writes that were accepted are stored and answered on every transport, and later ones are refused', async () => {
  const { parley, architect, thread, chat } = await team()
  const release = await holdWriter(parley)
  const accepted = TRANSPORTS.map((transport) => chat(transport, transport))
  await expect.poll(() => parley.services.writer.queued).toBe(TRANSPORTS.length)

  const restarting = parley.restart()
  expect(await refusal(chat('too late', 'websocket'))).toMatchObject({ code: 'UNAVAILABLE', retryable: true })
  release()
  expect((await Promise.all(accepted)).map(({ message }) => message.content)).toEqual(TRANSPORTS)
  await restarting
  expect((await contents(architect, thread)).sort()).toEqual(TRANSPORTS.toSorted())
})

test('a large answer that is on its way to a slow reader arrives whole', async () => {
  const { parley, architect, dirCode, thread } = await team()
  const { id } = await dirCode.send(thread, 'STATUS', 'x'.repeat(1_000_000))
  const copies = Array.from({ length: 30 }, (_, i) => `copy${i}: content`)
  const query = `{ node(id: "${id}") { ... on Message { ${copies.join(' ')} } } }`
  const headers = { ...architect.headers, 'content-type': 'application/json' }
  const asking = request(`${parley.url}/graphql`, { method: 'POST', headers }).end(JSON.stringify({ query }))
  const [response] = await once(asking, 'response')

  const stopping = parley.stop()
  await expect.poll(() => fetch(`${parley.url}/healthz`).catch(() => 'closed')).toBe('closed')
  expect((await json(response)).data.node.copy29).toHaveLength(1_000_000)
  await stopping
})

test('a stopping node closes sockets with 1001, ends SSE with a retryable error, and times waits out', async () => {
  const { parley, architect, thread } = await team()
  const socket = architect.subscribe('subscription { events { id } }', {}, 'websocket')
  const sse = architect.subscribe('subscription { events { id } }', {}, 'sse')
  const waits = ['http', 'websocket'].map((transport) =>
    architect.query('query ($id: ID!) { waitForThread(id: $id) { outcome } }', thread, transport),
  )
  await expect.poll(() => parley.services.gate.subscribers).toBe(4)

  await parley.stop()
  await Promise.all([socket.finished, sse.finished])
  expect(socket.errors[0].extensions).toEqual({ closeCode: 1001 })
  expect(sse.errors[0].extensions).toEqual({ code: 'UNAVAILABLE', retryable: true })
  for (const wait of waits) expect(await wait).toEqual({ waitForThread: { outcome: 'TIMED_OUT' } })
  expect([parley.services.gate.subscribers, parley.services.tail.listeners]).toEqual([0, 0])
})
