// What each thread and ask counts as.
import { quarterOf } from '../../core/work/reports/ledger.js'
import {
  readAskRows,
  readThreadRows,
  readUsageRows,
  type AskRow,
  type ThreadRow,
  type UsageRow,
} from '../../store/analytics.js'
import type { AskStatus, Decision, ThreadStatus } from '../../store/models.js'
import type { Selection } from '../../store/spans.js'
import { scan, type AnalyticsCall } from './scan.js'

export const ASK_TYPES = [
  'QUESTION',
  'ERROR',
  'CLARIFICATION',
  'REVIEW',
  'DEPENDENCY',
  'ESCALATION',
  'APPROVAL',
] as const
export type AskType = (typeof ASK_TYPES)[number]

export interface Fact {
  createdAt: number
  runId: string | null
  /** The parent, or the asker. */
  fromId: string
  /** The child, or the addressee. A conversation has none. */
  toId: string | null
}

export interface ThreadFact extends Fact {
  status: ThreadStatus
  hasQuestions: boolean
}

export interface AskFact extends Fact {
  type: AskType
  status: AskStatus
  decision: Decision | null
  isEscalation: boolean
  reachedPeople: boolean
  /** Null unless it was answered, at a known time. */
  answerMs: number | null
}

export type UsageFact = Omit<UsageRow, 'id'>

/** A driver makes a new string for every cell. Keeping one of each makes a fact a third of the size. */
function sharing(): <Text extends string | null>(text: Text) => Text {
  const known = new Map<unknown, unknown>()
  return <Text>(text: Text) => (known.get(text) ?? (known.set(text, text), text)) as Text
}

export function readThreadFacts(call: AnalyticsCall, selection: Selection): Promise<ThreadFact[]> {
  const shared = sharing()
  const factOf = (row: ThreadRow): ThreadFact => ({
    createdAt: row.createdAt,
    runId: shared(row.runId),
    fromId: shared(row.parentId),
    toId: shared(row.childId),
    status: shared(row.status),
    hasQuestions: row.questionCount > 0,
  })
  return scan(call, selection, {
    kind: 'threads',
    table: 'Thread',
    read: readThreadRows,
    factsOf: (rows) => rows.map(factOf),
  })
}

export function readAskFacts(call: AnalyticsCall, selection: Selection): Promise<AskFact[]> {
  const shared = sharing()
  function factOf(row: AskRow): AskFact {
    const type = typeOf(row)
    // An imported ask may not say when.
    const escalatedAt = row.escalatedAt ?? (row.status === 'ESCALATED' ? row.createdAt : null)
    const reachedPeople = escalatedAt !== null
    // What is meant for people is ESCALATED from its start, although nothing went wrong.
    const meantForPeople =
      type === 'APPROVAL' || (row.toId === null ? escalatedAt === row.createdAt : row.toKind === 'PERSON')
    return {
      createdAt: row.createdAt,
      runId: shared(row.runId),
      fromId: shared(row.fromId),
      toId: shared(row.toId),
      type,
      status: shared(row.status),
      decision: shared(row.decision),
      isEscalation: type === 'ESCALATION' || (reachedPeople && !meantForPeople),
      reachedPeople,
      answerMs: answerMsOf(row),
    }
  }
  return scan(call, selection, { kind: 'asks', table: 'Ask', read: readAskRows, factsOf: (rows) => rows.map(factOf) })
}

/** It takes every quarter of an hour that the period touches, so that "the last five minutes" has all of them. */
export function readUsageFacts(call: AnalyticsCall, selection: Selection): Promise<UsageFact[]> {
  const shared = sharing()
  // Written out, since these are kept, and a literal is the smallest kind of object.
  const factOf = (row: UsageRow): UsageFact => ({
    createdAt: row.createdAt,
    runId: shared(row.runId),
    threadId: shared(row.threadId),
    agentId: shared(row.agentId),
    model: shared(row.model),
    inputTokens: row.inputTokens,
    cachedTokens: row.cachedTokens,
    outputTokens: row.outputTokens,
    cost: row.cost,
    estimatedCost: row.estimatedCost,
    unpricedTokens: row.unpricedTokens,
    steps: row.steps,
  })
  const since = selection.since && quarterOf(selection.since)
  return scan(
    call,
    { ...selection, since },
    { kind: 'usage', table: 'UsageEntry', read: readUsageRows, factsOf: (rows) => rows.map(factOf) },
  )
}

/** An imported answer with no time is stored with its question's, and one by another machine's clock can precede it. */
function answerMsOf({ status, imported, createdAt, resolvedAt }: AskRow): number | null {
  if (status !== 'ANSWERED' || resolvedAt === null || (imported && resolvedAt <= createdAt)) return null
  return Math.max(0, resolvedAt - createdAt)
}

function typeOf({ needsApproval, type }: AskRow): AskType {
  return needsApproval ? 'APPROVAL' : (ASK_TYPES.find((one) => one === type) ?? 'QUESTION')
}
