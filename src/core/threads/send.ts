import { invalid } from '../../base/errors.js'
import type { Actor, Message, MessageType, Thread } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { reachActiveThread } from '../access/reach.js'
import { requireWriter } from '../access/roles.js'
import { requireConsulted } from '../asks/advice.js'
import { checkAskOptions, checkQuestionText, type AskOptions } from '../asks/open.js'
import { checkReply, type Reply } from '../asks/resolve.js'
import type { Call } from '../hub.js'
import { Once, type Keyed } from '../idempotency.js'
import { settle } from '../inbox/acknowledge.js'
import { takeUp } from '../inbox/implied.js'
import { atEntry, checkList, checkRange, type Maybe } from '../input.js'
import { operation } from '../operation.js'
import { endThread } from './close.js'
import { takeTurn } from './conversation.js'
import { checkBody, post, type Body, type BodyInput } from './messages.js'
import { answerQuestion, askQuestion } from './questions.js'
import { addresseeOf, checkAttempt, checkSender, isConversation, sendsBack } from './senders.js'
import { noteActivity, refresh } from './state.js'

export interface SendMessageInput extends BodyInput, Keyed, Reply {
  threadId: string
  type: MessageType
  to?: Maybe<string>
  progress?: Maybe<number>
  askId?: Maybe<string>
  /** For callers that know no ask ids: without `askId`, an ANSWER goes to the question whose turn it is. */
  inTurn?: boolean
  ask?: Maybe<AskOptions>
  uncertainty?: Maybe<number>
  keepOpen?: Maybe<boolean>
  attempt?: Maybe<number>
  /** For callers that may never acknowledge: a message from the child takes the task out of its inbox. */
  takesUp?: boolean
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
]

function checkMessage({ hub: { limits } }: Call, input: SendMessageInput): Body {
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
  const thread = await reachActiveThread(tx, me, input.threadId)
  requireWriter(me)
  checkSender(thread, me, type)
  checkAttempt(thread, input.attempt)
  takeTurn(tx, thread, me, type)
  if (me.id === thread.childId) await noteActivity(tx, thread)
  if (me.id === thread.childId && input.takesUp) await takeUp(tx, thread, input.attempt)
  if (progress != null && (me.id === thread.childId || type === 'STATUS')) tx.threads.update(thread, { progress })

  if (type === 'ANSWER') return answerQuestion(tx, thread, me, input, body)
  const posting = { type, progress, toId: await addresseeOf(tx, thread, me, type, input.to) }
  if (type === 'STATUS') return post(tx, thread, me, body, posting)
  if (type === 'QUESTION' || (!isConversation(thread) && (type === 'ERROR' || type === 'ESCALATION'))) {
    return askQuestion(tx, thread, me, input.ask ?? {}, body, posting)
  }
  if (input.ask)
    throw invalid('In a conversation an ERROR is a notice, and opens no ask. Leave ask out, or send a QUESTION.')
  if (type === 'COMPLETION') return complete(tx, thread, me, input, body)
  if (type === 'ABORT' && !isConversation(thread)) {
    const message = await post(tx, thread, me, body, posting)
    await endThread(tx, thread, { outcome: 'ABANDONED', byId: me.id, error: body.content || `${me.name} aborted it.` })
    return message
  }
  if (thread.inReview && sendsBack(thread, me, posting.toId)) {
    tx.threads.update(thread, { inReview: false, result: null })
    await endReview(tx, thread)
  }
  return post(tx, thread, me, body, { reason: 'CHAT', priority: type === 'ABORT' ? 'URGENT' : undefined, ...posting })
}

async function endReview(tx: Tx, thread: Thread): Promise<void> {
  await settle(
    tx,
    (await tx.openItemsIn.get(thread.id)).filter((item) => item.reason === 'REVIEW'),
  )
  await refresh(tx, thread.id)
}

async function complete(tx: Tx, thread: Thread, child: Actor, input: SendMessageInput, body: Body): Promise<Message> {
  const { progress, uncertainty } = input
  const keepOpen = input.keepOpen ?? false
  await requireConsulted(tx, thread, child, uncertainty)
  const reason = keepOpen ? 'REVIEW' : undefined
  const message = await post(tx, thread, child, body, {
    type: 'COMPLETION',
    toId: thread.parentId,
    progress,
    uncertainty,
    keepOpen,
    reason,
  })
  if (keepOpen) {
    tx.threads.update(thread, { inReview: true, result: body.content })
    await refresh(tx, thread.id)
  } else {
    await endThread(tx, thread, { outcome: 'COMPLETED', byId: child.id, result: body.content })
  }
  return message
}

interface Sending {
  prefetch(tx: Tx): Promise<unknown>
  run(tx: Tx, me: Actor): Promise<Message>
}

function sending(call: Call, input: SendMessageInput): Sending {
  const body = checkMessage(call, input)
  const once = new Once(call, 'sendMessage', input)
  const { threadId, type } = input
  return {
    prefetch: (tx) =>
      Promise.all([
        once.prefetch(tx),
        tx.threads.get(threadId),
        type !== 'STATUS' &&
          tx.participantsOf.get(threadId).then((all) => Promise.all(all.map(({ actorId }) => tx.actors.get(actorId)))),
      ]),
    run: (tx, me) => once.one(tx, tx.messages, () => send(tx, me, input, body)),
  }
}

export const sendMessage = operation<SendMessageInput, Message>('sendMessage', (input, call) => {
  const { prefetch, run } = sending(call, input)
  return { prefetch, run, about: () => ({ thread: input.threadId, type: input.type }) }
})

/** All or none, in order. */
export const sendMessages = operation<Keyed & { messages: readonly SendMessageInput[] }, Message[]>(
  'sendMessages',
  async (batch, call) => {
    const { messages } = batch
    const all: Sending[] = []
    for (const [i, input] of checkList(call.hub.limits, 'messages', messages).entries())
      all.push(await atEntry('messages', i, () => sending(call, input)))
    const once = new Once(call, 'sendMessages', batch)
    return {
      about: () => ({ thread: messages[0]?.threadId, type: [...new Set(messages.map(({ type }) => type))].join() }),
      prefetch: (tx) => Promise.all([once, ...all].map((one) => one.prefetch(tx))),
      run: (tx, me) =>
        once.many(tx, tx.messages, async () => {
          const sent: Message[] = []
          for (const [i, one] of all.entries()) sent.push(await atEntry('messages', i, () => one.run(tx, me)))
          return sent
        }),
    }
  },
)
