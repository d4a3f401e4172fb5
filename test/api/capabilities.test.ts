import { expect, test } from 'vitest'
import { EVENT, refusal, STREAMING } from '../support/client.js'
import { startParley } from '../support/parley.js'
import { able, publish } from '../support/registry.js'

async function search(client, words) {
  const query = 'query ($words: String) { capabilities(search: $words) { nodes { name } } }'
  return (await client.query(query, { words })).capabilities.nodes.map(({ name }) => name)
}

async function agentNames(client, filter) {
  return (await client.query(`{ agents(${filter}) { nodes { name } } }`)).agents.nodes.map(({ name }) => name)
}

test('what an agent publishes is listed for everybody in its workspace, and for nobody outside', async () => {
  const { admin } = await startParley()
  const [reviewer, coder] = await admin.agents('Reviewer', 'Coder')
  const review = {
    name: 'review',
    description: 'Reads a diff',
    tags: ['quality'],
    tools: ['git'],
    inputSchema: { type: 'object', required: ['diff'] },
  }
  await publish(reviewer, review)

  const query = '{ capabilities { nodes { name description tags tools inputSchema agent { name } } } }'
  for (const reader of [coder, await admin.person('Vera', 'VIEWER')])
    expect((await reader.query(query)).capabilities.nodes).toEqual([{ ...review, agent: { name: 'Reviewer' } }])
  expect(await agentNames(coder, 'capability: " REVIEW "')).toEqual(['Reviewer'])
  expect(await search(await admin.workspace('other'), 'review')).toEqual([])
})

test('publishing replaces the list, and a capability that stays keeps its id', async () => {
  const { admin } = await startParley()
  const coder = await admin.agent('Coder', able('build', 'test'))
  const read = async () => (await coder.query('{ capabilities { nodes { id name } } }')).capabilities.nodes
  const [build] = await read()

  await publish(coder, { name: 'Build' }, { name: 'deploy' })
  expect(await read()).toEqual([
    { id: build.id, name: 'Build' },
    { id: expect.any(String), name: 'deploy' },
  ])
  expect(await refusal(publish(coder, { name: 'lint' }, { name: 'LINT' }))).toMatchObject({
    code: 'INVALID_INPUT',
    message: expect.stringContaining('listed twice'),
  })
  expect(await refusal(publish(admin, { name: 'lint' }))).toMatchObject({ code: 'FORBIDDEN' })

  await admin.mutate('retireAgent', { name: 'Coder' })
  expect(await search(admin, '')).toEqual([])
})

test('a search needs every word, in any case or Unicode form, and has no wildcards', async () => {
  const { admin } = await startParley()
  const analyst = await admin.agent('분석가')
  await publish(
    analyst,
    { name: 'coverage', description: 'Reaches 100% of branches' },
    { name: 'read_file', tools: ['Überblick'] },
    { name: 'read-file', description: 'Opens C:\\logs', tags: ['windows'] },
    { name: '요약', description: '한국어 문서를 요약합니다' },
  )

  for (const [words, names] of [
    ['%', ['coverage']],
    ['100%', ['coverage']],
    ['r%e', []],
    ['_', ['read_file']],
    ['read_file', ['read_file']],
    ['\\', ['read-file']],
    ['c:\\', ['read-file']],
    ['\\%', []],
    ['READ', ['read_file', 'read-file']],
    ['windows  read', ['read-file']],
    ['windows branches', []],
    ['üBERBLICK', ['read_file']],
    ['문서', ['요약']],
    ['한국어 요약'.normalize('NFD'), ['요약']],
    ["'; --", []],
    ['\0', []],
    [' ', ['coverage', 'read_file', 'read-file', '요약']],
  ])
    expect(await search(analyst, words), words).toEqual(names)
  expect(await refusal(search(analyst, `${'read '.repeat(20)}nowhere`))).toMatchObject({ code: 'TOO_LARGE' })
})

test('a search pages past near misses, in both directions', async () => {
  const { admin } = await startParley()
  const names = Array.from({ length: 18 }, (_, i) => `tool${i % 3 === 0 ? '-' : '_'}${i}`)
  await admin.agent('Toolbox', able(...names))
  const page = async (args) => {
    const fields = 'nodes { name } pageInfo { hasNextPage endCursor }'
    const { capabilities } = await admin.query(`{ capabilities(search: "tool_", ${args}) { ${fields} } }`)
    return { ...capabilities.pageInfo, names: capabilities.nodes.map(({ name }) => name) }
  }
  const matches = names.filter((name) => name.includes('_'))

  const first = await page('first: 7')
  expect(first).toMatchObject({ names: matches.slice(0, 7), hasNextPage: true })
  expect(await page(`first: 7, after: "${first.endCursor}"`)).toMatchObject({
    names: matches.slice(7),
    hasNextPage: false,
  })
  expect((await page('last: 5')).names).toEqual(matches.slice(-5))
})

test.for(STREAMING)('an agent on %s hears of each change to the registry, and not of a repeat', async (transport) => {
  const { admin } = await startParley()
  const planner = await admin.agent('Planner')
  const changes = planner.subscribe(
    `subscription ($after: Cursor) { events(after: $after) { ${EVENT} } }`,
    { after: await planner.cursor() },
    transport,
  )

  const coder = await admin.agent('Coder', able('build'))
  await publish(coder, { name: 'build' })
  await publish(coder, { name: 'build', tags: ['fast'] })
  await admin.mutate('retireAgent', { name: 'Coder' })

  await expect
    .poll(() => changes.values.map(({ kind, agent }) => `${kind} ${agent.name}`))
    .toEqual(['AGENT_REGISTERED Coder', 'CAPABILITIES_CHANGED Coder', 'AGENT_RETIRED Coder'])
})

test('an agent is online for a minute after a call and while it subscribes, and neither is an event', async () => {
  const { admin, clock, services } = await startParley()
  const [caller, listener] = await admin.agents('Caller', 'Listener', 'Absent')
  const before = await admin.cursor()
  await caller.inbox()
  const stream = listener.subscribe('subscription { events { id } }')
  await expect.poll(() => services.gate.subscribers).toBe(1)

  await clock.advance(59)
  expect(await agentNames(admin, 'online: true')).toEqual(['Caller', 'Listener'])
  await clock.advance(2)
  expect(await agentNames(admin, 'online: true')).toEqual(['Listener'])
  expect(await agentNames(admin, 'online: false')).toEqual(['Caller', 'Absent'])
  expect((await admin.query('{ agents { nodes { online lastSeenAt } } }')).agents.nodes).toEqual([
    { online: false, lastSeenAt: '2030-01-01T00:00:00.000Z' },
    { online: true, lastSeenAt: '2030-01-01T00:01:01.000Z' },
    { online: false, lastSeenAt: null },
  ])

  stream.stop()
  await expect.poll(() => services.gate.subscribers).toBe(0)
  await clock.advance(61)
  expect(await agentNames(admin, 'online: true')).toEqual([])
  expect(await admin.events({}, before)).toEqual([])
})

test('work for a capability goes to the holder with the fewest active threads, online ones first', async () => {
  const { admin, clock } = await startParley()
  const planner = await admin.agent('Planner', able('build'))
  await admin.agent('Asleep', able('build'))
  const [ann, bob] = [await admin.agent('Ann', able('build')), await admin.agent('Bob', able('build'))]
  const route = async () => (await planner.delegate(null, 'Build it', { capability: 'BUILD' })).child.name
  const annsThreads = [await planner.delegate(ann), await planner.delegate(ann)]
  await Promise.all([ann.inbox(), bob.inbox()])

  expect([await route(), await route()]).toEqual(['Bob', 'Bob'])
  await ann.send(annsThreads[0], 'COMPLETION')
  expect(await route()).toBe('Ann')
  await clock.advance(61)
  expect(await route()).toBe('Asleep')
})

test('a child without the capability is refused, with those who have it', async () => {
  const { admin } = await startParley()
  const [planner, writer] = await admin.agents('Planner', 'Writer')
  await admin.agent('Coder', able('build'))

  expect(await refusal(planner.delegate(writer, 'Build it', { capability: 'build' }))).toMatchObject({
    code: 'CAPABILITY_MISSING',
    message: expect.stringMatching(/Writer.*build.*Coder/),
    holders: ['Coder'],
  })
  expect(await refusal(planner.delegate(null, 'Fly', { capability: 'fly' }))).toMatchObject({
    code: 'CAPABILITY_MISSING',
    holders: [],
  })
  expect(await refusal(planner.delegate(null))).toMatchObject({ code: 'INVALID_INPUT' })
  expect(await writer.inbox()).toEqual([])
})
