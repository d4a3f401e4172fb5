import { expect, test } from 'vitest'
import { DAY, HOUR, MINUTE, question, startStage, startTeam, statusOf } from '../support/asks.js'
import { refusal } from '../support/client.js'
import { emptyInbox } from '../support/inbox.js'

async function waits(client, filter = {}) {
  const query = `query ($filter: WaitFilter) { waits(filter: $filter) { nodes {
    kind waiter { name } waitingOn { name } since seenAt next nextAt explanation ask { id } thread { id } stage { id }
  } } }`
  const { nodes } = (await client.query(query, { filter })).waits
  return nodes.map((wait) => ({ ...wait, line: `${wait.kind} ${wait.waiter.name} > ${wait.waitingOn?.name ?? '-'}` }))
}

const lines = async (client, filter?) => (await waits(client, filter)).map(({ line }) => line)

test('a wait for an answer says who, since when, whether it was seen, and what happens next', async () => {
  const { coder, security, olga, at, goTo } = await startTeam()
  await goTo(10)
  const ask = await coder.consult(security)
  expect(await waits(olga)).toMatchObject([
    {
      line: 'ASK Coder > Security',
      ask: { id: ask.id },
      since: at(10),
      seenAt: null,
      next: 'ESCALATE',
      nextAt: at(130),
    },
  ])

  await goTo(130)
  await emptyInbox(olga)
  expect(await waits(olga)).toMatchObject([{ seenAt: null, next: 'EXPIRE', nextAt: at(1810) }])

  await goTo(140)
  await emptyInbox(security)
  expect(await waits(coder)).toMatchObject([
    {
      seenAt: at(140),
      explanation: expect.stringMatching(/^Coder waits for an answer from Security\. It has been seen\..*best guess/),
    },
  ])

  await security.answer(ask)
  expect(await waits(olga)).toEqual([])
})

test('an approval waits on people, whichever agent it was put to', async () => {
  const { architect, coder, olga, at } = await startTeam()
  await coder.consult(architect, 'May I?', { ask: { needsApproval: true } })
  await emptyInbox(architect)
  expect(await waits(olga)).toMatchObject([
    {
      line: 'ASK Coder > -',
      seenAt: null,
      next: 'EXPIRE',
      nextAt: at(DAY),
      explanation: expect.stringContaining('does not proceed'),
    },
  ])
  expect(await waits(olga, { waitingOn: 'Architect' })).toEqual([])

  await emptyInbox(olga)
  expect(await waits(olga)).toMatchObject([{ seenAt: at(0) }])
})

test('an ask that is held open by another is not said to expire before that one', async () => {
  const { architect, coder, olga, at, goTo } = await startTeam()
  const held = await architect.consult(coder)
  await coder.consult(olga, 'Well?', { ask: { causedBy: held.id } })

  for (const time of [2 * MINUTE, HOUR]) {
    await goTo(time)
    expect(await waits(architect)).toMatchObject([
      { next: 'EXPIRE', nextAt: null, explanation: expect.stringContaining('Coder has passed it on') },
    ])
  }
  await olga.answer((await waits(olga, { waiter: 'Coder' }))[0].ask)
  expect(await waits(architect)).toMatchObject([{ next: 'EXPIRE', nextAt: at(HOUR + MINUTE) }])
  await goTo(HOUR + MINUTE)
  expect(await statusOf(architect, held)).toBe('EXPIRED')
})

test('a delegation is explained at each step: unseen, started, stalled, asking, in review and reassigned', async () => {
  const { architect, coder, olga, at, goTo } = await startTeam()
  const thread = await architect.delegate(coder)
  const line = 'THREAD Architect > Coder'
  expect(await waits(olga)).toMatchObject([
    { line, thread: { id: thread.id }, since: at(0), seenAt: null, next: 'STALL', nextAt: at(90) },
  ])

  await goTo(10)
  await coder.send(thread, 'STATUS', 'Starting')
  expect(await waits(olga)).toMatchObject([{ seenAt: at(10), next: 'STALL', nextAt: at(100) }])

  await goTo(100)
  expect(await waits(olga)).toMatchObject([{ next: 'TIMEOUT', nextAt: at(1810) }])

  const ask = await question(coder, thread)
  expect(await waits(olga)).toMatchObject([
    { line, next: 'TIMEOUT', nextAt: at(DAY), explanation: expect.stringContaining('Coder is itself waiting') },
    { line: 'ASK Coder > Architect', thread: { id: thread.id } },
  ])

  await architect.answer(ask)
  await goTo(110)
  await coder.send(thread, 'COMPLETION', 'Done?', { keepOpen: true })
  expect(await waits(olga, { waitingOn: 'Architect' })).toMatchObject([
    { line: 'REVIEW Coder > Architect', since: at(110), seenAt: null, next: 'TIMEOUT', nextAt: at(DAY) },
  ])

  await goTo(120)
  await architect.mutate('reassignThread', { threadId: thread.id, child: 'Tester' })
  expect(await waits(olga)).toMatchObject([
    { line: 'THREAD Architect > Tester', since: at(120), seenAt: null, nextAt: at(210) },
  ])

  await architect.close(thread, 'ABANDONED')
  expect(await waits(olga)).toEqual([])
})

test('after the stall time is shortened, a running thread is flagged when its wait says', async () => {
  const { architect, coder, configure, at, goTo } = await startTeam()
  const thread = await architect.delegate(coder)
  await configure({ settings: { stallSeconds: 10 } })
  expect(await waits(architect)).toMatchObject([{ next: 'STALL', nextAt: at(90) }])

  await goTo(90)
  expect(await architect.thread(thread, 'stalledAt')).toEqual({ stalledAt: at(90) })
})

test('a running stage shows its progress and its end, and a pending one what it follows', async () => {
  const { architect, coder, tester, at } = await startTeam()
  const plan = await startStage(architect, [coder, tester], { quorum: 1, graceSeconds: 30, timeoutSeconds: 600 })
  const build = await startStage(architect, [coder], { name: 'Build', followsStageId: plan.id })
  const stages = async () => (await waits(architect)).filter(({ kind }) => kind === 'STAGE')
  expect(await stages()).toMatchObject([
    { line: 'STAGE Architect > -', stage: { id: plan.id }, next: 'FINISH_STAGE', nextAt: at(600) },
    { stage: { id: build.id }, next: 'START_STAGE', nextAt: null },
  ])

  await coder.send(plan.threads.nodes[0], 'COMPLETION', 'Done')
  expect((await stages())[0]).toMatchObject({
    nextAt: at(30),
    explanation: expect.stringContaining('1 of its 2 tasks'),
  })
})

test('waits can be filtered and paged both ways, and an agent sees only those that it takes part in', async () => {
  const { admin, architect, coder, tester, security } = await startTeam()
  const thread = await architect.delegate(coder, 'Build it', {}, { run: 'login' })
  await coder.consult(security, 'Well?', { threadId: thread.id })
  await startStage(coder, [tester], { outerThreadId: thread.id })
  await security.consult(tester)
  const all = [
    'THREAD Architect > Coder',
    'ASK Coder > Security',
    'STAGE Coder > -',
    'THREAD Coder > Tester',
    'ASK Security > Tester',
  ]

  expect(await lines(admin)).toEqual(all)
  expect(await lines(admin, { run: 'login' })).toEqual(all.slice(0, 4))
  expect(await lines(admin, { threadId: thread.id })).toEqual(all.slice(0, 4))
  expect(await lines(admin, { waiter: 'Coder' })).toEqual(all.slice(1, 4))
  expect(await lines(admin, { waitingOn: 'Tester' })).toEqual(all.slice(3))
  expect(await waits(security)).toMatchObject([{ line: all[1], thread: null }, { line: all[4] }])
  expect(await lines(await admin.workspace('elsewhere'))).toEqual([])

  const page = async (args) =>
    (await admin.query(`{ waits(${args}) { nodes { kind } pageInfo { endCursor hasNextPage } } }`)).waits
  const kinds = ({ nodes }) => nodes.map(({ kind }) => kind)
  const first = await page('first: 3')
  const rest = await page(`first: 3, after: "${first.pageInfo.endCursor}"`)
  expect([kinds(first), first.pageInfo.hasNextPage]).toEqual([['THREAD', 'ASK', 'STAGE'], true])
  expect([kinds(rest), rest.pageInfo.hasNextPage]).toEqual([['THREAD', 'ASK'], false])
  expect(kinds(await page(`last: 2, before: "${rest.pageInfo.endCursor}"`))).toEqual(['STAGE', 'THREAD'])
  expect((await refusal(page('after: "nonsense"'))).code).toBe('INVALID_INPUT')
})
