import { expect, test } from 'vitest'
import { a2a, cursorIn, gist, startRemote } from '../support/a2a.js'
import { Client } from '../support/client.js'
import { mcp } from '../support/mcp.js'
import { startParley } from '../support/parley.js'
import { rest } from '../support/rest.js'
import { received } from '../support/streams.js'

test('an A2A subscription and a REST stream follow a task from another node, and resume on a third', async () => {
  const { parley, architect, coder, remote } = await startRemote()
  const [two, three] = [await parley.addNode(), await parley.addNode()]
  const task = await remote.delegate()
  const updates = (await a2a(architect.via(two), coder)).subscribe(task)
  const events = await rest(architect.via(two)).stream(task)
  await received(updates, 1)
  await coder.send(task, 'STATUS', 'One')
  const [[, update], [, event]] = [await received(updates, 2), await received(events, 2)]
  await two.stop()
  await events.finished
  expect(await updates.finished).toMatchObject({ code: 'UNAVAILABLE' })
  expect(events.values.at(-1).event).toBe('interrupted')

  await coder.send(task, 'STATUS', 'Two')
  const laterUpdates = (await a2a(architect.via(three), coder)).subscribe(task, cursorIn(update))
  const laterEvents = await rest(architect.via(three)).stream(task, { after: event.id })
  await received(laterUpdates, 2)
  await coder.close(task, 'COMPLETED', { result: 'Done' })
  await Promise.all([laterUpdates.finished, laterEvents.finished])
  expect(laterUpdates.values.map(gist)).toEqual(['WORKING One', 'WORKING Two', 'artifact result', 'COMPLETED'])
  expect(laterEvents.values.map(({ data }) => data)).toEqual([{ message: 'Two', progress: null }, { result: 'Done' }])
})

test('one messageId sent to two nodes at once makes one task, and both sends get its result', async () => {
  const { parley, architect, coder, remote } = await startRemote()
  const two = await parley.addNode()
  const other = await a2a(architect.via(two), coder)
  const sends = [remote, other].map((node) => node.send('Build it', { messageId: 'm-1' }))
  await expect.poll(() => parley.services.gate.subscribers + two.services.gate.subscribers).toBe(2)
  const { tasks } = await remote.list()
  expect(tasks).toHaveLength(1)
  await coder.send(tasks[0], 'COMPLETION', 'Done')
  expect((await Promise.all(sends)).map(gist)).toEqual(['COMPLETED', 'COMPLETED'])
})

test('one MCP client can have each request served by another node', async () => {
  const first = await startParley()
  const nodes = [first, await first.addNode()]
  const [editor, writer] = await first.admin.agents('Editor', 'Writer')
  let requests = 0
  const parent = mcp(new Client(() => nodes[requests++ % 2].url, editor.token), 'sdk 1')
  const task = { child: 'Writer', task: 'Write a slogan', waitSeconds: 0 }
  const { threadId: id } = await parent.call('delegate', task)
  expect((await parent.call('delegate', task)).threadId).toBe(id)
  await writer.send({ id }, 'COMPLETION', 'Rye not?')
  expect((await parent.call('wait', { id })).status).toBe('COMPLETED')
})
