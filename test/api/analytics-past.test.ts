import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { AnalyticsOverviewDocument } from '../../src/client/generated/operations.js'
import { DAY, HOUR } from '../support/asks.js'
import { ApiError } from '../support/client.js'
import { emptyInbox } from '../support/inbox.js'
import { startParley } from '../support/parley.js'
import { prune } from '../support/retention.js'

const RUN = 'all'
const SPENT = 'inputTokens outputTokens cost unpricedTokens'
const USAGE = `query ($filter: UsageFilter) { usageReport(filter: $filter) {
  total { ${SPENT} } groups(by: DAY, first: 500) { nodes { label usage { ${SPENT} } } } } }`

const reportsOf = (client, filter) =>
  Promise.all([
    client.query(String(AnalyticsOverviewDocument), { filter, overTime: false }),
    client.query(USAGE, { filter }),
  ])

/** Work is all in one run. A report of a run reads every row, so it says what the others must. */
async function startHistory() {
  const parley = await startParley({ PARLEY_AUDIT_LOGS: 'off' }, { watchQueries: true })
  const { admin, clock } = parley
  const [architect, coder] = await admin.agents('Architect', 'Coder')
  const reader = parley.settings.DATABASE_URL ? admin.via(await parley.addNode()) : admin
  const daysAgo = (days: number) => new Date(clock.now() - Math.round(days * DAY) * 1000).toISOString()
  let imported = 0
  async function importAt(...ages: number[]) {
    const records = ages.flatMap((age) => {
      const thread = { sourceId: `old-${++imported}`, createdAt: daysAgo(age) }
      return [
        { record: 'thread', ...thread, run: RUN, title: 'Old', parent: 'Architect', child: 'Coder', status: 'FAILED' },
        { record: 'consultation', ...thread, thread, from: 'Coder', question: 'Why?', answer: 'So' },
        { record: 'usage', ...thread, thread, agent: 'Coder', inputTokens: imported, cost: 0.1 },
      ]
    })
    const { outcomes } = await admin.mutate('importRecords', { records }, 'outcomes { reason }')
    expect(outcomes.filter(({ reason }) => reason)).toEqual([])
  }
  // A deadline may pass between the two readings, but what is wrongly kept stays wrong.
  const check = (filter = {}) =>
    vi.waitFor(async () => {
      const [kept, plain] = await Promise.all([reportsOf(reader, filter), reportsOf(reader, { ...filter, run: RUN })])
      expect(kept).toEqual(plain)
      return kept[0].analytics.totals.threads.total
    }, 10_000)
  return { parley, admin, clock, architect, coder, daysAgo, importAt, check }
}

test('reports equal a reading of every row, whatever happens to the past', async () => {
  const { admin, clock, architect, coder, daysAgo, importAt, check } = await startHistory()
  const [threads, asks] = [[], []]
  const one = (list, pick: number) => list[pick % list.length]
  const actions = {
    async delegate() {
      const thread = await architect.delegate(
        coder,
        'Build it',
        { idleTimeoutSeconds: 4 * DAY, timeoutSeconds: 4 * DAY },
        { run: RUN },
      )
      threads.push(thread)
      asks.push(await coder.consult(null, 'Why?', { threadId: thread.id, ask: { expireAfterSeconds: 4 * DAY } }))
      await coder.mutate('reportUsage', { threadId: thread.id, inputTokens: 7 })
    },
    ask: (pick) => coder.send(one(threads, pick), 'QUESTION', 'Which way?'),
    answer: (pick) => admin.answer(one(asks, pick)),
    correct: (pick) => coder.mutate('reportUsage', { threadId: one(threads, pick).id, key: 'guess', cost: pick / 100 }),
    close: (pick) => architect.close(one(threads, pick), 'ABANDONED'),
    async delete(pick) {
      await actions.close(pick).catch(() => {})
      await check()
      await admin.mutate('deleteThread', { threadId: one(threads, pick).id })
    },
    import: (pick) => importAt(pick / 50),
    async prune() {
      await emptyInbox(admin, architect, coder)
      await admin.mutate('updateWorkspace', { settings: { retentionSeconds: DAY } })
      await prune(admin)
      await admin.mutate('updateWorkspace', { settings: { retentionSeconds: null } })
    },
    setBack: () => clock.setBack(3 * DAY),
    wait: (pick) => clock.advance((6 + (pick % 30)) * HOUR),
  }
  const step = fc.record({
    action: fc.constantFrom('wait', 'delegate', ...Object.keys(actions)),
    pick: fc.nat(999),
    window: fc.option(fc.tuple(fc.nat(40), fc.integer({ min: 1, max: 40 })), { freq: 2 }),
    agent: fc.constantFrom(undefined, undefined, 'Coder'),
  })
  // First each change once, to a day that the last report has read.
  for (const action of ['delegate', 'delegate', 'wait', 'correct', 'wait', 'delegate'])
    await actions[action](action === 'wait' ? 29 : 0)
  const picks = { correct: 300, answer: 0, ask: 0, close: 0, delete: 1, import: 300, wait: 29 }
  for (const [action, pick] of Object.entries(picks)) {
    await check()
    await actions[action](pick)
  }
  const total = await check()
  await actions.prune()
  expect(await check()).toBeLessThan(total)
  for (const { action, pick, window, agent } of fc.sample(fc.noBias(step), { seed: 20300101, numRuns: 20 })) {
    await Promise.resolve(actions[action](pick)).catch((error) => {
      if (!(error instanceof ApiError) || error.code === 'INVALID_INPUT') throw error
    })
    await check({
      agent,
      ...(window && { since: daysAgo((window[0] + window[1]) / 3), until: daysAgo(window[0] / 3) }),
    })
  }
  expect(await check()).toBeGreaterThan(0)
})

test('a report reads again only today and the days that have changed', async () => {
  const { parley, admin, architect, coder, daysAgo, importAt, check } = await startHistory()
  async function spansRead(filter) {
    parley.queries.length = 0
    await admin.query(
      'query ($filter: AnalyticsFilter) { analytics(filter: $filter) { totals { threads { total } } } }',
      { filter },
    )
    return parley.queries.filter((sql) => sql.includes('FROM "Thread" t')).length
  }
  const past = { until: daysAgo(2) }
  await importAt(10, 20, 30)
  expect([await spansRead(past), await spansRead(past), await spansRead({})]).toEqual([1, 0, 1])
  await architect.delegate(coder, 'Build it', {}, { run: RUN })
  expect(await spansRead(past)).toBe(0)
  await importAt(10, 30)
  expect([await spansRead({ ...past, since: daysAgo(25) }), await spansRead(past), await spansRead(past)]).toEqual([
    1, 1, 0,
  ])
  expect(await check()).toBe(6)

  // More days than can each have a mark.
  await importAt(...Array.from({ length: 70 }, (_, i) => 3 + 2 * i))
  expect(await check()).toBe(76)
})
