import { expect, test } from 'vitest'
import { countEvents, DAY, HOUR, MINUTE, question, startGroup, startStage, startTeam } from '../support/asks.js'
import { reasonsOf } from '../support/inbox.js'

const STATE = 'status stalledAt'

test('a silent child is flagged once after 90 s, and its thread times out after 30 minutes', async () => {
  const { admin, architect, coder, at, goTo, beginWait } = await startTeam()
  const thread = await architect.delegate(coder)
  await goTo(89)
  expect(await architect.thread(thread, STATE)).toEqual({ status: 'ACTIVE', stalledAt: null })

  for (const time of [90, 180, 30 * MINUTE - 1]) {
    await goTo(time)
    expect(await architect.thread(thread, STATE)).toEqual({ status: 'ACTIVE', stalledAt: at(90) })
  }
  expect(await architect.inbox()).toMatchObject([{ reason: 'STALL', event: { kind: 'THREAD_STALLED', actor: null } }])
  expect((await admin.query('{ threads(filter: { stalled: true }) { nodes { id } } }')).threads.nodes).toEqual([
    { id: thread.id },
  ])

  const { ended } = await beginWait(architect, 'Thread', thread, 'thread { status error }')
  await goTo(30 * MINUTE)
  expect(await ended).toEqual({
    outcome: 'READY',
    thread: { status: 'TIMEOUT', error: expect.stringContaining('idle') },
  })
  for (const one of [architect, coder]) expect(await reasonsOf(one)).toEqual(['CLOSING'])
  expect(await countEvents(admin, 'THREAD_STALLED')).toBe(1)
})

test('a word from the child clears a stall and starts both counts again', async () => {
  const { architect, coder, at, goTo } = await startTeam()
  const thread = await architect.delegate(coder)
  await goTo(1000)
  await coder.send(thread, 'STATUS', 'Still here')
  expect(await architect.inbox()).toEqual([])

  for (const [time, status, stalledAt] of [
    [1089, 'ACTIVE', null],
    [1090, 'ACTIVE', at(1090)],
    [2799, 'ACTIVE', at(1090)],
    [2800, 'TIMEOUT', null],
  ]) {
    await goTo(time)
    expect(await architect.thread(thread, STATE), `at ${time} s`).toEqual({ status, stalledAt })
  }
})

test("nothing that others do in a thread, or that the child does elsewhere, counts as the child's activity", async () => {
  const { architect, coder, tester, security, goTo } = await startTeam()
  const thread = await architect.delegate(coder)
  await goTo(20 * MINUTE)
  await architect.send(thread, 'CHAT', 'Are you there?')
  await architect.consult(security, 'Is it there?', { threadId: thread.id })
  await architect.delegate(tester, 'Look for it', {}, { outerThreadId: thread.id })
  await coder.send(await architect.delegate(coder), 'STATUS', 'Busy with this one')
  await coder.consult(security)

  await goTo(30 * MINUTE)

  expect((await architect.thread(thread)).status).toBe('TIMEOUT')
})

const LONG = { expireAfterSeconds: DAY }

/** Each begins a wait of Coder's, and resolves to the way to end it. */
const WAITS = {
  async 'a question'({ architect, coder }, thread) {
    const ask = await question(coder, thread, 'Which way?', LONG)
    return () => architect.answer(ask)
  },
  async 'a consultation'({ coder, security }, thread) {
    const ask = await coder.consult(security, 'Well?', { threadId: thread.id, ask: LONG })
    return () => security.answer(ask)
  },
  async 'a sub-thread'({ coder, tester }, thread) {
    const inner = await coder.delegate(tester, 'Test it', { idleTimeoutSeconds: DAY }, { outerThreadId: thread.id })
    return () => tester.send(inner, 'COMPLETION', 'Done')
  },
  async 'a stage'({ coder }, thread) {
    const tasks = [{ child: 'Tester', content: 'Test it', idleTimeoutSeconds: DAY }]
    const stage = await startStage(coder, [], { tasks, outerThreadId: thread.id })
    return () => coder.mutate('cancelStage', { stageId: stage.id })
  },
  async "the parent's review"({ architect, coder }, thread) {
    await coder.send(thread, 'COMPLETION', 'Done?', { keepOpen: true })
    return () => architect.send(thread, 'CHAT', 'Not yet')
  },
}

test.for(Object.keys(WAITS))('a child that waits on %s is not idle until that ends', async (name) => {
  const team = await startTeam()
  const { architect, coder, at, goTo } = team
  const thread = await architect.delegate(coder)
  await goTo(100)
  const end = await WAITS[name](team, thread)
  await goTo(2 * HOUR)
  expect(await architect.thread(thread, STATE)).toEqual({ status: 'ACTIVE', stalledAt: null })

  await end()
  for (const [idle, status, stalledAt] of [
    [89, 'ACTIVE', null],
    [90, 'ACTIVE', at(2 * HOUR + 90)],
    [30 * MINUTE, 'TIMEOUT', null],
  ]) {
    await goTo(2 * HOUR + idle)
    expect(await architect.thread(thread, STATE), `after ${idle} s`).toEqual({ status, stalledAt })
  }
})

test('a thread ends after 24 h however busy its child is, and takes its asks and sub-threads with it', async () => {
  const { admin, architect, coder, tester, goTo } = await startTeam()
  const thread = await architect.delegate(coder)
  const ask = await question(coder, thread, 'Which way?', { expireAfterSeconds: 2 * DAY })
  await goTo(DAY - 1)
  await coder.send(thread, 'STATUS', 'Nearly there')
  const inner = await coder.delegate(tester, 'Test it', {}, { outerThreadId: thread.id })

  await goTo(DAY)

  expect(await admin.thread(thread)).toMatchObject({ status: 'TIMEOUT', error: expect.stringContaining('deadline') })
  expect((await admin.thread(inner)).status).toBe('ABANDONED')
  expect((await admin.ask(ask)).status).toBe('CANCELLED')
})

test('a task sets its own time-outs, which fire once across restarts, and only the deadline runs meanwhile', async () => {
  const { parley, admin, clock, architect, coder, goTo } = await startTeam()
  const idle = await architect.delegate(coder, 'Be quick', { idleTimeoutSeconds: 2 })
  const hard = await architect.delegate(coder, 'Be done', { timeoutSeconds: 20 })

  for (const [time, ...statuses] of [
    [9, 'ACTIVE', 'ACTIVE'],
    [19, 'TIMEOUT', 'TIMEOUT'],
    [HOUR, 'TIMEOUT', 'TIMEOUT'],
  ]) {
    await parley.restart(() => goTo(time))
    await clock.advance(1)
    expect([(await admin.thread(idle)).status, (await admin.thread(hard)).status]).toEqual(statuses)
  }
  expect(await countEvents(admin, 'THREAD_CLOSED')).toBe(2)
  expect(await countEvents(admin, 'THREAD_STALLED')).toBe(0)
})

test('a conversation neither stalls nor times out', async () => {
  const { architect, coder, goTo } = await startTeam()
  const talk = await startGroup(architect, [coder])
  await coder.answer(await question(architect, talk))
  await goTo(30 * DAY)

  expect(await architect.thread(talk, STATE)).toEqual({ status: 'ACTIVE', stalledAt: null })
})
