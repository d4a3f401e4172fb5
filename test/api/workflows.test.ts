import { describe, expect, test } from 'vitest'
import { DAY, HOUR } from '../support/asks.js'
import { runOf } from '../support/budgets.js'
import { refusal } from '../support/client.js'
import { codeOf } from '../support/delegation.js'
import { startStage, statusesOf } from '../support/stages.js'
import { startWorkflows } from '../support/workflows.js'

const LIST = { type: 'array', items: { type: 'string' } }
const plan = { agent: 'Planner', task: 'Plan {{ inputs.goal }} in {{ inputs.most }}', outputSchema: LIST }
const build = { needs: ['plan'], each: 'stages.plan.output', agent: 'Coder', task: '{{ index }}: {{ item }}' }
const ship = { needs: ['build'], agent: 'Judge', task: 'Ship {{ stages.plan.output }}' }
const FEATURE = { inputs: { goal: {}, most: { default: 6 } }, stages: { plan, build, ship } }
const titles = (threads) => threads.map(({ title }) => title)

test('a run goes through its stages, and each can use any earlier result as plain text', async () => {
  const { admin, start, finish, tasks, outcome } = await startWorkflows()
  await start({ ...FEATURE, budget: { cost: 20 } }, { goal: '{{ inputs.most }}', most: '2' })
  expect(titles(await tasks('plan'))).toEqual(['Plan {{ inputs.most }} in 2'])
  await finish('plan', '["a", "{% b %}"]')
  expect(titles(await tasks('build'))).toEqual(['0: a', '1: {% b %}'])
  await finish('build', 'A', 'B')
  expect([titles(await tasks('ship')), await outcome()]).toEqual([['Ship ["a","{% b %}"]'], null])
  await finish('ship', 'Shipped')
  expect([await outcome(), (await runOf(admin, 'night')).budget.cost]).toEqual(['SUCCEEDED', 20])
})

test('a stage waits for all that it needs, and goes on past one that is skipped or has no items', async () => {
  const { start, finish, statuses } = await startWorkflows()
  const stages = {
    last: { needs: ['mend', 'build', 'side'], agent: 'Judge', task: 'Last {{ stages.mend.result }}' },
    plan: { ...plan, task: 'Look' },
    side: { agent: 'Coder', task: 'Side' },
    mend: { needs: ['plan'], if: 'stages.plan.output.size > 0', agent: 'Coder', task: 'Mend' },
    build,
  }
  await start({ stages })
  await finish('plan', '[]')
  expect((await statuses()).sort()).toEqual([
    'build SUCCEEDED',
    'last PENDING',
    'mend SKIPPED',
    'plan SUCCEEDED',
    'side RUNNING',
  ])
  await finish('side', 'Done')
  expect(await statuses()).toContain('last RUNNING')
})

test("a judge's no fails its stage, and each cancelled stage names that one", async () => {
  const { start, finish, tasks, stages, outcome } = await startWorkflows()
  const task = '{% for one in stages.assess.results %}{{ one.agent }}: {{ one.result }}; {% endfor %}'
  const after = (name) => ({ needs: [name], agent: 'Coder', task: 'Go on' })
  const judge = { needs: ['assess'], agent: 'Judge', task, outputSchema: { type: 'object' }, require: 'output.agreed' }
  const assess = { agents: ['Planner', 'Coder', 'Judge'], quorum: 2, task: 'Assess' }
  await start({ stages: { assess, judge, ship: after('judge'), tell: after('ship') } })
  await finish('assess', 'Yes', new Error(), 'No')
  expect(titles(await tasks('judge'))).toEqual(['Planner: Yes; Judge: No;'])
  await finish('judge', '{"agreed": false}')
  const all = await stages()
  expect([all.judge.status, all.judge.reason]).toEqual(['FAILED', 'It requires output.agreed, which does not hold.'])
  expect([all.tell.reason, await outcome()]).toEqual(['The stage "judge" before it finished as FAILED.', 'FAILED'])
})

test('running again keeps the stages and tasks that succeeded, unless told where to begin', async () => {
  const { admin, start, finish, tasks, statuses, outcome } = await startWorkflows()
  await start(FEATURE, { goal: 'x' })
  await finish('plan', '["a", "b", "c"]')
  await finish('build', new Error(), 'B', 'C')
  expect(await statuses()).toEqual(['plan SUCCEEDED', 'build FAILED', 'ship CANCELLED'])
  await admin.mutate('rerunWorkflow', { run: 'night' })
  expect((await tasks('build')).map(({ title, status }) => `${title} ${status}`)).toEqual([
    '1: b COMPLETED',
    '2: c COMPLETED',
    '0: a ACTIVE',
  ])
  expect(await codeOf(admin.mutate('rerunWorkflow', { run: 'night', from: 'plan' }))).toBe('CONFLICT')
  await finish('build', 'A')
  await finish('ship', 'Shipped')
  expect(await outcome()).toBe('SUCCEEDED')
  await admin.mutate('rerunWorkflow', { run: 'night', from: 'build' })
  expect((await tasks('build')).map(({ status }) => status)).toEqual(['ACTIVE', 'ACTIVE', 'ACTIVE'])
})

test('a run keeps the definition that it started with', async () => {
  const { admin, finish, tasks } = await startWorkflows()
  await admin.mutate('saveWorkflow', { name: 'feature', definition: FEATURE })
  expect((await refusal(admin.mutate('startWorkflow', { name: 'featur' }))).message).toContain('"feature"?')
  await admin.mutate('startWorkflow', { name: 'Feature', inputs: { goal: 'x' }, run: 'night' })
  await admin.mutate('deleteWorkflow', { name: 'feature' })
  await finish('plan', '["a"]')
  expect(titles(await tasks('build'))).toEqual(['0: a'])
})

test.each([
  ['APPROVED', 'RUNNING'],
  ['REJECTED', 'CANCELLED'],
])('a stage that needs approval waits for a person, and when %s is %s', async (decision, status) => {
  const { admin, clock, planner, coder } = await startWorkflows()
  const stage = await startStage(planner, 'release', [coder], { needsApproval: true })
  await clock.advance(3 * DAY)
  const [{ event }] = await admin.inbox()
  expect([await statusesOf(admin, stage), await coder.inbox()]).toEqual([['PENDING'], []])
  expect((await admin.ask(event.ask)).question).toContain('For Coder:\n> Do the release')
  await admin.answer(event.ask, '', { decision })
  expect(await statusesOf(admin, stage)).toEqual([status])
})

describe('mistakes', () => {
  const withBuild = (change) => ({ ...FEATURE, stages: { plan, build: { ...build, ...change } } })

  test('each is refused before anything starts, with its path and the nearest name', async () => {
    const { admin, start } = await startWorkflows()
    for (const [change, path, text] of [
      [{ retrys: 1 }, 'retrys', '"retries"?'],
      [{ needs: ['plann'] }, 'needs.0', '"plan"?'],
      [{ needs: ['build'] }, 'needs.0', 'neither could start'],
      [{ needs: [] }, 'each', 'Add it to needs'],
      [{ task: '{{ inputs.gaol }}' }, 'task', '"goal"?'],
      [{ task: '{{ itme }}' }, 'task', '"item"?'],
      [{ task: '{{ stages.plan.ouput }}' }, 'task', '"output"?'],
      [{ task: '{{ item | upcas }}' }, 'task', 'upcas'],
      [{ task: '{% include "/etc/passwd" %}' }, 'task', 'include'],
      [{ if: 'inputs.most = 3' }, 'if', 'not one whole expression'],
      [{ if: '{{ inputs.most }}' }, 'if', 'leave out'],
      [{ reviewers: ['Coder'] }, 'reviewers.0', 'own work'],
      [{ outputSchema: { type: 'list' } }, 'outputSchema', 'JSON Schema'],
      [{ agent: 'Codr' }, '', 'Coder'],
    ]) {
      const { problems } = await refusal(start(withBuild(change), { goal: 'x' }))
      expect(problems.map((one) => [one.path.slice(2).join('.'), one.message])).toEqual([
        [path, expect.stringContaining(text)],
      ])
    }
    for (const [inputs, text] of [
      [{}, '"goal" has no default'],
      [{ gaol: 'x' }, '"goal"?'],
      [{ goal: 'x', most: 'six' }, 'a number'],
    ])
      expect((await refusal(start(FEATURE, inputs))).message).toContain(text)
    expect((await admin.query('{ runs { nodes { key } } }')).runs.nodes).toEqual([])
  })

  test.each([
    [{ task: '{{ item.colour }}' }, 'undefined variable'],
    [{ task: '{{ item.constructor }}' }, 'undefined variable'],
    [{ each: 'stages.plan.result' }, 'is no list'],
    [{ task: '{% for a in (1..999999999) %}{% endfor %}' }, 'limit'],
    [
      { task: '{% assign all = (1..9999) %}{% for a in all %}{% for b in all %}{% endfor %}{% endfor %}' },
      'could not be worked out',
    ],
  ])('%j fails its stage, and the result before it is kept', async (change, text) => {
    const { start, finish, stages } = await startWorkflows()
    await start(withBuild(change), { goal: 'x' })
    await finish('plan', '["a"]')
    expect(await stages()).toMatchObject({
      plan: { status: 'SUCCEEDED' },
      build: { status: 'FAILED', reason: expect.stringContaining(text) },
    })
  })
})

test('a schedule never overlaps its last run, and makes up one that was missed', async () => {
  const { parley, admin, clock, coder } = await startWorkflows()
  const look = { agent: 'Coder', task: 'Look', timeoutSeconds: 30 * DAY, idleTimeoutSeconds: 30 * DAY }
  const save = (client) =>
    client.mutate('saveWorkflow', { name: 'hourly', definition: { schedule: { cron: '0 * * * *' }, stages: { look } } })
  const threads = async () => (await admin.query('{ threads { nodes { id } } }')).threads.nodes
  expect(await codeOf(save(coder))).toBe('FORBIDDEN')
  await save(admin)
  for (const _ of [1, 2, 3]) await clock.advance(HOUR)
  expect(await threads()).toHaveLength(1)
  await coder.send((await threads())[0], 'COMPLETION', 'Done')
  await parley.restart()
  await clock.advance(5 * HOUR)
  await coder.send((await threads())[1], 'COMPLETION', 'Done')
  await clock.advance(1)
  expect(await threads()).toHaveLength(2)
})
