import { expect, test } from 'vitest'
import { exportRecords, importRecords } from '../support/records.js'
import { configure, DAY, prune } from '../support/retention.js'
import { startWorkflows } from '../support/workflows.js'

const plan = { agent: 'Planner', task: 'Plan', outputSchema: { type: 'array' }, retries: 1, reviewers: ['Coder'] }
const ship = { needs: ['plan'], agent: 'Judge', task: 'Ship {{ stages.plan.result }}' }

test("a workflow's graph, rules and verdicts survive an export", async () => {
  const { admin, coder, start, finish, tasks, stages } = await startWorkflows()
  await start({ stages: { plan, ship, never: { ...ship, if: false } } })
  await finish('plan', '[]')
  const [thread] = await tasks('plan')
  const { review } = await admin.thread(thread, 'review { task { id } }')
  await coder.mutate('giveVerdict', { threadId: review.task.id, verdict: 'ACCEPT' })
  await admin.mutate('cancelStage', { stageId: (await stages()).ship.id })
  await admin.mutate('rerunWorkflow', { run: 'night' })
  await finish('ship', 'Shipped')

  const other = await admin.workspace('other')
  await importRecords(other, await exportRecords(admin))
  const query = `{ run(key: "night") { workflow outcome
    stages { nodes { name status replaced needs { name } } }
    threads { nodes { title retries outputSchema reviewers { name } verdicts { verdict from { name } } } } } }`
  const { run } = await other.query(query)
  expect(run).toEqual((await admin.query(query)).run)
  expect([run.outcome, run.threads.nodes[0].verdicts.length]).toEqual(['SUCCEEDED', 1])
})

test('retention keeps a result for as long as a later stage may need it', async () => {
  const { admin, clock, planner, start, finish, tasks } = await startWorkflows()
  await start({ stages: { plan: { agent: 'Planner', task: 'Plan' }, hold: { ...ship, approval: true } } })
  await finish('plan', 'The plan')
  const ask = (await admin.inbox()).find(({ reason }) => reason === 'ESCALATION').event.ask
  for (const client of [admin, planner]) {
    const ids = (await client.inbox()).map(({ id }) => id)
    if (ids.length > 0) await client.mutate('acknowledge', { ids })
  }
  await clock.advance(10 * DAY)
  await configure(admin, { retentionSeconds: DAY })
  expect(await prune(admin)).toMatchObject({ threads: 0, stages: 0 })
  await admin.answer(ask, '', { decision: 'APPROVED' })
  expect((await tasks('hold'))[0].title).toBe('Ship The plan')
})
