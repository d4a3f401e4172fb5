// What becomes of a task when its attempt ends. Every such end comes through `concludeAttempt`.
import { addSeconds } from '../../../base/clock.js'
import { type Attempt, type AttemptOutcome, type InboxItem, type Thread } from '../../../store/models.js'
import { Tx } from '../../../store/tx.js'
import { settingsOf } from '../../identity/settings.js'
import type { View } from '../../identity/view.js'
import type { Maybe } from '../../input/checks.js'
import { inThread, record, tell } from '../../operations/record.js'
import { reopen, settle } from '../../operations/settle.js'
import { cancelWithThread } from '../asks/resolve.js'
import { currentAttempt, endAttempt, isObjection } from '../attempts/attempt.js'
import { reserveTurns, stopHolds } from '../attempts/holds.js'
import { rulesOf } from '../attempts/rules.js'
import { reportUndeliverable } from '../inbox/claims.js'
import { reserveAllTurns } from '../threads/freeze.js'
import { schedule, updateState } from '../threads/state.js'
import { abandonInside, endThread, type Ending } from './end.js'

export interface AttemptEnding extends Omit<Ending, 'outcome'> {
  /** STOPPED is missing, since there the task's fate has been decided already. */
  outcome: Exclude<AttemptOutcome, 'STOPPED'>
  /** For a failure: another attempt would fail too. */
  final?: Maybe<boolean>
}

/** Ends the attempt that is going on, and closes the thread or puts it back into the queue. */
export async function concludeAttempt(
  tx: Tx,
  thread: Thread,
  { outcome, final, ...ending }: AttemptEnding,
): Promise<void> {
  const attempt = await currentAttempt(tx, thread)
  const failed = (outcome === 'FAILED' || outcome === 'TIMEOUT') && !thread.inReview
  // A result that has been sent back no longer makes up for a turn that then fails.
  const sentBack = failed && !!attempt?.handedIn
  if (sentBack) tx.attempts.update(attempt, { handedIn: false })
  await endAttempt(tx, attempt, outcome, ending.error)
  if (failed && !final) {
    // The failure has been reported before, and the next attempt has yet to begin.
    if (thread.notBefore) return
    if (attempt && (await retry(tx, thread, attempt, sentBack))) return
  }
  if (outcome !== 'LOST' && outcome !== 'RELEASED') return endThread(tx, thread, { ...ending, outcome })
  if (!attempt || attempt.handedIn) return

  const item = attempt.firstItemId ? await tx.items.get(attempt.firstItemId) : undefined
  if (item && countLoss(tx, item, outcome)) {
    const error = `${item.lapses} attempts in a row were lost, so the task may be what ends its workers. ${ending.error}`
    await endThread(tx, thread, { outcome: 'FAILED', byId: null, error })
    return reportUndeliverable(tx, item)
  }
  // The same item, so that the task keeps its place in the queue and its turn finds what it made before.
  if (item) await reopen(tx, item)
  // No turn can find what was asked without a worker, so nobody would read those answers.
  if (attempt.worker === null) await cancelAsksOf(tx, thread, attempt)
  tx.threads.update(thread, { attempt: thread.attempt + 1, progress: null, updatedAt: tx.now })
  const notices = tell('DELEGATION', item ? [] : [thread.childId])
  await record(tx, {
    ...inThread(thread),
    kind: 'ATTEMPT_ENDED',
    actorId: null,
    detail: String(attempt.number),
    notices,
  })
  await reserveTurns(tx, thread)
}

async function cancelAsksOf(tx: Tx, thread: Thread, { agentId }: Attempt): Promise<void> {
  const asks = (await tx.openAsksOn.get(thread.id)).filter(({ fromId, purpose }) => fromId === agentId && !purpose)
  await cancelWithThread(tx, asks, null)
}

const FIRST_RETRY_SECONDS = 2
const LONGEST_RETRY_SECONDS = 300

/** Queues a task again after an attempt that failed or went idle, if it has a retry left. What was `sentBack` is queued already. */
async function retry(tx: Tx, thread: Thread, attempt: Attempt, sentBack: boolean): Promise<boolean> {
  const attempts = await tx.attemptsAt.get(thread.id)
  const failures = attempts.filter(({ number, outcome }) => number && (outcome === 'FAILED' || outcome === 'TIMEOUT'))
  if (failures.length > (rulesOf(thread).retries ?? 0)) return false
  const { agentId } = attempt
  await stopHolds(tx, thread.id, 'RESTARTED', agentId)
  await cancelAsksOf(tx, thread, attempt)
  await abandonInside(tx, thread.id, null, 'The attempt that it was a part of failed.', agentId)
  // A new item, or the next attempt would find what this one delegated and asked, and fail in the same way.
  await settle(tx, await tx.openTaskItemsIn.get(thread.id))
  const objection = thread.objectionId && attempt.firstItemId ? await tx.items.get(attempt.firstItemId) : undefined
  const revises = objection && isObjection(thread, objection)
  if (revises) await reopen(tx, objection)
  tx.threads.update(thread, { attempt: thread.attempt + 1, progress: null, updatedAt: tx.now })
  await record(tx, {
    ...inThread(thread),
    kind: 'ATTEMPT_ENDED',
    actorId: null,
    detail: String(attempt.number),
    notices: tell('DELEGATION', revises || sentBack ? [] : [agentId]),
  })
  await putOff(tx, thread, Math.min(LONGEST_RETRY_SECONDS, FIRST_RETRY_SECONDS * 2 ** (failures.length - 1)))
  await updateState(tx, thread.id)
  return true
}

/** Keeps a task's next attempt from starting for a while. */
export async function putOff(tx: Tx, thread: Thread, seconds: number): Promise<void> {
  tx.threads.update(thread, { notBefore: addSeconds(tx.now, seconds) })
  schedule(tx, thread)
  await reserveAllTurns(tx, thread)
}

/** Counts how often in a row a turn has been lost, and says whether that is too often for another try. */
export function countLoss(tx: Tx, item: InboxItem, outcome: 'LOST' | 'RELEASED'): boolean {
  tx.items.update(item, { lapses: outcome === 'LOST' ? item.lapses + 1 : 0 })
  return item.lapses >= settingsOf(tx.workspace).maxLostAttempts
}

/** Whether an item's task failed because too many of its attempts were lost. */
export async function hasFailedTask(view: View, { threadId, actorId, undeliverableAt }: InboxItem): Promise<boolean> {
  const thread = undeliverableAt && (await view.find('thread', threadId))
  return thread?.status === 'FAILED' && thread.childId === actorId && thread.completedAt! <= undeliverableAt!
}
