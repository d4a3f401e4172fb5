import { text } from 'node:stream/consumers'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { expect, test, vi } from 'vitest'
import { PATIENCE_MS } from '../../src/core/operations/read-pool.js'
import { SLICE_BYTES } from '../../src/store/texts.js'
import { a2a } from '../support/a2a.js'
import { refusal } from '../support/client.js'
import { startDelegation } from '../support/delegation.js'
import { labelOf, large, PAGE_BYTES, startLargeThread, upTo } from '../support/large.js'
import { latch } from '../support/sdk.js'
import { chat, settledCount } from '../support/streams.js'
import { open, openSocket } from '../support/wire.js'

const PAGE = 'messages(last: 3) { nodes { content } }'
/** One page of large messages fills an actor's share, and three fill a workspace's. */
const SMALL_POOL = { PARLEY_MAX_READ_BYTES: '4000000' }

function heap(): number {
  setFlagsFromString('--expose-gc')
  runInNewContext('gc')()
  return process.memoryUsage().heapUsed
}

/** Keeps a workspace's heavy steps from their turns until it is let go. */
async function holdTurns({ services: { pacer } }, member) {
  const { id } = (await member.query('{ workspace { id } }')).workspace
  const { open, opened } = latch()
  const turn = pacer.turn.bind(pacer)
  const held = { count: 0, letGo: open }
  vi.spyOn(pacer, 'turn').mockImplementation(async (workspaceId) => {
    if (workspaceId === id && ++held.count) await opened
    return turn(workspaceId)
  })
  return held
}

/** Another workspace, with a large message of its own. */
async function startNeighbour(admin) {
  const owner = await admin.workspace('Neighbour')
  const thread = await owner.delegate(await owner.agent('Helper'), 'neighbourly '.repeat(20_000))
  return async function expectServed() {
    await owner.send(thread, 'CHAT', 'Hello')
    expect((await owner.thread(thread, 'messages(first: 1) { nodes { content } }')).messages.nodes).toHaveLength(1)
    expect((await owner.query('{ search(text: "neigh*") { nodes { __typename } } }')).search.nodes).toHaveLength(1)
  }
}

test("large reads wait for their actor's and their workspace's share, and small ones and neighbours do not", async () => {
  const { parley, admin, architect, coder, thread } = await startLargeThread(SMALL_POOL)
  const { readPool } = parley.services
  const [viewer, expectServed] = [await admin.person('Vera', 'VIEWER'), await startNeighbour(admin)]
  const held = await holdTurns(parley, admin)

  const reads = [coder, coder, architect, admin].map((reader) => reader.thread(thread, PAGE))
  await expect.poll(() => [held.count, readPool.waiting]).toEqual([3, 1])
  reads.push(viewer.thread(thread, PAGE))
  await expect.poll(() => readPool.waiting).toBe(2)
  expect((await coder.thread(thread)).messageCount).toBe(11)
  await expectServed()

  held.letGo()
  for (const { messages } of await Promise.all(reads))
    expect(messages.nodes.map(({ content }) => labelOf(content))).toEqual(['8', '9', '10'])
  await expect.poll(() => readPool.bytes).toBe(0)
})

test('a read that the node is slow to answer is not dropped, and the next gets a retryable refusal', async () => {
  const { parley, clock, coder, thread } = await startLargeThread(SMALL_POOL)
  const { readPool } = parley.services
  const held = await holdTurns(parley, coder)
  const slow = coder.thread(thread, PAGE)
  await expect.poll(() => held.count).toBe(1)
  const next = refusal(coder.thread(thread, PAGE))
  await expect.poll(() => readPool.waiting).toBe(1)

  await clock.advance(PATIENCE_MS / 1000)
  expect(await next).toMatchObject({ code: 'UNAVAILABLE', retryable: true })
  held.letGo()
  expect((await slow).messages.nodes).toHaveLength(3)
  await expect.poll(() => readPool.bytes).toBe(0)
})

test('a REST reader that stops reading holds one slice of its thread, until it goes', async () => {
  const { parley, architect, coder, thread } = await startLargeThread()
  const { readPool } = parley.services
  // More than the sockets hold.
  for (let i = 0; i < 3; i++) await chat(architect, thread, 7, '.'.repeat(1_000_000))
  const take = vi.spyOn(readPool, 'take')
  const response = await open(coder, { method: 'GET', path: `/agent_chat/thread/${thread.id}` })
  await expect.poll(() => take.mock.calls.length).toBeGreaterThan(1)
  await settledCount(coder, () => take.mock.calls.length)

  expect(take.mock.calls.length).toBeLessThan(21)
  expect(readPool.bytes).toBeGreaterThan(0)
  expect(readPool.bytes).toBeLessThanOrEqual(SLICE_BYTES)
  response.destroy()
  await expect.poll(() => readPool.bytes).toBe(0)
})

test('reads that wait hold memory too, so a crowd of them is refused at once, whoever sends them', async () => {
  const { parley, admin, architect, coder, thread } = await startLargeThread(SMALL_POOL)
  const { readPool } = parley.services
  const viewers = await Promise.all(upTo(20).map((label) => admin.person(`Viewer ${label}`, 'VIEWER')))
  const held = await holdTurns(parley, admin)
  const first = [admin, architect, coder].map((reader) => reader.thread(thread, PAGE))
  await expect.poll(() => held.count).toBe(3)

  const refused = []
  const rest = viewers.map((viewer) => viewer.thread(thread, PAGE).catch(({ code }) => void refused.push(code)))
  await expect.poll(() => readPool.waiting + refused.length).toBe(20)
  expect(new Set(refused)).toEqual(new Set(['UNAVAILABLE']))
  held.letGo()
  expect((await Promise.all([...first, ...rest])).filter(Boolean)).toHaveLength(23 - refused.length)
})

test('an export waits for memory, holds it while its reader stalls, and is dropped for the next', async () => {
  const { parley, clock, architect, coder, thread } = await startLargeThread(SMALL_POOL)
  const { readPool } = parley.services
  for (let i = 0; i < 3; i++) await chat(architect, thread, 7, '.'.repeat(1_000_000))
  const download = { method: 'GET', path: `/export?thread=${thread.id}` }
  const take = vi.spyOn(readPool, 'take')
  const stalled = (await open(coder, download)).on('error', () => {})
  await settledCount(coder, () => take.mock.calls.length)
  expect(readPool.bytes).toBeGreaterThan(0)

  const next = open(coder, download).then(text)
  await expect.poll(() => readPool.waiting).toBe(1)
  await clock.advance(PATIENCE_MS / 1000)
  expect(await next).toMatch(/"record":"end"[^\n]*\n$/)
  await expect(text(stalled)).rejects.toThrow('aborted')
  await expect.poll(() => readPool.bytes).toBe(0)
})

test('an A2A stream takes memory for each large event, and none while it is idle', async () => {
  const { parley, architect, coder, thread } = await startLargeThread(SMALL_POOL)
  const { readPool } = parley.services
  const stream = (await a2a(architect, coder)).subscribe(thread)
  await expect.poll(() => [stream.values.length, readPool.bytes]).toEqual([1, 0])

  const { me, workspace } = await architect.query('{ me { id } workspace { id } }')
  const release = await readPool.take({ caller: { id: me.id, workspaceId: workspace.id }, bytes: PAGE_BYTES })
  await coder.send(thread, 'COMPLETION', large('result'))
  await expect.poll(() => readPool.waiting).toBe(1)
  release()
  await stream.finished
  const [{ artifactUpdate }] = stream.values.filter((value) => value.artifactUpdate)
  expect(artifactUpdate.artifact.parts[0].text).toBe(large('result'))
  await expect.poll(() => readPool.bytes).toBe(0)
})

test('idle streams keep nothing of the last large message that they sent', async () => {
  const { parley, architect, coder, thread } = await startDelegation()
  const after = await architect.cursor()
  await coder.send(thread, 'STATUS', '.'.repeat(1_000_000))
  const body = { jsonrpc: '2.0', id: 1, method: 'SubscribeToTask', params: { id: thread.id } }
  const query = `subscription { events(after: "${after}") { ... on MessageEvent { message { content } } } }`
  async function untilSent(request): Promise<void> {
    const response = (await open(architect, request)).on('error', () => {})
    let left = 1_000_000
    await new Promise((resolve) => response.on('data', ({ length }) => (left -= length) < 0 && resolve(null)))
  }
  async function listen(): Promise<void> {
    await untilSent({ method: 'GET', path: `/agent_chat/stream/${thread.id}` })
    await untilSent({ path: `/a2a/${coder.name}`, headers: { 'a2a-version': '1.0' }, body })
    const { send, frames } = await openSocket(architect)
    send({ id: '1', type: 'subscribe', payload: { query } })
    await expect.poll(() => frames.some(({ payload }) => payload?.data?.events.message)).toBe(true)
    frames.length = 0
  }
  await listen()
  const before = heap()
  for (let i = 0; i < 15; i++) await listen()
  await expect.poll(() => parley.services.readPool.bytes).toBe(0)
  expect(heap() - before).toBeLessThan(10_000_000)
})

test('full pages and searches of long texts take turns, so a neighbour is served meanwhile', async () => {
  const { parley, admin, architect, coder, thread } = await startLargeThread()
  const talk = await architect.delegate(coder)
  await chat(architect, talk, 499)
  await architect.send(thread, 'CHAT', `${'word '.repeat(50_000)}needle`)
  const expectServed = await startNeighbour(admin)
  const held = await holdTurns(parley, admin)

  const page = admin.thread(talk, 'messages(first: 500) { nodes { id } }')
  const search = admin.query('{ search(text: "need*") { nodes { excerpt { text matched } } } }')
  await expect.poll(() => held.count).toBe(2)
  await expectServed()
  held.letGo()
  expect((await page).messages.nodes).toHaveLength(500)
  expect((await search).search.nodes[0].excerpt.at(-1)).toEqual({ text: 'needle', matched: true })
})

test("a workspace's searches look into the index one at a time, and a neighbour's does not wait for them", async () => {
  const { parley, admin } = await startDelegation()
  const expectServed = await startNeighbour(admin)
  const { database } = parley.services
  const { search } = database
  const { open, opened } = latch()
  let looks = 0
  vi.spyOn(database, 'search').mockImplementation(async (lookup) => {
    if (lookup.prefixes.includes('bui') && ++looks) await opened
    return search(lookup)
  })

  const searches = upTo(20).map(() => admin.query('{ search(text: "bui*") { nodes { __typename } } }'))
  await expect.poll(() => looks).toBe(1)
  await expectServed()
  expect(looks).toBe(1)
  open()
  for (const { search } of await Promise.all(searches)) expect(search.nodes).toHaveLength(1)
})

test('900 acknowledgements of 500 unknown ids leave little on the heap', async () => {
  const { coder } = await startDelegation()
  const before = heap()
  let most = 0
  for (let i = 1; i <= 900; i++) {
    await refusal(coder.mutate('acknowledge', { ids: upTo(500).map((j) => `inb_${`${i}x${j}`.padStart(22, '0')}`) }))
    if (i % 150 === 0) most = Math.max(most, heap() - before)
  }
  expect(most).toBeLessThan(50_000_000)
})
