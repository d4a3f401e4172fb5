// What each thread and ask counts as.
import type { Call } from '../../core/operations/call.js'
import { quarterOf } from '../../core/work/reports/ledger.js'
import { readAskRows, readThreadRows, readUsageRows, type AskRow, type UsageRow } from '../../store/analytics.js'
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

export async function readThreadFacts(call: AnalyticsCall, selection: Selection): Promise<ThreadFact[]> {
  const facts: ThreadFact[] = []
  const shared = sharing()
  await scan(call, 'Thread', selection, readThreadRows, (rows) => {
    for (const row of rows)
      facts.push({
        createdAt: row.createdAt,
        runId: shared(row.runId),
        fromId: shared(row.parentId),
        toId: shared(row.childId),
        status: shared(row.status),
        hasQuestions: row.questionCount > 0,
      })
  })
  return facts
}

export async function readAskFacts(call: AnalyticsCall, selection: Selection): Promise<AskFact[]> {
  const facts: AskFact[] = []
  const shared = sharing()
  let people: Set<string> | undefined
  await scan(call, 'Ask', selection, readAskRows, async (rows) => {
    people ??= await peopleOf(call)
    for (const row of rows) {
      const type = typeOf(row)
      // An imported ask may not say when.
      const escalatedAt = row.escalatedAt ?? (row.status === 'ESCALATED' ? row.createdAt : null)
      const reachedPeople = escalatedAt !== null
      // What is meant for people is ESCALATED from its start, although nothing went wrong.
      const meantForPeople =
        type === 'APPROVAL' || (row.toId === null ? escalatedAt === row.createdAt : people.has(row.toId))
      facts.push({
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
      })
    }
  })
  return facts
}

/** It takes every quarter of an hour that the period touches, so that "the last five minutes" has all of them. */
export async function readUsageFacts(call: AnalyticsCall, selection: Selection): Promise<UsageFact[]> {
  const facts: UsageFact[] = []
  const shared = sharing()
  const since = selection.since && quarterOf(selection.since)
  await scan(call, 'UsageEntry', { ...selection, since }, readUsageRows, (rows) => {
    for (const { id: _id, runId, threadId, agentId, model, ...amounts } of rows)
      facts.push({
        ...amounts,
        runId: shared(runId),
        threadId: shared(threadId),
        agentId: shared(agentId),
        model: shared(model),
      })
  })
  return facts
}

/** An imported answer with no time is stored with its question's, and one by another machine's clock can precede it. */
function answerMsOf({ status, imported, createdAt, resolvedAt }: AskRow): number | null {
  if (status !== 'ANSWERED' || resolvedAt === null || (imported && resolvedAt <= createdAt)) return null
  return Math.max(0, resolvedAt - createdAt)
}

function typeOf({ needsApproval, type }: AskRow): AskType {
  return needsApproval ? 'APPROVAL' : (ASK_TYPES.find((one) => one === type) ?? 'QUESTION')
}

async function peopleOf({ reader, caller: { workspaceId } }: Call): Promise<Set<string>> {
  const people = await reader.actor.findMany({ where: { workspaceId, kind: 'PERSON' }, select: { id: true } })
  return new Set(people.map(({ id }) => id))
}
