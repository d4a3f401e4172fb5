import { expect, onTestFinished, test, vi } from 'vitest'
import { aborted, echo, hosted, lastOf, latch, sdk, team, transcript } from '../support/sdk.js'
import { converse } from '../support/conversations.js'

const twoQuestions = () => async (turn) => {
  if (turn.content !== 'Deploy') return `re ${turn.content}`
  const [where, when] = [await turn.ask('Where?'), await turn.ask('When?')]
  return `${where.answer}, ${when.answer}, says ${when.answeredBy.name}`
}

test("a person's chat answers the question that a handler waits on, also for the next host, and an agent's does not", async () => {
  const { admin, architect, coder } = await team()
  const { host } = await hosted(coder, twoQuestions)
  const thread = await converse(admin, [coder, architect], 'Deploy')
  await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code QUESTION Where?')
  await architect.send(thread, 'CHAT', 'Good luck')
  await admin.send(thread, 'CHAT', 'Staging')
  await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code QUESTION When?')
  await host.close()
  await admin.send(thread, 'CHAT', 'now')
  await hosted(coder, twoQuestions)

  await expect.poll(() => coder.inbox()).toEqual([])
  expect((await transcript(admin, thread)).slice(6)).toEqual([
    'Dir-Code CHAT Staging, now, says admin',
    'Dir-Code CHAT re Good luck',
  ])
  expect((await admin.thread(thread)).openQuestions).toEqual([])
})

test('chat never decides an approval', async () => {
  const { admin, coder } = await team()
  await hosted(coder, () => async (turn) => {
    if (turn.content === 'Deploy') return (await turn.ask('Sure?', { needsApproval: true })).decision
  })
  const thread = await converse(admin, [coder], 'Deploy')
  await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code QUESTION Sure?')
  await admin.send(thread, 'CHAT', 'Yes')
  await admin.answer((await admin.thread(thread)).openQuestions[0], '', { decision: 'REJECTED' })
  await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code CHAT REJECTED')
})

test("a handler may ask a person what the person's question meant", async () => {
  const { admin, coder } = await team()
  await hosted(coder, () => async (turn) => turn.question && `${(await turn.ask('Which?')).answer} is up`)
  const thread = await converse(admin, [coder], 'Hello')
  const { ask } = await admin.send(thread, 'QUESTION', 'Is it up?')
  await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code QUESTION Which?')
  await admin.send(thread, 'CHAT', 'Staging')
  await expect.poll(async () => (await admin.ask(ask)).answer).toBe('Staging is up')
})

test('a reply that meets the turn limit says so in the conversation and the log', async () => {
  const { admin, architect, coder } = await team()
  const { logged } = await hosted(coder, echo)
  const thread = await converse(architect, [coder], 'Hello', { maxAgentTurns: 1 })

  await expect.poll(() => lastOf(admin, thread)).toMatch(/^Dir-Code STATUS A reply was refused. Agents have sent 1/)
  expect(logged('refused')).toEqual([expect.stringContaining('Wait until a person speaks')])
})

test.each([
  ['a result that is too large', () => 'x'.repeat(2 ** 20 + 1), /limit is 1048576/],
  ['a result that is too large for a request', () => 'x'.repeat(20 * 2 ** 20), /8388608/],
  ['a refused completion that was not awaited', (task) => void task.complete('Maybe', { uncertainty: 1 }), /consult/i],
])('%s fails the task with the reason', async (_, handler, reason) => {
  const { admin, architect, coder } = await team()
  await hosted(coder, () => handler)
  const thread = await architect.delegate(coder)
  await expect
    .poll(() => admin.thread(thread))
    .toMatchObject({ status: 'FAILED', error: expect.stringMatching(reason) })
})

// Vitest fails the run on any unhandled rejection.
test('calls that a handler has not awaited when it is stopped end no process', async () => {
  const { architect, coder } = await team()
  const begun = latch()
  const { disposals } = await hosted(coder, () => async (task) => {
    const part = await task.delegate({ child: 'Expert', content: 'Part' })
    const stage = await task.startStage({ name: 'all', tasks: [{ child: 'Expert', content: 'More' }] })
    for (const call of [part.result, part.ended]) call.call(part)
    stage.result()
    task.ask('Which?')
    task.consult('Expert', 'Safe?')
    task.broadcast(['Expert'], 'Review?')
    task.escalate('Clash')
    task.requestApproval('Deploy?')
    begun.open()
    await aborted(task.signal).catch(() => {})
    for (const call of [task.say, task.complete, task.fail, task.status, task.draft]) call.call(task, 'Late')
    for (const call of [part.say, part.abort]) call.call(part, 'Late')
    task.history()
    task.findAgents()
  })
  const thread = await architect.delegate(coder)
  await begun.opened
  await architect.send(thread, 'ABORT')
  await expect.poll(disposals).toEqual([[thread.id, 'closed']])
})

test('a log that throws harms no task, and closing the client closes its host', async () => {
  const { architect, coder } = await team()
  const shown = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => shown.mockRestore())
  const { parley, host } = await hosted(coder, echo, { log: () => expect.unreachable('Disk full') })

  expect(await (await sdk(architect).delegate({ child: 'Dir-Code', content: 'Login' })).result()).toBe('re Login')
  expect(String(shown.mock.calls[0])).toContain('Disk full')
  parley.close()
  await expect(host.done).resolves.toBeUndefined()
})

test('a consultation that no handler takes goes to onItem, and stays in the inbox', async () => {
  const { architect, coder } = await team()
  const heard = latch()
  const { host } = await hosted(coder, echo, { onItem: heard.open })
  await architect.consult(coder, 'Safe?')
  expect((await heard.opened).event.ask.question).toBe('Safe?')
  await host.close()
  expect(await coder.inbox()).toHaveLength(1)
})
