import { expect, test } from 'vitest'
import { aborted, echo, hosted, lastOf, latch, sdk, team, transcript } from '../support/sdk.js'
import { converse } from '../support/conversations.js'

test('one instance handles a thread in order, from people and agents alike, while another thread goes ahead', async () => {
  const { admin, architect, coder } = await team()
  const slow = latch()
  const { log } = await hosted(coder, () => {
    let count = 0
    return async ({ content }) => {
      if (content === 'slow') await slow.opened
      return `${++count} ${content}`
    }
  })
  const first = await converse(admin, [coder, architect], 'slow')
  await architect.send(first, 'CHAT', 'second')
  const { ask } = await admin.send(first, 'QUESTION', 'third?', { to: 'Dir-Code' })
  const other = await converse(admin, [coder], 'quick')
  await expect.poll(() => lastOf(admin, other)).toBe('Dir-Code CHAT 1 quick')
  slow.open()

  await expect.poll(async () => (await admin.ask(ask)).answer).toBe('3 third?')
  expect((await transcript(admin, first)).slice(3, 5)).toEqual(['Dir-Code CHAT 1 slow', 'Dir-Code CHAT 2 second'])
  expect(log.filter(({ about }) => about === first.id).map(({ event }) => event)).toEqual([
    'created',
    'handled',
    'handled',
    'handled',
  ])
  await expect.poll(() => coder.inbox()).toEqual([])
})

test('an idle instance is disposed, and the next message rebuilds it with the history', async () => {
  const { admin, coder } = await team()
  const disposed = []
  const { host, clock, disposals } = await hosted(coder, ({ history }) => ({
    handle: () => `I recall [${history.map(({ content }) => content)}]`,
    dispose: () => disposed.push(history.length),
  }))
  const thread = await converse(admin, [coder], 'one')
  await expect.poll(() => clock.hasTimerIn(600)).toBe(true)
  await clock.advance(600)
  expect([host.size, disposed, disposals()]).toEqual([0, [0], [[thread.id, 'idle']]])

  await admin.send(thread, 'CHAT', 'two')
  await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code CHAT I recall [one,I recall []]')
})

test('instances are disposed on close, on delete and on shutdown', async () => {
  const { admin, architect, coder } = await team()
  const { host, disposals } = await hosted(coder, echo)
  const [closed, deleted, kept] = [
    await converse(admin, [coder], 'a'),
    await converse(admin, [coder], 'b'),
    await converse(admin, [coder], 'c'),
  ]
  const completed = await architect.delegate(coder)
  await expect.poll(() => disposals().length).toBe(1)
  await expect.poll(() => coder.inbox()).toEqual([])
  await admin.close(closed, 'COMPLETED')
  await admin.query(
    'mutation ($id: ID!) { closeThread(input: { threadId: $id, outcome: ABANDONED }) { __typename } deleteThread(input: { threadId: $id }) { __typename } }',
    deleted,
  )
  await expect.poll(() => host.size).toBe(1)
  await host.close()

  expect(disposals()).toEqual([
    [completed.id, 'closed'],
    [closed.id, 'closed'],
    [deleted.id, 'closed'],
    [kept.id, 'shutdown'],
  ])
})

test('many conversations pass through a few instances, and each gets its one reply', async () => {
  const { admin, coder } = await team()
  let [alive, most] = [0, 0]
  await hosted(
    coder,
    () => {
      most = Math.max(most, ++alive)
      return { handle: echo(), dispose: async () => void alive-- }
    },
    { maxInstances: 3 },
  )
  const threads = await Promise.all(Array.from({ length: 40 }, (_, i) => converse(admin, [coder], `${i}`)))

  await expect.poll(() => coder.inbox()).toEqual([])
  expect(await Promise.all(threads.map((thread) => transcript(admin, thread)))).toEqual(
    threads.map((_, i) => [`admin CHAT ${i}`, `Dir-Code CHAT re ${i}`]),
  )
  expect(most).toBe(3)
})

test('past the memory limit the least recently used instance goes', async () => {
  const { admin, coder } = await team()
  const { host, disposals } = await hosted(coder, () => ({ handle: echo(), bytes: () => 400_000 }), {
    maxBytes: 1_000_000,
  })
  const threads = []
  for (const content of ['a', 'b', 'c']) {
    threads.push(await converse(admin, [coder], content))
    await expect.poll(() => coder.inbox()).toEqual([])
  }
  await expect.poll(disposals).toEqual([[threads[0].id, 'limit']])
  expect(host.size).toBe(2)
})

test.each([
  ['a factory that throws', () => Promise.reject(new Error('No model')), 'No model'],
  [
    'a factory that returns nothing',
    () => {},
    'The factory must return a handler function, or an object with a handle method.',
  ],
  ['a handler that throws a bare object', () => () => Promise.reject({ status: 429 }), '{"status":429}'],
  [
    'a handler that returns no text',
    () => () => 42,
    'A handler must return text or nothing, not a value of type number.',
  ],
])('%s is reported in the thread, and the host lives on', async (_, broken, error) => {
  const { admin, architect, coder } = await team()
  let factory = broken
  await hosted(coder, (opening) => factory(opening))
  const [task, talk] = [await architect.delegate(coder), await converse(admin, [coder], 'Hello')]

  await expect.poll(() => admin.thread(task)).toMatchObject({ status: 'FAILED', error })
  await expect.poll(() => lastOf(admin, talk)).toBe(`Dir-Code ERROR Dir-Code could not handle message 1: ${error}`)
  factory = echo
  await admin.send(talk, 'CHAT', 'Again')
  await expect.poll(() => lastOf(admin, talk)).toBe('Dir-Code CHAT re Again')
})

test('an abort, a reassignment and a stop in a conversation each reach a handler that is waiting', async () => {
  const { admin, architect, coder } = await team()
  await admin.agent('Other')
  const stops = {}
  await hosted(coder, () => async (turn) => {
    if (turn.content === 'Next') return 'Ready'
    await turn.ask(`About ${turn.content}?`).catch(() => {})
    await aborted(turn.signal).catch(({ why }) => (stops[turn.content] = why))
  })
  const threads = [
    await architect.delegate(coder, 'a'),
    await architect.delegate(coder, 'b'),
    await converse(admin, [coder], 'c'),
  ]
  for (const thread of threads) await expect.poll(async () => (await admin.thread(thread)).openQuestions.length).toBe(1)
  await architect.send(threads[0], 'ABORT')
  await architect.mutate('reassignThread', { threadId: threads[1].id, child: 'Other' })
  await admin.send(threads[2], 'ABORT')
  await admin.send(threads[2], 'CHAT', 'Next')

  await expect.poll(() => stops).toEqual({ a: 'closed', b: 'removed', c: 'aborted' })
  await expect.poll(() => lastOf(admin, threads[2])).toBe('Dir-Code CHAT Ready')
  expect((await admin.thread(threads[2])).openQuestions).toEqual([])
})

test('an unresponsive instance is left behind by a restart, and can write nothing afterwards', async () => {
  const { admin, architect, coder } = await team()
  const [stuck, unstuck, late] = [latch(), latch(), latch()]
  const { clock, disposals } = await hosted(coder, ({ thread }) => async (task) => {
    if (thread.attempt === 2) return 'Second try'
    stuck.open()
    await unstuck.opened
    await task.say('Too late').catch(late.open)
  })
  const delegation = await sdk(architect).delegate({ child: 'Dir-Code', content: 'Login' })
  await stuck.opened
  await delegation.restart()
  await expect.poll(() => clock.hasTimerIn(5)).toBe(true)
  await clock.advance(5)

  expect(await delegation.result()).toBe('Second try')
  unstuck.open()
  expect(await late.opened).toMatchObject({ why: 'restarted' })
  expect(disposals()[0]).toEqual([delegation.id, 'restarted'])
  expect(await transcript(admin, delegation)).toHaveLength(2)
})

test('an active handler is reported within 30 s, and a silent one is not', async () => {
  const { admin, architect, coder } = await team()
  const turns = {}
  const { clock } = await hosted(coder, () => (turn) => aborted((turns[turn.content] = turn).signal))
  const [busy, silent] = [await architect.delegate(coder, 'busy'), await architect.delegate(coder, 'silent')]
  await expect.poll(() => Object.keys(turns).length).toBe(2)
  for (let second = 1; second <= 60; second++) {
    turns.busy.active(`token ${second}`)
    await clock.advance(1)
  }
  await clock.advance(15)
  await clock.advance(100)

  expect((await transcript(admin, busy)).slice(1)).toEqual([25, 50, 60].map((n) => `Dir-Code STATUS token ${n}`))
  expect(await transcript(admin, silent)).toHaveLength(1)
})

test('the next host takes up unfinished work, and finds what was asked and delegated before', async () => {
  const { admin, architect, coder } = await team()
  const helper = await admin.agent('Helper')
  let runs = 0
  const factory = () => async (task) => {
    runs++
    const part = await task.delegate({ child: 'Helper', content: 'Part' })
    const [first, second] = [await task.ask('First?'), await task.ask('Second?')]
    return `${first.answer} ${second.answer} ${await part.result()}`
  }
  const { host } = await hosted(coder, factory)
  const thread = await architect.delegate(coder)
  await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code QUESTION First?')
  await architect.send(thread, 'ANSWER', 'one')
  await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code QUESTION Second?')
  await host.close()
  await architect.send(thread, 'ANSWER', 'two')
  const parts = await helper.inbox()
  await helper.send(
    (await admin.thread(thread, 'subThreads { nodes { id } }')).subThreads.nodes[0],
    'COMPLETION',
    'three',
  )

  await hosted(coder, factory)
  expect(await sdk(architect).follow(thread.id).result()).toBe('one two three')
  expect([runs, parts.length, (await transcript(admin, thread)).length]).toEqual([2, 1, 6])
  expect((await admin.thread(thread, 'subThreads { nodes { id } }')).subThreads.nodes).toHaveLength(1)
})

test('a task that arrived while no host ran is handled once, and shows as seen when it starts', async () => {
  const { admin, architect, coder } = await team()
  const thread = await architect.delegate(coder)
  const handled = []
  await hosted(
    coder,
    () =>
      ({ content }) =>
        void handled.push(content),
  )
  await architect.send(thread, 'CHAT', 'Also this')

  await expect.poll(() => coder.inbox()).toEqual([])
  expect(handled).toEqual(['Build it', 'Also this'])
  expect((await admin.query('{ waits { nodes { seenAt } } }')).waits.nodes[0].seenAt).not.toBeNull()
})

test('what happens in threads that the agent delegated goes to onItem, and a question stays in its inbox', async () => {
  const { architect, coder } = await team()
  const heard = []
  const { log } = await hosted(architect, echo, { onItem: ({ reason }) => void heard.push(reason) })
  const thread = await architect.delegate(coder)
  await coder.send(thread, 'QUESTION', 'Which?')
  await coder.send(thread, 'CHAT', 'By the way')

  await expect.poll(() => heard).toEqual(['ASK', 'CHAT'])
  await expect.poll(async () => (await architect.inbox()).map(({ reason }) => reason)).toEqual(['ASK'])
  expect(log).toEqual([])
})

test('a host whose token is revoked says so, and one with bad options does not start', async () => {
  const { admin, coder } = await team()
  await expect(sdk(coder).host(echo, { maxInstances: 0 })).rejects.toThrow(
    'maxInstances must be a number of at least 1, not 0.',
  )
  const { host, logged } = await hosted(coder, echo)
  await admin.mutate('retireAgent', { name: 'Dir-Code' })
  await expect.poll(() => logged('failed')).toEqual([expect.stringMatching(/token/)])
  await expect(host.done).rejects.toMatchObject({ code: 'UNAUTHENTICATED' })
})

test('a child and a guest that both always reply do not chat for ever in a delegation', async () => {
  const { admin, architect, coder } = await team()
  const guest = await admin.agent('Guest')
  await hosted(coder, () => (turn) => (turn.message.type === 'CHAT' ? `re ${turn.content}` : undefined))
  await hosted(guest, echo)
  const thread = await architect.delegate(coder)
  await architect.mutate('addParticipant', { threadId: thread.id, name: 'Guest' })
  await architect.send(thread, 'CHAT', 'Your view?', { to: 'Guest' })

  await expect.poll(() => lastOf(admin, thread)).toBe('Dir-Code CHAT re re Your view?')
  await expect.poll(() => guest.inbox()).toEqual([])
  expect(await transcript(admin, thread)).toHaveLength(4)
})
