import { expect, test } from 'vitest'
import { TRANSPORTS } from '../support/client.js'
import { codeOf, startDelegation } from '../support/delegation.js'

const TEXTS = [
  '',
  '  leading and trailing \t\r\n',
  '<script>alert("x")</script> Vec<Option<T>> &amp; a < b',
  `'quoted'; -- "double" \\ \\u0000 \\" $1 ? %s \${x}`,
  '\ufeffa byte order mark, \u2028\u2029 \uffff \u202e, \u001b[31m \u0001\u007f',
  'e\u0301 é ﬁ 👩‍👩‍👧 𝒳 분석가',
  'event: complete\n\ndata: {}\n\n',
  '007',
  '1e3',
  'null',
  '{ "b": 1,  "a": [] }',
  '2030-01-01T00:00:00.000Z',
]

const storedMessages = async (reader, thread, field) =>
  (await reader.thread(thread, `messages(after: "1") { nodes { ${field} } }`)).messages.nodes.map((one) => one[field])

test.for(TRANSPORTS)('text sent and read over %s comes back unchanged', async (transport) => {
  const { coder, thread } = await startDelegation()
  const messages = TEXTS.map((content) => ({ threadId: thread.id, type: 'CHAT', content }))
  await coder.mutate('sendMessages', { messages }, '__typename', transport)
  const read = await coder.query(
    'query ($id: ID!) { thread(id: $id) { messages(after: "1") { nodes { content } } } }',
    thread,
    transport,
  )
  expect(read.thread.messages.nodes.map(({ content }) => content)).toEqual(TEXTS)
})

test('a result, a question and an answer come back unchanged too', async () => {
  const { architect, coder } = await startDelegation()
  for (const text of TEXTS) {
    const thread = await architect.delegate(coder)
    const { ask } = await coder.send(thread, 'ERROR', text)
    await architect.send(thread, 'ANSWER', text)
    await coder.send(thread, 'COMPLETION', text)
    expect(await coder.ask(ask)).toMatchObject({ question: text, answer: text })
    expect((await coder.thread(thread)).result).toBe(text)
  }
})

test('JSON keeps its values and the order of its keys, whatever they are called', async () => {
  const { architect, coder, thread } = await startDelegation()
  const documents = [
    '{"z":1,"a":{"y":null,"b":[1.5,"2",false,{}]}}',
    '{"__proto__":{"planted":true},"constructor":{"prototype":{"planted":true}},"toJSON":1,"then":2}',
    '{"$type":"DateTime","value":"now"}',
    '[]',
    '"text"',
    '0',
    'false',
  ]
  for (const [i, json] of documents.entries())
    await coder.send(thread, 'CHAT', '', { metadata: JSON.parse(json), idempotencyKey: `key ${i}` })
  await coder.query(
    'mutation ($id: ID!) { sendMessage(input: { threadId: $id, type: CHAT, content: "", metadata: { __proto__: { planted: true } } }) { __typename } }',
    thread,
  )
  const stored = await storedMessages(architect, thread, 'metadata')
  expect(stored.map((value) => JSON.stringify(value))).toEqual([...documents, '{"__proto__":{"planted":true}}'])
  expect({}.planted).toBeUndefined()
})

test('NUL and lone surrogates become U+FFFD, in text, in JSON and in look-ups', async () => {
  const { admin, architect } = await startDelegation()
  const [odd, clean] = ['a\0b\ud800c\udc00😀', 'a\ufffdb\ufffdc\ufffd😀']
  const child = await admin.agent(odd)
  const delegate = (text) =>
    architect.delegate({ name: text }, text, { metadata: { [text]: [text] } }, { run: text, idempotencyKey: text })
  const thread = await delegate(odd)
  expect(
    await child.thread(thread, 'title metadata child { name } run { key } messages { nodes { content } }'),
  ).toEqual({
    title: clean,
    metadata: { [clean]: [clean] },
    child: { name: clean },
    run: { key: clean },
    messages: { nodes: [{ content: clean }] },
  })
  expect((await delegate(clean)).id).toBe(thread.id)

  const found = await admin.query(
    `query ($odd: String!, $id: ID!) {
      agent(name: $odd) { name }
      run(key: $odd) { key }
      tokens(actor: $odd) { nodes { actor { name } } }
      threads(filter: { run: $odd, participant: $odd, waitingOn: $odd }) { nodes { id } }
      thread(id: $id) { id }
      node(id: $id) { id }
      events(filter: { threadId: $id }) { nodes { id } }
    }`,
    { odd, id: `thr_${odd}` },
  )
  expect(found).toEqual({
    agent: { name: clean },
    run: { key: clean },
    tokens: { nodes: [{ actor: { name: clean } }] },
    threads: { nodes: [{ id: thread.id }] },
    thread: null,
    node: null,
    events: { nodes: [] },
  })
  expect(await codeOf(admin.query('query ($id: ID!) { waitForThread(id: $id) { outcome } }', { id: odd }))).toBe(
    'NOT_FOUND',
  )
})

test('content may be 1 MiB and metadata 64 KiB and 32 deep, and no more', async () => {
  const { coder, thread } = await startDelegation()
  const content = 'é'.repeat(512 * 1024)
  const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)])
  const padding = 'x'.repeat(64 * 1024 - '""'.length)
  await coder.send(thread, 'CHAT', content, { metadata: nested(32) })
  await coder.send(thread, 'CHAT', '', { metadata: padding })

  expect(await codeOf(coder.send(thread, 'CHAT', `${content}x`))).toBe('TOO_LARGE')
  expect(await codeOf(coder.close(thread, 'COMPLETED', { result: `${content}x` }))).toBe('TOO_LARGE')
  for (const metadata of [nested(33), nested(1000), `${padding}x`])
    expect(await codeOf(coder.send(thread, 'CHAT', '', { metadata }))).toBe('TOO_LARGE')
  expect(await storedMessages(coder, thread, 'content')).toEqual([content, ''])
})
