import { expect, onTestFinished, test, vi } from 'vitest'
import { Connection } from '../../src/client/connection/connection.js'
import { SendHeartbeatDocument } from '../../src/client/generated/operations.js'
import { RetryLater } from '../../src/client/index.js'
import { decide, pauseOf, runOf, stepsOf } from '../support/budgets.js'
import { startDelegation } from '../support/delegation.js'
import { metrics } from '../support/faults.js'
import { aborted, hosted, latch } from '../support/sdk.js'

const ended = (admin, thread) => expect.poll(async () => (await admin.thread(thread)).status)

test('steps that are not awaited arrive in order and whole, before the result', async () => {
  const { admin, coder, thread } = await startDelegation()
  const long = '😀'.repeat(100_000)
  await hosted(coder, () => (turn) => {
    turn.step({ key: 'log', log: true, appendOutput: 'x' })
    for (let i = 0; i < 300; i++) turn.step({ key: `s${i}`, title: `Read ${i}`, status: 'SUCCEEDED' })
    turn.step({ key: ' ' })
    for (const appendOutput of [long, 'a', 'b']) turn.step({ key: 'log', appendOutput })
    return 'Done'
  })
  await ended(admin, thread).toBe('COMPLETED')
  const [log, ...steps] = await stepsOf(admin, thread, 'title output')
  expect(log.output).toBe(`x${long}ab`)
  expect(steps.map(({ title }) => title)).toEqual(Array.from({ length: 300 }, (_, i) => `Read ${i}`))
})

test('a loop that awaits its reports stops exactly at its budget, and goes on when that is raised', async () => {
  const { admin, coder, thread } = await startDelegation({ budget: { cost: 3 } })
  let calls = 0
  const heard = []
  await hosted(coder, () => async (turn) => {
    turn.onPause((paused) => heard.push(paused))
    while (++calls < 6) await turn.usage({ cost: 1 })
    return 'Done'
  })
  await expect.poll(() => heard).toEqual([true])
  const pause = await pauseOf(admin, thread)
  expect(calls).toBe(3)
  await decide(admin, pause)
  await ended(admin, thread).toBe('COMPLETED')
  expect(heard).toEqual([true, false])
})

test("a report is answered with a run's pause before the job that spreads it has run", async () => {
  const { parley, admin, architect, coder, thread } = await startDelegation()
  const beside = await architect.delegate(coder, 'Beside it', {}, { run: thread.run.key })
  await admin.mutate('setBudget', { run: thread.run.key, budget: { cost: 1 } })
  vi.spyOn(parley.services.hooks, 'finishJobs').mockResolvedValue()
  for (const { id } of [thread, beside]) {
    const answer = await coder.mutate('reportUsage', { threadId: id, cost: 1 }, 'thread { state }')
    expect(answer.thread.state).toBe('PAUSED')
  }
})

test('a heartbeat that was sent before a report told of a pause does not end that pause', async () => {
  const { coder } = await startDelegation({ budget: { cost: 1 } })
  const [answered, paused, heard] = [latch(), latch(), latch()]
  const { request } = Connection.prototype
  let beats = 0
  const spy = vi.spyOn(Connection.prototype, 'request').mockImplementation(async function (document, ...rest) {
    const beat = document === SendHeartbeatDocument ? ++beats : 0
    if (beat === 2) heard.open([...pauses])
    const data = await request.call(this, document, ...rest)
    if (beat === 1) await (answered.open(), paused.opened)
    return data
  })
  onTestFinished(() => spy.mockRestore())
  const pauses = []
  await hosted(coder, () => async (turn) => {
    turn.onPause((now) => (pauses.push(now), paused.open()))
    await answered.opened
    await turn.usage({ cost: 1 })
  })
  expect(await heard.opened).toEqual([true])
})

test('a paused handler waits at its next call, and can still hand in its result', async () => {
  const { admin, coder, thread } = await startDelegation()
  const begun = latch()
  let wentOn = false
  await hosted(coder, () => async (turn) => {
    const paused = new Promise((resolve) => turn.onPause(resolve))
    begun.open()
    await paused
    turn.say('Nearly there').then(
      () => (wentOn = true),
      () => {},
    )
    turn.consult(null, 'This waits')
    await turn.complete('Done')
  })
  await begun.opened
  await admin.mutate('pause', { threadId: thread.id })
  await ended(admin, thread).toBe('COMPLETED')
  expect([(await admin.thread(thread)).messageCount, wentOn, await admin.inbox()]).toEqual([3, false, []])
})

test('an estimate is replaced, and what a stopped handler reports still counts', async () => {
  const { admin, coder, thread } = await startDelegation()
  await hosted(coder, () => async (turn) => {
    for (const cost of [1, 5]) await turn.usage({ cost, provisional: true })
    await aborted(turn.signal).catch(() => {})
    await turn.usage({ cost: 2 })
  })
  const cost = expect.poll(async () => (await runOf(admin, thread.run.key)).usage.cost)
  await cost.toBe(5)
  await admin.send(thread, 'ABORT')
  await cost.toBe(2)
})

test('an answer reports its cost for the thread that asked', async () => {
  const { admin, coder, thread } = await startDelegation()
  const expert = await admin.agent('Expert')
  const onConsultation = (_ask, me) => (me.usage({ cost: 0.25 }), 'Left')
  await hosted(expert, () => () => {}, { onConsultation })
  await hosted(coder, () => async (turn) => (await turn.consult('Expert', 'Which way?')).answer)
  await ended(admin, thread).toBe('COMPLETED')
  expect((await runOf(admin, thread.run.key)).usage.cost).toBe(0.25)
})

test('RetryLater puts a task off, and the next attempt has the checkpoint', async () => {
  const { admin, clock, coder, thread } = await startDelegation()
  await hosted(coder, () => async (turn) => {
    if (turn.checkpoint) return `Resumed ${turn.checkpoint.session}`
    await turn.saveCheckpoint({ session: 's1' })
    throw new RetryLater(5, 'The provider has a rate limit.')
  })
  await expect.poll(async () => (await admin.thread(thread, 'notBefore')).notBefore).not.toBeNull()
  await clock.advance(6)
  await expect.poll(async () => (await admin.thread(thread)).result).toBe('Resumed s1')
})

test('steps that keep coming share their requests, and one that is awaited is never held back', async () => {
  const { parley, admin, coder, thread } = await startDelegation({ budget: { steps: 160 } })
  const requests = async () => (await metrics(parley))['parley_writes_total{operation="reportSteps",outcome="OK"}']
  let [made, shared] = [0, 0]
  const paused = latch()
  await hosted(coder, () => async (turn) => {
    turn.onPause(() => paused.open())
    while (made < 30) await turn.step({ key: `s${++made}` })
    // Each of these comes after a round trip, in which the one before it could have been sent.
    while (made < 60) await (turn.step({ key: `s${++made}` }), admin.thread(thread))
    await turn.flush()
    shared = (await requests()) - 30
    // Held back for a second each, these would outlast the test.
    for (;;) await turn.step({ key: `s${++made}` })
  })
  await paused.opened
  expect(made).toBe(160)
  expect(shared).toBeLessThan(20)
})
