import { TaskState } from '@a2a-js/sdk'
import { expect, test } from 'vitest'
import { gist, startRemote } from '../support/a2a.js'
import { startDelegation } from '../support/delegation.js'
import { startParley } from '../support/parley.js'
import { exportRecords, exportText, importRecords } from '../support/records.js'
import { received } from '../support/streams.js'
import { startHooked, startReceiver, subscribe, toldTo } from '../support/webhooks.js'
import { loseAttempts, standing, worker } from '../support/workers.js'

const AT = '2026-02-22T10:00:00.000Z'

async function importThread(admin, records) {
  const outcomes = await importRecords(admin, records)
  return outcomes.find(({ id }) => id?.startsWith('thr_'))
}

test('an imported attempt is history, a later export brings it up to date, and a restart takes the next number', async () => {
  const { admin, coder, clock, thread } = await startDelegation()
  await loseAttempts(coder, clock, 'a')
  const other = await admin.workspace('Other')
  const copy = await importThread(other, await exportRecords(admin))
  expect(await standing(other, copy)).toEqual([null, '1 a LOST'])
  await worker(coder, 'b').take()
  const records = await exportRecords(admin)
  await importRecords(other, records)
  expect(await standing(other, copy)).toEqual([null, '1 a LOST', '2 b null'])
  expect(await exportText(admin, `thread=${thread.id}&format=markdown`)).toMatch(
    /Attempt 1 by `Coder` on the worker `a` · began at \S+ · LOST at \S+ · `Its worker a stopped answering.`/,
  )

  const here = worker(await other.agent('Coder'), 'c')
  expect(await here.claim()).toEqual([])
  expect(await standing(other, copy)).toEqual([null, '1 a LOST', '2 b null'])
  await other.mutate('restartThread', { threadId: copy.id })
  await here.finish(await here.take(), { reply: 'Done' })
  expect(await standing(other, copy)).toEqual(['ENDED', '1 a LOST', '2 b STOPPED', '3 c COMPLETED'])
})

test("a program's own attempts are given the ends and numbers that they lack, and are refused out of order", async () => {
  const { admin } = await startParley()
  const coder = await admin.agent('Coder')
  const attempts = [1, 4].map((number) => ({ number, agent: 'Coder', startedAt: AT }))
  const task = { record: 'thread', createdAt: AT, title: 'Old', parent: 'admin', child: 'Coder', attempts }
  const [open, done, bare, wrong] = await importRecords(admin, [
    { ...task, sourceId: 'open' },
    { ...task, sourceId: 'done', status: 'COMPLETED' },
    { ...task, sourceId: 'bare', attempt: 2, attempts: undefined },
    { ...task, sourceId: 'wrong', attempts: attempts.toReversed() },
  ])
  expect(await standing(admin, done)).toEqual(['ENDED', '1 null STOPPED', '4 null COMPLETED'])
  expect(wrong).toMatchObject({
    status: 'SKIPPED',
    reason: 'attempts must each have a higher number than the one before.',
  })

  await coder.send(open, 'STATUS', 'Going on', { attempt: 4 })
  expect(await standing(admin, open)).toEqual(['RUNNING', '1 null STOPPED', '4 null null'])
  await coder.send(bare, 'STATUS', 'Going on', { attempt: 2 })
  expect(await standing(admin, bare)).toEqual(['RUNNING', '2 null null'])
})

test('an A2A task is submitted until a worker begins it, and stays working when that worker is lost', async () => {
  const { parley, coder, remote } = await startRemote()
  const stream = remote.stream('Build it')
  const [{ task }] = await received(stream, 1)
  await loseAttempts(coder, parley.clock, 'a')
  expect(gist(await remote.get(task))).toBe('WORKING')
  expect((await remote.list({ status: TaskState.TASK_STATE_SUBMITTED })).totalSize).toBe(0)
  expect((await remote.list({ status: TaskState.TASK_STATE_WORKING })).totalSize).toBe(1)
  const b = worker(coder, 'b')
  await b.finish(await b.take(), { reply: 'Built' })
  await stream.finished
  expect(stream.values.map(gist).filter((one, i, all) => i < 2 || i >= all.length - 2)).toEqual([
    'SUBMITTED',
    'WORKING',
    'artifact result',
    'COMPLETED',
  ])
})

test('webhooks name the attempt and its worker, a missed message, and a task that is not tried again', async () => {
  const { admin, architect, coder, clock } = await startHooked()
  const [program, channel] = [await startReceiver(), await startReceiver(200)]
  const hooks = [
    await subscribe(admin, program, { kinds: ['ATTEMPT_STARTED'] }),
    await subscribe(admin, channel, {
      kinds: ['ATTEMPT_ENDED', 'GUIDANCE_MISSED', 'ITEM_UNDELIVERABLE'],
      format: 'SLACK',
    }),
  ]
  // Paused, since the time that ends a lease would also end a request on its way.
  for (const hook of hooks) await hook.call('updateWebhook', { paused: true })
  const thread = await architect.delegate(coder, 'Build it')
  await architect.send(thread, 'CHAT', 'In blue')
  await loseAttempts(coder, clock, 'a', '<!here>', 'c')
  for (const hook of hooks) await hook.call('updateWebhook', { paused: false })

  const started = (await program.got(3)).map(({ json }) => json.data.attempt)
  expect(started).toMatchObject(['a', '<!here>', 'c'].map((worker, i) => ({ number: i + 1, agent: 'Coder', worker })))
  await channel.got(1)
  const texts = toldTo(channel)
    .slice(1)
    .map((text) => text.split('\n').slice(0, 2))
  expect(texts).toEqual([
    ["Coder's attempt 2 at the thread “Build it” was lost.", '│ Its worker &lt;!here&gt; stopped answering.'],
    ['A message from Architect in the thread “Build it” was never seen by the agent that had the task:', '│ In blue'],
    [
      "A person is needed. Coder's work for Architect failed, and is not tried again.",
      expect.stringContaining('3 attempts in a row'),
    ],
  ])
})
