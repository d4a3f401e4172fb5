import { Refusal } from '../../../base/errors.js'
import type { Actor, InboxReason, Thread, ThreadStatus } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { lookUpThread } from '../../identity/lookup.js'
import { requireWriter } from '../../identity/roles.js'
import { checkContent, checkRange, type Maybe } from '../../input/checks.js'
import { operation } from '../../operations/operation.js'
import { inThread, record } from '../../operations/record.js'
import { requireConsulted } from '../asks/advice.js'
import { cancelWithThread } from '../asks/resolve.js'
import { settle } from '../inbox/acknowledge.js'
import { activate } from '../threads/activate.js'
import { addLoad } from '../threads/load.js'
import { tellThread } from '../threads/membership.js'
import { checkAttempt, requireParent, speaksForParent } from '../threads/senders.js'
import { refresh } from '../threads/state.js'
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
  tx.threads.update(thread, {
    status: outcome,
    result: result ?? undefined,
    error: error ?? undefined,
    waitingOnId: null,
    inReview: false,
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
  await refresh(tx, thread.outerThreadId)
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

export interface CloseThreadInput {
  threadId: string
  outcome: Outcome
  result?: Maybe<string>
  error?: Maybe<string>
  uncertainty?: Maybe<number>
  attempt?: Maybe<number>
}

export const closeThread = operation<CloseThreadInput, Thread>('closeThread', (input, { limits }) => {
  const { threadId, outcome, result, error } = input
  checkContent(limits, 'result', result)
  checkContent(limits, 'error', error)
  checkRange('uncertainty', input.uncertainty, 0, 1)
  return {
    about: () => ({ thread: threadId }),
    prefetch: (tx) => tx.threads.get(threadId),
    async run(tx, me) {
      const thread = await lookUpThread(tx, me, threadId)
      checkCloser(thread, me, outcome)
      checkAttempt(thread, input.attempt)
      if (thread.status === outcome) return thread
      if (thread.status !== 'ACTIVE') {
        throw new Refusal('CONFLICT', `This thread is already closed as ${thread.status}, which is final.`, {
          status: thread.status,
        })
      }
      if (outcome === 'COMPLETED' && !speaksForParent(thread, me))
        await requireConsulted(tx, thread, me, input.uncertainty)
      await endThread(tx, thread, { outcome, byId: me.id, result, error })
      return thread
    },
  }
})

function checkCloser(thread: Thread, me: Actor, outcome: Outcome): void {
  requireWriter(me)
  if (me.id !== thread.childId) requireParent(thread, me, 'close it')
  else if (outcome === 'TIMEOUT') requireParent(thread, me, 'close it as TIMEOUT')
}
