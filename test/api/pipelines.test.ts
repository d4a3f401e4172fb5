import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { startParley } from '../support/parley.js'
import { able, publish } from '../support/registry.js'
import { completeTask, readStage, startStage, statusesOf, taskOf, waitForStage } from '../support/stages.js'

async function team() {
  const parley = await startParley()
  const [lead, ann, bob, cy] = await parley.admin.agents('Lead', 'Ann', 'Bob', 'Cy')
  /** Plan, tasks and implement, each with the same three agents. */
  async function pipeline(input = {}) {
    const stages = []
    for (const name of ['plan', 'tasks', 'implement'])
      stages.push(await startStage(lead, name, [ann, bob, cy], { ...input, followsStageId: stages.at(-1)?.id }))
    return stages
  }
  return { ...parley, lead, ann, bob, cy, pipeline }
}

async function priorResults(child, stage) {
  const thread = await child.thread(await taskOf(child, stage), 'priorResults { child { name } status result }')
  return thread.priorResults.map(({ child, status, result }) => [child.name, status, result])
}

test('a pipeline advances by itself when one agent hangs, one fails and one retires', async () => {
  const { admin, clock, lead, ann, bob, cy, pipeline } = await team()
  const stages = await pipeline({ run: 'login', quorum: 2, graceSeconds: 60 })
  const [plan, tasks, implement] = stages
  const other = await pipeline({ run: 'billing', quorum: 2 })

  // The same agents finish a stage of the same name in another run.
  for (const child of [ann, bob, cy]) await completeTask(child, other[0], 'A plan for billing')
  expect(await readStage(lead, plan)).toMatchObject({ status: 'RUNNING', endedCount: 0 })

  // Cy hangs.
  await completeTask(ann, plan, 'Use OAuth')
  await completeTask(bob, plan, 'Use SAML')
  expect(await statusesOf(lead, ...stages)).toEqual(['RUNNING', 'PENDING', 'PENDING'])
  await clock.advance(60)
  expect(await priorResults(cy, tasks)).toEqual([
    ['Ann', 'COMPLETED', 'Use OAuth'],
    ['Bob', 'COMPLETED', 'Use SAML'],
    ['Cy', 'ABANDONED', null],
  ])

  await bob.close(await taskOf(bob, tasks), 'FAILED', { error: 'Out of tokens' })
  await completeTask(ann, tasks, 'Three tasks')
  await completeTask(cy, tasks, 'Four tasks')
  expect(await priorResults(bob, implement)).toEqual([
    ['Ann', 'COMPLETED', 'Three tasks'],
    ['Bob', 'FAILED', null],
    ['Cy', 'COMPLETED', 'Four tasks'],
  ])

  const early = waitForStage(lead, implement)
  await expect.poll(() => clock.hasTimerIn(25)).toBe(true)
  await completeTask(bob, implement)
  await completeTask(cy, implement)
  await admin.mutate('retireAgent', { name: 'Ann' })
  const succeeded = { outcome: 'READY', stage: { status: 'SUCCEEDED' } }
  expect(await early).toEqual(succeeded)

  // The clock stands still, so only a wait that returns at once returns at all.
  for (const stage of stages) expect(await waitForStage(lead, stage)).toEqual(succeeded)
  expect(await statusesOf(lead, ...other)).toEqual(['SUCCEEDED', 'RUNNING', 'PENDING'])
  expect(await readStage(lead, other[1])).toMatchObject({ completedCount: 0, endedCount: 1 })

  await clock.advance(2 * 86_400)
  const log = await admin.events({ run: 'login', kinds: ['STAGE_STARTED', 'STAGE_FINISHED'] })
  expect(log.map(({ kind, stage }) => [kind, stage.id])).toEqual(
    stages.flatMap(({ id }) => [
      ['STAGE_STARTED', id],
      ['STAGE_FINISHED', id],
    ]),
  )
  expect(await statusesOf(lead, ...other)).toEqual(['SUCCEEDED', 'FAILED', 'CANCELLED'])
})

test('cancelling a pending stage cancels those after it, and leaves the one before', async () => {
  const { lead, ann, bob, cy, pipeline } = await team()
  const stages = await pipeline()
  await lead.mutate('cancelStage', { stageId: stages[1].id })
  for (const child of [ann, bob, cy]) await completeTask(child, stages[0])

  expect(await statusesOf(lead, ...stages)).toEqual(['SUCCEEDED', 'CANCELLED', 'CANCELLED'])
  expect(await ann.inbox()).toEqual([])
})

test('a stage that follows a finished one starts at once, or is cancelled at once', async () => {
  const { lead, ann, bob } = await team()
  const [good, bad] = [await startStage(lead, 'plan', [ann]), await startStage(lead, 'plan', [ann])]
  await completeTask(ann, good, 'The plan')
  await ann.close(bad.threads[0], 'FAILED')

  const next = await startStage(lead, 'build', [bob], { followsStageId: good.id })
  expect(next).toMatchObject({ status: 'RUNNING', run: good.run })
  expect(await priorResults(bob, next)).toEqual([['Ann', 'COMPLETED', 'The plan']])
  expect(await bob.thread(good.threads[0])).toBeNull()
  expect(await startStage(lead, 'build', [bob], { followsStageId: bad.id })).toMatchObject({
    status: 'CANCELLED',
    reason: expect.stringContaining('FAILED'),
  })

  await lead.mutate('deleteThread', { threadId: good.threads[0].id })
  expect(await priorResults(bob, next)).toEqual([])
})

test("a child cannot read its peers' results by following their stage, and a pipeline keeps to one run", async () => {
  const { lead, ann, bob } = await team()
  const followsStageId = (await startStage(lead, 'plan', [ann, bob])).id

  expect(await refusal(startStage(ann, 'peek', [bob], { followsStageId }))).toMatchObject({ code: 'FORBIDDEN' })
  expect(await refusal(startStage(lead, 'build', [bob], { followsStageId, run: 'another' }))).toMatchObject({
    code: 'INVALID_INPUT',
  })
})

test('a pending stage outlives a restart with its whole task, and its time starts when it does', async () => {
  const { clock, restart, lead, ann, bob } = await team()
  const plan = await startStage(lead, 'plan', [ann])
  const task = { child: 'Bob', files: ['a.ts'], maxQuestions: 0, attachments: [{ name: 'spec', base64: 'aGk=' }] }
  const build = await startStage(lead, 'build', [task], { followsStageId: plan.id, timeoutSeconds: 30 })
  expect(await readStage(bob, build)).toBeNull()

  await restart(() => clock.advance(60))
  await completeTask(ann, plan)
  await clock.advance(29)
  const fields = 'status files maxQuestions messages { nodes { attachments { name size } } }'
  expect(await bob.thread(await taskOf(bob, build), fields)).toEqual({
    status: 'ACTIVE',
    files: ['a.ts'],
    maxQuestions: 0,
    messages: { nodes: [{ attachments: [{ name: 'spec', size: 2 }] }] },
  })
  await clock.advance(1)
  expect(await statusesOf(lead, build)).toEqual(['FAILED'])
})

test('a stage checks its children again when it starts, and goes on without those that it has lost', async () => {
  const { admin, lead, ann, bob, cy } = await team()
  await publish(bob, { name: 'build' })
  await publish(cy, { name: 'test', inputSchema: { required: ['suite'] } })
  const dee = await admin.agent('Dee', able('lint'))
  const plan = await startStage(lead, 'plan', [ann])
  const tasks = [
    { child: 'Bob', capability: 'build' },
    { child: 'Cy', capability: 'test', arguments: { suite: 'all' } },
    dee,
    { capability: 'lint' },
  ]
  const lenient = await startStage(lead, 'build', tasks, { followsStageId: plan.id, quorum: 1 })
  const strict = await startStage(lead, 'build', tasks, { followsStageId: plan.id, quorum: 2 })

  await publish(bob, { name: 'lint' })
  await publish(cy, { name: 'test', inputSchema: { required: ['file'] } })
  await admin.mutate('retireAgent', { name: 'Dee' })
  await completeTask(ann, plan)

  expect(await readStage(lead, lenient)).toMatchObject({
    status: 'RUNNING',
    threads: [{ child: { name: 'Bob' } }],
    skippedTasks: [
      { index: 0, child: 'Bob', reason: expect.stringContaining('does not have the capability') },
      { index: 1, child: 'Cy', reason: expect.stringContaining('changed') },
      { index: 2, child: 'Dee', reason: expect.stringContaining('retired') },
    ],
  })
  expect(await readStage(lead, strict)).toMatchObject({ status: 'FAILED', threads: [] })
  await completeTask(bob, lenient)
  expect(await readStage(lead, lenient)).toMatchObject({ status: 'SUCCEEDED', endedCount: 4 })
})

test('a pending stage delegates nothing for an owner who has since become a viewer', async () => {
  const { admin, ann, bob } = await team()
  const olga = await admin.person('Olga')
  const plan = await startStage(olga, 'plan', [ann])
  const build = await startStage(olga, 'build', [bob], { followsStageId: plan.id })

  await admin.mutate('updatePerson', { name: 'Olga', role: 'VIEWER' })
  await completeTask(ann, plan)
  expect(await readStage(olga, build)).toMatchObject({ status: 'FAILED', reason: expect.stringContaining('viewer') })
})

test.for([
  ['its outer thread closes', (admin, outer) => admin.close(outer, 'ABANDONED')],
  ['its outer thread is reassigned', (admin, { id }) => admin.mutate('reassignThread', { threadId: id, child: 'Cy' })],
  ['its owner retires', (admin) => admin.mutate('retireAgent', { name: 'Lead' })],
])('a pipeline is cancelled, and starts nothing more, when %s', async ([, interrupt]) => {
  const { admin, lead, ann, pipeline } = await team()
  const outer = await admin.delegate(lead)
  const stages = await pipeline({ outerThreadId: outer.id, quorum: 1 })
  await completeTask(ann, stages[0])

  await interrupt(admin, outer)
  expect(await statusesOf(admin, ...stages)).toEqual(['CANCELLED', 'CANCELLED', 'CANCELLED'])
  expect(await admin.events({ kinds: ['STAGE_STARTED'] })).toHaveLength(1)
  expect(await admin.events({ kinds: ['STAGE_FINISHED'] })).toHaveLength(3)
})

test('a child is not idle while its pipeline runs, and is again once that has ended', async () => {
  const { admin, clock, lead, pipeline } = await team()
  const outer = await admin.delegate(lead, 'Ship it', { idleTimeoutSeconds: 10 })
  await pipeline({ outerThreadId: outer.id, timeoutSeconds: 60 })

  await clock.advance(60)
  await clock.advance(9)
  expect((await admin.thread(outer)).status).toBe('ACTIVE')
  await clock.advance(1)
  expect((await admin.thread(outer)).status).toBe('TIMEOUT')
})
