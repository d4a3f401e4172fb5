import { expect, test, vi } from 'vitest'
import { Refusal } from '../../src/base/errors.js'
import { refusal } from '../support/client.js'
import { metrics } from '../support/faults.js'
import { neverAnswer, skipBackoff, startHooked, startReceiver, subscribe, verified } from '../support/webhooks.js'

/** A webhook on messages, and two messages for it. */
async function startSending(answer, settings = {}) {
  const world = await startHooked(settings)
  const receiver = await startReceiver(answer)
  const hook = await subscribe(world.admin, receiver)
  const thread = await world.architect.delegate(world.coder, 'one')
  await world.coder.send(thread, 'CHAT', 'two')
  return { ...world, receiver, hook, thread }
}

test('a failure is retried with growing waits across a restart, under one id, and order is kept', async () => {
  const { parley, clock, receiver, hook } = await startSending(500)
  const waits = [await skipBackoff(clock, hook, 1)]
  await hook.reaches({ failureCount: 2 })
  await parley.restart()
  waits.push(await skipBackoff(clock, hook, 2))
  await hook.reaches({ failureCount: 3 })
  receiver.answer = 200
  waits.push(await skipBackoff(clock, hook, 3))
  await hook.reaches({
    pendingCount: 0,
    failureCount: 0,
    nextAttemptAt: null,
    lastError: 'The receiver answered HTTP 500.',
  })

  for (const [i, most] of [5, 15, 60].entries())
    expect(waits[i]).toSatisfy((wait) => wait >= most * 0.9 && wait <= most)
  expect(receiver.contents()).toEqual(['one', 'one', 'one', 'one', 'two'])
  const distinct = (name) => new Set(receiver.requests.map(({ headers }) => headers[name])).size
  expect([distinct('webhook-id'), distinct('webhook-timestamp')]).toEqual([2, 4])
  for (const request of receiver.requests) verified(hook.secret, request)
})

test('a failure shows in the API, the log and the metrics, and the secrets in none but the first', async () => {
  const echo = (response, { path }) => response.writeHead(404).end(`Cannot POST ${path}`)
  const { parley, clock, receiver, hook } = await startSending(echo, { PARLEY_LOG_LEVEL: 'debug' })
  await hook.reaches({ failureCount: 1 })
  await clock.advance(4)

  expect(await hook.state()).toMatchObject({
    pendingCount: 2,
    lagSeconds: 4,
    failingSince: new Date(clock.now() - 4000).toISOString(),
    lastError: expect.stringMatching(/HTTP 404. It said: Cannot POST/),
  })
  expect(parley.logs.filter(({ level }) => level === 40)).toMatchObject([
    {
      workspace: 'default',
      webhook: hook.id,
      host: `127.0.0.1:${receiver.port}`,
      event: receiver.requests[0].json.data.id,
      failures: 1,
      error: 'The receiver answered HTTP 404.',
    },
  ])
  expect(await metrics(parley)).toMatchObject({
    'parley_webhook_attempts_total{outcome="retried"}': 1,
    parley_failing_webhooks: 1,
    parley_webhook_failing_seconds: 4,
  })

  receiver.answer = 200
  await hook.call('retryWebhook')
  await hook.reaches({ pendingCount: 0 })
  expect(await metrics(parley)).toMatchObject({
    'parley_webhook_attempts_total{outcome="delivered"}': 2,
    parley_failing_webhooks: 0,
  })
  for (const secret of ['hush', hook.secret.slice(6)]) expect(JSON.stringify(parley.logs)).not.toContain(secret)
})

test('an event that is refused five times is skipped, and an admin can go back to it', async () => {
  const picky = (response, { json }) => response.writeHead(json.data.message?.content === 'one' ? 422 : 200).end()
  const { clock, receiver, hook } = await startSending(picky)
  for (const count of [1, 2, 3, 4]) await skipBackoff(clock, hook, count)
  const { lastSkippedEvent } = await hook.reaches({ status: 'ACTIVE', skippedCount: 1, pendingCount: 0 })
  expect(receiver.contents()).toEqual([...Array(5).fill('one'), undefined, 'two'])
  expect(receiver.requests[5].json.type).toBe('webhook.test')

  receiver.answer = 200
  await hook.call('retryWebhook', { fromEventId: lastSkippedEvent.id })
  const ids = (await receiver.got(9)).map(({ headers }) => headers['webhook-id'])
  expect(ids.slice(7)).toEqual([ids[4], ids[6]])
})

test('a receiver that answers 400 to everything, as one with the wrong secret may, loses no event', async () => {
  const { clock, receiver, hook } = await startSending(400)
  for (const count of [1, 2, 3, 4]) await skipBackoff(clock, hook, count)
  await hook.reaches({ failureCount: 5, pendingCount: 2, lastError: expect.stringContaining('the right secret') })

  receiver.answer = 200
  await hook.call('retryWebhook')
  await hook.reaches({ pendingCount: 0, skippedCount: 0 })
  expect(receiver.contents().slice(-2)).toEqual(['one', 'two'])
})

test('any other failure skips nothing: after three days the webhook is disabled, and keeps its place', async () => {
  const { parley, clock, receiver, hook } = await startSending((response) => response.destroy())
  const waits = []
  for (let count = 1; count <= 7; count++) waits.push(await skipBackoff(clock, hook, count))
  expect(waits.at(-1)).toSatisfy((wait) => wait >= 540 && wait <= 600)
  await hook.reaches({ status: 'ACTIVE', failureCount: 8, lastError: 'The receiver cut the connection (ECONNRESET).' })
  await clock.advance(3 * 86_400)
  await hook.reaches({ status: 'DISABLED', pendingCount: 2, skippedCount: 0, nextAttemptAt: null })
  expect(await metrics(parley)).toMatchObject({ parley_disabled_webhooks: 1, parley_failing_webhooks: 0 })

  receiver.answer = 200
  await hook.call('updateWebhook', { paused: false })
  await hook.reaches({ status: 'ACTIVE', pendingCount: 0 })
  expect(receiver.contents().slice(-2)).toEqual(['one', 'two'])
})

test('410 disables it at once', async () => {
  const { hook } = await startSending(410)
  await hook.reaches({ status: 'DISABLED', failureCount: 1, pendingCount: 2 })
})

test('Retry-After is obeyed as seconds or a date, up to an hour, and ignored if it is neither', async () => {
  let retryAfter = () => '90'
  const { clock, hook } = await startSending((response) =>
    response.writeHead(429, { 'retry-after': retryAfter() }).end(),
  )
  const waits = []
  for (const next of [
    () => new Date(clock.now() + 200_000).toUTCString(),
    () => '9'.repeat(400),
    () => 'soon',
    () => '',
  ]) {
    await hook.reaches({ failureCount: waits.length + 1 })
    retryAfter = next
    waits.push(await skipBackoff(clock, hook, waits.length + 1))
  }
  expect(waits).toEqual([90, 200, 3600, expect.toSatisfy((wait) => wait >= 108 && wait <= 120)])
})

test('an admin skips the failing event, or gives a new address, and the rest follows at once', async () => {
  const { receiver, hook } = await startSending(500)
  await hook.reaches({ failureCount: 1 })
  receiver.answer = neverAnswer
  await hook.call('skipWebhookEvent')
  await receiver.got(2)
  const other = await startReceiver()
  await hook.call('updateWebhook', { url: other.url })
  await hook.reaches({ pendingCount: 0, skippedCount: 1, lastSkippedEvent: { id: receiver.requests[0].json.data.id } })
  expect([receiver.contents(), other.contents()]).toEqual([['one', 'two'], ['two']])
})

test('a silent receiver holds up no other webhook, no write and no shutdown', async () => {
  const { parley, clock, admin, coder, thread, receiver, hook } = await startSending(neverAnswer)
  const other = await startReceiver()
  await subscribe(admin, other)
  await coder.send(thread, 'CHAT', 'three')
  await Promise.all([other.got(1), receiver.got(1)])
  const testing = refusal(hook.call('testWebhook'))
  await receiver.got(2)

  // The clock stands still, so no time-out can be what lets this finish.
  await parley.restart()
  expect(await testing).toMatchObject({ code: 'UNAVAILABLE' })
  const [first, , repeat] = await receiver.got(3)
  expect(repeat.headers['webhook-id']).toBe(first.headers['webhook-id'])
  await clock.advance(15)
  await hook.reaches({ failureCount: 1, lastError: 'The receiver did not answer within 15 s.' })
})

test('a reply that never ends is cut, and counts by its status', async () => {
  const { clock, receiver, hook } = await startSending((response) => response.writeHead(500).write('x'.repeat(100_000)))
  const { lastError } = await hook.reaches({ failureCount: 1 })
  expect(lastError).toBe(`The receiver answered HTTP 500. It said: ${'x'.repeat(200)}`)
  await expect.poll(() => receiver.requests[0].response.destroyed).toBe(true)

  receiver.answer = (response) => response.writeHead(200).write('x'.repeat(100_000))
  await skipBackoff(clock, hook, 1)
  await hook.reaches({ pendingCount: 0 })
})

test.for([
  ['is not HTTP', 'hello\r\n\r\n'],
  ['switches protocols', 'HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: other\r\n\r\n'],
])('a reply that %s is a failure', async ([, reply]) => {
  const { hook } = await startSending((response) => response.socket.write(reply))
  await hook.reaches({ failureCount: 1, lastError: expect.stringContaining('The request failed') })
})

test('a kept connection that the receiver drops is no failure', async () => {
  const used = new Set()
  const { receiver, hook } = await startSending((response) =>
    used.has(response.socket) ? response.destroy() : used.add(response.socket) && response.end(),
  )
  await hook.reaches({ pendingCount: 0, lastError: null })
  expect(receiver.connections).toBe(2)
})

test('while nothing can be written, an event that was delivered is not sent over and over', async () => {
  const { parley, clock, receiver, hook } = await startSending(neverAnswer)
  const [{ response }] = await receiver.got(1)
  const submit = vi.spyOn(parley.services.writer, 'submit').mockRejectedValue(new Refusal('STORAGE_FULL', 'Full.'))
  receiver.answer = 200
  response.end()
  for (const tries of [1, 2, 3]) {
    await expect.poll(() => submit.mock.calls.length).toBeGreaterThanOrEqual(tries)
    await clock.advance(2)
  }
  submit.mockRestore()
  await clock.advance(2)
  await hook.reaches({ pendingCount: 0 })
  expect(receiver.contents()).toEqual(['one', 'two'])
})

test('events that match nothing cost one write in five thousand', async () => {
  const { parley, admin, architect, coder } = await startHooked()
  const receiver = await startReceiver()
  const hook = await subscribe(admin, receiver, { kinds: ['ASK_ESCALATED'] })
  const stored = async () => (await parley.services.reader.webhook.findUnique({ where: { id: hook.id } })).position
  const start = await stored()
  const thread = await architect.delegate(coder)
  const messages = Array(500).fill({ threadId: thread.id, type: 'STATUS', content: '' })
  const positions = new Set()
  for (let batch = 0; batch < 11; batch++) {
    await coder.mutate('sendMessages', { messages })
    positions.add(await stored())
  }
  await expect.poll(stored).toBeGreaterThanOrEqual(5000n)
  expect(positions.add(await stored())).toEqual(new Set([start, await stored()]))
  expect(receiver.connections).toBe(0)
})
