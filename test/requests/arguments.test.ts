import { expect, test, vi } from 'vitest'
import { refusal } from '../support/client.js'
import { startParley } from '../support/parley.js'
import { publish } from '../support/registry.js'
import { startStage } from '../support/stages.js'

const DRAFT_04 = 'http://json-schema.org/draft-04/schema#'
const DRAFT_06 = 'http://json-schema.org/draft-06/schema#'
const DRAFT_07 = 'http://json-schema.org/draft-07/schema#'
const DRAFT_2019 = 'https://json-schema.org/draft/2019-09/schema'
const DRAFT_2020 = 'https://json-schema.org/draft/2020-12/schema'

// The backreference keeps it from being matched in linear time.
const BACKTRACKING = { properties: { word: { pattern: '^(a+)+\\1$' } } }
const ENDLESS_WORD = { word: `${'a'.repeat(60)}!` }

async function team(inputSchema = {}) {
  const parley = await startParley()
  const planner = await parley.admin.agent('Planner')
  const tool = await parley.admin.agent('Tool', { capabilities: [{ name: 'run', inputSchema }] })
  const call = (args, input = {}) => planner.delegate(tool, 'Run it', { capability: 'run', arguments: args }, input)
  return { ...parley, planner, tool, call }
}

test('arguments are checked by the draft that the schema names, and a refusal says what is wrong', async () => {
  const { tool, call } = await team()
  const positive = { properties: { n: { minimum: 0, exclusiveMinimum: true } } }
  const pair = { properties: { pair: { items: [{ type: 'string' }, { type: 'number' }] } } }
  const pair2020 = { properties: { pair: { prefixItems: [{ type: 'string' }, { type: 'number' }] } } }
  const pairs = [{ pair: ['a', 1] }, { pair: ['a', 'b'] }, 'arguments/pair/1 must be number']
  const tree = { properties: { name: { type: 'string' }, children: { items: { $ref: '#' } } } }

  for (const [inputSchema, good, bad, problem] of [
    [{ $schema: DRAFT_04, ...positive }, { n: 1 }, { n: 0 }, 'arguments/n must be > 0'],
    [{ $schema: DRAFT_06, properties: { mode: { const: 'fast' } } }, { mode: 'fast' }, { mode: 'slow' }, '"fast"'],
    [{ $schema: DRAFT_07, ...pair }, ...pairs],
    [{ $schema: DRAFT_07, if: { required: ['a'] }, then: { required: ['b'] } }, { b: 1 }, { a: 1 }, "'b'"],
    [{ $schema: DRAFT_2019, dependentRequired: { user: ['host'] } }, {}, { user: 'me' }, 'host'],
    [{ $schema: DRAFT_2020, ...pair2020 }, ...pairs],
    [{ $schema: DRAFT_2020, unevaluatedProperties: false }, {}, { stray: 1 }, 'stray'],
    [{ $schema: 'http://json-schema.org/schema#', ...pair }, ...pairs],
    [pair2020, ...pairs],
    [pair, ...pairs],
    [positive, { n: 1 }, { n: 0 }, 'must be > 0'],
    [tree, { children: [{ name: 'a' }] }, { children: [{ name: 1 }] }, 'arguments/children/0/name'],
    [{ properties: { price: { multipleOf: 0.01 } } }, { price: 19.99 }, { price: 19.995 }, 'multiple of 0.01'],
    [{ properties: { id: { pattern: '^\\w\\-\\_$' } } }, { id: 'a-_' }, { id: 'a' }, 'must match pattern'],
    [{ properties: { url: { type: 'string', format: 'uri', 'x-ui': 1 } } }, { url: '?' }, { url: 1 }, 'string'],
    [
      { properties: { set: { uniqueItems: true } } },
      { set: [1, '1', [1], { a: 1 }] },
      {
        set: [
          { a: 1, b: 2 },
          { b: 2, a: 1 },
        ],
      },
      'duplicate',
    ],
    [{ properties: { pin: { pattern: '^(?=.*\\d)(.)\\1' } } }, { pin: 'aa1' }, { pin: 'ab1' }, 'must match pattern'],
    [{ required: ['constructor'] }, { constructor: 1 }, undefined, 'constructor'],
    [{ $async: true, additionalProperties: false }, {}, { stray: 1 }, 'stray'],
  ]) {
    await publish(tool, { name: 'run', inputSchema })
    expect(await tool.thread(await call(good), 'arguments')).toEqual({ arguments: good })
    expect(await refusal(call(bad))).toMatchObject({ code: 'INVALID_INPUT', message: expect.stringContaining(problem) })
  }
})

test('a broken schema is refused with its cause, and nothing beside it is published', async () => {
  const { admin, tool, url } = await team()
  const doubling = Array.from({ length: 50 }, (_, i) => [i, { allOf: Array(2).fill({ $ref: `#/$defs/${i + 1}` }) }])

  for (const [inputSchema, cause] of [
    [{ type: 'strnig' }, 'type'],
    [{ required: 'path' }, 'required must be array'],
    [{ pattern: '(' }, 'Invalid regular expression'],
    [{ $ref: '#/$defs/gone' }, '#/$defs/gone'],
    [{ $ref: `${url}/healthz` }, "can't resolve reference"],
    [{ $schema: 'http://json-schema.org/draft-03/schema#' }, '$schema'],
    ['object', 'must be an object'],
    [[], 'must be an object'],
    [{ $ref: '#' }, 'without end'],
    [
      { $defs: { ...Object.fromEntries(doubling), 50: { required: [], maxProperties: 9 } }, $ref: '#/$defs/0' },
      'took more',
    ],
  ]) {
    const { code, message } = await refusal(publish(tool, { name: 'fine' }, { name: 'broken', inputSchema }))
    expect(code).toBe('INVALID_INPUT')
    expect(message).toContain('"broken"')
    expect(message).toContain(cause)
  }
  expect((await admin.query('{ capabilities { nodes { name } } }')).capabilities.nodes).toEqual([{ name: 'run' }])
})

test("one agent's $id can be neither reached nor taken over by another's schema", async () => {
  const $id = 'urn:example:arguments'
  const { admin, call } = await team({ $id, required: ['path'] })
  const rival = await admin.agent('Rival', { capabilities: [{ name: 'run', inputSchema: { $id, required: ['x'] } }] })

  expect(await call({ path: 'a' })).toMatchObject({ status: 'ACTIVE' })
  expect(await refusal(publish(rival, { name: 'run', inputSchema: { $ref: $id } }))).toMatchObject({
    code: 'INVALID_INPUT',
  })
})

test('a runaway check is stopped, and a flood of them holds up neither writes nor the checks of others', async () => {
  const { admin, services, planner, tool, call } = await team(BACKTRACKING)
  const check = vi.spyOn(services.schemas, 'check')
  const order = []
  const flood = [1, 2, 3].map(() => refusal(call(ENDLESS_WORD)).finally(() => order.push('runaway')))
  await expect.poll(() => check.mock.calls.length).toBe(3)

  await Promise.all([
    planner.delegate(tool).then(() => order.push('write')),
    admin.delegate(tool, 'Run it', { capability: 'run', arguments: { word: 'aa' } }).then(() => order.push('check')),
  ])
  for (const error of await Promise.all(flood))
    expect(error).toMatchObject({ code: 'INVALID_INPUT', message: expect.stringContaining('took more than') })
  expect(order.at(-1)).toBe('runaway')
  expect(await call({ word: 'aaa' })).toMatchObject({ status: 'ACTIVE' })
})

test('a pattern that would backtrack without end gets its true answer', async () => {
  const sentence = 'The quick brown fox jumps over the lazy dog and runs away!'
  const { tool, call } = await team({ properties: { text: { pattern: '^(\\w+\\s?)*$' } } })
  expect((await refusal(call({ text: sentence }))).message).toContain('arguments/text must match pattern')

  await publish(tool, { name: 'run', inputSchema: { properties: { text: { pattern: '^(\\w+\\s?)*$|!$' } } } })
  expect(await call({ text: sentence })).toMatchObject({ status: 'ACTIVE' })
})

test.each([DRAFT_04, DRAFT_07])('an enum of 7,000 values is published and enforced in %s', async ($schema) => {
  const { call } = await team({
    $schema,
    properties: { code: { enum: Array.from({ length: 7000 }, (_, i) => `c${i}`) } },
  })

  expect(await call({ code: 'c6999' })).toMatchObject({ status: 'ACTIVE' })
  expect((await refusal(call({ code: 'c7000' }))).message).toContain('allowed values')
})

test("one workspace's runaway checks take no turns from another's stage", async () => {
  const { admin, services, tool } = await team(BACKTRACKING)
  const other = await admin.workspace('other')
  await other.agent('Tool', { capabilities: [{ name: 'run', inputSchema: { required: ['n'] } }] })
  const agents = await Promise.all([1, 2, 3, 4, 5, 6].map((n) => admin.agent(`Retrier ${n}`)))
  const check = vi.spyOn(services.schemas, 'check')
  let refused = 0
  for (const agent of agents)
    agent.delegate(tool, 'Run it', { capability: 'run', arguments: ENDLESS_WORD }).catch(() => refused++)
  await expect.poll(() => check.mock.calls.length).toBe(agents.length)

  await startStage(
    other,
    'run',
    Array.from({ length: 20 }, (_, n) => ({ capability: 'run', arguments: { n } })),
  )
  expect(refused).toBeLessThan(agents.length)
})

test('a stage tries a runaway schema once, and not once for each task', async () => {
  const { services, planner } = await team(BACKTRACKING)
  const check = vi.spyOn(services.schemas, 'check')
  const tasks = Array(20).fill({ capability: 'run', arguments: ENDLESS_WORD })

  expect((await refusal(startStage(planner, 'run', tasks))).message).toMatch(/^tasks\[0\].*took more than/)
  expect(check).toHaveBeenCalledOnce()
})

test('routing passes over a holder whose schema the arguments do not fit', async () => {
  const { admin, planner } = await team({ required: ['path'] })
  await admin.agent('Fetcher', { capabilities: [{ name: 'run', inputSchema: { required: ['url'] } }] })
  const route = (args) => planner.delegate(null, 'Run it', { capability: 'run', arguments: args })

  for (let i = 0; i < 2; i++) expect((await route({ url: 'x' })).child.name).toBe('Fetcher')
  expect(await refusal(route({}))).toMatchObject({ code: 'INVALID_INPUT' })
})

test('a repeated delegation finds its thread although the schema has changed', async () => {
  const { tool, call } = await team({ required: ['path'] })
  const first = await call({ path: 'a' }, { idempotencyKey: 'once' })
  await publish(tool, { name: 'run', inputSchema: false })

  expect((await call({ path: 'a' }, { idempotencyKey: 'once' })).id).toBe(first.id)
  expect(await refusal(call({ path: 'a' }))).toMatchObject({ code: 'INVALID_INPUT' })
})
