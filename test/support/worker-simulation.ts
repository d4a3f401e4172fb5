// Workers that speak the turn protocol at random, beside agents and people who change the work under them.
import { expect } from 'vitest'
import { converse, dismiss, invite } from './conversations.js'
import { codeOf } from './delegation.js'
import { storedRows } from './stored.js'
import { checkWork, readWork } from './work-invariants.js'
import { startParley } from './parley.js'
import { dealer, dice, movesOf, roundsUntilMet, UNFINISHED } from './simulation.js'
import { worker } from './workers.js'

const AGENTS = 6
/** The first few have workers. The last of those also reads its inbox itself, as all the others do. */
const HOSTED = 4
const CALLS_A_ROUND = 6
const WANTED = [
  ...['COMPLETED', 'FAILED', 'LOST', 'RELEASED', 'STOPPED'],
  ...['loseClaim', 'sendBack', 'turnDelegate', 'claimInbox', 'stale writes'],
]

/** Every text that a turn writes is unique, and is noted with whether its attempt was known to be over. */
function writing(world, turn) {
  const content = `Write ${world.writes.size}`
  const row = world.rows.attempts.find(({ id }) => id === turn.attemptId)
  const known = turn.round < world.round
  const stale = known && (!row || !!row.endedAt || !world.rows.workers.some(({ name }) => name === turn.by.name))
  world.writes.set(content, { turn, stale })
  return content
}

function workerMoves({ pick, chance, maybe }, { agents, alive, world }) {
  const { workers, turns } = world
  const awake = () => workers.filter(({ silent }) => !silent)
  /** Mostly one that behaves, and now and then one that is thought dead. */
  const some = (act) => {
    const one = pick(chance(0.9) ? awake() : workers.slice(-12))
    return one && act(one)
  }
  const inTurn = (act) => {
    const turn = pick(chance(0.8) ? turns.filter(({ over, by }) => !over && !by.silent) : turns.slice(-40))
    return turn && act(turn, turn.me, writing(world, turn))
  }
  const inThread = (act) => inTurn((turn, me, text) => turn.thread && act(turn.thread, me, text))
  const room = () => ({ first: pick([0, 1, 1, 2, 3]), consultations: maybe(1, 0.7), notices: chance(0.3) })

  async function claim(by, lost = false) {
    const { sequence } = by
    const given = await by.claim({ ...room(), sequence: sequence + 1 }).finally(() => (by.claiming = false))
    if (lost) by.sequence = sequence
    else turns.push(...given.map((turn) => ({ ...turn, by, round: world.round })))
    return given.length > 0
  }
  /** A worker has one claim on its way at a time. */
  const claiming = (lost) => some((by) => !by.claiming && (by.claiming = true) && claim(by, lost))
  async function finish(turn, ending) {
    turn.over = true
    return turn.by.finish(turn, { keep: chance(0.3), ...ending })
  }

  return {
    join: [
      10,
      (agent = pick(alive.filter((one) => agents.indexOf(one) < HOSTED))) => {
        if (awake().filter((one) => one.agent === agent).length >= 2) return
        const name = `w${workers.length}`
        const by = Object.assign(worker(agent, name), { agent, name, claiming: true })
        workers.push(by)
        return claim(by)
      },
    ],
    claim: [40, () => claiming(false)],
    loseClaim: [5, () => claiming(true)],
    staleClaim: [
      2,
      () =>
        some(async ({ agent, name, sequence }) => {
          if (sequence < 4) return
          const code = await codeOf(worker(agent, name).claim({ ...room(), sequence: sequence - 2 }))
          expect(alive.includes(agent) ? ['CONFLICT'] : ['CONFLICT', 'UNAUTHENTICATED']).toContain(code)
          return true
        }),
    ],
    obey: [
      8,
      () =>
        some(async (by) => {
          const { stops, guidance } = await by.beat()
          const own = (attemptId) => turns.findLast((turn) => turn.attemptId === attemptId && turn.by === by)
          for (const turn of stops.flatMap(({ attemptId }) => own(attemptId) ?? [])) await finish(turn, {})
          for (const { attemptId, message } of guidance)
            if (message) await own(attemptId)?.me.mutate('acknowledgeAbout', { ids: [message.id] })
          return stops.length + guidance.length > 0
        }),
    ],
    leave: [1, () => some((by) => Object.assign(by, { silent: true }).beat({ leaving: true }))],
    fallSilent: [2, () => some((by) => (by.silent = true))],

    reply: [12, () => inTurn((turn, _, reply) => finish(turn, { reply }))],
    throw: [2, () => inTurn((turn, _, error) => finish(turn, { error }))],
    sayNothing: [4, () => inTurn((turn) => finish(turn, { missed: chance(0.3) }))],
    release: [3, () => inTurn((turn) => finish(turn, { release: true, retryAfterSeconds: maybe(2, 0.5) }))],

    turnStatus: [3, () => inThread((thread, me, text) => me.send(thread, pick(['STATUS', 'CHAT']), text))],
    turnQuestion: [2, () => inThread((thread, me, text) => me.send(thread, 'QUESTION', text))],
    turnComplete: [
      9,
      () => inThread((thread, me, text) => me.send(thread, 'COMPLETION', text, { keepOpen: chance(0.8) })),
    ],
    turnFail: [1, () => inThread((thread, me, error) => me.close(thread, 'FAILED', { error }))],
    turnDelegate: [5, () => inTurn((_, me, text) => me.delegate(pick(agents), text))],
    turnConsult: [2, () => inTurn((_, me, text) => me.consult(pick(agents), text))],
  }
}

function readerMoves({ pick, chance }, { agents, alive, world }) {
  const reader = () => pick(alive.filter((one) => agents.indexOf(one) >= HOSTED - 1))
  const claims = []
  return {
    claimInbox: [
      5,
      async (me = reader()) => {
        const input = { first: pick([1, 5]), leaseSeconds: pick([3, 30]) }
        const claimed = await me.mutate('claimInbox', input, 'claim items { id }')
        return claimed.claim && claims.push({ me, ...claimed })
      },
    ],
    endClaim: [
      4,
      ({ me, claim, items } = pick(claims.slice(-5)) ?? {}) =>
        chance(0.3)
          ? me?.mutate('renewClaim', { claim })
          : me?.mutate('acknowledge', { claim, ids: items.map(({ id }) => id) }),
    ],
    readInbox: [
      3,
      (me = reader()) => {
        const actorId = world.ids.get(me.name)
        const ids = world.rows.items.filter((item) => item.actorId === actorId && chance(0.5)).map(({ id }) => id)
        return ids.length > 0 && me.mutate('acknowledge', { ids })
      },
    ],
  }
}

function parentMoves({ pick, chance, maybe }, { agents, alive, olga, world }) {
  const named = ({ name }) => alive.find((one) => one.name === name) ?? olga
  const parent = (wanted, act) => {
    const thread = pick(world.threads.filter(wanted))
    return thread && act(chance(0.8) ? named(thread.parent) : olga, thread)
  }
  const inReview = ({ state }) => state === 'IN_REVIEW'
  const talk = (act) => parent(({ child }) => !child, act)
  return {
    give: [
      10,
      () =>
        pick([...alive, olga]).delegate(null, 'Do the work', {
          ...(chance(0.4) ? { capability: 'work' } : { child: pick(agents).name }),
          retries: maybe(1, 0.5),
          idleTimeoutSeconds: maybe(30, 0.1),
          timeoutSeconds: maybe(60, 0.1),
        }),
    ],
    guide: [
      5,
      () =>
        parent(
          ({ state }) => state,
          (me, thread) => me.send(thread, 'CHAT', 'Mind the tests'),
        ),
    ],
    sendBack: [5, () => parent(inReview, (me, thread) => me.send(thread, 'CHAT', 'Not like that'))],
    accept: [1, () => parent(inReview, (me, thread) => me.close(thread, 'COMPLETED'))],
    converse: [1, () => converse(pick([...alive, olga]), [pick(agents), pick(agents)])],
    chat: [4, () => talk((me, thread) => me.send(thread, pick(['CHAT', 'CHAT', 'QUESTION', 'ABORT']), 'Hello?'))],
    invite: [2, () => parent(Boolean, (me, thread) => invite(me, thread, pick(agents)))],
    dismiss: [2, () => parent(Boolean, (me, thread) => dismiss(me, thread, pick(agents)))],
  }
}

/** Plays rounds of calls made at once, and checks the stored work after each. */
export async function simulateWorkers(seed: number, rounds: number) {
  const parley = await startParley()
  const { admin, clock } = parley
  const random = dice(seed)
  const agents = []
  for (let i = 0; i < AGENTS; i++)
    agents.push(await admin.agent(`Agent ${i}`, { concurrent: i === 1, capabilities: i ? [{ name: 'work' }] : [] }))
  await admin.mutate('updateWorkspace', { settings: { maxLapsedClaims: 2 } })
  const olga = await admin.person('Olga')
  const ids = new Map((await parley.services.reader.actor.findMany()).map(({ name, id }) => [name, id]))
  const world = { round: 0, ids, workers: [], turns: [], writes: new Map(), rows: undefined }
  const tasks = { threads: [], asks: [], stages: [] }
  const alive = [...agents]
  const cast = { agents, alive, olga, world }
  const { seen, play } = dealer(random, {
    ...movesOf(random, { ...cast, world: tasks }),
    ...workerMoves(random, cast),
    ...readerMoves(random, cast),
    ...parentMoves(random, cast),
  })

  async function look() {
    const [unfinished, rows] = await Promise.all([admin.query(UNFINISHED), readWork(parley)])
    const threads = unfinished.threads.nodes
    Object.assign(tasks, { threads: threads.filter(({ child }) => child) })
    Object.assign(tasks, { asks: unfinished.asks.nodes, stages: unfinished.stages.nodes })
    Object.assign(world, { threads, rows, round: world.round + 1 })
    checkWork(world)
    return world
  }

  /** Workers that are awake keep their leases, and learn if they have lost them. */
  async function pass(seconds: number) {
    const beating = world.workers.filter(({ silent }) => !silent)
    await Promise.all(beating.map((one) => one.beat().catch(() => (one.silent = true))))
    await clock.advance(seconds)
  }

  async function met() {
    const stale = [...world.writes.values()].filter((write) => write.stale)
    const { attempt } = await storedRows(parley)
    return [...seen, ...attempt.map(({ outcome }) => outcome), stale.length > 10 && 'stale writes']
  }

  await look()
  for await (const round of roundsUntilMet(rounds, WANTED, met)) {
    const calls = Array.from({ length: CALLS_A_ROUND }, play)
    if (round === Math.floor(rounds * 0.7)) {
      const [{ name }] = alive.splice(alive.indexOf(random.pick(alive)), 1)
      calls.push(admin.mutate('retireAgent', { name }))
    }
    await Promise.all([...calls, round % 4 === 0 && pass(random.chance(0.05) ? 100 : random.pick([2, 6]))])
    if (round === Math.floor(rounds / 2)) await parley.restart(() => clock.advance(100))
    await look()
  }
  return { parley, alive, look }
}
