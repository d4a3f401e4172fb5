import { expect } from 'vitest'

/** Subscribes, and resolves once the server is listening on the subscriber's behalf. */
export async function listen({ services }, client, query, variables, transport) {
  const before = services.tail.listeners
  const stream = client.subscribe(query, variables, transport)
  await expect.poll(() => services.tail.listeners).toBeGreaterThan(before)
  return stream
}

/** The stream's values, once there are at least this many. */
export async function received(stream, count: number) {
  await expect.poll(() => stream.errors ?? stream.values.length >= count, { timeout: 40_000 }).toBe(true)
  return stream.values
}

/** A count of the server's work for a reader that has stalled, once it has stood still through 20 of a client's reads. */
export async function settledCount(client, count: () => number) {
  let before
  do {
    before = count()
    for (let i = 0; i < 20; i++) await client.cursor()
  } while (count() !== before)
  return before
}

/** The code of the error that a stream ends with. */
export async function endingOf(stream) {
  await stream.finished
  return stream.errors?.[0].extensions.code
}

export function expectNothingRegistered({ services }) {
  return expect
    .poll(() => ({ subscribers: services.gate.subscribers, listeners: services.tail.listeners }))
    .toEqual({ subscribers: 0, listeners: 0 })
}

/** Sends many CHAT messages in one request. */
export function chat(sender, thread, count: number, content = 'More') {
  return sender.mutate('sendMessages', {
    messages: Array.from({ length: count }, () => ({ threadId: thread.id, type: 'CHAT', content })),
  })
}
