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
import { requireParent, speaksForParent } from '../threads/senders.js'
import { endThread, type Outcome } from '../tasks/end.js'
import { concludeAttempt } from '../tasks/policy.js'
import { complete, isGuarded, refuseIfReserved } from './hand-in.js'
import { plainBody } from './progress.js'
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
      if (thread.status !== 'ACTIVE') {
        throw new Refusal('CONFLICT', `This thread is already closed as ${thread.status}, which is final.`, {
          status: thread.status,
        })
      }
      if (outcome === 'COMPLETED' && me.id === thread.childId) refuseIfReserved(thread)
      if (outcome === 'COMPLETED' && (isGuarded(thread) || reviewOf(thread)?.lands)) {
        await closeGuarded(tx, thread, me, input)
        return thread
      }
      if (!speaksForParent(thread, me) && (outcome === 'COMPLETED' || result != null)) refuseOwnVerdict(thread)
      if (outcome === 'COMPLETED' && !speaksForParent(thread, me))
        await requireConsulted(tx, thread, me, input.uncertainty)
      const ending = { byId: me.id, result, error }
      if (me.id === thread.childId && outcome !== 'ABANDONED')
        await concludeAttempt(tx, thread, { ...ending, outcome, final: input.final })
      else await endThread(tx, thread, { ...ending, outcome })
      return thread
    },
  }
})

function checkCloser(thread: Thread, me: Actor, outcome: Outcome): void {
  requireWriter(me)
  if (me.id !== thread.childId) requireParent(thread, me, 'close it')
  else if (outcome === 'TIMEOUT') requireParent(thread, me, 'close it as TIMEOUT')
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
