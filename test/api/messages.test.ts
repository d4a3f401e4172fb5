import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { codeOf, startDelegation } from '../support/delegation.js'
import { invite } from '../support/conversations.js'
import { reasonsOf } from '../support/inbox.js'
import { inOneBatch } from '../support/stored.js'

const SENDERS = {
  DELEGATION: [],
  QUESTION: ['Coder'],
  ERROR: ['Coder'],
  ESCALATION: ['Coder'],
  STATUS: ['Coder'],
  COMPLETION: ['Coder'],
  ANSWER: ['Architect', 'Olga'],
  ABORT: ['Architect', 'Olga'],
  CHAT: ['Architect', 'Coder', 'Guest', 'Olga'],
}

test('each of the nine types is taken from its own senders, and from nobody else', async () => {
  const { admin, architect, coder } = await startDelegation()
  const guest = await admin.agent('Guest')
  const cast = [architect, coder, guest, await admin.person('Olga'), await admin.person('Vic', 'VIEWER')]
  const { __type } = await admin.query('{ __type(name: "MessageType") { enumValues { name } } }')
  expect(__type.enumValues.map(({ name }) => name).sort()).toEqual(Object.keys(SENDERS).sort())

  async function threadWithQuestion() {
    const thread = await architect.delegate(coder)
    await invite(architect, thread, guest)
    await coder.send(thread, 'QUESTION', 'Which port?')
    return thread
  }
  const untouched = await threadWithQuestion()
  for (const [type, names] of Object.entries(SENDERS)) {
    for (const sender of cast) {
      if (names.includes(sender.name)) {
        const message = await sender.send(await threadWithQuestion(), type, 'Text')
        expect(message).toMatchObject({ type, sequence: 3, from: { name: sender.name } })
      } else {
        const code = type === 'DELEGATION' && sender.name !== 'Vic' ? 'INVALID_INPUT' : 'FORBIDDEN'
        expect(await codeOf(sender.send(untouched, type, 'Text')), `${type} from ${sender.name}`).toBe(code)
      }
    }
  }
  expect(await admin.thread(untouched)).toMatchObject({ status: 'ACTIVE', messageCount: 2 })
})

test('a thread starts with its DELEGATION, and takes its title from the first line', async () => {
  const { architect, coder, thread } = await startDelegation()
  expect(await coder.thread(thread, 'waitingOn { name } messages { nodes { sequence type to { name } } }')).toEqual({
    waitingOn: { name: 'Coder' },
    messages: { nodes: [{ sequence: 1, type: 'DELEGATION', to: { name: 'Coder' } }] },
  })
  const titles = [
    ['\n  Fix the build \r\nIt is red.', 'Fix the build'],
    ['x'.repeat(80), 'x'.repeat(80)],
    ['x'.repeat(81), `${'x'.repeat(79)}…`],
    [`${'x'.repeat(76)}👩‍👩‍👧 and more`, `${'x'.repeat(76)}…`],
    ['', ''],
  ]
  for (const [content, title] of titles) expect((await architect.delegate(coder, content)).title).toBe(title)
  for (const nobodyElse of [architect, null]) expect(await codeOf(architect.delegate(nobodyElse))).toBe('INVALID_INPUT')
})

test('a STATUS sets progress from 0 to 100, and one without a figure leaves it', async () => {
  const { coder, thread } = await startDelegation()
  for (const [progress, shown] of [
    [40, 40],
    [null, 40],
    [0, 0],
    [100, 100],
  ]) {
    await coder.send(thread, 'STATUS', '', { progress })
    expect((await coder.thread(thread)).progress).toBe(shown)
  }
  for (const progress of [-1, 101])
    expect(await codeOf(coder.send(thread, 'STATUS', '', { progress }))).toBe('INVALID_INPUT')
})

test('a field that does not fit the message is refused, not ignored', async () => {
  const { admin, coder, thread } = await startDelegation()
  await admin.agent('Outsider')
  const misfits = [
    ['STATUS', { keepOpen: true }],
    ['CHAT', { ask: { priority: 'HIGH' } }],
    ['CHAT', { askId: 'ask_1' }],
    ['CHAT', { to: 'Coder' }],
    ['CHAT', { to: 'Outsider' }],
    ['QUESTION', { to: 'admin' }],
    ['QUESTION', { uncertainty: 0.5 }],
  ]
  for (const [type, input] of misfits) expect(await codeOf(coder.send(thread, type, 'Hi', input))).toBe('INVALID_INPUT')
  expect(await coder.thread(thread, 'messageCount questionCount')).toEqual({ messageCount: 1, questionCount: 0 })
})

test('a COMPLETION with keepOpen waits for the parent, who sends it back or closes with its result', async () => {
  const { architect, coder, thread } = await startDelegation()
  const state = () => architect.thread(thread, 'status inReview result waitingOn { name }')
  await coder.send(thread, 'COMPLETION', 'First draft', { keepOpen: true })
  await coder.send(thread, 'STATUS', 'Waiting')
  expect(await state()).toEqual({
    status: 'ACTIVE',
    inReview: true,
    result: 'First draft',
    waitingOn: { name: 'Architect' },
  })
  expect(await reasonsOf(architect)).toEqual(['REVIEW'])

  await architect.send(thread, 'CHAT', 'Add tests')
  expect(await state()).toEqual({ status: 'ACTIVE', inReview: false, result: null, waitingOn: { name: 'Coder' } })
  expect(await reasonsOf(architect)).toEqual([])

  await coder.send(thread, 'COMPLETION', 'With tests', { keepOpen: true })
  await architect.close(thread, 'COMPLETED')
  expect(await state()).toEqual({ status: 'COMPLETED', inReview: false, result: 'With tests', waitingOn: null })
  expect(await reasonsOf(architect)).toEqual([])
})

test('talk with a guest during a review does not send the work back', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const reviewer = await admin.agent('Reviewer')
  await invite(architect, thread, reviewer)
  await coder.send(thread, 'COMPLETION', 'Draft', { keepOpen: true })
  await architect.send(thread, 'CHAT', 'Please look at this', { to: 'Reviewer' })
  await reviewer.send(thread, 'CHAT', 'It needs tests')
  expect(await coder.thread(thread, 'inReview result')).toEqual({ inReview: true, result: 'Draft' })
  await architect.send(thread, 'CHAT', 'Add tests', { to: 'Coder' })
  expect(await coder.thread(thread, 'inReview')).toEqual({ inReview: false })
})

test('sendMessages stores all of its messages in order, or none', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const other = await architect.delegate(coder)
  const send = (messages) => coder.mutate('sendMessages', { messages }, 'messages { sequence }')
  const good = [
    { threadId: thread.id, type: 'STATUS', content: '', progress: 50, idempotencyKey: 'status' },
    { threadId: other.id, type: 'QUESTION', content: 'Which port?' },
    { threadId: thread.id, type: 'COMPLETION', content: 'Done' },
  ]
  const everything = () =>
    Promise.all([admin.cursor(), admin.thread(thread), admin.thread(other), architect.inbox(), coder.inbox()])
  const before = await everything()
  const lasts = {
    THREAD_CLOSED: { threadId: thread.id, type: 'CHAT', content: '' },
    CONFLICT: good[1],
    INVALID_INPUT: { threadId: other.id, type: 'STATUS', content: '', progress: 200 },
  }
  for (const [code, last] of Object.entries(lasts))
    expect(await refusal(send([...good, last]))).toMatchObject({
      code,
      message: expect.stringMatching(/^messages\[3]/),
    })
  expect(await everything()).toEqual(before)

  expect((await send(good)).messages.map(({ sequence }) => sequence)).toEqual([2, 2, 3])
  expect(await admin.thread(other, 'questionCount')).toEqual({ questionCount: 1 })
  expect(await reasonsOf(architect)).toEqual(['ASK', 'CLOSING'])
  const chats = (length) => Array.from({ length }, () => ({ threadId: other.id, type: 'CHAT', content: '' }))
  expect(await codeOf(send(chats(501)))).toBe('TOO_LARGE')
  expect((await send(chats(500))).messages.at(-1).sequence).toBe(502)
})

test('a refused command leaves its neighbours in the batch unharmed', async () => {
  const { parley, admin, architect, coder, thread } = await startDelegation()
  const closeThenChat = ['COMPLETION', 'CHAT'].map((type) => ({ threadId: thread.id, type, content: 'Undone' }))
  const outcomes = await inOneBatch(parley, [
    () => coder.send(thread, 'QUESTION', 'Which port?'),
    () => architect.send(thread, 'STATUS'),
    () => coder.mutate('sendMessages', { messages: closeThenChat }),
    () => coder.send({ id: 'thr_\0' }, 'CHAT'),
    () => architect.send(thread, 'ANSWER', '8080'),
  ])
  expect(outcomes.map(({ code, sequence }) => code ?? sequence)).toEqual([
    2,
    'FORBIDDEN',
    'THREAD_CLOSED',
    'NOT_FOUND',
    3,
  ])
  await parley.restart()
  expect(await admin.thread(thread)).toMatchObject({
    status: 'ACTIVE',
    result: null,
    messageCount: 3,
    openQuestions: [],
  })
  expect([await reasonsOf(architect), await reasonsOf(coder)]).toEqual([[], ['DELEGATION', 'ANSWER']])
})
