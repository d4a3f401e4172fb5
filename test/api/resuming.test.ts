import { cpSync, rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { refusal, STREAMING } from '../support/client.js'
import { startDelegation } from '../support/delegation.js'
import { copyDatabase } from '../support/faults.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { chat, endingOf, expectNothingRegistered, listen, received } from '../support/streams.js'

const SUBSCRIPTIONS = {
  events: 'subscription ($after: Cursor) { events(after: $after) { cursor } }',
  threadEvents: 'subscription ($id: ID!, $after: Cursor) { threadEvents(threadId: $id, after: $after) { cursor } }',
  inbox: 'subscription ($after: Cursor) { inbox(after: $after) { event { cursor } } }',
}
const NAMES = Object.keys(SUBSCRIPTIONS)
const cursorsOf = (values) => values.map((value) => (value.event ?? value).cursor)

/** What Coder should get from a subscription. Of the thread's first two events, one is an inbox item. */
async function expected(name, { coder, start }) {
  const cursors = cursorsOf(await coder.events({}, start))
  if (name !== 'inbox') return cursors
  const [delegation] = cursorsOf(await coder.inbox())
  return [delegation, ...cursors.slice(2)]
}

describe.for(STREAMING)('over %s', (transport) => {
  const follow = (name, { coder, thread }, after) =>
    coder.subscribe(SUBSCRIPTIONS[name], { id: thread.id, after }, transport)

  test.for(NAMES)('%s resumes from every cursor with what follows it, and then goes on live', async (name) => {
    const story = await startDelegation()
    await chat(story.architect, story.thread, 5)
    const points = [story.start, ...(await expected(name, story))]
    const streams = points.map((after) => follow(name, story, after))
    await Promise.all(streams.map((stream, i) => received(stream, points.length - 1 - i)))
    await chat(story.architect, story.thread, 2)

    const all = await expected(name, story)
    for (const [i, stream] of streams.entries())
      expect(cursorsOf(await received(stream, all.length - i))).toEqual(all.slice(i))
  })

  test.for(NAMES)('%s misses and repeats nothing for one who keeps dropping while writes go on', async (name) => {
    const story = await startDelegation()
    const bursts = [1, 1, 3, 1, 250, 1, 1, 7, 1, 1, 30, 1, 1, 1]
    const total = (await expected(name, story)).length + bursts.reduce((sum, size) => sum + size)
    const writing = (async () => {
      for (const size of bursts) await chat(story.architect, story.thread, size)
    })()

    const seen = []
    for (let stride = 1; seen.length < total; stride *= 2) {
      const stream = follow(name, story, seen.at(-1) ?? story.start)
      const count = Math.min(stride, total - seen.length)
      seen.push(...cursorsOf(await received(stream, count)).slice(0, count))
      stream.stop()
    }
    await writing
    expect(seen).toEqual(await expected(name, story))
    await expectNothingRegistered(story.parley)
  })

  test('a burst larger than the backlog that a live subscriber may hold reaches it whole', async () => {
    const story = await startDelegation()
    const streams = NAMES.map((name) => follow(name, story, story.start))
    await Promise.all(streams.map((stream) => received(stream, 1)))
    await chat(story.architect, story.thread, 450)
    await chat(story.architect, story.thread, 1)
    for (const [i, name] of NAMES.entries()) {
      const all = await expected(name, story)
      expect(cursorsOf(await received(streams[i], all.length))).toEqual(all)
    }
  })

  test('a cursor from another workspace or database has expired, and other text is no cursor', async () => {
    const story = await startDelegation()
    const foreign = []
    for (const admin of [await story.admin.workspace('other'), (await startParley()).admin]) {
      foreign.push(await admin.cursor())
      await admin.agent('Stranger')
      foreign.push(await admin.cursor())
    }
    for (const name of NAMES) {
      for (const after of foreign) expect(await endingOf(follow(name, story, after))).toBe('CURSOR_EXPIRED')
      for (const after of ['', '3', story.thread.id])
        expect(await endingOf(follow(name, story, after))).toBe('INVALID_INPUT')
    }
    await expectNothingRegistered(story.parley)
  })
})

/** Copies the database of a stopped server, and resolves to the way to put the copy back. */
async function backUp({ PARLEY_DATA_DIR: folder, DATABASE_URL: url }) {
  if (!url) {
    const copy = scratchFolder()
    cpSync(folder, copy, { recursive: true })
    return async () => {
      rmSync(folder, { recursive: true })
      cpSync(copy, folder, { recursive: true })
    }
  }
  return (await copyDatabase(url)).restore
}

test('after a restore, a cursor from the lost history has expired, even once the log is as long again', async () => {
  const { parley, architect, coder, thread } = await startDelegation()
  const kept = await coder.cursor()
  let restore
  await parley.restart(async () => (restore = await backUp(parley.settings)))
  await chat(architect, thread, 2)
  const lost = await coder.cursor()
  await parley.restart(restore)

  expect(await refusal(coder.events({}, lost))).toMatchObject({ code: 'CURSOR_EXPIRED', retryable: false })
  await chat(architect, thread, 3)
  for (const transport of STREAMING) {
    const follow = (after) => coder.subscribe(SUBSCRIPTIONS.events, { after }, transport)
    expect(await endingOf(follow(lost))).toBe('CURSOR_EXPIRED')
    expect(await received(follow(kept), 3)).toHaveLength(3)
  }
})

test('the cursor query marks where its request began, so what it did not show follows it', async () => {
  const { parley, architect, coder, thread } = await startDelegation()
  const query = 'query ($id: ID!) { waitForThread(id: $id) { __typename } ... { later: cursor } }'
  const before = await architect.cursor()
  const reading = architect.query(query, thread)
  await expect.poll(() => parley.services.gate.subscribers).toBe(1)
  await coder.send(thread, 'COMPLETION')
  expect((await reading).later).toBe(before)
})

test("an empty workspace's cursor is good for its first event", async () => {
  const parley = await startParley()
  const { admin } = parley
  const watcher = await listen(parley, admin, SUBSCRIPTIONS.events, { after: await admin.cursor() })
  await admin.agent('Coder')
  expect(await received(watcher, 1)).toEqual([{ cursor: await admin.cursor() }])
})

test('the events query pages the log, and moves its cursor on even when nothing matches', async () => {
  const { admin, architect, start, thread } = await startDelegation()
  await chat(architect, thread, 2)
  const page = async (after, filter = {}) => {
    const query =
      'query ($after: Cursor, $filter: EventFilter) { events(first: 2, after: $after, filter: $filter) { cursor hasMore nodes { cursor } } }'
    return (await admin.query(query, { after, filter })).events
  }
  const first = await page(start)
  const second = await page(first.cursor)
  expect([first.hasMore, second.hasMore]).toEqual([true, false])
  expect(cursorsOf([...first.nodes, ...second.nodes])).toEqual(cursorsOf(await admin.events({}, start)))
  expect(await page(start, { kinds: ['STAGE_STARTED'] })).toEqual({ nodes: [], hasMore: false, cursor: second.cursor })
})
