import { invalid, quote, Refusal } from '../../../base/errors.js'
import type { Actor, Thread, Verdict } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { lookUpThread } from '../../identity/lookup.js'
import { isOperator, requireWriter } from '../../identity/roles.js'
import { checkContent, checkRange, MAX_COUNT, type Maybe } from '../../input/checks.js'
import { Denial } from '../../operations/denials.js'
import { Once, type Keyed } from '../../operations/idempotency.js'
import { operation } from '../../operations/operation.js'
import { requirePerson } from '../../operations/people-only.js'
import { actIn } from '../attempts/attempt.js'
import { isPlainReview, moverOf, reviewOf, rulesOf } from '../attempts/rules.js'
import { withdrawReview } from '../tasks/end.js'
import { concludeAttempt } from '../tasks/policy.js'
import { activate } from '../threads/activate.js'
import { addNote } from '../threads/notes.js'
import { plainBody, post } from '../threads/post.js'
import { requireParent, speaksForParent } from '../threads/senders.js'
import { giveBack, leaveToPeople, maxRoundsOf, moveOn, updateReview } from './progress.js'
import { lastResultId } from './read.js'
import { closedRefusal, notInReview, verdictsOf, verdictText } from './standing.js'

export interface VerdictInput extends Keyed {
  threadId: string
  verdict: Verdict
  feedback?: Maybe<string>
  resultId?: Maybe<string>
  verdictCount?: Maybe<number>
  attempt?: Maybe<number>
}

/** An operator may stand in for an agent, but not for another person, and nobody judges their own work. */
export function mayJudge(thread: Thread, me: Actor, mover: Actor | null): boolean {
  if (reviewOf(thread)?.phase === 'LANDING' || me.id === thread.childId || me.role === 'VIEWER') return false
  if (isPlainReview(thread)) return speaksForParent(thread, me)
  return (
    me.id === mover?.id || (isOperator(me) && (mover?.kind !== 'PERSON' || !!mover.retiredAt || !isOperator(mover)))
  )
}

export async function requireMayJudge(tx: Tx, thread: Thread, me: Actor, verdict: Verdict): Promise<void> {
  if (!thread.inReview) throw await notInReview(tx, thread)
  if (reviewOf(thread)?.phase === 'LANDING')
    throw new Refusal('CONFLICT', 'This work has been accepted, and is complete once it has landed. Wait for that.')
  if (me.id === thread.childId) throw new Denial('Nobody reviews their own work. Leave the verdict to its reviewer.')
  const plain = isPlainReview(thread)
  if (plain) requireParent(thread, me, 'give a verdict on it')
  else await requireMover(tx, thread, me)
  // An author gains nothing by having a plain review sent back, or a result accepted that it may close itself.
  if (me.kind === 'PERSON' && !(plain && (verdict === 'SEND_BACK' || thread.childMayClose)))
    requirePerson(tx, `${verdict === 'ACCEPT' ? 'accept' : 'send back'} the result of ${quote(thread.title)}`)
}

async function requireMover(tx: Tx, thread: Thread, me: Actor): Promise<void> {
  const moverId = moverOf(thread)
  const mover = moverId === null ? null : await tx.actors.require(moverId)
  if (!mayJudge(thread, me, mover))
    throw new Denial(
      `The verdict on this work is for ${mover ? quote(mover.name) : 'people'} to give. Leave it to them.`,
    )
}

export async function applyVerdict(
  tx: Tx,
  thread: Thread,
  me: Actor,
  verdict: Verdict,
  feedback: string,
): Promise<void> {
  if (!thread.review)
    updateReview(tx, thread, {
      resultId: (await lastResultId(tx, thread)) ?? '',
      phase: 'REVIEWER',
      pendingIds: [thread.parentId],
    })
  const { pendingIds, rounds } = reviewOf(thread)!
  const { reviewerIds, maxRounds } = rulesOf(thread)
  const limited = me.kind === 'AGENT' && (reviewerIds ?? maxRounds) !== undefined
  if (verdict === 'SEND_BACK' && !(limited && rounds >= maxRoundsOf(thread))) {
    updateReview(tx, thread, { rounds: rounds + 1 })
    return giveBack(tx, thread, me, plainBody(feedback))
  }
  await withdrawReview(tx, thread, me.id)
  // An acceptance is nothing for the author to act on, and a parent's is said by the closing that follows.
  const toId = verdict === 'ACCEPT' && me.id !== thread.parentId ? thread.parentId : thread.childId
  if (feedback || !isPlainReview(thread))
    await post(tx, thread, me, plainBody(feedback || 'Accepted.'), { type: 'CHAT', toId, verdict })
  else addNote(tx, thread, 'CLOSED', me, `${me.name} accepted the result.`)
  if (verdict === 'SEND_BACK') {
    const times = rounds === 1 ? 'once' : `${rounds} times`
    return leaveToPeople(
      tx,
      thread,
      `${rounds > 0 ? `It has been sent back ${times}, and ` : ''}${quote(me.name)} does not accept it.`,
    )
  }
  updateReview(tx, thread, { pendingIds: pendingIds.slice(1) })
  await moveOn(tx, thread, me.id)
}

/** An agent gives its verdict in the task by which it reviews, which is about one result and ends with the verdict. */
async function judgeInTask(
  tx: Tx,
  task: Thread,
  me: Actor,
  { verdict, attempt }: VerdictInput,
  feedback: string,
): Promise<void> {
  if (me.id !== task.childId)
    throw invalid(`This is the task of a reviewer. Give your own verdict on the work itself, in ${task.reviewOfId}.`)
  await actIn(tx, task, me, attempt)
  const thread = await tx.threads.require(task.reviewOfId!)
  if (me.id === thread.childId) throw new Denial('Nobody reviews their own work. Leave the verdict to somebody else.')
  if (!thread.inReview || reviewOf(thread)?.taskId !== task.id)
    throw new Refusal('CONFLICT', 'The result that this review is about needs no verdict any more. Stop this work.')
  updateReview(tx, thread, { taskId: undefined })
  const result = `${verdict === 'ACCEPT' ? 'Accepted' : 'Sent back'}${feedback ? `: ${feedback}` : '.'}`
  await concludeAttempt(tx, task, { outcome: 'COMPLETED', byId: me.id, result })
  await applyVerdict(tx, thread, me, verdict, feedback)
}

export const giveVerdict = operation<VerdictInput, Thread>('giveVerdict', (input, call) => {
  const { threadId, verdict, resultId } = input
  const feedback = input.feedback ?? ''
  checkContent(call.limits, 'feedback', feedback)
  checkRange('verdictCount', input.verdictCount, 0, MAX_COUNT)
  if (verdict === 'SEND_BACK' && feedback.trim() === '')
    throw invalid('Say what to change, or the work cannot be mended.')
  const once = new Once(call, 'giveVerdict', input, true)
  return {
    about: () => ({ thread: threadId }),
    run: (tx, me) =>
      once.one(tx, tx.threads, async () => {
        const thread = await lookUpThread(tx, me, threadId)
        if (thread.status !== 'ACTIVE') throw await closedRefusal(tx, thread, 'THREAD_CLOSED')
        await activate(tx, thread)
        requireWriter(me)
        if (thread.reviewOfId) {
          await judgeInTask(tx, thread, me, input, feedback)
          return thread
        }
        // After a colleague's acceptance the same verdict would be given in the place of the next reviewer.
        const crossed = input.verdictCount == null ? undefined : (await verdictsOf(tx, thread))[input.verdictCount]
        if (crossed)
          throw new Refusal(
            'CONFLICT',
            `${await verdictText(tx, crossed)} That came first, so your verdict was not taken.`,
          )
        await requireMayJudge(tx, thread, me, verdict)
        if (resultId == null) throw invalid('Give the resultId of the result that you have read.')
        if (resultId !== (await lastResultId(tx, thread)))
          throw new Refusal('CONFLICT', 'The result has changed since you read it. Read the new one, and judge that.')
        await applyVerdict(tx, thread, me, verdict, feedback)
        return thread
      }),
  }
})
