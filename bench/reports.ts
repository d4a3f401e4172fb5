import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { AnalyticsOverviewDocument } from '../src/client/generated/operations.js'
import { call, mutate, register, type Data } from './api.js'
import { alternate, atMost, figure, milliseconds, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley } from './servers.js'
import { copyToYear, DAY, DAYS, importOneDay, THREADS_A_DAY } from './year.js'

const ROUNDS = 9
const SPENT = 'inputTokens cachedTokens outputTokens cost estimatedCost unpricedTokens steps'
const USAGE = `query ($filter: UsageFilter) { usageReport(filter: $filter) {
  total { ${SPENT} } groups(by: AGENT, first: 500) { nodes { label usage { ${SPENT} } } } } }`
/** As the dashboard's page opens. */
const PAGE = { overTime: true, timeZone: 'UTC', agents: 12, runs: 8, questions: 8 }

async function measure(url: string, today: number): Promise<Finding[]> {
  const ask = (query: string, variables: object): Promise<Data> => call(url, ADMIN_TOKEN, query, variables, 300_000)
  const lastDays = (count: number): object => ({ since: new Date(today - (count - 1) * DAY) })
  const child = await register(url, 'Child')
  const old = await ask('{ threads(filter: { status: [ACTIVE] }, first: 500) { nodes { id } } }', {})
  const unfinished = (old.threads.nodes as Data[]).filter((_, i) => i % 7 === 0)
  let added = 0

  /** No report finds the workspace as the last one left it: a task has come and spent, and an old one has ended. */
  async function work(): Promise<void> {
    const task = { child: 'Child', content: 'Work' }
    const { thread } = await mutate(url, ADMIN_TOKEN, 'createThread', { task }, 'thread { id }')
    await mutate(url, child, 'reportUsage', { threadId: thread.id, model: 'small', inputTokens: 1 })
    await mutate(url, ADMIN_TOKEN, 'closeThread', { threadId: unfinished[added++].id, outcome: 'ABANDONED' })
  }
  async function analytics(days: number): Promise<void> {
    const data = await ask(String(AnalyticsOverviewDocument), { ...PAGE, filter: days < DAYS ? lastDays(days) : {} })
    if (data.analytics.totals.threads.total !== days * THREADS_A_DAY + added)
      throw new Error('A thread was miscounted.')
  }
  const usage = (days: number): Promise<Data> => ask(USAGE, { filter: lastDays(days) })

  const findings: Finding[] = []
  for (const [name, report, days] of [
    ["a month's usage", usage, 30],
    ['all-time analytics', analytics, DAYS],
  ] as const) {
    await report(1)
    const first = await milliseconds(() => report(days))
    const [day, long] = await alternate([1, days], ROUNDS, async (length) => {
      if (length > 1) await work()
      return milliseconds(() => report(length))
    })
    const against = (taken: number): string => `${figure(taken)} ms against ${figure(day)} ms`
    findings.push(
      atMost(`${name} at 100,000 threads, against a day's`, long / day, 'times', 10, against(long)),
      atMost('the first such call on a node', first / day, 'times', undefined, against(first)),
    )
  }
  return findings
}

/** Long reports against those of today, which holds a full day's work and of which a node keeps nothing. */
export async function reports(backend: Backend): Promise<Finding[]> {
  const folder = mkdtempSync(join(tmpdir(), 'parley-bench-'))
  const settings = { ...(await backend()), PARLEY_DATA_DIR: folder }
  const today = Math.floor(Date.now() / DAY) * DAY
  async function onServer<T>(use: (url: string, today: number) => Promise<T>): Promise<T> {
    const server = await startParley(settings)
    return use(server.url, today).finally(() => server.stop())
  }
  try {
    await onServer(importOneDay)
    await copyToYear(settings)
    return await onServer(measure)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
