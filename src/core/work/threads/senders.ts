// Who may send what in a thread, and to whom it goes.
import { invalid, quote, Refusal } from '../../../base/errors.js'
import type { Actor, MessageType, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { findActive } from '../../identity/directory.js'
import { isMember } from '../../identity/lookup.js'
import { isOperator } from '../../identity/roles.js'
import type { Maybe } from '../../input/checks.js'
import { requirePerson } from '../../operations/people-only.js'

const SENDER: Record<MessageType, 'child' | 'parent' | 'anybody' | 'nobody'> = {
  DELEGATION: 'nobody',
  QUESTION: 'child',
  ERROR: 'child',
  ESCALATION: 'child',
  STATUS: 'child',
  COMPLETION: 'child',
  ANSWER: 'parent',
  ABORT: 'parent',
  CHAT: 'anybody',
}

export function isConversation(thread: Thread): boolean {
  return thread.childId === null
}

/** An operator may do whatever the parent may. */
export function speaksForParent(thread: Thread, actor: Actor): boolean {
  return actor.id === thread.parentId || isOperator(actor)
}

/** Chat from the parent's side is its verdict on a review, but only if the child is told of it. */
export function sendsBack(thread: Thread, sender: Actor, toId: string | null): boolean {
  return sender.id !== thread.childId && (toId ?? thread.childId) === thread.childId && speaksForParent(thread, sender)
}

export function requireParent(thread: Thread, actor: Actor, action: string): void {
  if (!speaksForParent(thread, actor))
    throw new Refusal('FORBIDDEN', `Only the thread's parent or an operator may ${action}. Ask one of them.`)
}

/** For a sender who can see the thread and is no viewer. */
export function checkSender(thread: Thread, sender: Actor, type: MessageType): void {
  const allowed = SENDER[type]
  if (allowed === 'nobody')
    throw invalid(
      "A DELEGATION is only ever a thread's first message. Add to the task with a chat message, or delegate another.",
      'createThread',
    )
  if (isConversation(thread)) {
    if (type === 'COMPLETION')
      throw invalid('A conversation has no task to complete. To end it, close it.', 'closeThread')
    if (type === 'ESCALATION')
      throw invalid('A conversation has no parent to escalate to. Escalate to the dispatcher or to people.', 'escalate')
  } else if (allowed === 'parent') {
    requireParent(thread, sender, `send ${type}`)
  } else if (allowed === 'child' && sender.id !== thread.childId) {
    throw new Refusal('FORBIDDEN', `Only the thread's child may send ${type}. Send a chat message instead.`, {
      instead: 'sendMessage',
    })
  }
}

/** Keeps agents from talking among themselves for ever. Only conversations have this limit. */
export function countTurn(tx: Tx, thread: Thread, speaker: Actor, type: MessageType): void {
  if (thread.maxAgentTurns === null || type === 'STATUS') return
  if (speaker.kind === 'AGENT' && thread.agentTurns >= thread.maxAgentTurns) {
    throw new Refusal(
      'TURN_LIMIT',
      `Agents have sent ${thread.agentTurns} messages in a row here. Wait until a person speaks, or consult one.`,
    )
  }
  if (thread.agentTurns >= thread.maxAgentTurns)
    requirePerson(tx, `let agents go on in ${thread.id}, after ${thread.agentTurns} of their messages in a row`)
  // Only a message that is known to be a person's begins the count again.
  if (tx.sender !== 'UNCONFIRMED')
    tx.threads.update(thread, { agentTurns: speaker.kind === 'AGENT' ? thread.agentTurns + 1 : 0 })
}

/** Whose inbox a message enters. Null is every other participant's. `fixed` is an addressee that its type dictates. */
export async function addresseeOf(
  tx: Tx,
  thread: Thread,
  sender: Actor,
  type: MessageType,
  to: Maybe<string>,
  fixed?: string,
): Promise<string | null> {
  if (!isConversation(thread) && type !== 'CHAT')
    fixed ??= SENDER[type] === 'child' ? thread.parentId : (thread.childId ?? undefined)
  if (to == null) return fixed ?? null
  const named = await findActive(tx, to)
  if (fixed !== undefined) {
    if (named.id !== fixed)
      throw invalid(
        `This ${type} goes to ${quote((await tx.actors.require(fixed)).name)}, not ${quote(named.name)}. Leave "to" out.`,
      )
  } else if (named.id === sender.id) {
    throw invalid('You cannot address a message to yourself. Name another participant, or leave "to" out.')
  } else if (!(await isMember(tx, thread, named.id))) {
    throw invalid(`${quote(named.name)} does not take part in this thread. Add them first, or consult them.`)
  }
  return named.id
}
