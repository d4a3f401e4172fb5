// The bodies of POST /agent_chat/create, send and close, as core's operations.
import { z } from 'zod'
import { invalid, quote } from '../../base/errors.js'
import { View } from '../../core/identity/view.js'
import type { Maybe } from '../../core/input/checks.js'
import { keyOf } from '../../core/input/text.js'
import { Denial } from '../../core/operations/denials.js'
import type { WriteCall } from '../../core/operations/operation.js'
import { closeThread } from '../../core/work/reviews/close.js'
import { createThread } from '../../core/work/tasks/delegate.js'
import type { Outcome } from '../../core/work/tasks/end.js'
import type { ApiCall } from '../../services/services.js'
import { MessageType } from '../../store/models.js'
import { sendFromDoor } from '../send.js'
import { checkShape, jsonObject } from '../shape.js'
import { showTime } from './shapes.js'

type Write = (call: ApiCall, body: unknown, idempotencyKey: string | undefined) => Promise<object>

/** Python programs leave a name out with None or with "". */
const optionalName = z
  .string()
  .nullish()
  .transform((name) => (name?.trim() ? name : undefined))

const metadata = jsonObject.nullish()

/** Refuses the write if the thread has moved past this attempt. */
const attempt = z.int().min(1).nullish()

/** One of the table's keys, in either case, as its value. */
function wordFor<T>(table: Record<string, T>): z.ZodType<T> {
  return z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(Object.keys(table)))
    .transform((word) => table[word] as T)
}

/** A request may name its sender. The token says who that is, and the name may only agree. */
async function requireOwnName({ denials, caller }: WriteCall, name: string | undefined): Promise<void> {
  if (name === undefined || keyOf(name) === keyOf(caller.name)) return
  const denial = new Denial(
    `This token is that of ${quote(caller.name)}, and cannot act as ${quote(name)}. Use the sender's own token.`,
  )
  await denials.record(caller, denial)
  throw denial
}

const Create = z.object({
  run_id: optionalName,
  parent_agent_id: optionalName,
  child_agent_id: z.string(),
  initial_message: z.string().nullish(),
  outer_thread_id: optionalName,
  attempt,
  metadata,
})

const create: Write = async (call, body, idempotencyKey) => {
  const input = checkShape(Create, body, 'The body')
  await requireOwnName(call, input.parent_agent_id)
  const thread = await createThread(call, {
    task: { child: input.child_agent_id, content: input.initial_message ?? '', metadata: input.metadata },
    run: input.run_id,
    outerThreadId: input.outer_thread_id,
    attempt: input.attempt,
    idempotencyKey,
  })
  return { thread_id: thread.id, status: thread.status.toLowerCase(), created_at: showTime(thread.createdAt) }
}

const Send = z.object({
  thread_id: z.string(),
  from_agent: optionalName,
  to_agent: optionalName,
  message_type: wordFor(Object.fromEntries(Object.values(MessageType).map((type) => [type.toLowerCase(), type]))),
  content: z.string().nullish(),
  reply_to: optionalName,
  attempt,
  metadata,
})

/** Metadata is the caller's own, so a progress that is no number is kept there and otherwise passed over. */
function progressIn(given: unknown): number | undefined {
  const number = typeof given === 'string' ? Number(given.replace(/%\s*$/, '').trim() || NaN) : given
  return typeof number === 'number' && !Number.isNaN(number) ? Math.round(number) : undefined
}

async function askOf(call: ApiCall, messageId: Maybe<string>): Promise<string | undefined> {
  if (messageId == null) return undefined
  const { askId, type } = await new View(call).require('message', messageId)
  if (askId && type !== 'ANSWER') return askId
  throw invalid('reply_to must be the message_id of a question, error or escalation.')
}

const send: Write = async (call, body, idempotencyKey) => {
  const input = checkShape(Send, body, 'The body')
  await requireOwnName(call, input.from_agent)
  const type = input.message_type
  const message = await sendFromDoor(call, {
    threadId: input.thread_id,
    type,
    to: input.to_agent,
    content: input.content ?? '',
    metadata: input.metadata,
    progress: progressIn(input.metadata?.progress),
    keepOpen: type === 'COMPLETION',
    childMayClose: type === 'COMPLETION' || undefined,
    attempt: input.attempt,
    acknowledgesTask: true,
    ...(type === 'ANSWER' && { askId: await askOf(call, input.reply_to), answersNextQuestion: true }),
    idempotencyKey,
  })
  return { message_id: message.id, thread_id: message.threadId, created_at: showTime(message.createdAt) }
}

const Close = z.object({
  thread_id: z.string(),
  from_agent: optionalName,
  parent_agent_id: optionalName,
  status: wordFor<Outcome>({
    completed: 'COMPLETED',
    failed: 'FAILED',
    timeout: 'TIMEOUT',
    abandoned: 'ABANDONED',
    cancelled: 'ABANDONED',
    canceled: 'ABANDONED',
  }).nullish(),
  result: z.string().nullish(),
  error: z.string().nullish(),
  attempt,
})

/** It needs no key: closing again with the same status changes nothing. */
const close: Write = async (call, body) => {
  const { thread_id: threadId, status, result, error, ...rest } = checkShape(Close, body, 'The body')
  await requireOwnName(call, rest.from_agent)
  await requireOwnName(call, rest.parent_agent_id)
  const thread = await closeThread(call, {
    threadId,
    outcome: status ?? (error ? 'FAILED' : 'COMPLETED'),
    result,
    error,
    attempt: rest.attempt,
  })
  return {
    thread_id: thread.id,
    status: thread.status.toLowerCase(),
    completed_at: showTime(thread.completedAt),
    duration_s: (Number(thread.completedAt) - Number(thread.createdAt)) / 1000,
  }
}

export const WRITES: ReadonlyMap<string, Write> = new Map(Object.entries({ create, send, close }))
