// The arithmetic. A rate or a time with nothing to go on is null.
import quickselect from 'quickselect'
import { addUsage, NO_USAGE, type Usage } from '../../protocol/usage.js'
import type { AskStatus, Decision, ThreadStatus } from '../../store/models.js'
import { ASK_TYPES, type AskFact, type AskType, type ThreadFact, type UsageFact } from './facts.js'
import { listsBy, paced } from './pace.js'

export interface Completion {
  closed: number
  completed: number
  rate: number | null
}

export interface ThreadFigures {
  total: number
  conversations: number
  statuses: Record<ThreadStatus, number>
  completion: Completion
  withQuestions: Completion
  withoutQuestions: Completion
}

export interface AskFigures {
  total: number
  outcomes: Record<AskStatus | Decision, number>
  reachedPeople: number
  escalations: number
  escalationRate: number | null
  medianAnswerSeconds: number | null
  p95AnswerSeconds: number | null
}

export interface AskTypeFigures extends AskFigures {
  type: AskType
}

export interface AllAskFigures extends AskFigures {
  byType(): Promise<AskTypeFigures[]>
}

/** Each part is worked out when it is first wanted, and once. */
export interface Figures {
  threads(): Promise<ThreadFigures>
  asks(): Promise<AllAskFigures>
  usage(): Promise<Usage>
}

export function once<Value>(make: () => Value): () => Value {
  let made: { value: Value } | undefined
  return () => (made ??= { value: make() }).value
}

type Source<Item> = Item[] | (() => Promise<Item[]>)

export function figuresOf(threads: Source<ThreadFact>, asks: Source<AskFact>, usage: Source<UsageFact>): Figures {
  const lazily = <Item, Value>(source: Source<Item>, work: (facts: Item[]) => Value): (() => Promise<Value>) =>
    once(async () => {
      const facts = Array.isArray(source) ? source : await source()
      return paced(facts.length, () => work(facts))
    })
  return { threads: lazily(threads, threadFigures), asks: lazily(asks, allAskFigures), usage: lazily(usage, totalOf) }
}

/** What `addUsage` would make of them one by one, without an object for each. Money is added in billionths. */
export function totalOf(facts: UsageFact[]): Usage {
  const total = { ...NO_USAGE }
  let [cost, estimatedCost, priced] = [0, 0, false]
  for (const fact of facts) {
    total.inputTokens += fact.inputTokens
    total.cachedTokens += fact.cachedTokens
    total.outputTokens += fact.outputTokens
    total.unpricedTokens += fact.unpricedTokens
    total.steps += fact.steps
    estimatedCost += Math.round(fact.estimatedCost * 1e9)
    if (fact.cost === null) continue
    cost += Math.round(fact.cost * 1e9)
    priced = true
  }
  return addUsage(NO_USAGE, { ...total, cost: priced ? cost / 1e9 : null, estimatedCost: estimatedCost / 1e9 })
}

function threadFigures(facts: ThreadFact[]): ThreadFigures {
  const statuses = { ACTIVE: 0, COMPLETED: 0, FAILED: 0, ABANDONED: 0, TIMEOUT: 0 }
  const asking = { closed: 0, completed: 0 }
  const silent = { closed: 0, completed: 0 }
  let conversations = 0
  for (const { status, toId, hasQuestions } of facts) {
    // Naming the usual status halves the time of this loop.
    if (status === 'COMPLETED') statuses.COMPLETED++
    else statuses[status]++
    if (toId === null) conversations++
    else if (status !== 'ACTIVE') {
      const counts = hasQuestions ? asking : silent
      counts.closed++
      if (status === 'COMPLETED') counts.completed++
    }
  }
  return {
    total: facts.length,
    conversations,
    statuses,
    completion: completionOf(asking.completed + silent.completed, asking.closed + silent.closed),
    withQuestions: completionOf(asking.completed, asking.closed),
    withoutQuestions: completionOf(silent.completed, silent.closed),
  }
}

function completionOf(completed: number, closed: number): Completion {
  return { closed, completed, rate: share(completed, closed) }
}

function allAskFigures(facts: AskFact[]): AllAskFigures {
  async function byType(): Promise<AskTypeFigures[]> {
    const lists = await listsBy(facts, (fact) => fact.type)
    return Promise.all(
      ASK_TYPES.map((type) => {
        const some = lists.get(type) ?? []
        return paced(some.length, () => ({ type, ...askFigures(some) }))
      }),
    )
  }
  return { ...askFigures(facts), byType: once(byType) }
}

function askFigures(facts: AskFact[]): AskFigures {
  const outcomes = { OPEN: 0, ESCALATED: 0, ANSWERED: 0, EXPIRED: 0, CANCELLED: 0, APPROVED: 0, REJECTED: 0 }
  const times: number[] = []
  let escalations = 0
  let reachedPeople = 0
  for (const fact of facts) {
    if (fact.status === 'ANSWERED') outcomes.ANSWERED++
    else outcomes[fact.status]++
    if (fact.decision) outcomes[fact.decision]++
    if (fact.isEscalation) escalations++
    if (fact.reachedPeople) reachedPeople++
    if (fact.answerMs !== null) times.push(fact.answerMs)
  }
  return {
    total: facts.length,
    outcomes,
    reachedPeople,
    escalations,
    escalationRate: share(escalations, facts.length),
    medianAnswerSeconds: percentileSeconds(times, 0.5),
    p95AnswerSeconds: percentileSeconds(times, 0.95),
  }
}

function share(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole
}

/** Interpolates between the two nearest, as SQL's percentile_cont and a spreadsheet's PERCENTILE do. */
function percentileSeconds(timesMs: number[], fraction: number): number | null {
  if (timesMs.length === 0) return null
  const rank = (timesMs.length - 1) * fraction
  const place = Math.floor(rank)
  quickselect(timesMs, place)
  const below = timesMs[place]!
  let above = timesMs[place + 1] ?? below
  for (let i = place + 2; i < timesMs.length; i++) above = Math.min(above, timesMs[i]!)
  return Math.round(below + (above - below) * (rank % 1)) / 1000
}
