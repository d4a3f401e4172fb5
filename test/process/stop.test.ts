import { expect, test } from 'vitest'
import { ApiError, STREAMING } from '../support/client.js'
import { spawnParley } from '../support/process.js'
import { received } from '../support/streams.js'
import { openSocket } from '../support/wire.js'

test.for(['SIGINT', 'SIGTERM'])('%s stops a server cleanly while subscriptions are open', async (signal) => {
  const parley = await spawnParley()
  const [architect, coder] = await parley.admin.agents('Architect', 'Coder')
  await architect.delegate(coder)
  const streams = STREAMING.map((transport) => coder.subscribe('subscription { inbox { id } }', {}, transport))
  await Promise.all(streams.map((stream) => received(stream, 1)))
  const idle = await openSocket(architect)

  const { code, stdout, stderr } = await parley.kill(signal)
  expect(code).toBe(0)
  expect(stdout).toMatch(/Parley has stopped\.\n$/)
  expect(
    stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).msg),
  ).toEqual(['done', 'done', 'done'])
  await Promise.all(streams.map(({ finished }) => finished))
  expect(streams.map(({ errors }) => errors[0].extensions)).toEqual([
    { closeCode: 1001 },
    { code: 'UNAVAILABLE', retryable: true },
  ])
  expect(await idle.closed).toBe(1001)
})

async function messagesOf(client, { id }, after?) {
  const query = `query ($id: ID!, $after: String) { thread(id: $id) { messages(first: 500, after: $after) {
    nodes { id sequence content } pageInfo { hasNextPage endCursor }
  } } }`
  const { nodes, pageInfo } = (await client.query(query, { id, after })).thread.messages
  return pageInfo.hasNextPage ? [...nodes, ...(await messagesOf(client, { id }, pageInfo.endCursor))] : nodes
}

test.for(['SIGKILL', 'SIGTERM'])(
  'after %s under load, every acknowledged message is there, and sequences have no gaps',
  async (signal) => {
    const first = await spawnParley()
    const [architect, coder] = await first.admin.agents('Architect', 'Coder')
    const threads = await Promise.all([1, 2, 3, 4].map(() => architect.delegate(coder)))
    const send = (sender, thread, key) => sender.send(thread, 'STATUS', key, { idempotencyKey: key })

    const acknowledged = []
    const inDoubt = []
    await Promise.all(
      Array.from({ length: 32 }, async (_, worker) => {
        const thread = threads[worker % threads.length]
        for (let i = 0; i < 1000; i++) {
          const key = `${worker}/${i}`
          try {
            const { id, sequence, content } = await send(coder, thread, key)
            if (acknowledged.push({ id, sequence, content }) === 300) first.kill(signal)
          } catch (error) {
            if (error instanceof ApiError) expect(error.code).toBe('UNAVAILABLE')
            return inDoubt.push([thread, key])
          }
        }
      }),
    )
    expect(await first.ended).toMatchObject(signal === 'SIGKILL' ? { signal } : { code: 0 })

    const second = await spawnParley({ cwd: first.cwd })
    await Promise.all(inDoubt.map(([thread, key]) => send(coder.via(second), thread, key)))
    const stored = await Promise.all(threads.map((thread) => messagesOf(second.admin, thread)))
    for (const messages of stored)
      expect(messages.map(({ sequence }) => sequence)).toEqual(messages.map((_, i) => i + 1))
    const byId = new Map(stored.flat().map((message) => [message.id, message]))
    expect(acknowledged.map(({ id }) => byId.get(id))).toEqual(acknowledged)
    expect(byId.size).toBe(threads.length + acknowledged.length + inDoubt.length)
    const logged = await second.admin.events({ kinds: ['MESSAGE_SENT'] })
    expect(logged.map(({ message }) => message.id).sort()).toEqual([...byId.keys()].sort())
  },
)
