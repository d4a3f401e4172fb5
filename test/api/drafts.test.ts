import { expect, test } from 'vitest'
import { refusal, STREAMING } from '../support/client.js'
import { converse, dismiss } from '../support/conversations.js'
import { startParley } from '../support/parley.js'
import { denialsSeenBy } from '../support/registry.js'

const DRAFTS = 'subscription ($id: ID!) { drafts(threadId: $id) { from { name } delta offset } }'

async function chat() {
  const parley = await startParley()
  const [assistant, guest] = await parley.admin.agents('Assistant', 'Guest')
  const thread = await converse(parley.admin, [assistant, guest])
  const draft = (delta, input = {}, from = assistant) =>
    from.mutate('sendDraft', { threadId: thread.id, delta, ...input })
  /** Drafts are not replayed, so this sends empty ones until the subscription is live. */
  async function listen(client, transport) {
    const stream = client.subscribe(DRAFTS, thread, transport)
    await expect.poll(() => draft('').then(() => stream.values.length)).toBeGreaterThan(0)
    return { stream, heard: () => stream.values.filter(({ delta }) => delta !== '') }
  }
  return { ...parley, assistant, guest, thread, draft, listen }
}

test.for(STREAMING)('drafts reach a subscriber on %s in order, and only the message is stored', async (transport) => {
  const { admin, services, assistant, guest, thread, draft, listen } = await chat()
  const before = await admin.cursor()
  const { stream, heard } = await listen(guest, transport)
  const elsewhere = await converse(assistant, [guest])

  await draft('안녕, ', { offset: 0 })
  await draft('Not for this thread', { threadId: elsewhere.id })
  await draft('<b>world</b>\0', { offset: 4 })
  await expect.poll(heard).toEqual([
    { from: { name: 'Assistant' }, delta: '안녕, ', offset: 0 },
    { from: { name: 'Assistant' }, delta: '<b>world</b>\uFFFD', offset: 4 },
  ])

  await assistant.send(thread, 'CHAT', '안녕, world')
  expect(await admin.events({ threadId: thread.id }, before)).toMatchObject([{ message: { sequence: 2 } }])
  await admin.close(thread, 'COMPLETED')
  await stream.finished
  expect(stream.errors).toBeUndefined()
  await expect.poll(() => services.drafts.size).toBe(0)
})

test.for(STREAMING)('an agent on %s hears no draft from the moment that it is removed', async (transport) => {
  const { admin, guest, thread, draft, listen } = await chat()
  const { stream, heard } = await listen(guest, transport)

  await dismiss(admin, thread, guest)
  await draft('Now that Guest has gone')
  await stream.finished
  expect(stream.errors).toMatchObject([{ extensions: { code: 'NOT_FOUND' } }])
  expect(heard()).toEqual([])
})

test('a subscriber that goes away leaves nothing behind, and one that comes after the close ends at once', async () => {
  const { admin, services, guest, thread, listen } = await chat()
  const { stream } = await listen(guest, 'websocket')
  stream.stop()
  await expect.poll(() => [services.drafts.size, services.gate.subscribers]).toEqual([0, 0])

  await admin.close(thread, 'COMPLETED')
  const late = guest.subscribe(DRAFTS, thread)
  await late.finished
  expect(late).toMatchObject({ values: [], errors: undefined })
})

test('a draft is refused where its message would be', async () => {
  const { admin, assistant, thread, draft } = await chat()
  const outsider = await admin.agent('Outsider')
  const codeOf = async (...args) => (await refusal(draft(...args))).code

  expect(await codeOf('Hi', {}, outsider)).toBe('NOT_FOUND')
  expect((await outsider.raw(DRAFTS, thread, 'websocket')).errors[0].extensions.code).toBe('NOT_FOUND')
  expect(await codeOf('Hi', {}, await admin.person('Vera', 'VIEWER'))).toBe('FORBIDDEN')
  expect(await denialsSeenBy(admin)).toEqual([['Vera', expect.stringContaining('viewer')]])
  expect(await codeOf('x'.repeat(1024 * 1024 + 1))).toBe('TOO_LARGE')
  expect(await codeOf('Hi', { offset: -1 })).toBe('INVALID_INPUT')

  const threadId = (await admin.delegate(assistant)).id
  await admin.mutate('restartThread', { threadId })
  expect(await codeOf('Hi', { threadId, attempt: 1 })).toBe('CONFLICT')
  await admin.close(thread, 'COMPLETED')
  expect(await codeOf('Hi')).toBe('THREAD_CLOSED')
})
