import { expect, test } from 'vitest'
import { gist, startRemote } from '../support/a2a.js'
import { decide, pauseOf, spend } from '../support/budgets.js'
import { refusal } from '../support/client.js'
import { startDelegation } from '../support/delegation.js'
import { exportRecords } from '../support/records.js'
import { rest } from '../support/rest.js'
import { received } from '../support/streams.js'
import { sendAll, startHooked, startReceiver, subscribe, verified } from '../support/webhooks.js'

test('a chat is told of a budget, of the pause and the decision that it needs, and that work goes on', async () => {
  const { admin, architect, coder, clock } = await startHooked()
  const thread = await architect.delegate(coder, 'Build it')
  const channel = await startReceiver(200)
  const kinds = ['THREAD_UPDATED', 'ASK_ESCALATED', 'ASK_RESOLVED']
  const hook = await subscribe(admin, channel, { kinds, format: 'SLACK' })
  await admin.mutate('setBudget', { threadId: thread.id, budget: { cost: 1 } })
  await spend(coder, thread, { cost: 1 })
  await sendAll(clock, hook)
  await decide(admin, await pauseOf(admin, thread))
  await sendAll(clock, hook)

  const told = channel.requests.map((request) => verified(hook.secret, request).text).join('\n')
  for (const words of [
    'admin set the budget of the thread “Build it”, which is now $1.00.',
    'A person is needed. Parley asks for a decision:\n│ The budget of the thread',
    'Parley paused the thread “Build it”.\n│ The budget of the thread',
    'or reject to abort it.\nadmin approved.',
    'The pause is over, and the thread “Build it” goes on.',
  ])
    expect(told).toContain(words)
  expect(told).not.toContain('Coder ask')
})

test('the audit log says that the server asked, and REST says why a thread is paused and refuses more', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const run = thread.run.key
  await admin.mutate('setBudget', { run, budget: { cost: 1 } })
  expect(await rest(architect).thread(thread)).not.toHaveProperty('paused')
  await spend(coder, thread, { cost: 1 })
  expect(await exportRecords(admin, 'format=consultations')).toMatchObject([{ asked_by_server: 'PAUSE' }])
  expect(await rest(architect).thread(thread)).toMatchObject({
    status: 'active',
    paused: expect.stringContaining('$1.00 of $1.00'),
  })
  expect(await refusal(rest(architect).delegate(coder, 'More', { run_id: run }))).toMatchObject({
    code: 'PAUSED',
    http: 409,
  })
})

test('an A2A client is told of a pause and of its end, and goes on waiting', async () => {
  const { parley, coder, remote } = await startRemote()
  const stream = remote.stream('Build it')
  const [{ task }] = await received(stream, 1)
  await coder.send(task, 'STATUS', 'Reading')
  await parley.admin.mutate('pause', { threadId: task.id })
  await received(stream, 3)
  await parley.admin.mutate('resume', { threadId: task.id })
  await coder.close(task, 'FAILED')
  await stream.finished
  expect(stream.values.map(gist).slice(1, 4)).toEqual([
    'WORKING Reading',
    expect.stringMatching(/^WORKING The work is paused. admin paused the thread/),
    'WORKING',
  ])
})
