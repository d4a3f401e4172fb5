import { expect, test } from 'vitest'
import { Client, refusal } from '../support/client.js'
import { mcp } from '../support/mcp.js'
import { startParley } from '../support/parley.js'

const calling = (name, input = {}, id = 1) => ({
  jsonrpc: '2.0',
  id,
  method: 'tools/call',
  params: { name, arguments: input },
})

function post(actor, body, headers = {}, signal?) {
  return fetch(`${actor.url()}/mcp`, {
    method: 'POST',
    headers: {
      ...actor.headers,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
    body: typeof body === 'string' ? body : JSON.stringify(body),
    signal,
  })
}

test('a request is checked as on every door: token, Origin, media type, size and form', async () => {
  const { url, admin } = await startParley({ PARLEY_MAX_REQUEST_BYTES: '100000' })
  const inbox = calling('inbox')
  const nested = JSON.stringify(calling('delegate', { arguments: 0 })).replace(
    ':0',
    `:${'['.repeat(2e4)}${']'.repeat(2e4)}`,
  )
  const responses = await Promise.all([
    post(new Client(() => url, undefined), inbox),
    post(admin, inbox, { origin: 'https://elsewhere.example' }),
    post(admin, inbox, { 'content-type': 'text/plain' }),
    post(admin, calling('read', { id: 'x'.repeat(100_000) })),
    post(admin, nested),
    post(admin, '{"jsonrpc":'),
    post(admin, 'null'),
    post(admin, { hello: 1 }),
    fetch(`${url}/mcp`, { headers: admin.headers }),
    fetch(`${url}/mcp/sse`, { headers: admin.headers }),
  ])
  expect(responses.map(({ status }) => status)).toEqual([401, 403, 415, 413, 413, 400, 400, 400, 405, 404])
  expect(responses[0].headers.get('www-authenticate')).toBe('Bearer')
  expect(await responses[0].json()).toMatchObject({ jsonrpc: '2.0', error: { data: { code: 'UNAUTHENTICATED' } } })
})

test("a body that is not JSON gets JSON-RPC's parse error, and JSON that is no request does not", async () => {
  const { admin } = await startParley()
  const replyTo = async (body: string) => (await post(admin, body)).json()
  for (const body of ['{"jsonrpc":', ''])
    expect(await replyTo(body)).toMatchObject({
      id: null,
      error: { code: -32700, message: expect.stringContaining('not valid JSON') },
    })
  expect(await replyTo('{"hello":1}')).toMatchObject({ error: { code: -32600 } })
})

test("core's limits hold, and each call of a batch counts against the rate", async () => {
  const { admin, clock } = await startParley({
    PARLEY_MAX_OPERATIONS_PER_SECOND: '10',
    PARLEY_MAX_CONTENT_BYTES: '100',
  })
  const [editor, writer] = await admin.agents('Editor', 'Writer')
  const { id: threadId } = await editor.delegate(writer, 'Build it', { maxQuestions: 0 })
  const child = mcp(writer)
  expect((await refusal(child.call('complete', { threadId, result: 'x'.repeat(101) }))).code).toBe('TOO_LARGE')
  expect((await refusal(child.call('ask_parent', { threadId, question: 'Why?' }))).code).toBe('QUESTION_LIMIT')

  await clock.advance(1)
  const batch = (length) => Array.from({ length }, (_, id) => calling('inbox', {}, id))
  expect((await (await post(writer, batch(6))).text()).match(/"result"/g)).toHaveLength(6)
  expect((await post(writer, batch(6))).status).toBe(429)
})

test('a message with an Idempotency-Key is stored once, and one without as often as it is sent', async () => {
  const { admin } = await startParley()
  const thread = await admin.delegate(await admin.agent('Writer'))
  const message = calling('send_message', { threadId: thread.id, content: 'Go on' })
  for (const headers of [{ 'idempotency-key': 'k' }, { 'idempotency-key': 'k' }, {}, {}])
    await (await post(admin, message, headers)).text()
  expect((await admin.thread(thread)).messageCount).toBe(4)
})

test('a wait ends when its client leaves, its token is revoked, or its node stops', async () => {
  const server = await startParley()
  const { admin, clock } = server
  const [editor, writer] = await admin.agents('Editor', 'Writer')
  const waiting = (expected = true) => expect.poll(() => clock.hasTimerIn(24)).toBe(expected)
  const leaving = new AbortController()
  post(writer, calling('inbox', { waitSeconds: 24 }), {}, leaving.signal).catch(() => {})
  await waiting()
  leaving.abort()
  await waiting(false)
  expect(server.services.gate.subscribers).toBe(0)

  const child = mcp(writer)
  const revoked = refusal(child.call('inbox', { waitSeconds: 24 }))
  await waiting()
  await admin.mutate('retireAgent', { name: 'Writer' })
  expect(await revoked).toMatchObject({ code: 'UNAUTHENTICATED', inbox: undefined })
  expect(await refusal(child.call('inbox'))).toMatchObject({ code: 'UNAUTHENTICATED', status: 401 })

  const consulting = mcp(editor).call('consult', { question: 'Anybody?' })
  await waiting()
  await server.stop()
  expect((await consulting).summary).toMatch(/^NO ANSWER YET.*Call wait/)
})
