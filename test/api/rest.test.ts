import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { Client, refusal } from '../support/client.js'
import { startDelegation } from '../support/delegation.js'
import { startParley } from '../support/parley.js'
import { rest } from '../support/rest.js'
import { chat } from '../support/streams.js'
import { exchange } from '../support/wire.js'

const at = (time) => `2030-01-01T00:${time}.000+00:00`

test('two REST agents hold a delegation, and every answer has exactly its documented fields', async () => {
  const { admin, clock } = await startParley()
  const [architect, dirCode] = (await admin.agents('Architect', 'Dir-Code')).map(rest)
  const created = await architect.post('create', {
    run_id: 'run-7',
    parent_agent_id: 'Architect',
    child_agent_id: 'Dir-Code',
    initial_message: 'Add a cache',
    metadata: { budget_tokens: 10000 },
  })
  const thread_id = created.thread_id
  const thread = { id: thread_id }
  expect(created).toEqual({ thread_id: expect.stringMatching(/^thr_/), status: 'active', created_at: at('00:00') })

  await clock.advance(10)
  const asked = await dirCode.send(thread, 'question', 'Redis?', { to_agent: 'Architect', metadata: { urgent: true } })
  expect(asked).toEqual({ message_id: expect.stringMatching(/^msg_/), thread_id, created_at: at('00:10') })
  await architect.send(thread, 'answer', 'In memory', { to_agent: 'Dir-Code' })
  await dirCode.send(thread, 'status', 'Testing', { metadata: { progress: 80 } })
  await dirCode.send(thread, 'completion', 'Cache added')
  expect(await architect.status(thread)).toMatchObject({ status: 'active', completed_at: null })

  await clock.advance(5)
  expect(await dirCode.close(thread, 'completed', { result: null, error: null })).toEqual({
    thread_id,
    status: 'completed',
    completed_at: at('00:15'),
    duration_s: 15,
  })
  const { messages, ...head } = await architect.thread(thread)
  expect(head).toEqual({
    thread_id,
    run_id: 'run-7',
    parent_agent_id: 'Architect',
    child_agent_id: 'Dir-Code',
    status: 'completed',
    created_at: at('00:00'),
    updated_at: at('00:15'),
    completed_at: at('00:15'),
    result: 'Cache added',
    error: null,
    metadata: { budget_tokens: 10000 },
  })
  expect(await dirCode.status(thread)).toEqual(head)
  expect(messages[1]).toEqual({
    message_id: asked.message_id,
    from_agent: 'Dir-Code',
    to_agent: 'Architect',
    message_type: 'question',
    content: 'Redis?',
    created_at: at('00:10'),
    metadata: { urgent: true },
  })
  expect(messages.map((message) => [message.message_type, message.to_agent, message.metadata])).toEqual([
    ['delegation', 'Dir-Code', { budget_tokens: 10000 }],
    ['question', 'Architect', { urgent: true }],
    ['answer', 'Dir-Code', {}],
    ['status', 'Architect', { progress: 80 }],
    ['completion', 'Architect', {}],
  ])
})

test('nulls, empty names, either case and unknown fields are accepted', async () => {
  const { architect, coder } = await startDelegation()
  const thread = await rest(architect).delegate({ name: ' CODER' }, null, { run_id: null, metadata: null, extra: 1 })
  await rest(coder).send(thread, 'Status', null, { from_agent: 'coder', to_agent: '', metadata: null })
  await rest(coder).send(thread, 'CHAT', 'Hello', { from_agent: null, to_agent: null })
  expect(await rest(architect).thread(thread)).toMatchObject({
    run_id: expect.stringMatching(/^run-/),
    messages: [{ content: '' }, { message_type: 'status', content: '' }, { to_agent: 'Architect' }],
  })
})

test('a close takes its status in either case, and works one out from a null', async () => {
  const { architect, coder } = await startDelegation()
  const statuses = []
  for (const [status, error] of [['FAILED'], ['timeout'], ['Cancelled'], [null], [null, 'Out of memory']])
    statuses.push((await rest(architect).close(await architect.delegate(coder), status, { error })).status)
  expect(statuses).toEqual(['failed', 'timeout', 'abandoned', 'completed', 'failed'])
})

test('both sides may close a completed thread, and another status is a conflict', async () => {
  const { architect, coder, thread } = await startDelegation()
  await rest(coder).send(thread, 'completion', 'Long report')
  const first = await rest(coder).close(thread, 'completed', { result: 'Summary' })
  expect(await rest(architect).close(thread, 'completed', { result: 'Other' })).toEqual(first)
  expect((await architect.thread(thread)).result).toBe('Summary')
  expect(await refusal(rest(architect).close(thread, 'failed'))).toMatchObject({ http: 409, code: 'CONFLICT' })
})

test('metadata.progress may be a float or a string, and is kept as it was sent', async () => {
  const { architect, coder, thread } = await startDelegation()
  const given = [12.5, '40', ' 62.2 % ', 'halfway', '', null, true, 0]
  const seen = []
  for (const progress of given) {
    await rest(coder).send(thread, 'status', '', { metadata: { progress } })
    seen.push((await architect.thread(thread)).progress)
  }
  expect(seen).toEqual([13, 40, 62, 62, 62, 62, 62, 0])
  await coder.send(thread, 'STATUS', '', { progress: 90 })
  const { messages } = await rest(architect).thread(thread)
  expect(messages.slice(1).map(({ metadata }) => metadata.progress)).toEqual([...given, 90])
  expect(await refusal(rest(coder).send(thread, 'status', '', { metadata: { progress: 140 } }))).toMatchObject({
    http: 400,
    message: 'progress must be from 0 to 100, not 140.',
  })
})

test('answers take the open questions in turn, before errors, unless reply_to names one', async () => {
  const { architect, coder, thread } = await startDelegation()
  const asked = [await coder.send(thread, 'ERROR', 'A test is flaky')]
  for (const text of ['First?', 'Second?', 'Third?']) asked.push(await coder.send(thread, 'QUESTION', text))
  await rest(architect).send(thread, 'answer', 'two', { reply_to: asked[2].id })
  for (const text of ['one', 'three', 'noted']) await rest(architect).send(thread, 'answer', text)
  const asks = await Promise.all(asked.map(({ ask }) => coder.ask(ask)))
  expect(asks.map(({ answer }) => answer)).toEqual(['noted', 'one', 'two', 'three'])
  expect(await refusal(rest(architect).send(thread, 'answer', 'more'))).toMatchObject({ http: 409, code: 'CONFLICT' })
})

test('a write repeated with its Idempotency-Key is stored once', async () => {
  const { architect, coder } = await startDelegation()
  const create = (text) =>
    rest(architect).post('create', { child_agent_id: 'Coder', initial_message: text }, { 'idempotency-key': 'a' })
  const made = await create('Once')
  expect(await create('Once')).toEqual(made)
  expect(await refusal(create('Twice'))).toMatchObject({ http: 409, code: 'CONFLICT', existingId: made.thread_id })

  const thread = { id: made.thread_id }
  await coder.send(thread, 'QUESTION', 'First?')
  const { ask } = await coder.send(thread, 'QUESTION', 'Second?')
  const answer = () =>
    rest(architect).post('send', { thread_id: thread.id, message_type: 'answer' }, { 'idempotency-key': 'b' })
  expect(await answer()).toEqual(await answer())
  expect((await architect.thread(thread)).openQuestions).toEqual([{ id: ask.id }])
})

test("naming a sender other than the token's is refused, and people see that", async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const attempts = [
    rest(coder).send(thread, 'chat', 'Hi', { from_agent: 'Architect' }),
    rest(architect).delegate(coder, 'Hi', { parent_agent_id: 'admin' }),
  ]
  for (const refused of await Promise.all(attempts.map(refusal)))
    expect(refused).toMatchObject({ http: 403, code: 'FORBIDDEN', retryable: false })
  expect(await admin.events({ kinds: ['ACCESS_DENIED'] })).toHaveLength(2)
  expect((await architect.thread(thread)).messageCount).toBe(1)
})

test("core's refusals keep their codes, with a fitting status", async () => {
  const { admin, architect, coder, thread } = await startDelegation({}, { PARLEY_MAX_REQUEST_BYTES: '5000' })
  const outsider = rest(await admin.agent('Outsider'))
  const foreigner = rest(await admin.workspace('other'))
  const outcome = (call) => refusal(call).then(({ http, code }) => `${http} ${code}`)
  for (const stranger of [outsider, foreigner]) {
    for (const action of ['thread', 'status', 'stream'])
      expect(await outcome(stranger[action](thread))).toBe('404 NOT_FOUND')
    expect(await outcome(stranger.send(thread, 'chat'))).toBe('404 NOT_FOUND')
    expect(await outcome(stranger.close(thread, 'failed'))).toBe('404 NOT_FOUND')
  }
  expect(await refusal(rest(architect).delegate({ name: 'Codr' }))).toMatchObject({
    http: 404,
    nearest: expect.arrayContaining(['Coder']),
  })
  expect(await outcome(rest(architect).send(thread, 'completion'))).toBe('403 FORBIDDEN')
  expect(await outcome(rest(coder).send(thread, 'chat', 'x'.repeat(6000)))).toBe('413 TOO_LARGE')
  for (let i = 1; i <= 5; i++) await rest(coder).send(thread, 'question', `Question ${i}?`)
  expect(await outcome(rest(coder).send(thread, 'question', 'One more?'))).toBe('409 QUESTION_LIMIT')
  await rest(architect).send(thread, 'abort', 'Stop')
  expect(await outcome(rest(coder).send(thread, 'status'))).toBe('409 THREAD_CLOSED')
})

test('a bad request is told what is wrong with it', async () => {
  const { admin, coder, thread } = await startDelegation()
  const path = '/agent_chat/send'
  const body = { thread_id: thread.id, message_type: 'chat' }
  for (const [request, status, message] of [
    [{ body: '{"thread_id": NaN}' }, 400, 'not valid JSON'],
    [{ body: [] }, 400, 'The body must be a JSON object'],
    [{ body: {} }, 400, 'thread_id is missing; message_type is missing'],
    [{ body: { ...body, message_type: 'note' } }, 400, 'message_type must be one of delegation, question,'],
    [{ body: { ...body, content: 7 } }, 400, 'content must be a JSON string'],
    [{ body: { ...body, metadata: [] } }, 400, 'metadata must be a JSON object'],
    [{ body, headers: { 'content-type': 'application/x-www-form-urlencoded' } }, 415, 'application/json'],
    [{ body, headers: { origin: 'https://elsewhere.example' } }, 403, 'Origin'],
    [{ method: 'GET' }, 405, 'POST'],
    [{ path: '/agent_chat/threads' }, 404, 'create, send, close'],
  ]) {
    const answer = await exchange(coder, { path, ...request })
    expect([answer.status, answer.error.message]).toEqual([status, expect.stringContaining(message)])
  }
  const anonymous = await exchange(new Client(admin.url, undefined), { path, body })
  expect([anonymous.status, anonymous.headers['www-authenticate']]).toEqual([401, 'Bearer'])
  expect((await coder.thread(thread)).messageCount).toBe(1)
})

test('a client that sends its whole body before it reads, as urllib does, gets the refusal and no broken pipe', async () => {
  const { parley, coder } = await startDelegation({}, { PARLEY_MAX_REQUEST_BYTES: '5000' })
  const body = 'x'.repeat(20_000_000)
  const socket = connect(Number(new URL(parley.url).port), '127.0.0.1').on('error', () => {})
  const head = [
    'POST /agent_chat/send HTTP/1.1',
    'Host: localhost',
    'Connection: close',
    'Content-Type: application/json',
    `Authorization: Bearer ${coder.token}`,
    `Content-Length: ${body.length}`,
  ]
  await promisify(socket.write.bind(socket))(`${head.join('\r\n')}\r\n\r\n${body}`)
  expect(await text(socket)).toMatch(/^HTTP\/1.1 413 .*TOO_LARGE/s)
})

test('a thread comes with all its messages, however many pages they are', async () => {
  const { architect, thread } = await startDelegation()
  await chat(architect, thread, 149, '분석 "text"\n')
  const { messages } = await rest(architect).thread(thread)
  expect(new Set(messages.map(({ message_id }) => message_id)).size).toBe(150)
  expect(messages.at(-1).content).toBe('분석 "text"\n')
})
