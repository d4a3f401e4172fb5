import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { codeOf, startDelegation } from '../support/delegation.js'
import { mcp } from '../support/mcp.js'
import { passing, standing, startAttempt, why, worker } from '../support/workers.js'

test('one of several workers gets a task, and its reply is the result', async () => {
  const { architect, coder, thread } = await startDelegation()
  expect(await standing(architect, thread)).toEqual(['QUEUED'])
  const workers = ['a', 'b', 'c', 'd'].map((name) => worker(coder, name))
  const claims = await Promise.all(workers.map((one) => one.claim({ first: 5 })))
  const winner = claims.findIndex((turns) => turns.length > 0)

  expect(claims.flat()).toMatchObject([{ kind: 'TASK', message: { content: 'Build it' } }])
  expect(await standing(architect, thread)).toEqual(['RUNNING', `1 ${'abcd'[winner]} null`])
  for (const reply of ['Done', 'Done again']) await workers[winner].finish(claims[winner][0], { reply })
  expect(await architect.thread(thread)).toMatchObject({ status: 'COMPLETED', result: 'Done', messageCount: 2 })
  expect(await standing(architect, thread)).toEqual(['ENDED', `1 ${'abcd'[winner]} COMPLETED`])
})

test('a claim whose answer was lost is given the same again, and one that was overtaken gets nothing', async () => {
  const { architect, coder, a, turn } = await startAttempt()
  const later = await architect.delegate(coder)
  expect(await a.claim({ sequence: 1 })).toMatchObject([{ attemptId: turn.attemptId, token: turn.token }])
  await a.claim({ sequence: 2, first: 0 })
  expect(await codeOf(a.claim({ sequence: 1 }))).toBe('CONFLICT')
  expect(await standing(architect, later)).toEqual(['QUEUED'])
})

test("a silent worker's task is running elsewhere after 15 s, and nothing that it writes is stored", async () => {
  const { admin, architect, clock, thread, a, b, turn } = await startAttempt()
  await admin.agent('Helper')
  await passing(clock, 14, b)
  expect(await b.claim()).toEqual([])
  await passing(clock, 1, b)
  expect(await why(architect, thread)).toContain('Attempt 1 was lost. It is number 1 in the queue')
  const again = await b.take()

  expect(again).toMatchObject({ id: turn.id, thread: { attempt: 2 } })
  for (const stale of [
    turn.me.query('{ me { name } }'),
    turn.me.send(thread, 'COMPLETION', 'Stale'),
    turn.me.delegate({ name: 'Helper' }),
  ].map(refusal))
    expect(await stale).toMatchObject({ code: 'UNAUTHENTICATED', outcome: 'LOST' })
  await a.finish(turn, { reply: 'Stale' })
  expect([await codeOf(a.beat()), await codeOf(a.claim())]).toEqual(['CONFLICT', 'CONFLICT'])
  await b.finish(again, { reply: 'Fresh' })
  expect(await architect.thread(thread)).toMatchObject({ result: 'Fresh', messageCount: 2 })
  expect(await standing(architect, thread)).toEqual(['ENDED', '1 a LOST', '2 b COMPLETED'])
})

test('three lost attempts in a row fail the task and tell people, and those that ran beside it survive', async () => {
  const { admin, architect, coder, clock, thread: poison } = await startDelegation()
  const bystander = await architect.delegate(coder)
  const given = []
  for (const name of 'abc') {
    given.push((await worker(coder, name).claim({ first: 10 })).length)
    await clock.advance(15)
  }
  const last = worker(coder, 'd')
  await last.finish(await last.take(), { reply: 'Done' })

  expect(given).toEqual([2, 2, 1])
  expect(await standing(admin, poison)).toEqual(['ENDED', '1 a LOST', '2 b LOST', '3 c LOST'])
  expect(await admin.thread(poison)).toMatchObject({ status: 'FAILED', error: expect.stringMatching(/^3 attempts/) })
  expect((await admin.inbox()).map(({ reason }) => reason)).toEqual(['UNDELIVERABLE'])
  expect((await admin.thread(bystander)).status).toBe('COMPLETED')
})

test('a worker that leaves hands back at once, and the next gets the task when the first has stopped', async () => {
  const { architect, thread, a, b, turn } = await startAttempt()
  const waiting = b.take({ waitSeconds: 30 })
  expect((await a.beat({ leaving: true })).stops).toEqual([{ attemptId: turn.attemptId, reason: 'RELEASED' }])
  expect(await standing(architect, thread)).toEqual(['QUEUED', '1 a RELEASED'])
  expect(await codeOf(turn.me.send(thread, 'STATUS'))).toBe('UNAUTHENTICATED')
  await a.finish(turn)
  expect((await waiting).thread.attempt).toBe(2)
})

test.each([
  ['restartThread', {}, 'RESTARTED'],
  ['reassignThread', { child: 'Other' }, 'REMOVED'],
])('%s stops the worker, and no other starts before it has', async (operation, input, reason) => {
  const { admin, architect, thread, a, b, turn } = await startAttempt()
  const next = input.child ? worker(await admin.agent('Other'), 'b') : b
  const news = a.beat({ after: (await a.beat()).version, waitSeconds: 5 })
  await architect.mutate(operation, { threadId: thread.id, ...input })

  expect((await news).stops).toEqual([{ attemptId: turn.attemptId, reason }])
  expect(await next.claim()).toEqual([])
  expect(await a.finish(turn, { reply: 'Stale' })).toMatchObject({ kept: false, stop: reason })
  expect((await next.take()).id).not.toBe(turn.id)
  expect(await standing(architect, thread)).toEqual(['RUNNING', '1 a STOPPED', '2 b null'])
})

test("an attempt's token acts inside its task and nowhere else, and its streams end with it", async () => {
  const { admin, architect, coder, thread, a, turn } = await startAttempt()
  const helper = await admin.agent('Helper')
  const other = await architect.delegate(coder)
  const inner = await turn.me.delegate(helper)
  const ask = await turn.me.consult(helper)

  expect(await admin.thread(inner, 'outerThread { id } run { key }')).toEqual({
    outerThread: { id: thread.id },
    run: thread.run,
  })
  expect(await admin.ask(ask, 'thread { id }')).toEqual({ thread: { id: thread.id } })
  expect(await turn.me.inbox()).toEqual([])
  for (const outside of [
    () => turn.me.send(other, 'COMPLETION'),
    () => turn.me.delegate(helper, 'Part', {}, { outerThreadId: other.id }),
    async () => turn.me.mutate('acknowledge', { ids: (await coder.inbox()).map(({ id }) => id) }),
    () => turn.me.mutate('claimInbox', {}),
    async () =>
      turn.me.mutate('revokeToken', { tokenId: (await coder.query('{ tokens { nodes { id } } }')).tokens.nodes[0].id }),
    () => worker(turn.me, 'nested').claim(),
  ])
    expect(await codeOf(outside())).toBe('FORBIDDEN')
  const stream = turn.me.subscribe('subscription ($id: ID!) { threadEvents(threadId: $id) { kind } }', inner)
  await expect.poll(() => stream.values.length).toBe(2)
  await a.beat({ leaving: true })
  await stream.finished
  expect(stream.errors[0].extensions).toMatchObject({ code: 'UNAUTHENTICATED', outcome: 'RELEASED' })
})

test("an attempt's token is held to its task's grants, and dies with its worker's token", async () => {
  const { admin, coder, a } = await startAttempt()
  const intern = await admin.agent('Intern', { grants: ['code'] })
  await coder.mutate('setCapabilities', { capabilities: [{ name: 'code' }] })
  await admin.agent('Deployer', { capabilities: [{ name: 'deploy' }] })
  await intern.delegate(coder, 'Ship it', { capability: 'code' })
  const { me } = await a.take()
  expect(await codeOf(me.delegate(null, 'Deploy', { capability: 'deploy' }))).toBe('FORBIDDEN')
  const [{ id }] = (await coder.query('{ tokens { nodes { id } } }')).tokens.nodes
  await admin.mutate('revokeToken', { tokenId: id })
  expect(await codeOf(me.query('{ me { name } }'))).toBe('UNAUTHENTICATED')
})

test('the next attempt finds what the same calls made before, and a restart does not', async () => {
  const { admin, architect, clock, thread, b, turn } = await startAttempt()
  const helper = await admin.agent('Helper')
  const calls = async ({ me }) => {
    const made = [
      await me.delegate(helper, 'Part'),
      await me.delegate(helper, 'Part'),
      await me.send(thread, 'QUESTION', 'Which?'),
    ]
    return made.map(({ id }) => id)
  }
  const first = await calls(turn)
  await passing(clock, 15, b)
  const second = await b.take()
  expect([new Set(first).size, await calls(second)]).toEqual([3, first])

  await architect.mutate('restartThread', { threadId: thread.id })
  await b.finish(second)
  expect(new Set([...first, ...(await calls(await b.take()))]).size).toBe(6)
})

test.each([
  ['read', {}, false],
  ['read', { idempotencyKey: 'mine' }, false],
  ['not read', {}, true],
])('an approval that the lost attempt had %s, with %j, stands for the next: %s', async (read, key, stands) => {
  const { admin, clock, b, turn } = await startAttempt()
  const request = ({ me }) => me.consult(null, 'Deploy?', { ask: { needsApproval: true }, ...key })
  const ask = await request(turn)
  await admin.answer(ask, '', { decision: 'APPROVED' })
  if (read === 'read') expect((await turn.me.ask(ask)).decision).toBe('APPROVED')
  await passing(clock, 15, b)
  const again = await request(await b.take())
  expect([again.id === ask.id, again.decision]).toEqual([stands, stands ? 'APPROVED' : null])
})

test("over MCP, a repeat finds its own task's sub-task and approval, and never those of another task", async () => {
  const { admin, architect, coder, clock, b, turn } = await startAttempt()
  await admin.agent('Helper')
  await architect.delegate(coder)
  const calls = async ({ me }) => {
    const { call } = mcp(me)
    return [
      (await call('delegate', { child: 'Helper', task: 'Run the tests', waitSeconds: 0 })).threadId,
      (await call('request_approval', { action: 'Deploy', waitSeconds: 0 })).askId,
    ]
  }
  const [first, beside] = [await calls(turn), await calls(await b.take())]
  expect(new Set([...first, ...beside]).size).toBe(4)
  await admin.mutate('answer', { askId: first[1], answer: 'Yes', decision: 'APPROVED' })
  expect(await calls(turn)).toEqual(first)

  await passing(clock, 15, b)
  const next = await b.take()
  const again = await calls(next)
  expect([again[0] === first[0], again[1] === first[1], await calls(next)]).toEqual([true, false, again])
})

test('an ask that the lost attempt withdrew is made again by the next', async () => {
  const { clock, b, turn } = await startAttempt()
  const ask = await turn.me.consult(null)
  await turn.me.mutate('cancelAsk', { askId: ask.id })
  await passing(clock, 15, b)
  const again = await (await b.take()).me.consult(null)
  expect([again.id === ask.id, again.status === 'CANCELLED']).toEqual([false, false])
})

test('guidance comes with a heartbeat, and the sender of what was never given is told', async () => {
  const { architect, thread, a, b, turn } = await startAttempt()
  const news = a.beat({ after: (await a.beat()).version, waitSeconds: 5 })
  const given = await architect.send(thread, 'CHAT', 'Use SSO')
  expect((await news).guidance).toEqual([{ attemptId: turn.attemptId, message: { id: given.id, content: 'Use SSO' } }])
  expect(await b.claim()).toEqual([])
  await turn.me.mutate('acknowledgeAbout', { ids: [given.id] })
  await architect.send(thread, 'CHAT', 'And dark mode')
  expect(await turn.me.thread(thread, 'guidance { content }')).toEqual({ guidance: [{ content: 'And dark mode' }] })
  await a.finish(turn, { reply: 'Done' })

  const { messages } = await architect.thread(thread, 'messages { nodes { deliveries { acknowledgedAt missedAt } } }')
  expect(messages.nodes.slice(1, 3).map(({ deliveries }) => deliveries)).toEqual([
    [{ acknowledgedAt: expect.any(String), missedAt: null }],
    [{ acknowledgedAt: null, missedAt: expect.any(String) }],
  ])
  const { inbox } = await architect.query(
    '{ inbox { nodes { reason event { ... on ThreadEvent { missed { content } } } } } }',
  )
  expect(inbox.nodes[0]).toEqual({ reason: 'MISSED', event: { missed: { content: 'And dark mode' } } })
})

test('work that is sent back is a new attempt with the objection, also after a loss', async () => {
  const { architect, clock, thread, a, b, turn } = await startAttempt()
  await turn.me.send(thread, 'COMPLETION', 'Draft', { keepOpen: true })
  await a.finish(turn, { reply: 'Dropped' })
  expect(await standing(architect, thread)).toEqual(['IN_REVIEW', '1 a COMPLETED'])
  await architect.send(thread, 'CHAT', 'Shorter')
  const revision = { kind: 'REVISION', message: { content: 'Shorter' } }
  expect(await a.take()).toMatchObject(revision)
  await passing(clock, 15, b)
  expect(await b.take()).toMatchObject(revision)
  expect(await standing(architect, thread)).toEqual(['RUNNING', '1 a COMPLETED', '2 a LOST', '3 b null'])
})

test('a worker that is lost after handing in has completed, and the task does not run again', async () => {
  const { architect, clock, thread, b, turn } = await startAttempt()
  await turn.me.send(thread, 'COMPLETION', 'Draft', { keepOpen: true })
  await passing(clock, 15, b)
  expect([await b.claim(), await standing(architect, thread)]).toEqual([[], ['IN_REVIEW', '1 a COMPLETED']])
})

test('an agent that reads its inbox itself has attempts too, whose number a review leaves alone', async () => {
  const { architect, coder, thread } = await startDelegation()
  const states = []
  for (const step of [
    () => coder.send(thread, 'STATUS'),
    () => coder.send(thread, 'QUESTION', 'Which?'),
    () => architect.send(thread, 'ANSWER', 'That'),
    () => coder.send(thread, 'COMPLETION', 'Draft', { keepOpen: true }),
    () => architect.send(thread, 'CHAT', 'Shorter'),
    () => coder.close(thread, 'FAILED', { attempt: 1 }),
  ])
    states.push((await step().then(() => standing(architect, thread))).join())
  expect(states).toEqual([
    'RUNNING,1 null null',
    'WAITING,1 null null',
    'RUNNING,1 null null',
    'IN_REVIEW,1 null COMPLETED',
    'RUNNING,1 null null',
    'ENDED,1 null FAILED',
  ])
})

test('with claimInbox a thread goes to one claim, and the claim that takes over a task fences the last', async () => {
  const { admin, architect, coder, clock, thread } = await startDelegation()
  const helper = await admin.agent('Helper')
  const claim = () => coder.mutate('claimInbox', {}, 'claim items { reason }')
  const first = await claim()
  await architect.send(thread, 'CHAT', 'Correction')
  expect((await claim()).items).toEqual([])
  expect((await coder.mutate('renewClaim', { claim: first.claim }, 'items { reason }')).items).toHaveLength(2)
  await clock.advance(60)
  expect((await claim()).items).toEqual([{ reason: 'DELEGATION' }])

  const inside = { outerThreadId: thread.id, attempt: 1 }
  const rest = (path, body) =>
    fetch(`${coder.url()}/agent_chat/${path}`, {
      method: 'POST',
      headers: { ...coder.headers, 'content-type': 'application/json' },
      body: JSON.stringify({ ...body, attempt: 1 }),
    }).then(({ status }) => status)
  expect([
    await codeOf(coder.send(thread, 'COMPLETION', 'Stale', { attempt: 1 })),
    await codeOf(coder.delegate(helper, 'Part', {}, inside)),
    await codeOf(coder.mutate('startStage', { name: 's', tasks: [{ child: 'Helper', content: 'Part' }], ...inside })),
    await rest('send', { thread_id: thread.id, message_type: 'completion' }),
    await rest('create', { child_agent_id: 'Helper', outer_thread_id: thread.id }),
    await rest('close', { thread_id: thread.id }),
  ]).toEqual(['CONFLICT', 'CONFLICT', 'CONFLICT', 409, 409, 409])
  await coder.send(thread, 'COMPLETION', 'Fresh', { attempt: 2 })
  expect(await standing(architect, thread)).toEqual(['ENDED', '1 null LOST', '2 null COMPLETED'])
})

test("the server's limits are published", async () => {
  const { coder } = await startDelegation({}, { PARLEY_MAX_CONTENT_BYTES: '2000' })
  expect(await coder.query('{ limits { maxContentBytes maxRequestBytes } }')).toEqual({
    limits: { maxContentBytes: 2000, maxRequestBytes: 8 * 2 ** 20 },
  })
})

test("another agent, or another worker of the same one, can neither finish a worker's turn nor learn of it", async () => {
  const { admin, architect, thread, b, turn } = await startAttempt()
  const stranger = await (await admin.workspace('Acme')).agent('Coder')
  for (const other of [b, worker(architect, 'a'), worker(stranger, 'a')])
    expect(await other.finish(turn, { reply: 'Mine' })).toEqual({ kept: false, stop: null, refusal: null })
  expect(await standing(admin, thread)).toEqual(['RUNNING', '1 a null'])
  expect(await codeOf(worker(admin, 'a').claim())).toBe('FORBIDDEN')
})
