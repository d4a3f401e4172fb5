// Who may see what is written in three forms: as filters for reads (visibility.ts), as look-ups inside a write
// (lookup.ts), and as the audiences of an event (routing.ts). Here they are held equal.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { routeEvents, topicsSeenBy } from '../../src/core/events/routing.js'
import { lookUpAsk, lookUpStage, lookUpThread } from '../../src/core/identity/lookup.js'
import { visibleAsks, visibleEvents, visibleStages, visibleThreads } from '../../src/core/identity/visibility.js'
import { ApiError } from '../support/client.js'
import { startParley } from '../support/parley.js'
import { exportRecords, importRecords } from '../support/records.js'
import { startStage } from '../support/stages.js'

const SUBJECTS = [
  ['Thread', visibleThreads, lookUpThread],
  ['Ask', visibleAsks, lookUpAsk],
  ['Stage', visibleStages, lookUpStage],
]

/** `me` and `other` are any two actors. `parent`, `child` and `guest` belong to `thread`. */
const MOVES = {
  delegate: ({ me, agent }) => me.delegate(agent),
  nest: ({ child, agent, thread }) => child.delegate(agent, 'A part', {}, { outerThreadId: thread.id }),
  converse: ({ me, other }) => me.mutate('startConversation', { participants: [other.name], content: 'Hello' }),
  invite: ({ parent, agent, threadId }) => parent.mutate('addParticipant', { threadId, name: agent.name }),
  remove: ({ parent, guest, threadId }) => parent.mutate('removeParticipant', { threadId, name: guest.name }),
  watch: ({ viewer, threadId }) => viewer.mutate('watchThread', { threadId }),
  address: ({ parent, guest, thread }) => parent.send(thread, 'CHAT', 'For you', { to: guest.name }),
  question: ({ child, thread }) => child.send(thread, 'QUESTION', 'Which?'),
  consult: ({ me, other }) => me.consult(other),
  consultAbout: ({ child, agent, threadId }) => child.consult(agent, 'And this?', { threadId }),
  broadcast: ({ me, other, agent }) => me.mutate('broadcast', { to: [other.name, agent.name], question: 'Ready?' }),
  escalate: ({ agent }) => agent.mutate('escalate', { conflict: 'We differ' }),
  reassign: ({ parent, agent, threadId }) => parent.mutate('reassignThread', { threadId, child: agent.name }),
  stage: ({ me, agent }) => startStage(me, 'step', [agent]),
  follow: async ({ me, agent, child }) =>
    startStage(me, 'next', [child], { followsStageId: (await startStage(me, 'first', [agent])).id }),
  close: ({ parent, thread }) => parent.close(thread, 'ABANDONED'),
  delete: ({ parent, thread, threadId }) =>
    parent.close(thread, 'COMPLETED').then(() => parent.mutate('deleteThread', { threadId })),
  retire: ({ admin }) => admin.mutate('retireAgent', { name: 'Dee' }),
  intrude: ({ viewer, agent }) => viewer.delegate(agent),
}

/** Every move twice, in any order, each with four numbers that choose who takes part. */
const deck = [...Object.keys(MOVES), ...Object.keys(MOVES)]
const moves = fc.noBias(
  fc
    .shuffledSubarray(deck, { minLength: deck.length })
    .chain((order) => fc.tuple(...order.map((move) => fc.tuple(fc.constant(move), ...Array(4).fill(fc.nat(999)))))),
)

/** Plays the moves through the API. Those that the rules allow are added to `played`. */
async function play(admin, script, played: Set<string>) {
  const agents = []
  for (const name of ['Ann', 'Bob', 'Cy', 'Dee']) agents.push(await admin.agent(name, { concurrent: true }))
  const viewer = await admin.person('Vic', 'VIEWER')
  const actors = [...agents, admin, await admin.person('Olga')]
  const named = (actor) => actors.find(({ name }) => name === actor?.name) ?? admin
  const pick = (list, n) => list[n % list.length]
  const active =
    '{ threads(filter: { status: [ACTIVE] }) { nodes { id parent { name } child { name } participants { name } } } }'
  for (const [move, a, b, c, d] of script) {
    const thread = pick((await admin.query(active)).threads.nodes, d) ?? (await agents[0].delegate(agents[1]))
    const cast = {
      ...{ admin, viewer, thread, threadId: thread.id },
      ...{ me: pick(actors, a), other: pick(actors, b), agent: pick(agents, c) },
      ...{ parent: named(thread.parent), child: named(thread.child), guest: named(thread.participants?.at(-1)) },
    }
    await MOVES[move](cast).then(
      () => played.add(move),
      (error) => expect(error).toBeInstanceOf(ApiError),
    )
  }
}

/** Compares the forms for every actor of a workspace. `met` collects the kinds of case, such as "Ask hidden". */
async function compare({ find, writer }, admin, met: Set<string>) {
  const workspaceId = (await admin.query('{ workspace { id } }')).workspace.id
  const all = (table) => find(table, { where: { workspaceId } })
  const events = await all('Event')
  const topics = await routeEvents(find, events)
  for (const me of await all('Actor')) {
    const differences = (kind, rows, key, filtered, otherwise: boolean[]) => {
      const seen = new Set(filtered.map((row) => row[key]))
      for (const row of rows) met.add(`${row.scope ?? kind} ${seen.has(row[key]) ? 'seen' : 'hidden'}`)
      return rows.filter((row, i) => seen.has(row[key]) !== otherwise[i])
    }
    for (const [table, visible, lookUp] of SUBJECTS) {
      const rows = await all(table)
      const finds = (tx, { id }) =>
        lookUp(tx, me, id).then(Boolean, (error) => (error.code === 'NOT_FOUND' ? false : Promise.reject(error)))
      const found = await writer.submit(workspaceId, {
        async run(tx) {
          const answers = []
          for (const row of rows) answers.push(await finds(tx, row))
          return answers
        },
      })
      expect(differences(table, rows, 'id', await find(table, { where: visible(me) }), found), me.name).toEqual([])
    }
    const filtered = await find('Event', { where: visibleEvents(me) })
    // As one who follows everything hears them, and as one who follows only the event's thread.
    for (const threadOf of [() => null, (event) => event.threadId]) {
      const heard = events.map((event, i) => topicsSeenBy(me, threadOf(event)).some((one) => topics[i].includes(one)))
      expect(differences('Event', events, 'position', filtered, heard), me.name).toEqual([])
    }
  }
}

test('reads, writes and live events agree on who may see what, in live and in imported workspaces', async () => {
  const { admin: root, services } = await startParley()
  const [played, met] = [new Set<string>(), new Set<string>()]
  let serial = 0
  await fc.assert(
    fc.asyncProperty(moves, async (script) => {
      const [live, copy] = [await root.workspace(`Live ${++serial}`), await root.workspace(`Copy ${serial}`)]
      await play(live, script, played)
      await compare(services, live, met)
      const outcomes = await importRecords(copy, (await exportRecords(live)).slice(0, -1))
      expect(outcomes.filter(({ status }) => status === 'SKIPPED')).toEqual([])
      await compare(services, copy, met)
    }),
    { seed: 20300101, numRuns: 3, endOnFailure: true },
  )

  // A run that never met these would prove little.
  expect(Object.keys(MOVES).filter((move) => !played.has(move))).toEqual(['intrude'])
  const kinds = ['Thread', 'Ask', 'Stage', 'THREAD', 'CONSULTATION', 'STAGE', 'PEOPLE']
  expect(met).toEqual(new Set(['EVERYONE seen', ...kinds.flatMap((kind) => [`${kind} seen`, `${kind} hidden`])]))
})
