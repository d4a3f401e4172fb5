import { expect, test } from 'vitest'
import { converse } from '../support/conversations.js'
import { startDelegation } from '../support/delegation.js'
import { startParley } from '../support/parley.js'
import { passing, standing, startAttempt, why, worker } from '../support/workers.js'

test('a task behind a live worker has no idle clock, and gets one when the last worker goes', async () => {
  const { admin, architect, coder, clock } = await startDelegation()
  const early = await architect.delegate(coder, 'Early', { idleTimeoutSeconds: 100 })
  expect(await why(admin, early)).toContain('No worker is connected for Coder.')
  const a = worker(coder, 'a')
  await a.take()
  const late = await architect.delegate(coder, 'Late', { idleTimeoutSeconds: 100 })
  await passing(clock, 200, a)

  for (const [i, thread] of [early, late].entries()) {
    expect(await admin.thread(thread, 'state stalledAt queuePosition')).toEqual({
      state: 'QUEUED',
      stalledAt: null,
      queuePosition: i + 1,
    })
    expect(await why(admin, thread)).toContain(`It is number ${i + 1} in the queue of Coder, which has 1 worker.`)
  }
  await a.beat({ leaving: true })
  await clock.advance(99)
  expect(await admin.thread(late, 'status stalledAt')).toEqual({ status: 'ACTIVE', stalledAt: expect.any(String) })
  await clock.advance(1)
  expect((await admin.thread(late)).status).toBe('TIMEOUT')
})

test('heartbeats are no activity: a silent attempt times out, and its worker is stopped', async () => {
  const { admin, clock, thread, a } = await startAttempt({ idleTimeoutSeconds: 30 })
  await passing(clock, 30, a)
  expect(await standing(admin, thread)).toEqual(['ENDED', '1 a TIMEOUT'])
  expect((await a.beat()).stops).toMatchObject([{ reason: 'CLOSED' }])
})

test.each(['stopped', 'asleep'])(
  'time in which the server was %s counts against no lease and no idle clock',
  async (how) => {
    const { parley, admin, clock, thread, a } = await startAttempt({ idleTimeoutSeconds: 100 })
    await passing(clock, 60, a)
    if (how === 'stopped') await parley.restart(() => clock.advance(8 * 3600))
    else await Object.assign(clock, { steady: true }).advance(8 * 3600)
    await Object.assign(clock, { steady: false }).advance(1)

    await passing(clock, 38, a)
    expect(await standing(admin, thread)).toEqual(['RUNNING', '1 a null'])
    await passing(clock, 1, a)
    expect(await standing(admin, thread)).toEqual(['ENDED', '1 a TIMEOUT'])
  },
)

test('a server that keeps stopping for a moment still notices a dead worker, and keeps a live one', async () => {
  const { parley, admin, architect, coder, clock, thread, b } = await startAttempt()
  const other = await architect.delegate(coder)
  await b.take()
  const states = []
  for (let round = 0; round < 4; round++) {
    await passing(clock, 4, b)
    states.push((await standing(admin, thread)).join())
    await parley.restart(() => clock.advance(5))
    await clock.advance(0.25)
  }
  expect(states).toEqual([...Array(3).fill('RUNNING,1 a null'), 'QUEUED,1 a LOST'])
  expect(await standing(admin, other)).toEqual(['RUNNING', '1 b null'])
})

async function twoFullAgents() {
  const { admin } = await startParley()
  const [lead, helper] = await admin.agents('Lead', 'Helper')
  return { admin, lead, helper, leads: worker(lead, 'l'), helpers: worker(helper, 'h') }
}

test('in a chain, a waiting turn lends its place to the work that holds it up, and to nothing else', async () => {
  const { admin, lead, helper, leads, helpers } = await twoFullAgents()
  await admin.delegate(lead, 'Top')
  await admin.delegate(lead, 'Unrelated')
  const top = await leads.take()
  await top.me.delegate(helper, 'Middle')
  const middle = await helpers.take()
  expect(await leads.claim({ first: 0 })).toEqual([])
  for (const content of ['Back', 'Back too']) await middle.me.delegate(lead, content)

  const back = await leads.claim({ first: 0 })
  expect([back.map(({ message }) => message.content), await leads.claim({ first: 0 })]).toEqual([['Back'], []])
  await leads.finish(back[0], { reply: 'Done' })
  expect((await leads.take({ first: 0 })).message.content).toBe('Back too')
})

test('in a ring of full workers, each of which waits for the other, one lends its place', async () => {
  const { admin, lead, helper, leads, helpers } = await twoFullAgents()
  for (const agent of [lead, helper]) await admin.delegate(agent)
  const [first, second] = [await leads.take(), await helpers.take()]
  await first.me.delegate(helper, 'For Helper')
  expect(await helpers.claim({ first: 0 })).toEqual([])
  const waiting = leads.take({ first: 0, waitSeconds: 30 })
  await second.me.delegate(lead, 'For Lead')
  expect((await waiting).message.content).toBe('For Lead')
})

test('a question in a conversation holds its asker up too', async () => {
  const { admin, lead, helper, leads, helpers } = await twoFullAgents()
  await admin.delegate(lead)
  const task = await leads.take()
  const talk = await converse(admin, [helper, lead])
  const hello = await helpers.take()
  await task.me.delegate(helper)
  await hello.me.send(talk, 'QUESTION', 'Which?', { to: 'Lead' })
  expect((await leads.take({ first: 0 })).thread.id).toBe(talk.id)
})

async function twoHolders(other = {}) {
  const { admin, clock } = await startParley()
  const busy = await admin.agent('Busy', { capabilities: [{ name: 'code' }] })
  const free = await admin.agent('Free', { capabilities: [{ name: 'code', ...other }] })
  const byCapability = (content) => admin.delegate(null, content, { capability: 'code' })
  return { admin, clock, busy, free, byCapability }
}

test('a task given by capability moves to a holder that is free, with its guidance, and one given by name stays', async () => {
  const { admin, busy, free, byCapability } = await twoHolders()
  const [slow, quick] = [worker(busy, 'slow'), worker(free, 'quick')]
  await admin.delegate(busy, 'Long')
  await slow.take()
  await admin.delegate(busy, 'Named', { capability: 'code' })
  const behind = await byCapability('Behind')
  await admin.send(behind, 'CHAT', 'Hurry')
  expect(behind.child.name).toBe('Busy')

  const turns = await quick.claim({ first: 5 })
  expect(turns.map(({ message }) => message.content)).toEqual(['Behind'])
  expect(await turns[0].me.thread(behind, 'child { name } attempt guidance { content }')).toEqual({
    child: { name: 'Free' },
    attempt: 1,
    guidance: [{ content: 'Hurry' }],
  })
  expect([await busy.thread(behind), (await busy.inbox()).length]).toEqual([null, 1])
})

test('a task stays with a holder that may have read it, and does not move to one with another schema', async () => {
  const reading = await twoHolders()
  await reading.busy.inbox()
  await reading.byCapability('Mine')
  await reading.busy.inbox()
  await reading.clock.advance(80)
  expect(await worker(reading.free, 'a').claim()).toEqual([])

  const strict = await twoHolders({ inputSchema: { type: 'object', required: ['repo'] } })
  await strict.byCapability('No repo')
  expect(await worker(strict.free, 'a').claim()).toEqual([])
})

test('chat that keeps ending its workers goes to people, and the conversation goes on', async () => {
  const { admin, clock, services } = await startParley()
  const coder = await admin.agent('Coder')
  const talk = await converse(admin, [coder], 'Poison')
  await admin.send(talk, 'CHAT', 'Next')
  const given = []
  for (const name of 'abcd') {
    given.push((await worker(coder, name).take()).message.content)
    if (name !== 'd') await clock.advance(15)
  }
  expect(given).toEqual(['Poison', 'Poison', 'Poison', 'Next'])
  expect((await admin.inbox()).map(({ reason }) => reason)).toEqual(['UNDELIVERABLE'])
  const givenUp = await services.find('InboxItem', { where: { undeliverableAt: { not: null } } })
  expect(givenUp.map(({ workerId }) => workerId)).toEqual([null])
  expect(await standing(admin, talk)).toEqual([null])
})

test("a kept conversation stays with its worker, and a person's chat is stored as the answer that a turn waits for", async () => {
  const { admin } = await startParley()
  const coder = await admin.agent('Coder')
  const [a, b] = [worker(coder, 'a'), worker(coder, 'b')]
  const talk = await converse(admin, [coder])
  const turn = await a.take()
  const { ask } = await turn.me.send(talk, 'QUESTION', 'Where?')
  await admin.send(talk, 'CHAT', 'Staging')
  expect(await admin.ask(ask)).toMatchObject({ status: 'ANSWERED', answer: 'Staging', answeredBy: { name: 'admin' } })
  expect((await a.finish(turn, { reply: 'Done', keep: true })).kept).toBe(true)

  await admin.send(talk, 'CHAT', 'More')
  expect(await b.claim()).toEqual([])
  await a.finish(turn)
  expect((await b.take()).message.content).toBe('More')
})

test('a consultation and a notice each go to one worker, and to the next when that one has gone', async () => {
  const { architect, coder, clock, thread, a, b, turn } = await startAttempt()
  const wants = { first: 0, consultations: 1, notices: true }
  await a.claim(wants)
  const ask = await architect.consult(coder, 'Well?', { ask: { blocking: false } })
  await turn.me.send(thread, 'QUESTION', 'Which?')
  await architect.send(thread, 'ANSWER', 'That')
  expect([(await a.take(wants)).ask.id, a.notices.length]).toEqual([ask.id, 1])
  expect([await b.claim(wants), b.notices]).toEqual([[], []])
  await passing(clock, 15, b)

  await b.finish(await b.take(wants), { reply: 'Fine', confidence: 0.5 })
  expect(b.notices).toMatchObject([{ reason: 'ANSWER' }])
  expect(await architect.ask(ask, 'answer confidence')).toEqual({ answer: 'Fine', confidence: 0.5 })
})

test('the worker that has waited longest gets a new task in the commit that stores it', async () => {
  const { admin, clock } = await startParley()
  const coder = await admin.agent('Coder')
  const taken = []
  for (const [name, first, waitSeconds] of [
    ['full', 0, 37],
    ['a', 1, 38],
    ['b', 1, 39],
  ]) {
    taken.push(worker(coder, name).take({ first, waitSeconds }))
    await expect.poll(() => clock.hasTimerIn(waitSeconds)).toBe(true)
  }
  const thread = await admin.delegate(coder, 'First')
  expect((await taken[1]).message.content).toBe('First')
  const events = await admin.events({ threadId: thread.id })
  expect(events.map(({ kind }) => kind)).toEqual(['THREAD_CREATED', 'MESSAGE_SENT', 'ATTEMPT_STARTED'])
  // A cursor ends with the mark of its commit.
  expect(new Set(events.map(({ cursor }) => cursor.split('.')[1])).size).toBe(1)

  await admin.delegate(coder, 'Second')
  expect((await taken[2]).message.content).toBe('Second')
  await clock.advance(37)
  await taken[0].catch(() => {})
})

test('a worker is stopped when its consultation ends, even if its agent has acknowledged that', async () => {
  const { admin } = await startParley()
  const [asker, expert] = await admin.agents('Asker', 'Expert')
  const one = worker(expert, 'one')
  await one.claim({ consultations: 1 })
  const { id } = await asker.consult(expert, 'Well?')
  const { attemptId } = await one.take({ consultations: 1 })
  await expert.mutate('acknowledgeAbout', { ids: [id] })
  await asker.mutate('cancelAsk', { askId: id })
  expect((await one.beat()).stops).toEqual([{ attemptId, reason: 'RESOLVED' }])
})
