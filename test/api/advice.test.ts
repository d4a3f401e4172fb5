import { expect, test } from 'vitest'
import { MINUTE, question, startTeam } from '../support/asks.js'
import { refusal } from '../support/client.js'

async function advice(client, variables) {
  const query = `query ($uncertainty: Float, $topics: [String!], $threadId: ID) {
    consultationAdvice(uncertainty: $uncertainty, topics: $topics, threadId: $threadId) {
      need satisfied consultants { topic agent { name } }
    }
  }`
  return (await client.query(query, variables)).consultationAdvice
}

/** Coder has a task on `topics`, in a workspace where security needs Security and testing needs Tester. */
async function startTask(topics = []) {
  const team = await startTeam()
  await team.configure({
    requiredConsultants: [
      { topic: 'security', agent: 'Security' },
      { topic: 'testing', agent: 'Tester' },
    ],
  })
  const thread = await team.architect.delegate(team.coder, 'Build it', { topics })
  return {
    ...team,
    thread,
    consult: (to) => team.coder.consult(to, 'Well?', { threadId: thread.id }),
    complete: (input = {}) => team.coder.send(thread, 'COMPLETION', 'Done', input),
  }
}

test('below 0.3 there is no need to consult, up to 0.7 it is optional, and above it is mandatory', async () => {
  const { coder } = await startTeam()
  for (const [uncertainty, need] of [
    [undefined, 'NONE'],
    [0, 'NONE'],
    [0.29, 'NONE'],
    [0.3, 'OPTIONAL'],
    [0.7, 'OPTIONAL'],
    [0.71, 'MANDATORY'],
    [1, 'MANDATORY'],
  ])
    expect(await advice(coder, { uncertainty }), `${uncertainty}`).toEqual({
      need,
      satisfied: need !== 'MANDATORY',
      consultants: [],
    })
  expect((await refusal(advice(coder, { uncertainty: 1.1 }))).code).toBe('INVALID_INPUT')
})

test('the advice names the agent that a topic requires, to everybody but that agent', async () => {
  const { coder, security, thread } = await startTask()
  expect(await advice(coder, { uncertainty: 0, topics: [' SECURITY', 'cooking'] })).toEqual({
    need: 'MANDATORY',
    satisfied: false,
    consultants: [{ topic: 'security', agent: { name: 'Security' } }],
  })
  expect(await advice(security, { topics: ['security'] })).toMatchObject({ need: 'NONE', satisfied: true })
  expect((await refusal(advice(security, { threadId: thread.id }))).code).toBe('NOT_FOUND')
})

test('an unsure child cannot complete, by any way, until a consultation on the thread is answered', async () => {
  const { coder, tester, thread, consult, complete } = await startTask()
  const unsure = { uncertainty: 0.8 }
  const ask = await consult(tester)

  for (const attempt of [
    () => complete(unsure),
    () => complete({ ...unsure, keepOpen: true }),
    () => coder.close(thread, 'COMPLETED', unsure),
  ])
    expect((await refusal(attempt())).code).toBe('CONSULTATION_REQUIRED')
  expect(await coder.thread(thread)).toMatchObject({ status: 'ACTIVE', messageCount: 1 })

  await tester.answer(ask)
  expect(await advice(coder, { ...unsure, threadId: thread.id })).toMatchObject({ need: 'MANDATORY', satisfied: true })
  await complete(unsure)
  expect((await coder.thread(thread)).status).toBe('COMPLETED')
})

test("a question to the parent, a consultation elsewhere, an expired one and the child's own answer do not count", async () => {
  const { architect, coder, tester, thread, consult, complete, goTo } = await startTask()
  await architect.answer(await question(coder, thread))
  await tester.answer(await coder.consult(tester))
  await coder.answer(await architect.consult(coder, 'Are you sure?', { threadId: thread.id }))
  await consult(tester)
  await goTo(30 * MINUTE)

  expect((await advice(coder, { uncertainty: 0.8, threadId: thread.id })).satisfied).toBe(false)
  expect((await refusal(complete({ uncertainty: 0.8 }))).code).toBe('CONSULTATION_REQUIRED')
})

test("each of a thread's topics needs its own agent's answer, and the refusal names who is left", async () => {
  const { architect, coder, tester, security, thread, consult, complete } = await startTask(['Security', 'testing'])
  await architect.answer(await consult(architect))
  expect(await refusal(complete())).toMatchObject({ code: 'CONSULTATION_REQUIRED', consult: ['Security', 'Tester'] })

  await security.answer(await consult(security))
  expect(await refusal(complete())).toMatchObject({ consult: ['Tester'], message: expect.stringContaining('"Tester"') })
  expect((await advice(architect, { threadId: thread.id })).consultants).toEqual([
    { topic: 'testing', agent: { name: 'Tester' } },
  ])

  await tester.answer(await consult(tester))
  await complete()
  expect((await coder.thread(thread)).status).toBe('COMPLETED')
})

test("when the required agent has retired, the refusal points to people, and a person's answer counts", async () => {
  const { admin, coder, olga, thread, consult, complete } = await startTask(['security'])
  await admin.mutate('retireAgent', { name: 'Security' })
  expect(await refusal(complete())).toMatchObject({
    consult: [],
    message: expect.stringContaining('an answer from a person'),
  })

  await olga.answer(await consult(null))
  await complete()
  expect((await coder.thread(thread)).status).toBe('COMPLETED')
})

test('the required agent itself, a parent that closes and a child that fails need no consultation', async () => {
  const { architect, coder, security } = await startTask()
  for (const [child, closer, outcome] of [
    [security, security, 'COMPLETED'],
    [coder, architect, 'COMPLETED'],
    [coder, coder, 'FAILED'],
  ]) {
    const thread = await architect.delegate(child, 'Audit it', { topics: ['security'] })
    expect((await closer.close(thread, outcome)).status).toBe(outcome)
  }
})
