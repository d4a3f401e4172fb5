import { expect, test } from 'vitest'
import { Client, refusal } from '../support/client.js'
import { startDelegation } from '../support/delegation.js'
import { rest } from '../support/rest.js'
import { chat, expectNothingRegistered, received, settledCount } from '../support/streams.js'

const names = (stream) => stream.values.map(({ event }) => event)

test('a stream replays the thread, follows it, and ends with its result', async () => {
  const { parley, architect, coder, thread } = await startDelegation()
  await rest(coder).send(thread, 'status', 'Planning\n\nevent: complete', { metadata: { progress: 12.5 } })
  const stream = await rest(architect).stream(thread)
  await received(stream, 2)
  await coder.send(thread, 'QUESTION', 'Redis?')
  await architect.send(thread, 'ANSWER', 'No')
  await coder.send(thread, 'STATUS', 'Still here')
  await rest(coder).send(thread, 'completion', 'Done')
  await rest(coder).close(thread, 'completed')
  await stream.finished

  const { messages } = await rest(architect).thread(thread)
  expect(stream.headers['content-type']).toBe('text/event-stream; charset=utf-8')
  expect(stream.values.map(({ event, data }) => [event, data])).toEqual([
    ['delegation', messages[0]],
    ['status', { message: 'Planning\n\nevent: complete', progress: 12.5 }],
    ['question', messages[2]],
    ['answer', messages[3]],
    ['status', { message: 'Still here', progress: null }],
    ['completion', messages[5]],
    ['complete', { result: 'Done' }],
  ])
  await expectNothingRegistered(parley)
})

test('a question that expires or is withdrawn gets an event, and one that ends with its thread gets none', async () => {
  const { parley, architect, coder, thread } = await startDelegation()
  const stream = await rest(coder).stream(thread)
  const first = await coder.send(thread, 'QUESTION', 'Redis?', { ask: { expireAfterSeconds: 5, defaultAnswer: 'No' } })
  await parley.clock.advance(6)
  const second = await coder.send(thread, 'QUESTION', 'Postgres?')
  await coder.mutate('cancelAsk', { askId: (await coder.thread(thread)).openQuestions[0].id })
  await parley.clock.advance(1)
  await coder.send(thread, 'QUESTION', 'Files?')
  await architect.close(thread, 'ABANDONED')
  await stream.finished
  expect(names(stream).join()).toBe('delegation,question,unanswered,question,unanswered,question,error')
  expect([stream.values[2].data, stream.values[4].data]).toEqual([
    { message_id: first.id, status: 'expired', default_answer: 'No' },
    { message_id: second.id, status: 'cancelled', default_answer: null },
  ])
})

test("any other close ends it with an error, which a child's error message can be told from", async () => {
  const { parley, architect, coder, thread } = await startDelegation()
  const stream = await rest(architect).stream(thread)
  await coder.send(thread, 'ERROR', 'The build broke')
  await parley.clock.advance(25 * 3600)
  await stream.finished
  expect(stream.values.slice(1).map(({ event, data }) => [event, data])).toEqual([
    ['error', expect.objectContaining({ status: 'active', error: 'The build broke', message_type: 'error' })],
    ['error', { status: 'timeout', error: (await architect.thread(thread)).error }],
  ])
})

test('Last-Event-ID resumes after any event, and past the end gives the ending again', async () => {
  const { architect, coder, thread } = await startDelegation()
  await chat(architect, thread, 2)
  await coder.send(thread, 'COMPLETION', 'Done')
  const read = async (after?) => {
    const stream = await rest(architect).stream(thread, { after })
    await stream.finished
    return stream.values
  }
  const all = await read()
  expect(all).toHaveLength(5)
  for (const [i, { id }] of all.entries()) expect(await read(id)).toEqual(all.slice(Math.min(i + 1, 4)))
  expect(await refusal(read('3'))).toMatchObject({ http: 400, code: 'INVALID_INPUT' })
  expect(await refusal(read('3.0000000000'))).toMatchObject({ http: 410, code: 'CURSOR_EXPIRED' })
})

test('a quiet stream is kept alive, and one whose client has gone leaves nothing behind', async () => {
  const { parley, architect, thread } = await startDelegation()
  const stream = await rest(architect).stream(thread)
  await received(stream, 1)
  await parley.clock.advance(15)
  await parley.clock.advance(15)
  await expect.poll(() => stream.comments).toEqual(['keep-alive', 'keep-alive'])
  stream.stop()
  await expectNothingRegistered(parley)
  await expect.poll(() => parley.clock.hasTimerIn(15)).toBe(false)
})

test('a stopping node interrupts a stream without ending its thread, and the stream resumes', async () => {
  const { parley, architect, coder, thread } = await startDelegation()
  const before = await rest(architect).stream(thread)
  const [{ id }] = await received(before, 1)
  await parley.restart()
  await before.finished
  expect(before.values.slice(1)).toEqual([
    { event: 'interrupted', data: { code: 'UNAVAILABLE', retryable: true, message: expect.any(String) } },
  ])

  await coder.send(thread, 'COMPLETION', 'Done')
  const after = await rest(architect).stream(thread, { after: id })
  await after.finished
  expect(names(after)).toEqual(['completion', 'complete'])
})

test('a stream is interrupted when its token is revoked, or its agent is taken off the thread', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const { token, details } = await admin.mutate('issueToken', { actor: 'Architect' }, 'token details { id }')
  const streams = [await rest(new Client(admin.url, token)).stream(thread), await rest(coder).stream(thread)]
  for (const stream of streams) await received(stream, 1)
  await admin.mutate('revokeToken', { tokenId: details.id })
  await admin.agent('Other')
  await architect.mutate('reassignThread', { threadId: thread.id, child: 'Other' })
  await Promise.all(streams.map(({ finished }) => finished))
  expect(streams.map(({ values }) => values.slice(1))).toMatchObject([
    [{ event: 'interrupted', data: { code: 'UNAUTHENTICATED', retryable: false } }],
    [{ event: 'interrupted', data: { code: 'NOT_FOUND', retryable: false } }],
  ])
})

test('a reader that stalls is sent no more than its socket holds, and later gets everything', async () => {
  const { parley, admin, architect, coder, thread } = await startDelegation({}, {}, { watchQueries: true })
  for (let i = 0; i < 4; i++) await chat(architect, thread, 15, 'x'.repeat(400_000))
  await coder.send(thread, 'COMPLETION', 'Done')
  parley.queries.length = 0
  const stream = await rest(architect).stream(thread, { paused: true })
  const prepared = () => parley.queries.filter((sql) => /"content".* FROM "Message"/.test(sql)).length
  const before = await settledCount(admin, prepared)
  expect(before).toBeGreaterThan(0)
  expect(before).toBeLessThan(40)

  stream.read()
  await stream.finished
  expect(names(stream)).toEqual(['delegation', ...Array(60).fill('chat'), 'completion', 'complete'])
})
