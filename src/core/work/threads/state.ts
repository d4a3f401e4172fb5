// A thread's state: whose move it is, and when its child counts as idle.
import { addSeconds, earliest } from '../../../base/clock.js'
import { prefixOf } from '../../../base/ids.js'
import { isImported } from '../../../store/imported.js'
import type { Ask, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { settingsOf, type Settings } from '../../identity/settings.js'
import { isQuestion } from '../../identity/visibility.js'
import { settle } from '../../operations/settle.js'
import { isHeldBack } from '../attempts/holds.js'
import { moverOf } from '../attempts/rules.js'
import { followPauses } from './freeze.js'

export type ThreadState = 'QUEUED' | 'RUNNING' | 'WAITING' | 'IN_REVIEW' | 'PAUSED' | 'ENDED'

/** Null for a conversation that goes on, and for unfinished history. */
export function stateOf(thread: Thread): ThreadState | null {
  if (thread.status !== 'ACTIVE') return 'ENDED'
  if (thread.frozenAt) return 'PAUSED'
  if (thread.childId === null || isImported(thread)) return null
  if (thread.inReview) return 'IN_REVIEW'
  if (thread.attemptId === null) return 'QUEUED'
  return thread.idleSince ? 'RUNNING' : 'WAITING'
}

export interface ThreadDeadline {
  at: Date
  action: 'REQUEUE' | 'STALL' | 'IDLE_TIMEOUT' | 'TIMEOUT'
}

/** People are not idle programs, so only the deadline ends a task that is theirs. */
export function isPersonsTask({ childId }: Pick<Thread, 'childId'>): boolean {
  return childId !== null && prefixOf(childId) === 'per'
}

/** What the watchdog will do to an active delegation next, if nothing else happens. */
export function nextDeadline(thread: Thread, settings: Settings): ThreadDeadline | undefined {
  const { idleTimeoutSeconds, deadlineAt, notBefore } = thread
  const idleSince = isPersonsTask(thread) ? null : thread.idleSince
  if (!deadlineAt || thread.frozenAt) return undefined
  const deadlines: ThreadDeadline[] = [{ at: deadlineAt, action: 'TIMEOUT' }]
  if (notBefore) deadlines.push({ at: notBefore, action: 'REQUEUE' })
  if (idleSince && idleTimeoutSeconds !== null)
    deadlines.push({ at: addSeconds(idleSince, idleTimeoutSeconds), action: 'IDLE_TIMEOUT' })
  if (idleSince && !thread.stalledAt)
    deadlines.push({ at: addSeconds(idleSince, settings.stallSeconds), action: 'STALL' })
  return deadlines.reduce((best, deadline) => (deadline.at < best.at ? deadline : best))
}

/** Only ever brings `dueAt` forward, so that a busy thread does not rewrite the index with each message. */
export function schedule(tx: Tx, thread: Thread): void {
  const next = nextDeadline(thread, settingsOf(tx.workspace))
  if (next) tx.threads.update(thread, { dueAt: earliest(thread.dueAt ?? next.at, next.at) })
}

/** The child has shown that it is alive. */
export async function noteActivity(tx: Tx, thread: Thread): Promise<void> {
  if (thread.idleSince) await setIdleSince(tx, thread, tx.now)
}

async function setIdleSince(tx: Tx, thread: Thread, idleSince: Date | null): Promise<void> {
  if (thread.stalledAt)
    await settle(
      tx,
      (await tx.openItemsAbout.get(thread.id)).filter((item) => item.reason === 'STALL'),
    )
  tx.threads.update(thread, { idleSince, stalledAt: null })
  schedule(tx, thread)
}

export async function openQuestionsOf(tx: Tx, thread: Thread): Promise<Ask[]> {
  return (await tx.openAsksOn.get(thread.id)).filter(isQuestion)
}

/**
 * Works out `waitingOn`, the idle clock and whether it is paused. No rule calls it: the writer does, at the end of each command that has
 * changed an ask, sub-thread, stage, attempt or review of the thread.
 */
export async function updateState(tx: Tx, threadId: string): Promise<void> {
  const thread = await tx.threads.get(threadId)
  if (thread?.status !== 'ACTIVE' || isImported(thread)) return
  if (await followPauses(tx, thread)) schedule(tx, thread)
  const questions = await openQuestionsOf(tx, thread)
  // Any person may decide an approval, so it is no one actor's move.
  const addressee = questions.find((question) => !question.needsApproval)?.toId ?? null
  tx.threads.update(thread, {
    waitingOnId: thread.inReview ? moverOf(thread) : questions.length > 0 ? addressee : thread.childId,
  })
  if (thread.childId === null) return

  const { childId } = thread
  const waiting =
    thread.inReview ||
    isHeldBack(thread) ||
    (thread.attemptId === null && (await tx.workersOf.get(childId)).length > 0) ||
    (await tx.openAsksOn.get(thread.id)).some((ask) => ask.fromId === childId) ||
    (await tx.activeThreadsInside.get(thread.id)).some(
      (inner) => inner.parentId === childId && inner.childId && !isImported(inner),
    ) ||
    (await tx.openStagesInside.get(thread.id)).some((stage) => stage.ownerId === childId && !isImported(stage))
  if (waiting === (thread.idleSince !== null)) await setIdleSince(tx, thread, waiting ? null : tx.now)
}
