import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ParleyError } from '../../src/client/index.js'
import { aborted, echo, hosted, lastOf, latch, sdk, team, transcript } from '../support/sdk.js'
import { converse } from '../support/conversations.js'

test('a host that is killed leaves its task and its conversation to the next, and nothing is said twice', async () => {
  const { parley, admin, architect, coder } = await team()
  const factory = `() => async (turn) => {
    await turn.say('On it')
    return 'Done with ' + (await turn.ask('Which?')).answer
  }`
  const program = `await new (await import('parley-hub/client')).Parley().host(${factory})`
  const start = () => {
    const env = { PARLEY_URL: parley.url, PARLEY_TOKEN: coder.token }
    const child = spawn(process.execPath, ['--input-type=module', '-e', program], { env, stdio: 'ignore' })
    onTestFinished(() => void child.kill('SIGKILL'))
    return child
  }
  const first = start()
  const threads = [await architect.delegate(coder), await converse(architect, [coder], 'Build it')]
  for (const thread of threads) await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code QUESTION Which?')
  first.kill('SIGKILL')
  await once(first, 'exit')
  for (const thread of threads) await architect.send(thread, 'ANSWER', 'SSO')
  start()

  for (const thread of threads) {
    await expect.poll(() => lastOf(admin, thread)).toMatch(/Done with SSO$/)
    expect(await transcript(admin, thread)).toHaveLength(5)
  }
})

test('work that was sent back while no host ran goes on from the objection', async () => {
  const { admin, architect, coder } = await team()
  const handled = []
  const factory = () => (turn) => turn.complete(`Draft ${handled.push(turn.content)}`, { keepOpen: true })
  const { host } = await hosted(coder, factory)
  const thread = await architect.delegate(coder)
  await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code COMPLETION Draft 1')
  await expect.poll(() => coder.inbox()).toEqual([])
  await host.close()
  await architect.send(thread, 'CHAT', 'Shorter')
  await hosted(coder, factory)

  await expect.poll(() => coder.inbox()).toEqual([])
  expect(handled).toEqual(['Build it', 'Shorter'])
})

test('an old notice of removal does not stop a task that has come back', async () => {
  const { admin, architect, coder } = await team()
  const thread = await architect.delegate(coder)
  for (const child of ['Expert', 'Dir-Code']) await architect.mutate('reassignThread', { threadId: thread.id, child })
  // As a host leaves it that has begun the task and crashed.
  await sdk(coder).acknowledge((await coder.inbox()).filter(({ reason }) => reason === 'DELEGATION'))
  const heard = latch()
  await hosted(coder, () => () => heard.opened.then(({ reason }) => `Done despite ${reason}`), { onItem: heard.open })
  await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code COMPLETION Done despite REMOVAL')
})

test('news of a restart that comes after the new attempt has begun does not restart it again', async () => {
  const { admin, architect, coder } = await team()
  const thread = await architect.delegate(coder)
  await sdk(coder).acknowledge(await coder.inbox())
  const parley = sdk(coder)
  const [follow, request] = ['follow', 'request'].map((name) => parley.connection[name].bind(parley.connection))
  const begun = latch()
  // The restart falls just before the host reads the thread, and its streams are late.
  let restarted
  parley.connection.request = async (document, ...rest) => {
    if (document.includes('ReadTranscript')) await (restarted ??= sdk(architect).follow(thread.id).restart())
    return request(document, ...rest)
  }
  parley.connection.follow = async function* (...args) {
    await begun.opened
    yield* follow(...args)
  }
  const attempts = []
  const handle = async (task) => {
    begun.open(attempts.push(task.thread.attempt))
    return (await task.ask('Which?')).answer
  }
  await parley.host(() => handle, { log() {} })
  await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code QUESTION Which?')
  await expect.poll(() => coder.inbox()).toEqual([])
  await architect.send(thread, 'ANSWER', 'SSO')

  expect([await sdk(architect).follow(thread.id).result(), attempts]).toEqual(['SSO', [2]])
})

test('a handler that learns of its removal from a refusal has not failed', async () => {
  const { architect, coder } = await team()
  const thread = await architect.delegate(coder)
  const parley = sdk(coder)
  await parley.acknowledge(await coder.inbox())
  const follow = parley.connection.follow.bind(parley.connection)
  const disposed = latch()
  parley.connection.follow = async function* (...args) {
    await disposed.opened
    yield* follow(...args)
  }
  const handle = async (task) => {
    await architect.mutate('reassignThread', { threadId: thread.id, child: 'Expert' })
    await task.say('Still here')
  }
  const events = []
  const log = ({ event, why }) => events.push(event) && event === 'disposed' && disposed.open(why)
  await parley.host(() => handle, { log })
  expect([await disposed.opened, events]).toEqual(['removed', ['created', 'refused', 'disposed']])
})

test.each(['ReadTranscript', 'Acknowledge'])('a fault in %s loses no message and ends no host', async (operation) => {
  const { admin, coder } = await team()
  const { parley, logged } = await hosted(coder, echo)
  const request = parley.connection.request.bind(parley.connection)
  const faulty = vi
    .spyOn(parley.connection, 'request')
    .mockImplementation((document, ...rest) =>
      document.includes(operation) ? Promise.reject(new ParleyError('INTERNAL', 'Broke')) : request(document, ...rest),
    )
  await converse(admin, [coder], 'one')
  await expect.poll(() => logged('failed')).toEqual(['Broke'])
  faulty.mockRestore()
  const second = await converse(admin, [coder], 'two')

  await expect.poll(() => lastOf(admin, second)).toBe('Dir-Code CHAT re two')
  await expect.poll(async () => (await coder.inbox()).map(({ event }) => event.message.content)).toEqual(['one'])
})

test('a task that waits for room says so, and again only while the work ahead of it shows life', async () => {
  const { admin, architect, coder } = await team()
  const [begun, finish] = [latch(), latch()]
  const factory = () => (task) => (begun.open(task), finish.opened)
  const { clock } = await hosted(coder, factory, { maxInstances: 1 })
  await architect.delegate(coder)
  const ahead = await begun.opened
  const waiting = await architect.delegate(coder)
  await expect.poll(() => clock.hasTimerIn(25)).toBe(true)
  const notices = async () => (await clock.advance(25), (await transcript(admin, waiting)).slice(1))
  const notice = 'Dir-Code STATUS Waiting: Dir-Code is busy with other threads.'

  expect([await notices(), await notices()]).toEqual([[notice], [notice]])
  await ahead.status('Halfway')
  expect(await notices()).toEqual([notice, notice])
  finish.open('Done')
  await expect.poll(() => lastOf(admin, waiting)).toBe('Dir-Code COMPLETION Done')
})

test('a short heartbeat brings the first notice of waiting forward, and does not multiply it', async () => {
  const { admin, architect, coder } = await team()
  const begun = latch()
  const factory = () => (task) => (begun.open(task), aborted(task.signal))
  const { clock } = await hosted(coder, factory, { maxInstances: 1, heartbeatSeconds: 2 })
  await architect.delegate(coder)
  const ahead = await begun.opened
  const waiting = await architect.delegate(coder)
  await expect.poll(() => clock.hasTimerIn(2)).toBe(true)

  const counts = []
  for (const seconds of [2, 2, 2, 21]) {
    await ahead.status('Busy')
    await clock.advance(seconds)
    counts.push((await transcript(admin, waiting)).length - 1)
  }
  expect(counts).toEqual([1, 1, 1, 2])
})

test('disposing an instance aborts what it left running, and ends before its successor is made', async () => {
  const { admin, coder } = await team()
  const [steps, saved] = [[], latch()]
  const { clock } = await hosted(coder, ({ signal }) => {
    steps.push('made')
    aborted(signal).catch(({ why }) => steps.push(`instance ${why}`))
    return {
      handle: (turn) => void aborted(turn.signal).catch(({ why }) => steps.push(`turn ${why}`)),
      dispose: () => saved.opened.then(() => steps.push('saved')),
    }
  })
  const thread = await converse(admin, [coder], 'one')
  await expect.poll(() => clock.hasTimerIn(600)).toBe(true)
  clock.advance(600)
  await admin.send(thread, 'CHAT', 'two')
  await expect.poll(() => clock.hasTimerIn(25)).toBe(true)
  saved.open()

  await expect.poll(() => steps.slice(3)).toEqual(['saved', 'made'])
  expect(steps.slice(0, 3).sort()).toEqual(['instance disposed', 'made', 'turn disposed'])
})

test('a handler that hangs after completing gives up its place', async () => {
  const { architect, coder } = await team()
  const { clock, disposals } = await hosted(
    coder,
    () => (task) => task.complete('Done').then(() => aborted(task.signal)),
  )
  const thread = await architect.delegate(coder)
  await expect.poll(() => clock.hasTimerIn(600)).toBe(true)
  await clock.advance(600)
  await expect.poll(disposals).toEqual([[thread.id, 'closed']])
})

test('the history of an instance that is still busy counts against the memory limit', async () => {
  const { admin, coder } = await team()
  const [begun, finish] = [latch(), latch()]
  const { host, clock } = await hosted(coder, () => () => (begun.open(), finish.opened), { maxBytes: 100_000 })
  await converse(admin, [coder], 'x'.repeat(100_000))
  await begun.opened
  const small = await converse(admin, [coder], 'Hello')
  await expect.poll(() => clock.hasTimerIn(25)).toBe(true)
  expect(host.size).toBe(1)
  finish.open('Done')
  await expect.poll(() => lastOf(admin, small)).toBe('Dir-Code CHAT Done')
})
