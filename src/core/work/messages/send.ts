import { invalid, Refusal } from '../../../base/errors.js'
import type { Actor, Message, MessageType, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { lookUpThread } from '../../identity/lookup.js'
import { requireWriter } from '../../identity/roles.js'
import { atEntry, checkList, checkRange, type Maybe } from '../../input/checks.js'
import type { Call } from '../../operations/call.js'
import { Once, type Keyed } from '../../operations/idempotency.js'
import { operation, type Write } from '../../operations/operation.js'
import { checkAskOptions, checkQuestionText, type AskOptions } from '../asks/open.js'
import { checkAnswer, checkReply, resolve, withdrawAsks, type Reply } from '../asks/resolve.js'
import { actIn } from '../attempts/attempt.js'
import { holdsOn } from '../attempts/holds.js'
import { applyAborts } from '../attempts/queue.js'
import { isPlainReview } from '../attempts/rules.js'
import { complete, type HandInOptions } from '../reviews/hand-in.js'
import { markSentBack } from '../reviews/progress.js'
import { endThread, withdrawReview } from '../tasks/end.js'
import { activate } from '../threads/activate.js'
import { checkBody, post, type Body, type BodyInput, type Posting } from '../threads/post.js'
import { addresseeOf, checkSender, countTurn, isConversation, sendsBack } from '../threads/senders.js'
import { noteActivity } from '../threads/state.js'
import { answeredByChat, answerQuestion, askQuestion } from './questions.js'

export interface SendMessageInput extends BodyInput, Keyed, Reply, HandInOptions {
  threadId: string
  type: MessageType
  to?: Maybe<string>
  askId?: Maybe<string>
  ask?: Maybe<AskOptions>
  attempt?: Maybe<number>
}

/** Fields that mean something for some types only. Ignoring one on another type would hide a mistake. */
const ONLY_FOR: [field: keyof SendMessageInput, types: MessageType[]][] = [
  ['askId', ['ANSWER']],
  ['decision', ['ANSWER']],
  ['confidence', ['ANSWER']],
  ['sources', ['ANSWER']],
  ['ask', ['QUESTION', 'ERROR', 'ESCALATION']],
  ['uncertainty', ['COMPLETION']],
  ['keepOpen', ['COMPLETION']],
  ['lands', ['COMPLETION']],
]

function checkMessage({ limits }: Call, input: SendMessageInput): Body {
  for (const [field, types] of ONLY_FOR) {
    if (input[field] != null && input[field] !== false && !types.includes(input.type))
      throw invalid(`${field} is for ${types.join(' or ')}, not ${input.type}. Leave it out.`)
  }
  const body = checkBody(limits, input)
  checkRange('progress', input.progress, 0, 100)
  checkRange('uncertainty', input.uncertainty, 0, 1)
  if (input.type === 'QUESTION') checkQuestionText(input.content)
  if (input.type === 'ANSWER') checkReply(limits, input)
  if (input.ask) checkAskOptions(limits, input.ask)
  return body
}

/** Applies a message's rules and its effect. */
export async function send(tx: Tx, me: Actor, input: SendMessageInput, body: Body): Promise<Message> {
  const { type, progress } = input
  const thread = await activate(tx, await lookUpThread(tx, me, input.threadId))
  requireWriter(me)
  checkSender(thread, me, type)
  await actIn(tx, thread, me, input.attempt)
  countTurn(tx, thread, me, type)
  if (me.id === thread.childId) await noteActivity(tx, thread)
  if (progress != null && (me.id === thread.childId || type === 'STATUS')) tx.threads.update(thread, { progress })

  if (type === 'ANSWER') return answerQuestion(tx, thread, me, input, body)
  const posting = { type, progress, toId: await addresseeOf(tx, thread, me, type, input.to) }
  if (type === 'STATUS') return post(tx, thread, me, body, posting)
  if (type === 'QUESTION' || (!isConversation(thread) && (type === 'ERROR' || type === 'ESCALATION'))) {
    return askQuestion(tx, thread, me, input.ask ?? {}, body, posting)
  }
  if (input.ask)
    throw invalid('In a conversation an ERROR is a notice, and opens no ask. Leave ask out, or send a QUESTION.')
  if (type === 'COMPLETION') return complete(tx, thread, me, body, input)
  if (type === 'ABORT') return abort(tx, thread, me, body, posting)
  return chat(tx, thread, me, body, posting)
}

async function abort(tx: Tx, thread: Thread, me: Actor, body: Body, posting: Posting): Promise<Message> {
  if (isConversation(thread)) {
    const message = await post(tx, thread, me, body, { ...posting, reason: 'CHAT', priority: 'URGENT' })
    for (const hold of await holdsOn(tx, thread.id)) {
      await applyAborts(tx, thread, hold.agentId)
      if (hold.stop === 'ABORTED') await withdrawAsks(tx, hold, await tx.openAsksOn.get(thread.id))
    }
    return message
  }
  const message = await post(tx, thread, me, body, posting)
  await endThread(tx, thread, { outcome: 'ABANDONED', byId: me.id, error: body.content || `${me.name} aborted it.` })
  return message
}

async function chat(tx: Tx, thread: Thread, me: Actor, body: Body, posting: Posting): Promise<Message> {
  const answered = posting.type === 'CHAT' ? await answeredByChat(tx, thread, me, posting.toId) : []
  const answers = answered.map(({ fromId }) => fromId)
  const objects = isPlainReview(thread) && sendsBack(thread, me, posting.toId)
  const verdict = objects ? 'SEND_BACK' : null
  const message = await post(tx, thread, me, body, { ...posting, reason: 'CHAT', answers, verdict })
  for (const ask of answered) await resolve(tx, ask, await checkAnswer(tx, ask, me, body.content, {}), me.id, [])
  if (objects) {
    await withdrawReview(tx, thread, me.id)
    await markSentBack(tx, thread, message.id)
  }
  return message
}

/** Checks a message, and gives the write that sends it once for its key. `deliver` may do more than `send` does. */
export function sending(input: SendMessageInput, call: Call, deliver = send): Write<Message> {
  const body = checkMessage(call, input)
  const once = new Once(call, 'sendMessage', input, input.type === 'STATUS')
  const { threadId, type } = input
  return {
    about: () => ({ thread: threadId, type }),
    prefetch: (tx) =>
      Promise.all([
        once.prefetch(tx),
        tx.threads.get(threadId),
        type !== 'STATUS' &&
          tx.participantsOf.get(threadId).then((all) => Promise.all(all.map(({ actorId }) => tx.actors.get(actorId)))),
      ]),
    run: (tx, me) => once.one(tx, tx.messages, () => deliver(tx, me, input, body)),
  }
}

export const sendMessage = operation<SendMessageInput, Message>('sendMessage', sending)

/** All or none, in order. */
export const sendMessages = operation<Keyed & { messages: readonly SendMessageInput[] }, Message[]>(
  'sendMessages',
  async (batch, call) => {
    const { messages } = batch
    const all: Write<Message>[] = []
    for (const [i, input] of checkList(call.limits, 'messages', messages).entries())
      all.push(await atEntry('messages', i, () => sending(input, call)))
    const once = new Once(call, 'sendMessages', batch, true)
    return {
      about: () => ({ thread: messages[0]?.threadId, type: [...new Set(messages.map(({ type }) => type))].join() }),
      prefetch: (tx) => Promise.all([once, ...all].map((one) => one.prefetch?.(tx))),
      run: (tx, me) =>
        once.many(tx, tx.messages, async () => {
          const sent: Message[] = []
          const before = tx.items.insertedCount
          for (const [i, one] of all.entries()) {
            sent.push(await atEntry('messages', i, () => one.run(tx, me)))
            if (tx.items.insertedCount - before <= call.limits.maxBatchDeliveries) continue
            throw new Refusal(
              'TOO_LARGE',
              `A batch may put ${call.limits.maxBatchDeliveries} items into inboxes, and the first ${i + 1} of these messages come to more. Send fewer at a time.`,
            )
          }
          return sent
        }),
    }
  },
)
