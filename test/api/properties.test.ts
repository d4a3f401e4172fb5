import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ApiError } from '../support/client.js'
import { emptyInbox } from '../support/inbox.js'
import { checkInvariants } from '../support/invariants.js'
import { startParley } from '../support/parley.js'

const RUNS = { seed: 20300101, numRuns: 10, endOnFailure: true }
const MAX_QUESTIONS = 2
const CHILDS_TYPES = ['QUESTION', 'ERROR', 'ESCALATION', 'STATUS', 'COMPLETION']

const weighted = (weights) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([value, weight]) => Array(weight).fill(value)))

/** `by` is a role in the thread. The rightful sender comes up most, so that threads get somewhere. */
const commandsOf = (actions) =>
  fc.noBias(
    fc.array(
      fc.record({
        action: weighted(actions),
        pick: fc.nat(999),
        by: weighted({ rightful: 9, parent: 1, child: 1, outsider: 1, admin: 1 }),
        type: weighted({
          QUESTION: 6,
          ANSWER: 4,
          CHAT: 3,
          COMPLETION: 2,
          STATUS: 1,
          ERROR: 1,
          ESCALATION: 1,
          ABORT: 1,
        }),
        outcome: fc.constantFrom('COMPLETED', 'FAILED', 'ABANDONED', 'TIMEOUT'),
        flag: fc.boolean(),
      }),
      { minLength: 30, maxLength: 40 },
    ),
  )

/** Three agents in a workspace of their own, and the test's own account of their threads. */
class Team {
  threads = []
  turn = 0

  constructor(
    readonly admin,
    readonly agents,
  ) {}

  static async start(root, name) {
    const admin = await root.workspace(name)
    // Concurrent agents' questions do not block, so none is refused as a deadlock.
    const team = new Team(
      admin,
      await Promise.all(['Ann', 'Bob', 'Cy'].map((one) => admin.agent(one, { concurrent: true }))),
    )
    for (const [pick, agent] of team.agents.entries()) await team.delegate(agent, pick)
    return team
  }

  async delegate(parent, pick, outer?) {
    const child = this.agents.filter((agent) => agent !== parent)[pick % 2]
    const { id } = await parent.delegate(child, 'Task', { maxQuestions: MAX_QUESTIONS }, { outerThreadId: outer?.id })
    this.threads.push({
      id,
      parent,
      child,
      outer,
      status: 'ACTIVE',
      messageIds: [],
      asks: [],
      questionCount: 0,
      inReview: false,
    })
  }

  /** The thread that a command is about, mostly an active one, and who gives it. */
  cast({ pick, by, action, type }) {
    const active = this.threads.filter(({ status }) => status === 'ACTIVE')
    const among = active.length > 0 && pick % 5 > 0 && action !== 'delete' ? active : this.threads
    const thread = among[pick % among.length]
    const { parent, child } = thread
    const rightful = action === 'split' || (action === 'send' && CHILDS_TYPES.includes(type)) ? child : parent
    const outsider = this.agents.find((agent) => agent !== parent && agent !== child)
    return { thread, actor: { rightful, parent, child, outsider, admin: this.admin }[by] }
  }

  /** Resolves to the refusal's code, or to OK. */
  async perform({ action, pick, type, outcome, flag }, { thread, actor }) {
    const threadId = thread.id
    const input = {
      keepOpen: type === 'COMPLETION' && flag,
      askId: type === 'ANSWER' ? thread.asks[0] : null,
      idempotencyKey: `turn ${this.turn++}`,
    }
    const send = () => actor.send(thread, type, input.idempotencyKey, input)
    const actions = {
      delegate: () => this.delegate(this.agents[pick % 3], pick),
      split: () => this.delegate(actor, pick, thread),
      async send() {
        const tries = pick % 3 === 0 ? [send(), send()] : [send()]
        // Another command can come between the two, so that one is refused and the other stored.
        const stored = (await Promise.allSettled(tries)).flatMap(({ value }) => value ?? [])
        for (const { id, ask } of stored.slice(0, 1)) {
          expect(stored.at(-1).id).toBe(id)
          thread.messageIds.push(id)
          if (ask)
            thread.asks = type === 'ANSWER' ? thread.asks.filter((open) => open !== ask.id) : [...thread.asks, ask.id]
        }
        await Promise.all(tries)
      },
      close: () => actor.close(thread, outcome),
      delete: () => actor.mutate('deleteThread', { threadId }).then(() => (thread.deleted = true)),
      read: () => (flag ? emptyInbox(actor) : actor.mutate('claimInbox', { first: 2 })),
      reassign: () => actor.mutate('reassignThread', { threadId, child: this.agents[pick % 3].name }),
      retire: () => this.admin.mutate('retireAgent', { name: 'Cy' }),
    }
    try {
      await actions[action]()
      return 'OK'
    } catch (error) {
      if (!(error instanceof ApiError)) throw error
      return error.code
    }
  }

  /** What the rules say of a command, worked out without the server. It updates the account as they say. */
  foresee({ action, type, outcome, flag }, { thread, actor }) {
    const isChild = actor === thread.child
    const forParent = actor === thread.parent || actor === this.admin
    const active = thread.status === 'ACTIVE'
    if (action === 'delegate' || action === 'read') return 'OK'
    if (thread.deleted || !(isChild || forParent)) return 'NOT_FOUND'
    if (action === 'delete') return isChild ? 'FORBIDDEN' : active ? 'CONFLICT' : 'OK'
    if (action === 'close') {
      if (isChild && outcome === 'TIMEOUT') return 'FORBIDDEN'
      if (active) this.end(thread, outcome)
      return thread.status === outcome ? 'OK' : 'CONFLICT'
    }
    if (!active) return 'THREAD_CLOSED'
    if (action === 'split') return actor === this.admin ? 'FORBIDDEN' : 'OK'
    if (type !== 'CHAT' && CHILDS_TYPES.includes(type) !== isChild) return 'FORBIDDEN'
    if (type === 'ANSWER' && thread.asks.length === 0) return 'CONFLICT'
    if (type === 'QUESTION' && thread.questionCount === MAX_QUESTIONS) return 'QUESTION_LIMIT'

    if (type === 'QUESTION') thread.questionCount++
    if (type === 'CHAT' && forParent) thread.inReview = false
    if (type === 'COMPLETION' && flag) thread.inReview = true
    if (type === 'COMPLETION' && !flag) this.end(thread, 'COMPLETED')
    if (type === 'ABORT') this.end(thread, 'ABANDONED')
    return 'OK'
  }

  end(thread, status) {
    Object.assign(thread, { status, inReview: false, asks: [] })
    for (const inner of this.threads)
      if (inner.outer === thread && inner.status === 'ACTIVE') this.end(inner, 'ABANDONED')
  }

  /** The invariants hold, and the server has exactly the threads and messages that it acknowledged. */
  async check() {
    const stored = await checkInvariants(this.admin, this.agents)
    const byId = (threads, idsOf) => Object.fromEntries(threads.map((thread) => [thread.id, idsOf(thread).sort()]))
    expect(byId(stored, ({ messages }) => messages.nodes.slice(1).map(({ id }) => id))).toEqual(
      byId(
        this.threads.filter(({ deleted }) => !deleted),
        ({ messageIds }) => messageIds,
      ),
    )
    return stored
  }
}

const ACTIONS = { send: 14, delegate: 1, split: 3, close: 1, delete: 1, read: 1 }

test('random commands, one after another, each end as the rules say', async () => {
  const { admin } = await startParley()
  const seen = new Set()
  let run = 0
  const property = fc.asyncProperty(commandsOf(ACTIONS), async (commands) => {
    const team = await Team.start(admin, `Run ${run++}`)
    for (const command of commands) {
      const cast = team.cast(command)
      const foreseen = team.foresee(command, cast)
      expect(await team.perform(command, cast), JSON.stringify(command)).toBe(foreseen)
      seen.add(foreseen)
    }
    expect(await team.check()).toMatchObject(
      team.threads
        .filter(({ deleted }) => !deleted)
        .map(({ id, status, inReview, asks }) => ({ id, status, inReview, openQuestions: asks.map((id) => ({ id })) })),
    )
  })
  await fc.assert(property, RUNS)
  expect([...seen].sort()).toEqual(['CONFLICT', 'FORBIDDEN', 'NOT_FOUND', 'OK', 'QUESTION_LIMIT', 'THREAD_CLOSED'])
})

test('random commands, eight at a time, keep the invariants and lose nothing that was acknowledged', async () => {
  const { admin } = await startParley()
  let run = 0
  const property = fc.asyncProperty(
    commandsOf({ ...ACTIONS, send: 24, split: 5, reassign: 2, retire: 1 }),
    async (commands) => {
      const team = await Team.start(admin, `Run ${run++}`)
      for (let start = 0; start < commands.length; start += 8) {
        const wave = commands.slice(start, start + 8)
        const codes = await Promise.all(wave.map((command) => team.perform(command, team.cast(command))))
        expect(codes.filter((code) => code === 'INTERNAL' || code === 'UNAVAILABLE')).toEqual([])
      }
      await team.check()
    },
  )
  await fc.assert(property, RUNS)
})
