import Sqlite from 'better-sqlite3'
import pg from 'pg'
import { expect, onTestFinished, test, vi } from 'vitest'
import { a2a } from '../support/a2a.js'
import { cliOf } from '../support/cli.js'
import { refusal, TRANSPORTS } from '../support/client.js'
import { labelOf, large, PAGE_BYTES, startLargeThread, upTo } from '../support/large.js'
import { mcp } from '../support/mcp.js'
import { startParley } from '../support/parley.js'
import { rest } from '../support/rest.js'
import { hosted, sdk } from '../support/sdk.js'
import { completeTask, startStage } from '../support/stages.js'
import { received } from '../support/streams.js'
import { worker } from '../support/workers.js'

const PAGE_INFO = 'pageInfo { hasNextPage hasPreviousPage startCursor endCursor }'

/** Counts the characters that the database's driver hands over from now on, whoever asked for them. */
function countReads() {
  const read = { characters: 0 }
  function count<T>(rows: T[] = []): T[] {
    for (const value of rows.flatMap(Object.values)) if (typeof value === 'string') read.characters += value.length
    return rows
  }
  const statement = Object.getPrototypeOf(new Sqlite(':memory:').prepare('SELECT 1'))
  const { all } = statement
  const { addRow } = pg.Result.prototype
  vi.spyOn(statement, 'all').mockImplementation(function (...values) {
    return count(all.apply(this, values))
  })
  vi.spyOn(pg.Result.prototype, 'addRow').mockImplementation(function (row) {
    addRow.call(this, count([row])[0])
  })
  onTestFinished(() => void vi.restoreAllMocks())
  return read
}

test.for(TRANSPORTS)(
  'a page of large messages ends early on %s, and its cursors lead to the rest',
  async (transport) => {
    const { coder, thread } = await startLargeThread()
    const query = `query ($id: ID!, $first: Int, $last: Int, $after: String, $before: String) { thread(id: $id) {
    messages(first: $first, last: $last, after: $after, before: $before) { nodes { content } edges { cursor } ${PAGE_INFO} }
  } }`
    async function read(args) {
      const { nodes, edges, pageInfo } = (await coder.query(query, { id: thread.id, ...args }, transport)).thread
        .messages
      expect(edges.map(({ cursor }) => cursor).at(-1)).toBe(pageInfo.endCursor)
      for (const { content } of nodes) expect(content === 'Build it' || content === large(labelOf(content))).toBe(true)
      return { ...pageInfo, labels: nodes.map(({ content }) => labelOf(content)).join() }
    }
    const [forwards, backwards] = [[], []]
    for (let page = { hasNextPage: true }; page.hasNextPage; forwards.push(page.labels))
      page = await read({ first: 500, after: page.endCursor })
    for (let page = { hasPreviousPage: true }; page.hasPreviousPage; backwards.push(page.labels))
      page = await read({ last: 500, before: page.startCursor })
    expect(forwards).toEqual(['Build,1,2,3', '4,5,6', '7,8,9', '10'])
    expect(backwards).toEqual(['8,9,10', '5,6,7', '2,3,4', 'Build,1'])
  },
)

test('an entry that is larger than a page has one to itself', async () => {
  const { coder, thread } = await startLargeThread({ PARLEY_MAX_PAGE_BYTES: '1000' })
  const { messages } = await coder.thread(thread, `messages(after: "1") { nodes { content } ${PAGE_INFO} }`)
  expect(messages).toMatchObject({ nodes: [{ content: large(1) }], pageInfo: { hasNextPage: true, endCursor: '2' } })
})

test('aliases and nested lists share one budget', async () => {
  const { coder, thread } = await startLargeThread()
  const page = `messages(last: 10) { nodes { content } ${PAGE_INFO} }`
  const { a, b } = await coder.thread(thread, `a: ${page} b: ${page}`)
  expect(a.nodes.length + b.nodes.length).toBe(3)
  expect([a.pageInfo.hasPreviousPage, b.pageInfo.hasPreviousPage]).toEqual([true, true])

  const twice = await coder.thread(thread, 'messages(last: 10) { nodes { a: content b: content } }')
  expect(twice.messages.nodes).toHaveLength(1)

  const nested = await coder.thread(thread, `messages { nodes { thread { ${page} } } ${PAGE_INFO} }`)
  expect(JSON.stringify(nested).length).toBeLessThan(PAGE_BYTES)
  expect(nested.messages.pageInfo.hasNextPage).toBe(true)
})

test('an answer that is too large without any page is refused, and a mutation says that it has run', async () => {
  const { coder, thread } = await startLargeThread()
  const copies = upTo(120)
    .map((i) => `copy${i}: content`)
    .join(' ')
  const read = await refusal(coder.thread(thread, `messages(last: 1) { nodes { ${copies} } }`))
  expect(read).toMatchObject({ code: 'TOO_LARGE', message: expect.stringContaining('Select less text') })

  const input = { threadId: thread.id, type: 'CHAT', content: large(11) }
  const write = await refusal(coder.mutate('sendMessage', input, `message { ${copies} }`))
  expect(write.message).toContain('The mutation has run')
  expect((await coder.thread(thread)).messageCount).toBe(12)
})

test('text that is not selected, or does not fit, is not read', async () => {
  const { admin, architect, coder, thread } = await startLargeThread({ PARLEY_AUDIT_LOGS: 'off' })
  await admin.agent('Expert', { description: large('agent'), capabilities: [{ name: 'x', description: large('x') }] })
  await architect.consult(coder, large('question'), { context: large('context') })
  await coder.send(await architect.delegate(coder), 'COMPLETION', large('result'))
  const read = countReads()

  await admin.query(`{
    threads { nodes { id messages { nodes { id } } } } asks { nodes { id } } waits { nodes { explanation } }
    agents { nodes { name capabilities { name } } } capabilities { nodes { name } }
    events { nodes { ... on MessageEvent { message { id } } } }
  }`)
  expect(read.characters).toBeGreaterThan(0)
  expect(read.characters).toBeLessThan(100_000)

  read.characters = 0
  await admin.thread(thread, 'messages { nodes { content } }')
  expect(read.characters).toBeGreaterThan(900_000)
  expect(read.characters).toBeLessThan(PAGE_BYTES)
})

test('the log, the inbox and a subscription give every large message once', async () => {
  const { coder, start } = await startLargeThread()
  const labelsOf = (events) =>
    events.flatMap(({ message }) => (message?.type === 'CHAT' ? [labelOf(message.content)] : []))
  const event = '... on MessageEvent { message { type content } }'

  const { events } = await coder.query(
    `query ($start: Cursor) { events(after: $start) { hasMore nodes { ${event} } } }`,
    { start },
  )
  expect([labelsOf(events.nodes), events.hasMore]).toEqual([upTo(3), true])
  expect(labelsOf(await coder.events({}, start))).toEqual(upTo(10))

  const pages = []
  const wait = `query ($after: Cursor) { waitForInbox(after: $after, seconds: 0) { cursor items { event { ${event} } } } }`
  for (let page = { items: [{}] }; page.items.length > 0; pages.push(labelsOf(page.items.map((item) => item.event))))
    page = (await coder.query(wait, { after: page.cursor })).waitForInbox
  expect(pages.map(String)).toEqual(['1,2,3', '4,5,6', '7,8,9', '10', ''])

  const stream = coder.subscribe(
    `subscription ($start: Cursor) { events(after: $start, filter: { kinds: [MESSAGE_SENT] }) { ${event} } }`,
    { start },
  )
  expect((await received(stream, 11)).slice(1).map(({ message }) => message.content)).toEqual(upTo(10).map(large))
})

test('a claim leases no more than its answer carries', async () => {
  const { admin, clock } = await startParley({ PARLEY_MAX_PAGE_BYTES: String(PAGE_BYTES) })
  const [coder, reader] = await admin.agents('Coder', 'Reader')
  for (const label of upTo(6)) for (const child of [coder, reader]) await admin.delegate(child, large(label))

  const one = worker(coder, 'one')
  const turns = async () => (await one.claim({ first: 6 })).map(({ message }) => labelOf(message.content)).join()
  expect([await turns(), await turns()]).toEqual(['1,2,3,4', '5,6'])
  const items = async () => (await reader.mutate('claimInbox', { first: 6 }, 'items { id }')).items.length
  expect([await items(), await items()]).toEqual([4, 2])

  // The same for tasks that reach a waiting claim before they are stored.
  const waiting = one.claim({ first: 6, waitSeconds: 37 })
  await expect.poll(() => clock.hasTimerIn(37)).toBe(true)
  await admin.mutate('startStage', {
    name: 'Six',
    tasks: upTo(6).map((label) => ({ child: 'Coder', content: large(label) })),
  })
  expect(await waiting).toHaveLength(4)
})

test('the command line, the SDK, REST and MCP reach the whole of a large thread', async () => {
  const { coder, thread } = await startLargeThread()
  const all = ['Build it', ...upTo(10).map(large)]
  const contentOf = ({ content }) => content
  expect((await cliOf(coder).json('show', thread.id)).messages.map(contentOf)).toEqual(all)
  expect((await rest(coder).thread(thread)).messages.map(contentOf)).toEqual(all)

  const labels = []
  for await (const { event } of sdk(coder).inbox())
    if (event.message?.type === 'CHAT' && labels.push(labelOf(event.message.content)) === 10) break
  expect(labels).toEqual(upTo(10))

  const [model, shown] = [mcp(coder), []]
  for (let offset = 0; !Number.isNaN(offset);) {
    const { entries, more } = await model.call('read', { id: thread.id, offset })
    shown.push(...entries.filter(({ kind }) => kind === 'CHAT').map(({ text }) => labelOf(text)))
    offset = Number(/offset (\d+)/.exec(more)?.[1])
  }
  expect(shown).toEqual(upTo(10))
})

test("A2A's list of large tasks ends early, and its token leads to the rest", async () => {
  const { admin } = await startParley({ PARLEY_MAX_PAGE_BYTES: String(PAGE_BYTES) })
  const coder = await admin.agent('Coder')
  for (const label of upTo(6)) await admin.delegate(coder, large(label))
  const [client, pages] = [await a2a(admin, coder), []]
  for (
    let page = {};
    page.nextPageToken !== '';
    pages.push(page.tasks.map(({ history }) => labelOf(history[0].parts[0].text)))
  )
    page = await client.list({ pageToken: page.nextPageToken, historyLength: 1 })
  expect(pages.map(String)).toEqual(['6,5,4,3', '2,1'])
})

test('a task is handed every result of the stage before, though they fill several pages', async () => {
  const { admin } = await startParley({ PARLEY_MAX_PAGE_BYTES: String(PAGE_BYTES) })
  const [judge, ...writers] = await admin.agents('Judge', ...upTo(7).map((label) => `Writer${label}`))
  const write = await startStage(admin, 'write', writers)
  for (const [i, writer] of writers.entries()) await completeTask(writer, write, large(i + 1))
  await hosted(judge, () => (task) => task.thread.priorResults.map(({ result }) => labelOf(result)).join())

  const stage = await sdk(admin).startStage({
    name: 'judge',
    follows: write,
    tasks: [{ child: 'Judge', content: 'Pick' }],
  })
  expect((await stage.result())[0].result).toBe(upTo(7).join())
})
