// HTTP, SSE and WebSocket share Yoga's one Envelop pipeline.
import { getOperationAST, NoSchemaIntrospectionCustomRule } from 'graphql'
import { useLogger, usePayloadFormatter } from 'graphql-yoga'
import { expect, onTestFinished, test, vi } from 'vitest'
import { schema } from '../../src/graphql/schema/index.js'
import { Client, refusal, STREAMING, TRANSPORTS } from '../support/client.js'
import { converse } from '../support/conversations.js'
import { startParley } from '../support/parley.js'
import { endingOf, expectNothingRegistered, listen, received } from '../support/streams.js'
import { openSocket } from '../support/wire.js'

/** A server with Envelop's own logger, and the operations that it has seen begin. */
async function startLogged(settings = {}) {
  const seen = []
  const logFn = (event, { args }) => {
    if (event.endsWith('-start'))
      seen.push([event, getOperationAST(args.document).name.value, args.contextValue.call.caller.name])
  }
  return { seen, parley: await startParley(settings, { plugins: [useLogger({ logFn })] }) }
}

test.for(TRANSPORTS)('a stock plugin sees a query and a mutation over %s', async (transport) => {
  const { seen, parley } = await startLogged()
  expect(await parley.admin.query('query Who { me { name } }', {}, transport)).toEqual({ me: { name: 'admin' } })
  await parley.admin.query('mutation Add { registerAgent(input: { name: "Coder" }) { token } }', {}, transport)
  expect(seen).toEqual([
    ['execute-start', 'Who', 'admin'],
    ['execute-start', 'Add', 'admin'],
  ])
})

test.for(STREAMING)('a stock plugin sees a subscription over %s', async (transport) => {
  const { seen, parley } = await startLogged()
  await listen(parley, parley.admin, 'subscription Watch { events { kind } }', {}, transport)
  expect(seen).toEqual([['subscribe-start', 'Watch', 'admin']])
})

test.for(TRANSPORTS)('an operation that a guard refuses over %s is never executed', async (transport) => {
  const { seen, parley } = await startLogged({ PARLEY_MAX_QUERY_COST: '100' })
  const stranger = new Client(parley.admin.url, 'no-such-token')
  const costly = 'query Many { threads(first: 500) { nodes { id } } }'
  expect((await refusal(stranger.query('query Who { me { name } }', {}, transport))).code).toBe('UNAUTHENTICATED')
  expect((await refusal(parley.admin.query(costly, {}, transport))).code).toBe('TOO_LARGE')
  expect(seen).toEqual([])
})

test.for(TRANSPORTS)("a plugin's validation rule holds over %s, and its error has a code", async (transport) => {
  const onValidate = ({ addValidationRule }) => addValidationRule(NoSchemaIntrospectionCustomRule)
  const { admin } = await startParley({}, { plugins: [{ onValidate }] })
  expect(await refusal(admin.query('{ __schema { description } }', {}, transport))).toMatchObject({
    code: 'INVALID_INPUT',
    message: expect.stringContaining('introspection has been disabled'),
  })
})

test.for(TRANSPORTS)('a plugin that throws over %s is masked', async (transport) => {
  const broken = usePayloadFormatter(() => {
    throw new Error('The password is swordfish')
  })
  const { admin } = await startParley({}, { plugins: [broken], expectErrors: true })
  const response = await admin.raw('{ me { name } }', {}, transport)
  expect(response.errors).toMatchObject([{ extensions: { code: 'INTERNAL' } }])
  expect(JSON.stringify(response)).not.toContain('swordfish')
})

test.for(STREAMING)('a plugin that throws in the middle of a stream over %s is masked', async (transport) => {
  const onNext = () => Promise.reject(new Error('The password is swordfish'))
  const plugins = [{ onSubscribe: () => ({ onSubscribeResult: () => ({ onNext }) }) }]
  const parley = await startParley({}, { plugins, expectErrors: true })
  const stream = await listen(parley, parley.admin, 'subscription { events { kind } }', {}, transport)
  await parley.admin.agent('Coder')
  expect(await endingOf(stream)).toBe('INTERNAL')
  expect(JSON.stringify(stream)).not.toContain('swordfish')
  await expectNothingRegistered(parley)
})

test('equal subscribers share one execution, whatever their transport', async () => {
  const results = []
  const onNext = ({ result }) => void results.push(result)
  const parley = await startParley(
    {},
    { plugins: [{ onSubscribe: () => ({ onSubscribeResult: () => ({ onNext }) }) }] },
  )
  const streams = []
  for (const transport of [...STREAMING, ...STREAMING])
    streams.push(await listen(parley, parley.admin, 'subscription { events { actor { name } } }', {}, transport))
  await parley.admin.agent('Coder')
  for (const stream of streams) expect(await received(stream, 1)).toEqual([{ actor: { name: 'admin' } }])
  expect(results).toHaveLength(4)
  expect(new Set(results).size).toBe(1)
})

test('an operation that fails at any step leaves its socket open', async () => {
  const { admin } = await startParley({ PARLEY_MAX_QUERY_COST: '100' })
  const peer = await openSocket(admin)
  for (const [query, code] of [
    ['{ me {', 'INVALID_INPUT'],
    ['{ nothing }', 'INVALID_INPUT'],
    ['query A { now } query B { now }', 'INVALID_INPUT'],
    ['query ($id: ID!) { thread(id: $id) { id } }', 'INVALID_INPUT'],
    ['subscription ($id: ID!) { threadEvents(threadId: $id) { id } }', 'INVALID_INPUT'],
    ['subscription { threadEvents(threadId: "none") { id } }', 'NOT_FOUND'],
    ['{ threads(first: 500) { nodes { id } } }', 'TOO_LARGE'],
  ]) {
    peer.start(query, query)
    expect((await peer.frame(query, 'error')).payload).toMatchObject([{ extensions: { code } }])
  }
  peer.start('me', '{ me { name } }')
  expect((await peer.frame('me', 'next')).payload).toEqual({ data: { me: { name: 'admin' } } })
})

test('a list in which one item fails at once, and an earlier one later, leaves no rejection unhandled', async () => {
  const { admin } = await startParley({}, { expectErrors: true })
  const coder = await admin.agent('Coder')
  await admin.delegate(coder)
  await converse(admin, [coder])
  const unhandled = []
  const note = (reason) => unhandled.push(reason)
  process.on('unhandledRejection', note)
  onTestFinished(() => void process.off('unhandledRejection', note))
  vi.spyOn(schema.getType('Thread').getFields().files, 'resolve').mockImplementation(() => {
    throw new Error('At once')
  })
  onTestFinished(() => void vi.restoreAllMocks())
  // A conversation has no child to wait for.
  const { data, errors } = await admin.raw('{ threads { nodes { child { name } files } } }')
  expect([data, errors.length > 0]).toEqual([null, true])
  await admin.query('{ now }')
  expect(unhandled).toEqual([])
})
