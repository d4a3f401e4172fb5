import { Refusal } from '../../../base/errors.js'
import type { Actor, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { lookUpThread } from '../../identity/lookup.js'
import { requireWriter } from '../../identity/roles.js'
import { checkContent, checkRange, type Maybe } from '../../input/checks.js'
import { operation } from '../../operations/operation.js'
import { requireConsulted } from '../asks/advice.js'
import { actIn, refuseOwnVerdict } from '../attempts/attempt.js'
import { reviewOf } from '../attempts/rules.js'
import { addNote } from '../threads/notes.js'
import { plainBody, post } from '../threads/post.js'
import { requireParent, speaksForParent } from '../threads/senders.js'
import { endThread, type Outcome } from '../tasks/end.js'
import { concludeAttempt } from '../tasks/policy.js'
import { complete, isGuarded, refuseIfReserved } from './hand-in.js'
import { lastResultId } from './read.js'
import { closedRefusal, notInReview } from './standing.js'
import { applyVerdict, requireMayJudge } from './verdict.js'

export interface CloseThreadInput {
  threadId: string
  outcome: Outcome
  result?: Maybe<string>
  error?: Maybe<string>
  uncertainty?: Maybe<number>
  attempt?: Maybe<number>
  final?: Maybe<boolean>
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
      await actIn(tx, thread, me, input.attempt)
      if (thread.status === outcome) return thread
      if (thread.status !== 'ACTIVE') throw await closedRefusal(tx, thread, 'CONFLICT')
      if (outcome === 'COMPLETED' && me.id === thread.childId) refuseIfReserved(thread)
      if (outcome === 'COMPLETED' && (isGuarded(thread) || reviewOf(thread)?.lands)) {
        await closeGuarded(tx, thread, me, input)
        return thread
      }
      if (!speaksForParent(thread, me) && (outcome === 'COMPLETED' || result != null)) refuseOwnVerdict(thread)
      if (outcome === 'COMPLETED' && thread.inReview && me.kind === 'PERSON')
        await requireMayJudge(tx, thread, me, 'ACCEPT')
      if (outcome === 'COMPLETED' && !speaksForParent(thread, me))
        await requireConsulted(tx, thread, me, input.uncertainty)
      const ending = { byId: me.id, result, error }
      if (me.id !== thread.childId) await closeFromAbove(tx, thread, me, input)
      else if (outcome === 'ABANDONED') await endThread(tx, thread, { ...ending, outcome })
      else await concludeAttempt(tx, thread, { ...ending, outcome, final: input.final })
      return thread
    },
  }
})

function checkCloser(thread: Thread, me: Actor, outcome: Outcome): void {
  requireWriter(me)
  if (me.id !== thread.childId) requireParent(thread, me, 'close it')
  else if (outcome === 'TIMEOUT') requireParent(thread, me, 'close it as TIMEOUT')
}

/** For its parent or an operator. Closing work in review accepts it, so their words are a remark and the result stays. */
async function closeFromAbove(
  tx: Tx,
  thread: Thread,
  me: Actor,
  { outcome, result, error }: CloseThreadInput,
): Promise<void> {
  const completes = outcome === 'COMPLETED'
  const inReview = thread.inReview && !thread.childMayClose
  if (inReview && result && result !== thread.result) {
    const verdict = completes ? 'ACCEPT' : null
    await post(tx, thread, me, plainBody(result), { type: 'CHAT', toId: thread.childId, verdict })
  }
  const kept = inReview ? undefined : (result ?? (completes ? await resultSentBack(tx, thread, me) : undefined))
  const did = !thread.childId
    ? 'ended the conversation'
    : completes && thread.inReview
      ? 'accepted the result'
      : `closed the thread as ${outcome}`
  addNote(tx, thread, 'CLOSED', me, `${me.name} ${did}.`)
  await endThread(tx, thread, { outcome, byId: me.id, result: kept, error })
}

/** Whoever sent a result back may take it after all. Anybody else's acceptance has crossed the objection. */
async function resultSentBack(tx: Tx, thread: Thread, me: Actor): Promise<string | undefined> {
  if (!thread.objectionId) return undefined
  if ((await tx.messages.require(thread.objectionId)).fromId !== me.id) throw await notInReview(tx, thread)
  const resultId = await lastResultId(tx, thread)
  return resultId && (await tx.messages.require(resultId)).content
}

/** Closing is no way round a schema, reviewers or a landing. The child hands in by it, and a reviewer accepts. */
async function closeGuarded(
  tx: Tx,
  thread: Thread,
  me: Actor,
  { result, uncertainty }: CloseThreadInput,
): Promise<void> {
  if (me.id === thread.childId && !thread.inReview)
    return void (await complete(tx, thread, me, plainBody(result ?? ''), { uncertainty }))
  // Its result has fitted its schema, and nobody has to accept it.
  if (me.id === thread.childId && thread.childMayClose)
    return endThread(tx, thread, { outcome: 'COMPLETED', byId: me.id })
  if (!thread.inReview) {
    throw new Refusal(
      'CONFLICT',
      'This task is complete only when its child has handed in a result that passes. Wait for that, or abandon it.',
    )
  }
  await requireMayJudge(tx, thread, me, 'ACCEPT')
  await applyVerdict(tx, thread, me, 'ACCEPT', result ?? '')
}
