import { expect, test, vi } from 'vitest'
import { NotApprovedError, StageFailedError, ThreadFailedError } from '../../src/client/index.js'
import { aborted, hosted, latch, sdk, team, transcript } from '../support/sdk.js'

const openAsks = async (admin) =>
  (await admin.query('{ asks(filter: { status: [OPEN, ESCALATED] }) { nodes { id question causedBy { id } } } }')).asks
    .nodes

async function nextAsk(admin, question) {
  await expect.poll(async () => (await openAsks(admin)).map((ask) => ask.question)).toContain(question)
  return (await openAsks(admin)).find((ask) => ask.question === question)
}

test('a parent answers through onQuestion, gets the result, and leaves nothing in either inbox', async () => {
  const { architect, coder } = await team()
  await hosted(
    coder,
    () => async (task) => `Built with ${(await task.ask('Which?', { choices: ['SSO', 'LDAP'] })).answer}`,
  )
  const onQuestion = ({ choices }) => ({ answer: choices[0], confidence: 0.9 })
  const delegation = await sdk(architect).delegate({ child: 'Dir-Code', content: 'Login', onQuestion })

  expect(await delegation.result()).toBe('Built with SSO')
  expect([await architect.inbox(), await coder.inbox()]).toEqual([[], []])
})

test('a parent can iterate over the events instead, and answer from the loop', async () => {
  const { architect, coder } = await team()
  await hosted(coder, () => async (task) => (await task.ask('Which?')).answer)
  const parent = sdk(architect)
  const seen = []
  for await (const { kind, message } of await parent.delegate({ child: 'Dir-Code', content: 'Login' })) {
    seen.push(message?.type ?? kind)
    if (message?.type === 'QUESTION') await parent.answer(message.ask, 'SSO')
  }
  expect(seen).toEqual([
    'THREAD_CREATED',
    'DELEGATION',
    'ATTEMPT_STARTED',
    'QUESTION',
    'ANSWER',
    'ASK_RESOLVED',
    'COMPLETION',
    'THREAD_CLOSED',
  ])
})

test('a failure and a refusal are typed errors', async () => {
  const { architect, coder } = await team()
  await hosted(coder, () => (task) => task.fail('No disk'))
  const parent = sdk(architect)
  const error = await (await parent.delegate({ child: 'Dir-Code', content: 'Login' })).result().catch((error) => error)

  expect(error).toBeInstanceOf(ThreadFailedError)
  expect(error).toMatchObject({
    message: 'The task for Dir-Code ended as FAILED: No disk',
    thread: { status: 'FAILED' },
  })
  await expect(parent.delegate({ child: 'Dir-Cod', content: 'Login' })).rejects.toMatchObject({
    code: 'NOT_FOUND',
    retryable: false,
    details: { nearest: expect.arrayContaining(['Dir-Code']) },
  })
})

test('writes that are not awaited keep their order, and statuses that pile up share requests', async () => {
  const { parley, architect, coder } = await team()
  const thread = await architect.delegate(coder)
  const work = sdk(coder).work(thread.id)
  const steps = Array.from({ length: 250 }, (_, i) => `step ${i}`)
  for (const step of steps) work.status(step, { progress: 33.3 })
  await work.complete('Done')

  expect((await transcript(architect, thread)).slice(1)).toEqual([
    ...steps.map((step) => `Dir-Code STATUS ${step}`),
    'Dir-Code COMPLETION Done',
  ])
  expect(parley.logs.filter(({ operation }) => operation === 'sendMessages')).toHaveLength(2)
})

test('a question passed up a tier is tied to its cause and its run, and is withdrawn if a person answers first', async () => {
  const { admin, architect, coder, expert } = await team()
  await hosted(expert, () => async (task) => (await task.ask('Which database?')).answer)
  await hosted(coder, () => async (task) => {
    const onQuestion = async ({ question }, me) => (await me.ask(`Expert asks: ${question}`)).answer
    return (await task.delegate({ child: 'Expert', content: 'Schema', onQuestion })).result()
  })
  const delegation = await sdk(architect).delegate({ child: 'Dir-Code', content: 'Login', run: 'r1' })

  const relayed = await nextAsk(admin, 'Expert asks: Which database?')
  const original = await nextAsk(admin, 'Which database?')
  expect(relayed.causedBy).toEqual({ id: original.id })
  await admin.answer(original, 'SQLite')
  expect(await delegation.result()).toBe('SQLite')
  expect((await admin.ask(relayed)).status).toBe('CANCELLED')
  expect((await admin.thread(delegation, 'subThreads { nodes { run { key } } }')).subThreads.nodes).toEqual([
    { run: { key: 'r1' } },
  ])
})

test('consulting back from a consultation is refused as a loop, with no causedBy written by hand', async () => {
  const { architect, expert } = await team()
  const onConsultation = (_ask, me) =>
    me.consult('Architect', 'And you?').catch(({ code, details }) => `${code} ${details.cycle}`)
  await hosted(expert, () => () => {}, { onConsultation })

  expect((await sdk(architect).consult('Expert', 'Safe?')).answer).toBe('CONSULTATION_LOOP Architect,Expert,Architect')
  expect(await architect.inbox()).toEqual([])
})

test('a broadcast resolves when each ask has ended, and one that expired has no answer', async () => {
  const { parley, admin, architect, coder } = await team()
  await hosted(coder, () => () => {}, { onConsultation: () => 'Fine' })
  const asking = sdk(architect).broadcast(['Dir-Code', 'Expert'], 'Review?', { defaultAnswer: 'Ship it' })
  await expect.poll(async () => (await admin.events({ kinds: ['ASK_RESOLVED'] })).length).toBe(1)
  await parley.clock.advance(1800)

  expect(await asking).toMatchObject([
    { status: 'ANSWERED', answer: 'Fine' },
    { status: 'EXPIRED', answer: null, defaultAnswer: 'Ship it', proceedOnExpiry: true },
  ])
})

test('an approval resolves only on a yes, and an escalation reaches people', async () => {
  const { parley, admin, architect } = await team()
  const me = sdk(architect)
  const request = (question) => me.requestApproval(question).catch((error) => error)
  const [yes, no, never, escalated] = [
    request('Deploy?'),
    request('Drop it?'),
    request('Reboot?'),
    me.escalate('Clash'),
  ]
  await admin.answer(await nextAsk(admin, 'Deploy?'), '', { decision: 'APPROVED' })
  await admin.answer(await nextAsk(admin, 'Drop it?'), 'Too risky', { decision: 'REJECTED' })
  await admin.answer(await nextAsk(admin, 'Clash'), 'Go left')
  await nextAsk(admin, 'Reboot?')
  await parley.clock.advance(86_400)

  expect(await yes).toMatchObject({ decision: 'APPROVED' })
  expect((await no).message).toBe('The request was not approved: admin rejected it: Too risky')
  expect(await never).toBeInstanceOf(NotApprovedError)
  expect((await escalated).answer).toBe('Go left')
})

test('aborting an ask withdraws it, and aborting a wait for a result leaves the work running', async () => {
  const { admin, architect } = await team()
  const stop = new AbortController()
  const me = sdk(architect)
  const delegation = await me.delegate({ child: 'Dir-Code', content: 'Login', signal: stop.signal })
  const waits = Promise.allSettled([me.consult('Expert', 'Safe?', { signal: stop.signal }), delegation.result()])
  const ask = await nextAsk(admin, 'Safe?')
  stop.abort('enough')

  expect((await waits).map(({ reason }) => reason)).toEqual(['enough', 'enough'])
  expect([(await admin.ask(ask)).status, (await admin.thread(delegation)).status]).toEqual(['CANCELLED', 'ACTIVE'])
})

test('an onQuestion that throws fails the wait and leaves the question to people; one that hangs hides no ending', async () => {
  const { admin, architect, coder } = await team()
  const me = sdk(architect)
  const asked = latch()
  const throwing = await me.delegate({
    child: 'Dir-Code',
    content: 'A',
    onQuestion: () => Promise.reject(new Error('No idea')),
  })
  const hanging = await me.delegate({ child: 'Dir-Code', content: 'B', onQuestion: () => new Promise(asked.open) })
  const { ask } = await coder.send(throwing, 'QUESTION', 'Which?')
  await coder.send(hanging, 'QUESTION', 'Which?')
  await asked.opened
  await coder.send(hanging, 'COMPLETION', 'Guessed')

  await expect(throwing.result()).rejects.toThrow('No idea')
  expect((await admin.ask(ask)).status).toBe('OPEN')
  expect(await hanging.result()).toBe('Guessed')
})

test('a completion that is left open is sent back or accepted by onReview', async () => {
  const { architect, coder } = await team()
  await hosted(coder, () => (turn) => turn.complete(`Draft after "${turn.content}"`, { keepOpen: true }))
  const onReview = (result) => (result.includes('Shorter') ? undefined : 'Shorter')
  const delegation = await sdk(architect).delegate({ child: 'Dir-Code', content: 'Write', onReview })
  expect(await delegation.result()).toBe('Draft after "Shorter"')
})

test('a review that a person overtakes does not close the thread', async () => {
  const { admin, architect, coder } = await team()
  const [judging, overtaken] = [latch(), latch()]
  const onReview = (result) => (result === 'First' ? (judging.open(), overtaken.opened) : undefined)
  const parent = sdk(architect)
  const requests = vi.spyOn(parent.connection, 'request')
  const delegation = await parent.delegate({ child: 'Dir-Code', content: 'Write', onReview })
  await coder.send(delegation, 'COMPLETION', 'First', { keepOpen: true })
  await judging.opened
  await admin.send(delegation, 'CHAT', 'Not yet')
  requests.mockClear()
  overtaken.open()
  await expect.poll(() => requests.mock.settledResults[0]?.type).toBe('rejected')

  await coder.send(delegation, 'COMPLETION', 'Second', { keepOpen: true })
  expect(await delegation.result()).toBe('Second')
})

test('a bad status fails alone', async () => {
  const { architect, coder } = await team()
  const thread = await architect.delegate(coder)
  const work = sdk(coder).work(thread.id)
  const sent = await Promise.allSettled([
    work.status('one'),
    work.status('two', { progress: 150 }),
    work.status(undefined),
    work.status('four'),
  ])

  expect(sent.map(({ reason }) => reason?.code)).toEqual([undefined, 'INVALID_INPUT', 'INVALID_INPUT', undefined])
  expect((await transcript(architect, thread)).slice(1)).toEqual(['Dir-Code STATUS one', 'Dir-Code STATUS four'])
})

test('aborting a broadcast withdraws every ask that is still open', async () => {
  const { admin, architect } = await team()
  const stop = new AbortController()
  const me = sdk(architect)
  const follow = vi.spyOn(me.connection, 'follow')
  const asking = me.broadcast(['Dir-Code', 'Expert', 'admin'], 'Review?', { signal: stop.signal })
  await expect.poll(() => follow).toHaveBeenCalled()
  stop.abort('enough')

  await expect(asking).rejects.toBe('enough')
  expect(await openAsks(admin)).toEqual([])
})

test('a pipeline hands results on, has its questions answered, and reports a failed stage', async () => {
  const { architect, coder, expert } = await team()
  await hosted(expert, () => async (task) => `Plan ${(await task.ask('Scope?')).answer}`)
  await hosted(
    coder,
    () => (task) => (task.content === 'Break' ? task.fail('Broke') : `Built ${task.thread.priorResults[0].result}`),
  )
  const me = sdk(architect)
  const plan = await me.startStage({
    name: 'plan',
    tasks: [{ child: 'Expert', content: 'Plan' }],
    onQuestion: () => 'small',
  })
  const build = await me.startStage({ name: 'build', follows: plan, tasks: [{ child: 'Dir-Code', content: 'Build' }] })
  const last = await me.startStage({ name: 'break', follows: build, tasks: [{ child: 'Dir-Code', content: 'Break' }] })

  expect((await build.result()).map(({ result }) => result)).toEqual(['Built Plan small'])
  const error = await last.result().catch((error) => error)
  expect(error).toBeInstanceOf(StageFailedError)
  expect(error.threads).toMatchObject([{ status: 'FAILED', error: 'Broke' }])
  await plan.ended()
  expect(await architect.inbox()).toEqual([])
})

test('agents are registered, found by capability or by words, and retired', async () => {
  const { admin } = await team()
  const root = sdk(admin)
  const reviewer = await root.registerAgent('Reviewer')
  await reviewer.setCapabilities([{ name: 'review', description: 'Finds security holes' }])
  const names = async (options) => (await root.findAgents(options)).map(({ name }) => name)

  expect([await names({ capability: 'review' }), await names({ search: 'security' })]).toEqual([
    ['Reviewer'],
    ['Reviewer'],
  ])
  await root.retireAgent('Reviewer')
  expect(await names({})).toEqual(['Architect', 'Dir-Code', 'Expert'])
})

test('a draft streams to watchers, and an attachment comes back as it was sent', async () => {
  const { parley, admin, architect, coder } = await team()
  const thread = await architect.delegate(coder)
  const drafts = sdk(admin).drafts(thread.id)
  const first = drafts.next()
  await expect.poll(() => parley.services.drafts.size).toBe(1)
  const work = sdk(coder).work(thread.id)
  for (const piece of ['Hel', 'lo']) work.draft(piece)
  await work.say('Hello', { attachments: [{ name: 'a.bin', base64: 'AAH/' }] })

  expect((await first).value).toMatchObject({ delta: 'Hello', offset: 0, from: { name: 'Dir-Code' } })
  const [attachment] = (await work.history()).at(-1).attachments
  expect([...(await work.connection.download(attachment))]).toEqual([0, 1, 255])
})

test('a consultation that is cancelled stops its handler', async () => {
  const { architect, expert } = await team()
  const [started, stopped] = [latch(), latch()]
  const onConsultation = (_ask, me) => (started.open(), aborted(me.signal).catch(stopped.open))
  await hosted(expert, () => () => {}, { onConsultation })
  const ask = await architect.consult(expert)
  await started.opened
  await architect.mutate('cancelAsk', { askId: ask.id })
  expect(await stopped.opened).toMatchObject({ code: 'STOPPED', why: 'resolved' })
})

test('with wait: false an ask comes back open, and the same key with a wait finds its answer', async () => {
  const { architect, coder, expert } = await team()
  const parley = sdk(coder)
  const work = parley.work((await architect.delegate(coder)).id)
  const asks = [
    await parley.consult('Expert', 'Safe?', { wait: false, idempotencyKey: 'safe' }),
    ...(await parley.broadcast(['Expert', 'Architect'], 'Agreed?', { wait: false })),
    await work.ask('Which?', { wait: false }),
  ]
  expect(asks.map(({ status }) => status)).toEqual(['OPEN', 'OPEN', 'OPEN', 'OPEN'])
  await expert.answer(asks[0], 'Yes')
  expect((await parley.consult('Expert', 'Safe?', { idempotencyKey: 'safe' })).answer).toBe('Yes')
})

test("a workflow gives each stage's results, or the stage that failed, and can be aborted", async () => {
  const { architect, coder } = await team()
  await hosted(coder, () => async (task) => {
    if (task.content === 'break') throw new Error('It broke')
    return task.content === 'ask' ? (await task.ask('Which?')).answer : `${task.content}!`
  })
  const definition = {
    inputs: { word: {} },
    stages: {
      first: { agent: 'Dir-Code', task: '{{ inputs.word }}' },
      never: { if: false, agent: 'Dir-Code', task: 'Skip' },
      last: { needs: ['first'], agent: 'Dir-Code', task: '{{ stages.first.result }}' },
    },
  }
  const start = (word: string, options = {}) =>
    sdk(architect).startWorkflow('two', { word }, { definition, ...options })

  const answered = await start('ask', { run: 'mine', onQuestion: () => 'SSO' })
  expect([answered.key, await answered.result()]).toEqual(['mine', { first: ['SSO'], never: [], last: ['SSO!'] }])
  await expect((await start('break')).result()).rejects.toMatchObject({
    code: 'STAGE_FAILED',
    stage: { name: 'first' },
  })
  const waiting = await start('ask')
  await waiting.abort('Not needed')
  expect((await waiting.ended()).last.stage.status).toBe('CANCELLED')
})
