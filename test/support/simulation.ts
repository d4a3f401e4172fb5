// Agents that act at random through the API. What must hold afterwards is left to the test.
import { ApiError } from './client.js'
import { startParley } from './parley.js'
import { storedRows } from './stored.js'

const AGENTS = 12
const CALLS_A_ROUND = 5

/** Refusals that a caller earns by acting at random, or on what another call has just changed. */
const FAIR_REFUSALS = new Set([
  'CAPABILITY_MISSING',
  'CONFLICT',
  'CONSULTATION_LOOP',
  'CONSULTATION_REQUIRED',
  'DEADLOCK',
  'FORBIDDEN',
  'INVALID_INPUT',
  'NOT_FOUND',
  'QUESTION_LIMIT',
  'THREAD_CLOSED',
  'UNAUTHENTICATED',
])

export const UNFINISHED = `{
  threads(filter: { status: [ACTIVE] }, first: 500) { nodes { id state parent { name } child { name } } }
  asks(filter: { status: [OPEN, ESCALATED] }, first: 500) {
    nodes { id blocking needsApproval question from { name } to { name } }
  }
  stages(status: [PENDING, RUNNING], first: 500) { nodes { id owner { name } } }
}`

export function dice(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1)
  const roll = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32
  const pick = (list) => list[Math.floor(roll() * list.length)]
  return {
    pick,
    chance: (odds: number) => roll() < odds,
    maybe: (value, odds = 0.3) => (roll() < odds ? value : undefined),
  }
}

/** An ask with this text is an escalation, and so no edge. */
export const CONFLICT = 'We cannot agree'

/** Each move is [weight, function]. It gives nothing where the world holds nothing to act on. */
export function movesOf({ pick, chance, maybe }, { agents, alive, olga, world }) {
  let serial = 0
  const someone = () => pick(alive)
  /** Has the living actor in the given role of a random row act on that row. */
  const as = (role: string, rows, act) => {
    const actorOf = (row) => alive.find(({ name }) => name === row[role]?.name)
    const row = pick(rows.filter(actorOf))
    return row && act(actorOf(row), row)
  }
  const child = (act) => as('child', world.threads, act)
  const parent = (act) => as('parent', world.threads, act)
  const other = (me) => pick(agents.filter((agent) => agent !== me))
  const task = (me) => ({
    ...(chance(0.2) ? { capability: 'work' } : { child: other(me).name }),
    content: 'Do the work',
    idleTimeoutSeconds: maybe(120, 0.2),
    timeoutSeconds: maybe(600, 0.2),
  })
  const options = (me) => ({
    priority: maybe(pick(['URGENT', 'HIGH', 'LOW'])),
    blocking: maybe(chance(0.5), 0.2),
    needsApproval: chance(0.05),
    expireAfterSeconds: maybe(pick([20, 200])),
    causedBy: maybe(pick(world.asks.filter(({ to }) => to?.name === me.name))?.id, 0.5),
  })
  const inside = (me) => maybe(pick(world.threads.filter((thread) => thread.child.name === me.name))?.id, 0.6)
  const asking = (me) => ({ threadId: inside(me), ask: options(me) })
  const stage = (me, more) =>
    me.mutate('startStage', {
      name: 'Step',
      tasks: [task(me), task(me), task(me)],
      quorum: pick([1, 1, 2, 3]),
      graceSeconds: maybe(pick([0, 30]), 0.7),
      timeoutSeconds: maybe(400),
      ...more,
    })

  return {
    delegate: [5, (me = someone()) => me.delegate(null, '', task(me), { outerThreadId: inside(me) })],
    stage: [2, (me = someone()) => stage(me, { outerThreadId: inside(me) })],
    follow: [3, () => as('owner', world.stages, (me, { id }) => stage(me, { followsStageId: id }))],
    cancelStage: [1, () => as('owner', world.stages, (me, { id }) => me.mutate('cancelStage', { stageId: id }))],
    report: [2, () => child((me, thread) => me.send(thread, 'STATUS', 'Working'))],
    question: [
      6,
      () =>
        child((me, thread) =>
          me.send(thread, pick(['QUESTION', 'ERROR']), `Problem ${++serial}`, { ask: options(me) }),
        ),
    ],
    cryOut: [1, () => child((me, thread) => me.send(thread, 'ESCALATION', CONFLICT))],
    complete: [
      9,
      () =>
        child((me, thread) =>
          me.send(thread, 'COMPLETION', 'Done', { keepOpen: chance(0.2), uncertainty: maybe(0.9, 0.1) }),
        ),
    ],
    fail: [1, () => child((me, thread) => me.close(thread, 'FAILED'))],
    steer: [2, () => parent((me, thread) => me.send(thread, pick(['CHAT', 'ABORT']), 'Listen'))],
    reassign: [2, () => parent((me, { id }) => me.mutate('reassignThread', { threadId: id, child: other(me).name }))],
    restart: [1, () => parent((me, { id }) => me.mutate('restartThread', { threadId: id }))],
    extend: [1, () => parent((me, { id }) => me.mutate('extendThread', { threadId: id, seconds: 600 }))],
    consult: [8, (me = someone()) => me.consult(other(me), 'Well?', asking(me))],
    askBack: [3, () => as('to', world.asks, (me, ask) => me.consult(ask.from, 'And you?', asking(me)))],
    broadcast: [
      2,
      (me = someone()) =>
        me.mutate('broadcast', { to: [other(me).name, other(me).name], question: 'Ready?', ...asking(me) }),
    ],
    escalate: [1, (me = someone()) => me.mutate('escalate', { conflict: CONFLICT, ...asking(me) })],
    answer: [6, () => as('to', world.asks, (me, ask) => me.answer(ask))],
    withdraw: [1, () => as('from', world.asks, (me, { id }) => me.mutate('cancelAsk', { askId: id }))],
    stepIn: [
      1,
      (ask = pick(world.asks)) =>
        ask && olga.answer(ask, 'Go on', { decision: ask.needsApproval ? 'APPROVED' : undefined }),
    ],
  }
}

/** `play` makes one move, drawn by weight. */
export function dealer({ pick }, moves) {
  const deck = Object.entries(moves).flatMap(([name, [weight, move]]) => Array(weight).fill({ name, move }))
  /** The names of the moves that went through, and the codes of the refusals. */
  const seen = new Set<string>()
  async function play() {
    const { name, move } = pick(deck)
    try {
      if (await move()) seen.add(name)
    } catch (error) {
      if (!(error instanceof ApiError && FAIR_REFUSALS.has(error.code))) throw error
      seen.add(error.code)
    }
  }
  return { seen, play }
}

/**
 * Counts `least` rounds, and then more until the run has met all that is wanted, without which it would prove little.
 * No number of rounds is sure to, since the seed does not fix the order in which the server takes a round's calls.
 */
export async function* roundsUntilMet(least: number, wanted: string[], met: () => Promise<unknown[]>) {
  for (let round = 1; ; round++) {
    if (round > least && round % 10 === 1) {
      const found = await met()
      const lacking = wanted.filter((one) => !found.includes(one))
      if (lacking.length === 0) return
      if (round > 15 * least) throw new Error(`The simulation never met ${lacking.join(', ')}.`)
    }
    yield round
  }
}

const WANTED = [
  ...['COMPLETED', 'FAILED', 'ABANDONED', 'TIMEOUT'].map((status) => `thread ${status}`),
  ...['ANSWERED', 'EXPIRED', 'CANCELLED'].map((status) => `ask ${status}`),
  ...['SUCCEEDED', 'FAILED', 'CANCELLED'].map((status) => `stage ${status}`),
  ...['DEADLOCK', 'CONSULTATION_LOOP', 'follow', 'reassign', 'broadcast'],
]

/** Plays rounds of calls made at once, with time passing, agents dying or being retired, and one restart. */
export async function simulate(seed: number, rounds: number, afterRound: (world) => void) {
  const parley = await startParley()
  const { admin, clock } = parley
  const random = dice(seed)
  const agents = []
  for (let i = 0; i < AGENTS; i++)
    agents.push(await admin.agent(`Agent ${i}`, { concurrent: i === 1, capabilities: i % 2 ? [{ name: 'work' }] : [] }))
  await admin.mutate('updateWorkspace', { dispatcher: agents[0].name })
  const alive = [...agents]
  const world = { threads: [], asks: [], stages: [] }
  const { seen, play } = dealer(random, movesOf(random, { agents, alive, world, olga: await admin.person('Olga') }))

  async function look() {
    for (const [kind, { nodes }] of Object.entries(await admin.query(UNFINISHED))) world[kind] = nodes
    afterRound(world)
    return world
  }

  async function met() {
    const rows = await storedRows(parley)
    return [...seen, ...['thread', 'ask', 'stage'].flatMap((kind) => rows[kind].map((row) => `${kind} ${row.status}`))]
  }

  for await (const round of roundsUntilMet(rounds, WANTED, met)) {
    const calls = Array.from({ length: CALLS_A_ROUND }, play)
    // Six agents go in all: every other one dies without a word, and the rest are retired in mid-call.
    const interval = Math.floor(rounds / 6)
    if (round <= rounds && round % interval === 0) {
      const [{ name }] = alive.splice(alive.indexOf(random.pick(alive)), 1)
      if ((round / interval) % 2 === 0) calls.push(admin.mutate('retireAgent', { name }))
    }
    await Promise.all([...calls, clock.advance(random.chance(0.03) ? 1000 : random.pick([1, 5, 40]))])
    if (round === Math.floor(rounds / 2)) await parley.restart(() => clock.advance(100))
    await look()
  }
  return { parley, look }
}
