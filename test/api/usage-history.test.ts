import { expect, test } from 'vitest'
import { decide, pauseOf, report, runOf, spend, stepsOf, USAGE } from '../support/budgets.js'
import { codeOf, startDelegation } from '../support/delegation.js'
import { exportRecords, importRecords } from '../support/records.js'
import { archiveDirOf, archivesIn, configure, historyRows, prune, recordsIn, storageOf } from '../support/retention.js'

const TOTALS = `{
  usageReport { total { ${USAGE} } }
  runs { nodes { key usage { ${USAGE} } } }
  threads { nodes { title stepCount usage { ${USAGE} } totalUsage { ${USAGE} } } }
}`

async function load(admin, records: unknown[]) {
  const outcomes = await importRecords(admin, records)
  expect(outcomes.filter(({ status }) => status === 'SKIPPED')).toEqual([])
  return outcomes.filter(({ status }) => status === 'LOADED').length
}

const firstThreadOf = async (admin) => (await admin.query('{ threads { nodes { id } } }')).threads.nodes[0]

/** Ends a task and has it archived and pruned. */
async function archive({ parley, admin, clock, architect, coder }, thread) {
  await coder.send(thread, 'COMPLETION', 'Done')
  for (const agent of [architect, coder]) await agent.mutate('acknowledgeAbout', { ids: [thread.id] })
  await clock.advance(120)
  await configure(admin, { retentionSeconds: 60 })
  await prune(admin)
  await configure(admin, { retentionSeconds: 0 })
  return archivesIn(archiveDirOf(parley)).flatMap(recordsIn)
}

test('earlier and later exports give the same totals and steps in either order, and a repeat adds nothing', async () => {
  const { admin, clock, architect, coder, thread } = await startDelegation()
  const part = await coder.delegate(architect, 'Part', {}, { outerThreadId: thread.id })
  await spend(coder, thread, { key: 'turn', cost: 9 })
  await spend(architect, part, { outputTokens: 10 })
  await report(coder, thread, { key: 'test', output: 'Running' })
  const { id: consultationId } = await admin.consult(architect)
  await architect.mutate('reportConsultationUsage', { consultationId, cost: 0.25 })
  const earlier = await exportRecords(admin)
  await clock.advance(1)
  await spend(coder, thread, { key: 'turn', cost: 2 })
  await spend(architect, part, { outputTokens: 5 })
  await report(coder, thread, { key: 'test', output: 'Passed', status: 'SUCCEEDED' }, { key: 'lint' })
  const later = await exportRecords(admin)
  const totals = await admin.query(TOTALS)
  expect(totals.usageReport.total).toMatchObject({ cost: 2.25, unpricedTokens: 15, steps: 2 })

  for (const [name, files] of Object.entries({ Forward: [earlier, later], Backward: [later, earlier] })) {
    const other = await admin.workspace(name)
    for (const records of files) await load(other, records)
    expect(await load(other, [...earlier, ...later])).toBe(0)
    expect(await other.query(TOTALS)).toEqual(totals)
    const selection = 'sequence key status output afterMessage'
    expect(await stepsOf(other, await firstThreadOf(other), selection)).toEqual(await stepsOf(admin, thread, selection))
    expect(await load(admin, await exportRecords(other))).toBe(0)
  }
  expect(await admin.query(TOTALS)).toEqual(totals)
})

test('a tree adds up when a sub-thread is imported before the thread that it was split from', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const part = await coder.delegate(architect, 'Part', {}, { outerThreadId: thread.id })
  await spend(coder, thread, { cost: 1 })
  await spend(architect, part, { cost: 2 })
  await coder.send(thread, 'COMPLETION', 'Done')
  const other = await admin.workspace('Other')
  for (const { id } of [part, thread]) await load(other, await exportRecords(admin, `thread=${id}`))
  expect(await other.query(TOTALS)).toEqual(await admin.query(TOTALS))
})

test('a run keeps what a pruned thread spent, and restoring its archive does not count that twice', async () => {
  const started = await startDelegation()
  const { admin, architect, coder, thread } = started
  await spend(coder, await architect.delegate(coder, 'Goes on', {}, { run: thread.run.key }), { cost: 1 })
  await spend(coder, thread, { cost: 2 })
  await report(coder, thread, { key: 'make', status: 'SUCCEEDED' })
  const totals = await admin.query(TOTALS)
  const records = await archive(started, thread)
  expect((await admin.query(TOTALS)).usageReport.total.cost).toBe(1)
  expect((await runOf(admin, thread.run.key)).usage.cost).toBe(3)
  await load(admin, records)
  expect(await admin.query(TOTALS)).toEqual(totals)
})

test('a thread with many steps is archived whole, and pruned in several transactions', async () => {
  const started = await startDelegation()
  const { parley, admin, coder, thread } = started
  for (let batch = 0; batch < 3; batch++)
    await report(coder, thread, ...Array.from({ length: 400 }, (_, i) => ({ key: `${batch}-${i}`, status: 'FAILED' })))
  const { database } = parley.services
  const transaction = database.transaction.bind(database)
  const left = new Set<number>()
  database.transaction = (work) => transaction(work).finally(async () => left.add(await database.reader.step.count()))

  const steps = (await archive(started, thread)).filter(({ record }) => record === 'step')
  expect(steps.map(({ sequence }) => sequence)).toEqual(Array.from({ length: 1200 }, (_, i) => i + 1))
  expect([...left]).toEqual([1200, 700, 200, 0])
  expect(Object.keys(await historyRows(parley))).not.toContain('usageEntry')
  expect((await storageOf(admin)).usedBytes).toBe(0)
})

test('budgets and prices are imported, and the approval that a budget opened decides nothing there', async () => {
  const { admin, architect, coder } = await startDelegation()
  const settings = { prices: [{ model: 'home-made', input: 1, output: 2 }], runBudget: { cost: 50 } }
  await admin.mutate('updateWorkspace', settings)
  const thread = await architect.delegate(coder, 'Costly', { budget: { cost: 1 } }, { run: 'night' })
  await spend(coder, thread, { cost: 1 })
  const other = await admin.workspace('Other')
  await load(other, await exportRecords(admin))

  const { workspace, asks, threads } = await other.query(`{
    workspace { prices { model input output } runBudget { cost } }
    asks { nodes { id status } }
    threads(last: 1) { nodes { id budget { cost } } }
  }`)
  expect(workspace).toEqual(settings)
  expect((await runOf(other, 'night')).budget.cost).toBe(50)
  expect(asks.nodes).toMatchObject([{ status: 'CANCELLED' }])

  await decide(admin, await pauseOf(admin, thread), 'REJECTED')
  await load(
    other,
    (await exportRecords(admin)).filter(({ record }) => record === 'consultation'),
  )
  expect(await other.thread(threads.nodes[0], 'status budget { cost }')).toEqual({
    status: 'ACTIVE',
    budget: { cost: 1 },
  })
})

test('a full workspace still counts steps and usage and stops at a budget, and imports no more steps', async () => {
  const { admin, coder, thread } = await startDelegation()
  await report(coder, thread, { key: 'first' })
  const records = await exportRecords(admin)
  await admin.mutate('setBudget', { run: thread.run.key, budget: { cost: 1 } })
  await configure(admin, { quotaBytes: 1 })
  await report(coder, thread, { key: 'second', output: 'Long', files: ['a.ts'] })
  expect((await stepsOf(admin, thread, 'output files'))[1]).toEqual({
    output: expect.stringContaining('is full'),
    files: [],
  })
  await spend(coder, thread, { cost: 1 })
  expect((await runOf(admin, thread.run.key)).pause.reason).toBe('BUDGET')

  const other = await admin.workspace('Other')
  await load(
    other,
    records.filter(({ record }) => record !== 'step'),
  )
  await configure(other, { quotaBytes: 1 })
  expect(await codeOf(importRecords(other, records))).toBe('STORAGE_FULL')
})
