import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { converse, dismiss, invite } from '../support/conversations.js'
import { reasonsOf } from '../support/inbox.js'
import { startParley } from '../support/parley.js'

async function team() {
  const parley = await startParley()
  const [ann, bob, cy] = await parley.admin.agents('Ann', 'Bob', 'Cy')
  return { ...parley, ann, bob, cy, olga: await parley.admin.person('Olga') }
}

test('a conversation opens with a CHAT to everybody else, and never stalls or times out', async () => {
  const { clock, olga, ann, bob, cy } = await team()
  const thread = await converse(olga, [ann, bob, { name: ' ANN' }, olga], 'Which database?\nThink aloud.')
  await clock.advance(30 * 86_400)

  const fields = 'title status child { name } deadlineAt stalledAt participants { name } messages { nodes { type } }'
  expect(await ann.thread(thread, fields)).toEqual({
    title: 'Which database?',
    status: 'ACTIVE',
    child: null,
    deadlineAt: null,
    stalledAt: null,
    participants: [{ name: 'Olga' }, { name: 'Ann' }, { name: 'Bob' }],
    messages: { nodes: [{ type: 'CHAT' }] },
  })
  expect(await Promise.all([olga, ann, bob, cy].map(reasonsOf))).toEqual([[], ['CHAT'], ['CHAT'], []])
})

test('a message to one participant enters only that inbox, and STATUS enters none', async () => {
  const { olga, ann, bob } = await team()
  const thread = await converse(olga, [ann, bob])
  await ann.send(thread, 'CHAT', 'Bob, over to you', { to: 'Bob' })
  await bob.send(thread, 'STATUS', 'Thinking')

  expect(await Promise.all([olga, ann, bob].map(reasonsOf))).toEqual([[], ['CHAT'], ['CHAT', 'CHAT']])
  expect(await refusal(ann.send(thread, 'CHAT', 'Psst', { to: 'Cy' }))).toMatchObject({ code: 'INVALID_INPUT' })
})

test('any participant invites another, who is told once and reads the whole history', async () => {
  const { olga, ann, cy } = await team()
  const thread = await converse(olga, [ann], 'Before Cy came')
  expect(await refusal(invite(cy, thread, cy))).toMatchObject({ code: 'NOT_FOUND' })

  await invite(ann, thread, cy)
  await invite(olga, thread, cy)
  expect(await reasonsOf(cy)).toEqual(['INVITATION'])
  await cy.send(thread, 'CHAT', 'Here I am')
  expect((await cy.thread(thread, 'messages { nodes { content } }')).messages.nodes).toEqual([
    { content: 'Before Cy came' },
    { content: 'Here I am' },
  ])
})

test('between two, a question goes to the other one, and there may be any number', async () => {
  const { olga, ann } = await team()
  const thread = await converse(olga, [ann])

  for (let i = 1; i <= 6; i++) {
    const { ask } = await olga.send(thread, 'QUESTION', `What about option ${i}?`)
    expect((await olga.thread(thread)).waitingOn).toEqual({ name: 'Ann' })
    await ann.send(thread, 'ANSWER', 'It would do.')
    expect(await olga.ask(ask)).toMatchObject({ status: 'ANSWERED', to: { name: 'Ann' } })
  }
  expect((await ann.send(thread, 'QUESTION', 'Shall I start?')).ask).toMatchObject({
    status: 'ESCALATED',
    to: { name: 'Olga' },
  })
})

test("a question to the group takes the first answer but its asker's, and then leaves every inbox", async () => {
  const { ann, bob, cy } = await team()
  const thread = await converse(ann, [bob, cy])
  const { ask } = await ann.send(thread, 'QUESTION', 'Who has the logs?')
  expect(await reasonsOf(cy)).toEqual(['CHAT', 'ASK'])

  expect(await refusal(ann.answer(ask, 'Me'))).toMatchObject({ code: 'FORBIDDEN' })
  expect(await bob.answer(ask, 'I do')).toMatchObject({ status: 'ANSWERED', answeredBy: { name: 'Bob' } })
  expect(await refusal(cy.answer(ask, 'So do I'))).toMatchObject({ code: 'CONFLICT' })
  expect(await Promise.all([ann, cy].map(reasonsOf))).toEqual([['ANSWER'], ['CHAT']])
})

test('crossing questions in a conversation are a deadlock', async () => {
  const { ann, bob } = await team()
  const thread = await converse(ann, [bob])
  await ann.send(thread, 'QUESTION', 'You first?')
  expect(await refusal(bob.send(thread, 'QUESTION', 'No, you?'))).toMatchObject({ code: 'DEADLOCK' })
})

test('ERROR opens no ask, ABORT is urgent and closes nothing, and only closeThread ends the talk', async () => {
  const { olga, ann } = await team()
  const thread = await converse(olga, [ann])

  expect((await ann.send(thread, 'ERROR', 'The search tool is down.')).ask).toBeNull()
  await olga.send(thread, 'ABORT')
  expect((await ann.inbox())[0]).toMatchObject({ priority: 'URGENT', event: { message: { type: 'ABORT' } } })
  for (const type of ['COMPLETION', 'ESCALATION', 'DELEGATION'])
    expect(await refusal(ann.send(thread, type, 'Now'))).toMatchObject({ code: 'INVALID_INPUT' })
  expect(await refusal(ann.close(thread, 'COMPLETED'))).toMatchObject({ code: 'FORBIDDEN' })
  expect(await olga.thread(thread)).toMatchObject({ status: 'ACTIVE', openQuestions: [] })

  await olga.close(thread, 'COMPLETED')
  expect(await reasonsOf(ann)).toContain('CLOSING')
  expect(await refusal(ann.send(thread, 'CHAT', 'Wait'))).toMatchObject({ code: 'THREAD_CLOSED' })
})

test('after 50 agent messages in a row, agents are refused until a person speaks', async () => {
  const { olga, ann, bob } = await team()
  const thread = await converse(ann, [bob])
  const thanks = { threadId: thread.id, type: 'CHAT', content: 'Thank you' }
  await bob.mutate('sendMessages', { messages: Array(48).fill(thanks) })

  const race = await Promise.allSettled([ann, bob].map((agent) => agent.mutate('sendMessage', thanks)))
  expect(race.map(({ reason }) => reason?.code ?? 'sent').sort()).toEqual(['TURN_LIMIT', 'sent'])
  await ann.send(thread, 'STATUS', 'Still here')
  await olga.send(thread, 'STATUS', 'Reading')
  expect(await refusal(ann.send(thread, 'QUESTION', 'Anybody?'))).toMatchObject({ code: 'TURN_LIMIT' })

  await olga.send(thread, 'CHAT', 'Get on with it.')
  expect(await ann.send(thread, 'CHAT', 'Will do')).toMatchObject({ sequence: 54 })
})

test('a conversation can set its own turn limit, which a refused message does not use up', async () => {
  const { olga, ann } = await team()
  const thread = await converse(olga, [ann], 'Be brief', { maxAgentTurns: 1 })

  await refusal(ann.send(thread, 'ANSWER', 'To no question'))
  await ann.send(thread, 'CHAT', 'Yes')
  expect(await refusal(ann.send(thread, 'CHAT', 'And also'))).toMatchObject({ code: 'TURN_LIMIT' })
})

test('whoever leaves loses the thread and its items, and a question put to them is cancelled', async () => {
  const { ann, bob, cy } = await team()
  const thread = await converse(ann, [bob, cy])
  const { ask } = await cy.send(thread, 'QUESTION', 'Bob, are you there?', { to: 'Bob' })

  expect(await dismiss(bob, thread, bob)).toEqual({ thread: null })
  expect(await bob.thread(thread)).toBeNull()
  expect(await bob.inbox()).toEqual([])
  expect(await refusal(bob.send(thread, 'CHAT', 'One more thing'))).toMatchObject({ code: 'NOT_FOUND' })
  expect((await cy.ask(ask)).status).toBe('CANCELLED')
  expect(await reasonsOf(cy)).toEqual(['CHAT', 'UNANSWERED'])
})

test('only its starter or an operator removes somebody else, and the starter stays', async () => {
  const { olga, ann, bob, cy } = await team()
  const thread = await converse(ann, [bob, cy])

  expect(await refusal(dismiss(bob, thread, cy))).toMatchObject({ code: 'FORBIDDEN' })
  expect(await refusal(dismiss(ann, thread, ann))).toMatchObject({ code: 'INVALID_INPUT' })
  await dismiss(ann, thread, bob)
  await dismiss(olga, thread, cy)
  expect(await Promise.all([bob, cy].map(reasonsOf))).toEqual([['REMOVAL'], ['REMOVAL']])
})

test('a conversation outlives the agent that started it', async () => {
  const { admin, ann, bob, cy } = await team()
  const thread = await converse(ann, [bob, cy])
  await admin.mutate('retireAgent', { name: 'Ann' })

  await bob.send(thread, 'CHAT', 'Just us now')
  expect(await reasonsOf(cy)).toEqual(['CHAT', 'CHAT'])
})
