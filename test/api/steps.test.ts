import { describe, expect, test } from 'vitest'
import { decide, pauseOf, report, runOf, statesOf, stepsOf } from '../support/budgets.js'
import { codeOf, startDelegation } from '../support/delegation.js'
import { startAttempt } from '../support/workers.js'

const WAIT = `query ($id: ID!, $after: Int) { waitForSteps(id: $id, after: $after) { outcome steps { key status version } } }`

test('a step is updated by its key, in the fields that are given, and counts once', async () => {
  const { admin, coder, thread } = await startDelegation()
  await report(coder, thread, { key: 'a', title: 'Run the tests', kind: 'EXECUTE', input: 'npm test' })
  await coder.send(thread, 'STATUS', 'Testing')
  await report(coder, thread, { key: 'a', status: 'FAILED', output: '1 failed' }, { key: 'b', files: ['a.ts'] })
  const steps = await stepsOf(admin, thread, 'id title kind status input output files attempt afterMessage endedAt')
  expect(steps).toMatchObject([
    {
      title: 'Run the tests',
      kind: 'EXECUTE',
      status: 'FAILED',
      input: 'npm test',
      output: '1 failed',
      afterMessage: 1,
    },
    { title: 'b', kind: 'OTHER', status: 'RUNNING', files: ['a.ts'], attempt: 1, afterMessage: 2, endedAt: null },
  ])
  expect((await runOf(admin, thread.run.key)).usage.steps).toBe(2)
  const node = (client) => client.query('query ($id: ID!) { node(id: $id) { __typename } }', { id: steps[0].id })
  expect(await node(coder)).toEqual({ node: { __typename: 'Step' } })
  expect(await node(await admin.agent('Outsider'))).toEqual({ node: null })
})

test('steps make no message, event or inbox item, and count as activity', async () => {
  const { admin, clock, architect, coder, thread } = await startDelegation({ idleTimeoutSeconds: 60 })
  const cursor = await admin.cursor()
  for (const key of 'abc') {
    await clock.advance(50)
    await report(coder, thread, { key })
  }
  expect(await admin.thread(thread)).toMatchObject({ status: 'ACTIVE', messageCount: 1 })
  expect([await admin.events({}, cursor), await architect.inbox()]).toEqual([[], []])
})

test('steps are outlined by the messages between them, and can be picked by status', async () => {
  const { admin, coder, thread } = await startDelegation()
  await report(coder, thread, { key: 'log', log: true }, { key: 'a', status: 'FAILED' }, { key: 'b' })
  await coder.send(thread, 'STATUS', 'Going on')
  await report(coder, thread, { key: 'c', status: 'SUCCEEDED' })
  const groups = async (args) =>
    (
      await admin.thread(
        thread,
        `stepGroups(${args}) { afterMessage firstSequence logs running failed latest { key } }`,
      )
    ).stepGroups
  const first = { afterMessage: 1, firstSequence: 1, logs: 1, running: 1, failed: 1, latest: { key: 'b' } }
  const second = { afterMessage: 2, firstSequence: 4, logs: 0, running: 0, failed: 0, latest: { key: 'c' } }
  expect(await groups('fromMessage: 1')).toEqual([first, second])
  expect(await groups('toMessage: 1')).toEqual([first])
  expect([await groups('fromMessage: 2'), await groups('last: 1')]).toEqual([[second], [second]])
  expect((await admin.thread(thread, 'steps(status: FAILED) { nodes { key } }')).steps.nodes).toEqual([{ key: 'a' }])
})

test('steps are paged from either end', async () => {
  const { admin, coder, thread } = await startDelegation()
  await report(coder, thread, ...[...'abcde'].map((key) => ({ key })))
  const page = async (args) =>
    (await admin.thread(thread, `steps(${args}) { nodes { key } }`)).steps.nodes.map(({ key }) => key).join('')
  expect(await Promise.all(['first: 2, after: "2"', 'last: 2', 'last: 2, before: "3"'].map(page))).toEqual([
    'cd',
    'de',
    'ab',
  ])
})

test('a wait hears of each change, and of the cancelling of what a lost attempt left running', async () => {
  const { admin, clock, thread, turn } = await startAttempt()
  const changes = async (after) => (await admin.query(WAIT, { id: thread.id, after })).waitForSteps.steps
  const first = changes(0)
  await report(turn.me, thread, { key: 'a' }, { key: 'b', status: 'SUCCEEDED' })
  expect(await first).toMatchObject([{ key: 'a' }, { key: 'b', version: 2 }])
  for (const seconds of [15, 1]) await clock.advance(seconds)
  expect(await changes(2)).toEqual([{ key: 'a', status: 'CANCELLED', version: 3 }])
})

test('another attempt has keys of its own, and the old one is refused', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  await report(coder, thread, { key: 'a' })
  await architect.mutate('restartThread', { threadId: thread.id })
  const old = coder.mutate('reportSteps', { threadId: thread.id, attempt: 1, steps: [{ key: 'b' }] })
  expect(await codeOf(old)).toBe('CONFLICT')
  await report(coder, thread, { key: 'a' })
  expect(await stepsOf(admin, thread, 'attempt status')).toEqual([
    { attempt: 1, status: 'CANCELLED' },
    { attempt: 2, status: 'RUNNING' },
  ])
})

test('a log takes each piece once, keeps its start and its end, and is no step', async () => {
  const { admin, coder, thread } = await startDelegation()
  const pieces = ['start', ...[...'abc'].map((letter) => letter.repeat(200_000)), 'end']
  let outputAt = 0
  for (const output of pieces) {
    for (let sent = 0; sent < 2; sent++) await report(coder, thread, { key: 'stderr', log: true, output, outputAt })
    outputAt += output.length
  }
  const [{ output, outputLength }] = await stepsOf(admin, thread, 'output outputLength')
  const whole = pieces.join('')
  expect(outputLength).toBe(whole.length)
  expect(output).toBe(`${whole.slice(0, 65_536)}\n[337,864 characters were cut here.]\n${whole.slice(-196_608)}`)
  expect((await runOf(admin, thread.run.key)).usage.steps).toBe(0)
})

test("an attempt's token is stored nowhere, even if it comes in two pieces", async () => {
  const { parley, a, thread, turn } = await startAttempt()
  const { token, me } = turn
  await report(me, thread, { key: 'env', title: token, input: token, output: token.slice(0, 60) })
  await report(me, thread, { key: 'env', output: token.slice(60), outputAt: 60 })
  await me.send(thread, 'STATUS', `TOKEN=${token}`)
  await a.finish(turn, { reply: token })
  const { reader } = parley.services
  const stored = [await reader.step.findMany(), await reader.message.findMany(), await reader.thread.findMany()]
  const text = JSON.stringify(stored, (_, value) => (typeof value === 'bigint' ? null : value))
  expect(text).toContain('*'.repeat(43))
  expect(text).not.toContain(token.slice(-43, -25))
})

test('steps count towards the quota, lose their text in a full workspace, and go with their thread', async () => {
  const { parley, admin, coder, thread } = await startDelegation()
  await admin.mutate('updateWorkspace', { settings: { quotaBytes: 50_000 } })
  for (const key of 'ab') await report(coder, thread, { key, output: 'x'.repeat(60_000) })
  const [kept, dropped] = await stepsOf(admin, thread, 'output')
  expect([kept.output.length, dropped.output]).toEqual([60_000, expect.stringContaining('workspace is full')])
  await coder.send(thread, 'COMPLETION', 'Done')
  expect(await stepsOf(admin, thread, 'status')).toEqual([{ status: 'CANCELLED' }, { status: 'CANCELLED' }])
  await admin.mutate('deleteThread', { threadId: thread.id })
  const { reader } = parley.services
  expect([await reader.step.count(), (await reader.workspace.findFirst()).storedBytes]).toEqual([0, 0])
})

describe('loops', () => {
  const failing = (i) => ({ key: `t${i}`, title: 'npm test', status: 'FAILED', output: `1 failed in ${i}.5s` })
  const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).flat()

  test('the same step with the same outcome ten times pauses the task, until a person lets it go on', async () => {
    const { admin, architect, coder, thread } = await startDelegation()
    await report(coder, thread, ...times(9, failing), ...times(9, failing))
    expect(await pauseOf(admin, thread)).toBeNull()
    await report(coder, thread, failing(9))
    const pause = await pauseOf(admin, thread)
    expect(pause).toMatchObject({ reason: 'REPEATING', explanation: expect.stringContaining('"npm test" 10 times') })
    expect(await codeOf(architect.mutate('resume', { threadId: thread.id }))).toBe('FORBIDDEN')
    await decide(admin, pause)
    await report(coder, thread, failing(10))
    expect(await statesOf(admin, thread)).toEqual(['RUNNING'])
  })

  test('a test that is run again after each edit is no loop', async () => {
    const { admin, coder, thread } = await startDelegation()
    const edit = (i) => ({ key: `e${i}`, title: 'Edit', kind: 'EDIT', input: `${i}`, status: 'SUCCEEDED' })
    await report(coder, thread, ...times(30, (i) => [edit(i), failing(i)]))
    expect(await pauseOf(admin, thread)).toBeNull()
  })

  test('looking again and again for an answer is no loop', async () => {
    const { admin, coder, thread } = await startDelegation()
    await coder.send(thread, 'QUESTION', 'Which way?')
    await report(coder, thread, ...times(30, failing))
    expect(await pauseOf(admin, thread)).toBeNull()
  })
})

test('an attempt that has ended takes the rest of its log from its agent, and nothing else', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const late = (agent, step, attempt = 1) =>
    agent.mutate('reportSteps', { threadId: thread.id, attempt, steps: [step] })
  await report(coder, thread, { key: 'log', log: true, output: 'a' }, { key: 'edit' })
  await admin.send(thread, 'ABORT')
  const more = { key: 'log', log: true, output: 'b', outputAt: 1 }
  await late(coder, more)
  const refused = [
    late(coder, { key: 'new' }),
    late(architect, more),
    late(coder, more, 2),
    late(coder, { ...more, key: 'edit' }),
  ]
  expect(await Promise.all(refused.map(codeOf))).toEqual([...Array(3).fill('THREAD_CLOSED'), 'INVALID_INPUT'])
  expect(await stepsOf(admin, thread, 'output')).toEqual([{ output: 'ab' }, { output: null }])
})
