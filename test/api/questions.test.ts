import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { codeOf, startDelegation } from '../support/delegation.js'
import { reasonsOf } from '../support/inbox.js'

test('of twelve questions sent at once, five are accepted', async () => {
  const { architect, coder, thread } = await startDelegation()
  const outcomes = await Promise.all(
    Array.from({ length: 12 }, (_, i) => coder.send(thread, 'QUESTION', `Question ${i}?`).catch((error) => error)),
  )
  expect(outcomes.map(({ code, sequence }) => code ?? sequence).sort()).toEqual([
    2,
    3,
    4,
    5,
    6,
    ...Array(7).fill('QUESTION_LIMIT'),
  ])
  expect(await coder.thread(thread, 'questionCount messageCount')).toEqual({ questionCount: 5, messageCount: 6 })
  expect(await reasonsOf(architect)).toEqual(Array(5).fill('ASK'))
})

test('an answer does not give a question back', async () => {
  const { architect, coder, thread } = await startDelegation({ maxQuestions: 1 })
  await coder.send(thread, 'QUESTION', 'Which port?')
  await architect.send(thread, 'ANSWER', '8080')
  expect(await refusal(coder.send(thread, 'QUESTION', 'Which host?'))).toMatchObject({
    code: 'QUESTION_LIMIT',
    retryable: false,
    message: expect.stringContaining('ESCALATION'),
  })
})

test('a fire-and-forget job takes no question, but still an ERROR and an ESCALATION', async () => {
  const { admin, architect, coder, thread } = await startDelegation({ maxQuestions: 0 })
  expect(await codeOf(coder.send(thread, 'QUESTION', 'Which port?'))).toBe('QUESTION_LIMIT')
  const to = { name: 'Architect' }
  expect((await coder.send(thread, 'ERROR')).ask).toMatchObject({ to, status: 'OPEN', priority: 'MEDIUM' })
  expect(await reasonsOf(admin)).toEqual([])
  expect((await coder.send(thread, 'ESCALATION')).ask).toMatchObject({ to, status: 'ESCALATED', priority: 'URGENT' })
  expect([await reasonsOf(admin), await reasonsOf(architect)]).toEqual([['ESCALATION'], ['ASK', 'ASK']])
  expect(await coder.thread(thread)).toMatchObject({ status: 'ACTIVE', waitingOn: to })
})

test('a question with no letter or digit, or the same as an open one, is refused and not counted', async () => {
  const { architect, coder, thread } = await startDelegation()
  for (const blank of ['', ' \n', '???', '🤔'])
    expect(await codeOf(coder.send(thread, 'QUESTION', blank))).toBe('INVALID_INPUT')
  const { ask } = await coder.send(thread, 'QUESTION', '왜?')
  expect(await refusal(coder.send(thread, 'QUESTION', ' 왜?\n'))).toMatchObject({
    code: 'CONFLICT',
    existingId: ask.id,
  })
  await architect.send(thread, 'ANSWER')
  await coder.send(thread, 'QUESTION', '왜?')
  expect(await coder.thread(thread, 'questionCount')).toEqual({ questionCount: 2 })
})

test('an ANSWER resolves one question, and must say which when several are open', async () => {
  const { architect, coder, thread } = await startDelegation()
  expect(await codeOf(architect.send(thread, 'ANSWER', 'To what?'))).toBe('CONFLICT')
  const port = (await coder.send(thread, 'QUESTION', 'Which port?')).ask
  const host = (await coder.send(thread, 'QUESTION', 'Which host?')).ask
  const elsewhere = (await coder.send(await architect.delegate(coder), 'QUESTION', 'Which disk?')).ask
  expect(await refusal(architect.send(thread, 'ANSWER', '8080'))).toMatchObject({
    code: 'INVALID_INPUT',
    openAskIds: [port.id, host.id],
  })
  expect(await codeOf(architect.send(thread, 'ANSWER', 'sda', { askId: elsewhere.id }))).toBe('INVALID_INPUT')

  await architect.send(thread, 'ANSWER', 'db1', { askId: host.id })
  expect(await coder.thread(thread)).toMatchObject({
    openQuestions: [{ id: port.id }],
    waitingOn: { name: 'Architect' },
  })
  expect((await architect.send(thread, 'ANSWER', '8080')).ask).toMatchObject({ id: port.id, answer: '8080' })
  expect(await coder.thread(thread)).toMatchObject({ openQuestions: [], waitingOn: { name: 'Coder' } })
})

test('of two answers sent at once, the first wins and the other leaves no message', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const { ask } = await coder.send(thread, 'QUESTION', 'Which port?')
  const outcomes = await Promise.all(
    [admin, architect].map((one) => one.send(thread, 'ANSWER', one.name, { askId: ask.id }).catch((error) => error)),
  )
  expect(outcomes.map(({ code, type }) => code ?? type).sort()).toEqual(['ANSWER', 'CONFLICT'])
  const { from } = outcomes.find(({ type }) => type)
  expect(await coder.ask(ask)).toMatchObject({ status: 'ANSWERED', answer: from.name, answeredBy: from })
  expect((await coder.thread(thread)).messageCount).toBe(3)
})
