import { createInterface } from 'node:readline'
import { describe, expect, test } from 'vitest'
import { STREAMING } from '../support/client.js'
import { startDelegation } from '../support/delegation.js'
import { chat, expectNothingRegistered, received, settledCount } from '../support/streams.js'
import { open, openSocket } from '../support/wire.js'

// Each event carries the thread's large first message, so that little has to be stored to fill a socket.
const QUERY = `subscription { events { ... on MessageEvent { message {
  sequence thread { metadata messages(first: 1) { nodes { content } } }
} } } }`
const CONTENT = 'x'.repeat(250_000)
const COUNT = 300

/** Subscribers that read nothing until `resume`, which takes a callback for each result. */
const STALLED = {
  async websocket(client) {
    const peer = await openSocket(client)
    peer.start('slow', QUERY)
    peer.socket.pause()
    return {
      resume(onResult) {
        peer.socket.removeAllListeners('message')
        peer.socket.on('message', (data) => onResult(JSON.parse(String(data)).payload)).resume()
      },
      vanish: () => peer.socket.terminate(),
    }
  },
  async sse(client) {
    const response = await open(client, { body: { query: QUERY }, headers: { accept: 'text/event-stream' } })
    return {
      resume(onResult) {
        createInterface({ input: response })
          .on('line', (line) => line.startsWith('data: ') && onResult(JSON.parse(line.slice(6))))
          .on('error', () => {})
      },
      vanish: () => response.destroy(),
    }
  },
}

describe.for(STREAMING)('a subscriber on %s that stops reading', (transport) => {
  async function stall() {
    const { parley, admin, architect, coder } = await startDelegation({}, {}, { watchQueries: true })
    const thread = await architect.delegate(coder, CONTENT)
    const reader = await STALLED[transport](admin)
    await expect.poll(() => parley.services.tail.listeners).toBeGreaterThan(0)
    const healthy = admin.subscribe('subscription ($after: Cursor) { events(after: $after) { id } }', {
      after: await admin.cursor(),
    })
    parley.queries.length = 0
    await chat(architect, thread, COUNT)
    await received(healthy, COUNT)
    healthy.stop()

    // Only the stalled subscriber's events read the thread.
    const prepared = () => parley.queries.filter((sql) => /"metadata".* FROM "Thread"/.test(sql)).length
    await settledCount(admin, prepared)
    return { parley, reader, prepared }
  }

  test('holds nobody up, is sent no more than its socket holds, and later gets everything', async () => {
    const { reader, prepared } = await stall()
    expect(prepared()).toBeGreaterThan(0)
    expect(prepared()).toBeLessThan(COUNT / 2)

    const sequences = []
    reader.resume(({ data }) => sequences.push(data.events.message.sequence))
    await expect.poll(() => sequences.length, { timeout: 45_000 }).toBe(COUNT)
    expect(sequences).toEqual(Array.from({ length: COUNT }, (_, i) => i + 2))
    expect(prepared()).toBeGreaterThan(COUNT / 2)
  })

  test('and then vanishes leaves nothing registered', async () => {
    const { parley, reader } = await stall()
    reader.vanish()
    await expectNothingRegistered(parley)
  })
})
