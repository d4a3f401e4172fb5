import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { Parley } from '../../src/client/index.js'
import { MCP_TOOLS } from '../../src/doors/mcp/definitions.js'
import { parseInput } from '../../src/protocol/tools/definitions.js'
import { a2a, taskFor } from '../support/a2a.js'
import { cliOf } from '../support/cli.js'
import { consultationsOf, importerOf, registryAt, threadsOf } from '../support/imports.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { exchange, openSocket } from '../support/wire.js'

const BIG = '1234567890123456789'
const ORDINARY = '[0.1, 1.0, -0.0, 1e-07, 1e+16, 0.30000000000000004, 9007199254740991, 1.7976931348623157e+308]'
const KEPT = [0.1, 1, 0, 1e-7, 1e16, 0.30000000000000004, 9007199254740991, 1.7976931348623157e308]
const refused = (number, path) => `The number ${number} at ${path} cannot be kept exactly`

/** JSON in which "#" has become the text, which no JavaScript value could stand for. */
const filled = (value, text) => JSON.stringify(value).replace('"#"', text)

const CREATE = 'mutation ($input: CreateThreadInput!) { createThread(input: $input) { thread { id } } }'
const task = { child: 'Coder', content: `Order ${BIG}`, capability: 'run', arguments: { ids: '#' } }
const operation = { query: CREATE, variables: { input: { task } } }
const literal = (text) => ({
  query: `mutation { createThread(input: { task: { child: "Coder", content: "Go", arguments: { ids: ${text} }, capability: "run" } }) { thread { id } } }`,
})
const toolCall = (id, ids) => ({
  jsonrpc: '2.0',
  id,
  method: 'tools/call',
  params: {
    name: 'delegate',
    arguments: { child: 'Coder', task: 'Go', capability: 'run', arguments: { ids }, waitSeconds: 0 },
  },
})

async function team() {
  const parley = await startParley()
  const lead = await parley.admin.agent('Lead')
  const coder = await parley.admin.agent('Coder', { capabilities: [{ name: 'run' }] })
  const stored = async () =>
    (await lead.query('{ threads { nodes { arguments metadata messages { nodes { content } } } } }')).threads.nodes
  return { ...parley, lead, coder, stored }
}

const post = async (client, body, more = {}) => (await exchange(client, { body, ...more })).body
const overSse = { headers: { accept: 'text/event-stream' } }
const atMcp = { path: '/mcp', headers: { accept: 'application/json, text/event-stream' } }

async function overSocket(client, payload) {
  const socket = await openSocket(client)
  socket.send(`{"id":"1","type":"subscribe","payload":${payload}}`)
  await expect.poll(() => socket.frames[0]?.id).toBe('1')
  return JSON.stringify(socket.frames[0])
}

async function byCli(client, ...flags) {
  return (await cliOf(client)(['delegate', 'Coder', 'Go', '--capability', 'run', ...flags])).stderr
}

const VARIABLE = 'variables.input.task.arguments.ids'
const LITERAL = 'input.task.arguments.ids'

/** Each sends a list of numbers, and resolves to the answer's text. */
const DOORS: Record<string, [path: string, send: (client, list: string) => Promise<string>]> = {
  'variables over HTTP': [VARIABLE, (client, list) => post(client, filled(operation, list))],
  'variables over SSE': [VARIABLE, (client, list) => post(client, filled(operation, list), overSse)],
  'variables over WebSocket': [`payload.${VARIABLE}`, (client, list) => overSocket(client, filled(operation, list))],
  'a literal over HTTP': [LITERAL, (client, list) => post(client, literal(list))],
  'a literal over SSE': [LITERAL, (client, list) => post(client, literal(list), overSse)],
  'a literal over WebSocket': [LITERAL, (client, list) => overSocket(client, JSON.stringify(literal(list)))],
  "a variable's default": [
    '$ids',
    (client, list) => post(client, { query: literal('$ids').query.replace('{', `($ids: JSON = ${list}) {`) }),
  ],
  REST: [
    'metadata.ids',
    (client, list) =>
      post(client, filled({ child_agent_id: 'Coder', initial_message: 'Go', metadata: { ids: '#' } }, list), {
        path: '/agent_chat/create',
      }),
  ],
  MCP: ['arguments.ids', (client, list) => post(client, filled(toolCall(7, '#'), list), atMcp)],
  A2A: [
    'params.message.parts[0].data.ids',
    (client, list) => {
      const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ data: { ids: '#' } }] }
      const params = { message, configuration: { returnImmediately: true } }
      const body = filled({ jsonrpc: '2.0', id: 7, method: 'SendMessage', params }, list)
      return post(client, body, { path: '/a2a/Coder', headers: { 'a2a-version': '1.0' } })
    },
  ],
  '--arguments': ['ids', (client, list) => byCli(client, '--arguments', `{"ids": ${list}}`)],
  '--metadata': ['ids', (client, list) => byCli(client, '--metadata', `{"ids": ${list}}`)],
}

test.for(Object.keys(DOORS))('%s: a number is kept, or refused with its path', async (door) => {
  const [path, send] = DOORS[door]
  const { lead, stored } = await team()
  for (const number of [BIG, '1e400', '3.14159265358979323846'])
    expect(await send(lead, `[1, ${number}]`)).toContain(refused(number, `${path}[1]`))
  expect(await stored()).toEqual([])

  const answer = await send(lead, ORDINARY)
  const [thread] = await stored()
  expect(thread, answer).toBeDefined()
  expect(thread.arguments?.ids ?? thread.metadata?.ids ?? JSON.parse(thread.messages.nodes[0].content).ids).toEqual(
    KEPT,
  )
})

test('in a batch of MCP calls only the one with the number is refused, and _meta may hold any', async () => {
  const { lead, stored } = await team()
  const fine = toolCall(1, [1])
  const batch = filled([{ ...fine, params: { ...fine.params, _meta: { at: '#' } } }, toolCall(2, '#')], BIG)
  const answer = await post(lead, batch.replace('"#"', BIG), atMcp)
  expect(answer.split('\n').find((line) => line.includes('"id":2'))).toContain(refused(BIG, 'arguments.ids'))
  expect(await stored()).toMatchObject([{ arguments: { ids: [1] } }])
})

test("a capability's schema, a packed record and a model's arguments are refused likewise", async () => {
  const { admin, coder } = await team()
  const capabilities = [{ name: 'run', inputSchema: { const: '#' } }]
  const query = 'mutation ($input: SetCapabilitiesInput!) { setCapabilities(input: $input) { __typename } }'
  expect(await post(coder, filled({ query, variables: { input: { capabilities } } }, BIG))).toContain(
    refused(BIG, 'variables.input.capabilities[0].inputSchema.const'),
  )
  const file = join(scratchFolder(), 'capabilities.json')
  writeFileSync(file, filled(capabilities, BIG))
  expect((await cliOf(admin)(['agents', 'add', 'Tool', '--capabilities', file])).stderr).toContain(
    refused(BIG, '[0].inputSchema.const'),
  )
  const gzip = gzipSync(filled({ record: 'capability', agent: 'Coder', ...capabilities[0] }, BIG)).toString('base64')
  const imported = await admin.mutate('importRecords', { records: [{ record: 'packed', gzip }] }, 'outcomes { reason }')
  expect(imported.outcomes[0].reason).toContain(refused(BIG, 'inputSchema.const'))
  expect(() => parseInput(MCP_TOOLS.delegate, `{"arguments": {"id": ${BIG}}}`)).toThrow(refused(BIG, 'arguments.id'))
})

test('the SDK refuses NaN and Infinity, which JSON would turn into null', async () => {
  const { url, lead, stored } = await team()
  const parley = new Parley({ url, token: lead.token })
  const send = (ids) => parley.request(CREATE, { input: { task: { ...task, arguments: { ids } } } })
  await expect(send([null, NaN])).rejects.toThrow(`NaN at ${VARIABLE}[1] cannot be written as JSON`)
  await send([null, 1])
  expect(await stored()).toMatchObject([{ arguments: { ids: [null, 1] } }])
  await parley.close()
})

test('A2A returns a JSON file with such a number as its bytes, and not as data', async () => {
  const { lead, coder } = await team()
  const remote = await a2a(lead, coder)
  const answer = remote.send('Look it up')
  const base64 = Buffer.from(`{"id":${BIG}}`).toString('base64')
  const attachments = [{ name: 'order.json', contentType: 'application/json', base64 }]
  await coder.send(await taskFor(coder), 'COMPLETION', 'Found', { attachments })
  expect((await answer).artifacts.flatMap(({ parts }) => parts)).toContainEqual(
    expect.objectContaining({ raw: base64 }),
  )
})

test('import keeps such a number as text, and says where', async () => {
  const { admin } = await startParley()
  const load = importerOf(admin)
  const request = (id) =>
    `{"type": "REQUEST", "request_id": ${id}, "timestamp": 1741942800123456789, "from_agent": "A", "to_agent": "B", "question": "Q"}\n`
  const python = `{type: 'REQUEST', /* it's [ */ request_id: ${BIG}1, timestamp: 1741942900, from_agent: 'A', to_agent: 'B', question: 'Q',}`
  const registry = registryAt(join(load.cwd, 'registry.db'))
  registry.thread('t1', '2025-03-14 09:00:00', 'active', null, `{"order": {"id": ${BIG}}, "share": 0.1}`)
  registry.db.close()

  const log = load.file('log', request(BIG) + request('1234567890123456790'))
  const { files, problems } = await load.json(log, load.file('loose', python), 'registry.db')
  expect(problems).toEqual([])
  expect(files.map(({ notes }) => notes.filter((text) => text.includes('kept as text')))).toEqual([
    [expect.stringContaining(`${BIG} at request_id (line 1)`)],
    [expect.stringContaining(`${BIG}1 at request_id (line 1)`)],
    [expect.stringContaining(`${BIG} at order.id (agent_conversation_threads "t1")`)],
  ])
  const ids = (await consultationsOf(admin)).map(({ sourceId }) => sourceId)
  expect(ids.sort()).toEqual([BIG, `${BIG}1`, '1234567890123456790'])
  expect(await threadsOf(admin)).toContainEqual(
    expect.objectContaining({ metadata: { order: { id: BIG }, share: 0.1 } }),
  )
})

test('a tool whose schema has the bounds of a 64-bit integer is imported, and the report says how', async () => {
  const { admin } = await startParley()
  const load = importerOf(admin)
  const tools = [{ name: 'get', inputSchema: { properties: { id: { maximum: '#' } } } }]
  expect(await load.json(load.file('orders', filled({ tools }, '9223372036854775807')))).toMatchObject({
    problems: [],
    files: [{ notes: expect.arrayContaining([expect.stringContaining('became 9223372036854776000')]) }],
  })
  const { agents } = await admin.query('{ agents { nodes { capabilities { inputSchema } } } }')
  expect(agents.nodes[0].capabilities[0].inputSchema.properties.id.maximum).toBe(2 ** 63)
})
