// The one way in which a child's result comes in, so that no door lets it skip its schema or its reviewers.
import { invalid } from '../../../base/errors.js'
import type { Actor, Message, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import type { Maybe } from '../../input/checks.js'
import { requireConsulted } from '../asks/advice.js'
import { currentAttempt, handIn, refuseOwnVerdict } from '../attempts/attempt.js'
import { reviewOf, rulesOf, rulesText, type Review } from '../attempts/rules.js'
import { withdrawReview } from '../tasks/end.js'
import { concludeAttempt } from '../tasks/policy.js'
import { post, type Body } from '../threads/post.js'
import { fitOutput } from './output.js'
import { bounce, maxRoundsOf, moveOn, updateReview } from './progress.js'

export interface HandInOptions {
  progress?: Maybe<number>
  uncertainty?: Maybe<number>
  keepOpen?: Maybe<boolean>
  /** With `keepOpen`: no review is asked for, and either side may close. */
  childMayClose?: boolean
  lands?: Maybe<boolean>
}

const NO_VERDICT =
  'This review has no verdict yet, and words alone are none. Give one: accept the work, or send it back with what to change.'

/** Whether a result has more to pass than being handed in. */
export function isGuarded(thread: Thread): boolean {
  return thread.outputSchema !== null || thread.reviewOfId !== null || rulesOf(thread).reviewerIds !== undefined
}

/** A worker that checks or lands an attempt's work must not have the task completed behind its back. */
export function reserveHandIn(tx: Tx, thread: Thread): void {
  if (!thread.reviewOfId)
    tx.threads.update(thread, { rules: rulesText({ ...rulesOf(thread), handsIn: thread.attempt }) })
}

export function refuseIfReserved(thread: Thread): void {
  if (rulesOf(thread).handsIn !== thread.attempt) return
  throw invalid(
    "This task's worker checks the work and hands it in, so just end with the result. A program prints it and exits, and a model says it last.",
  )
}

export async function complete(
  tx: Tx,
  thread: Thread,
  child: Actor,
  body: Body,
  options: HandInOptions,
): Promise<Message> {
  const { progress, uncertainty } = options
  if (options.lands == null) refuseIfReserved(thread)
  const named = rulesOf(thread).reviewerIds
  if (!options.keepOpen && !named) refuseOwnVerdict(thread)
  await requireConsulted(tx, thread, child, uncertainty)
  const byWorker = ((await currentAttempt(tx, thread))?.worker ?? null) !== null
  if (options.lands && !byWorker) throw invalid("Only a worker's attempt can land its work. Leave lands out.")
  const fitted = thread.reviewOfId
    ? { problem: NO_VERDICT }
    : thread.outputSchema === null
      ? { result: body.content }
      : fitOutput(tx, thread.outputSchema, body.content)
  // An agent that calls for itself hears at once. A worker's program has ended, and has to run again.
  if ('problem' in fitted && !byWorker) throw invalid(fitted.problem)

  const pendingIds = 'problem' in fitted ? [] : (named ?? (options.keepOpen ? [thread.parentId] : []))
  const keepOpen = pendingIds[0] === thread.parentId
  if (thread.inReview && thread.review) await withdrawReview(tx, thread, child.id)
  const message = await post(tx, thread, child, body, {
    type: 'COMPLETION',
    toId: thread.parentId,
    progress,
    uncertainty,
    keepOpen,
    reason: keepOpen ? 'REVIEW' : undefined,
  })
  if ('problem' in fitted) await turnAway(tx, thread, message, fitted.problem)
  else if (pendingIds.length === 0 && !options.lands)
    await concludeAttempt(tx, thread, { outcome: 'COMPLETED', byId: child.id, result: fitted.result })
  else {
    await handIn(tx, thread, fitted.result, !named && !options.lands && !!options.childMayClose)
    updateReview(tx, thread, { ...nextResult(thread, message), phase: 'REVIEWER', pendingIds, lands: !!options.lands })
    // The parent has been told by the message.
    if (!keepOpen) await moveOn(tx, thread, child.id)
  }
  return message
}

function nextResult(thread: Thread, { id }: Message): Pick<Review, 'resultId' | 'results'> {
  return { resultId: id, results: (reviewOf(thread)?.results ?? 0) + 1 }
}

async function turnAway(tx: Tx, thread: Thread, message: Message, problem: string): Promise<void> {
  const final = thread.reviewOfId !== null
  if ((reviewOf(thread)?.bounces ?? 0) >= (final ? 1 : Math.max(1, maxRoundsOf(thread))))
    return concludeAttempt(tx, thread, { outcome: 'FAILED', byId: null, error: problem, final })
  await handIn(tx, thread, message.content, false)
  updateReview(tx, thread, nextResult(thread, message))
  await bounce(tx, thread, problem)
}
