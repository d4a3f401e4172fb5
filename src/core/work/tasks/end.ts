import type { InboxReason, Thread, ThreadStatus } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import type { Maybe } from '../../input/checks.js'
import { inThread, record } from '../../operations/record.js'
import { settle } from '../../operations/settle.js'
import { cancelWithThread } from '../asks/resolve.js'
import { currentAttempt, endAttempt } from '../attempts/attempt.js'
import { dropGuidance } from '../attempts/guidance.js'
import { stopHolds } from '../attempts/holds.js'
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

/** Items that call for an action which a closed thread no longer takes. Unread chat and answers stay. */
const MOOT: ReadonlySet<InboxReason> = new Set(['DELEGATION', 'REVIEW', 'STALL', 'INVITATION'])

/** The one way in which a thread ends. THREAD_CLOSED is its last event. */
export async function endThread(tx: Tx, thread: Thread, { outcome, byId, result, error }: Ending): Promise<void> {
  if (thread.status !== 'ACTIVE') return
  await activate(tx, thread)
  await endAttempt(tx, await currentAttempt(tx, thread), outcome === 'TIMEOUT' ? outcome : 'STOPPED', error)
  await stopHolds(tx, thread.id, 'CLOSED')
  await dropGuidance(tx, thread, byId)
  tx.threads.update(thread, {
    status: outcome,
    result: result ?? undefined,
    error: error ?? undefined,
    waitingOnId: null,
    inReview: false,
    routeKey: null,
    idleSince: null,
    stalledAt: null,
    dueAt: null,
    updatedAt: tx.now,
    completedAt: tx.now,
  })
  if (thread.childId) addLoad(tx, await tx.actors.require(thread.childId), -1)
  await cancelWithThread(tx, await tx.openAsksOn.get(thread.id), byId)
  await abandonInside(tx, thread, byId, `Its outer thread closed as ${outcome}.`)
  await settle(
    tx,
    (await tx.openItemsIn.get(thread.id)).filter((item) => item.actorId === byId || MOOT.has(item.reason)),
  )
  await record(tx, {
    ...inThread(thread),
    kind: 'THREAD_CLOSED',
    actorId: byId,
    notices: await tellThread(tx, thread, 'CLOSING', null),
  })
  if (thread.stageId) await taskEnded(tx, await tx.stages.require(thread.stageId), outcome)
}

/** Ends the stages and sub-threads of a thread: all of them, or those that `ownerId` started. */
export async function abandonInside(
  tx: Tx,
  thread: Thread,
  byId: string | null,
  why: string,
  ownerId?: string,
): Promise<void> {
  // Stages go first, so that none of them takes the loss of its tasks for a failure.
  for (const stage of await tx.openStagesInside.get(thread.id)) {
    if ((ownerId ?? stage.ownerId) === stage.ownerId) await finishStage(tx, stage, 'CANCELLED', why, byId)
  }
  for (const inner of await tx.activeThreadsInside.get(thread.id)) {
    if ((ownerId ?? inner.parentId) === inner.parentId)
      await endThread(tx, inner, { outcome: 'ABANDONED', byId, error: why })
  }
}
