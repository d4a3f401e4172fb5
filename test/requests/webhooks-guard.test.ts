// Every address here leads to the test's own receiver, and names are looked up in a table.
import { expect, onTestFinished, test, vi } from 'vitest'
import { refusal } from '../support/client.js'
import { startHooked, startReceiver, subscribe } from '../support/webhooks.js'

const CLOSED = { PARLEY_WEBHOOK_NETWORKS: '' }
const BARRED = expect.stringMatching(/is a loopback address.*PARLEY_WEBHOOK_NETWORKS/)

const at = (host, { port }) => ({ url: `http://${host}:${port}/` })
const tryOut = async (hook) => (await hook.call('testWebhook', {}, 'error')).error

test('a loopback address is refused in every spelling, when creating and when updating', async () => {
  const { admin } = await startHooked(CLOSED)
  const receiver = await startReceiver()
  const hook = await subscribe(admin, at('hooks.test', receiver))
  const spellings = ['127.0.0.1', '127.1', '2130706433', '0x7f.0.0.1', '0177.0.0.1', '127.0.0.1.', '%31%32%37.0.0.1']
  for (const host of [...spellings, '①②⑦.0.0.1', '[::ffff:127.0.0.1]', 'hooks.test@127.0.0.1', 'LocalHost']) {
    const expected = { code: 'INVALID_INPUT', message: BARRED }
    expect(await refusal(subscribe(admin, at(host, receiver))), host).toMatchObject(expected)
    expect(await refusal(hook.call('updateWebhook', at(host, receiver))), host).toMatchObject(expected)
  }
  expect(receiver.connections).toBe(0)
})

test.for(['127.0.0.1', '::ffff:127.0.0.1'])('a name that comes to stand for %s is not dialled', async (address) => {
  const names = {}
  const { admin, architect, coder } = await startHooked(CLOSED, { names })
  const receiver = await startReceiver()
  const hook = await subscribe(admin, at('hooks.test', receiver))
  expect(await tryOut(hook)).toBe("The receiver's name was not found (ENOTFOUND).")

  names['hooks.test'] = address
  await architect.delegate(coder)
  await hook.reaches({ failureCount: 1, lastError: BARRED })
  expect(await tryOut(hook)).toEqual(BARRED)
  await hook.call('updateWebhook', { url: `https://hooks.test:${receiver.port}/`, paused: true })
  expect([await tryOut(hook), receiver.connections]).toEqual([BARRED, 0])
})

test('an allowed name is dialled at the address that was checked', async () => {
  const { admin } = await startHooked({}, { names: { 'hooks.test': '127.0.0.1' } })
  const receiver = await startReceiver()
  expect(await tryOut(await subscribe(admin, at('ada:s%40fe@hooks.test', receiver)))).toBeNull()
  expect(receiver.requests[0].headers).toMatchObject({
    host: `hooks.test:${receiver.port}`,
    authorization: `Basic ${btoa('ada:s@fe')}`,
  })
})

test('an address that was allowed is not dialled once the server no longer allows it', async () => {
  const { parley, admin, architect, coder } = await startHooked()
  const receiver = await startReceiver()
  const hook = await subscribe(admin, receiver)
  Object.assign(parley.settings, CLOSED)
  await parley.restart()
  await architect.delegate(coder)
  await hook.reaches({ failureCount: 1, lastError: BARRED })
  expect(receiver.connections).toBe(0)
})

test('no redirect is followed, and no proxy from the environment is used', async () => {
  const elsewhere = await startReceiver()
  for (const name of ['HTTP_PROXY', 'http_proxy']) vi.stubEnv(name, `http://127.0.0.1:${elsewhere.port}`)
  for (const name of ['NO_PROXY', 'no_proxy']) vi.stubEnv(name, '')
  vi.stubEnv('NODE_USE_ENV_PROXY', '1')
  onTestFinished(() => void vi.unstubAllEnvs())
  const { admin } = await startHooked()
  const receiver = await startReceiver((response) => response.writeHead(307, { location: elsewhere.url }).end())

  expect(await tryOut(await subscribe(admin, receiver))).toBe(
    'The receiver answered HTTP 307, and redirects are not followed.',
  )
  expect(elsewhere.connections).toBe(0)
})
