import { lookUpThread } from '../../core/identity/lookup.js'
import { requireWriter } from '../../core/identity/roles.js'
import type { Maybe } from '../../core/input/checks.js'
import { Once, type Keyed } from '../../core/operations/idempotency.js'
import { operation } from '../../core/operations/operation.js'
import { endThread } from '../../core/work/tasks/end.js'
import { activate } from '../../core/work/threads/activate.js'
import { checkBody, post, type BodyInput } from '../../core/work/threads/post.js'
import { speaksForParent } from '../../core/work/threads/senders.js'
import { openQuestionsOf } from '../../core/work/threads/state.js'
import type { Decision, Message } from '../../store/models.js'
import { fillInAndSend, type DoorMessage } from '../send.js'

export interface ReplyInput extends BodyInput, Keyed {
  threadId: string
  askId?: Maybe<string>
  decision?: Maybe<Decision>
}

/**
 * A message from a protocol that has no message types. From the parent's side it is the verdict on a review,
 * or else the answer to an open question; otherwise it is chat. Choosing in the writer lets a repeat find
 * its first result although the thread has moved on.
 */
export const reply = operation<ReplyInput, Message>('reply', (input, call) => {
  const body = checkBody(call.limits, input)
  const once = new Once(call, 'reply', input)
  const { threadId, content, askId, decision } = input
  return {
    about: (message) => ({ thread: threadId, type: message?.type }),
    prefetch: (tx) => Promise.all([once.prefetch(tx), tx.threads.get(threadId)]),
    run: (tx, me) =>
      once.one(tx, tx.messages, async () => {
        const thread = await activate(tx, await lookUpThread(tx, me, threadId))
        const forParent = me.id !== thread.childId && speaksForParent(thread, me)
        const verdict = forParent && thread.inReview && askId == null
        if (verdict && decision === 'APPROVED') {
          requireWriter(me)
          const message = await post(tx, thread, me, body, { type: 'CHAT', toId: thread.childId })
          await endThread(tx, thread, { outcome: 'COMPLETED', byId: me.id })
          return message
        }
        const asked = forParent && (await openQuestionsOf(tx, thread)).length > 0
        const message: DoorMessage =
          !verdict && (asked || askId != null || decision != null)
            ? { threadId, content, type: 'ANSWER', askId, decision, answersNextQuestion: true }
            : { threadId, content, type: 'CHAT' }
        return fillInAndSend(tx, me, message, body)
      }),
  }
})
