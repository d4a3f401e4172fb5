import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { hosted, sdk, team } from '../support/sdk.js'

/** A proxy that drops Upgrade. One that buffers also holds each response back until it has ended. */
async function behindProxy(parley, buffers: boolean) {
  const proxy = createServer((req, res) => {
    const { upgrade: _upgrade, connection: _connection, ...headers } = req.headers
    const upstream = request(parley.url + req.url, { method: req.method, headers }, async (answer) => {
      const whole = buffers && (await buffer(answer).catch(() => ''))
      res.writeHead(answer.statusCode, answer.headers)
      if (buffers) res.end(whole)
      else answer.on('error', () => res.destroy()).pipe(res)
    })
    req.pipe(upstream.on('error', () => res.destroy()))
    res.on('close', () => upstream.destroy())
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void proxy.close().closeAllConnections())
  return { url: `http://127.0.0.1:${proxy.address().port}` }
}

test.each([false, true])('hosting, asking and waiting need no WebSocket (buffering: %s)', async (buffers) => {
  const { parley, architect, coder, expert } = await team()
  const proxy = await behindProxy(parley, buffers)
  await hosted(expert.via(proxy), () => () => 'reviewed', { onConsultation: () => 'fine' })
  await hosted(coder.via(proxy), () => async (task) => {
    const [question, advice] = [await task.ask('Which?'), await task.consult('Expert', 'Is it safe?')]
    const stage = await task.startStage({ name: 'review', tasks: [{ child: 'Expert', content: 'Review it' }] })
    return `${question.answer}, ${advice.answer}, ${(await stage.result())[0].result}`
  })
  const changes = []
  const parent = sdk(architect.via(proxy), { onConnectionChange: (up) => changes.push(up) })
  const delegation = await parent.delegate({ child: 'Dir-Code', content: 'Login', onQuestion: () => 'SSO' })

  expect(await delegation.result()).toBe('SSO, fine, reviewed')
  const kinds = []
  for await (const { kind } of delegation) kinds.push(kind)
  expect(kinds).toEqual((await architect.events({ threadId: delegation.id })).map(({ kind }) => kind))
  expect(changes).toEqual([true])
})

test('nor do `parley work`, its program and `parley delegate --wait`', async () => {
  const { parley, admin } = await team()
  const cli = cliOf(admin.via(await behindProxy(parley, false)))
  await cli(['work', '--as', 'Upper', '--', 'sh', '-c', 'parley status Busy && tr a-z A-Z']).shows('is ready')
  expect(await cli(['delegate', 'Upper', 'hello', '--wait'])).toMatchObject({
    code: 0,
    stdout: 'HELLO\n',
    stderr: expect.stringContaining('Busy'),
  })
})

test('without a WebSocket, a stream resumes after a restart, and ends with its token', async () => {
  const { parley, admin, architect, coder } = await team()
  const proxy = await behindProxy(parley, false)
  const items = sdk(coder.via(proxy)).inbox()
  const next = async () => (await items.next()).value.event.message.content
  await architect.delegate(coder, 'one')
  expect(await next()).toBe('one')
  const second = next()
  await parley.restart()
  await architect.delegate(coder, 'two')
  expect(await second).toBe('two')

  const refused = expect(next()).rejects.toMatchObject({ code: 'UNAUTHENTICATED' })
  await admin.mutate('retireAgent', { name: 'Dir-Code' })
  await refused
})
