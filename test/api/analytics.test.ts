import { expect, test } from 'vitest'
import { AnalyticsOverviewDocument } from '../../src/client/generated/operations.js'
import { DAY, HOUR, MINUTE, startTeam } from '../support/asks.js'
import { refusal } from '../support/client.js'

async function analytics(client, selection: string, filter = {}) {
  const query = `query ($filter: AnalyticsFilter) { analytics(filter: $filter) { ${selection} } }`
  return (await client.query(query, { filter })).analytics
}

async function overview(client, filter = {}) {
  return (await client.query(String(AnalyticsOverviewDocument), { filter, overTime: true })).analytics
}

async function sizes(client, filter = {}) {
  const { totals } = await analytics(client, 'totals { threads { total } asks { total } }', filter)
  return [totals.threads.total, totals.asks.total]
}

async function buckets(client, args: string, filter = {}) {
  return (await analytics(client, `byTime(${args}) { buckets { label start end threads { total } } }`, filter)).byTime
    .buckets
}

test('analytics counts each thread and ask by the stated rules', async () => {
  const { admin, clock, architect, coder, tester, security, olga, at } = await startTeam()
  const nothing = { closed: 0, completed: 0, rate: null }
  expect(await overview(admin)).toMatchObject({
    totals: {
      threads: { total: 0, completion: nothing, withQuestions: nothing },
      asks: { total: 0, escalationRate: null, medianAnswerSeconds: null, p95AnswerSeconds: null },
    },
    byTime: { buckets: [] },
    byAgent: { nodes: [] },
  })

  const delegate = (child, run, task = {}) => architect.delegate(child, 'Build it', task, { run })
  const login = await delegate(coder, 'login')
  const first = await coder.send(login, 'QUESTION', 'Which provider?')
  await clock.advance(10)
  await architect.answer(first.ask)
  const slow = await coder.consult(security, 'Is this safe?', { type: 'REVIEW', threadId: login.id })
  await clock.advance(130)
  await olga.answer(slow)
  const approval = await coder.send(login, 'ESCALATION', 'Deploy?', { ask: { needsApproval: true } })
  await clock.advance(20)
  await olga.answer(approval.ask, 'No', { decision: 'REJECTED' })
  await coder.send(login, 'COMPLETION', 'Done')

  const failing = await delegate(coder, 'login')
  await coder.send(failing, 'QUESTION', 'Where are the keys?', {
    ask: { defaultAnswer: 'Here', expireAfterSeconds: 5 },
  })
  await clock.advance(5)
  await coder.send(failing, 'ERROR', 'No keys')
  await coder.close(failing, 'FAILED')

  await tester.send(await delegate(tester, 'tests'), 'COMPLETION', 'Green')
  await architect.close(await delegate(tester, 'tests'), 'ABANDONED')
  await delegate(tester, 'tests', { timeoutSeconds: 1 })
  await clock.advance(1)
  await tester.send(await delegate(tester, 'tests'), 'ESCALATION', 'Stuck')
  await tester.consult(olga, 'Lunch?')
  await tester.consult(null, 'Anybody?')
  const chat = await olga.mutate(
    'startConversation',
    { participants: ['Coder'], content: 'Hi', run: 'chat' },
    'thread { id }',
  )
  await olga.close(chat.thread, 'COMPLETED')
  const deleted = await delegate(coder, 'gone')
  await coder.send(deleted, 'QUESTION', 'Which provider?')
  await architect.close(deleted, 'FAILED')
  await architect.mutate('deleteThread', { threadId: deleted.id })

  const { totals, byRun, byAgent, byTime, repeatedQuestions } = await overview(admin)
  expect(totals.threads).toEqual({
    ...{ total: 7, conversations: 1, active: 1, completed: 3, failed: 1, abandoned: 1, timedOut: 1 },
    completion: { closed: 5, completed: 2, rate: 0.4 },
    withQuestions: { closed: 2, completed: 1, rate: 0.5 },
    withoutQuestions: { closed: 3, completed: 1, rate: 1 / 3 },
  })
  const { byType, ...asks } = totals.asks
  expect(asks).toEqual({
    ...{ total: 8, unresolved: 3, answered: 3, expired: 1, cancelled: 1, approved: 0, rejected: 1 },
    ...{ reachedPeople: 5, escalations: 2, escalationRate: 0.25, medianAnswerSeconds: 20, p95AnswerSeconds: 119 },
  })
  expect(byType).toMatchObject([
    { type: 'QUESTION', total: 2, answered: 1, expired: 1, medianAnswerSeconds: 10, p95AnswerSeconds: 10 },
    { type: 'ERROR', total: 1, cancelled: 1, medianAnswerSeconds: null },
    { type: 'CLARIFICATION', total: 2, reachedPeople: 2, escalationRate: 0 },
    { type: 'REVIEW', total: 1, escalationRate: 1 },
    { type: 'DEPENDENCY', total: 0, escalationRate: null },
    { type: 'ESCALATION', total: 1, unresolved: 1, escalationRate: 1 },
    { type: 'APPROVAL', total: 1, rejected: 1, escalationRate: 0 },
  ])
  expect(byTime).toMatchObject({ interval: 'HOUR', timeZone: 'UTC', buckets: [{ threads: totals.threads, asks }] })
  expect(repeatedQuestions.nodes).toEqual([])

  const sizeOf = ({ threads, asks }) => [threads.total, asks.total]
  expect(byRun.nodes.map((row) => [row.run.key, ...sizeOf(row)])).toEqual([
    ['login', 2, 5],
    ['tests', 4, 1],
    ['chat', 1, 0],
  ])
  const sides = byAgent.nodes.map(({ actor, received, sent }) => [actor.name, [...sizeOf(received), ...sizeOf(sent)]])
  expect(sides[0][0]).toBe('Architect')
  expect(Object.fromEntries(sides)).toEqual({
    Architect: [0, 5, 6, 0],
    Coder: [2, 0, 0, 5],
    Tester: [4, 0, 0, 3],
    Olga: [0, 1, 1, 0],
    Security: [0, 1, 0, 0],
  })

  expect(await sizes(admin, { run: 'login' })).toEqual([2, 5])
  expect(await sizes(admin, { run: 'no such run' })).toEqual([0, 0])
  expect(await sizes(admin, { agent: ' tester ' })).toEqual([4, 3])
  expect(await sizes(admin, { agent: 'Tester', run: 'tests' })).toEqual([4, 1])
  expect(await sizes(admin, { since: at(10), until: at(160) })).toEqual([0, 2])
  expect(await sizes(admin, { since: '2030-01-01T09:00:10.001+09:00', until: at(160.001) })).toEqual([1, 2])
})

test('analytics shows an agent only what it takes part in, and nothing of another workspace', async () => {
  const { admin, architect, coder, tester, security } = await startTeam()
  const secret = await architect.delegate(coder, 'Plan the merger', {}, { run: 'merger' })
  await coder.send(secret, 'QUESTION', 'Whom do we buy?')
  await architect.consult(tester, 'Whom do we buy?', { ask: { blocking: false } })
  await coder.consult(security, 'Whom do we buy?', { threadId: secret.id })

  const seen = await overview(security)
  expect(seen).toMatchObject({
    totals: { threads: { total: 0 }, asks: { total: 1 } },
    byRun: { nodes: [], pageInfo: { hasNextPage: false } },
    repeatedQuestions: { nodes: [] },
  })
  expect(JSON.stringify(seen)).not.toMatch(/merger|Architect|Tester/)
  expect((await analytics(security, 'byRun(first: 0) { pageInfo { hasNextPage } }')).byRun.pageInfo.hasNextPage).toBe(
    false,
  )
  expect(await sizes(security, { agent: 'Architect' })).toEqual([0, 0])
  expect((await overview(coder)).repeatedQuestions.nodes).toMatchObject([{ count: 2 }])
  expect(await sizes(await admin.person('Vera', 'VIEWER'))).toEqual([1, 3])
  const stranger = await admin.workspace('other')
  expect([await sizes(stranger), await sizes(stranger, { run: 'merger' })]).toEqual([
    [0, 0],
    [0, 0],
  ])
})

test("buckets follow the named zone's clocks, and empty ones are there", async () => {
  const { admin, clock, architect, coder } = await startTeam()
  await clock.advance(14 * HOUR + 59 * MINUTE)
  await architect.delegate(coder)
  await clock.advance(MINUTE)
  await architect.delegate(coder)
  await clock.advance(2 * DAY)
  const counts = async (args, filter?) =>
    (await buckets(admin, args, filter)).map(({ label, threads }) => `${label}: ${threads.total}`)
  expect(await counts('interval: DAY')).toEqual(['2030-01-01: 2', '2030-01-02: 0', '2030-01-03: 0'])
  expect(await counts('interval: DAY, timeZone: "Asia/Seoul"', { until: '2030-01-03T00:00+09:00' })).toEqual([
    '2030-01-01: 1',
    '2030-01-02: 1',
  ])
  expect(await counts('interval: WEEK', { since: '2029-12-30' })).toEqual(['2029-12-24: 0', '2029-12-31: 2'])
  expect(await counts('interval: MONTH', { since: '2029-12-31', until: '2030-03-01' })).toEqual([
    '2029-12: 0',
    '2030-01: 2',
    '2030-02: 0',
  ])
  expect(await counts('timeZone: "Asia/Kathmandu"', { until: '2030-01-01T15:30Z' })).toEqual([
    '2030-01-01 20:00: 2',
    '2030-01-01 21:00: 0',
  ])
  expect(await counts('interval: DAY', { since: '2031-01-01' })).toEqual([])

  const hours = async (zone, since, until) =>
    (await buckets(admin, `interval: DAY, timeZone: "${zone}"`, { since, until })).map(
      ({ label, start, end }) => `${label}: ${(Date.parse(end) - Date.parse(start)) / 3_600_000}`,
    )
  expect(await hours('America/New_York', '2030-03-10T12:00Z', '2030-03-11T12:00Z')).toEqual([
    '2030-03-10: 23',
    '2030-03-11: 24',
  ])
  expect(await hours('America/New_York', '2030-11-03T12:00Z', '2030-11-03T13:00Z')).toEqual(['2030-11-03: 25'])
  // One day that had no midnight, and one that never was.
  expect(await hours('America/Sao_Paulo', '2018-11-03T12:00Z', '2018-11-04T12:00Z')).toEqual([
    '2018-11-03: 24',
    '2018-11-04: 23',
  ])
  expect(await hours('Pacific/Apia', '2011-12-30T00:00Z', '2011-12-31T00:00Z')).toEqual([
    '2011-12-29: 24',
    '2011-12-31: 24',
  ])
  expect(
    await counts('timeZone: "America/New_York"', { since: '2030-11-03T05:00Z', until: '2030-11-03T07:00Z' }),
  ).toEqual(['2030-11-03 01:00: 0', '2030-11-03 01:00: 0'])
})

test('a question is repeated whatever its case, spacing, closing punctuation and Unicode form', async () => {
  const { admin, clock, architect, coder, tester, security, at } = await startTeam()
  const long = 'Look at this log. '.repeat(200)
  const korean = '어떤 DB를 쓸까요?'
  const spellings = [
    korean,
    korean.normalize('NFD'),
    '어떤DB를  쓸까요？',
    '어떤 ｄｂ를\n쓸까요…',
    '어떤 db를 쓸까요~ ',
    `${korean}!`,
  ]
  for (const question of [...spellings, `${long}Why?`, `${long}WHY`, `${long}How?`, 'Is it C#?', 'Is it C?']) {
    await clock.advance(1)
    await coder.consult(architect, question)
  }
  await tester.mutate('broadcast', { to: [coder.name, security.name, architect.name], question: 'Ship it?' })
  const thread = await architect.delegate(coder)
  await coder.send(thread, 'QUESTION', 'ship it')
  await coder.send(thread, 'QUESTION', 'SHIP IT.')
  await coder.send(thread, 'ERROR', 'Ship it')

  const { nodes } = (await overview(admin)).repeatedQuestions
  expect(nodes.map(({ question, count }) => [question, count])).toEqual([
    [`${korean}!`, 6],
    ['SHIP IT.', 3],
    [`${long}WHY`, 2],
  ])
  expect(nodes[0].lastAskedAt).toBe(at(6))
  expect(nodes[0].asks.map(({ createdAt }) => createdAt)).toEqual([6, 5, 4, 3, 2].map(at))
  expect(nodes[1].asks.map((ask) => ask.thread?.id)).toEqual([thread.id, thread.id, undefined])

  const page = async (args) =>
    (await analytics(admin, `repeatedQuestions(${args}) { nodes { count } pageInfo { hasNextPage endCursor } }`))
      .repeatedQuestions
  const { pageInfo } = await page('first: 2')
  expect(pageInfo.hasNextPage).toBe(true)
  expect(await page(`after: "${pageInfo.endCursor}"`)).toMatchObject({
    nodes: [{ count: 2 }],
    pageInfo: { hasNextPage: false },
  })
})

test('analytics names what is wrong with a request, and bounds its work', async () => {
  const { parley, admin, architect, coder, tester, security } = await startTeam({}, { watchQueries: true })
  const refused = async (selection, filter = {}) => {
    const { code, message } = await refusal(analytics(admin, selection, filter))
    return `${code} ${message}`
  }
  const total = 'totals { threads { total } }'
  for (const since of [
    'soon',
    '',
    '1',
    '2030-02-30',
    '2030-01-01T24:00Z',
    '01/02/2030',
    '0000-01-01',
    '2030-01-01T00:00+25:00',
  ])
    expect(await refused(total, { since }), since).toMatch(/^INVALID_INPUT.*filter\.since.*real date and time/)
  expect(await refused(total, { until: '2030-01-01T09:00' })).toMatch(/^INVALID_INPUT.*must say its zone/)
  expect(await refused(total, { until: 1893456000000 })).toMatch(/^INVALID_INPUT.*is a string/)
  expect(await refused(total, { since: '2030-01-02', until: '2030-01-01' })).toMatch(
    /^INVALID_INPUT.*earlier than until/,
  )
  expect(await refused(total, { agent: 'Codr' })).toMatch(/^NOT_FOUND.*"Coder"/)
  expect(await refused('byTime(timeZone: "Seoul") { interval }')).toMatch(/^INVALID_INPUT.*no time zone "Seoul"/)
  expect(await refused('byTime(interval: HOUR) { interval }', { since: '2020-01-01' })).toMatch(
    /^TOO_LARGE.*1000 hours/,
  )
  expect(await refused('byRun(after: "x") { nodes { run { key } } }')).toMatch(/^INVALID_INPUT.*not a cursor/)
  expect(await sizes(admin, { since: '0001-01-01', until: '9999-12-31T23:59:59.999Z' })).toEqual([0, 0])

  const aliased = (count, field) => Array.from({ length: count }, (_, i) => `a${i}: ${field}`).join(' ')
  expect((await refusal(admin.query(`{ ${aliased(5, `analytics { ${total} }`)} }`))).code).toBe('TOO_LARGE')
  expect(await refused(aliased(13, 'byTime { interval }'))).toMatch(/^TOO_LARGE.*12 breakdowns/)
  const wide = `byTime(interval: DAY) { buckets { asks { byType { ${aliased(100, 'total')} } } } }`
  expect(await refused(wide, { since: '2028-01-01' })).toMatch(/^TOO_LARGE.*Select fewer fields/)

  // More threads than one statement reads.
  for (const [child, count] of [
    [coder, 500],
    [tester, 499],
    [coder, 3],
  ] as const)
    await architect.mutate('startStage', {
      name: 'all',
      run: 'big',
      tasks: Array(count).fill({ child: child.name, content: 'Go' }),
    })
  expect([await sizes(admin), await sizes(admin, { run: 'big' }), await sizes(coder)]).toEqual([
    [1002, 0],
    [1002, 0],
    [503, 0],
  ])
  const reads = async (selection, filter = {}) => {
    parley.queries.length = 0
    await analytics(admin, selection, filter)
    const of = (table) => parley.queries.filter((sql) => sql.includes(`FROM "${table}" t`)).length
    return [of('Thread'), of('Ask')]
  }
  expect(await reads(total)).toEqual([2, 0])
  expect(await reads(`${total} ${aliased(6, 'byAgent { nodes { sent { asks { total } } } }')}`)).toEqual([2, 1])

  // A filter's reads pass over the rest, and a walk through the pages does not read for each.
  await parley.clock.advance(1)
  const since = new Date(parley.clock.now()).toISOString()
  await architect.delegate(security)
  for (const filter of [{ since }, { agent: 'Security' }]) {
    expect(await sizes(admin, filter)).toEqual([1, 0])
    expect(await reads('totals { threads { total } }', filter)).toEqual([1, 0])
  }
  expect(await sizes(admin, { until: since })).toEqual([1002, 0])
  expect(await sizes(admin, { until: since, agent: 'Coder' })).toEqual([503, 0])
  const agents = (args) => `byAgent(first: 1 ${args}) { nodes { actor { name } } pageInfo { endCursor } }`
  const following = async (args) => `after: "${(await analytics(admin, agents(args))).byAgent.pageInfo.endCursor}"`
  const third = await following(await following(''))
  parley.queries.length = 0
  expect((await analytics(admin, agents(third))).byAgent.nodes).toEqual([{ actor: { name: 'Tester' } }])
  expect(parley.queries.filter((sql) => sql.includes('FROM "Thread"'))).toEqual([])
})

test('imported history counts at its own times', async () => {
  const { admin } = await startTeam()
  const asked = { record: 'consultation', from: 'Coder', to: 'Security', question: 'Is it safe?' }
  const records = [
    {
      record: 'thread',
      sourceId: 't',
      createdAt: '2029-10-31T23:59:59Z',
      title: 'Old',
      parent: 'Architect',
      child: 'Coder',
      status: 'COMPLETED',
    },
    { ...asked, sourceId: 'a', createdAt: '2029-12-05T10:00:00Z', answer: 'Yes', resolvedAt: '2029-12-05T10:01:00Z' },
    { ...asked, sourceId: 'b', createdAt: '2029-12-02T10:00:00Z', answer: 'No', resolvedAt: '2029-12-02T09:00:00Z' },
    { ...asked, sourceId: 'd', createdAt: '2029-12-03T10:00:00Z', answer: 'At no known time' },
    { ...asked, sourceId: 'c', createdAt: '2029-12-01T10:00:00Z', status: 'ESCALATED' },
  ]
  const { outcomes } = await admin.mutate('importRecords', { records }, 'outcomes { reason }')
  expect(outcomes).toEqual(records.map(() => ({ reason: null })))
  const { byTime, repeatedQuestions } = await analytics(
    admin,
    `byTime(interval: MONTH) { buckets { label threads { completed } asks { total escalations medianAnswerSeconds } } }
    repeatedQuestions { nodes { count lastAskedAt } }`,
  )
  expect(byTime.buckets).toMatchObject([
    { label: '2029-10', threads: { completed: 1 } },
    { label: '2029-11', threads: { completed: 0 }, asks: { total: 0 } },
    { label: '2029-12', asks: { total: 4, escalations: 1, medianAnswerSeconds: 60 } },
    { label: '2030-01' },
  ])
  expect(repeatedQuestions.nodes).toEqual([{ count: 4, lastAskedAt: '2029-12-05T10:00:00.000Z' }])
})
