import { getOperationAST } from 'graphql'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test, vi } from 'vitest'
import { systemClock } from '../../src/base/clock.js'
import { ParleyError } from '../../src/client/index.js'
import { aborted, echo, hosted, lastOf, latch, sdk, team, transcript } from '../support/sdk.js'
import { converse } from '../support/conversations.js'
import { startParley } from '../support/parley.js'
import { standing } from '../support/workers.js'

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
  await parley.clock.advance(15)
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

test("an agent's first host runs a task that was begun without one, despite an old notice of removal", async () => {
  const { admin, architect, coder } = await team()
  const thread = await architect.delegate(coder)
  for (const child of ['Expert', 'Dir-Code']) await architect.mutate('reassignThread', { threadId: thread.id, child })
  await sdk(coder).acknowledge((await coder.inbox()).filter(({ reason }) => reason === 'DELEGATION'))
  const heard = latch()
  await hosted(coder, () => () => heard.opened.then(({ reason }) => `Done despite ${reason}`), { onItem: heard.open })
  await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code COMPLETION Done despite REMOVAL')
})

test('a handler that learns of its removal from a refusal has not failed', async () => {
  const { architect, coder } = await team()
  const thread = await architect.delegate(coder)
  const { logged, disposals } = await hosted(coder, () => async (task) => {
    await architect.mutate('reassignThread', { threadId: thread.id, child: 'Expert' })
    await task.say('Still here')
  })
  await expect.poll(disposals).toEqual([[thread.id, 'removed']])
  expect(logged('failed')).toEqual([])
})

test.each(['ReadTranscript', 'ClaimTurns'])('a fault in %s loses no message and ends no host', async (operation) => {
  const { admin, coder } = await team()
  const parley = sdk(coder)
  const talk = await converse(admin, [coder], 'one')
  await admin.send(talk, 'CHAT', 'two')
  const request = parley.connection.request.bind(parley.connection)
  const failures = []
  vi.spyOn(parley.connection, 'request').mockImplementation((document, variables, ...rest) =>
    document.includes(operation) && variables.input?.sequence !== 1 && failures.length === 0
      ? Promise.reject(new ParleyError('INTERNAL', 'Broke'))
      : request(document, variables, ...rest),
  )
  const host = await parley.host(echo, { log: ({ event, why }) => event === 'failed' && failures.push(why) })

  await expect
    .poll(async () => (await transcript(admin, talk)).slice(2))
    .toEqual(['Dir-Code CHAT re one', 'Dir-Code CHAT re two'])
  expect(failures).toEqual(['Broke'])
  await host.close()
})

test('two hosts of one name run each task once, and share the work', async () => {
  const { architect, coder } = await team()
  const [runs, both] = [[], latch()]
  for (const name of ['a', 'b']) {
    const handle = async ({ content }) => (runs.push([name, content]) === 4 && both.open(), await both.opened, content)
    await hosted(coder, () => handle, { maxInstances: 2 })
  }
  const contents = Array.from({ length: 30 }, (_, i) => String(i))
  const parent = sdk(architect)
  const results = contents.map(async (content) => (await parent.delegate({ child: 'Dir-Code', content })).result())

  expect(await Promise.all(results)).toEqual(contents)
  expect([runs.length, new Set(runs.map(([name]) => name)).size]).toEqual([30, 2])
})

test('full hosts that delegate back to each other finish', async () => {
  const { architect, coder, expert } = await team()
  const passOn = (child) => () => async (task) => {
    const left = Number(task.content)
    return left === 0 ? 'Done' : (await task.delegate({ child, content: String(left - 1) })).result()
  }
  await hosted(coder, passOn('Expert'), { maxInstances: 1 })
  await hosted(expert, passOn('Dir-Code'), { maxInstances: 1 })
  const parent = sdk(architect)
  const children = ['Dir-Code', 'Expert', 'Dir-Code', 'Expert']
  const results = children.map(async (child) => (await parent.delegate({ child, content: '4' })).result())
  expect(await Promise.all(results)).toEqual(children.map(() => 'Done'))
})

test('a hundred tasks that fill a host, and then each come back to it, all finish', async () => {
  const { architect, coder, expert } = await team()
  const [full, begun] = [latch(), new Set()]
  await hosted(coder, () => async (task) => {
    if (task.content === 'inner') return 'Done'
    if (begun.add(task.thread.id).size === 100) full.open()
    await full.opened
    return (await task.delegate({ child: 'Expert', content: 'middle' })).result()
  })
  await hosted(expert, () => async (task) => (await task.delegate({ child: 'Dir-Code', content: 'inner' })).result())
  const tasks = Array.from({ length: 100 }, () => ({ child: 'Dir-Code', content: 'outer' }))
  const stage = await sdk(architect).startStage({ name: 'all', tasks })
  expect((await stage.result()).map(({ result }) => result)).toEqual(tasks.map(() => 'Done'))
})

test('a host whose lease has run out stops its handler, and goes on under a new name', async () => {
  const { parley, architect, coder } = await team()
  const [begun, stops] = [latch(), []]
  const { host } = await hosted(
    coder,
    () => (task) =>
      task.thread.attempt === 2
        ? 'Done'
        : (begun.open(), aborted(task.signal).catch(({ why }) => void stops.push(why))),
  )
  const [first, thread] = [host.worker, await architect.delegate(coder)]
  await begun.opened
  // A heartbeat can slip in between the jump and the watchdog.
  await expect.poll(async () => (await parley.clock.advance(15), (await architect.thread(thread)).attempt)).toBe(2)

  await expect
    .poll(() => standing(architect, thread))
    .toEqual(['ENDED', `1 ${first} LOST`, expect.stringMatching(/^2 .* COMPLETED/)])
  expect([stops, host.worker === first]).toEqual([['lost'], false])
})

test('a handler that blocks the event loop keeps its lease', async () => {
  const parley = await startParley({}, { clock: systemClock })
  const { admin } = parley
  await admin.mutate('updateWorkspace', { settings: { workerLeaseSeconds: 4 } })
  const coder = await admin.agent('Coder')
  const program = `import { readFileSync } from 'node:fs'
    await new (await import('parley-hub/client')).Parley().host(() => () => (console.log(), readFileSync(0, 'utf8')))`
  const child = spawn(process.execPath, ['--input-type=module', '-e', program], {
    env: { PARLEY_URL: parley.url, PARLEY_TOKEN: coder.token },
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  const thread = await admin.delegate(coder)
  await once(child.stdout, 'data')
  const leaseEnd = async () => (await parley.services.reader.worker.findFirst()).dueAt.getTime()
  const whenBlocked = await leaseEnd()
  await expect.poll(leaseEnd).toBeGreaterThan(whenBlocked + 4000)
  child.stdin.end('Unblocked')

  await expect.poll(() => admin.thread(thread)).toMatchObject({ result: 'Unblocked', attempt: 1 })
})

test('a handler that runs again asks again for an approval that it has acted on', async () => {
  const { admin, architect, coder } = await team()
  const deploys = []
  const factory = () => async (task) => {
    deploys.push((await task.requestApproval('Deploy?')).id)
    return deploys.length === 2 ? 'Deployed' : aborted(task.signal)
  }
  const thread = await architect.delegate(coder)
  for (const round of [1, 2]) {
    const { host } = await hosted(coder, factory)
    await expect.poll(async () => (await admin.inbox()).length).toBe(1)
    await admin.answer((await admin.inbox())[0].event.ask, '', { decision: 'APPROVED' })
    await expect.poll(() => deploys.length).toBe(round)
    if (round === 1) await host.close()
  }
  await expect.poll(async () => (await admin.thread(thread)).result).toBe('Deployed')
  expect(new Set(deploys).size).toBe(2)
})

test.each([
  ['onGuidance', (task) => new Promise((resolve) => task.onGuidance(({ content }) => resolve(content))), []],
  ['guidance', async (task, sent) => (await sent, (await task.guidance())[0].content), []],
  ['history', async (task, sent) => (await sent, (await task.history())[1].content), []],
  ['nothing', async (_, sent) => (await sent, 'Use SSO'), ['MISSED']],
])('guidance that a handler reads by %s is reported to its sender only if it was missed', async (_, read, told) => {
  const { architect, coder } = await team()
  const [begun, sent] = [latch(), latch()]
  await hosted(coder, () => (task) => (begun.open(), read(task, sent.opened)))
  const thread = await architect.delegate(coder)
  await begun.opened
  sent.open(await architect.send(thread, 'CHAT', 'Use SSO'))

  await expect.poll(async () => (await architect.thread(thread)).result).toBe('Use SSO')
  expect((await architect.inbox()).map(({ reason }) => reason)).toEqual([...told, 'CLOSING'])
})

test('a handler can go on after it has completed, and keeps its instance through a review', async () => {
  const { architect, coder } = await team()
  const after = latch()
  await hosted(coder, () => {
    let round = 0
    return async (task) => {
      await task.complete(`${task.kind} ${++round}`, { keepOpen: round === 1 })
      if (round === 2) after.open((await task.findAgents()).length)
    }
  })
  const delegation = await sdk(architect).delegate({ child: 'Dir-Code', content: 'Login', onReview: () => 'Again' })
  expect([await delegation.result(), await after.opened]).toEqual(['REVISION 2', 3])
})

test('disposing an instance aborts what it left running, and ends before its successor is made', async () => {
  const { parley, admin, coder } = await team()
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
  await expect.poll(async () => (await parley.services.reader.attempt.findFirst()).busy).toBe(true)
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
  const { host } = await hosted(coder, () => () => (begun.open(), finish.opened), { maxBytes: 100_000 })
  await converse(admin, [coder], 'x'.repeat(100_000))
  await begun.opened
  const workers = async () => (await admin.query('{ agent(name: "Dir-Code") { workers { full } } }')).agent.workers
  await expect.poll(workers).toEqual([{ full: true }])
  const small = await converse(admin, [coder], 'Hello')
  expect(host.size).toBe(1)
  finish.open('Done')
  await expect.poll(() => lastOf(admin, small)).toBe('Dir-Code CHAT Done')
})

test("news of a stop that comes after the handler's end leaves no timer to keep the process alive", async () => {
  const [finishing, heard] = [latch(), latch()]
  // The first heartbeat is answered while the turn is being finished, and the second shows that it has been heard.
  async function onExecute({ args }) {
    const name = getOperationAST(args.document).name?.value
    if (name === 'SendHeartbeat') await (args.variableValues.input.after ? heard.open() : finishing.opened)
    if (name !== 'FinishTurns') return
    finishing.open()
    await heard.opened
  }
  const { admin } = await startParley({}, { plugins: [{ onExecute }] })
  const coder = await admin.agent('Coder')
  const { clock, disposals } = await hosted(coder, () => (task) => task.complete('Done'), { idleSeconds: 77 })
  await admin.delegate(coder)
  await expect.poll(disposals).toHaveLength(1)
  expect(clock.hasTimerIn(77)).toBe(false)
})
