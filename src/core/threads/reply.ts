import type { Decision, Message } from '../../store/models.js'
import { reachActiveThread } from '../access/reach.js'
import { requireWriter } from '../access/roles.js'
import { Once, type Keyed } from '../idempotency.js'
import type { Maybe } from '../input.js'
import { operation } from '../operation.js'
import { endThread } from './close.js'
import { checkBody, post, type BodyInput } from './messages.js'
import { send, type SendMessageInput } from './send.js'
import { speaksForParent } from './senders.js'
import { openQuestionsOf } from './state.js'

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
  const body = checkBody(call.hub.limits, input)
  const once = new Once(call, 'reply', input)
  const { threadId, content, askId, decision } = input
  return {
    about: (message) => ({ thread: threadId, type: message?.type }),
    prefetch: (tx) => Promise.all([once.prefetch(tx), tx.threads.get(threadId)]),
    run: (tx, me) =>
      once.one(tx, tx.messages, async () => {
        const thread = await reachActiveThread(tx, me, threadId)
        const forParent = me.id !== thread.childId && speaksForParent(thread, me)
        const verdict = forParent && thread.inReview && askId == null
        if (verdict && decision === 'APPROVED') {
          requireWriter(me)
          const message = await post(tx, thread, me, body, { type: 'CHAT', toId: thread.childId })
          await endThread(tx, thread, { outcome: 'COMPLETED', byId: me.id })
          return message
        }
        const asked = forParent && (await openQuestionsOf(tx, thread)).length > 0
        const message: SendMessageInput =
          !verdict && (asked || askId != null || decision != null)
            ? { threadId, content, type: 'ANSWER', askId, decision, inTurn: true }
            : { threadId, content, type: 'CHAT' }
        return send(tx, me, message, body)
      }),
  }
})
