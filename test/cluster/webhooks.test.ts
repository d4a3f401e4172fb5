import { expect, test } from 'vitest'
import { metrics, startTripwire } from '../support/faults.js'
import { createDatabase } from '../support/parley.js'
import { neverAnswer, sendAll, startHooked, startReceiver, subscribe } from '../support/webhooks.js'

const delivered = async (node) => (await metrics(node))['parley_webhook_attempts_total{outcome="delivered"}']

test.for([
  ['with Redis', {}],
  ['without Redis', { REDIS_URL: '' }],
])('%s, one of three nodes sends what all of them wrote, once and in order', async ([, settings]) => {
  const { parley, clock, admin, architect, coder } = await startHooked(settings)
  const nodes = [parley, await parley.addNode(), await parley.addNode()]
  const receiver = await startReceiver()
  const hook = await subscribe(admin, receiver)
  const thread = await architect.delegate(coder, 'start')
  // Longer than a lease in all, so it has to be renewed.
  for (let round = 0; round < 6; round++) {
    await Promise.all(nodes.map((node, i) => coder.via(node).send(thread, 'CHAT', `${round}.${i}`)))
    await hook.reaches({ pendingCount: 0 })
    await clock.advance(8)
  }
  const events = await admin.events({ kinds: ['MESSAGE_SENT'] })
  expect(receiver.contents()).toEqual(events.map(({ message }) => message.content))
  expect((await Promise.all(nodes.map(delivered))).sort()).toEqual([0, 0, 19])
})

test('a node that stops hands its webhook on at once, and the attempt that was cut short is repeated', async () => {
  const { parley, admin, architect, coder } = await startHooked()
  const receiver = await startReceiver(neverAnswer)
  await subscribe(admin, receiver)
  await architect.delegate(coder)
  await receiver.got(1)
  await parley.addNode()
  await parley.stop()

  const [first, repeat] = await receiver.got(2)
  expect(repeat.headers['webhook-id']).toBe(first.headers['webhook-id'])
})

test('a node that loses the database is replaced when its lease ends, and sends nothing on its return', async () => {
  const DATABASE_URL = await createDatabase()
  const wire = await startTripwire(DATABASE_URL)
  const { parley, clock, admin, architect, coder } = await startHooked(
    { DATABASE_URL: wire.url },
    { expectErrors: true },
  )
  const receiver = await startReceiver()
  const hook = await subscribe(admin, receiver)
  const thread = await architect.delegate(coder, 'one')
  await hook.reaches({ pendingCount: 0 })
  const two = await parley.addNode({ DATABASE_URL })
  const pending = async () => (await hook.state(admin.via(two))).pendingCount

  const reconnect = wire.refuse()
  await coder.via(two).send(thread, 'CHAT', 'two')
  await clock.advance(28)
  expect([await pending(), receiver.contents()]).toEqual([1, ['one']])
  await clock.advance(2)
  await expect.poll(pending).toBe(0)

  reconnect()
  await clock.advance(2)
  await coder.send(thread, 'CHAT', 'three')
  await expect.poll(pending).toBe(0)
  expect(receiver.contents()).toEqual(['one', 'two', 'three'])
  expect([await delivered(parley), await delivered(two)]).toEqual([1, 2])
})

test('one of three nodes sends all the webhooks that share an address in Slack', async () => {
  const { parley, clock, admin, architect, coder } = await startHooked()
  const nodes = [parley, await parley.addNode(), await parley.addNode()]
  const times = []
  const channel = await startReceiver((response) => times.push(clock.now()) && response.end())
  const hooks = []
  for (const node of nodes)
    hooks.push(await subscribe(admin.via(node), channel, { kinds: ['MESSAGE_SENT'], format: 'SLACK' }))
  await architect.delegate(coder)
  await sendAll(clock, ...hooks)
  expect(new Set(times).size).toBe(3)
  expect((await Promise.all(nodes.map(delivered))).sort()).toEqual([0, 0, 3])
})
