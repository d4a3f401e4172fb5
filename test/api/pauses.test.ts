import { expect, test } from 'vitest'
import { DAY, question, statusOf } from '../support/asks.js'
import { pauseOf, statesOf } from '../support/budgets.js'
import { refusal } from '../support/client.js'
import { codeOf, startDelegation } from '../support/delegation.js'
import { startStage, statusesOf } from '../support/stages.js'
import { passing, standing, startAttempt, why, worker } from '../support/workers.js'

const paused = async (agent) => (await agent.mutate('sendHeartbeat', { worker: 'a' }, 'paused')).paused

test('no clock runs in a pause, and each goes on with the time that it had left', async () => {
  const { admin, clock, architect, coder, thread } = await startDelegation({ timeoutSeconds: 100 })
  const run = thread.run.key
  const stage = await startStage(architect, 'build', [coder], { run, timeoutSeconds: 80 })
  const ask = await question(coder, thread, 'Which way?', { expireAfterSeconds: 60 })
  await clock.advance(50)
  await admin.mutate('pause', { run })
  await clock.advance(2 * DAY)
  expect(await admin.thread(thread, 'status state stalledAt')).toEqual({
    status: 'ACTIVE',
    state: 'PAUSED',
    stalledAt: null,
  })
  expect(await why(admin, thread)).toContain('admin paused the run')
  await admin.mutate('resume', { run })

  const all = async () => [
    await statusOf(admin, ask),
    ...(await statusesOf(admin, stage)),
    (await admin.thread(thread)).status,
  ]
  await clock.advance(9)
  expect(await all()).toEqual(['OPEN', 'RUNNING', 'ACTIVE'])
  await clock.advance(20)
  expect(await all()).toEqual(['EXPIRED', 'RUNNING', 'ACTIVE'])
  await clock.advance(20)
  expect(await all()).toEqual(['EXPIRED', 'FAILED', 'ACTIVE'])
  await clock.advance(2)
  expect(await all()).toEqual(['EXPIRED', 'FAILED', 'TIMEOUT'])
})

test('a paused task is given to nobody, and holds up no other', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const other = await architect.delegate(coder, 'Another')
  await admin.mutate('pause', { threadId: thread.id })
  await admin.send(thread, 'CHAT', 'Mind the tests')
  const one = worker(coder, 'a')
  expect((await one.claim({ first: 5 })).map((turn) => turn.thread.id)).toEqual([other.id])
  expect((await coder.mutate('claimInbox', { first: 5 }, 'items { id }')).items).toEqual([])
  const waiting = one.take({ waitSeconds: 30 })
  await admin.mutate('resume', { threadId: thread.id })
  expect(await waiting).toMatchObject({ kind: 'TASK', thread: { id: thread.id } })
})

test('a worker hears of a pause and of its end, and a result that arrives is kept', async () => {
  const { admin, coder, a, thread, turn } = await startAttempt()
  const scope = { threadId: thread.id }
  await admin.mutate('pause', scope)
  expect(await paused(coder)).toEqual([turn.attemptId])
  await admin.mutate('resume', scope)
  expect(await paused(coder)).toEqual([])
  await admin.mutate('pause', scope)
  await a.finish(turn, { reply: 'Done' })
  expect(await admin.thread(thread, 'status result pause { reason }')).toEqual({
    status: 'COMPLETED',
    result: 'Done',
    pause: null,
  })
})

test('an attempt that is lost in a pause is followed by another only afterwards', async () => {
  const { admin, clock, b, thread } = await startAttempt()
  await admin.mutate('pause', { threadId: thread.id })
  await passing(clock, 20, b)
  expect([await standing(admin, thread), await b.claim()]).toEqual([['PAUSED', '1 a LOST'], []])
  await admin.mutate('resume', { threadId: thread.id })
  expect((await b.take()).thread.attempt).toBe(2)
})

test('nothing new starts in a pause, and an attempt is told to try again', async () => {
  const { admin, architect, coder, thread, turn } = await startAttempt()
  const run = thread.run.key
  await admin.mutate('pause', { run })
  expect(await refusal(architect.delegate(coder, 'More', {}, { run }))).toMatchObject({
    code: 'PAUSED',
    retryable: false,
  })
  expect(await refusal(turn.me.delegate(architect))).toMatchObject({ code: 'PAUSED', retryable: true })
  expect(await codeOf(startStage(architect, 'more', [coder], { run }))).toBe('PAUSED')
  expect(await codeOf(turn.me.consult(architect))).toBe('PAUSED')
})

test("a thread's pause holds its tree and no more, and outlasts the run's", async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const run = thread.run.key
  const inner = await coder.delegate(architect, 'Part', {}, { outerThreadId: thread.id })
  const beside = await admin.delegate(coder, 'Beside', {}, { run })
  await admin.mutate('pause', { threadId: thread.id })
  expect(await statesOf(admin, thread, inner, beside)).toEqual(['PAUSED', 'PAUSED', 'QUEUED'])
  expect((await refusal(admin.mutate('resume', { threadId: inner.id }))).message).toContain(thread.id)
  await admin.mutate('pause', { run })
  await admin.mutate('resume', { run })
  expect(await statesOf(admin, thread, inner, beside)).toEqual(['PAUSED', 'PAUSED', 'QUEUED'])
})

test("a parent ends its own pause, but not a person's, and a child or viewer does neither", async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const scope = { threadId: thread.id }
  for (const client of [coder, await admin.person('Vera', 'VIEWER')])
    for (const name of ['pause', 'resume']) expect(await codeOf(client.mutate(name, scope))).toBe('FORBIDDEN')
  await architect.mutate('pause', scope)
  await architect.mutate('resume', scope)
  await architect.mutate('pause', scope)
  await admin.mutate('pause', scope)
  await architect.mutate('pause', scope)
  expect(await codeOf(architect.mutate('resume', scope))).toBe('FORBIDDEN')
  expect((await pauseOf(admin, thread)).reason).toBe('REQUESTED')
})

test('a run of more threads than fit into one slice is paused, resumed and aborted whole', async () => {
  const { admin, architect, coder } = await startDelegation()
  const stage = await startStage(architect, 'build', Array(250).fill(coder), { run: 'big' })
  const states = async (name) => {
    const { run } = await admin.mutate(name, { run: 'big' }, 'run { threads(first: 500) { nodes { state } } }')
    return [...new Set(run.threads.nodes.map(({ state }) => state))]
  }
  expect([await states('pause'), await states('resume'), await states('abortRun')]).toEqual([
    ['PAUSED'],
    ['QUEUED'],
    ['ENDED'],
  ])
  expect(await statusesOf(admin, stage)).toEqual(['CANCELLED'])
})

test('a task that is put off waits its time, says why, uses up no attempt, and finds its checkpoint', async () => {
  const { admin, clock, coder, a, thread, turn } = await startAttempt({ idleTimeoutSeconds: 20 })
  await turn.me.mutate('saveCheckpoint', { threadId: thread.id, checkpoint: { session: 's1' } })
  let held = turn
  for (let i = 0; i < 4; i++) {
    await a.finish(held, { release: true, retryAfterSeconds: 30, error: 'The provider has a rate limit.' })
    expect(await why(admin, thread)).toMatch(/tries again at .* The provider has a rate limit/)
    await passing(clock, 29, a)
    expect(await a.claim()).toEqual([])
    await passing(clock, 2, a)
    held = await a.take()
  }
  await a.finish(held, { release: true })
  const claim = async () =>
    (await coder.mutate('claimTurns', { worker: 'a' }, 'turns { id attemptId checkpoint }')).turns[0]
  held = await claim()
  expect(held.checkpoint).toEqual({ session: 's1' })
  await admin.mutate('restartThread', { threadId: thread.id })
  await a.finish(held)
  expect((await claim()).checkpoint).toBeNull()
})

test('a consultation that was asked before a pause waits for its end', async () => {
  const { admin, thread, turn } = await startAttempt()
  const expert = await admin.agent('Expert')
  await turn.me.consult(expert)
  await admin.mutate('pause', { threadId: thread.id })
  const one = worker(expert, 'e')
  expect(await one.claim({ consultations: 1 })).toEqual([])
  const waiting = one.take({ consultations: 1, waitSeconds: 30 })
  await admin.mutate('resume', { threadId: thread.id })
  expect((await waiting).kind).toBe('CONSULTATION')
})
