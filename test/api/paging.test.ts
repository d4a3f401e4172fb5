import { expect, test } from 'vitest'
import { codeOf, startDelegation } from '../support/delegation.js'

const PAGE = 'edges { cursor node { id } } pageInfo { hasNextPage hasPreviousPage startCursor endCursor }'

/** `list` is a query in which PAGE stands for a connection's arguments and selection. */
async function readPage(actor, list, args = {}) {
  const selection = `(first: $first, after: $after, last: $last, before: $before) { ${PAGE} }`
  let data = await actor.query(
    `query ($first: Int, $after: String, $last: Int, $before: String) { ${list.replace('PAGE', selection)} }`,
    args,
  )
  while (!data.edges) data = Object.values(data)[0]
  return {
    ids: data.edges.map(({ node }) => node.id),
    cursors: data.edges.map(({ cursor }) => cursor),
    ...data.pageInfo,
  }
}

async function delegateMany(parent, child, count, input = {}) {
  return Promise.all(Array.from({ length: count }, (_, i) => parent.delegate(child, `Task ${i}`, {}, input)))
}

test('every list pages forwards and backwards to the same entries', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  await admin.agents('Tester', 'Writer', 'Reviewer')
  for (const name of ['Olga', 'Omar', 'Oona', 'Otto']) await admin.person(name)
  await delegateMany(architect, coder, 5, { outerThreadId: thread.id })
  for (const priority of ['LOW', 'HIGH', 'LOW', 'URGENT', 'HIGH'])
    await coder.send(thread, 'ERROR', '', { ask: { priority } })
  const lists = [
    [admin, 'agents PAGE', 5],
    [admin, 'people PAGE', 5],
    [admin, 'tokens PAGE', 10],
    [coder, 'threads PAGE', 6],
    [coder, `thread(id: "${thread.id}") { messages PAGE }`, 6],
    [coder, `thread(id: "${thread.id}") { subThreads PAGE }`, 5],
    [coder, `run(key: "${thread.run.key}") { threads PAGE }`, 6],
    [architect, 'inbox PAGE', 5],
  ]
  for (const [actor, list, count] of lists) {
    const { ids, cursors } = await readPage(actor, list)
    expect(ids, list).toHaveLength(count)
    const [forwards, backwards] = [[], []]
    for (let page = { hasNextPage: true }; page.hasNextPage; forwards.push(page.ids))
      page = await readPage(actor, list, { first: 2, after: page.endCursor })
    for (let page = { hasPreviousPage: true }; page.hasPreviousPage; backwards.unshift(page.ids))
      page = await readPage(actor, list, { last: 2, before: page.startCursor })
    for (const pages of [forwards, backwards])
      expect([pages.flat(), pages.length], list).toEqual([ids, Math.ceil(count / 2)])
    expect((await readPage(actor, list, { after: cursors[0], before: cursors[3] })).ids, list).toEqual(ids.slice(1, 3))
    expect(await readPage(actor, list, { first: 0 }), list).toMatchObject({ ids: [], hasNextPage: true })
    for (const bad of [{ first: -1 }, { first: 1, last: 1 }, { after: 'nonsense' }, { before: '\0' }])
      expect(await codeOf(readPage(actor, list, bad)), list).toBe('INVALID_INPUT')
  }
})

test('a page holds 50 unless told, and 500 at most', async () => {
  const { architect, coder, thread } = await startDelegation()
  await coder.mutate('sendMessages', { messages: Array(500).fill({ threadId: thread.id, type: 'CHAT', content: '' }) })
  await coder.send(thread, 'CHAT')
  for (const list of ['inbox PAGE', `thread(id: "${thread.id}") { messages PAGE }`]) {
    for (const [first, size] of [
      [null, 50],
      [10_000, 500],
    ]) {
      const { ids, hasNextPage } = await readPage(architect, list, { first })
      expect([ids.length, hasNextPage]).toEqual([size, true])
    }
  }
})

test("paging skips nothing when the cursor's own thread leaves the filter or is deleted", async () => {
  const { architect, coder, thread } = await startDelegation()
  const rest = (await delegateMany(architect, coder, 2)).map(({ id }) => id).sort()
  const active = async (after) =>
    (
      await architect.query(
        'query ($after: String) { threads(filter: { status: [ACTIVE] }, after: $after) { nodes { id } } }',
        { after },
      )
    ).threads.nodes.map(({ id }) => id)
  const { endCursor } = await readPage(architect, 'threads PAGE', { first: 1 })
  await architect.close(thread, 'ABANDONED')
  expect(await active(endCursor)).toEqual(rest)
  await architect.mutate('deleteThread', { threadId: thread.id })
  expect(await active(endCursor)).toEqual(rest)
})

test('node finds anything by its id, and null for anything else', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const message = await coder.send(thread, 'QUESTION', 'Which port?', {
    attachments: [{ name: 'log', base64: 'aGk=' }],
  })
  const { run, messages } = await coder.thread(thread, 'run { id } messages(last: 1) { nodes { attachments { id } } }')
  const [item] = await architect.inbox()
  const things = {
    Workspace: (await coder.query('{ workspace { id } }')).workspace,
    Person: (await admin.query('{ me { id } }')).me,
    Agent: (await coder.query('{ me { id } }')).me,
    Capability: (
      await coder.mutate('setCapabilities', { capabilities: [{ name: 'code' }] }, 'agent { capabilities { id } }')
    ).agent.capabilities[0],
    Run: run,
    Thread: thread,
    Message: message,
    Attachment: messages.nodes[0].attachments[0],
    Question: message.ask,
    Consultation: await architect.consult(admin),
    Stage: (
      await architect.mutate('startStage', { name: 'Lint', tasks: [{ child: 'Coder', content: '' }] }, 'stage { id }')
    ).stage,
    InboxItem: item,
    MessageEvent: item.event,
  }
  const find = async (id) =>
    (await architect.query('query ($id: ID!) { node(id: $id) { __typename id } }', { id })).node
  for (const [__typename, { id }] of Object.entries(things)) {
    expect(await find(id)).toEqual({ __typename, id })
    expect(await find(`${id}x`)).toBeNull()
  }
  for (const id of ['', '_', 'constructor_1', 'evt_99999999999999999999_aaaaaaaaaa']) expect(await find(id)).toBeNull()
})

test('listing 100 threads with their actors and last messages takes a fixed number of queries', async () => {
  const { parley, admin, architect } = await startDelegation({}, {}, { watchQueries: true })
  const workers = await Promise.all(Array.from({ length: 10 }, (_, i) => admin.agent(`Worker ${i}`)))
  for (const worker of workers) {
    const threads = await delegateMany(architect, worker, 10)
    await worker.mutate('sendMessages', {
      messages: threads.map(({ id }) => ({ threadId: id, type: 'QUESTION', content: `About ${id}?` })),
    })
  }
  async function countQueries(actor, last) {
    // A first call reads the token, and the log's tail may still be catching up.
    await actor.cursor()
    await expect
      .poll(async () => {
        const before = parley.queries.length
        await actor.cursor()
        return parley.queries.length - before
      })
      .toBe(1)
    const before = parley.queries.length
    const { threads } = await actor.query(
      `query ($last: Int) { threads(last: $last) { nodes {
        id run { key } parent { name } child { name } waitingOn { name } participants { name } openQuestions { question }
        messages(last: 1) { nodes { content from { name } to { name } ask { status } deliveries { to { name } } attachments { name } } }
      } } }`,
      { last },
    )
    expect(threads.nodes).toHaveLength(last)
    for (const { id, child, messages } of threads.nodes)
      expect(messages.nodes).toMatchObject([{ content: `About ${id}?`, from: child }])
    return parley.queries.length - before
  }
  for (const actor of [admin, architect]) {
    const forTwo = await countQueries(actor, 2)
    expect(forTwo).toBeLessThanOrEqual(12)
    expect(await countQueries(actor, 100)).toBe(forTwo)
  }
})
