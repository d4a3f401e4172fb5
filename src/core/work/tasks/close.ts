import { Refusal } from '../../../base/errors.js'
import type { Actor, Thread } from '../../../store/models.js'
import { lookUpThread } from '../../identity/lookup.js'
import { requireWriter } from '../../identity/roles.js'
import { checkContent, checkRange, type Maybe } from '../../input/checks.js'
import { operation } from '../../operations/operation.js'
import { requireConsulted } from '../asks/advice.js'
import { actIn, refuseOwnVerdict } from '../attempts/attempt.js'
import { requireParent, speaksForParent } from '../threads/senders.js'
import { endThread, type Outcome } from './end.js'
import { concludeAttempt } from './policy.js'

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
      await actIn(tx, thread, me, input.attempt)
      if (thread.status === outcome) return thread
      if (thread.status !== 'ACTIVE') {
        throw new Refusal('CONFLICT', `This thread is already closed as ${thread.status}, which is final.`, {
          status: thread.status,
        })
      }
      if (!speaksForParent(thread, me) && (outcome === 'COMPLETED' || result != null)) refuseOwnVerdict(thread)
      if (outcome === 'COMPLETED' && !speaksForParent(thread, me))
        await requireConsulted(tx, thread, me, input.uncertainty)
      const ending = { byId: me.id, result, error }
      if (me.id === thread.childId && outcome !== 'ABANDONED') await concludeAttempt(tx, thread, { ...ending, outcome })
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
