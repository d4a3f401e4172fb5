// The messages that open and resolve a thread's asks.
import { invalid, quote, Refusal } from '../../../base/errors.js'
import { newId } from '../../../base/ids.js'
import type { Actor, Ask, Message, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { findAddressee } from '../../identity/directory.js'
import { lookUpAsk } from '../../identity/lookup.js'
import { isQuestion } from '../../identity/visibility.js'
import type { Maybe } from '../../input/checks.js'
import { escalateIfDue, openAsk, type AskOptions } from '../asks/open.js'
import { checkAnswer, resolve, type Reply } from '../asks/resolve.js'
import { post, type Body, type Posting } from '../threads/post.js'
import { addresseeOf, isConversation } from '../threads/senders.js'
import { openQuestionsOf } from '../threads/state.js'

/** A QUESTION, or a child's ERROR or ESCALATION. */
export async function askQuestion(
  tx: Tx,
  thread: Thread,
  from: Actor,
  options: AskOptions,
  body: Body,
  posting: Posting,
): Promise<Message> {
  if (posting.type === 'QUESTION') await countQuestion(tx, thread, body.content)
  const toId = posting.toId ?? (await onlyOtherMember(tx, thread, from))
  const messageId = newId('msg')
  const ask = await openAsk(tx, from, {
    to: toId === null ? 'participants' : await answerer(tx, thread, toId),
    question: body.content,
    options,
    thread,
    messageId,
    escalation: posting.type === 'ESCALATION' ? 'to people too' : undefined,
  })
  const message = await post(tx, thread, from, body, {
    ...posting,
    toId,
    id: messageId,
    askId: ask.id,
    reason: 'ASK',
    priority: ask.priority,
  })
  await escalateIfDue(tx, ask, from.id)
  return message
}

/** A child has nobody else to ask, so it may ask a parent who has become a viewer. Operators answer in their place. */
async function answerer(tx: Tx, thread: Thread, id: string): Promise<Actor> {
  const actor = await tx.actors.require(id)
  return isConversation(thread) ? findAddressee(tx, actor.name) : actor
}

async function countQuestion(tx: Tx, thread: Thread, text: string): Promise<void> {
  const twin = (await openQuestionsOf(tx, thread)).find((open) => open.question.trim() === text.trim())
  if (twin)
    throw new Refusal('CONFLICT', `The same question is still open as ${twin.id}. Wait for its answer.`, {
      existingId: twin.id,
    })
  if (thread.maxQuestions !== null && thread.questionCount >= thread.maxQuestions) {
    throw new Refusal(
      'QUESTION_LIMIT',
      `This thread allows ${thread.maxQuestions} questions, and all are used. Go on with your best guess, or send an ESCALATION if you cannot.`,
    )
  }
  tx.threads.update(thread, { questionCount: thread.questionCount + 1 })
}

/** In a conversation of two, a question needs no addressee. */
async function onlyOtherMember(tx: Tx, thread: Thread, asker: Actor): Promise<string | null> {
  const [other, ...more] = (await tx.participantsOf.get(thread.id)).filter(
    ({ member, actorId }) => member && actorId !== asker.id,
  )
  if (!other || more.length > 0) return null
  const actor = await tx.actors.require(other.actorId)
  return actor.retiredAt || actor.role === 'VIEWER' ? null : actor.id
}

export async function answerQuestion(
  tx: Tx,
  thread: Thread,
  me: Actor,
  input: Reply & { askId?: Maybe<string>; to?: Maybe<string>; progress?: Maybe<number> },
  body: Body,
): Promise<Message> {
  const ask = await questionMeant(tx, thread, me, input.askId)
  if (ask.fromId === me.id && me.kind === 'AGENT')
    throw new Refusal(
      'FORBIDDEN',
      'You cannot answer your own question. It stays open until somebody else does, or it is withdrawn.',
      { instead: 'cancelAsk' },
    )
  const outcome = await checkAnswer(tx, ask, me, body.content, input)
  const toId = await addresseeOf(tx, thread, me, 'ANSWER', input.to, ask.fromId)
  const message = await post(tx, thread, me, body, {
    type: 'ANSWER',
    toId,
    progress: input.progress,
    askId: ask.id,
    reason: 'ANSWER',
    priority: ask.priority,
  })
  // The message is what tells the asker, so the resolution puts nothing more into an inbox.
  await resolve(tx, ask, outcome, me.id, [])
  return message
}

/**
 * A person who is asked in a conversation may simply chat. This gives the questions that such a message answers: the
 * oldest of each agent that waits for them in a turn. An approval still needs a decision.
 */
export async function answeredByChat(tx: Tx, thread: Thread, from: Actor, toId: string | null): Promise<Ask[]> {
  if (from.kind !== 'PERSON' || !isConversation(thread)) return []
  const waiting = (await openQuestionsOf(tx, thread)).filter(
    (ask) =>
      ask.attemptId && !ask.needsApproval && (ask.toId ?? from.id) === from.id && (toId ?? ask.fromId) === ask.fromId,
  )
  return waiting.filter((ask) => ask === waiting.find(({ fromId }) => fromId === ask.fromId))
}

async function questionMeant(tx: Tx, thread: Thread, me: Actor, askId: Maybe<string>): Promise<Ask> {
  if (askId != null) {
    const ask = await lookUpAsk(tx, me, askId)
    if (isQuestion(ask) && ask.threadId === thread.id) return ask
    throw invalid(`${quote(askId)} is not a question of this thread. Answer it by its id alone.`, 'answer')
  }
  const [only, ...others] = await openQuestionsOf(tx, thread)
  if (!only)
    throw new Refusal('CONFLICT', 'No question is open in this thread. Send a chat message instead.', {
      instead: 'sendMessage',
    })
  if (others.length === 0) return only
  const openAskIds = [only, ...others].map((ask) => ask.id)
  throw new Refusal(
    'INVALID_INPUT',
    `${openAskIds.length} questions are open. Give the id of the one that this answers.`,
    {
      openAskIds,
    },
  )
}
