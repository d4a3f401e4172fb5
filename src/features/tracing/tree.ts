// Where a span goes. Every id is made from stored rows, so all nodes agree on it, before and after a restart.
import { hash } from 'node:crypto'
import { prefixOf } from '../../base/ids.js'
import type { RunOutcome } from '../../core/work/threads/run-list.js'
import type { Ask, Attempt, Run, Stage, Thread } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'

/** A span and its trace, each by a text from which its id is made. Without a span, it is the top of the trace. */
export interface Place {
  trace: string
  span: string | undefined
}

export function traceIdOf(trace: string): string {
  return hash('sha256', `trace ${trace}`, 'hex').slice(0, 32)
}

export function spanIdOf(span: string): string {
  return hash('sha256', `span ${span}`, 'hex').slice(0, 16)
}

/** What a run keeps while anything in it goes on. One that comes to rest and gets more work has a second root. */
export interface RunTrace {
  since: number
  outcome: RunOutcome
}

export function runTraceOf({ trace }: Run): RunTrace | undefined {
  return trace === null ? undefined : (JSON.parse(trace) as RunTrace)
}

export function rootOf(run: Run): Place {
  const since = runTraceOf(run)?.since
  return { trace: run.id, span: since === undefined ? undefined : `${run.id} ${since}` }
}

/** A consultation outside any run is in the trace of the ask that caused it, or else has its own. */
export async function traceOfAsk(id: string, read: (id: string) => Promise<Ask | undefined>): Promise<string> {
  const ask = await read(id)
  return ask?.runId ?? (ask?.causedById ? traceOfAsk(ask.causedById, read) : id)
}

/** What an actor began in a thread is under the attempt that it then had there, or else under the thread. */
async function placeIn(tx: Tx, runId: string, threadId: string | null, actorId: string, at: Date): Promise<Place> {
  if (threadId === null) return rootOf(await tx.runs.require(runId))
  const attempt = (await tx.attemptsAt.get(threadId)).findLast(
    ({ agentId, startedAt, endedAt }) => agentId === actorId && startedAt <= at && !(endedAt && endedAt < at),
  )
  return { trace: runId, span: attempt?.id ?? threadId }
}

export async function parentOfThread(tx: Tx, thread: Thread): Promise<Place> {
  if (thread.stageId) return { trace: thread.runId, span: thread.stageId }
  return placeIn(tx, thread.runId, thread.outerThreadId, thread.parentId, thread.createdAt)
}

export function parentOfStage(tx: Tx, stage: Stage): Promise<Place> {
  return placeIn(tx, stage.runId, stage.outerThreadId, stage.ownerId, stage.createdAt)
}

export async function parentOfAsk(tx: Tx, ask: Ask): Promise<Place> {
  if (ask.runId && !ask.attemptId) return placeIn(tx, ask.runId, ask.threadId, ask.fromId, ask.createdAt)
  const trace = await traceOfAsk(ask.id, (id) => tx.asks.get(id))
  return { trace, span: trace === ask.id ? undefined : (ask.attemptId ?? ask.causedById ?? undefined) }
}

/** The thread that an attempt is at, unless it is at a consultation. */
export async function threadOfAttempt(tx: Tx, { subjectId }: Attempt): Promise<Thread | undefined> {
  return prefixOf(subjectId) === 'thr' ? tx.threads.get(subjectId) : undefined
}
