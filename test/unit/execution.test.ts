// The server's executor and its coercion of variables, against graphql-js's own.
import fc from 'fast-check'
import * as graphql from 'graphql'
import { expect, test } from 'vitest'
import { execute } from '../../src/graphql/execute.js'
import { planOf } from '../../src/graphql/plan.js'
import { schema as parleySchema } from '../../src/graphql/schema/index.js'
import { coerceVariables } from '../../src/graphql/variables.js'

const RUNS = { seed: 20300101, numRuns: 400 }
const FIELDS = `name: String, size: Int!, path(times: Int = 2): String!, friend: Pet, owner: Dog!,
  pets: [Pet], pack: [Dog!], rows: [[Int!]]!`
const schema = graphql.buildSchema(`
  interface Pet { ${FIELDS} }
  type Dog implements Pet { ${FIELDS} }
  type Cat implements Pet { ${FIELDS} }
  type Query { ${FIELDS} }
  type Mutation { ${FIELDS} }
  enum Size { SMALL, LARGE }
  input Order { id: ID!, count: Int = 1, size: Size, weights: [[Float!]], next: Order }
`)

const later = (turns, act) => (turns === 0 ? act() : Promise.resolve().then(() => later(turns - 1, act)))

/** Each place in a result has a fate of its own: how long it takes, and whether it fails. */
function valueAt(path: string, type, world, given) {
  const luck = [...path].reduce((sum, one) => (sum * 31 + one.charCodeAt(0)) % 9973, world.seed)
  return later(luck % 3, () => {
    const fault = luck % world.rarity
    if (fault < 3) world.faults++
    if (fault === 0) return Promise.reject(new Error(`Rejected at ${path}`))
    if (fault === 1) return new Error(`Returned at ${path}`)
    if (fault === 2) return null
    const inner = graphql.getNullableType(type)
    if (graphql.isListType(inner))
      return [0, 1].map((index) => world.item(valueAt(`${path}.${index}`, inner.ofType, world, given)))
    if (graphql.isCompositeType(inner)) return { __typename: luck % 2 ? 'Dog' : 'Cat', name: path }
    return inner.name === 'Int' ? luck : `${path} ${JSON.stringify(given)}`
  })
}

for (const type of ['Dog', 'Cat', 'Query', 'Mutation'])
  for (const field of Object.values(schema.getType(type).getFields()).slice(1))
    field.resolve = (_source, given, world, { path, parentType, returnType, variableValues }) => {
      const place = graphql.responsePathAsArray(path).join('.')
      world.begun.push(place)
      return valueAt(place, returnType, world, [given, parentType.name, path.typename, variableValues.times])
    }

const condition = fc.constantFrom('', '', '', '@skip(if: $flag)', '@include(if: $flag)', '@skip(if: true)')
const leaf = fc.constantFrom(
  ...[
    'name',
    'size',
    'path',
    'rows',
    '__typename',
    '__proto__: size',
    'given: path(times: $times)',
    'nine: path(times: 9)',
  ],
)
const nest = fc.constantFrom('friend', 'owner', 'pets', 'pack', 'other: friend', '...')

function selections(depth: number) {
  const plain = fc.tuple(leaf, condition)
  const one = depth === 0 ? plain : fc.oneof(plain, fc.tuple(nest, condition, selections(depth - 1)))
  return fc.array(one, { minLength: 1, maxLength: 4 }).map((all) => `{ ${all.flat().join(' ')} }`)
}

const documents = fc
  .tuple(fc.constantFrom('query', 'mutation'), selections(3), selections(1), selections(1), condition)
  .map(([kind, own, dog, pet, when]) =>
    graphql.parse(`${kind} ($flag: Boolean = false, $times: Int) {
      ... ${own} pets { ... on Dog ${dog} ...Shared ${when} } pack { ...Shared }
    } fragment Shared on Pet ${pet}`),
  )

/** Resolves to the data and the errors as JSON, and to what the resolvers saw. */
async function both(document, variables, fate, on = schema) {
  const operation = graphql.getOperationAST(document)
  const { coerced } = coerceVariables(on, operation, variables)
  const run = async (item, executor) => {
    const world = { ...fate, faults: 0, begun: [], item }
    const { data, errors = [] } = await executor(world)
    return { data: JSON.stringify(data), errors: errors.map((error) => JSON.stringify(error)).sort(), world }
  }
  return [
    await run(
      (item) => item,
      (world) => execute({ schema: on, document, operation, variables: coerced }, world, {}),
    ),
    // graphql-js leaves the promises in a list unheard if an item fails at once.
    await run(
      (item) => Promise.resolve(item),
      (contextValue) =>
        graphql.execute({ schema: on, document, variableValues: variables, contextValue, rootValue: {} }),
    ),
  ]
}

test('any document gives the same data, in the same order, whatever is slow and whatever fails', async () => {
  const seen = new Set()
  const fates = fc.record({ seed: fc.nat(9972), rarity: fc.constantFrom(15, 100, 400, 9973) })
  const property = fc.asyncProperty(documents, fates, async (document, fate) => {
    // One document with several variables, as its plans are kept.
    for (const variables of [{}, { flag: true, times: 5 }, { times: null }]) {
      const [own, theirs] = await both(document, variables, fate)
      expect(own.data).toBe(theirs.data)
      // Of two errors that make the same place null, either may come first and hide the other.
      if (Math.max(own.world.faults, theirs.world.faults) <= 1) expect(own.errors).toEqual(theirs.errors)
      else expect(own.errors.length > 0).toBe(theirs.errors.length > 0)
      seen.add(own.data === 'null' ? 'ruined' : own.errors.length > 0 ? 'partial' : 'whole')
    }
  })
  await fc.assert(property, RUNS)
  expect([...seen].sort()).toEqual(['partial', 'ruined', 'whole'])
})

test('each mutation is finished before the next begins, and none begins once the result is null', async () => {
  const document = graphql.parse('mutation { a: owner { owner { size } } b: friend { size } c: size d: size }')
  const lengths = new Set()
  for (let seed = 0; seed < 200; seed++) {
    const [own, theirs] = await both(document, {}, { seed, rarity: 17 })
    expect(own.world.begun).toEqual(theirs.world.begun)
    lengths.add(own.world.begun.length)
  }
  expect([...lengths]).toEqual(expect.arrayContaining([1, 7]))
})

test.for(['{ size @skip(if: $flag) }', '{ friend { size @skip(if: $flag) } }'])(
  'a condition that is null is the same error in %s',
  async (body) => {
    const document = graphql.parse(`query ($flag: Boolean = true) ${body}`)
    const [own, theirs] = await both(document, { flag: null }, { seed: 1, rarity: 9973 })
    expect([own.data, own.errors]).toEqual([theirs.data, [expect.stringContaining('must not be null')]])
    expect(own.errors).toEqual(theirs.errors)
  },
)

test('a plan is kept for each value of a condition, and for no other variable', () => {
  const document = graphql.parse(`query A($flag: Boolean!, $x: Int) { path(times: $x) @skip(if: $flag) }
    query B($x: Boolean!) { size @skip(if: $x) }`)
  const operation = graphql.getOperationAST(document, 'A')
  const plans = [1, 2, 3].flatMap((x) =>
    [true, false].map((flag) => planOf({ schema, document, operation, variables: { flag, x } })),
  )
  expect(new Set(plans).size).toBe(2)
})

test("the server's schema describes itself in the same words", async () => {
  const [own, theirs] = await both(graphql.parse(graphql.getIntrospectionQuery()), {}, {}, parleySchema)
  expect(own.data).toContain('sendMessage')
  expect(own.data).toBe(theirs.data)
})

test('any variables are coerced to the same values, or refused in the same words', () => {
  const operation = graphql.getOperationAST(
    graphql.parse('query ($order: Order!, $more: [Order!] = { id: 1 }, $constructor: Int) { size }'),
  )
  const mostly = (fitting) =>
    fc.oneof({ weight: 12, arbitrary: fitting }, { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 1 }) })
  const { order } = fc.letrec((tie) => ({
    order: fc.record(
      {
        id: mostly(fc.oneof(fc.string(), fc.integer())),
        count: mostly(fc.option(fc.integer())),
        size: mostly(fc.constantFrom('SMALL', 'LARGE')),
        weights: mostly(fc.constantFrom(1.5, [2], [[1, 2], null], [[null]])),
        next: fc.oneof(
          { maxDepth: 2 },
          fc.constantFrom(null, { id: 'a' }, { count: 2 }, { id: 'a', odd: 1 }),
          tie('order'),
        ),
      },
      { requiredKeys: ['id'] },
    ),
  }))
  const variables = fc.record(
    {
      order: mostly(order),
      more: mostly(fc.oneof(order, fc.array(order, { maxLength: 2 }))),
      constructor: mostly(fc.integer()),
    },
    { requiredKeys: [] },
  )
  const seen = new Set()
  const plain = (value) => JSON.parse(JSON.stringify(value))
  const property = fc.property(variables.map(plain), (given) => {
    const own = coerceVariables(schema, operation, given)
    expect(plain(own)).toEqual(plain(graphql.getVariableValues(schema, operation.variableDefinitions, given)))
    seen.add(Object.keys(own)[0])
  })
  fc.assert(property, { ...RUNS, numRuns: 2000 })
  expect([...seen].sort()).toEqual(['coerced', 'errors'])
})
