import { Refusal } from '../../../base/errors.js'
import type { Ask } from '../../../store/models.js'
import { lookUpAsk } from '../../identity/lookup.js'
import { isOperator, requireWriter } from '../../identity/roles.js'
import { isQuestion } from '../../identity/visibility.js'
import { checkContent } from '../../input/checks.js'
import { Once, type Keyed } from '../../operations/idempotency.js'
import { operation } from '../../operations/operation.js'
import { tell } from '../../operations/record.js'
import { cancel, checkAnswer, checkReply, requireUnresolved, resolve, type Reply } from '../asks/resolve.js'
import { plainBody } from '../threads/post.js'
import { send } from './send.js'

export const answer = operation<{ askId: string; answer: string } & Reply & Keyed, Ask>('answer', (input, call) => {
  checkContent(call.limits, 'answer', input.answer)
  checkReply(call.limits, input)
  const once = new Once(call, 'answer', input)
  return {
    about: (ask) => ({ thread: ask?.threadId ?? undefined, type: 'ANSWER' }),
    prefetch: (tx) => Promise.all([once.prefetch(tx), tx.asks.get(input.askId), tx.openItemsAbout.get(input.askId)]),
    run: (tx, me) =>
      once.one(tx, tx.asks, async () => {
        const ask = await lookUpAsk(tx, me, input.askId)
        if (isQuestion(ask)) {
          // Its thread may have closed on the answer that came first, which would say less.
          if (ask.status === 'ANSWERED') await requireUnresolved(tx, ask)
          const body = plainBody(input.answer)
          await send(tx, me, { ...input, threadId: ask.threadId, type: 'ANSWER', content: input.answer }, body)
          return ask
        }
        requireWriter(me)
        if (me.id !== ask.toId && !isOperator(me))
          throw new Refusal(
            'FORBIDDEN',
            'Only its addressee or an operator may answer a consultation. Your own stays open until they do, or it is withdrawn.',
            { instead: 'cancelAsk' },
          )
        await resolve(tx, ask, await checkAnswer(tx, ask, me, input.answer, input), me.id, tell('ANSWER', [ask.fromId]))
        return ask
      }),
  }
})

export const cancelAsk = operation<{ askId: string }, Ask>('cancelAsk', ({ askId }) => ({
  about: (ask) => ({ thread: ask?.threadId ?? undefined }),
  async run(tx, me) {
    const ask = await lookUpAsk(tx, me, askId)
    requireWriter(me)
    if (me.id !== ask.fromId && !isOperator(me))
      throw new Refusal(
        'FORBIDDEN',
        'Only its asker or an operator may cancel an ask. Answer it instead, if only to say that you cannot help.',
      )
    if (ask.purpose && !ask.resolvedAt)
      throw new Refusal(
        'FORBIDDEN',
        'Work waits for this decision, so it cannot be withdrawn. A person approves or rejects it.',
      )
    if (ask.status !== 'CANCELLED') await requireUnresolved(tx, ask)
    await cancel(tx, ask, me.id)
    return ask
  },
}))
