import { expect, test } from 'vitest'
import { countEvents, escalate, listAsks, question, startTeam, statusOf } from '../support/asks.js'
import { refusal } from '../support/client.js'
import { emptyInbox, reasonsOf } from '../support/inbox.js'

test('a consultation reaches its addressee, and the answer comes back with its confidence and sources', async () => {
  const { coder, security, at, goTo } = await startTeam()
  const ask = await coder.consult(security, 'Is <b>MD5</b> fine?', {
    context: 'For cache keys',
    ask: { choices: ['Yes', 'No'] },
  })

  expect(
    await security.ask(ask, 'status priority blocking question choices answer ... on Consultation { type context }'),
  ).toEqual({
    type: 'CLARIFICATION',
    priority: 'MEDIUM',
    status: 'OPEN',
    blocking: true,
    question: 'Is <b>MD5</b> fine?',
    context: 'For cache keys',
    choices: ['Yes', 'No'],
    answer: null,
  })
  expect(await security.inbox()).toMatchObject([
    { reason: 'ASK', event: { kind: 'CONSULTATION_OPENED', ask: { id: ask.id } } },
  ])

  await goTo(5)
  await security.answer(ask, 'For that, yes.', { confidence: 0.9, sources: ['docs/hashing.md'] })

  expect(await coder.ask(ask, 'status answer confidence sources resolvedAt answeredBy { name }')).toEqual({
    status: 'ANSWERED',
    answer: 'For that, yes.',
    confidence: 0.9,
    sources: ['docs/hashing.md'],
    resolvedAt: at(5),
    answeredBy: { name: 'Security' },
  })
  expect(await reasonsOf(coder)).toEqual(['ANSWER'])
  expect(await security.inbox()).toEqual([])
})

test('consultations keep their type, and are served most urgent first', async () => {
  const { coder, security } = await startTeam()
  for (const [type, priority] of [
    ['REVIEW', 'LOW'],
    ['CLARIFICATION', 'MEDIUM'],
    ['DEPENDENCY', 'URGENT'],
    ['REVIEW', 'HIGH'],
  ]) {
    const ask = await coder.consult(security, 'Well?', { type, ask: { priority } })
    expect(await coder.ask(ask, 'priority ... on Consultation { type }')).toEqual({ type, priority })
  }
  expect((await security.inbox()).map(({ priority }) => priority)).toEqual(['URGENT', 'HIGH', 'MEDIUM', 'LOW'])
})

test('of answers sent at once, the first wins and the others are conflicts', async () => {
  const { admin, coder, security, olga } = await startTeam()
  const ask = await coder.consult(security)

  const results = await Promise.allSettled([security, olga, admin].map((one) => one.answer(ask, one.name)))

  const [winner, ...others] = results.flatMap(({ value }) => value ?? [])
  expect(others).toEqual([])
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['CONFLICT', 'CONFLICT'])
  expect(await coder.ask(ask)).toMatchObject({ answer: winner.answer, answeredBy: { name: winner.answer } })
  expect(await reasonsOf(coder)).toEqual(['ANSWER'])
})

test('only the addressee or an operator answers, and a bystander cannot tell that the ask exists', async () => {
  const { admin, coder, security, tester } = await startTeam()
  const viewer = await admin.person('Vera', 'VIEWER')
  const stranger = await admin.workspace('elsewhere')
  const ask = await coder.consult(security)

  for (const one of [coder, viewer]) expect((await refusal(one.answer(ask))).code).toBe('FORBIDDEN')
  for (const one of [tester, stranger]) {
    expect((await refusal(one.answer(ask))).code).toBe('NOT_FOUND')
    expect((await refusal(one.mutate('cancelAsk', { askId: ask.id }))).code).toBe('NOT_FOUND')
    expect(await one.ask(ask)).toBeNull()
    expect(await listAsks(one)).toEqual([])
  }
  expect((await refusal(viewer.consult(coder))).code).toBe('FORBIDDEN')
  expect(await statusOf(viewer, ask)).toBe('OPEN')
})

test('bad input is refused whole, naming its cause', async () => {
  const { admin, architect, coder, security, tester } = await startTeam()
  const viewer = await admin.person('Vera', 'VIEWER')
  const ask = await coder.consult(security)
  const closed = await architect.close(await architect.delegate(coder), 'ABANDONED')
  const active = await architect.delegate(coder)
  const foreign = await architect.delegate(security)
  await admin.mutate('retireAgent', { name: 'Tester' })
  const cursor = await admin.cursor()
  const consulting = (input) => () => coder.consult(security, 'Well?', input)

  for (const [call, code, cause] of [
    [() => coder.consult({ name: 'Securty' }), 'NOT_FOUND', '"Security"'],
    [() => coder.consult(tester), 'INVALID_INPUT', 'retired'],
    [() => coder.consult(viewer), 'INVALID_INPUT', 'viewer'],
    [() => coder.consult(security, ' ?! '), 'INVALID_INPUT', 'no letter or digit'],
    [() => coder.consult(security, 'x'.repeat(2 ** 20 + 1)), 'TOO_LARGE', 'question'],
    [() => escalate(coder, 'x'.repeat(2 ** 20 + 1)), 'TOO_LARGE', 'conflict'],
    [consulting({ ask: { expireAfterSeconds: 0 } }), 'INVALID_INPUT', 'expireAfterSeconds'],
    [consulting({ ask: { expireAfterSeconds: 1e300 } }), 'INVALID_INPUT', 'expireAfterSeconds'],
    [consulting({ ask: { escalateAfterSeconds: -1 } }), 'INVALID_INPUT', 'escalateAfterSeconds'],
    [consulting({ ask: { causedBy: 'ask_none' } }), 'NOT_FOUND', 'ask_none'],
    [consulting({ ask: { causedBy: ask.id } }), 'INVALID_INPUT', 'an ask that was put to you'],
    [consulting({ threadId: closed.id }), 'THREAD_CLOSED', 'ABANDONED'],
    [consulting({ threadId: foreign.id }), 'NOT_FOUND', 'thread'],
    [consulting({ threadId: active.id, attempt: 2 }), 'CONFLICT', 'attempt'],
    [() => security.answer(ask, 'Yes', { confidence: 2 }), 'INVALID_INPUT', 'confidence'],
    [() => security.answer(ask, 'Yes', { decision: 'APPROVED' }), 'INVALID_INPUT', 'not an approval'],
  ]) {
    expect(await refusal(call())).toMatchObject({ code, message: expect.stringContaining(cause) })
  }
  expect(await admin.events({}, cursor)).toEqual([])
})

test('a consultation and its answer, each sent twice with a key, happen once', async () => {
  const { admin, coder, security } = await startTeam()
  const ask = await coder.consult(security, 'Well?', { idempotencyKey: 'q' })
  await security.answer(ask, 'Yes', { idempotencyKey: 'a' })

  expect(await coder.consult(security, 'Well?', { idempotencyKey: 'q' })).toMatchObject({ id: ask.id, answer: 'Yes' })
  expect(await security.answer(ask, 'Yes', { idempotencyKey: 'a' })).toMatchObject({ status: 'ANSWERED' })
  expect(await listAsks(admin)).toEqual([ask.id])
  expect(await countEvents(admin, 'ASK_RESOLVED')).toBe(1)
})

test("answering a thread's question with the answer mutation sends an ANSWER in the thread", async () => {
  const { architect, coder } = await startTeam()
  const thread = await architect.delegate(coder)
  const ask = await question(coder, thread)

  await architect.answer(ask, 'Left', { confidence: 0, sources: ['the map'] })

  expect(await coder.ask(ask, 'answer confidence sources')).toEqual({
    answer: 'Left',
    confidence: 0,
    sources: ['the map'],
  })
  expect((await coder.thread(thread, 'messages { nodes { type content } }')).messages.nodes.at(-1)).toEqual({
    type: 'ANSWER',
    content: 'Left',
  })
})

test('a consultation about a thread gives its addressee no access to the thread', async () => {
  const { architect, coder, security } = await startTeam()
  const thread = await architect.delegate(coder)
  const ask = await coder.consult(security, 'Well?', { threadId: thread.id })

  expect(await coder.ask(ask, 'thread { id }')).toEqual({ thread: { id: thread.id } })
  expect(await security.ask(ask, 'thread { id }')).toEqual({ thread: null })
})

test('a withdrawn ask leaves the inbox, and an addressee that had taken it up is told', async () => {
  const { admin, coder, security, tester } = await startTeam()
  const unseen = await coder.consult(security)
  const seen = await coder.consult(tester)
  await emptyInbox(tester)

  for (const { id } of [unseen, seen, seen])
    expect(await coder.mutate('cancelAsk', { askId: id }, 'ask { status }')).toEqual({ ask: { status: 'CANCELLED' } })

  expect(await reasonsOf(security)).toEqual([])
  expect(await reasonsOf(tester)).toEqual(['UNANSWERED'])
  expect(await countEvents(admin, 'ASK_RESOLVED')).toBe(2)
  expect(await refusal(tester.answer(seen))).toMatchObject({ code: 'CONFLICT', status: 'CANCELLED' })
})

test('an operator may cancel an ask, its addressee may not, and nobody cancels an answered one', async () => {
  const { coder, security, olga } = await startTeam()
  const open = await coder.consult(security)
  expect((await refusal(security.mutate('cancelAsk', { askId: open.id }))).code).toBe('FORBIDDEN')
  await olga.mutate('cancelAsk', { askId: open.id })
  expect(await reasonsOf(coder)).toEqual(['UNANSWERED'])

  const answered = await security.answer(await coder.consult(security))
  expect(await refusal(coder.mutate('cancelAsk', { askId: answered.id }))).toMatchObject({
    code: 'CONFLICT',
    status: 'ANSWERED',
  })
})

test('retiring an agent cancels the asks to it and from it', async () => {
  const { admin, coder, security, tester } = await startTeam()
  const asks = [await coder.consult(security), await security.consult(tester)]
  await admin.mutate('retireAgent', { name: 'Security' })

  expect(await listAsks(admin, { status: ['CANCELLED'] })).toEqual(asks.map(({ id }) => id))
  expect(await reasonsOf(coder)).toEqual(['UNANSWERED'])
})

test('closing a thread cancels the consultations about it, and each of their ends is told once', async () => {
  const { admin, architect, coder, security, tester, olga } = await startTeam()
  const thread = await architect.delegate(coder)
  await coder.consult(security, 'Well?', { threadId: thread.id })
  await olga.consult(tester, 'Well?', { threadId: thread.id })

  await architect.close(thread, 'ABANDONED')

  expect(await listAsks(admin, { status: ['CANCELLED'] })).toHaveLength(2)
  expect(await reasonsOf(coder)).toEqual(['CLOSING'])
  for (const one of [security, tester, olga]) expect(await reasonsOf(one), one.name).toEqual(['UNANSWERED'])
})

test("a parent is told when an operator's restart of its thread cancels its consultation", async () => {
  const { architect, coder, security, olga } = await startTeam()
  const thread = await architect.delegate(coder)
  await architect.consult(security, 'Well?', { threadId: thread.id })
  await coder.consult(security, 'Well?', { threadId: thread.id })

  await olga.mutate('restartThread', { threadId: thread.id })

  expect(await reasonsOf(architect)).toEqual(['UNANSWERED'])
  expect(await reasonsOf(coder)).toEqual(['DELEGATION'])
})

test('an escalation is URGENT and goes to the dispatcher, whoever it names and whatever priority it gives', async () => {
  const { architect, coder, security, olga, configure } = await startTeam()
  await configure({ dispatcher: 'Architect' })
  const expected = { status: 'OPEN', priority: 'URGENT', to: { name: 'Architect' } }

  expect(await escalate(coder, 'Tabs or spaces')).toMatchObject({
    ...expected,
    type: 'ESCALATION',
    question: 'Tabs or spaces',
  })
  expect(await coder.consult(security, 'Well?', { type: 'ESCALATION', ask: { priority: 'LOW' } })).toMatchObject(
    expected,
  )

  expect(await reasonsOf(architect)).toEqual(['ASK', 'ASK'])
  expect(await reasonsOf(security)).toEqual([])
  expect(await reasonsOf(olga)).toEqual([])
})

test('an escalation goes to people when there is no dispatcher, it is the dispatcher that escalates, or it has retired', async () => {
  const { admin, architect, coder, olga, configure } = await startTeam()
  const toPeople = { status: 'ESCALATED', priority: 'URGENT', to: null }

  expect(await escalate(coder)).toMatchObject(toPeople)
  await configure({ dispatcher: 'Architect' })
  expect(await escalate(architect)).toMatchObject(toPeople)
  expect(await reasonsOf(olga)).toEqual(['ESCALATION', 'ESCALATION'])
  await admin.mutate('retireAgent', { name: 'Architect' })
  expect(await escalate(coder)).toMatchObject(toPeople)
})

test('the log of asks can be filtered and paged, and shows an agent only its own', async () => {
  const { admin, architect, coder, security, tester } = await startTeam()
  const thread = await architect.delegate(coder, 'Build it', {}, { run: 'login' })
  const { id: asked } = await question(coder, thread)
  const { id: relayed } = await architect.consult(security, 'Well?', { type: 'DEPENDENCY', ask: { causedBy: asked } })
  const { id: review } = await coder.consult(tester, 'Well?', { type: 'REVIEW', threadId: thread.id })
  const { id: toPeople } = await tester.consult(null)
  await tester.answer({ id: review })

  for (const [filter, ids] of [
    [{}, [asked, relayed, review, toPeople]],
    [{ status: ['ANSWERED', 'ESCALATED'] }, [review, toPeople]],
    [{ from: ' coder ' }, [asked, review]],
    [{ to: 'Security' }, [relayed]],
    [{ needsPerson: true }, [toPeople]],
    [{ needsPerson: false }, [asked, relayed, review]],
    [{ kind: 'QUESTION' }, [asked]],
    [{ kind: 'CONSULTATION', from: 'Coder' }, [review]],
    [{ type: 'DEPENDENCY' }, [relayed]],
    [{ run: 'login' }, [asked, relayed, review]],
    [{ run: 'another' }, []],
    [{ threadId: thread.id, status: ['OPEN'] }, [asked]],
    [{ causedBy: asked }, [relayed]],
  ]) {
    expect(await listAsks(admin, filter), JSON.stringify(filter)).toEqual(ids)
  }
  expect(await listAsks(architect)).toEqual([asked, relayed])
  expect(await security.ask({ id: relayed }, 'causedBy { id }')).toEqual({ causedBy: null })
  expect((await refusal(listAsks(admin, { to: 'Securty' }))).code).toBe('NOT_FOUND')

  const page =
    'query ($after: String) { asks(first: 3, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }'
  const { pageInfo } = (await admin.query(page)).asks
  expect(pageInfo.hasNextPage).toBe(true)
  expect((await admin.query(page, { after: pageInfo.endCursor })).asks.nodes).toEqual([{ id: toPeople }])
})
