import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { codeOf, startDelegation } from '../support/delegation.js'
import { reasonsOf } from '../support/inbox.js'
import { storedText } from '../support/stored.js'

const KEY = { idempotencyKey: 'the-key' }

test('twenty retries with one key make one message', async () => {
  const { architect, coder, thread } = await startDelegation()
  const messages = await Promise.all(
    Array.from({ length: 20 }, () => coder.send(thread, 'QUESTION', 'Which port?', KEY)),
  )
  expect(messages).toEqual(Array(20).fill(messages[0]))
  expect(await coder.thread(thread, 'messageCount questionCount')).toEqual({ messageCount: 2, questionCount: 1 })
  expect(await reasonsOf(architect)).toEqual(['ASK'])
})

test('a key with other input is a CONFLICT that names what it made', async () => {
  const { architect, coder, thread } = await startDelegation()
  const other = await architect.delegate(coder)
  const input = { ...KEY, metadata: { a: 1, b: null } }
  const { id } = await coder.send(thread, 'CHAT', 'Hello', input)
  expect((await coder.send(thread, 'CHAT', 'Hello', { to: null, ...KEY, metadata: { b: null, a: 1 } })).id).toBe(id)

  const others = [
    () => coder.send(thread, 'CHAT', 'Hello ', input),
    () => coder.send(thread, 'STATUS', 'Hello', input),
    () => coder.send(other, 'CHAT', 'Hello', input),
    () => coder.send(thread, 'CHAT', 'Hello', { ...KEY, metadata: { a: 1 } }),
    () => coder.delegate(architect, 'Hello', {}, KEY),
  ]
  for (const call of others) expect(await refusal(call())).toMatchObject({ code: 'CONFLICT', existingId: id })
  expect((await architect.send(thread, 'CHAT', 'Hello', input)).sequence).toBe(3)
})

test('a key finds its result a day and a restart later, before any rule about state', async () => {
  const { parley, admin, architect, coder, clock } = await startDelegation()
  const delegate = () => architect.delegate(coder, 'Build it', { maxQuestions: 1 }, KEY)
  const thread = await delegate()
  const script = [
    [coder, 'QUESTION'],
    [architect, 'ANSWER'],
    [coder, 'COMPLETION'],
  ]
  async function play() {
    const ids = []
    for (const [sender, type] of script)
      ids.push((await sender.send(thread, type, 'Text', { idempotencyKey: type })).id)
    return ids
  }
  const ids = await play()
  await parley.restart()
  await clock.advance(86_400)
  const cursor = await admin.cursor()
  expect(await play()).toEqual(ids)
  expect(await admin.cursor()).toBe(cursor)

  await admin.mutate('retireAgent', { name: 'Coder' })
  expect(await delegate()).toMatchObject({ id: thread.id, status: 'COMPLETED' })
})

test('a refusal is not remembered, and of a success only a hash of the input', async () => {
  const { parley, architect, coder, thread } = await startDelegation()
  const answer = () => architect.send(thread, 'ANSWER', 'Port 8080', KEY)
  expect(await codeOf(answer())).toBe('CONFLICT')
  expect(await storedText(parley)).not.toContain(KEY.idempotencyKey)
  await coder.send(thread, 'QUESTION', 'Which port?')
  expect((await answer()).sequence).toBe(3)
  const receipts = JSON.stringify(await parley.services.reader.receipt.findMany())
  expect(receipts).toContain(KEY.idempotencyKey)
  expect(receipts).not.toContain('Port 8080')
})

test('each message of a batch has its own key, which it shares with sendMessage', async () => {
  const { coder, thread } = await startDelegation()
  await coder.send(thread, 'CHAT', 'a', { idempotencyKey: 'a' })
  const messages = ['a', 'b', 'b', 'c'].map((key) => ({
    threadId: thread.id,
    type: 'CHAT',
    content: key,
    idempotencyKey: key,
  }))
  for (let i = 0; i < 2; i++) {
    const sent = await coder.mutate('sendMessages', { messages }, 'messages { sequence }')
    expect(sent.messages.map(({ sequence }) => sequence)).toEqual([2, 3, 3, 4])
  }
  for (const idempotencyKey of ['', 'k'.repeat(257)])
    expect(await codeOf(coder.send(thread, 'CHAT', '', { idempotencyKey }))).toBe('INVALID_INPUT')
})

test('one key can stand for a whole batch', async () => {
  const { coder, thread } = await startDelegation()
  const messages = ['STATUS', 'COMPLETION'].map((type) => ({ threadId: thread.id, type, content: 'Done' }))
  const send = (input) =>
    coder.mutate('sendMessages', { messages, idempotencyKey: 'all', ...input }, 'messages { sequence }')
  for (let i = 0; i < 2; i++) expect(await send({})).toEqual({ messages: [{ sequence: 2 }, { sequence: 3 }] })
  expect(await codeOf(send({ messages: messages.slice(1) }))).toBe('CONFLICT')
})
