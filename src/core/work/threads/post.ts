import { newId } from '../../../base/ids.js'
import type { Actor, InboxReason, Message, MessageType, Priority, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { checkContent, checkJson, type Maybe } from '../../input/checks.js'
import type { Limits } from '../../input/limits.js'
import { record, tell } from '../../operations/record.js'
import { queueTurns } from '../attempts/queue.js'
import { attach, checkAttachments, type AttachmentInput, type CheckedAttachment } from './attachments.js'
import { tellThread } from './membership.js'

export interface BodyInput {
  content: string
  metadata?: unknown
  attachments?: Maybe<readonly AttachmentInput[]>
}

/** What every message has, checked and in the form in which it is stored. */
export interface Body {
  content: string
  metadata: string | null
  attachments: CheckedAttachment[]
}

export function plainBody(content: string): Body {
  return { content, metadata: null, attachments: [] }
}

export function checkBody(limits: Limits, input: BodyInput): Body {
  checkContent(limits, 'content', input.content)
  return {
    content: input.content,
    metadata: checkJson(limits, 'metadata', input.metadata),
    attachments: checkAttachments(limits, input.attachments),
  }
}

export interface Posting extends Partial<
  Pick<Message, 'id' | 'progress' | 'uncertainty' | 'keepOpen' | 'verdict' | 'askId'>
> {
  type: MessageType
  toId: string | null
  /** Why it enters inboxes. Without this it enters none. */
  reason?: InboxReason
  priority?: Priority
  /** The agents whose questions it answers, and for whom it is therefore no turn. */
  answers?: string[]
}

/** Stores a message that the rules have accepted, with its event and inbox items. */
export async function post(tx: Tx, thread: Thread, from: Actor, body: Body, posting: Posting): Promise<Message> {
  const { type, toId, reason, priority, askId = null } = posting
  tx.threads.update(thread, { messageCount: thread.messageCount + 1, updatedAt: tx.now })
  const message = tx.messages.insert({
    id: posting.id ?? newId('msg'),
    workspaceId: tx.workspaceId,
    threadId: thread.id,
    sequence: thread.messageCount,
    position: tx.nextPosition,
    fromId: from.id,
    toId,
    type,
    content: body.content,
    progress: posting.progress ?? null,
    uncertainty: posting.uncertainty ?? null,
    keepOpen: posting.keepOpen ?? false,
    verdict: posting.verdict ?? null,
    attempt: thread.attempt,
    askId,
    metadata: body.metadata,
    createdAt: tx.now,
    sourceId: null,
  })
  attach(tx, message, body.attachments)
  const notices = reason && [...tell('ANSWER', posting.answers ?? []), ...(await tellThread(tx, thread, reason, toId))]
  await record(tx, {
    scope: 'THREAD',
    runId: thread.runId,
    threadId: thread.id,
    kind: 'MESSAGE_SENT',
    actorId: from.id,
    subjectId: message.id,
    detail: type,
    notices: notices && (await queueTurns(tx, thread, from, message, notices)),
    priority,
    askId: reason === 'ASK' && askId ? askId : undefined,
  })
  return message
}
