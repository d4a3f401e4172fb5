import { isNonNullType } from 'graphql'
import { expect, test } from 'vitest'
import { report, spend } from '../support/budgets.js'
import { invite } from '../support/conversations.js'
import { crawl, fill, idPaths, operationFor, readSchema } from '../support/explore.js'
import { startParley } from '../support/parley.js'

const TEXT = 'confidential'

/** The kinds of id that an argument is tried with. One that is not named here is tried with all of them. */
const KINDS = {
  threadId: ['thread'],
  outerThreadId: ['thread'],
  askId: ['question', 'consultation'],
  causedBy: ['question', 'consultation'],
  stageId: ['stage'],
  followsStageId: ['stage'],
  broadcastId: ['broadcast'],
  tokenId: ['token'],
  ids: ['item'],
  claim: ['claim'],
}

/**
 * A thread with one of everything in it. Neighbour is as close as an agent can be without taking part: it has a
 * task in the same stage and run, works on a sub-thread, and is consulted about the thread's question.
 */
async function startSecretWork() {
  const parley = await startParley()
  const { admin } = parley
  const [architect, coder, expert, neighbour, friend] = await admin.agents(
    'Architect',
    'Coder',
    'Expert',
    'Neighbour',
    'Friend',
  )
  const attachments = [{ name: TEXT, base64: 'aGk=' }]
  const tasks = [
    { child: 'Coder', content: TEXT, metadata: TEXT, arguments: TEXT, files: [TEXT], attachments },
    { child: 'Neighbour', content: 'Your part' },
  ]
  const shared = await architect.mutate(
    'startStage',
    { name: 'Build', run: 'nightly', tasks },
    'stage { threads { nodes { id messages { nodes { id attachments { id url } } } } } }',
  )
  const [thread] = shared.stage.threads.nodes
  const [message] = thread.messages.nodes
  const { ask: question } = await coder.send(thread, 'QUESTION', TEXT)
  await report(coder, thread, { key: TEXT, input: TEXT })
  await spend(coder, thread, { model: TEXT, cost: 1 })
  const about = { threadId: thread.id, ask: { causedBy: question.id } }
  await architect.consult(neighbour, 'In general?', about)
  await coder.delegate(neighbour, 'A piece', {}, { outerThreadId: thread.id })
  const broadcast = await architect.mutate(
    'broadcast',
    { to: ['Expert'], question: TEXT, context: TEXT, ...about },
    'broadcastId consultations { id }',
  )
  const inner = { name: TEXT, outerThreadId: thread.id, tasks: [{ child: expert.name, content: TEXT }] }
  const { stage } = await coder.mutate('startStage', inner, 'stage { id }')
  const { claim, items } = await coder.mutate('claimInbox', {}, 'claim items { id event { id } }')
  const secrets = {
    thread: thread.id,
    message: message.id,
    attachment: message.attachments[0].id,
    question: question.id,
    consultation: broadcast.consultations[0].id,
    broadcast: broadcast.broadcastId,
    stage: stage.id,
    item: items[0].id,
    event: items[0].event.id,
    token: (await coder.query('{ tokens { nodes { id } } }')).tokens.nodes[0].id,
    claim,
  }
  const schema = await readSchema(admin)
  return {
    parley,
    admin,
    architect,
    coder,
    neighbour,
    friend,
    thread,
    secrets,
    schema,
    url: message.attachments[0].url,
  }
}

const INTRUDERS = {
  'an agent outside the thread': async ({ neighbour, friend }) => ({ intruder: neighbour, friend }),
  'the admin of another workspace': async ({ admin, coder, thread, secrets }) => {
    const { me, workspace } = await coder.query('{ me { id } workspace { id } }')
    const { run } = await coder.thread(thread, 'run { id }')
    Object.assign(secrets, { agent: me.id, workspace: workspace.id, run: run.id })
    const intruder = await admin.workspace('Acme')
    return { intruder, friend: await intruder.agent('Friend') }
  },
}

const rootFields = (schema, kind) => Object.values(schema.getRootType(kind).getFields())
const needsId = (field) => field.args.some(({ type }) => isNonNullType(type) && type.ofType.name === 'ID')
const READING = {
  always: { seconds: 0, includeRetired: true },
  required: { name: 'Coder', key: 'nightly', text: TEXT },
}

/** Everything that an actor can read without knowing an id, by every path, as one text. */
async function readEverything(actor, schema) {
  const roots = rootFields(schema, 'query').filter((field) => !needsId(field))
  const results = await Promise.all(
    roots.map((field) =>
      actor
        .query(operationFor(schema, 'query', field), fill(field.args, READING))
        .catch((error) =>
          ['FORBIDDEN', 'NOT_FOUND'].includes(error.code) ? { refused: error.message } : Promise.reject(error),
        ),
    ),
  )
  return JSON.stringify(await crawl(actor, schema, results))
}

function secretsIn(text, secrets) {
  return Object.entries({ text: TEXT, ...secrets }).flatMap(([kind, secret]) => (text.includes(secret) ? [kind] : []))
}

test("the search by every path does find the thread for its own workspace's admin", async () => {
  const { admin, schema, secrets } = await startSecretWork()
  // Only an inbox shows its items, and only claiming shows a claim.
  const { item, claim, ...shown } = secrets
  expect(secretsIn(await readEverything(admin, schema), shown)).toEqual(['text', ...Object.keys(shown)])
})

test.for(Object.keys(INTRUDERS))('%s reads nothing of it, by any query, path or stream', async (who) => {
  const world = await startSecretWork()
  const { parley, coder, thread, schema, secrets } = world
  const { intruder, friend } = await INTRUDERS[who](world)
  const { cursor: after } = (await intruder.query('{ events(first: 0) { cursor } }')).events
  const streams = rootFields(schema, 'subscription')
    .filter((field) => !needsId(field))
    .map((field) => intruder.subscribe(operationFor(schema, 'subscription', field), { after }))
  await expect.poll(() => parley.services.gate.subscribers).toBe(streams.length)
  await coder.send(thread, 'CHAT', TEXT)
  await friend.delegate(intruder, 'The last word')
  for (const stream of streams) {
    await expect.poll(() => JSON.stringify(stream.results)).toContain('The last word')
    expect([stream.errors, secretsIn(JSON.stringify(stream.results), secrets)]).toEqual([undefined, []])
  }
  expect(secretsIn(await readEverything(intruder, schema), secrets)).toEqual([])

  const download = async ({ headers }) => (await fetch(parley.url + world.url, { headers })).status
  expect([await download(coder), await download(intruder)]).toEqual([200, 404])
})

test.for(Object.keys(INTRUDERS))(
  'to %s its ids are like ids of nothing, in every argument that takes one',
  async (who) => {
    const world = await startSecretWork()
    const { admin, schema, secrets, thread } = world
    const { intruder } = await INTRUDERS[who](world)
    const own = await intruder.mutate(
      'startConversation',
      { participants: ['Friend'], content: 'Hello' },
      'thread { id }',
    )
    const history = () => admin.events({ threadId: thread.id })
    const before = await history()

    for (const kind of ['query', 'mutation', 'subscription']) {
      for (const field of rootFields(schema, kind)) {
        // A stream that needs no id never ends, and the test above reads it.
        if (kind === 'subscription' && !needsId(field)) continue
        // A person has no turns, and an agent's are tried in attempts.test.ts.
        if (field.name === 'finishTurns') continue
        for (const path of idPaths(field.args)) {
          const type = path.at(-1) === 'askId' ? 'ANSWER' : 'QUESTION'
          const values = {
            always: {
              child: 'Friend',
              ...(kind === 'query' ? { seconds: 0 } : {}),
              ...(field.name === 'consult' ? { to: 'Friend' } : {}),
            },
            required: { type, threadId: own.thread.id, ids: [], to: 'Friend', name: intruder.name },
          }
          const attempt = async (id) => {
            const variables = fill(field.args, values, path, id)
            const response = await intruder.raw(
              operationFor(schema, kind, field),
              variables,
              kind === 'subscription' ? 'websocket' : 'http',
            )
            return JSON.parse(JSON.stringify(response).replaceAll(id, 'the id'))
          }
          for (const secret of KINDS[path.at(-1)] ?? Object.keys(secrets)) {
            const where = `${field.name}(${path.join('.')}: ${secret})`
            const [real, madeUp] = await Promise.all(
              [secrets[secret], `${secrets[secret].slice(0, -5)}00000`].map(attempt),
            )
            // A filter narrows what the caller sees anyway, such as a consultation put to it about the thread.
            if (path[0] === 'filter') expect(secretsIn(JSON.stringify(real), secrets), where).toEqual([])
            else expect(real, where).toEqual(madeUp)
            // Any other refusal would mean that the id was never looked at.
            expect(real.errors?.[0].extensions.code ?? 'NOT_FOUND', where).toBe(
              field.name === 'renewClaim' || path.at(-1) === 'resultId' ? 'CONFLICT' : 'NOT_FOUND',
            )
          }
        }
      }
    }
    expect(await history()).toEqual(before)
  },
)

test('no mutation in another workspace touches this one by a name or a run key', async () => {
  const world = await startSecretWork()
  const { admin, schema, secrets } = world
  const { intruder } = await INTRUDERS['the admin of another workspace'](world)
  const state = () =>
    admin.query(
      '{ cursor tokens { nodes { id revokedAt } } people { nodes { role } } workspace { dispatcher { id } } }',
    )
  const before = await state()
  const values = {
    always: { child: 'Coder', dispatcher: 'Coder', run: 'nightly' },
    required: { name: 'Architect', actor: 'Coder', to: 'Coder', participants: 'Coder', type: 'CHAT' },
  }
  for (const field of rootFields(schema, 'mutation')) {
    const response = await intruder.raw(operationFor(schema, 'mutation', field), fill(field.args, values))
    expect(response, field.name).toHaveProperty('data')
    expect(secretsIn(JSON.stringify(response), secrets), field.name).toEqual([])
  }
  expect(await state()).toEqual(before)
})

test('a guest sees the whole history while it takes part, and none of it afterwards', async () => {
  const { architect, friend, thread, schema, secrets } = await startSecretWork()
  const { message, attachment, question, consultation } = secrets
  const found = async () =>
    secretsIn(await readEverything(friend, schema), { message, attachment, question, consultation })
  await invite(architect, thread, friend)
  await architect.send(thread, 'CHAT', TEXT)
  expect(await found()).toEqual(['text', 'message', 'attachment', 'question'])
  await architect.mutate('removeParticipant', { threadId: thread.id, name: 'Friend' })
  expect(await found()).toEqual([])
})
