import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { converse } from '../support/conversations.js'
import { startParley } from '../support/parley.js'
import { publish } from '../support/registry.js'
import { startStage } from '../support/stages.js'

test('bad input is refused whole, naming the cause', async () => {
  const { admin } = await startParley()
  const [planner, coder, gone] = await admin.agents('Planner', 'Coder', 'Gone')
  await admin.mutate('retireAgent', { name: 'Gone' })
  const ask = await planner.consult(coder)
  const typo = { name: 'Codr' }
  const stage = (tasks, input = {}) => startStage(planner, 'build', tasks, { run: 'release', ...input })
  const broadcast = (...to) => planner.mutate('broadcast', { to, question: 'Ready?' })
  const before = await admin.cursor()

  for (const [attempt, code, cause] of [
    [() => planner.consult(typo), 'NOT_FOUND', /"Codr".*nearest names are "Coder"/],
    [() => planner.consult(gone), 'INVALID_INPUT', /"Gone" has retired/],
    [() => broadcast('Coder', 'Codr'), 'NOT_FOUND', /"Codr"/],
    [() => broadcast('Coder', 'Gone'), 'INVALID_INPUT', /"Gone" has retired/],
    [() => converse(planner, [coder, typo]), 'NOT_FOUND', /"Codr"/],
    [() => converse(planner, [coder, gone]), 'INVALID_INPUT', /"Gone" has retired/],
    [() => converse(planner, [planner]), 'INVALID_INPUT', /other than yourself/],
    [() => converse(planner, [coder], 'Hello', { maxAgentTurns: 0 }), 'INVALID_INPUT', /maxAgentTurns/],
    [() => stage([coder, { child: 'Codr' }]), 'NOT_FOUND', /tasks\[1\].*"Codr"/],
    [() => stage([coder, gone], { quorum: 1 }), 'INVALID_INPUT', /tasks\[1\].*"Gone" has retired/],
    [() => stage([coder, planner]), 'INVALID_INPUT', /tasks\[1\].*own child/],
    [() => stage([coder, coder], { quorum: 3 }), 'INVALID_INPUT', /quorum.*2, not 3/],
    [() => stage([coder], { quorum: 0 }), 'INVALID_INPUT', /quorum/],
    [() => stage([coder], { graceSeconds: -1 }), 'INVALID_INPUT', /graceSeconds/],
    [() => stage([coder], { timeoutSeconds: 0 }), 'INVALID_INPUT', /timeoutSeconds/],
    [() => stage([coder], { followsStageId: 'stg_none' }), 'NOT_FOUND', /stg_none/],
    [() => stage([]), 'INVALID_INPUT', /tasks is empty/],
    [() => stage(Array(501).fill(coder)), 'TOO_LARGE', /501.*500/],
    [() => stage([coder, { child: 'Coder', files: ['..\\secret'] }]), 'INVALID_INPUT', /tasks\[1\].*secret.*"\.\."/],
    [() => coder.answer(ask, 'Surely', { confidence: 2 }), 'INVALID_INPUT', /confidence must be from 0 to 1/],
    [() => publish(coder, { name: 'a' }, { name: 'b', inputSchema: { type: 7 } }), 'INVALID_INPUT', /"b".*type/],
    [() => publish(coder, { name: 'a' }, { name: 'b', inputSchema: { $ref: '#' } }), 'INVALID_INPUT', /without end/],
  ])
    expect(await refusal(attempt())).toMatchObject({ code, retryable: false, message: expect.stringMatching(cause) })

  expect((await admin.events({}, before)).map(({ kind }) => kind)).toEqual(['ACCESS_DENIED'])
  expect(
    await admin.query(`{
      run(key: "release") { key } stages { nodes { id } } threads { nodes { id } } capabilities { nodes { id } }
      agent(name: "Coder") { activeThreadCount }
    }`),
  ).toEqual({
    run: null,
    stages: { nodes: [] },
    threads: { nodes: [] },
    capabilities: { nodes: [] },
    agent: { activeThreadCount: 0 },
  })
  expect((await coder.inbox()).map(({ event }) => event.ask)).toEqual([{ id: ask.id, status: 'OPEN' }])
})

test('the refusal of one value carries its field and bounds', async () => {
  const { admin } = await startParley()
  for (const [settings, expected] of [
    [{ maxDepth: 101 }, { field: 'settings.maxDepth', min: 1, max: 100 }],
    [{ maxDepth: 2.5 }, { field: 'settings.maxDepth', message: 'settings.maxDepth must be a whole number, not 2.5.' }],
    [{ maxDepth: 3e9 }, { field: 'settings.maxDepth', message: expect.stringContaining('out of range') }],
  ])
    expect(await refusal(admin.mutate('updateWorkspace', { settings }))).toMatchObject({
      code: 'INVALID_INPUT',
      ...expected,
    })
})
