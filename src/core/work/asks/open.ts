import { addSeconds, earliest } from '../../../base/clock.js'
import { invalid, Refusal } from '../../../base/errors.js'
import { newId } from '../../../base/ids.js'
import { LIVE } from '../../../store/imported.js'
import type { Actor, Ask, Priority, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { operators } from '../../identity/directory.js'
import { lookUpAsk } from '../../identity/lookup.js'
import { settingsOf } from '../../identity/settings.js'
import { isQuestion } from '../../identity/visibility.js'
import { checkContent, checkDelay, checkDuration, checkLines, type Maybe } from '../../input/checks.js'
import type { Limits } from '../../input/limits.js'
import { record, tell, type EventInput } from '../../operations/record.js'
import { refuseDeadlock, refuseLoop } from './cycles.js'
import { leaveTimeToRelay } from './expiry.js'
import { timingOf } from './timing.js'

export interface AskOptions {
  blocking?: Maybe<boolean>
  priority?: Maybe<Priority>
  causedBy?: Maybe<string>
  choices?: Maybe<readonly string[]>
  defaultAnswer?: Maybe<string>
  needsApproval?: Maybe<boolean>
  escalateAfterSeconds?: Maybe<number>
  expireAfterSeconds?: Maybe<number>
}

export interface NewAsk {
  /** `participants` is whoever takes part in a conversation. */
  to: Actor | 'people' | 'participants'
  question: string
  options: AskOptions
  thread: Thread | undefined
  /** For a question: the message that will ask it. */
  messageId?: string
  escalation?: 'to people too' | 'to the dispatcher'
}

export function checkQuestionText(text: string): void {
  if (!/[\p{L}\p{N}]/u.test(text))
    throw invalid('The question has no letter or digit in it. Say what you need to know.')
}

export function checkAskOptions(limits: Limits, options: AskOptions): void {
  checkLines(limits, 'choices', options.choices)
  checkContent(limits, 'defaultAnswer', options.defaultAnswer)
  checkDelay('escalateAfterSeconds', options.escalateAfterSeconds)
  checkDuration('expireAfterSeconds', options.expireAfterSeconds)
}

/** Stores an ask, unless it would loop or deadlock. The caller records the event that delivers it, then calls `escalateIfDue`. */
export async function openAsk(
  tx: Tx,
  from: Actor,
  { to, question, options, thread, messageId, escalation }: NewAsk,
): Promise<Ask> {
  const addressee = typeof to === 'string' ? undefined : to
  const needsApproval = options.needsApproval ?? false
  const priority = escalation ? 'URGENT' : (options.priority ?? 'MEDIUM')
  const forPeople = needsApproval || to === 'people' || addressee?.kind === 'PERSON' || escalation === 'to people too'
  const blocking = options.blocking ?? !(priority === 'LOW' || from.kind === 'PERSON' || from.concurrent)
  const isEdge = blocking && addressee !== undefined && !forPeople && !escalation

  const cause =
    options.causedBy === undefined ? await askInHand(tx, addressee) : await causeOf(tx, from, options.causedBy)
  if (addressee && !escalation) await refuseLoop(tx, from, addressee, cause)
  if (isEdge) await refuseDeadlock(tx, from, addressee)

  const timing = timingOf(forPeople ? 'people' : escalation ? 'dispatcher' : priority, settingsOf(tx.workspace))
  const escalateAfter = forPeople ? 0 : (options.escalateAfterSeconds ?? timing.escalateAfter)
  const expirySeconds = options.expireAfterSeconds ?? timing.expireAfter
  const escalatesAt = escalateAfter === null ? null : addSeconds(tx.now, escalateAfter)
  const expiresAt = addSeconds(tx.now, expirySeconds)
  const ask = tx.asks.insert({
    id: newId('ask'),
    workspaceId: tx.workspaceId,
    runId: thread?.runId ?? cause?.runId ?? null,
    threadId: thread?.id ?? null,
    messageId: messageId ?? null,
    fromId: from.id,
    toId: addressee?.id ?? null,
    question,
    status: 'OPEN',
    priority,
    blocking,
    isEdge,
    causedById: cause?.id ?? null,
    attemptId: tx.acting?.id ?? null,
    usedAt: null,
    choices: JSON.stringify(options.choices ?? []),
    needsApproval,
    purpose: null,
    defaultAnswer: options.defaultAnswer ?? null,
    proceedOnExpiry: timing.proceedOnExpiry,
    answer: null,
    decision: null,
    answeredById: null,
    confidence: null,
    sources: '[]',
    expirySeconds,
    createdAt: tx.now,
    escalatesAt,
    escalatedAt: null,
    expiresAt,
    resolvedAt: null,
    dueAt: earliest(expiresAt, escalatesAt),
    sourceId: null,
    ...LIVE,
  })
  for (const lookup of [tx.openItemsAbout, tx.attemptsAt]) lookup.startEmpty(ask.id)
  await leaveTimeToRelay(tx, ask)
  return ask
}

/** What is asked in a turn that answers an ask is caused by it. Asking a person what they meant is no loop. */
async function askInHand(tx: Tx, to: Actor | undefined): Promise<Ask | undefined> {
  const item = tx.acting?.busy ? await tx.items.get(tx.acting.itemId!) : undefined
  const ask = item?.reason === 'ASK' ? await tx.asks.get(item.subjectId) : undefined
  return to?.kind === 'PERSON' && to.id === ask?.fromId ? undefined : ask
}

async function causeOf(tx: Tx, from: Actor, id: Maybe<string>): Promise<Ask | undefined> {
  if (id == null) return undefined
  const cause = await lookUpAsk(tx, from, id)
  if (from.kind === 'PERSON' || (cause.fromId !== from.id && (cause.toId ?? from.id) === from.id)) return cause
  throw new Refusal(
    'INVALID_INPUT',
    'What an ask is caused by must be an ask that was put to you. Give the one that you are trying to answer, or leave it out.',
  )
}

/** The part of a happening that ties it to an ask. */
export function aboutAsk(ask: Ask): Pick<EventInput, 'scope' | 'subjectId' | 'runId' | 'threadId' | 'priority'> {
  return {
    scope: isQuestion(ask) ? 'THREAD' : 'CONSULTATION',
    subjectId: ask.id,
    runId: ask.runId,
    threadId: ask.threadId,
    priority: ask.priority,
  }
}

/** Puts an ask in front of people when its time has come. The addressee stays the same. */
export async function escalateIfDue(tx: Tx, ask: Ask, actorId: string | null): Promise<void> {
  if (ask.status !== 'OPEN' || !ask.escalatesAt || ask.escalatesAt > tx.now) return
  tx.asks.update(ask, { status: 'ESCALATED', escalatedAt: tx.now, dueAt: ask.expiresAt })
  const aware = new Set([
    ask.purpose ? null : ask.fromId,
    ...(await tx.openItemsAbout.get(ask.id)).map((item) => item.actorId),
  ])
  const people = (await operators(tx)).filter((id) => !aware.has(id))
  await record(tx, { ...aboutAsk(ask), kind: 'ASK_ESCALATED', actorId, notices: tell('ESCALATION', people) })
}

/** For an ask that its addressee is known not to answer. One that never goes to people still does not. */
export async function escalateNow(tx: Tx, ask: Ask): Promise<void> {
  if (ask.status === 'OPEN' && ask.escalatesAt) tx.asks.update(ask, { escalatesAt: tx.now })
  await escalateIfDue(tx, ask, null)
}
