import { expect, test } from 'vitest'
import { a2a, connect, gist, startRemote } from '../support/a2a.js'
import { Client, refusal } from '../support/client.js'
import { exchange } from '../support/wire.js'

const card = (client, name, headers = {}) =>
  exchange(client, { method: 'GET', path: `/a2a/${name}/.well-known/agent-card.json`, headers })

const post = (client, body, headers = {}, path = '/a2a/Coder') =>
  exchange(client, { path, body, headers: { 'a2a-version': '1.0', ...headers } })

const rpc = (method, params?) => ({ jsonrpc: '2.0', id: 7, method, params })
const sending = (message, more = {}) =>
  rpc('SendMessage', {
    message: { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'Hi' }], ...message },
    configuration: { returnImmediately: true },
    ...more,
  })

test('with a token, the card has the capabilities as skills, and changes version with them', async () => {
  const { parley, admin, architect } = await startRemote()
  const capabilities = [
    { name: 'review', description: 'Reviews a diff', tags: ['code'] },
    { name: 'lint', inputSchema: { type: 'object' } },
  ]
  const reviewer = await admin.agent('Reviewer', { description: 'Reads code', capabilities })
  const { json, headers } = await card(architect, 'reviewer')
  expect(headers).toMatchObject({
    'cache-control': 'private, max-age=300',
    vary: expect.stringContaining('Authorization'),
  })
  const again = () => card(architect, 'reviewer', { 'if-none-match': `"other", W/${headers.etag}` })
  expect(await again()).toMatchObject({ status: 304, headers: { etag: headers.etag } })
  expect(json).toMatchObject({
    name: 'Reviewer',
    description: 'Reads code',
    supportedInterfaces: ['1.0', '0.3'].map((protocolVersion) => ({
      url: `${parley.url}/a2a/Reviewer`,
      protocolBinding: 'JSONRPC',
      protocolVersion,
    })),
    capabilities: { streaming: true, pushNotifications: false, extendedAgentCard: true },
    securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: 'Bearer' } } },
    securityRequirements: [{ schemes: { bearer: {} } }],
    skills: [
      { id: 'review', name: 'review', description: 'Reviews a diff', tags: ['code'] },
      { id: 'lint', description: expect.stringContaining('{"type":"object"}'), tags: ['lint'] },
    ],
  })
  const sdk = await connect(architect, reviewer)
  expect(await sdk.getAgentCard()).toMatchObject({ version: json.version, skills: json.skills })
  await reviewer.mutate('setCapabilities', { capabilities: [] })
  expect((await sdk.getAgentCard()).version).not.toBe(json.version)
  expect((await again()).status).toBe(200)
})

test('without a token, a card says how to sign in and nothing about who exists', async () => {
  const { admin } = await startRemote()
  const anonymous = new Client(admin.url, undefined)
  const before = await card(anonymous, 'secret')
  await admin.agent('Secret', { description: 'Plans the merger', capabilities: [{ name: 'merge' }] })
  expect((await card(anonymous, 'secret')).body).toBe(before.body)
  expect(before.json).toMatchObject({ name: 'secret', skills: [], securitySchemes: { bearer: {} } })

  expect((await card(new Client(admin.url, 'wrong'), 'Secret')).status).toBe(401)
  expect((await card(await admin.workspace('other'), 'Secret')).status).toBe(404)
  const { status, headers, json } = await post(anonymous, rpc('GetExtendedAgentCard'), {}, '/a2a/Secret')
  expect([status, headers['www-authenticate'], json.error.data[0].reason]).toEqual([401, 'Bearer', 'UNAUTHENTICATED'])
})

test("a person, a retired agent and a misspelt name have no card, but a retired agent's tasks can be read", async () => {
  const { admin, architect, remote } = await startRemote()
  const task = await remote.delegate()
  await admin.mutate('retireAgent', { name: 'Coder' })
  for (const name of ['admin', 'Coder', 'Architec']) expect((await card(architect, name)).status).toBe(404)
  expect((await remote.get(task)).status.state).toBe('TASK_STATE_FAILED')
  expect(await refusal((await a2a(architect, { name: 'Architec' })).delegate())).toMatchObject({
    rpc: -32000,
    code: 'NOT_FOUND',
    nearest: expect.stringContaining('Architect'),
  })
  const { error } = await exchange(architect, { method: 'GET', path: '/a2a/.well-known/agent-card.json' })
  expect(error.message).toContain('with a slash')
  expect((await card(architect, '100%')).error.message).toContain('%25')
})

test('any name makes an address', async () => {
  const { admin, architect } = await startRemote()
  for (const name of ['02/Product-Manager', '분석가', 'PAS Root', '50% a+b?#', 'ends/']) {
    const agent = await admin.agent(name)
    const task = await (await a2a(architect, agent)).delegate()
    expect((await agent.thread(task)).child.name).toBe(name)
  }
  expect((await card(architect, '02/Product-Manager')).json.supportedInterfaces[0].url).toMatch(
    /\/02%2FProduct-Manager$/,
  )
  await admin.agent('..')
  const { url } = (await card(architect, '..%20')).json.supportedInterfaces[0]
  const answer = await post(architect, rpc('GetExtendedAgentCard'), {}, new URL(url).pathname)
  expect(answer.json.result.name).toBe('..')
})

test("behind a proxy, the card has the proxy's address", async () => {
  const { parley, architect } = await startRemote({ PARLEY_ALLOWED_HOSTS: 'hub.example' })
  for (const [headers, base] of [
    [{ host: 'hub.example', 'x-forwarded-proto': 'https', 'x-forwarded-port': '443' }, 'https://hub.example'],
    [{ 'x-forwarded-host': 'a.example:8443, inner', 'x-forwarded-proto': 'https, http' }, 'https://a.example:8443'],
    [{ forwarded: 'for=_hidden;proto=https;host="b.example:444", host=inner' }, 'https://b.example:444'],
    [
      { host: 'hub.example', 'x-forwarded-port': '8080', 'x-forwarded-prefix': '/parley/' },
      'http://hub.example:8080/parley',
    ],
    [{ 'x-forwarded-host': 'not a host', 'x-forwarded-proto': 'gopher' }, parley.url],
  ])
    expect((await card(architect, 'Coder', headers)).json.supportedInterfaces[0].url).toBe(`${base}/a2a/Coder`)
})

test('the methods of 1.0 need that version, since no version means 0.3', async () => {
  const { architect } = await startRemote()
  const codeFor = async (version, path?) =>
    (await post(architect, rpc('ListTasks'), { 'a2a-version': version }, path)).json.error?.code
  for (const version of ['', '0.3', '1.1', '2.0', '1']) expect(await codeFor(version)).toBe(-32009)
  for (const version of ['1.0', '1.0.1']) expect(await codeFor(version)).toBeUndefined()
  expect(await codeFor('', '/a2a/Coder/?A2A-Version=1.0')).toBeUndefined()
})

test('a bad request gets the code that the specification assigns, and names its fault', async () => {
  const { architect, remote } = await startRemote()
  const push = { configuration: { taskPushNotificationConfig: { url: 'https://hooks.example' } } }
  const pushMethods = ['Create', 'Get', 'Delete'].map((verb) => `${verb}TaskPushNotificationConfig`)
  for (const [body, id, code, message] of [
    ['{"jsonrpc', null, -32700, 'not valid JSON'],
    [[rpc('ListTasks')], null, -32600, 'must be a JSON object'],
    [{ ...rpc('ListTasks'), jsonrpc: '1.0' }, 7, -32600, 'jsonrpc must be'],
    [{ ...rpc('ListTasks'), id: {} }, null, -32600, 'id must be'],
    [rpc('message/send', {}), 7, -32601, 'SendMessage'],
    [rpc('GetTask'), 7, -32602, 'id is missing'],
    [rpc('GetTask', ['x']), 7, -32602, 'params must be a JSON object'],
    [rpc('GetTask', { id: 'x\0' }), 7, -32001, 'no task'],
    [rpc('ListTasks', { status: 'working' }), 7, -32602, 'not a task state'],
    [rpc('SendStreamingMessage', {}), 7, -32602, 'message is missing'],
    [sending({ messageId: '' }), 7, -32602, 'message.messageId is missing'],
    [sending({ role: 'ROLE_AGENT' }), 7, -32602, 'must be ROLE_USER'],
    [sending({ parts: [] }), 7, -32602, 'at least one part'],
    [sending({ parts: [{ file: { uri: 'x' } }] }), 7, -32602, 'parts.0 must have exactly one'],
    [sending({ parts: [{ text: 'a', url: 'b' }] }), 7, -32602, 'parts.0 must have exactly one'],
    [sending({ parts: [{ text: {} }] }), 7, -32602, 'text must be a JSON string'],
    [sending({ parts: [{ raw: 'data:;base64,AA' }] }), 7, -32602, 'not valid base64'],
    [sending({ metadata: { skillId: 1 } }), 7, -32602, 'skillId must be'],
    [sending({ taskId: 'thr_x' }), 7, -32001, 'no task'],
    [sending({}, push), 7, -32003, 'no push notifications'],
    ...[...pushMethods, 'ListTaskPushNotificationConfigs'].map((method) => [rpc(method, {}), 7, -32003, 'push']),
  ]) {
    const { status, json } = await post(architect, body)
    expect({ status, ...json }).toMatchObject({
      status: 200,
      id,
      error: { code, message: expect.stringContaining(message) },
    })
  }
  expect((await post(architect, rpc('GetTask', { id: 'x' }))).json.error.data).toEqual([
    {
      '@type': 'type.googleapis.com/google.rpc.ErrorInfo',
      reason: 'TASK_NOT_FOUND',
      domain: 'a2a-protocol.org',
      metadata: { code: 'NOT_FOUND', retryable: 'false' },
    },
  ])
  expect((await remote.list()).totalSize).toBe(0)
})

test('fields may be null or in snake case, as ProtoJSON allows, and a list has the fields that it must', async () => {
  const { architect } = await startRemote()
  const parts = [{ text: 'Hi', data: null, media_type: 'text/plain' }, { data: null }]
  const { json } = await post(
    architect,
    rpc('SendMessage', {
      message: { message_id: 'm', context_id: 'c', taskId: null, role: 1, parts },
      configuration: { return_immediately: true, history_length: '1' },
    }),
  )
  expect([gist(json.result), json.result.task.contextId]).toEqual(['SUBMITTED', 'c'])
  expect(json.result.task.history[0].parts).toEqual([{ text: 'Hi', mediaType: 'text/plain' }, { data: null }])
  const listed = await post(architect, rpc('ListTasks', { includeArtifacts: true }))
  expect(listed.json.result).toMatchObject({ tasks: [{ artifacts: [] }], nextPageToken: '' })
})

test('the checks on origin, media type, size and rate are those of every door', async () => {
  const { admin, architect } = await startRemote({
    PARLEY_MAX_REQUEST_BYTES: '2000',
    PARLEY_MAX_OPERATIONS_PER_SECOND: '3',
  })
  const list = rpc('ListTasks')
  expect((await post(architect, list, { origin: 'https://elsewhere.example' })).status).toBe(403)
  expect((await exchange(admin, { method: 'GET', path: '/a2a/Coder' })).status).toBe(405)
  const outcome = ({ status, json }) => [status, json.error?.data[0].metadata.code]
  expect(outcome(await post(architect, list, { 'content-type': 'text/plain' }))).toEqual([415, 'INVALID_INPUT'])
  expect(outcome(await post(architect, sending({ parts: [{ text: 'x'.repeat(2000) }] })))).toEqual([413, 'TOO_LARGE'])
  expect(outcome(await post(architect, list))).toEqual([200, undefined])
  const limited = await post(architect, list)
  expect([...outcome(limited), limited.headers['retry-after']]).toEqual([429, 'RATE_LIMITED', '1'])
})
