import { expect, test } from 'vitest'
import { ApiError } from '../support/client.js'
import { contents } from '../support/faults.js'
import { startParley } from '../support/parley.js'

test('a rolling restart under load stores exactly what was acknowledged, and a subscriber sees it all once', async () => {
  const one = await startParley()
  const nodes = [one, await one.addNode()]
  const [architect, dirCode] = await one.admin.agents('Architect', 'Dir-Code')
  const thread = await architect.delegate(dirCode)

  // No idempotency keys: a write that was stored but not answered would show up as a stranger.
  const acknowledged = []
  let restarting = true
  const writers = ['http', 'websocket', 'http', 'websocket'].map(async (transport, worker) => {
    let node = worker >> 1
    let client = dirCode.via(nodes[node])
    for (let i = 0; restarting && i < 120; i++) {
      const content = `${worker}.${i}`
      try {
        await client.mutate('sendMessage', { threadId: thread.id, type: 'STATUS', content }, '__typename', transport)
        acknowledged.push(content)
      } catch (error) {
        if (error instanceof ApiError) expect([undefined, 'UNAVAILABLE']).toContain(error.code)
        client = dirCode.via(nodes[(node = 1 - node)])
      }
    }
  })
  const seen = []
  const watching = (async () => {
    const query = `subscription ($id: ID!, $after: Cursor) {
      threadEvents(threadId: $id, after: $after) { kind cursor ... on MessageEvent { message { content } } } }`
    for (let turn = 0; seen.at(-1)?.kind !== 'THREAD_CLOSED' && turn < 50; turn++) {
      const stream = architect.via(nodes[turn % 2]).subscribe(query, { id: thread.id, after: seen.at(-1)?.cursor })
      await stream.finished
      seen.push(...stream.values)
    }
  })()

  for (const node of nodes) {
    const before = acknowledged.length
    await expect.poll(() => acknowledged.length).toBeGreaterThan(before + 10)
    await node.restart()
  }
  restarting = false
  await Promise.all(writers)
  await architect.close(thread, 'COMPLETED')
  await watching

  const stored = await contents(architect, thread)
  expect(stored.toSorted()).toEqual(acknowledged.toSorted())
  expect(seen.flatMap(({ message }) => message?.content ?? []).slice(1)).toEqual(stored)
})
