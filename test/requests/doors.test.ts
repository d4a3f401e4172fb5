import { describe, expect, test } from 'vitest'
import { a2a, gist } from '../support/a2a.js'
import { refusal } from '../support/client.js'
import { codeOf } from '../support/delegation.js'
import { holdWriter } from '../support/faults.js'
import { mcp } from '../support/mcp.js'
import { startParley } from '../support/parley.js'
import { rest } from '../support/rest.js'
import { storedRows } from '../support/stored.js'
import { received } from '../support/streams.js'
import { startHooked, startReceiver, subscribe, verified } from '../support/webhooks.js'
import { worker } from '../support/workers.js'

const now = { waitSeconds: 0 }

test('an A2A parent, an MCP child, a REST grandchild and a person called by webhook hold one conversation', async () => {
  const { admin, architect, coder } = await startHooked()
  const [tester, olga] = [await admin.agent('Tester'), await admin.person('Olga')]
  const [pager, alarm] = [await startReceiver(), await startReceiver()]
  const { secret } = await subscribe(admin, pager, { kinds: ['ASK_ESCALATED'] })
  await subscribe(admin, alarm, { inbox: 'Tester' })
  const [parent, child, grandchild] = [await a2a(architect, coder), mcp(coder), rest(tester)]

  const sending = parent.send('Add a login page', { contextId: 'login' })
  const [{ threadId, text }] = (await child.call('inbox', { waitSeconds: 24 })).entries
  expect(text).toBe('Add a login page')
  const asking = child.call('ask_parent', { threadId, question: 'Passwords or single sign-on?' })
  expect(gist(await sending)).toBe('INPUT_REQUIRED Passwords or single sign-on?')
  const updates = parent.stream('Single sign-on', { taskId: threadId })
  expect((await asking).entries).toMatchObject([{ from: { name: 'Architect' }, text: 'Single sign-on' }])
  await received(updates, 1)

  const delegated = await child.call('delegate', { child: 'Tester', task: 'Test the login', ...now })
  const inner = { id: (await alarm.got(1))[0].json.data.thread.id }
  expect(inner.id).toBe(delegated.threadId)
  const events = await grandchild.stream(inner)
  await grandchild.send(inner, 'escalation', 'May I use the live directory?')
  const { ask } = verified(secret, (await pager.got(1))[0]).data
  expect(ask).toMatchObject({ from: 'Tester', to: 'Coder', question: 'May I use the live directory?' })
  await olga.answer(ask, 'No, use staging')
  expect((await received(events, 3))[2].data).toMatchObject({ from_agent: 'Olga', content: 'No, use staging' })

  await grandchild.send(inner, 'completion', '12 tests pass')
  expect((await child.call('wait', inner)).text).toMatch(/^IN REVIEW.*> 12 tests pass/s)
  await child.call('close_thread', { threadId: inner.id, outcome: 'COMPLETED' })
  await events.finished
  expect(events.values.map(({ event }) => event)).toEqual([
    'delegation',
    'escalation',
    'answer',
    'completion',
    'complete',
  ])
  await child.call('send_status', { threadId, status: 'Tested', progress: 90 })
  await child.call('complete', { threadId, result: 'Sign-on works, and 12 tests pass' })
  await updates.finished
  expect(updates.values.map(gist)).toEqual(['WORKING', 'WORKING Tested', 'WORKING', 'artifact result', 'COMPLETED'])
  expect(updates.values[3].artifactUpdate.artifact.parts).toEqual([{ text: 'Sign-on works, and 12 tests pass' }])

  expect(await olga.thread(inner, 'result run { key } outerThread { id status }')).toEqual({
    result: '12 tests pass',
    run: { key: 'login' },
    outerThread: { id: threadId, status: 'COMPLETED' },
  })
  for (const actor of [architect, coder, tester, olga]) expect(await actor.inbox()).toEqual([])
})

/** The same acts at each door, for an actor whose tasks go to `child`. */
const DOORS = {
  GraphQL: (actor, child) => ({
    delegate: (text) => actor.delegate(child, text),
    say: (thread, text) => actor.send(thread, 'CHAT', text),
    ask: (thread, text) => actor.send(thread, 'QUESTION', text),
    cancel: (thread) => actor.close(thread, 'ABANDONED'),
    read: (thread) => actor.query('query ($id: ID!) { waitForThread(id: $id, seconds: 0) { outcome } }', thread),
  }),
  MCP: (actor, child, { call } = mcp(actor)) => ({
    delegate: async (task) => ({ id: (await call('delegate', { child: child.name, task, ...now })).threadId }),
    say: ({ id }, content) => call('send_message', { threadId: id, content }),
    ask: ({ id }, question) => call('ask_parent', { threadId: id, question, ...now }),
    cancel: ({ id }) => call('close_thread', { threadId: id, outcome: 'ABANDONED' }),
    read: ({ id }) => call('read', { id }),
  }),
  REST: (actor, child, door = rest(actor)) => ({
    delegate: (text) => door.delegate(child, text),
    say: (thread, text) => door.send(thread, 'chat', text),
    ask: (thread, text) => door.send(thread, 'question', text),
    cancel: (thread) => door.close(thread, 'abandoned'),
    read: door.thread,
  }),
  async A2A(actor, child) {
    const { delegate, reply, cancel, get } = await a2a(actor, child)
    return { delegate, say: reply, cancel, read: get }
  },
}

const MAX_BYTES = 1000

async function team(name, settings = {}) {
  const parley = await startParley({ PARLEY_MAX_CONTENT_BYTES: String(MAX_BYTES), ...settings })
  const [architect, coder, outsider] = await parley.admin.agents('Architect', 'Coder', 'Outsider')
  const enter = (actor) => DOORS[name](actor, coder)
  const parent = await enter(architect)
  const thread = await parent.delegate('Build it')
  return { parley, admin: parley.admin, architect, coder, outsider, enter, parent, thread }
}

/** Each sets its scene, and resolves to the calls that must then be refused. */
const REFUSALS = {
  'an outsider': {
    code: 'NOT_FOUND',
    async scene({ enter, outsider, thread }) {
      const { read, say, cancel } = await enter(outsider)
      return [() => read(thread), () => say(thread, 'Let me in'), () => cancel(thread)]
    },
  },
  'a closed thread': {
    code: 'THREAD_CLOSED',
    async scene({ coder, parent, thread }) {
      await coder.send(thread, 'COMPLETION', 'Done')
      return [() => parent.say(thread, 'One more thing')]
    },
  },
  'a sixth question': {
    code: 'QUESTION_LIMIT',
    async scene({ enter, architect, coder, thread }) {
      // An A2A client is never the child. The test below shows what the limit means to it.
      const { ask = DOORS.GraphQL(coder).ask } = await enter(coder)
      for (let i = 1; i <= 5; i++) {
        await ask(thread, `Question ${i}?`)
        await architect.send(thread, 'ANSWER', 'Yes')
      }
      return [() => ask(thread, 'Question 6?')]
    },
  },
  'too large a text': {
    code: 'TOO_LARGE',
    async scene({ parent, thread }) {
      const most = 'é'.repeat(MAX_BYTES / 2)
      await parent.say(thread, most)
      return [() => parent.say(thread, `${most}!`), () => parent.delegate(`${most}!`)]
    },
  },
  'a revoked token': {
    code: 'UNAUTHENTICATED',
    async scene({ architect, parent, thread }) {
      const { tokens } = await architect.query('{ tokens { nodes { id } } }')
      await architect.mutate('revokeToken', { tokenId: tokens.nodes[0].id })
      const { read, say, cancel, delegate } = parent
      return [() => say(thread, 'Hello'), () => read(thread), () => cancel(thread), () => delegate('More')]
    },
  },
}

/** All that is stored, but for presence, and for a denial, which people are meant to see, with its commit. */
async function state(parley) {
  const { event, actor, workspace: _workspace, lastCommit: _commit, ...tables } = await storedRows(parley)
  return {
    ...tables,
    actor: actor.map((row) => ({ ...row, lastSeenAt: null })),
    event: event.filter(({ kind }) => kind !== 'ACCESS_DENIED'),
  }
}

const TABLE = Object.keys(DOORS).flatMap((door) => Object.keys(REFUSALS).map((what) => [door, what]))

test.for(TABLE)('%s refuses %s with the same code as every door, and writes nothing', async ([door, what]) => {
  const cast = await team(door)
  const { code, scene } = REFUSALS[what]
  const calls = await scene(cast)
  const before = await state(cast.parley)
  for (const call of calls) expect((await refusal(call())).code).toBe(code)
  expect(await state(cast.parley)).toEqual(before)
})

test.for(Object.keys(DOORS))(
  "at %s an attempt's token is in its task's run and grants, and ends with it",
  async (door) => {
    const { admin } = await startParley()
    const intern = await admin.agent('Intern', { grants: ['read'] })
    const [mid, helper] = [await admin.agent('Mid', { capabilities: [{ name: 'read' }] }), await admin.agent('Helper')]
    const task = await admin.delegate(mid)
    const other = await intern.delegate(mid, 'Look into it', { capability: 'read' })
    const turns = await worker(mid, 'a').claim({ first: 2 })
    const [free, held] = await Promise.all(turns.map(({ me }) => DOORS[door](me, helper)))

    const inner = await free.delegate('Deploy prod')
    expect(await admin.thread(inner, 'outerThread { id } run { key }')).toEqual({
      outerThread: { id: task.id },
      run: task.run,
    })
    expect(await codeOf(held.delegate('Deploy prod'))).toBe('FORBIDDEN')
    // An A2A client sees only the tasks that it gave.
    expect(await codeOf(free.say(other, 'Done'))).toBe(door === 'A2A' ? 'NOT_FOUND' : 'FORBIDDEN')

    await admin.mutate('restartThread', { threadId: task.id })
    for (const stale of [() => free.delegate('Deploy again'), () => free.say(task, 'Done')])
      expect(await codeOf(stale())).toBe('UNAUTHENTICATED')
  },
)

test('an A2A client is asked for input five times at most, and cannot ask in the place of the child', async () => {
  const { architect, coder, thread } = await team('A2A')
  const remote = await a2a(architect, coder)
  const updates = remote.subscribe(thread)
  await received(updates, 1)
  for (let i = 1; i <= 5; i++) {
    await coder.send(thread, 'QUESTION', `Question ${i}?`)
    await remote.reply(thread, 'Yes')
  }
  expect((await refusal(coder.send(thread, 'QUESTION', 'Question 6?'))).code).toBe('QUESTION_LIMIT')
  const own = await (await a2a(coder, coder)).reply(thread, 'Question 6?')
  expect(own.status).toMatchObject({ state: 'TASK_STATE_WORKING', message: { metadata: { parley: { type: 'CHAT' } } } })

  await coder.send(thread, 'COMPLETION', 'My best guess')
  await updates.finished
  expect(updates.values.map(gist).filter((state) => state.startsWith('INPUT_REQUIRED'))).toHaveLength(5)
})

describe.each(Object.keys(DOORS))('%s', (door) => {
  test('shares one rate with the other doors, and serves again after a pause', async () => {
    const { parley, architect, parent, thread } = await team(door, { PARLEY_MAX_OPERATIONS_PER_SECOND: '5' })
    await expect.poll(async () => (await architect.raw('{ cursor }')).errors, { interval: 1 }).toBeDefined()
    const { code, retryable } = await refusal(parent.say(thread, 'Too soon'))
    expect([code, String(retryable)]).toEqual(['RATE_LIMITED', 'true'])
    await parley.clock.advance(1)
    await parent.say(thread, 'Now')
    expect((await architect.thread(thread)).messageCount).toBe(2)
  })

  test('answers a write that a stopping node has accepted, and goes on after the restart', async () => {
    const { parley, architect, parent, thread } = await team(door)
    const release = await holdWriter(parley)
    const accepted = parent.say(thread, 'Just in time')
    await expect.poll(() => parley.services.writer.queued).toBe(1)
    const restarting = parley.restart()
    release()
    await Promise.all([accepted, restarting])
    await parent.cancel(thread)
    expect(await architect.thread(thread)).toMatchObject({ status: 'ABANDONED', messageCount: 2 })
  })
})

test.for(['MCP', 'REST', 'A2A'])('%s tells a late caller in its own terms that the node is closing', async (door) => {
  const { parley, parent, thread } = await team(door)
  // The listener of a stopping node is shut, so this is what a request on a connection that is still open meets.
  await parley.services.gate.close()
  const { code, retryable } = await refusal(parent.say(thread, 'Too late'))
  expect([code, String(retryable)]).toEqual(['UNAVAILABLE', 'true'])
})
