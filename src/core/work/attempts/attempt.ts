// An attempt's beginning and end. What an end means for the task is decided in tasks/policy.ts.
import { Refusal } from '../../../base/errors.js'
import { newId, prefixOf } from '../../../base/ids.js'
import type { Actor, Attempt, AttemptOutcome, Event, InboxItem, Thread } from '../../../store/models.js'
import { Tx } from '../../../store/tx.js'
import { partsBy, View } from '../../identity/view.js'
import type { Maybe } from '../../input/checks.js'
import { rulesOf } from './rules.js'
import { endStepsOf } from './step-state.js'

/** The thread has the whole text of a failure. */
const MAX_ERROR_LENGTH = 2000

/** Stores an attempt that no worker holds yet. */
export function newAttempt(tx: Tx, subjectId: string, agentId: string, number: number | null): Attempt {
  return tx.attempts.insert({
    id: newId('atp'),
    workspaceId: tx.workspaceId,
    subjectId,
    agentId,
    number,
    worker: null,
    workerId: null,
    tokenId: null,
    tokenHash: null,
    firstItemId: null,
    itemId: null,
    busy: false,
    lenderId: null,
    handedIn: false,
    stop: null,
    paused: null,
    startedAt: tx.now,
    endedAt: null,
    outcome: null,
    error: null,
  })
}

/** Starts a task's next attempt. No two have the same number, which is what fences the earlier one. */
export function beginAttempt(tx: Tx, thread: Thread, firstItem: InboxItem | undefined): Attempt {
  const number = Math.max(thread.attempt, (thread.lastAttempt ?? 0) + 1)
  const attempt = newAttempt(tx, thread.id, thread.childId!, number)
  tx.attempts.update(attempt, { firstItemId: firstItem?.id })
  tx.threads.update(thread, { attempt: number, lastAttempt: number, attemptId: attempt.id, routeKey: null })
  return attempt
}

/** An agent that reads its inbox itself begins its attempt with the first thing that it does in the task. */
export async function takeUp(tx: Tx, thread: Thread, actorId: string): Promise<void> {
  if (actorId !== thread.childId || thread.lastAttempt === thread.attempt) return
  if (thread.status !== 'ACTIVE' || thread.inReview || thread.notBefore) return
  const items = await tx.openTaskItemsIn.get(thread.id)
  beginAttempt(
    tx,
    thread,
    items.find((item) => item.actorId === actorId),
  )
}

/** Whether the item has the message with which its agent's work was sent back. */
export function isObjection(thread: Thread, item: InboxItem): boolean {
  return item.subjectId === thread.objectionId && item.actorId === thread.childId
}

/** The same for an agent that claims or acknowledges an item, which may be work that a worker handed in. */
export async function takeUpItem(tx: Tx, item: InboxItem): Promise<void> {
  const thread = await tx.threads.require(item.threadId!)
  if (item.reason === 'DELEGATION') await takeUp(tx, thread, item.actorId)
  else if (isObjection(thread, item) && thread.status === 'ACTIVE' && !thread.attemptId) beginAttempt(tx, thread, item)
}

export async function currentAttempt(tx: Tx, { attemptId }: Thread): Promise<Attempt | undefined> {
  return attemptId === null ? undefined : tx.attempts.require(attemptId)
}

/** The one way in which an attempt ends, and its token with it. One that has handed in its result has completed. */
export async function endAttempt(
  tx: Tx,
  attempt: Attempt | undefined,
  outcome: AttemptOutcome,
  error?: Maybe<string>,
): Promise<void> {
  if (!attempt || attempt.endedAt) return
  const completed = outcome === 'COMPLETED' || (attempt.handedIn && outcome !== 'FAILED')
  tx.attempts.update(attempt, {
    endedAt: tx.now,
    outcome: completed ? 'COMPLETED' : outcome,
    error: completed ? null : error?.slice(0, MAX_ERROR_LENGTH).toWellFormed(),
  })
  if (attempt.workerId) tx.wake(attempt.id)
  if (attempt.number) tx.threads.update(await tx.threads.require(attempt.subjectId), { attemptId: null })
  await endStepsOf(tx, attempt)
}

/** The result is with its reviewers. A turn that is still going on keeps the attempt, and its token, to its end. */
export async function handIn(tx: Tx, thread: Thread, result: string, childMayClose: boolean): Promise<void> {
  // A review that has been asked for stays one.
  const closable = childMayClose && (!thread.inReview || thread.childMayClose)
  tx.threads.update(thread, { inReview: true, result, objectionId: null, childMayClose: closable || null })
  const attempt = await currentAttempt(tx, thread)
  if (attempt) tx.attempts.update(attempt, { handedIn: true })
  if (!attempt?.busy) await endAttempt(tx, attempt, 'COMPLETED')
}

/** Work in review is the parent's to accept. Its child can give it up, but can neither close it as done nor alter it so. */
export function refuseOwnVerdict(thread: Thread): void {
  if (!thread.inReview || thread.childMayClose) return
  throw new Refusal(
    'FORBIDDEN',
    'This work is in review, which only its reviewer or an operator can end. Wait for the verdict, or hand in another result for review.',
  )
}

/** For a worker, sent-back work is a new attempt. An agent that reads its inbox itself goes on with the one it had. */
export async function sendBack(tx: Tx, thread: Thread, objectionId: string): Promise<void> {
  tx.threads.update(thread, { inReview: false, result: null, objectionId })
  const last = (await tx.attemptsAt.get(thread.id)).find(({ number }) => number === thread.attempt)
  if (!last || last.worker !== null) return
  tx.attempts.update(last, { endedAt: null, outcome: null, handedIn: false })
  tx.threads.update(thread, { attemptId: last.id })
}

/** Refuses a write that names an attempt other than the thread's. */
export function checkAttempt(thread: Thread, attempt: Maybe<number>): void {
  if (attempt == null || attempt === thread.attempt) return
  throw new Refusal(
    'CONFLICT',
    `This thread is on attempt ${thread.attempt}, not ${attempt}: it was reassigned or restarted, or went to another worker. Stop this work.`,
    { attempt: thread.attempt },
  )
}

/** Every write in a thread, or inside one, comes through here. */
export async function actIn(tx: Tx, thread: Thread, me: Actor, attempt: Maybe<number>): Promise<void> {
  checkAttempt(thread, attempt)
  await takeUp(tx, thread, me.id)
}

/** The thread in which the running command's token has a turn. */
export function threadInHand({ acting }: Tx): string | undefined {
  return acting && prefixOf(acting.subjectId) === 'thr' ? acting.subjectId : undefined
}

const loadAttempts = partsBy('Attempt', 'subjectId')

/** A visible thread's attempts, oldest first. */
export async function attemptsOf(view: View, threadId: string): Promise<(Attempt & { number: number })[]> {
  return (await loadAttempts(view, threadId))
    .filter((attempt): attempt is Attempt & { number: number } => attempt.number !== null)
    .sort((a, b) => a.number - b.number)
}

/** The attempt that an event began or ended, if its thread can still be seen. The event's detail is its number. */
export async function attemptOfEvent(view: View, event: Event): Promise<(Attempt & { number: number }) | null> {
  const thread = event.kind.startsWith('ATTEMPT_') ? await view.find('thread', event.threadId) : null
  return (thread && (await attemptsOf(view, thread.id)).find(({ number }) => String(number) === event.detail)) ?? null
}

/** What went wrong in the attempt before the one that is going on, or that comes next. */
export async function lastErrorOf(view: View, thread: Thread): Promise<string | null> {
  if (thread.attempt === 1 || !rulesOf(thread).retries) return null
  const last = (await attemptsOf(view, thread.id)).findLast(
    ({ outcome }) => outcome !== null && outcome !== 'LOST' && outcome !== 'RELEASED',
  )
  return last?.outcome === 'FAILED' || last?.outcome === 'TIMEOUT' ? (last.error ?? 'It gave no reason.') : null
}
