// Turns what a batch of writes has ended into spans. No span is ever open in memory: the node that commits an ending
// makes the whole span from the rows, and what they do not say is kept in the `trace` of the thread or run.
import { addUsage, type Usage } from '../../protocol/usage.js'
import { moverOf } from '../../core/work/attempts/rules.js'
import { usageIn } from '../../core/work/budgets/measure.js'
import { isIdle } from '../../core/work/budgets/pauses.js'
import { STATUSES_OF, type RunOutcome } from '../../core/work/threads/run-list.js'
import { stateOf } from '../../core/work/threads/state.js'
import { isImported } from '../../store/imported.js'
import type { Ask, Attempt, Stage, Thread } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import * as say from './attributes.js'
import {
  parentOfAsk,
  parentOfStage,
  parentOfThread,
  rootOf,
  runTraceOf,
  threadOfAttempt,
  traceOfAsk,
  type Place,
  type RunTrace,
} from './tree.js'

export interface FinishedSpan extends say.Description {
  parent: Place
  /** What its id is made from. One that nothing can be under has none. */
  key?: string
  start: Date
  end: Date
}

type Wait = 'queued' | 'paused' | 'wait_for_people' | 'wait_for_review'

interface ThreadTrace {
  wait?: Wait
  since?: number
  /** The thread's usage that is in spans already, and the model that was last reported. */
  counted?: Usage
  model?: string
  /** An attempt that has ended, but that goes on if its result is sent back. */
  resumable?: string
}

function threadTraceOf({ trace }: Thread): ThreadTrace {
  return trace === null ? {} : (JSON.parse(trace) as ThreadTrace)
}

function keep(tx: Tx, thread: Thread, change: ThreadTrace): void {
  tx.threads.update(thread, { trace: JSON.stringify({ ...threadTraceOf(thread), ...change }) })
}

/** It runs last in a batch. A row that holds the batch's own `now` has got that time in it. */
export async function finishedSpans(tx: Tx): Promise<FinishedSpan[]> {
  const isNow = (time: Date | null): boolean => time === tx.now
  const threads = tx.threads
    .unsaved()
    .filter(
      (one) => !one.deletedAt && (one.status === 'ACTIVE' ? !isImported(one) : one.trace || isNow(one.completedAt)),
    )
  const stages = tx.stages.unsaved().filter((one) => isNow(one.createdAt) || isNow(one.finishedAt))
  const closed = threads.filter((one) => isNow(one.completedAt))
  const finished = stages.filter((one) => isNow(one.finishedAt))
  await Promise.all([...threads, ...stages].map(({ runId }) => tx.runs.get(runId)))
  for (const work of [...threads.filter((one) => one.trace === null), ...stages]) await openRun(tx, work)
  for (const { threadId, model } of tx.usageEntries.unsaved()) {
    const thread = threadId && tx.threads.peek(threadId)
    if (thread && model && threads.includes(thread)) keep(tx, thread, { model })
  }

  const spans: FinishedSpan[] = []
  for (const step of tx.steps.unsaved()) {
    if (step.isLog || !isNow(step.endedAt)) continue
    const parent = { trace: (await tx.threads.require(step.threadId)).runId, span: step.holdId ?? step.threadId }
    spans.push({ ...say.describeStep(step), parent, start: step.startedAt, end: tx.now })
  }
  for (const ask of tx.asks.unsaved()) if (isNow(ask.resolvedAt)) spans.push(...(await askSpans(tx, ask)))
  // A worker's hold that is no attempt at a task ends by being removed.
  const letGo = tx.attempts.unsavedRemovals().filter((one) => one.number === null && !one.endedAt)
  for (const attempt of [...tx.attempts.unsaved().filter((one) => isNow(one.endedAt)), ...letGo]) {
    const thread = await threadOfAttempt(tx, attempt)
    const resumable = attempt.worker === null && thread?.inReview && thread.status === 'ACTIVE'
    if (resumable) keep(tx, thread, { resumable: attempt.id })
    else spans.push(await attemptSpan(tx, attempt, thread))
  }
  for (const thread of threads) spans.push(...(await threadSpans(tx, thread)))
  for (const stage of finished) {
    const times = { start: stage.startedAt ?? tx.now, end: tx.now }
    spans.push({ ...say.describeStage(stage), parent: await parentOfStage(tx, stage), key: stage.id, ...times })
  }
  return [...spans, ...(await runSpans(tx, [...closed, ...finished]))]
}

/** Time with people is a span of its own inside a wait that began with an agent. */
async function askSpans(tx: Tx, ask: Ask): Promise<FinishedSpan[]> {
  const { id, createdAt, escalatedAt } = ask
  const parent = await parentOfAsk(tx, ask)
  const later = escalatedAt !== null && escalatedAt > createdAt
  const whole = {
    ...say.describeAsk(ask, escalatedAt !== null && !later),
    parent,
    key: id,
    start: createdAt,
    end: tx.now,
  }
  if (!later) return [whole]
  return [whole, { ...say.describeAsk(ask, true), parent: { ...parent, span: id }, start: escalatedAt, end: tx.now }]
}

/** What has been spent in a thread and is in no span yet, so that the spans of a trace add up to its run's usage. */
function takeSpending(tx: Tx, thread: Thread): say.Spending | undefined {
  const { counted, model } = threadTraceOf(thread)
  const total = usageIn(thread.usage)
  const usage = counted ? addUsage(total, counted, -1) : total
  if (!usage.inputTokens && !usage.outputTokens && !usage.cost) return undefined
  keep(tx, thread, { counted: counted ? addUsage(counted, usage) : usage })
  return { usage, model }
}

async function attemptSpan(tx: Tx, attempt: Attempt, thread: Thread | undefined): Promise<FinishedSpan> {
  const { id, subjectId, startedAt, endedAt } = attempt
  if (thread && threadTraceOf(thread).resumable === id) keep(tx, thread, { resumable: undefined })
  const { name } = await tx.actors.require(attempt.agentId)
  const trace = thread?.runId ?? (await traceOfAsk(subjectId, (askId) => tx.asks.get(askId)))
  // A hold on a consultation is stopped by any answer, even its own.
  const answered = !thread && (await tx.asks.get(subjectId))?.answeredById === attempt.agentId
  const outcome = answered ? 'COMPLETED' : attempt.outcome
  return {
    ...say.describeAttempt({ ...attempt, outcome }, name, thread?.id, thread && takeSpending(tx, thread)),
    parent: { trace, span: subjectId },
    key: id,
    start: startedAt,
    end: endedAt ?? tx.now,
  }
}

async function waitOf(tx: Tx, thread: Thread): Promise<Wait | undefined> {
  const state = stateOf(thread)
  if (state !== 'IN_REVIEW') return state === 'QUEUED' ? 'queued' : state === 'PAUSED' ? 'paused' : undefined
  const moverId = moverOf(thread)
  return moverId && (await tx.actors.require(moverId)).kind === 'AGENT' ? 'wait_for_review' : 'wait_for_people'
}

async function threadSpans(tx: Tx, thread: Thread): Promise<FinishedSpan[]> {
  const spans: FinishedSpan[] = []
  const inside = { parent: { trace: thread.runId, span: thread.id }, end: tx.now }
  const before = threadTraceOf(thread)
  const wait = await waitOf(tx, thread)
  if (wait !== before.wait || thread.trace === null) {
    if (before.wait) spans.push({ ...say.describePart(before.wait, thread), ...inside, start: new Date(before.since!) })
    keep(tx, thread, { wait, since: wait && tx.now.getTime() })
  }
  const earlier = before.resumable ? await tx.attempts.get(before.resumable) : undefined
  if (earlier?.endedAt && (thread.status !== 'ACTIVE' || thread.attempt !== earlier.number))
    spans.push(await attemptSpan(tx, earlier, thread))
  if (thread.status === 'ACTIVE') return spans

  const spent = takeSpending(tx, thread)
  if (thread.completedAt === tx.now) {
    const description = say.describeThread(thread, (await tx.actors.require(thread.parentId)).name, spent)
    const parent = await parentOfThread(tx, thread)
    spans.push({ ...description, parent, key: thread.id, start: thread.createdAt, end: tx.now })
  } else if (spent) spans.push({ ...say.describePart('late_usage', thread, spent), ...inside, start: tx.now })
  return spans
}

async function openRun(tx: Tx, { runId, createdAt }: Thread | Stage): Promise<void> {
  const run = await tx.runs.require(runId)
  const trace: RunTrace = { since: createdAt.getTime(), outcome: 'SUCCEEDED' }
  if (run.trace === null) tx.runs.update(run, { trace: JSON.stringify(trace) })
}

/** As for the run's own outcome, a stage speaks for its tasks, and a thread for the work split from it. */
function outcomeWith(before: RunOutcome, work: Thread | Stage): RunOutcome {
  if (work.outerThreadId !== null || ('stageId' in work && work.stageId !== null)) return before
  return (Object.keys(STATUSES_OF) as RunOutcome[]).find(
    (one) => one === before || [...STATUSES_OF[one].threads, STATUSES_OF[one].stage].includes(work.status),
  )!
}

/** The roots of the runs that these endings have brought to rest. */
async function runSpans(tx: Tx, endings: (Thread | Stage)[]): Promise<FinishedSpan[]> {
  const spans: FinishedSpan[] = []
  for (const runId of new Set(endings.map((work) => work.runId))) {
    const own = endings.filter((work) => work.runId === runId)
    await openRun(tx, own[0]!)
    const run = await tx.runs.require(runId)
    const { since, outcome: before } = runTraceOf(run)!
    const outcome = own.reduce(outcomeWith, before)
    const atRest = await isIdle(tx, runId)
    if (atRest) {
      const place = { parent: { trace: runId, span: undefined }, key: rootOf(run).span }
      spans.push({ ...say.describeRun(run, tx.workspace.name, outcome), ...place, start: new Date(since), end: tx.now })
    }
    tx.runs.update(run, { trace: atRest ? null : JSON.stringify({ since, outcome } satisfies RunTrace) })
  }
  return spans
}
