import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { resolve } from 'node:path'
import { buffer, text } from 'node:stream/consumers'
import { StdioClientTransport as NewStdio } from '@modelcontextprotocol/client/stdio'
import { StdioClientTransport as OldStdio } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { refusal } from '../support/client.js'
import { mcp, MCP_CLIENTS, reportOf } from '../support/mcp.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { runParley } from '../support/process.js'

const ARGS = [resolve('dist/cli/main.js'), 'mcp']

async function overStdio(url, token, kind = 'sdk 1', { variable = 'PARLEY_TOKEN', flags = [] } = {}) {
  const client = MCP_CLIENTS[kind]()
  const env = { PARLEY_URL: url, [variable]: token }
  const args = [...ARGS, ...flags]
  await client.connect(
    new (kind === 'sdk 1' ? OldStdio : NewStdio)({ command: process.execPath, args, env, stderr: 'ignore' }),
  )
  onTestFinished(() => client.close())
  const call = async (name, input = {}, options?) =>
    reportOf(
      await client.callTool({ name, arguments: input }, ...(kind === 'sdk 1' ? [undefined, options] : [options])),
    )
  return { client, call }
}

/** A load balancer's address for the server, which outlasts a restart. It can lose an answer on the way back. */
async function frontOf(server) {
  const front = { url: '', faults: 0, loseNextAnswer: false }
  const http = createServer(async (req, res) => {
    const { host: _host, connection: _connection, ...headers } = req.headers
    try {
      const answer = await fetch(server.url + req.url, { method: 'POST', headers, body: await buffer(req) })
      const body = await answer.text()
      if (front.loseNextAnswer) res.destroy()
      else res.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') }).end(body)
      front.loseNextAnswer = false
    } catch {
      front.faults++
      res.writeHead(502).end('<h1>Bad gateway</h1>')
    }
  }).listen(0, '127.0.0.1')
  await once(http, 'listening')
  onTestFinished(() => void http.close().closeAllConnections())
  return Object.assign(front, { url: `http://127.0.0.1:${http.address().port}` })
}

test.each(Object.keys(MCP_CLIENTS))('%s gets the same tools and results on stdio as at /mcp', async (kind) => {
  const { url, admin, clock } = await startParley()
  const [editor, writer] = await admin.agents('Editor', 'Writer')
  const { client, call } = await overStdio(url, writer.token, kind)
  const overHttp = mcp(writer, kind)
  expect((await client.listTools()).tools).toEqual((await (await overHttp.connected()).listTools()).tools)

  const cancelling = new AbortController()
  call('inbox', { waitSeconds: 24 }, { signal: cancelling.signal }).catch(() => {})
  await expect.poll(() => clock.hasTimerIn(24)).toBe(true)
  cancelling.abort()
  await expect.poll(() => clock.hasTimerIn(24)).toBe(false)

  const { id: threadId } = await editor.delegate(writer, 'Write a slogan 😀')
  expect(await call('inbox')).toEqual(await overHttp.call('inbox'))
  await call('complete', { threadId, result: 'Rye not?' })
  expect((await editor.thread({ id: threadId })).result).toBe('Rye not?')
  await admin.mutate('retireAgent', { name: 'Writer' })
  await expect.poll(() => call('inbox').catch(({ text }) => text)).toMatch(/^REFUSED \(UNAUTHENTICATED\)/)
})

test.each(Object.keys(MCP_CLIENTS))('with no token, %s acts as an agent that is named after it', async (kind) => {
  const { url, admin } = await startParley()
  const { client, call } = await overStdio(url, admin.token, kind, { variable: 'PARLEY_ADMIN_TOKEN' })
  const writer = await admin.agent('Writer')
  const others = await admin.delegate(writer)
  expect((await refusal(call('read', { id: others.id }))).code).toBe('NOT_FOUND')
  const { threadId } = await call('delegate', { child: 'Writer', task: 'Write', waitSeconds: 0 })
  expect((await cliOf(admin).json('show', threadId)).parent).toMatchObject({ __typename: 'Agent', name: 'test' })

  await client.close()
  const tokens = () => cliOf(admin).json('tokens', '--actor', 'test')
  await expect.poll(tokens).toMatchObject([{ revokedAt: expect.any(String) }])
})

test('--as names the agent, which keeps its grants, and cannot name a person', async () => {
  const { url, admin } = await startParley()
  const [intern] = [await admin.agent('Intern', { grants: [] }), await admin.agent('Writer')]
  const { id } = await admin.delegate(intern)
  const as = (name) => overStdio(url, admin.token, 'sdk 1', { variable: 'PARLEY_ADMIN_TOKEN', flags: ['--as', name] })
  const { call } = await as('Intern')
  expect((await call('inbox')).text).toContain(id)
  expect((await refusal(call('delegate', { child: 'Writer', task: 'Write' }))).code).toBe('FORBIDDEN')
  expect((await refusal((await as('admin')).call('inbox'))).text).toContain('could not register its agent')
})

test('a call outlasts a restart of the server, and one whose answer was lost takes effect once', async () => {
  const server = await startParley()
  const front = await frontOf(server)
  const [editor, writer] = await server.admin.agents('Editor', 'Writer')
  const thread = await editor.delegate(writer)
  const { call } = await overStdio(front.url, writer.token)

  front.loseNextAnswer = true
  await call('send_message', { threadId: thread.id, content: 'I have begun' })
  let asking
  await server.restart(async () => {
    asking = call('ask_parent', { threadId: thread.id, question: 'Which bread?' })
    await expect.poll(() => front.faults).toBeGreaterThan(0)
  })
  const { askId: id } = await asking
  await editor.answer({ id }, 'Rye')
  expect((await call('wait', { id })).entries).toMatchObject([{ text: 'Rye' }])
  expect((await editor.thread(thread)).messageCount).toBe(4)
})

test('with the server stopped it still starts, and tells the model what is wrong', async () => {
  const server = await startParley()
  const front = await frontOf(server)
  await server.stop()
  const { call } = await overStdio(front.url, 'any')
  expect((await refusal(call('inbox'))).text).toMatch(/^REFUSED \(UNREACHABLE\): No Parley server answers at http/)
})

test.each([
  [200, 'text/html'],
  [404, 'application/json'],
])('an address where another program answers %i is not tried again', async (status, type) => {
  let requests = 0
  const other = createServer((_req, res) => {
    requests++
    res.writeHead(status, { 'content-type': type }).end('null')
  }).listen(0, '127.0.0.1')
  await once(other, 'listening')
  onTestFinished(() => void other.close().closeAllConnections())
  const { call } = await overStdio(`http://127.0.0.1:${other.address().port}`, 'any')
  expect(await refusal(call('inbox'))).toMatchObject({ code: 'UNREACHABLE', retryable: false })
  expect(requests).toBe(1)
})

test('standard output holds only messages, bad lines are skipped, and it ends with its input, even in a wait', async () => {
  const { url, admin, clock } = await startParley()
  const env = { PARLEY_URL: url, PARLEY_ADMIN_TOKEN: admin.token }
  const child = spawn(process.execPath, ARGS, { env, cwd: scratchFolder() })
  onTestFinished(() => void child.kill())
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)])
  const params = { name: 'inbox', arguments: { waitSeconds: 24 } }
  const messages = [
    { secret: 'words' },
    { jsonrpc: '2.0', id: 1, method: 'ping' },
    { jsonrpc: '2.0', id: 2, method: 'tools/call', params },
  ]
  child.stdin.write(`not JSON\n${messages.map((message) => `${JSON.stringify(message)}\r\n`).join('')}`)
  await expect.poll(() => clock.hasTimerIn(24)).toBe(true)
  child.stdin.end()

  const [[code], stdout, stderr] = await ended
  expect([code, JSON.parse(stdout)]).toEqual([0, { jsonrpc: '2.0', id: 1, result: {} }])
  expect(stderr).toMatch(/^A line of input .* skipped\.\nThe model acts as the agent MCP client\.\n$/)
})

test('with no token it says so in one sentence', async () => {
  const env = { PARLEY_TOKEN: undefined, PARLEY_URL: undefined }
  const { code, stdout, stderr } = await runParley(['mcp'], { env }).ended
  expect([code, stdout]).toEqual([4, ''])
  expect(stderr).toMatch(/^There is no token .*\n$/)
})

test('a number that would change in the relay is refused, also when its line comes in pieces', async () => {
  const { url, admin } = await startParley()
  const [editor] = await admin.agents('Editor', 'Writer')
  const relay = spawn(process.execPath, ARGS, { env: { PARLEY_URL: url, PARLEY_TOKEN: editor.token } })
  onTestFinished(() => void relay.kill('SIGKILL'))
  let output = ''
  relay.stdout.on('data', (chunk) => (output += chunk))
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } }
  relay.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`)
  relay.stdin.write('{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"delegate","arguments":')
  relay.stdin.write('{"child":"Writer","task":"Go","arguments":{"id":1234567890')
  await expect.poll(() => output).toContain('"id":1')
  relay.stdin.write('123456789}}}}\n')

  await expect.poll(() => output).toContain('The number 1234567890123456789 at arguments.id cannot be kept exactly')
  expect((await admin.query('{ threads { nodes { id } } }')).threads.nodes).toEqual([])
})
