import { describe, expect, test } from 'vitest'
import { decide, pauseOf, report, runOf, spend, statesOf } from '../support/budgets.js'
import { refusal } from '../support/client.js'
import { codeOf, startDelegation } from '../support/delegation.js'
import { completeTask, startStage, statusesOf, taskOf } from '../support/stages.js'
import { startAttempt, worker } from '../support/workers.js'

const inside = ({ id }) => ({ outerThreadId: id })

describe('reaching a budget', () => {
  test.each([
    [{ cost: 1 }, { cost: 0.1 }],
    [{ tokens: 100 }, { inputTokens: 6, outputTokens: 4 }],
    [{ cost: 1 }, { model: 'home-made', outputTokens: 10_000 }],
  ])('%j is reached by the tenth report of %j, in a sub-task', async (budget, amounts) => {
    const { admin, coder, thread } = await startDelegation({ budget })
    const helper = await admin.agent('Helper')
    const inner = await coder.delegate(helper, 'Part', {}, inside(thread))
    for (let i = 0; i < 9; i++) await spend(helper, inner, amounts)
    expect(await pauseOf(admin, thread)).toBeNull()
    await spend(helper, inner, amounts)
    expect(await statesOf(admin, thread, inner)).toEqual(['PAUSED', 'PAUSED'])
    expect(await pauseOf(admin, inner)).toMatchObject({
      reason: 'BUDGET',
      explanation: expect.stringContaining('Build it'),
    })
    expect((await pauseOf(helper, inner)).explanation).not.toContain('Build it')
  })

  test('people are asked once, and approving raises it to what they read', async () => {
    const { admin, clock, coder, thread } = await startDelegation({ budget: { steps: 2, cost: 5 } })
    await report(coder, thread, { key: 'a' }, { key: 'b' })
    await report(coder, thread, { key: 'c' })
    const pause = await pauseOf(admin, thread)
    expect(pause.ask.question).toContain('used 2 steps of 2 steps')
    expect(pause.ask.question).toContain('raise the budget to $5.00, 4 steps')
    expect((await admin.inbox()).map(({ event }) => event.ask.id)).toEqual([pause.ask.id])
    expect(await codeOf(coder.mutate('cancelAsk', { askId: pause.ask.id }))).toBe('FORBIDDEN')
    expect(await codeOf(decide(coder, pause))).toBe('FORBIDDEN')
    await clock.advance(3 * 86_400)
    await decide(admin, pause)
    expect(await admin.thread(thread, 'state budget { steps cost }')).toEqual({
      state: 'RUNNING',
      budget: { steps: 4, cost: 5 },
    })
    expect((await coder.inbox()).map(({ reason }) => reason)).toEqual(['DELEGATION'])
  })

  test('an agent in a sub-task learns nothing of the thread whose budget it has reached', async () => {
    const { admin, architect, coder, thread } = await startDelegation({ budget: { threads: 3 } })
    const helper = await admin.agent('Helper')
    const inner = await coder.delegate(helper, 'Part', {}, inside(thread))
    const piece = await helper.delegate(architect, 'Piece', {}, inside(inner))
    const more = () => refusal(helper.delegate(architect, 'More', {}, inside(inner)))
    const refusals = [await more(), await more(), await refusal(helper.mutate('resume', { threadId: piece.id }))]
    expect(refusals.map(({ code }) => code)).toEqual(['PAUSED', 'PAUSED', 'CONFLICT'])
    for (const { message } of refusals) expect(message).not.toMatch(/Build it|thr_/)
    expect((await helper.query('{ asks { nodes { id } } }')).asks.nodes).toEqual([])
  })

  test('people are still asked when the agent that reached it has retired', async () => {
    const { admin, architect, coder, thread } = await startDelegation()
    const run = thread.run.key
    const helper = await admin.agent('Helper')
    await admin.mutate('setBudget', { run, budget: { cost: 1 } })
    await spend(helper, await architect.delegate(helper, 'Part', {}, { run }), { cost: 1 })
    await admin.mutate('retireAgent', { name: 'Helper' })
    await decide(admin, (await runOf(admin, run)).pause)
    expect(await statesOf(coder, thread)).toEqual(['QUEUED'])
  })

  test('nobody is asked about a run that has ended when its last report arrives', async () => {
    const { admin, coder, thread } = await startDelegation()
    await admin.mutate('setBudget', { run: thread.run.key, budget: { cost: 1 } })
    await coder.send(thread, 'COMPLETION', 'Done')
    await spend(coder, thread, { cost: 1 })
    expect((await admin.query('{ asks { nodes { id } } }')).asks.nodes).toEqual([])
  })

  test('rejecting aborts the whole run, and says why', async () => {
    const { admin, architect, coder, thread } = await startDelegation()
    const run = thread.run.key
    const stage = await startStage(architect, 'build', [coder], { run })
    await admin.mutate('setBudget', { run, budget: { cost: 1 } })
    await spend(coder, thread, { cost: 3 })
    await decide(admin, (await runOf(admin, run)).pause, 'REJECTED', 'Too dear')
    expect(await admin.thread(thread)).toMatchObject({
      status: 'ABANDONED',
      error: expect.stringContaining('Too dear'),
    })
    expect([await statusesOf(admin, stage), (await runOf(admin, run)).pause]).toEqual([['CANCELLED'], null])
  })

  test('it cannot be resumed, and goes on as soon as it is raised far enough', async () => {
    const { admin, coder, thread } = await startDelegation({ budget: { cost: 1 } })
    const threadId = thread.id
    await spend(coder, thread, { cost: 3 })
    expect((await refusal(admin.mutate('resume', { threadId }))).message).toContain('Raise the budget')
    await admin.mutate('setBudget', { threadId, budget: { cost: 2 } })
    expect((await pauseOf(admin, thread)).explanation).toContain('$3.00 of $2.00')
    await admin.mutate('setBudget', { threadId, budget: { cost: 4 } })
    expect([await pauseOf(admin, thread), await admin.inbox()]).toEqual([null, []])
  })

  test('an estimate that was too high ends the pause when it is corrected', async () => {
    const { admin, coder, thread } = await startDelegation({ budget: { tokens: 100 } })
    await spend(coder, thread, { key: 'turn', outputTokens: 150 })
    expect(await statesOf(admin, thread)).toEqual(['PAUSED'])
    await spend(coder, thread, { key: 'turn', outputTokens: 50 })
    expect(await statesOf(admin, thread)).toEqual(['RUNNING'])
  })

  test("a run's last result is kept, nobody is asked in vain, and new work is still refused", async () => {
    const { admin, architect, coder, thread } = await startDelegation()
    const run = thread.run.key
    await admin.mutate('setBudget', { run, budget: { cost: 1 } })
    await spend(coder, thread, { cost: 1 })
    await coder.send(thread, 'COMPLETION', 'Done')
    expect([(await admin.thread(thread)).result, await admin.inbox()]).toEqual(['Done', []])
    expect(await codeOf(architect.delegate(coder, 'More', {}, { run }))).toBe('PAUSED')
  })

  test('the next stage waits for a decision', async () => {
    const { admin, architect, coder } = await startDelegation()
    const first = await startStage(architect, 'plan', [coder], { run: 'night' })
    const second = await startStage(architect, 'build', [coder], { followsStageId: first.id })
    await admin.mutate('setBudget', { run: 'night', budget: { cost: 1 } })
    await spend(coder, await taskOf(coder, first), { cost: 1 })
    await completeTask(coder, first)
    expect(await statusesOf(admin, first, second)).toEqual(['SUCCEEDED', 'PENDING'])
    await decide(admin, (await runOf(admin, 'night')).pause)
    expect(await statusesOf(admin, second)).toEqual(['RUNNING'])
  })
})

describe('a limit on threads', () => {
  test('of 40 that are asked for at once, exactly as many as fit are made', async () => {
    const { admin, architect, coder, thread } = await startDelegation({ budget: { threads: 5 } })
    const made = await Promise.allSettled(
      Array.from({ length: 40 }, (_, i) => coder.delegate(architect, `Part ${i}`, {}, inside(thread))),
    )
    expect(made.filter(({ status }) => status === 'fulfilled')).toHaveLength(4)
    expect(new Set(made.flatMap(({ reason }) => reason?.code ?? []))).toEqual(new Set(['PAUSED']))
    expect(await admin.inbox()).toHaveLength(1)
    await decide(admin, await pauseOf(admin, thread))
    expect((await coder.delegate(architect, 'More', {}, inside(thread))).status).toBe('ACTIVE')
  })

  test('one that is set later counts the threads that are there', async () => {
    const { admin, architect, coder, thread } = await startDelegation()
    const inner = await coder.delegate(architect, 'Part', {}, inside(thread))
    await architect.delegate(coder, 'Piece', {}, inside(inner))
    await admin.mutate('setBudget', { threadId: thread.id, budget: { threads: 3 } })
    expect(await pauseOf(admin, thread)).toBeNull()
    expect((await refusal(coder.delegate(architect, 'More', {}, inside(thread)))).message).toContain('3 threads of 3')
  })

  test('a stage that does not fit waits whole', async () => {
    const { admin, architect, coder } = await startDelegation()
    await admin.mutate('updateWorkspace', { runBudget: { threads: 2 } })
    const first = await startStage(architect, 'plan', [coder], { run: 'night' })
    const second = await startStage(architect, 'build', Array(5).fill(coder), { followsStageId: first.id })
    await completeTask(coder, first)
    expect(await statusesOf(admin, second)).toEqual(['PENDING'])
    await decide(admin, (await runOf(admin, 'night')).pause)
    expect([await statusesOf(admin, second), (await runOf(admin, 'night')).budget.threads]).toEqual([['RUNNING'], 8])
  })
})

describe('no way out', () => {
  test("work that names no task stays under the budget of its agent's task", async () => {
    const { admin, architect, coder, thread } = await startDelegation({ budget: { cost: 1 } })
    await coder.send(thread, 'STATUS', 'Begun')
    const loose = await coder.delegate(architect, 'Loose')
    expect(await admin.thread(loose, 'outerThread { id }')).toEqual({ outerThread: { id: thread.id } })
    expect(await codeOf(coder.delegate(architect, 'Elsewhere', {}, { run: 'another' }))).toBe('FORBIDDEN')
  })

  test('work that is delegated in order to answer a consultation stays under it too', async () => {
    const { admin, thread, turn } = await startAttempt({ budget: { cost: 1 } })
    const [expert, helper] = await admin.agents('Expert', 'Helper')
    await turn.me.consult(expert)
    const answering = await worker(expert, 'e').take({ consultations: 1 })
    await spend(helper, await answering.me.delegate(helper, 'Find out'), { cost: 1 })
    expect(await statesOf(admin, thread)).toEqual(['PAUSED'])
  })

  test('so does an answer, if the asker names no task or the question is passed on', async () => {
    const { admin, coder, thread } = await startDelegation({ budget: { cost: 1 } })
    const [expert, scholar] = await admin.agents('Expert', 'Scholar')
    await coder.send(thread, 'STATUS', 'Begun')
    const asked = await coder.consult(expert)
    const passedOn = await expert.consult(scholar, 'Which way?', { ask: { causedBy: asked.id } })
    await scholar.mutate('reportConsultationUsage', { consultationId: passedOn.id, cost: 1 })
    expect(await statesOf(admin, thread)).toEqual(['PAUSED'])
    expect((await scholar.query('{ asks { nodes { id } } }')).asks.nodes).toEqual([{ id: passedOn.id }])
  })

  test('an agent with several budgeted tasks must name one to consult another agent', async () => {
    const { admin, architect, coder, thread } = await startDelegation({ budget: { cost: 1 } })
    const second = await architect.delegate(coder, 'Another', { budget: { cost: 1 } })
    const { thread: chat } = await admin.mutate(
      'startConversation',
      { participants: ['Coder'], content: 'Hi' },
      'thread { id }',
    )
    for (const one of [thread, second]) await coder.send(one, 'STATUS', 'Begun')
    for (const where of [{}, { threadId: chat.id }])
      expect((await refusal(coder.consult(architect, 'How?', where))).message).toContain('Name the thread of the task')
    await coder.consult(admin, 'People cost nothing?')
    const { id } = await coder.consult(architect, 'How?', { threadId: second.id })
    await architect.mutate('reportConsultationUsage', { consultationId: id, cost: 1 })
    expect(await statesOf(admin, thread, second)).toEqual(['RUNNING', 'PAUSED'])
  })

  test('an agent may raise only what it has put on others', async () => {
    const { admin, architect, coder, thread } = await startDelegation({ budget: { cost: 2 } })
    const set = (client, budget, scope = { threadId: thread.id }) => client.mutate('setBudget', { ...scope, budget })
    expect(await codeOf(set(coder, { cost: 9 }))).toBe('FORBIDDEN')
    expect(await codeOf(set(coder, { cost: 9 }, { run: thread.run.key }))).toBe('FORBIDDEN')
    await set(architect, { cost: 3 })

    await set(admin, { cost: 5 })
    await set(architect, { cost: 4 })
    for (const budget of [{ cost: 5 }, { tokens: 1 }, {}])
      expect(await codeOf(set(architect, budget))).toBe('FORBIDDEN')
  })

  test('an agent cannot raise its own budget while it works under it', async () => {
    const { architect, coder, thread } = await startDelegation({ budget: { cost: 2 } })
    await architect.send(await coder.delegate(architect, 'Back', {}, inside(thread)), 'STATUS', 'Begun')
    expect(await codeOf(architect.mutate('setBudget', { threadId: thread.id, budget: {} }))).toBe('FORBIDDEN')
  })

  test("the workspace's budget is on each new run, and its starter cannot lift it", async () => {
    const { admin, architect, coder } = await startDelegation()
    await admin.mutate('updateWorkspace', { runBudget: { cost: 20 } })
    await architect.delegate(coder, 'Build it', {}, { run: 'night' })
    expect((await runOf(admin, 'night')).budget).toEqual({ cost: 20, tokens: null, steps: null, threads: null })
    expect(await codeOf(architect.mutate('setBudget', { run: 'night', budget: {} }))).toBe('FORBIDDEN')
  })
})

test('a budget needs one scope that exists, and limits above 0', async () => {
  const { admin, thread } = await startDelegation()
  const set = (input) => codeOf(admin.mutate('setBudget', { budget: { cost: 1 }, ...input }))
  expect(await set({})).toBe('INVALID_INPUT')
  expect(await set({ threadId: thread.id, run: thread.run.key })).toBe('INVALID_INPUT')
  expect(await set({ threadId: thread.id, budget: { cost: 0 } })).toBe('INVALID_INPUT')
  expect(await set({ run: 'mistyped' })).toBe('NOT_FOUND')
})
