import { expect, test } from 'vitest'
import { gist, startRemote, taskFor } from '../support/a2a.js'
import { metrics } from '../support/faults.js'
import { mcp } from '../support/mcp.js'
import { rest } from '../support/rest.js'
import { echo, hosted, lastOf } from '../support/sdk.js'
import { converse } from '../support/conversations.js'
import { expectNothingRegistered, received } from '../support/streams.js'

const reasons = async (actor) => (await actor.inbox()).map(({ reason }) => reason).sort()

test('a REST child is seen to have its task when it writes, and its answer when it reads', async () => {
  const { architect, coder } = await startRemote()
  const thread = await architect.delegate(coder)
  const child = rest(coder)
  await child.thread(thread)
  expect(await reasons(coder)).toEqual(['DELEGATION'])
  await child.send(thread, 'question', 'Which one?')
  await architect.send(thread, 'ANSWER', 'That one')
  await architect.send(thread, 'CHAT', 'And hurry')
  await child.status(thread)
  expect(await reasons(coder)).toEqual(['ANSWER', 'CHAT'])
  await child.thread(thread)
  expect(await reasons(coder)).toEqual(['CHAT'])

  await architect.close(thread, 'ABANDONED')
  await child.status(thread)
  expect(await reasons(coder)).toEqual(['CHAT'])
  await child.thread(thread)
  expect(await reasons(coder)).toEqual([])
})

test('a REST stream acknowledges as it goes, and at the end what it sent before it resumed', async () => {
  const { architect, coder } = await startRemote()
  const thread = await architect.delegate(coder)
  const first = await rest(coder).stream(thread)
  await rest(coder).send(thread, 'question', 'Which one?')
  await architect.send(thread, 'CHAT', 'Let me see')
  await architect.send(thread, 'ANSWER', 'That one')
  const { id: after } = (await received(first, 4)).at(-1)
  await expect.poll(() => reasons(coder)).toEqual(['CHAT'])
  first.stop()

  await architect.close(thread, 'ABANDONED')
  await (
    await rest(coder).stream(thread, { after })
  ).finished
  expect(await reasons(coder)).toEqual([])
})

test('an A2A client acknowledges the chat and result that it is sent, and no question', async () => {
  const { architect, coder, remote } = await startRemote()
  const task = await remote.delegate()
  await coder.send(task, 'CHAT', 'Looking')
  await coder.send(task, 'QUESTION', 'Which one?')
  await remote.get(task, 0)
  expect(await reasons(architect)).toEqual(['ASK', 'CHAT'])
  await remote.get(task)
  expect(await reasons(architect)).toEqual(['ASK'])

  await coder.send(task, 'COMPLETION', 'Done')
  await remote.list()
  expect(await reasons(architect)).toEqual(['CLOSING'])
  expect(gist(await remote.get(task, 0))).toBe('COMPLETED')
  expect(await reasons(architect)).toEqual([])
})

test('a result stays in the inbox of a caller that hung up before it came', async () => {
  const { parley, architect, coder, remote } = await startRemote()
  const updates = remote.stream('Build it')
  const thread = await taskFor(coder)
  const events = await rest(architect).stream(thread)
  await Promise.all([received(updates, 1), received(events, 1)])
  for (const stream of [updates, events]) stream.stop()
  await expectNothingRegistered(parley)
  await coder.send(thread, 'COMPLETION', 'Done')
  await parley.restart()
  expect(await reasons(architect)).toEqual(['CLOSING'])
})

test('a host still gets the task and the chat that its agent has read over REST', async () => {
  const { admin, architect, coder } = await startRemote()
  const threads = [await architect.delegate(coder, 'task'), await converse(admin, [coder], 'chat')]
  for (const thread of threads) await rest(coder).thread(thread)
  await hosted(coder, echo)
  await expect
    .poll(() => Promise.all(threads.map((thread) => lastOf(admin, thread))))
    .toEqual(['Coder COMPLETION re task', 'Coder CHAT re chat'])
})

test('no door takes an item from the worker that has claimed it', async () => {
  const { architect, coder, remote } = await startRemote()
  const task = await remote.delegate()
  await coder.mutate('claimInbox', {})
  await mcp(coder).call('send_status', { threadId: task.id, status: 'Working' })
  await rest(coder).send(task, 'status', 'Still working')
  expect(await reasons(coder)).toEqual(['DELEGATION'])

  await coder.send(task, 'COMPLETION', 'Done')
  await architect.mutate('claimInbox', {})
  await remote.get(task)
  await rest(architect).thread(task)
  expect(await reasons(architect)).toEqual(['CLOSING'])
})

test('a REST child that never looks back at its finished task raises no alarm', async () => {
  const { parley, architect, coder } = await startRemote()
  const thread = await rest(architect).delegate(coder)
  await rest(coder).send(thread, 'completion', 'Done')
  await rest(architect).close(thread, 'completed')
  await parley.clock.advance(60)
  expect(await reasons(coder)).toEqual(['CLOSING'])
  expect((await metrics(parley)).parley_oldest_unacknowledged_seconds).toBe(0)
})

test('a read succeeds although its acknowledgement cannot be written', async () => {
  const { parley, architect, coder, remote } = await startRemote()
  const task = await remote.delegate()
  await coder.send(task, 'COMPLETION', 'Done')
  await parley.services.writer.close()
  expect(gist(await remote.get(task))).toBe('COMPLETED')
  expect((await rest(architect).thread(task)).result).toBe('Done')
  expect(await reasons(architect)).toEqual(['CLOSING'])
})
