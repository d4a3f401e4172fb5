import { expect, test } from 'vitest'
import { broadcast, question, startGroup, startStage, startTeam, waitFor } from '../support/asks.js'
import { refusal } from '../support/client.js'
import { converse } from '../support/conversations.js'
import { emptyInbox } from '../support/inbox.js'

/** Architect has one thing of each kind to wait for, all from Coder. */
async function startWaiting() {
  const team = await startTeam()
  const { architect, coder } = team
  const targets = {
    Ask: await architect.consult(coder),
    Broadcast: await broadcast(architect, [coder]),
    Thread: await architect.delegate(coder),
    Stage: await startStage(architect, [coder]),
  }
  /** How each of the four waits ends if it has no time. */
  const outcomes = async () =>
    Promise.all(
      Object.entries(targets).map(
        async ([subject, target]) => (await waitFor(architect, subject, target, '', 0)).outcome,
      ),
    )
  return { ...team, targets, outcomes }
}

const all = (outcome) => Array(4).fill(outcome)

test('a wait lasts 25 s unless told and 60 s at most, and running out of time is no error', async () => {
  const { parley, clock, coder, security } = await startTeam()
  const ask = await coder.consult(security, 'Well?', { ask: { priority: 'LOW' } })

  for (const [asked, lasts] of [
    [undefined, 25],
    [17, 17],
    [1000, 60],
  ]) {
    const ended = waitFor(coder, 'Ask', ask, 'ask { status }', asked)
    await expect.poll(() => clock.hasTimerIn(lasts)).toBe(true)
    await clock.advance(lasts)
    expect(await ended).toEqual({ outcome: 'TIMED_OUT', ask: { status: 'OPEN' } })
  }
  expect((await refusal(waitFor(coder, 'Ask', ask, '', -1))).code).toBe('INVALID_INPUT')
  expect([parley.services.gate.subscribers, parley.services.tail.listeners]).toEqual([0, 0])
})

test('every wait is interrupted when an ask reaches the caller, blocking or not', async () => {
  const { architect, tester, targets, beginWait } = await startWaiting()
  for (const [subject, target] of Object.entries(targets)) {
    for (const blocking of [true, false]) {
      const { ended } = await beginWait(architect, subject, target)
      const ask = await tester.consult(architect, 'Got a moment?', { ask: { blocking } })
      expect(await ended, subject).toEqual({ outcome: 'INTERRUPTED' })
      await architect.answer(ask)
    }
  }
})

test('a blocking ask that is already there interrupts every wait until it is acknowledged', async () => {
  const { architect, tester, outcomes } = await startWaiting()
  await tester.consult(architect, 'No hurry', { ask: { blocking: false } })
  expect(await outcomes()).toEqual(all('TIMED_OUT'))

  await tester.consult(architect)
  expect(await outcomes()).toEqual(all('INTERRUPTED'))

  await emptyInbox(architect)
  expect(await outcomes()).toEqual(all('TIMED_OUT'))
})

test("another child's question interrupts a parent's waits, and so does one put to a whole group", async () => {
  const { architect, tester, security, outcomes } = await startWaiting()
  for (const thread of [await architect.delegate(tester), await startGroup(security, [architect, tester])]) {
    const ask = await question(tester, thread)
    expect(await outcomes()).toEqual(all('INTERRUPTED'))
    await architect.answer(ask)
    expect(await outcomes()).toEqual(all('TIMED_OUT'))
  }
})

test('an approval that is already there does not interrupt an agent, which cannot decide it', async () => {
  const { architect, tester, outcomes } = await startWaiting()
  await question(tester, await architect.delegate(tester), 'May I?', { needsApproval: true })

  expect(await outcomes()).toEqual(all('TIMED_OUT'))
})

test('a wait that is ready says so at once, even with an ask waiting', async () => {
  const { architect, coder, tester, targets, outcomes } = await startWaiting()
  for (const ask of [targets.Ask, ...targets.Broadcast.consultations]) await coder.answer(ask)
  for (const thread of [targets.Thread, ...targets.Stage.threads.nodes]) await coder.send(thread, 'COMPLETION', 'Done')
  await tester.consult(architect)

  expect(await outcomes()).toEqual(all('READY'))
})

test("a parent's wait for a thread is ready at a question, a review and the close, and sleeps through progress", async () => {
  const { architect, coder, beginWait } = await startTeam()
  const thread = await architect.delegate(coder)

  for (const [move, state, reply] of [
    [['QUESTION', 'Which way?'], { status: 'ACTIVE', inReview: false }, 'ANSWER'],
    [['COMPLETION', 'Done?', { keepOpen: true }], { status: 'ACTIVE', inReview: true }, 'CHAT'],
    [['COMPLETION', 'Done'], { status: 'COMPLETED', inReview: false }],
  ]) {
    const { ended } = await beginWait(architect, 'Thread', thread, 'thread { status inReview }')
    await coder.send(thread, 'STATUS', 'Working')
    await coder.send(thread, ...move)
    expect(await ended).toEqual({ outcome: 'READY', thread: state })
    if (reply) await architect.send(thread, reply, 'Go on')
  }
})

test('chat interrupts a wait in its own thread, and no other', async () => {
  const { architect, coder, beginWait } = await startTeam()
  const thread = await architect.delegate(coder)
  const other = await architect.delegate(coder)
  const ask = await question(coder, thread)

  const first = await beginWait(coder, 'Ask', ask)
  await architect.send(thread, 'CHAT', 'Forget that, and read this.')
  expect((await first.ended).outcome).toBe('INTERRUPTED')

  const second = await beginWait(coder, 'Ask', ask)
  await architect.send(other, 'CHAT', 'About the other job')
  await architect.answer(ask)
  expect((await second.ended).outcome).toBe('READY')
})

test("a child's wait returns when its thread is closed, and ends when the thread goes to somebody else", async () => {
  const { architect, coder, beginWait } = await startTeam()
  const closed = await architect.delegate(coder)
  const first = await beginWait(coder, 'Ask', await question(coder, closed), 'ask { status }')
  await architect.send(closed, 'ABORT')
  expect(await first.ended).toEqual({ outcome: 'READY', ask: { status: 'CANCELLED' } })

  const moved = await architect.delegate(coder)
  const second = await beginWait(coder, 'Ask', await question(coder, moved))
  await architect.mutate('reassignThread', { threadId: moved.id, child: 'Tester' })
  expect((await refusal(second.ended)).code).toBe('NOT_FOUND')
})

test('nobody can wait for what they may not see', async () => {
  const { parley, tester, targets } = await startWaiting()
  for (const [subject, target] of Object.entries(targets))
    expect((await refusal(waitFor(tester, subject, target))).code, subject).toBe('NOT_FOUND')
  expect([parley.services.gate.subscribers, parley.services.tail.listeners]).toEqual([0, 0])
})

test('a wait ends when its agent is retired, and times out when the server stops', async () => {
  const { parley, admin, coder, tester, security, beginWait } = await startTeam()
  // A conversation outlives those who retire, so nothing but the token can end this wait.
  const retired = await beginWait(tester, 'Thread', await converse(tester, [security], 'Hello'))
  await admin.mutate('retireAgent', { name: 'Tester' })
  expect((await refusal(retired.ended)).code).toBe('UNAUTHENTICATED')

  const stopped = await beginWait(coder, 'Ask', await coder.consult(security))
  await parley.restart()
  expect(await stopped.ended).toEqual({ outcome: 'TIMED_OUT' })
})
