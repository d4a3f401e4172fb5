import { expect, test } from 'vitest'
import {
  countEvents,
  DAY,
  escalate,
  HOUR,
  listAsks,
  MINUTE,
  question,
  startTeam,
  statusOf,
  waitFor,
} from '../support/asks.js'
import { refusal } from '../support/client.js'
import { reasonsOf } from '../support/inbox.js'

test('each kind of ask escalates and expires at its own time, and not a second sooner', async () => {
  const { admin, architect, coder, security, olga, configure, at, goTo } = await startTeam()
  await configure({ dispatcher: 'Architect' })
  const thread = await architect.delegate(coder, 'Build it', { timeoutSeconds: 2 * DAY })
  const consult = (ask) => coder.consult(security, 'Well?', { ask })
  const table = [
    // [name, ask, escalates, expires, the asker goes on]
    ['URGENT', await consult({ priority: 'URGENT' }), 30, 30 * MINUTE, true],
    ['HIGH', await consult({ priority: 'HIGH' }), MINUTE, 30 * MINUTE, true],
    ['MEDIUM', await consult({}), 2 * MINUTE, 30 * MINUTE, true],
    ['LOW', await consult({ priority: 'LOW' }), null, DAY, true],
    ['a question', await question(coder, thread), 2 * MINUTE, 30 * MINUTE, true],
    ['an ERROR', (await coder.send(thread, 'ERROR', 'It broke')).ask, 2 * MINUTE, 30 * MINUTE, true],
    [
      'its own times',
      await consult({ priority: 'LOW', escalateAfterSeconds: 10, expireAfterSeconds: 20 }),
      10,
      20,
      true,
    ],
    ['to the dispatcher', await escalate(coder), 30, DAY, false],
    ['an approval', await consult({ needsApproval: true, priority: 'LOW' }), 0, DAY, false],
    ['an ESCALATION', (await coder.send(thread, 'ESCALATION', 'Help')).ask, 0, DAY, false],
    ['to a person', await coder.consult(olga), 0, DAY, false],
    ['to people', await coder.consult(null), 0, DAY, false],
  ]
  for (const [name, ask, escalates, expires, proceedOnExpiry] of table) {
    expect(await coder.ask(ask, 'escalatesAt expiresAt proceedOnExpiry'), name).toEqual({
      escalatesAt: escalates === null ? null : at(escalates),
      expiresAt: at(expires),
      proceedOnExpiry,
    })
  }

  for (const now of [0, ...[10, 20, 30, MINUTE, 2 * MINUTE, 30 * MINUTE, DAY].flatMap((time) => [time - 1, time])]) {
    await goTo(now)
    const { nodes } = (await admin.query('{ asks { nodes { status } } }')).asks
    expect(
      table.map(([name], i) => [name, nodes[i].status]),
      `at ${now} s`,
    ).toEqual(
      table.map(([name, , escalates, expires]) => [
        name,
        now >= expires ? 'EXPIRED' : now >= (escalates ?? Infinity) ? 'ESCALATED' : 'OPEN',
      ]),
    )
  }
  expect(await countEvents(admin, 'ASK_ESCALATED')).toBe(table.length - 1)
  expect(await countEvents(admin, 'ASK_RESOLVED')).toBe(table.length)
})

test("an unanswered question reaches people, one answers in the parent's place, and the child's wait returns", async () => {
  const { admin, architect, coder, security, olga, configure, goTo, beginWait } = await startTeam()
  const viewer = await admin.person('Vera', 'VIEWER')
  await configure({ dispatcher: 'Security' })
  const thread = await architect.delegate(coder)
  const ask = await question(coder, thread)
  expect(await olga.inbox()).toEqual([])

  await goTo(2 * MINUTE)
  expect(await olga.inbox()).toMatchObject([
    { reason: 'ESCALATION', event: { kind: 'ASK_ESCALATED', actor: null, ask: { id: ask.id } } },
  ])
  expect(await listAsks(viewer, { needsPerson: true })).toEqual([ask.id])
  expect(await coder.ask(ask)).toMatchObject({ status: 'ESCALATED', to: { name: 'Architect' } })
  expect(await security.inbox()).toEqual([])

  const { ended } = await beginWait(coder, 'Ask', ask, 'ask { answer answeredBy { name } }')
  await olga.send(thread, 'ANSWER', 'Go left.')

  expect(await ended).toEqual({ outcome: 'READY', ask: { answer: 'Go left.', answeredBy: { name: 'Olga' } } })
  for (const one of [architect, olga, admin]) expect(await one.inbox(), one.name).toEqual([])
  expect((await refusal(architect.answer(ask))).code).toBe('CONFLICT')
  expect((await coder.thread(thread)).waitingOn).toEqual({ name: 'Coder' })
})

test('the addressee can still answer an ask that has gone to people', async () => {
  const { coder, security, olga, goTo } = await startTeam()
  const ask = await coder.consult(security)
  await goTo(2 * MINUTE)
  await security.answer(ask)
  await goTo(HOUR)

  expect(await statusOf(coder, ask)).toBe('ANSWERED')
  expect(await olga.inbox()).toEqual([])
})

test('a question left alone expires once, wakes its asker, and is not presented as an answer', async () => {
  const { admin, architect, coder, goTo, beginWait } = await startTeam()
  const thread = await architect.delegate(coder)
  const ask = await question(coder, thread, 'Which way?', { defaultAnswer: 'Left' })
  await goTo(30 * MINUTE - 1)
  const { ended } = await beginWait(
    coder,
    'Ask',
    ask,
    'ask { status answer answeredBy { name } defaultAnswer proceedOnExpiry }',
  )

  await goTo(30 * MINUTE)

  expect(await ended).toEqual({
    outcome: 'READY',
    ask: { status: 'EXPIRED', answer: null, answeredBy: null, defaultAnswer: 'Left', proceedOnExpiry: true },
  })
  expect(await architect.inbox()).toEqual([])
  await goTo(31 * MINUTE)
  expect(await countEvents(admin, 'ASK_RESOLVED')).toBe(1)
  expect((await reasonsOf(coder)).filter((reason) => reason !== 'DELEGATION')).toEqual(['UNANSWERED'])
  expect(await coder.thread(thread)).toMatchObject({ status: 'ACTIVE', messageCount: 2, waitingOn: { name: 'Coder' } })
  expect(await refusal(architect.answer(ask))).toMatchObject({ code: 'CONFLICT', status: 'EXPIRED' })
})

test('deadlines that pass while the server is down fire once when it is back', async () => {
  const { parley, admin, clock, architect, coder, goTo } = await startTeam()
  const ask = await question(coder, await architect.delegate(coder))

  for (const [time, status] of [
    [10, 'OPEN'],
    [3 * MINUTE, 'ESCALATED'],
    [4 * MINUTE, 'ESCALATED'],
    [HOUR, 'EXPIRED'],
    [HOUR + 10, 'EXPIRED'],
  ]) {
    await parley.restart(() => goTo(time))
    await clock.advance(1)
    expect(await statusOf(coder, ask)).toBe(status)
  }
  expect(await countEvents(admin, 'ASK_ESCALATED')).toBe(1)
  expect(await countEvents(admin, 'ASK_RESOLVED')).toBe(1)
})

test('an expired approval never reads as a yes, whatever its default answer', async () => {
  const { coder, olga, goTo } = await startTeam()
  const ask = await coder.consult(null, 'May I drop the table?', { ask: { needsApproval: true, defaultAnswer: 'Yes' } })
  await goTo(DAY)

  expect((await refusal(olga.answer(ask, 'Yes', { decision: 'APPROVED' }))).code).toBe('CONFLICT')
  expect(await waitFor(coder, 'Ask', ask, 'ask { status answer decision proceedOnExpiry }')).toEqual({
    outcome: 'READY',
    ask: { status: 'EXPIRED', answer: null, decision: null, proceedOnExpiry: false },
  })
  expect(await reasonsOf(coder)).toEqual(['UNANSWERED'])
})

test('only a person decides an approval, and must give a decision', async () => {
  const { architect, coder, olga } = await startTeam()
  const thread = await architect.delegate(coder)
  const inThread = await question(coder, thread, 'May I deploy?', { needsApproval: true })
  const consulted = await coder.consult(architect, 'May I merge?', { ask: { needsApproval: true } })
  expect(await reasonsOf(olga)).toEqual(['ESCALATION', 'ESCALATION'])
  expect((await refusal(architect.send(thread, 'ANSWER', 'Yes', { decision: 'APPROVED' }))).code).toBe('FORBIDDEN')

  for (const [ask, decision] of [
    [inThread, 'APPROVED'],
    [consulted, 'REJECTED'],
  ]) {
    expect((await refusal(architect.answer(ask, 'Yes', { decision: 'APPROVED' }))).code).toBe('FORBIDDEN')
    expect((await refusal(architect.answer(ask, 'Yes'))).code).toBe('FORBIDDEN')
    expect((await refusal(olga.answer(ask, 'Yes'))).code).toBe('INVALID_INPUT')
    expect(await olga.answer(ask, '', { decision })).toMatchObject({
      status: 'ANSWERED',
      decision,
      answeredBy: { name: 'Olga' },
    })
  }
})

test('a question passed up two tiers to a person is held open until the answer has come down', async () => {
  const { architect, coder, tester, olga, goTo } = await startTeam()
  const outer = await architect.delegate(coder)
  const inner = await coder.delegate(tester, 'Test it', {}, { outerThreadId: outer.id })
  const bottom = await question(tester, inner)
  const middle = await question(coder, outer, 'Which way?', { causedBy: bottom.id })
  const top = await architect.consult(olga, 'Which way?', { ask: { causedBy: middle.id } })

  for (const time of [30 * MINUTE, 31 * MINUTE, 5 * HOUR]) await goTo(time)
  await olga.answer(top, 'Left')
  await goTo(5 * HOUR + 59)
  await architect.answer(middle, 'Left')
  await goTo(5 * HOUR + 118)

  expect(await coder.answer(bottom, 'Left')).toMatchObject({ status: 'ANSWERED' })
  expect((await tester.thread(inner)).status).toBe('ACTIVE')
})

test('a held ask expires a minute after the last ask that it caused has ended', async () => {
  const { architect, coder, tester, security, goTo } = await startTeam()
  const held = await architect.consult(coder)
  const relay = (to, expireAfterSeconds) =>
    coder.consult(to, 'Well?', { ask: { causedBy: held.id, expireAfterSeconds } })
  const long = await relay(tester, DAY)
  await relay(security, HOUR)
  await goTo(40 * MINUTE)
  await tester.answer(long)

  for (const [time, status] of [
    [HOUR - 1, 'ESCALATED'],
    [HOUR, 'ESCALATED'],
    [HOUR + 59, 'ESCALATED'],
    [HOUR + 60, 'EXPIRED'],
  ]) {
    await goTo(time)
    expect(await statusOf(architect, held), `at ${time} s`).toBe(status)
  }
})

test('an ask keeps its own expiry when the one that it caused is answered early', async () => {
  const { architect, coder, tester, at } = await startTeam()
  const held = await architect.consult(coder)
  await tester.answer(await coder.consult(tester, 'Well?', { ask: { causedBy: held.id } }))

  expect(await architect.ask(held, 'expiresAt')).toEqual({ expiresAt: at(30 * MINUTE) })
})

test('one look of the watchdog fires more deadlines than it reads at a time', async () => {
  const { admin, architect, coder, goTo } = await startTeam()
  const thread = await architect.delegate(coder)
  const messages = Array.from({ length: 260 }, () => ({ threadId: thread.id, type: 'ERROR', content: 'It broke' }))
  for (let i = 0; i < 2; i++) await coder.mutate('sendMessages', { messages })

  await goTo(30 * MINUTE)

  expect(await listAsks(admin, { status: ['OPEN', 'ESCALATED'] })).toEqual([])
})
