import { expect, test } from 'vitest'
import { EVENT, refusal } from '../support/client.js'
import { reasonsOf } from '../support/inbox.js'
import { startParley } from '../support/parley.js'
import { able, denialsSeenBy } from '../support/registry.js'
import { completeTask, readStage, startStage, statusesOf, taskOf, waitForStage } from '../support/stages.js'

async function team() {
  const parley = await startParley()
  const [lead, ann, bob, cy] = await parley.admin.agents('Lead', 'Ann', 'Bob', 'Cy')
  const review = (input = {}) => startStage(lead, 'review', [ann, bob, cy], input)
  const outcomeOf = async (stage) => {
    const { status, threads } = await readStage(lead, stage)
    return [status, threads.map((thread) => thread.status)]
  }
  return { ...parley, lead, ann, bob, cy, review, outcomeOf }
}

test('a stage whose tasks all complete at once succeeds once, and wakes its owner', async () => {
  const { admin, clock, lead, ann, bob, cy, review } = await team()
  const stage = await review()
  expect(stage).toMatchObject({ status: 'RUNNING', taskCount: 3, quorum: 3 })
  const waiting = waitForStage(lead, stage)
  await expect.poll(() => clock.hasTimerIn(25)).toBe(true)

  await Promise.all([ann, bob, cy].map((child) => completeTask(child, stage)))

  expect(await waiting).toEqual({ outcome: 'READY', stage: { status: 'SUCCEEDED' } })
  expect(await readStage(lead, stage)).toMatchObject({ completedCount: 3, endedCount: 3, reason: null })
  expect(await admin.events({ kinds: ['STAGE_FINISHED'] })).toHaveLength(1)
  expect(await reasonsOf(lead)).toEqual(['CLOSING', 'CLOSING', 'CLOSING', 'STAGE'])
})

test('a stage fails as soon as its quorum is out of reach, and tells the child that it abandons', async () => {
  const { lead, ann, bob, cy, review, outcomeOf } = await team()
  const stage = await review({ quorum: 2 })

  await ann.close(await taskOf(ann, stage), 'FAILED')
  expect(await statusesOf(lead, stage)).toEqual(['RUNNING'])
  await lead.send(await taskOf(bob, stage), 'ABORT')

  expect(await outcomeOf(stage)).toEqual(['FAILED', ['FAILED', 'ABANDONED', 'ABANDONED']])
  expect(await readStage(lead, stage)).toMatchObject({ endedCount: 3, reason: expect.stringContaining('quorum of 2') })
  expect(await reasonsOf(cy)).toEqual(['CLOSING'])
  expect(await refusal(completeTask(cy, stage))).toMatchObject({ code: 'THREAD_CLOSED' })
})

test('with its quorum met and no grace given, a stage waits for the rest to end in any way', async () => {
  const { clock, ann, bob, review, outcomeOf } = await team()
  const stage = await review({ quorum: 1 })
  await completeTask(ann, stage)
  await bob.close(await taskOf(bob, stage), 'FAILED')

  await clock.advance(1799)
  expect(await outcomeOf(stage)).toEqual(['RUNNING', ['COMPLETED', 'FAILED', 'ACTIVE']])
  await clock.advance(1)
  expect(await outcomeOf(stage)).toEqual(['SUCCEEDED', ['COMPLETED', 'FAILED', 'TIMEOUT']])
})

test('the grace runs from when the quorum is met, across a restart, and a later result does not renew it', async () => {
  const { clock, restart, ann, bob, review, outcomeOf } = await team()
  const stage = await review({ quorum: 1, graceSeconds: 10 })
  await clock.advance(30)
  await completeTask(ann, stage)
  await clock.advance(9)
  await completeTask(bob, stage)
  await restart()

  expect(await outcomeOf(stage)).toEqual(['RUNNING', ['COMPLETED', 'COMPLETED', 'ACTIVE']])
  await clock.advance(1)
  await expect.poll(() => outcomeOf(stage)).toEqual(['SUCCEEDED', ['COMPLETED', 'COMPLETED', 'ABANDONED']])
})

test('with a grace of 0 the first to complete wins', async () => {
  const { bob, review, outcomeOf } = await team()
  const stage = await review({ quorum: 1, graceSeconds: 0 })
  await completeTask(bob, stage)
  expect(await outcomeOf(stage)).toEqual(['SUCCEEDED', ['ABANDONED', 'COMPLETED', 'ABANDONED']])
})

test('when time runs out, a stage succeeds with its quorum and fails without, whatever the grace', async () => {
  const { clock, lead, ann, review, outcomeOf } = await team()
  const met = await review({ quorum: 1, graceSeconds: 600, timeoutSeconds: 60 })
  const short = await review({ quorum: 2, timeoutSeconds: 60 })
  for (const stage of [met, short]) await completeTask(ann, stage)

  await clock.advance(59)
  expect(await statusesOf(lead, met, short)).toEqual(['RUNNING', 'RUNNING'])
  await clock.advance(1)
  expect(await outcomeOf(met)).toEqual(['SUCCEEDED', ['COMPLETED', 'ABANDONED', 'ABANDONED']])
  expect(await outcomeOf(short)).toEqual(['FAILED', ['COMPLETED', 'ABANDONED', 'ABANDONED']])
})

test('a task counts once its review is over, and also after it has changed hands', async () => {
  const { lead, ann, bob } = await team()
  const stage = await startStage(lead, 'write', [ann])
  const [thread] = stage.threads
  await lead.mutate('reassignThread', { threadId: thread.id, child: 'Bob' })
  await bob.send(thread, 'COMPLETION', 'A first go', { keepOpen: true })
  expect(await readStage(lead, stage)).toMatchObject({ status: 'RUNNING', endedCount: 0 })
  expect(await readStage(ann, stage)).toBeNull()

  await lead.close(thread, 'COMPLETED')
  await lead.close(thread, 'COMPLETED')
  expect(await readStage(lead, stage)).toMatchObject({ status: 'SUCCEEDED', completedCount: 1, endedCount: 1 })
})

test('tasks that name only a capability are spread over its holders', async () => {
  const { admin, lead } = await team()
  for (const name of ['Ann', 'Bob']) await admin.agent(name, able('review'))
  const stage = await startStage(lead, 'review', Array(4).fill({ capability: 'review' }))

  expect(stage.threads.map(({ child }) => child.name).sort()).toEqual(['Ann', 'Ann', 'Bob', 'Bob'])
  expect((await admin.query('{ agent(name: "Ann") { activeThreadCount } }')).agent.activeThreadCount).toBe(2)
})

test('a repeated start finds the same stage and delegates nothing more', async () => {
  const { ann, review } = await team()
  const [first, second] = await Promise.all([review({ idempotencyKey: 'k' }), review({ idempotencyKey: 'k' })])
  expect(second.id).toBe(first.id)
  expect(await ann.inbox()).toHaveLength(1)
})

test('only its owner or an operator cancels a stage, and a finished one stays as it is', async () => {
  const { admin, lead, ann, review, outcomeOf } = await team()
  const cancel = (client, { id }) => client.mutate('cancelStage', { stageId: id })
  const stage = await review()
  await completeTask(ann, stage)

  for (const client of [ann, await admin.person('Vera', 'VIEWER')])
    expect(await refusal(cancel(client, stage))).toMatchObject({ code: 'FORBIDDEN' })
  expect((await denialsSeenBy(admin)).map(([name]) => name)).toEqual(['Ann', 'Vera'])
  await cancel(await admin.person('Olga'), stage)
  await cancel(lead, stage)
  expect(await outcomeOf(stage)).toEqual(['CANCELLED', ['COMPLETED', 'ABANDONED', 'ABANDONED']])
  expect((await readStage(lead, stage)).reason).toBe('Olga cancelled it.')

  const done = await startStage(lead, 'write', [ann])
  await completeTask(ann, done)
  expect(await refusal(cancel(lead, done))).toMatchObject({ code: 'CONFLICT', status: 'SUCCEEDED' })
})

test('a child sees its stage and its own task, and to others the stage does not exist', async () => {
  const { admin, lead, ann, review } = await team()
  const outsider = await admin.agent('Outsider')
  const after = await admin.cursor()
  const live = ann.subscribe(
    `subscription ($after: Cursor) { events(after: $after, filter: { kinds: [STAGE_STARTED, STAGE_FINISHED] }) { ${EVENT} } }`,
    { after },
  )
  const stage = await review()

  expect((await readStage(ann, stage)).threads).toEqual([stage.threads[0]])
  for (const stranger of [outsider, await admin.workspace('other')]) {
    expect(await readStage(stranger, stage)).toBeNull()
    expect(await stranger.query('query ($id: ID!) { node(id: $id) { id } stages { nodes { id } } }', stage)).toEqual({
      node: null,
      stages: { nodes: [] },
    })
    expect(await refusal(waitForStage(stranger, stage))).toMatchObject({ code: 'NOT_FOUND' })
    expect(await refusal(stranger.mutate('cancelStage', { stageId: stage.id }))).toMatchObject({ code: 'NOT_FOUND' })
  }

  await lead.mutate('cancelStage', { stageId: stage.id })
  await expect.poll(() => live.values.map(({ kind }) => kind)).toEqual(['STAGE_STARTED', 'STAGE_FINISHED'])
  expect(await outsider.events({}, after)).toEqual([])
})
