import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { codeOf, startDelegation } from '../support/delegation.js'
import { invite } from '../support/conversations.js'
import { emptyInbox, reasonsOf } from '../support/inbox.js'
import { storedText } from '../support/stored.js'

const OUTCOMES = ['COMPLETED', 'FAILED', 'ABANDONED', 'TIMEOUT']

test('the parent and an operator close with any outcome, the child with any but TIMEOUT, and a guest with none', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const guest = await admin.agent('Guest')
  await invite(architect, thread, guest)
  expect(await codeOf(coder.close(thread, 'TIMEOUT'))).toBe('FORBIDDEN')
  for (const outcome of OUTCOMES) {
    expect(await codeOf(guest.close(thread, outcome))).toBe('FORBIDDEN')
    for (const closer of outcome === 'TIMEOUT' ? [architect, admin] : [architect, admin, coder])
      expect((await closer.close(await architect.delegate(coder), outcome)).status).toBe(outcome)
  }
})

test('a closed thread is final', async () => {
  const { admin, architect, coder, thread, clock } = await startDelegation()
  await clock.advance(12)
  await architect.send(thread, 'ABORT', 'Plans changed')
  const cursor = await admin.cursor()
  await clock.advance(5)

  await coder.close(thread, 'ABANDONED', { error: 'Another reason' })
  expect(await refusal(coder.close(thread, 'FAILED'))).toMatchObject({ code: 'CONFLICT', status: 'ABANDONED' })
  for (const type of ['CHAT', 'STATUS', 'COMPLETION'])
    expect(await codeOf(coder.send(thread, type))).toBe('THREAD_CLOSED')
  expect(await codeOf(coder.delegate(admin, 'More', {}, { outerThreadId: thread.id }))).toBe('THREAD_CLOSED')
  expect(await coder.thread(thread, 'status error durationSeconds')).toEqual({
    status: 'ABANDONED',
    error: 'Plans changed',
    durationSeconds: 12,
  })
  expect(await admin.cursor()).toBe(cursor)
})

test('closing cancels open asks and abandons the work inside, and everybody concerned is told once', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const [tester, runner, expert] = await admin.agents('Tester', 'Runner', 'Expert')
  const inside = (outer) => [{}, { outerThreadId: outer.id }]
  const finished = await coder.delegate(tester, 'Plan', ...inside(thread))
  await tester.send(finished, 'COMPLETION', 'Planned')
  const inner = await coder.delegate(tester, 'Test', ...inside(thread))
  const innermost = await tester.delegate(runner, 'Run', ...inside(inner))
  const unrelated = await coder.delegate(tester)
  const asks = [
    (await runner.send(innermost, 'QUESTION', 'Which suite?')).ask,
    await coder.consult(expert, 'Is it safe?', { threadId: thread.id }),
  ]
  const { stage } = await coder.mutate(
    'startStage',
    { name: 'Lint', outerThreadId: thread.id, tasks: [{ child: 'Runner', content: 'Lint it' }] },
    'stage { id }',
  )
  for (const agent of [coder, tester, runner, expert]) await emptyInbox(agent)

  await architect.close(thread, 'FAILED')
  const statuses = await Promise.all([finished, inner, innermost, unrelated].map((one) => admin.thread(one, 'status')))
  expect(statuses.map(({ status }) => status)).toEqual(['COMPLETED', 'ABANDONED', 'ABANDONED', 'ACTIVE'])
  for (const ask of asks) expect((await admin.ask(ask)).status).toBe('CANCELLED')
  expect((await admin.query('query ($id: ID!) { stage(id: $id) { status } }', stage)).stage.status).toBe('CANCELLED')
  expect(await reasonsOf(architect)).toEqual([])
  expect((await tester.inbox()).map(({ event }) => event.threadId).sort()).toEqual([inner.id, innermost.id])
  expect(await reasonsOf(runner)).toEqual(['CLOSING', 'CLOSING'])
  expect(await reasonsOf(expert)).toEqual(['UNANSWERED'])
  expect((await admin.events({ threadId: thread.id })).at(-1).kind).toBe('THREAD_CLOSED')
})

test("a run's tree is at most 16 deep, and closing its root abandons all of it", async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  let deepest = thread
  const goDeeper = () => architect.delegate(coder, 'Deeper', {}, { outerThreadId: deepest.id })
  for (let depth = 2; depth <= 16; depth++) deepest = await goDeeper()
  expect(deepest.run).toEqual(thread.run)
  expect(await refusal(goDeeper())).toMatchObject({ code: 'INVALID_INPUT', message: expect.stringContaining('16') })

  await coder.send(thread, 'COMPLETION')
  const { run, agent } = await admin.query(
    'query ($key: String!) { run(key: $key) { threads { nodes { status } } } agent(name: "Coder") { activeThreadCount } }',
    thread.run,
  )
  expect(run.threads.nodes.map(({ status }) => status)).toEqual(['COMPLETED', ...Array(15).fill('ABANDONED')])
  expect(agent.activeThreadCount).toBe(0)
})

test('a run gathers the threads given its key, and a sub-thread stays in the run of its outer thread', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const tester = await admin.agent('Tester')
  const first = await architect.delegate(coder, 'First', {}, { run: ' nightly\n' })
  await architect.delegate(tester, 'Second', {}, { run: 'nightly' })
  await coder.delegate(tester, 'Inner', {}, { outerThreadId: first.id })
  const seenBy = async (actor) => {
    const { run } = await actor.query(
      '{ run(key: "nightly") { key threads { nodes { title outerThread { title } } } } }',
    )
    return [
      run.key,
      ...run.threads.nodes.map(({ title, outerThread }) => (outerThread ? `${outerThread.title}/${title}` : title)),
    ]
  }
  expect(await seenBy(admin)).toEqual(['nightly', 'First', 'Second', 'First/Inner'])
  expect(await seenBy(tester)).toEqual(['nightly', 'Second', 'Inner'])
  expect((await architect.delegate(coder)).run).not.toEqual(thread.run)

  const split = (actor, input = {}) => actor.delegate(tester, 'Stray', {}, { outerThreadId: first.id, ...input })
  expect(await codeOf(split(coder, { run: 'weekly' }))).toBe('INVALID_INPUT')
  expect(await codeOf(split(admin))).toBe('FORBIDDEN')
  expect(await admin.query('{ run(key: "weekly") { id } }')).toEqual({ run: null })
})

test('only the parent or an operator deletes a thread, and only a closed one', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const remove = (actor, { id }) => actor.mutate('deleteThread', { threadId: id }, 'deletedId')
  expect(await codeOf(remove(architect, thread))).toBe('CONFLICT')
  const inner = await coder.delegate(architect, 'Inner', {}, { outerThreadId: thread.id })
  await coder.close(thread, 'FAILED')
  expect(await codeOf(remove(coder, thread))).toBe('FORBIDDEN')
  expect(await remove(architect, thread)).toEqual({ deletedId: thread.id })
  expect(await codeOf(remove(architect, thread))).toBe('NOT_FOUND')
  expect(await coder.thread(inner, 'title outerThread { id }')).toEqual({ title: 'Inner', outerThread: null })
  expect(await remove(admin, inner)).toEqual({ deletedId: inner.id })
})

test("a deleted thread's text is in no table, and its events stay, pointing at nothing", async () => {
  const { parley, admin, architect, coder, thread: kept } = await startDelegation()
  const text = 'confidential'
  const extras = { metadata: { text }, attachments: [{ name: text, base64: Buffer.from(text).toString('base64') }] }
  const task = { ...extras, arguments: { text }, files: [text], topics: [text] }
  const thread = await architect.delegate(coder, text, task, { idempotencyKey: 'task' })
  const ask = { choices: [text], defaultAnswer: text }
  const question = await coder.send(thread, 'QUESTION', text, { ...extras, ask, idempotencyKey: 'question' })
  await architect.send(thread, 'ANSWER', text, { sources: [text] })
  await architect.close(thread, 'FAILED', { result: text, error: text })
  const events = await coder.events({ threadId: thread.id })
  expect(await storedText(parley)).toContain(text)

  await architect.mutate('deleteThread', { threadId: thread.id })
  expect(await storedText(parley)).not.toContain(text)
  const after = await coder.events({ threadId: thread.id })
  expect(after.map(({ kind }) => kind)).toEqual([...events.map(({ kind }) => kind), 'THREAD_DELETED'])
  expect(after.filter((event) => event.thread ?? event.message ?? event.ask)).toEqual([])
  for (const { id } of [thread, question, question.ask])
    expect(await admin.query('query ($id: ID!) { node(id: $id) { id } }', { id })).toEqual({ node: null })
  expect((await admin.query('{ threads { nodes { id } } }')).threads.nodes).toEqual([{ id: kept.id }])
  expect(await reasonsOf(coder)).toEqual(['DELEGATION'])
  expect(await codeOf(architect.delegate(coder, text, task, { idempotencyKey: 'task' }))).toBe('NOT_FOUND')
})
