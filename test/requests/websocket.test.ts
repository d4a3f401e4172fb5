import { expect, test } from 'vitest'
import { startDelegation } from '../support/delegation.js'
import { startParley } from '../support/parley.js'
import { expectNothingRegistered } from '../support/streams.js'
import { handshake, openSocket } from '../support/wire.js'

const EVENTS = 'subscription { events { kind } }'
const WAIT = 'query ($id: ID!) { waitForThread(id: $id) { __typename } }'
const REGISTER = 'mutation { registerAgent(input: { name: "Intruder" }) { token } }'

test('a frame that cannot run gets a coded error, and the rest of the socket goes on', async () => {
  const { admin, services } = await startParley({ PARLEY_MAX_REQUEST_BYTES: '2000' })
  const peer = await openSocket(admin)
  peer.start('watch', EVENTS)
  await expect.poll(() => services.tail.listeners).toBeGreaterThan(0)

  const subscribe = (id, payload) => ({ id, type: 'subscribe', payload })
  for (const [frame, id, code, advice] of [
    ['hello', 'invalid', 'INVALID_INPUT', /not valid JSON/],
    ['null', 'invalid', 'INVALID_INPUT', /type, id and payload/],
    ['{"id":"cut","type":"subscribe","payl', 'cut', 'INVALID_INPUT', /not valid JSON/],
    [{ id: 'old', type: 'start' }, 'old', 'INVALID_INPUT', /graphql-transport-ws/],
    [{ id: 'echo', type: 'next', payload: {} }, 'echo', 'INVALID_INPUT', /a client may send/],
    [subscribe(7, { query: REGISTER }), 'invalid', 'INVALID_INPUT', /type, id and payload/],
    [subscribe('number', { query: 7 }), 'number', 'INVALID_INPUT', /as a string/],
    [subscribe('list', { query: REGISTER, variables: [] }), 'list', 'INVALID_INPUT', /"variables"/],
    [subscribe('large', { query: REGISTER.padEnd(2000) }), 'large', 'TOO_LARGE', /2000 bytes/],
  ]) {
    peer.send(frame)
    expect((await peer.frame(id, 'error')).payload).toMatchObject([
      { message: expect.stringMatching(advice), extensions: { code, retryable: false } },
    ])
    peer.frames.length = 0
  }

  expect(await admin.events()).toEqual([])
  await admin.agent('Coder')
  expect((await peer.frame('watch', 'next')).payload.data.events.kind).toBe('AGENT_REGISTERED')
})

test('a frame far past the limit closes its socket as too big, unread', async () => {
  const { admin } = await startParley({ PARLEY_MAX_REQUEST_BYTES: '2000' })
  const peer = await openSocket(admin)
  peer.start('vast', REGISTER.padEnd(5000))
  expect(await peer.closed).toBe(1009)
  expect(await admin.events()).toEqual([])
})

test('a socket to another path is told where the API is', async () => {
  const { admin } = await startParley()
  expect(await handshake(admin, {}, '/ws')).toMatchObject({ status: 404, error: { code: 'NOT_FOUND' } })
})

test('a socket at its limit refuses one more subscription, still answers queries, and has room when one ends', async () => {
  const { admin, services } = await startParley({ PARLEY_MAX_SUBSCRIPTIONS: '3' })
  const peer = await openSocket(admin)
  for (const id of ['1', '2', '3', '4']) peer.start(id, EVENTS)
  peer.start('me', '{ me { name } }')
  expect((await peer.frame('4', 'error')).payload).toMatchObject([
    { message: expect.stringContaining('open another socket'), extensions: { code: 'TOO_LARGE' } },
  ])
  expect((await peer.frame('me', 'next')).payload.data.me.name).toBe('admin')
  await expect.poll(() => services.gate.subscribers).toBe(3)

  peer.send({ id: '1', type: 'complete' })
  peer.start('5', 'subscription ($after: Cursor) { events(after: $after) { kind } }', { after: await admin.cursor() })
  await admin.agent('Coder')
  await peer.frame('5', 'next')
  expect(services.gate.subscribers).toBe(3)
})

test('waits on one socket are limited too, as something to try again', async () => {
  const { architect, thread } = await startDelegation({}, { PARLEY_MAX_SUBSCRIPTIONS: '2' })
  const peer = await openSocket(architect)
  for (const id of ['1', '2', '3']) peer.start(id, WAIT, thread)
  expect((await peer.frame('3', 'error')).payload[0].extensions).toEqual({ code: 'RATE_LIMITED', retryable: true })
  expect(peer.frames).toHaveLength(1)
})

test('a wait that its client cancels is let go', async () => {
  const { parley, architect, thread } = await startDelegation()
  const peer = await openSocket(architect)
  peer.start('wait', WAIT, thread)
  await expect.poll(() => parley.services.gate.subscribers).toBe(1)
  peer.send({ id: 'wait', type: 'complete' })
  await expectNothingRegistered(parley)
})

test('subscriptions that are cancelled as they start leave nothing registered', async () => {
  const { parley, architect, thread } = await startDelegation()
  const peer = await openSocket(architect)
  for (let i = 0; i < 30; i++) {
    const query = `subscription { threadEvents(threadId: "${thread.id}") { kind } }`
    peer.start(`s${i}`, query.padEnd(i * 500))
    peer.send({ id: `s${i}`, type: 'complete' })
  }
  peer.start('last', `{ thread(id: "${thread.id}") { id } }`)
  await peer.frame('last', 'complete')
  await expectNothingRegistered(parley)
})

test("the upgrade's Authorization header signs a socket in, unless its connectionParams have a token", async () => {
  const { admin } = await startParley()
  const coder = await admin.agent('Coder')
  const nameOn = async (headers) => {
    const socket = await openSocket({ url: admin.url, headers }, admin.headers)
    socket.start('1', '{ me { name } }')
    return (await socket.frame('1', 'next')).payload.data.me.name
  }
  expect([await nameOn({}), await nameOn(coder.headers)]).toEqual(['admin', 'Coder'])
})
