import { expect, test } from 'vitest'
import { codeOf, startDelegation } from '../support/delegation.js'
import { invite } from '../support/conversations.js'
import { emptyInbox, reasonsOf } from '../support/inbox.js'

const contentsOf = async (actor) => (await actor.inbox()).map(({ event }) => event.message.content)

async function deliveriesOf(sender, { id }) {
  const { node } = await sender.query(
    'query ($id: ID!) { node(id: $id) { ... on Message { deliveries { to { name } acknowledgedAt } } } }',
    { id },
  )
  return node.deliveries.map(({ to, acknowledgedAt }) => [to.name, acknowledgedAt])
}

test('an inbox lists the most urgent first, then the oldest, and reading it consumes nothing', async () => {
  const { parley, architect, coder, thread } = await startDelegation()
  await coder.send(thread, 'QUESTION', 'low', { ask: { priority: 'LOW' } })
  await coder.send(thread, 'CHAT', 'first medium')
  await coder.send(thread, 'QUESTION', 'high', { ask: { priority: 'HIGH' } })
  await coder.send(thread, 'ERROR', 'second medium')
  await coder.send(thread, 'ESCALATION', 'urgent')
  const order = ['urgent', 'high', 'first medium', 'second medium', 'low']
  expect(await contentsOf(architect)).toEqual(order)
  await parley.restart()
  expect(await contentsOf(architect)).toEqual(order)
})

test("one happening is one item, and neither a STATUS nor an actor's own action is any", async () => {
  const { architect, coder, thread } = await startDelegation()
  const steps = [
    [coder, 'STATUS', []],
    [coder, 'CHAT', ['CHAT']],
    [architect, 'CHAT', ['CHAT']],
    [coder, 'QUESTION', ['ASK']],
    [architect, 'ANSWER', ['ANSWER']],
    [coder, 'ESCALATION', ['ASK']],
    [architect, 'ABORT', ['CLOSING']],
  ]
  expect([await reasonsOf(architect), await reasonsOf(coder)]).toEqual([[], ['DELEGATION']])
  await emptyInbox(coder)
  for (const [sender, type, reasons] of steps) {
    const other = sender === coder ? architect : coder
    await sender.send(thread, type, 'Text')
    expect([await reasonsOf(sender), await reasonsOf(other)], type).toEqual([[], reasons])
    await emptyInbox(other)
  }
})

test('CHAT enters the inbox of its addressee, or else of every other participant', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const guest = await admin.agent('Guest')
  await invite(architect, thread, guest)
  for (const agent of [coder, guest]) await emptyInbox(agent)
  await architect.send(thread, 'CHAT', 'to all')
  await admin.send(thread, 'CHAT', 'to one', { to: 'Guest' })
  await coder.send(thread, 'QUESTION', 'to the parent')
  expect(await Promise.all([admin, architect, coder, guest].map(contentsOf))).toEqual([
    [],
    ['to the parent'],
    ['to all'],
    ['to all', 'to one'],
  ])
})

test('an answer settles its ask in every inbox, and a closing leaves only what is still news', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const olga = await admin.person('Olga')
  await coder.send(thread, 'ESCALATION', 'The disk is full')
  expect(await reasonsOf(admin)).toEqual(['ESCALATION'])
  await olga.send(thread, 'ANSWER', 'Cleared')
  for (const actor of [admin, olga, architect]) expect(await reasonsOf(actor)).toEqual([])

  await coder.send(thread, 'QUESTION', 'Which port?')
  await coder.send(thread, 'CHAT', 'By the way')
  await olga.close(thread, 'ABANDONED')
  expect([await reasonsOf(architect), await reasonsOf(coder)]).toEqual([
    ['CHAT', 'CLOSING'],
    ['ANSWER', 'CLOSING'],
  ])
})

test('an actor acknowledges only its own items, all or none, and again without harm', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  await coder.send(thread, 'CHAT')
  const [[mine], [theirs]] = [await coder.inbox(), await architect.inbox()]
  const acknowledge = (actor, ...items) => actor.mutate('acknowledge', { ids: items.map(({ id }) => id) }, 'count')
  expect(await codeOf(acknowledge(coder, mine, theirs))).toBe('NOT_FOUND')
  expect(await codeOf(acknowledge(admin, mine))).toBe('NOT_FOUND')
  expect(await acknowledge(coder, mine, mine)).toEqual({ count: 1 })
  expect(await acknowledge(coder, mine)).toEqual({ count: 0 })
  expect([await coder.inbox(), await architect.inbox()]).toEqual([[], [theirs]])
})

test('a sender sees whose inbox a message entered, and when it was acknowledged', async () => {
  const { architect, coder, thread, clock } = await startDelegation()
  expect(await deliveriesOf(coder, await coder.send(thread, 'STATUS'))).toEqual([])
  for (const type of ['CHAT', 'QUESTION', 'COMPLETION']) {
    const message = await coder.send(thread, type, 'Text')
    expect(await deliveriesOf(coder, message)).toEqual([['Architect', null]])
    await clock.advance(1)
    await emptyInbox(architect)
    expect(await deliveriesOf(coder, message)).toEqual([['Architect', new Date(clock.now()).toISOString()]])
  }
})

test('an agent that restarts finds its work by waitingOn, although it had acknowledged it', async () => {
  const { architect, coder, thread } = await startDelegation()
  const [asking, done] = [await architect.delegate(coder), await architect.delegate(coder)]
  await coder.send(asking, 'QUESTION', 'Which port?')
  await coder.send(done, 'COMPLETION')
  for (const [agent, { id }] of [
    [coder, thread],
    [architect, asking],
  ]) {
    await emptyInbox(agent)
    const { threads } = await agent.query(
      'query ($name: String) { threads(filter: { waitingOn: $name }) { nodes { id } } }',
      { name: agent.name },
    )
    expect(threads.nodes).toEqual([{ id }])
  }
})

test("acknowledging about a thread takes its closing out of the caller's inbox, and nobody else's", async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  await coder.send(thread, 'CHAT', 'By the way')
  await admin.close(thread, 'FAILED')

  expect(await architect.mutate('acknowledgeAbout', { ids: [thread.id, 'thr_unknown'] }, 'count')).toEqual({ count: 1 })
  expect(await reasonsOf(architect)).toEqual(['CHAT'])
  expect(await reasonsOf(coder)).toEqual(['CLOSING'])
})
