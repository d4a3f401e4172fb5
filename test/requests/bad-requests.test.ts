import { getIntrospectionQuery } from 'graphql'
import { describe, expect, test } from 'vitest'
import { Client, refusal, TRANSPORTS } from '../support/client.js'
import { startDelegation } from '../support/delegation.js'
import { startParley } from '../support/parley.js'
import { listen, received } from '../support/streams.js'

const SEND = 'mutation ($input: SendMessageInput!) { sendMessage(input: $input) { message { id } } }'
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join(' ')
const nested = (depth) => (depth === 0 ? 'core' : { inner: nested(depth - 1) })
const doubling = (type, leaf) =>
  `${times(40, (i) => `fragment F${i} on ${type} { ...F${i + 1} ...F${i + 1} }`)} fragment F40 on ${type} { ${leaf} }`

const BAD_DOCUMENTS = [
  ['', 'INVALID_INPUT', /Syntax Error/],
  ['{ me { name ', 'INVALID_INPUT', /Syntax Error/],
  ['{ me { nmae } }', 'INVALID_INPUT', /Did you mean "name"/],
  ['subscription { events { knd } }', 'INVALID_INPUT', /Did you mean .*"kind"/],
  ['subscription { events { id } inbox { id } }', 'INVALID_INPUT', /only one top level field/],
  ['subscription { events(after: 7) { id } }', 'INVALID_INPUT', /Cursor is a string/],
  ['subscription ($id: ID!) { threadEvents(threadId: $id) { id } }', 'INVALID_INPUT', /"\$id".*not provided/],
  ['query A { cursor } query B { cursor }', 'INVALID_INPUT', /operationName/],
  ['{ ...A } fragment A on Query { ...B } fragment B on Query { ...A }', 'INVALID_INPUT', /within itself/],
  [`{ threads { nodes { ${'outerThread { '.repeat(13)} id ${'} '.repeat(15)} }`, 'TOO_LARGE', /15 deep. Flatten/],
  [`${'{a'.repeat(9000)}${'}'.repeat(9000)}`, 'TOO_LARGE', /Flatten|Split/],
  [`{ ${times(1001, (i) => `a${i}: cursor`)} }`, 'TOO_LARGE', /1000 fields. Split/],
  [`{ agent(name: [${'1 '.repeat(30_000)}]) { id } }`, 'TOO_LARGE', /as variables/],
  [`{ ...F0 } ${doubling('Query', 'cursor')}`, 'TOO_LARGE', /fragments are spread/],
  [`{ __schema { ...F0 } } ${doubling('__Schema', 'description')}`, 'TOO_LARGE', /fragments are spread/],
  [
    `{ cursor } fragment Unused on Query { __schema { ...F0 } } ${doubling('__Schema', 'description')}`,
    'TOO_LARGE',
    /fragments are spread/,
  ],
  [`{ __schema { types { ${times(11, (i) => `a${i}: name`)} } } }`, 'TOO_LARGE', /aliases/],
  [
    '{ threads(first: 500) { nodes { messages(last: 500) { nodes { from { name } } } } } }',
    'TOO_LARGE',
    /smaller pages/,
  ],
  [
    `query ($n: Int = 500) { threads(first: $n) { nodes { ...T } } }
     fragment T on Thread { subThreads(first: $n) { nodes { run { key } } } }`,
    'TOO_LARGE',
    /smaller pages/,
  ],
]

describe.for(TRANSPORTS)('over %s', (transport) => {
  /** Runs `misbehave`, and then shows that it stored nothing, and that Coder's subscription has gone on. */
  async function harmlessly(misbehave) {
    const story = await startDelegation()
    const { parley, admin, architect, coder, thread } = story
    const closed = await architect.delegate(coder)
    await coder.send(closed, 'COMPLETION')
    const watching = transport === 'sse' ? 'sse' : 'websocket'
    const watcher = await listen(
      parley,
      coder,
      'subscription { events { ... on MessageEvent { message { content } } } }',
      {},
      watching,
    )
    const before = await admin.cursor()
    const sending = (input) => ({ input: { threadId: thread.id, type: 'STATUS', content: 'Working', ...input } })

    await misbehave({ ...story, closed, sending })

    expect((await admin.events({}, before)).filter(({ kind }) => kind !== 'ACCESS_DENIED')).toEqual([])
    await coder.query(SEND, sending({ content: 'Still here' }), transport)
    expect(await received(watcher, 1)).toEqual([{ message: { content: 'Still here' } }])
    expect((await coder.thread(thread)).messageCount).toBe(2)
  }

  const refused = (code, advice) => ({ code, retryable: false, message: expect.stringMatching(advice) })

  test('a document that is malformed, too deep or too costly is refused with what to do', () =>
    harmlessly(async ({ coder }) => {
      for (const [query, code, advice] of BAD_DOCUMENTS)
        expect
          .soft(await refusal(coder.query(query, {}, transport)), query.slice(0, 80))
          .toMatchObject(refused(code, advice))
    }))

  test('a message of the wrong shape, size, sender or thread is refused with what to do', () =>
    harmlessly(async ({ coder, closed, sending }) => {
      for (const [input, code, advice] of [
        [{ type: 'STATSU' }, 'INVALID_INPUT', /Did you mean .*"STATUS"/],
        [{ content: 42 }, 'INVALID_INPUT', /input\.content.*String/],
        [{ content: undefined }, 'INVALID_INPUT', /"content".*not provided/],
        [{ progress: 'half' }, 'INVALID_INPUT', /input\.progress.*Int/],
        [{ progress: 101 }, 'INVALID_INPUT', /from 0 to 100/],
        [{ from: 'Architect' }, 'INVALID_INPUT', /"from" is not defined/],
        [{ content: 'é'.repeat(512 * 1024 + 1) }, 'TOO_LARGE', /attachment/],
        [{ metadata: { text: 'x'.repeat(64 * 1024) } }, 'TOO_LARGE', /limit is 65536/],
        [{ metadata: nested(33) }, 'TOO_LARGE', /Flatten/],
        [{ metadata: nested(1000) }, 'TOO_LARGE', /Flatten/],
        [{ type: 'ABORT' }, 'FORBIDDEN', /parent/],
        [{ threadId: closed.id }, 'THREAD_CLOSED', /Start a new thread/],
        [{ threadId: 'thr_nothing\0' }, 'NOT_FOUND', /Check the id/],
      ])
        expect.soft(await refusal(coder.query(SEND, sending(input), transport))).toMatchObject(refused(code, advice))
    }))

  test('a missing or unknown token is refused, for reads, writes and subscriptions', () =>
    harmlessly(async ({ coder, sending }) => {
      for (const [token, advice] of [
        [undefined, /Authorization: Bearer/],
        [`${coder.token}x`, /unknown, expired or revoked/],
      ]) {
        const stranger = new Client(coder.url, token)
        const operations = [['{ me { name } }'], ['{ __typename ... { cursor } }'], [SEND, sending({})]]
        if (transport !== 'http') operations.push(['subscription { events { id } }'])
        for (const [query, variables] of operations)
          expect(await refusal(stranger.query(query, variables, transport))).toMatchObject(
            refused('UNAUTHENTICATED', advice),
          )
      }
    }))

  test('without a token one can read the schema, but not have a long document checked', async () => {
    const stranger = new Client((await startParley()).admin.url, undefined)
    const everything = { specifiedByUrl: true, schemaDescription: true, inputValueDeprecation: true, oneOf: true }
    const { __schema } = await stranger.query(getIntrospectionQuery(everything), {}, transport)
    expect(__schema.subscriptionType.name).toBe('Subscription')
    const long = `{ ${'__type(name: "Thread") { name } '.repeat(400)} }`
    expect(await refusal(stranger.query(long, {}, transport))).toMatchObject({ code: 'UNAUTHENTICATED' })
  })

  test('an error about a long value is short, and still gives the reason', () =>
    harmlessly(async ({ coder, sending }) => {
      const input = sending({ content: 'x'.repeat(100_000), colour: 'red' })
      const { message } = await refusal(coder.query(SEND, input, transport))
      expect(message.length).toBeLessThan(1100)
      expect(message).toContain('"colour" is not defined')
    }))
})

test('a page of threads with their actors and latest messages is within the cost limit', async () => {
  const { admin } = await startDelegation()
  const { threads } = await admin.query(`{ threads(first: 500) { nodes {
    parent { name } child { name } participants { name } messages(last: 50) { nodes { from { name } to { name } } }
  } } }`)
  expect(threads.nodes).toHaveLength(1)
})

test('a query that passed with small pages is still refused with large ones', async () => {
  const { admin } = await startDelegation()
  const query = `query ($n: Int) { threads(first: $n) { nodes { messages(first: $n) { nodes { from { id } to { id } } } } } }`
  expect((await admin.query(query, { n: 1 })).threads.nodes).toHaveLength(1)
  expect((await admin.raw(query, { n: 500 })).errors[0].extensions.code).toBe('TOO_LARGE')
})

test('a page is costed at the size that it runs with, whatever its variable is called or defaults to', async () => {
  const { admin } = await startParley({ PARLEY_MAX_QUERY_COST: '20' })
  await admin.agents('Coder', 'Tester')
  const page = (name) => `query ($${name}: Int = 1) { events(first: $${name}) { nodes { id } } }`
  expect((await admin.query(page('__proto__'), JSON.parse('{ "__proto__": 2 }'))).events.nodes).toHaveLength(2)
  expect((await admin.raw(page('n'), { n: null })).errors[0].extensions.code).toBe('TOO_LARGE')
})
