import { expect, test } from 'vitest'
import { escalate, listAsks, MINUTE, question, startGroup, startTeam } from '../support/asks.js'
import { refusal } from '../support/client.js'

const because = ({ id }, more = {}) => ({ ask: { causedBy: id, ...more } })

test('consulting oneself is a loop', async () => {
  const { coder } = await startTeam()
  expect(await refusal(coder.consult(coder))).toMatchObject({ code: 'CONSULTATION_LOOP', cycle: ['Coder', 'Coder'] })
})

test('A→B→C passes, and going back to A or B is a loop that names its cycle', async () => {
  const { architect, coder, tester } = await startTeam()
  const first = await architect.consult(coder)
  expect(await refusal(coder.consult(architect, 'Well?', because(first)))).toMatchObject({
    code: 'CONSULTATION_LOOP',
    cycle: ['Architect', 'Coder', 'Architect'],
    retryable: false,
    message: expect.stringContaining('Architect → Coder → Architect'),
  })

  const second = await coder.consult(tester, 'Well?', because(first))
  expect(await coder.ask(second, 'status causedBy { id }')).toEqual({ status: 'OPEN', causedBy: { id: first.id } })
  for (const [to, cycle] of [
    [architect, ['Architect', 'Coder', 'Tester', 'Architect']],
    [coder, ['Coder', 'Tester', 'Coder']],
  ]) {
    expect(await refusal(tester.consult(to, 'Well?', because(second)))).toMatchObject({
      code: 'CONSULTATION_LOOP',
      cycle,
    })
  }
})

test('a loop is found along a long chain of asks that do not block, also after a restart', async () => {
  const { parley, admin } = await startTeam()
  const names = Array.from({ length: 25 }, (_, i) => `Tier ${i}`)
  const tiers = await admin.agents(...names)
  let last = { id: undefined }
  for (let i = 1; i < tiers.length; i++)
    last = await tiers[i - 1].consult(tiers[i], 'Well?', because(last, { blocking: false }))
  await parley.restart()

  expect(await refusal(tiers.at(-1).consult(tiers[0], 'Well?', because(last, { blocking: false })))).toMatchObject({
    code: 'CONSULTATION_LOOP',
    cycle: [...names, names[0]],
  })
})

test("a child's question is a link in a chain: the parent cannot pass it back to the child", async () => {
  const { architect, coder } = await startTeam()
  const ask = await question(coder, await architect.delegate(coder))

  expect(await refusal(architect.consult(coder, 'Well?', because(ask)))).toMatchObject({
    code: 'CONSULTATION_LOOP',
    cycle: ['Coder', 'Architect', 'Coder'],
  })
})

test('an escalation back up the chain passes, and blocks no later ask', async () => {
  const { architect, coder, tester, configure } = await startTeam()
  await configure({ dispatcher: 'Architect' })
  const thread = await architect.delegate(tester)
  const second = await coder.consult(tester, 'Well?', because(await architect.consult(coder)))

  expect(await escalate(tester, 'We disagree', because(second))).toMatchObject({ to: { name: 'Architect' } })
  expect((await tester.send(thread, 'ESCALATION', 'I am stuck', because(second))).ask.status).toBe('ESCALATED')
  expect((await architect.consult(tester)).status).toBe('OPEN')
})

test('a blocking ask that would close a cycle is a deadlock, and passes once the ask that it names is answered', async () => {
  const { architect, coder, tester } = await startTeam()
  const first = await architect.consult(coder)
  expect(await refusal(coder.consult(architect))).toMatchObject({
    code: 'DEADLOCK',
    cycle: ['Architect', 'Coder', 'Architect'],
    askId: first.id,
  })

  const second = await coder.consult(tester)
  expect(await refusal(tester.consult(architect))).toMatchObject({
    code: 'DEADLOCK',
    cycle: ['Architect', 'Coder', 'Tester', 'Architect'],
    askId: second.id,
    message: expect.stringContaining(`Answer ${second.id} first`),
  })
  await tester.answer(second)
  expect((await tester.consult(architect)).status).toBe('OPEN')
})

test('two paths to the same agent are no cycle', async () => {
  const { admin, architect, coder, tester, security } = await startTeam()
  for (const [from, to] of [
    [coder, security],
    [tester, security],
    [architect, coder],
    [architect, tester],
    [architect, security],
  ])
    await from.consult(to)

  expect(await listAsks(admin, { status: ['OPEN'] })).toHaveLength(5)
})

test('questions and errors in threads are edges too', async () => {
  const { architect, coder, tester } = await startTeam()
  const outer = await architect.delegate(coder)
  const inner = await coder.delegate(tester, 'Test it', {}, { outerThreadId: outer.id })
  const error = (await tester.send(inner, 'ERROR', 'No fixtures')).ask
  const asked = await question(coder, outer)
  expect(await refusal(architect.consult(tester))).toMatchObject({
    code: 'DEADLOCK',
    cycle: ['Tester', 'Coder', 'Architect', 'Tester'],
    askId: asked.id,
  })

  await coder.answer(error)
  await architect.answer(asked)
  await architect.consult(coder)
  expect((await refusal(question(coder, outer))).cycle).toEqual(['Architect', 'Coder', 'Architect'])
  expect(await coder.thread(outer, 'questionCount messageCount')).toEqual({ questionCount: 1, messageCount: 3 })
})

test('two agents in a conversation cannot wait on each other', async () => {
  const { architect, coder } = await startTeam()
  const talk = await startGroup(architect, [coder])
  await question(architect, talk, 'Who goes first?')

  expect((await refusal(question(coder, talk, 'Do you?'))).code).toBe('DEADLOCK')
})

test('of two crossing asks sent at once, exactly one is refused', async () => {
  const { admin, architect, coder } = await startTeam()
  const thread = await architect.delegate(coder, 'Build it', { maxQuestions: 100 })

  for (let round = 0; round < 12; round++) {
    const sends = [
      () => architect.consult(coder),
      () => (round % 4 < 2 ? coder.consult(architect) : question(coder, thread)),
    ]
    const results = await Promise.allSettled((round % 2 ? sends : sends.toReversed()).map((send) => send()))
    expect(results.map(({ reason }) => reason?.code ?? 'accepted').sort()).toEqual(['DEADLOCK', 'accepted'])
    await admin.answer(results.find(({ value }) => value).value)
  }
})

test('of a ring of asks sent at once, exactly one is refused', async () => {
  const { architect, coder, tester, security } = await startTeam()
  const ring = [architect, coder, tester, security]

  const results = await Promise.allSettled(ring.map((from, i) => from.consult(ring[(i + 1) % ring.length])))

  expect(results.flatMap(({ reason }) => (reason ? [[reason.code, reason.cycle.length]] : []))).toEqual([
    ['DEADLOCK', 5],
  ])
})

test('an ask that says so, is LOW, or comes from a concurrent agent or a person does not block', async () => {
  const { admin, architect, coder, tester, olga } = await startTeam()
  const server = await admin.agent('Server', { concurrent: true })

  for (const [from, ask] of [
    [coder, { blocking: false }],
    [tester, { priority: 'LOW' }],
    [server, {}],
    [olga, {}],
  ]) {
    expect((await from.consult(architect, 'Before?', { ask })).blocking).toBe(false)
    expect((await architect.consult(from)).blocking).toBe(true)
    expect((await from.consult(architect, 'After?', { ask })).blocking).toBe(false)
  }
  for (const [from, priority] of [
    [tester, 'LOW'],
    [server, 'MEDIUM'],
  ])
    expect((await refusal(from.consult(architect, 'Well?', { ask: { priority, blocking: true } }))).code).toBe(
      'DEADLOCK',
    )
})

test('an approval and an ask to a person are no edges', async () => {
  const { architect, coder, olga } = await startTeam()
  await question(coder, await architect.delegate(coder), 'May I deploy?', { needsApproval: true })
  await coder.consult(olga)

  expect((await architect.consult(coder)).blocking).toBe(true)
  expect((await olga.consult(coder, 'Well?', { ask: { blocking: true } })).blocking).toBe(true)
})

test('an edge outlasts a restart and its escalation, and goes with its expiry', async () => {
  const { parley, architect, coder, goTo } = await startTeam()
  await architect.consult(coder)
  await parley.restart()
  await goTo(2 * MINUTE)
  expect((await refusal(coder.consult(architect))).code).toBe('DEADLOCK')

  await goTo(30 * MINUTE)
  expect((await coder.consult(architect)).status).toBe('OPEN')
})
