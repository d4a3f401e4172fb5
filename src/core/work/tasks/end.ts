import type { InboxItem, Thread, ThreadStatus } from '../../../store/models.js'
import { pair, type Lookup } from '../../../store/rows.js'
import type { Tx } from '../../../store/tx.js'
import type { Maybe } from '../../input/checks.js'
import { defer, drain } from '../../operations/jobs.js'
import { inThread, record } from '../../operations/record.js'
import { settle } from '../../operations/settle.js'
import { cancelWithThread } from '../asks/resolve.js'
import { currentAttempt, endAttempt } from '../attempts/attempt.js'
import { dropGuidance } from '../attempts/guidance.js'
import { stopHolds } from '../attempts/holds.js'
import { reviewOf } from '../attempts/rules.js'
import { endSteps } from '../attempts/step-state.js'
import { dropIdlePause } from '../budgets/pauses.js'
import { activate } from '../threads/activate.js'
import { addLoad } from '../threads/load.js'
import { tellThread } from '../threads/membership.js'
import { finishStage, taskEnded } from './stage-progress.js'

export type Outcome = Exclude<ThreadStatus, 'ACTIVE'>

export interface Ending {
  outcome: Outcome
  /** Null for the watchdog or a stage. */
  byId: string | null
  result?: Maybe<string>
  error?: Maybe<string>
}

/** Items that call for an action which a closed thread no longer takes, and the closer's own. Others' chat and answers stay. */
async function mootItems(tx: Tx, thread: Thread, byId: string | null): Promise<InboxItem[]> {
  const lists = await Promise.all([
    thread.childId ? tx.openTaskItemsIn.get(thread.id) : [],
    tx.openItemsAbout
      .get(thread.id)
      .then((all) => all.filter(({ reason }) => reason === 'STALL' || reason === 'INVITATION')),
    byId ? tx.openItemsFor.get(pair(thread.id, byId)) : [],
  ])
  return lists.flat()
}

/** Reads what ending a thread will need. Calls made side by side share their queries. */
export function prepareToEnd(tx: Tx, thread: Thread, byId: string | null): Promise<unknown> {
  const lookups = [tx.attemptsAt, tx.participantsOf, tx.openAsksOn, tx.openStagesInside, tx.activeThreadsInside]
  return Promise.all([mootItems(tx, thread, byId), ...lookups.map((lookup) => lookup.get(thread.id))])
}

/** The one way in which a thread ends. THREAD_CLOSED is its last event. */
export async function endThread(tx: Tx, thread: Thread, { outcome, byId, result, error }: Ending): Promise<void> {
  if (thread.status !== 'ACTIVE') return
  const wasPaused = thread.frozenAt !== null
  await activate(tx, thread)
  await endAttempt(tx, await currentAttempt(tx, thread), outcome === 'TIMEOUT' ? outcome : 'STOPPED', error)
  await stopHolds(tx, thread.id, 'CLOSED')
  await dropGuidance(tx, thread, byId)
  if (thread.inReview) await settleReviewItems(tx, thread)
  tx.threads.update(thread, {
    status: outcome,
    result: result ?? undefined,
    error: error ?? undefined,
    waitingOnId: null,
    inReview: false,
    routeKey: null,
    idleSince: null,
    stalledAt: null,
    pausedById: null,
    frozenAt: null,
    notBefore: null,
    dueAt: null,
    updatedAt: tx.now,
    completedAt: tx.now,
  })
  endSteps(tx, thread)
  if (thread.childId) addLoad(tx, await tx.actors.require(thread.childId), -1)
  await cancelWithThread(tx, await tx.openAsksOn.get(thread.id), byId)
  await abandonInside(tx, thread.id, byId, `Its outer thread closed as ${outcome}.`)
  await settle(tx, await mootItems(tx, thread, byId))
  await record(tx, {
    ...inThread(thread),
    kind: 'THREAD_CLOSED',
    actorId: byId,
    notices: await tellThread(tx, thread, 'CLOSING', null),
  })
  if (thread.stageId) await taskEnded(tx, await tx.stages.require(thread.stageId), outcome)
  const reviewed = thread.reviewOfId ? await tx.threads.get(thread.reviewOfId) : undefined
  if (reviewed?.inReview && reviewOf(reviewed)?.taskId === thread.id)
    defer(tx, { kind: 'reviewLapsed', threadId: thread.id })
  if (wasPaused) await dropIdlePause(tx, thread.runId)
}

async function settleReviewItems(tx: Tx, thread: Thread): Promise<void> {
  const review = reviewOf(thread)
  await settle(tx, await tx.openReviewItemsIn.get(thread.id))
  if (review?.phase === 'LANDING') await settle(tx, await tx.openItemsAbout.get(review.resultId))
}

/** Takes back what has been asked of a reviewer, of people or of a worker that lands, since it is needed no more. */
export async function withdrawReview(tx: Tx, thread: Thread, byId: string | null): Promise<void> {
  const review = reviewOf(thread)
  await settleReviewItems(tx, thread)
  if (!review?.taskId) return
  tx.threads.update(thread, { review: JSON.stringify({ ...review, taskId: undefined }) })
  const task = await tx.threads.get(review.taskId)
  if (task) await endThread(tx, task, { outcome: 'ABANDONED', byId, error: 'Its verdict is not needed any more.' })
}

/** Ends the stages and sub-threads of a thread: all of them, or those that `ownerId` started. */
export async function abandonInside(
  tx: Tx,
  threadId: string,
  byId: string | null,
  why: string,
  ownerId?: string,
): Promise<void> {
  const key = ownerId ? pair(threadId, ownerId) : threadId
  const [stages, threads] = ownerId
    ? [tx.openStagesInsideBy, tx.activeThreadsInsideBy]
    : [tx.openStagesInside, tx.activeThreadsInside]
  // Stages go first, so that none of them takes the loss of its tasks for a failure.
  const done =
    (await drain(tx, stages, key, (stage) => finishStage(tx, stage, 'CANCELLED', why, byId))) &&
    (await endThreads(tx, threads, key, { outcome: 'ABANDONED', byId, error: why }))
  if (!done) defer(tx, { kind: 'abandonInside', threadId, byId, why, ownerId })
}

/** Ends the threads of a look-up for as long as the command has room, and resolves to whether none is left. */
export function endThreads(tx: Tx, threads: Lookup<Thread>, key: string, ending: Ending): Promise<boolean> {
  return drain(
    tx,
    threads,
    key,
    (one) => endThread(tx, one, ending),
    (one) => prepareToEnd(tx, one, ending.byId),
  )
}
