import { describe, expect, test } from 'vitest'
import { EVENT, STREAMING } from '../support/client.js'
import { startDelegation } from '../support/delegation.js'
import { startParley } from '../support/parley.js'
import { chat, endingOf, expectNothingRegistered, listen, received } from '../support/streams.js'

const EVENTS = 'subscription ($filter: EventFilter, $after: Cursor) { events(filter: $filter, after: $after) { id } }'
const THREAD = `subscription ($id: ID!, $after: Cursor) { threadEvents(threadId: $id, after: $after) { ${EVENT} } }`
const INBOX = `subscription { inbox { reason event { ${EVENT} } } }`
const idsOf = (events) => events.map(({ id }) => id)

describe.for(STREAMING)('over %s', (transport) => {
  test('events without a cursor start from now', async () => {
    const { parley, admin, coder, thread } = await startDelegation()
    const now = await admin.cursor()
    const watcher = await listen(parley, admin, EVENTS, {}, transport)
    await coder.send(thread, 'STATUS')
    expect(idsOf(await received(watcher, 1))).toEqual(idsOf(await admin.events({}, now)))
  })

  test('each agent and person gets live exactly what a replay gives them', async () => {
    const { parley, admin, architect, coder, start, thread } = await startDelegation()
    const [lawyer, outsider] = await admin.agents('Lawyer', 'Outsider')
    const viewer = await admin.person('Vera', 'VIEWER')
    const everyone = [admin, viewer, architect, coder, lawyer, outsider]
    const watchers = []
    for (const actor of everyone) watchers.push(await listen(parley, actor, EVENTS, { after: start }, transport))

    await coder.send(thread, 'QUESTION', 'Which licence?')
    await lawyer.answer(await coder.consult(lawyer, 'May we use it?', { threadId: thread.id }))
    await architect.send(thread, 'ANSWER', 'MIT')
    await coder.raw('mutation { retireAgent(input: { name: "Lawyer" }) { __typename } }')
    await architect.mutate('startStage', { name: 'Review', tasks: [{ child: 'Lawyer', content: 'Read it' }] })
    await parley.clock.advance(100)
    await coder.send(thread, 'COMPLETION')
    await admin.mutate('deleteThread', { threadId: thread.id })
    await parley.clock.advance(1800)
    await admin.agent('Latecomer')

    const replays = await Promise.all(everyone.map((actor) => actor.events({}, start)))
    for (const [i, replay] of replays.entries()) {
      await expect.poll(() => idsOf(watchers[i].values)).toEqual(idsOf(replay))
    }
    const kinds = replays.map((replay) => new Set(replay.map(({ kind }) => kind)))
    expect(kinds.map((seen) => seen.has('ACCESS_DENIED'))).toEqual([true, true, false, false, false, false])
    expect(kinds.map((seen) => seen.has('CONSULTATION_OPENED'))).toEqual([true, true, false, true, true, false])
    expect(kinds.map((seen) => seen.has('STAGE_FINISHED'))).toEqual([true, true, true, false, true, false])
    expect([...kinds.at(-1)]).toEqual(['AGENT_REGISTERED'])
  })

  test('a filter by kind, run or thread selects the same in replay and live', async () => {
    const { parley, architect, coder, start, thread } = await startDelegation()
    const release = await architect.delegate(coder, 'Ship it', {}, { run: 'release' })
    const filters = [
      [{ kinds: ['THREAD_CREATED', 'THREAD_CLOSED'] }, 5],
      [{ run: 'release' }, 4],
      [{ run: 'not yet begun' }, 2],
      [{ threadId: thread.id }, 4],
      [{ run: 'release', kinds: ['MESSAGE_SENT'] }, 2],
    ]
    const watchers = []
    for (const [filter] of filters)
      watchers.push(await listen(parley, architect, EVENTS, { filter, after: start }, transport))

    await architect.delegate(coder, 'Begin', {}, { run: 'not yet begun' })
    for (const one of [thread, release]) await coder.send(one, 'COMPLETION')

    for (const [i, [filter, count]] of filters.entries()) {
      const replay = await architect.events(filter, start)
      expect(replay).toHaveLength(count)
      expect(idsOf(await received(watchers[i], count))).toEqual(idsOf(replay))
    }
  })

  test('a closed thread replays to its close and ends, and ends at once if its close was seen', async () => {
    const { parley, architect, coder, thread } = await startDelegation()
    await coder.send(thread, 'QUESTION', 'Why?')
    await architect.send(thread, 'ABORT')
    const whole = coder.subscribe(THREAD, thread, transport)
    expect(await endingOf(whole)).toBeUndefined()
    expect(whole.values).toEqual(await coder.events({ threadId: thread.id }))

    const rest = coder.subscribe(THREAD, { id: thread.id, after: whole.values.at(-1).cursor }, transport)
    expect(await endingOf(rest)).toBeUndefined()
    expect(rest.values).toEqual([])
    await expectNothingRegistered(parley)
  })

  test('the inbox gives what is unacknowledged and then each new item, but no STATUS and nothing of its own', async () => {
    const { architect, coder, thread } = await startDelegation()
    await coder.send(thread, 'CHAT', 'Read already')
    await architect.mutate('acknowledge', { ids: idsOf(await architect.inbox()) })
    await coder.send(thread, 'CHAT', 'Waiting')
    const inbox = architect.subscribe(INBOX, {}, transport)
    await received(inbox, 1)
    await coder.send(thread, 'STATUS', 'Busy')
    await architect.send(thread, 'CHAT', 'My own')
    await coder.send(thread, 'QUESTION', 'New?')
    expect((await received(inbox, 2)).map(({ reason, event }) => [reason, event.message.content])).toEqual([
      ['CHAT', 'Waiting'],
      ['ASK', 'New?'],
    ])
  })

  test('each event shows things as they are when it is sent', async () => {
    const { coder, thread } = await startDelegation()
    const query = `subscription ($id: ID!) {
      threadEvents(threadId: $id) { ... on MessageEvent { message { thread { progress } } } }
    }`
    const watcher = coder.subscribe(query, thread, transport)
    await received(watcher, 2)
    for (const progress of [1, 2]) {
      await coder.send(thread, 'STATUS', '', { progress })
      expect((await received(watcher, 2 + progress)).at(-1).message.thread).toEqual({ progress })
    }
  })

  test('an agent outside a thread cannot follow it, and one that is removed is shut out', async () => {
    const { parley, admin, architect, coder, thread } = await startDelegation()
    const guest = await admin.agent('Guest')
    expect(await endingOf(guest.subscribe(THREAD, thread, transport))).toBe('NOT_FOUND')
    await expectNothingRegistered(parley)

    await architect.mutate('addParticipant', { threadId: thread.id, name: 'Guest' })
    const everything = await listen(parley, guest, `subscription { events { ${EVENT} } }`, {}, transport)
    const following = guest.subscribe(THREAD, thread, transport)
    await received(following, 3)
    await architect.mutate('removeParticipant', { threadId: thread.id, name: 'Guest' })
    await coder.send(thread, 'CHAT', 'Between us')
    await admin.agent('Latecomer')

    expect(await endingOf(following)).toBe('NOT_FOUND')
    expect(following.values).toHaveLength(3)
    expect((await received(everything, 1)).map(({ kind }) => kind)).toEqual(['AGENT_REGISTERED'])
  })

  test.for([
    ['is revoked', ({ admin, details }) => admin.mutate('revokeToken', { tokenId: details.id })],
    ['expires', ({ parley }) => parley.clock.advance(61)],
    ["is a retired agent's", ({ admin }) => admin.mutate('retireAgent', { name: 'Guest' })],
  ])('every stream of a token that %s ends as UNAUTHENTICATED', async ([, spoil]) => {
    const { parley, admin, architect, thread } = await startDelegation()
    const guest = await admin.agent('Guest')
    await architect.mutate('addParticipant', { threadId: thread.id, name: 'Guest' })
    const issued = await admin.mutate('issueToken', { actor: 'Guest', expireAfterSeconds: 60 }, 'token details { id }')
    guest.token = issued.token
    const streams = [EVENTS, INBOX, 'subscription ($id: ID!) { drafts(threadId: $id) { delta } }'].map((query) =>
      guest.subscribe(query, thread, transport),
    )
    await expect.poll(() => parley.services.gate.subscribers).toBe(3)

    await spoil({ parley, admin, details: issued.details })
    for (const stream of streams) expect(await endingOf(stream)).toBe('UNAUTHENTICATED')
    await expectNothingRegistered(parley)
  })

  test("revoking one token leaves the streams of the agent's other one", async () => {
    const { parley, admin, architect, coder, thread } = await startDelegation()
    const watcher = await listen(parley, coder, EVENTS, {}, transport)
    const { details } = await admin.mutate('issueToken', { actor: 'Coder' }, 'details { id }')
    await admin.mutate('revokeToken', { tokenId: details.id })
    await parley.clock.advance(5)
    await chat(architect, thread, 1)
    expect(await received(watcher, 1)).toHaveLength(1)
  })

  test('idle subscribers that go leave nothing registered', async () => {
    const { parley, coder, thread } = await startDelegation()
    const streams = [EVENTS, THREAD, INBOX].map((query) => coder.subscribe(query, thread, transport))
    await Promise.all([received(streams[1], 2), received(streams[2], 1)])
    await expect.poll(() => parley.services.gate.subscribers).toBe(3)
    for (const stream of streams) stream.stop()
    await expectNothingRegistered(parley)
  })
})

test('a server that stops tells each subscriber to come back', async () => {
  const parley = await startParley()
  const sse = await listen(parley, parley.admin, EVENTS, {}, 'sse')
  const socket = await listen(parley, parley.admin, EVENTS, {}, 'websocket')
  await parley.stop()
  await Promise.all([sse.finished, socket.finished])
  expect(sse.errors[0].extensions).toEqual({ code: 'UNAVAILABLE', retryable: true })
  expect(socket.errors[0].extensions).toEqual({ closeCode: 1001 })
})

test('subscribers with the same document each get the result that their own rights and variables give', async () => {
  const { parley, admin, architect, coder, thread } = await startDelegation({}, {}, { watchQueries: true })
  const [olga, vera] = [await admin.person('Olga'), await admin.person('Vera')]
  const inner = await coder.delegate(await admin.agent('Helper'), 'A piece', {}, { outerThreadId: thread.id })
  const query = `subscription ($after: Cursor, $full: Boolean = false) { events(after: $after) { ... on MessageEvent { message {
    content @include(if: $full) thread { subThreads { nodes { id } } }
  } } } }`
  const after = await admin.cursor()
  const streams = [[olga], [vera], [vera, { full: true }], [architect], [coder]].map(([client, variables]) =>
    client.subscribe(query, { after, ...variables }),
  )
  // One that is still catching up reads for itself, so each must have had something first.
  await coder.send(thread, 'STATUS', 'Starting')
  for (const stream of streams) await received(stream, 1)
  parley.queries.length = 0
  await coder.send(thread, 'STATUS', 'Busy')

  const seeing = (nodes, more = {}) => [{ message: { ...more, thread: { subThreads: { nodes } } } }]
  const all = [{ id: inner.id }]
  await expect
    .poll(() => streams.map(({ values }) => values.slice(1)))
    .toEqual([seeing(all), seeing(all), seeing(all, { content: 'Busy' }), seeing([]), seeing(all)])
  // Olga and Vera shared one.
  expect(parley.queries.filter((sql) => /"content".* FROM "Message" t0/.test(sql))).toHaveLength(4)
})

test("a crowd that subscribes at once shares its reads of the log's end", async () => {
  const { parley, coder, thread } = await startDelegation({}, {}, { watchQueries: true })
  parley.queries.length = 0
  const streams = Array.from({ length: 100 }, () => coder.subscribe(EVENTS))
  await expect.poll(() => parley.services.tail.listeners).toBe(100)
  await coder.send(thread, 'STATUS', 'Busy')
  for (const stream of streams) await received(stream, 1)
  const reads = parley.queries.filter((sql) => /"prunedMark".* FROM "Workspace"/.test(sql)).length
  expect(reads).toBeGreaterThan(0)
  expect(reads).toBeLessThan(50)
})
