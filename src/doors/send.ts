// Sending for protocols whose callers know no ask ids, or may never acknowledge.
import { lookUpThread } from '../core/identity/lookup.js'
import { isQuestion } from '../core/identity/visibility.js'
import type { Maybe } from '../core/input/checks.js'
import { operation } from '../core/operations/operation.js'
import { settle } from '../core/operations/settle.js'
import { takeUp } from '../core/work/attempts/attempt.js'
import { send, sending, type SendMessageInput } from '../core/work/messages/send.js'
import type { Body } from '../core/work/threads/post.js'
import { openQuestionsOf } from '../core/work/threads/state.js'
import type { Actor, Ask, Message, Thread } from '../store/models.js'
import type { Tx } from '../store/tx.js'
import { isFree } from './acknowledge.js'

export interface DoorMessage extends SendMessageInput {
  /** Without `askId`, an ANSWER goes to the first open question, by `byAnswerOrder`. */
  answersNextQuestion?: boolean
  /** A message from the child takes the task out of its inbox. */
  acknowledgesTask?: boolean
}

/** What is left unsaid is filled in by the writer, so that a repeat finds its first result whatever has changed. */
export const sendFromDoor = operation<DoorMessage, Message>('sendMessage', (input, call) =>
  sending(input, call, fillInAndSend),
)

export async function fillInAndSend(tx: Tx, me: Actor, input: DoorMessage, body: Body): Promise<Message> {
  const thread = await lookUpThread(tx, me, input.threadId)
  const askId = input.askId ?? (input.answersNextQuestion ? await nextQuestionId(tx, thread, me) : undefined)
  if (input.acknowledgesTask && me.id === thread.childId)
    await acknowledgeTask(tx, thread, input.attempt ?? tx.acting?.number)
  return send(tx, me, { ...input, askId }, body)
}

export interface Question {
  ask: Ask
  message: Message
}

/**
 * The order in which answers that name no question take the open ones: oldest first, but a QUESTION before
 * an ERROR or ESCALATION, which often expect no answer, and last an approval, which no agent can decide.
 */
export function byAnswerOrder(a: Question, b: Question): number {
  const rank = ({ ask, message }: Question): number => (ask.needsApproval ? 2 : message.type === 'QUESTION' ? 0 : 1)
  return rank(a) - rank(b) || a.message.sequence - b.message.sequence
}

async function nextQuestionId(tx: Tx, thread: Thread, me: Actor): Promise<string | undefined> {
  const open = (await openQuestionsOf(tx, thread)).filter(isQuestion)
  const questions = await Promise.all(
    open
      .filter((ask) => ask.fromId !== me.id)
      .map(async (ask) => ({ ask, message: await tx.messages.require(ask.messageId) })),
  )
  return (questions.sort(byAnswerOrder)[0]?.ask ?? open[0])?.id
}

/** A child that writes in its task has it. After a handing over, only a write that names the attempt shows that. */
async function acknowledgeTask(tx: Tx, thread: Thread, attempt: Maybe<number>): Promise<void> {
  if ((attempt ?? 1) !== thread.attempt) return
  await takeUp(tx, thread, thread.childId!)
  const open = await tx.openTaskItemsIn.get(thread.id)
  await settle(
    tx,
    open.filter((item) => item.actorId === thread.childId && isFree(item)),
  )
}
