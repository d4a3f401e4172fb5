import { expect, test } from 'vitest'
import { report, spend } from '../support/budgets.js'
import { codeOf, startDelegation } from '../support/delegation.js'

const HOUR = 3_600_000

const REPORT = `query ($filter: UsageFilter, $by: UsageGrouping!, $timeZone: String, $first: Int, $after: String) {
  usageReport(filter: $filter) {
    total { cost estimatedCost unpricedTokens steps }
    groups(by: $by, timeZone: $timeZone, first: $first, after: $after) {
      nodes { label usage { cost } }
      pageInfo { hasNextPage endCursor }
    }
  }
}`

async function read(client, by: string, variables = {}) {
  const { total, groups } = (await client.query(REPORT, { by, ...variables })).usageReport
  return { total, rows: groups.nodes.map(({ label, usage }) => [label, usage.cost]), ...groups.pageInfo }
}

/** The coder's task has a part, which the tester does, and the tester has another task in another run. */
async function startSpending() {
  const started = await startDelegation()
  const { admin, architect, coder, thread } = started
  const tester = await admin.agent('Tester')
  const part = await coder.delegate(tester, 'Part', {}, { outerThreadId: thread.id })
  const other = await architect.delegate(tester, 'Other', {}, { run: 'night' })
  await spend(coder, thread, { model: 'large', cost: 1 })
  await report(coder, thread, { key: 'one' })
  await spend(tester, part, { model: 'large', cost: 2 })
  await spend(tester, other, { model: 'home-made', outputTokens: 9 })
  return { ...started, tester, part, other }
}

test('usage is grouped by thread, run, agent and model, the most costly first, and unknown is not zero', async () => {
  const { admin, thread } = await startSpending()
  const { total, rows } = await read(admin, 'THREAD')
  expect(total).toEqual({ cost: 3, estimatedCost: 0, unpricedTokens: 9, steps: 1 })
  expect(rows.flat()).toEqual(['Part', 2, thread.title, 1, 'Other', null])
  expect((await read(admin, 'RUN')).rows.flat()).toEqual([thread.run.key, 3, 'night', null])
  expect((await read(admin, 'AGENT')).rows.flat()).toEqual(['Tester', 2, 'Coder', 1])
  expect((await read(admin, 'MODEL')).rows.flat()).toEqual(['large', 3, 'home-made', null, null, null])

  const first = await read(admin, 'THREAD', { first: 2 })
  expect(first).toMatchObject({ rows: rows.slice(0, 2), hasNextPage: true })
  expect(await read(admin, 'THREAD', { after: first.endCursor })).toMatchObject({ rows: [rows[2]], hasNextPage: false })
})

test('a filter selects a tree, a thread, a run or an agent', async () => {
  const { admin, thread } = await startSpending()
  const totalOf = async (filter) => (await read(admin, 'RUN', { filter })).total
  expect(await totalOf({ threadId: thread.id })).toMatchObject({ cost: 3, unpricedTokens: 0 })
  expect(await totalOf({ threadId: thread.id, subThreads: false })).toMatchObject({ cost: 1 })
  expect(await totalOf({ threadId: thread.id, agent: 'Tester' })).toMatchObject({ cost: 2 })
  expect(await totalOf({ threadId: thread.id, run: 'night' })).toMatchObject({ cost: null, unpricedTokens: 0 })
  expect(await totalOf({ run: 'night' })).toMatchObject({ cost: null, unpricedTokens: 9 })
  expect(await totalOf({ agent: 'Tester' })).toMatchObject({ cost: 2, unpricedTokens: 9 })
})

test('an agent sees only what was spent in its own threads', async () => {
  const { admin, architect, part } = await startSpending()
  expect((await read(architect, 'AGENT')).rows.flat()).toEqual(['Coder', 1, 'Tester', null])
  expect((await read(await admin.agent('Outsider'), 'AGENT')).rows).toEqual([])
  expect(await codeOf(read(architect, 'AGENT', { filter: { threadId: part.id } }))).toBe('NOT_FOUND')
})

test('days follow a time zone, and a period has all that was spent in it', async () => {
  const { parley, admin, coder, thread } = await startDelegation()
  const { clock } = parley
  const midnight = Math.ceil(clock.now() / (24 * HOUR)) * 24 * HOUR + 24 * HOUR
  const [before, after] = [midnight - 1, midnight].map((time) => new Date(time).toISOString().slice(0, 10))
  await coder.send(thread, 'COMPLETION', 'Done')
  await clock.advance((midnight - HOUR - clock.now()) / 1000)
  await spend(coder, thread, { cost: 1 })
  await clock.advance(70 * 60)
  await spend(coder, thread, { cost: 2 })
  expect((await read(admin, 'DAY')).rows.flat()).toEqual([before, 1, after, 2])
  expect((await read(admin, 'DAY', { timeZone: 'Asia/Seoul' })).rows.flat()).toEqual([after, 3])
  const costIn = async (filter) => (await read(admin, 'DAY', { filter })).total.cost
  expect(await costIn({ since: new Date(midnight + 300_000) })).toBe(2)
  expect(await costIn({ until: new Date(midnight) })).toBe(1)
  expect(await codeOf(read(admin, 'DAY', { timeZone: 'Mars/Olympus' }))).toBe('INVALID_INPUT')
})
