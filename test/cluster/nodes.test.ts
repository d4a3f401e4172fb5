import { readdirSync } from 'node:fs'
import { describe, expect, inject, test } from 'vitest'
import { EVENT, refusal, STREAMING } from '../support/client.js'
import { holdWriter, openSql, readiness } from '../support/faults.js'
import { createDatabase, startParley } from '../support/parley.js'

async function twoNodes(settings = {}) {
  const one = await startParley(settings)
  const two = await one.addNode()
  const [architect, dirCode] = await one.admin.agents('Architect', 'Dir-Code')
  return { one, two, architect, dirCode, admin: one.admin, clock: one.clock }
}

/** Each call's error code, or OK, sorted. */
async function outcomes(calls) {
  return (await Promise.allSettled(calls)).map(({ reason }) => (reason ? reason.code : 'OK')).sort()
}

test('four nodes that start at once on an empty database make one deployment', async () => {
  const settings = { DATABASE_URL: await createDatabase(), REDIS_URL: inject('redisUrl') }
  const nodes = await Promise.all([1, 2, 3, 4].map(() => startParley(settings)))

  const views = await Promise.all(nodes.map(({ admin }) => admin.query('{ me { id } workspace { id } }')))
  for (const view of views) expect(view).toEqual(views[0])
  const sql = await openSql(nodes[0])
  const count = async (table) => (await sql(`SELECT 1 FROM "${table}"`)).length
  expect([await count('Workspace'), await count('Actor'), await count('Token')]).toEqual([1, 1, 1])
  expect(await count('_parley_migrations')).toBe(
    readdirSync('prisma/postgresql/migrations').filter((name) => /^\d/.test(name)).length,
  )
})

describe.for([
  ['with Redis', {}, 'connected'],
  ['without Redis', { REDIS_URL: '' }, 'not configured'],
] as const)('%s', ([, settings, redis]) => {
  test('subscribers and a wait on one node see a thread completed on the other', async () => {
    const { two, architect, dirCode, clock } = await twoNodes(settings)
    const thread = await architect.delegate(dirCode)
    const watchers = STREAMING.map((transport) =>
      architect
        .via(two)
        .subscribe(`subscription ($id: ID!) { threadEvents(threadId: $id) { ${EVENT} } }`, thread, transport),
    )
    const waiting = architect
      .via(two)
      .query('query ($id: ID!) { waitForThread(id: $id) { outcome thread { result } } }', thread)
    await expect.poll(() => clock.hasTimerIn(25) && watchers.every(({ values }) => values.length > 0)).toBe(true)

    await dirCode.send(thread, 'COMPLETION', 'Done')
    expect((await waiting).waitForThread).toEqual({ outcome: 'READY', thread: { result: 'Done' } })
    for (const watcher of watchers) {
      await watcher.finished
      expect(watcher.errors).toBeUndefined()
      expect(watcher.values.map(({ kind }) => kind)).toEqual([
        'THREAD_CREATED',
        'MESSAGE_SENT',
        'MESSAGE_SENT',
        'THREAD_CLOSED',
      ])
    }
    expect(await readiness(two)).toEqual({ http: 200, status: 'ready', redis })
  })

  test('an agent that called one node is online on the other, until a minute has passed', async () => {
    const { two, dirCode, clock } = await twoNodes(settings)
    const online = async () => (await two.admin.query('{ agent(name: "Dir-Code") { online } }')).agent.online
    expect(await online()).toBe(false)
    await dirCode.inbox()
    await expect.poll(online).toBe(true)
    await clock.advance(61)
    expect(await online()).toBe(false)
  })

  test('a token revoked on one node stops working on the other, and its stream ends', async () => {
    const { two, admin, dirCode, clock } = await twoNodes(settings)
    const there = dirCode.via(two)
    const stream = there.subscribe('subscription { inbox { id } }')
    await expect.poll(() => two.services.gate.subscribers).toBe(1)
    const { tokens } = await admin.query('{ tokens(actor: "Dir-Code") { nodes { id } } }')

    await admin.mutate('revokeToken', { tokenId: tokens.nodes[0].id })
    expect(await refusal(there.consult({ name: 'Architect' }))).toMatchObject({ code: 'UNAUTHENTICATED' })
    if (redis !== 'connected') await clock.advance(2)
    await stream.finished
    expect(stream.errors[0].extensions.code).toBe('UNAUTHENTICATED')
    expect(await refusal(there.inbox())).toMatchObject({ code: 'UNAUTHENTICATED' })
  })
})

test('writes through both nodes at once make one order, which a subscriber on each sees', async () => {
  const { one, two, architect, dirCode } = await twoNodes()
  const thread = await architect.delegate(dirCode)
  const watchers = [one, two].map((node) =>
    architect.via(node).subscribe(`subscription ($id: ID!) { threadEvents(threadId: $id) { ${EVENT} } }`, thread),
  )
  const sent = []
  await Promise.all(
    [one, two, one, two].map(async (node, worker) => {
      for (let i = 0; i < 10; i++) sent.push(await dirCode.via(node).send(thread, 'STATUS', `${worker}.${i}`))
    }),
  )
  await architect.close(thread, 'COMPLETED')

  sent.sort((a, b) => a.sequence - b.sequence)
  expect(sent.map(({ sequence }) => sequence)).toEqual(Array.from({ length: 40 }, (_, i) => i + 2))
  for (const watcher of watchers) {
    await watcher.finished
    const seen = watcher.values.filter(({ message }) => message?.type === 'STATUS')
    expect(seen.map(({ message }) => message.id)).toEqual(sent.map(({ id }) => id))
  }
})

test('a workspace that is locked on one node holds up no other workspace, there or elsewhere', async () => {
  const { one, two, admin } = await twoNodes()
  const neighbour = await admin.workspace('Neighbour')
  const release = await holdWriter(one)
  let held = true
  const waiting = two.admin.agent('Patient').then(() => (held = false))

  await neighbour.agent('Here')
  await neighbour.via(two).agent('There')
  expect(held).toBe(true)
  release()
  await waiting
})

test('of twelve questions asked through two nodes at once, five get in', async () => {
  const { one, two, architect, dirCode } = await twoNodes()
  const thread = await architect.delegate(dirCode)
  const asking = Array.from({ length: 12 }, (_, i) =>
    dirCode.via(i % 2 ? one : two).send(thread, 'QUESTION', `Why ${i}?`),
  )
  expect(await outcomes(asking)).toEqual([...Array(5).fill('OK'), ...Array(7).fill('QUESTION_LIMIT')])
})

test('one idempotency key sent to two nodes at once makes one thread', async () => {
  const { one, two, architect, dirCode } = await twoNodes()
  const delegate = (node, content) => architect.via(node).delegate(dirCode, content, {}, { idempotencyKey: 'login' })
  const threads = await Promise.all([one, two, one, two].map((node) => delegate(node, 'Add a login page')))

  const { id } = threads[0]
  expect(threads.map((thread) => thread.id)).toEqual([id, id, id, id])
  expect((await architect.query('{ threads { nodes { id } } }')).threads.nodes).toEqual([{ id }])
  expect(await refusal(delegate(two, 'Something else'))).toMatchObject({ code: 'CONFLICT', existingId: id })
})

test('of two asks that cross on different nodes, exactly one is refused', async () => {
  const { two, admin } = await twoNodes()
  for (let round = 0; round < 5; round++) {
    const [left, right] = await admin.agents(`Left ${round}`, `Right ${round}`)
    expect(await outcomes([left.consult(right), right.via(two).consult(left)])).toEqual(['DEADLOCK', 'OK'])
  }
})

test('deadlines that both nodes find are each fired once', async () => {
  const { two, admin, architect, dirCode, clock } = await twoNodes()
  const thread = await architect.delegate(dirCode)
  const ask = await architect.via(two).consult(dirCode)
  const start = await admin.cursor()
  for (const seconds of [90, 30, 1800, 1]) await clock.advance(seconds)

  expect((await admin.events({}, start)).map(({ kind }) => kind).sort()).toEqual([
    'ASK_ESCALATED',
    'ASK_RESOLVED',
    'THREAD_CLOSED',
    'THREAD_STALLED',
  ])
  expect([(await admin.thread(thread)).status, (await admin.ask(ask)).status]).toEqual(['TIMEOUT', 'EXPIRED'])
})

test('a deadline set through a node that has gone is fired by the other', async () => {
  const { one, two, architect, dirCode, clock } = await twoNodes()
  const ask = await architect.consult(dirCode)
  await one.stop()
  await clock.advance(120)
  expect(await two.admin.ask(ask)).toMatchObject({ status: 'ESCALATED' })
})

test('an agent that only holds a subscription on one node stays online on the other', async () => {
  const { one, two, dirCode, clock } = await twoNodes()
  dirCode.subscribe('subscription { inbox { id } }')
  await expect.poll(() => one.services.gate.subscribers).toBe(1)
  await clock.advance(300)
  expect(await two.admin.query('{ agent(name: "Dir-Code") { online } }')).toEqual({ agent: { online: true } })
})
