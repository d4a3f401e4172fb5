import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { converse, dismiss, invite } from '../support/conversations.js'
import { reasonsOf } from '../support/inbox.js'
import { startParley } from '../support/parley.js'
import { able, publish } from '../support/registry.js'

async function team(task = {}) {
  const parley = await startParley()
  const [lead, ann, bob] = await parley.admin.agents('Lead', 'Ann', 'Bob')
  const thread = await lead.delegate(ann, 'Build it', task)
  const steer = (name, input = {}, by = lead) => by.mutate(name, { threadId: thread.id, ...input })
  return { ...parley, lead, ann, bob, thread, steer }
}

test('reassigning keeps the history, cancels the open asks and shuts the old child out', async () => {
  const { admin, lead, ann, bob, thread, steer } = await team()
  const helper = await admin.agent('Helper')
  await ann.send(thread, 'STATUS', 'Started', { progress: 30 })
  const { ask } = await ann.send(thread, 'QUESTION', 'Which branch?')
  const inner = await ann.delegate(helper, 'Help me', {}, { outerThreadId: thread.id })

  await steer('reassignThread', { child: 'Bob' })

  expect(await bob.thread(thread)).toMatchObject({
    attempt: 2,
    progress: null,
    messageCount: 3,
    child: { name: 'Bob' },
    waitingOn: { name: 'Bob' },
    openQuestions: [],
  })
  expect((await lead.ask(ask)).status).toBe('CANCELLED')
  expect((await helper.thread(inner)).status).toBe('ABANDONED')
  expect(await ann.thread(thread)).toBeNull()
  expect(await refusal(ann.send(thread, 'COMPLETION'))).toMatchObject({ code: 'NOT_FOUND' })
  expect(await Promise.all([lead, ann, bob].map(reasonsOf))).toEqual([[], ['CLOSING', 'REMOVAL'], ['DELEGATION']])
  const { agents } = await admin.query('{ agents { nodes { activeThreadCount } } }')
  expect(agents.nodes.map(({ activeThreadCount }) => activeThreadCount)).toEqual([0, 0, 1, 0])
})

test("a parent hears when an operator's reassignment cancels its consultation", async () => {
  const { admin, lead, bob, thread, steer } = await team()
  const ask = await lead.consult(bob, 'Is Ann on track?', { threadId: thread.id })

  await steer('reassignThread', { child: 'Bob' }, admin)
  expect(await lead.inbox()).toMatchObject([
    { reason: 'UNANSWERED', event: { ask: { id: ask.id, status: 'CANCELLED' } } },
  ])
})

test("the new child must have the thread's capability, with a schema that its arguments fit", async () => {
  const { admin, lead, bob } = await team()
  const coder = await admin.agent('Coder', able('build'))
  const thread = await lead.delegate(coder, 'Build it', { capability: 'build', arguments: { target: 'web' } })
  const reassign = (child) => lead.mutate('reassignThread', { threadId: thread.id, child }, 'thread { attempt }')

  expect(await refusal(reassign('Bob'))).toMatchObject({ code: 'CAPABILITY_MISSING', holders: ['Coder'] })
  await publish(bob, { name: 'build', inputSchema: { required: ['platform'] } })
  expect((await refusal(reassign('Bob'))).message).toContain('platform')
  expect(await refusal(reassign('Lead'))).toMatchObject({ code: 'INVALID_INPUT' })
  await publish(bob, { name: 'build', inputSchema: { required: ['target'] } })
  expect(await reassign('Bob')).toEqual({ thread: { attempt: 2 } })
})

test('restarting delivers the task once more, and the old attempt can no longer write', async () => {
  const { lead, ann, thread, steer } = await team()
  await ann.send(thread, 'COMPLETION', 'A poor first go', { keepOpen: true })

  for (let i = 0; i < 2; i++) await steer('restartThread', { idempotencyKey: 'again' })

  expect(await ann.thread(thread)).toMatchObject({ attempt: 2, result: null, waitingOn: { name: 'Ann' } })
  expect(await Promise.all([lead, ann].map(reasonsOf))).toEqual([[], ['DELEGATION']])
  const stale = { code: 'CONFLICT', attempt: 2 }
  expect(await refusal(ann.send(thread, 'COMPLETION', 'Late', { attempt: 1 }))).toMatchObject(stale)
  expect(await refusal(ann.close(thread, 'FAILED', { attempt: 1 }))).toMatchObject(stale)
  await ann.send(thread, 'COMPLETION', 'Better', { attempt: 2 })
  expect(await lead.thread(thread)).toMatchObject({ status: 'COMPLETED', result: 'Better' })
})

test.for([
  ['reassignThread', { child: 'Bob' }],
  ['restartThread', {}],
  ['extendThread', {}],
])('%s clears a stall and starts the idle time afresh', async ([name, input]) => {
  const { clock, lead, thread, steer } = await team({ idleTimeoutSeconds: 100 })
  await clock.advance(95)
  expect(await reasonsOf(lead)).toEqual(['STALL'])

  await steer(name, input)
  expect(await reasonsOf(lead)).toEqual([])
  await clock.advance(89)
  expect(await lead.thread(thread, 'status stalledAt')).toEqual({ status: 'ACTIVE', stalledAt: null })
  await clock.advance(11)
  expect((await lead.thread(thread)).status).toBe('TIMEOUT')
})

test('extending moves the deadline, once for one key, and allows more questions', async () => {
  const { clock, lead, ann, thread, steer } = await team({ timeoutSeconds: 60, maxQuestions: 0 })
  expect(await refusal(ann.send(thread, 'QUESTION', 'May I ask?'))).toMatchObject({ code: 'QUESTION_LIMIT' })
  expect(await refusal(steer('extendThread', { seconds: -5 }))).toMatchObject({ code: 'INVALID_INPUT' })

  for (let i = 0; i < 2; i++) await steer('extendThread', { seconds: 30, maxQuestions: 1, idempotencyKey: 'more' })
  await clock.advance(89)
  expect((await ann.send(thread, 'QUESTION', 'May I ask?')).ask.status).toBe('OPEN')
  await clock.advance(1)
  expect((await lead.thread(thread)).status).toBe('TIMEOUT')
})

test('only the parent or an operator steers, and only an active delegation', async () => {
  const { admin, lead, ann, bob, thread, steer } = await team()
  const viewer = await admin.person('Vera', 'VIEWER')
  const actions = { reassignThread: { child: 'Bob' }, restartThread: {}, extendThread: { seconds: 1 } }
  const talk = await converse(lead, [ann])
  const codes = (by, more = {}) =>
    Promise.all(
      Object.entries(actions).map(
        async ([name, input]) => (await refusal(steer(name, { ...input, ...more }, by))).code,
      ),
    )

  expect(await codes(ann)).toEqual(Array(3).fill('FORBIDDEN'))
  expect(await codes(viewer)).toEqual(Array(3).fill('FORBIDDEN'))
  expect(await codes(bob)).toEqual(Array(3).fill('NOT_FOUND'))
  expect(await codes(lead, { threadId: talk.id })).toEqual(Array(3).fill('INVALID_INPUT'))
  await lead.close(thread, 'ABANDONED')
  expect(await codes(admin)).toEqual(Array(3).fill('THREAD_CLOSED'))
})

test('a parent brings a guest into a delegation, who may only chat, and each change is in the log', async () => {
  const { lead, ann, bob, thread } = await team()
  expect(await refusal(invite(ann, thread, bob))).toMatchObject({ code: 'FORBIDDEN' })

  await invite(lead, thread, bob)
  await bob.send(thread, 'CHAT', 'Try the other branch')
  expect(await refusal(bob.send(thread, 'COMPLETION'))).toMatchObject({ code: 'FORBIDDEN' })
  expect(await refusal(dismiss(lead, thread, ann))).toMatchObject({ code: 'INVALID_INPUT' })
  await dismiss(lead, thread, bob)

  const query = '{ events(filter: { kinds: [THREAD_UPDATED] }) { nodes { ... on ThreadEvent { change } } } }'
  expect((await ann.query(query)).events.nodes).toEqual([
    { change: 'PARTICIPANT_ADDED' },
    { change: 'PARTICIPANT_REMOVED' },
  ])
})

test('a person who watches a thread gets its inbox items too, until they stop', async () => {
  const { admin, lead, ann, thread, steer } = await team()
  const vera = await admin.person('Vera', 'VIEWER')
  expect(await refusal(steer('watchThread'))).toMatchObject({ code: 'FORBIDDEN' })

  await steer('watchThread', {}, vera)
  expect(await lead.thread(thread, 'watchers { name } participants { name }')).toEqual({
    watchers: [{ name: 'Vera' }],
    participants: [{ name: 'Lead' }, { name: 'Ann' }],
  })
  await ann.send(thread, 'STATUS', 'Started')
  await ann.send(thread, 'QUESTION', 'Which branch?')
  expect(await reasonsOf(vera)).toEqual(['ASK'])
  await lead.send(thread, 'ANSWER', 'main')
  expect(await reasonsOf(vera)).toEqual(['ANSWER'])

  await steer('watchThread', { watching: false }, vera)
  await ann.send(thread, 'COMPLETION')
  expect(await reasonsOf(vera)).toEqual(['ANSWER'])
})
