import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { promisify } from 'node:util'
import { expect, onTestFinished, test, vi } from 'vitest'
import { WebSocketServer } from 'ws'
import { Parley } from '../../src/client/index.js'
import { holdWriter } from '../support/faults.js'
import { startParley } from '../support/parley.js'
import { spawnParley } from '../support/process.js'
import { startProxy } from '../support/proxy.js'
import { hosted, latch, sdk, transcript } from '../support/sdk.js'
import { freePort } from '../support/services.js'

async function listen(handler) {
  const server = createServer(handler)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

function runProgram(program, { url, admin }) {
  const env = { PARLEY_URL: url, PARLEY_TOKEN: admin.token }
  return promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], { env })
}

test('the server is killed in mid-conversation, and parent and child finish with no code for it', async () => {
  const env = { PORT: String(await freePort()) }
  const server = await spawnParley({ env })
  const [architect, coder] = await server.admin.agents('Architect', 'Dir-Code')
  const [asked, killed] = [latch(), latch()]
  await hosted(
    coder,
    () => async (task) => `${(await task.ask('First?')).answer} ${(await task.ask('Second?')).answer}`,
  )
  const changes = []
  const delegation = await sdk(architect, { onConnectionChange: (up) => changes.push(up) }).delegate({
    child: 'Dir-Code',
    content: 'Login',
    async onQuestion({ question }) {
      asked.open()
      await killed.opened
      return question.toLowerCase()
    },
  })
  await asked.opened
  await server.kill('SIGKILL')
  killed.open()
  await spawnParley({ env, cwd: server.cwd })

  expect(await delegation.result()).toBe('first? second?')
  expect(await transcript(architect, delegation)).toHaveLength(6)
  expect(changes).toEqual([true, false, true])
})

test('a write whose answer is lost is sent again, and stored once', async () => {
  const { url, admin } = await startParley()
  const [architect] = await admin.agents('Architect', 'Dir-Code')
  const fates = [(res) => res.destroy(), (res) => res.writeHead(502).end('<h1>Bad gateway</h1>')]
  const proxy = await listen(async (req, res) => {
    const headers = { ...architect.headers, 'content-type': 'application/json' }
    const answer = await (await fetch(`${url}/graphql`, { method: 'POST', headers, body: req, duplex: 'half' })).text()
    ;(fates.shift() ?? (() => res.end(answer)))(res)
  })
  const { id } = await sdk(architect, { url: proxy }).delegate({ child: 'Dir-Code', content: 'Login' })

  expect(fates).toEqual([])
  expect((await admin.query('{ threads { nodes { id } } }')).threads.nodes).toEqual([{ id }])
})

/** A client with a stream open, through a proxy. */
async function streaming(options = {}) {
  const parley = await startParley()
  const [architect] = await parley.admin.agents('Architect', 'Dir-Code')
  const proxy = await startProxy(Number(new URL(parley.url).port))
  onTestFinished(() => proxy.stop())
  const client = sdk(architect, { url: `http://127.0.0.1:${proxy.port}`, ...options })
  const events = client.connection.follow('subscription { events { kind } }')
  events.next().catch(() => {})
  await expect.poll(() => parley.services.tail.listeners).toBe(1)
  const fetching = vi.spyOn(globalThis, 'fetch')
  onTestFinished(() => fetching.mockRestore())
  return { parley, architect, proxy, client, fetching }
}

test('requests use a socket that is open, and a write whose answer is lost with it is stored once', async () => {
  const { parley, architect, proxy, client, fetching } = await streaming()
  await expect(client.delegate({ child: 'Nobody', content: 'Login' })).rejects.toMatchObject({ code: 'NOT_FOUND' })
  await expect(client.connection.request('{ nothing }')).rejects.toMatchObject({ code: 'INVALID_INPUT' })
  const release = await holdWriter(parley)
  const delegating = client.delegate({ child: 'Dir-Code', content: 'Login' })
  await expect.poll(() => parley.services.writer.queued).toBe(1)
  expect(fetching).not.toHaveBeenCalled()

  proxy.cut()
  release()
  const { id } = await delegating
  expect(fetching).toHaveBeenCalledOnce()
  expect((await architect.query('{ threads { nodes { id } } }')).threads.nodes).toEqual([{ id }])
})

test('a request over a socket has its variables as they were at the call', async () => {
  const { client } = await streaming()
  const input = { task: { child: 'Dir-Code', content: '' } }
  const query = 'mutation ($input: CreateThreadInput!) { createThread(input: $input) { thread { title } } }'
  const answers = ['One', 'Two'].map((content) => {
    input.task.content = content
    return client.connection.request(query, { input })
  })
  expect((await Promise.all(answers)).map(({ createThread }) => createThread.thread.title)).toEqual(['One', 'Two'])
})

test('a request with only one try does not spend it on a socket that has gone silent', async () => {
  const { proxy, client } = await streaming()
  proxy.blackHole()
  proxy.heal()
  expect(await client.connection.request('{ me { name } }', {}, { retry: false })).toEqual({
    me: { name: 'Architect' },
  })
})

test('an answer over a socket shows that a server is back', async () => {
  const changes = []
  const leaving = new AbortController()
  const { client, fetching } = await streaming({
    onConnectionChange: (up) => changes.push(up) && (up || leaving.abort()),
  })
  fetching.mockResolvedValueOnce(new Response('Gateway timeout', { status: 504 }))
  await expect(client.connection.download({ url: 'any' }, leaving)).rejects.toMatchObject({ name: 'AbortError' })
  await client.connection.request('{ me { name } }')
  expect([changes, fetching.mock.calls.length]).toEqual([[true, false, true], 1])
})

test('a stream that keeps being cut, and whose reader falls far behind, misses and repeats nothing', async () => {
  const { url, admin } = await startParley()
  const [architect, coder] = await admin.agents('Architect', 'Dir-Code')
  const proxy = await startProxy(Number(new URL(url).port))
  onTestFinished(() => proxy.stop())
  const thread = await architect.delegate(coder)
  const work = sdk(coder).work(thread.id)
  for (let i = 0; i < 1200; i++) work.status(`${i}`)
  await work.complete('Done')

  const { connection } = sdk(architect, { url: `127.0.0.1:${proxy.port}` })
  const query = 'subscription ($id: ID!, $after: Cursor) { threadEvents(threadId: $id, after: $after) { cursor } }'
  const seen = []
  for await (const data of connection.follow(query, thread, { cursorOf: (data) => data.threadEvents.cursor })) {
    seen.push(data.threadEvents.cursor)
    // Once another reader has had the whole thread, this one's buffer has been sent about as much.
    if (seen.length === 1) await admin.subscribe(query, thread).finished
    if (seen.length % 101 === 0) proxy.cut()
  }
  expect(seen).toEqual((await admin.events({ threadId: thread.id })).map(({ cursor }) => cursor))
})

test('more waits than one socket allows are spread over several', async () => {
  const parley = await startParley()
  const stop = new AbortController()
  const me = sdk(parley.admin)
  const after = await parley.admin.cursor()
  const firsts = Array.from({ length: 1001 }, () =>
    me.connection.follow('subscription ($after: Cursor) { events(after: $after) { kind } }', { after }, stop).next(),
  )
  await parley.admin.agent('Architect')
  expect(new Set((await Promise.all(firsts)).map(({ value }) => value.events.kind))).toEqual(
    new Set(['AGENT_REGISTERED']),
  )
  stop.abort()
  await expect.poll(() => parley.services.gate.subscribers).toBe(0)
})

test('a stopped server, another program, a wrong token and a bad address each get one sentence', async () => {
  const { url } = await startParley()
  const stopped = `http://127.0.0.1:${await freePort()}`
  const other = await listen((_req, res) => res.writeHead(404).end('Not found'))
  const me = (options) => new Parley({ token: 'wrong', connectSeconds: 0, ...options }).me()

  await expect(me({ url: stopped })).rejects.toMatchObject({
    code: 'UNREACHABLE',
    message: `No Parley server answers at ${stopped} (ECONNREFUSED), so start one with "parley serve" or correct the address.`,
  })
  await expect(me({ url: other, connectSeconds: 60 })).rejects.toThrow('(HTTP status 404)')
  await expect(me({ url: `${url}/graphql/` })).rejects.toMatchObject({ code: 'UNAUTHENTICATED' })
  expect(() => me({ url: 'ftp://x' })).toThrow('"ftp://x" is not an address')
  expect(() => me({ url, token: 'two\nlines' })).toThrow('characters that no token has')
})

function fakeTimers() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
}

test('a peer that accepts and then says nothing is given up, and its sockets are let go', async () => {
  const [requested, upgraded] = [latch(), latch()]
  const server = createServer(requested.open).on('upgrade', (_req, socket) => upgraded.open(socket.resume()))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  fakeTimers()
  const me = new Parley({ url: `127.0.0.1:${server.address().port}`, token: 'any', connectSeconds: 0 })
  const calls = Promise.allSettled([me.me(), me.inbox().next()])
  const [socket] = await Promise.all([upgraded.opened, requested.opened])
  const dropped = once(socket, 'end')
  await vi.advanceTimersByTimeAsync(15_000)

  for (const { reason } of await calls) expect(reason.message).toContain('(no answer in time)')
  await dropped
  socket.destroy()
})

/** A stand-in for a server's socket, which lets the test answer each subscription. */
async function socketPeer(onMessage) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 })
  await once(server, 'listening')
  server.on('connection', (socket) =>
    socket.on('message', (data) => {
      const { type, id, payload } = JSON.parse(data)
      const next = (n) => socket.send(JSON.stringify({ type: 'next', id: id ?? socket.id, payload: { data: { n } } }))
      socket.id ??= id
      if (type === 'connection_init') socket.send('{"type":"connection_ack"}')
      else onMessage({ type, after: Number(payload?.variables.after ?? 0), next, socket })
    }),
  )
  const me = new Parley({ url: `127.0.0.1:${server.address().port}`, token: 'any' })
  onTestFinished(() => (me.close(), server.close()))
  return () => {
    const numbers = me.connection.follow('subscription { n }', {}, { cursorOf: ({ n }) => String(n) })
    return async () => (await numbers.next()).value.n
  }
}

test('a socket that a proxy closes politely repeats nothing that was still unread', async () => {
  const closed = latch()
  let subscriptions = 0
  const reader = await socketPeer(({ type, after, next, socket }) => {
    if (type !== 'subscribe') return
    for (const step of [1, 2, 3]) next(after + step)
    if (++subscriptions === 1) socket.once('close', closed.open).close(1000)
  })
  const read = reader()
  const seen = [await read()]
  await closed.opened
  // By the time another reader is served, a client that subscribes again by itself has done so.
  await reader()()
  while (seen.length < 6) seen.push(await read())
  expect(seen).toEqual([1, 2, 3, 4, 5, 6])
})

test('a socket that goes silent between a ping and its pong is replaced', async () => {
  fakeTimers()
  const reader = await socketPeer(({ type, after, next }) => {
    if (type === 'subscribe') next(after + 1)
    if (type === 'ping') next(2)
  })
  const read = reader()
  expect(await read()).toBe(1)
  await vi.advanceTimersByTimeAsync(10_000)
  expect(await read()).toBe(2)
  const third = read()
  await vi.advanceTimersByTimeAsync(10_100)
  expect(await third).toBe(3)
})

test("a proxy's 404 is waited out, its 413 is TOO_LARGE, and a listener that throws changes nothing", async () => {
  const statuses = [200, 404, 200, 413]
  const url = await listen((_req, res) => {
    const status = statuses.shift()
    res.writeHead(status).end(status === 200 ? '{"data":{"me":{"name":"Architect"}}}' : 'No')
  })
  const shown = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => shown.mockRestore())
  const onConnectionChange = () => expect.unreachable('A slip')
  const me = new Parley({ url, token: 'any', onConnectionChange })

  expect([await me.me(), await me.me()]).toEqual([{ name: 'Architect' }, { name: 'Architect' }])
  await expect(me.me()).rejects.toMatchObject({ code: 'TOO_LARGE' })
  expect(shown).toHaveBeenCalledTimes(3)
})

test('importing the SDK loads no server code, and a program that has finished exits by itself', async () => {
  const { url, admin } = await startParley()
  const hook = `data:text/javascript,export const load = (url, context, next) => (process._rawDebug(url), next(url, context))`
  const program = `
    (await import('node:module')).register(${JSON.stringify(hook)})
    const admin = new (await import('parley-hub/client')).Parley()
    const delegation = await admin.delegate({ child: 'Dir-Code', content: 'Login' })
    await delegation.abort()
    console.log((await delegation.ended()).status)`
  await admin.agent('Dir-Code')
  const { stdout, stderr } = await runProgram(program, { url, admin })

  const loaded = stderr.split('\n').filter((line) => line.startsWith('file:'))
  expect(stdout).toBe('ABANDONED\n')
  expect(loaded.length).toBeGreaterThan(0)
  expect(
    loaded.filter(
      (file) => !/\/dist\/(client|protocol)\/|node_modules\/(eventsource-parser|graphql-ws|ws|zod)\//.test(file),
    ),
  ).toEqual([])
})

test("the manual's program runs as it is written", async () => {
  const { url, admin } = await startParley()
  const program = /```js\n(.*?)```/s.exec(readFileSync('docs/sdk.md', 'utf8'))[1]
  expect((await runProgram(program, { url, admin })).stdout).toBe('The login page uses single sign-on.\n')
})
