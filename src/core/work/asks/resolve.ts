import { invalid, quote, quoteUpTo, Refusal } from '../../../base/errors.js'
import { LIVE } from '../../../store/imported.js'
import type { Actor, Ask, Attempt, Decision } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { isQuestion } from '../../identity/visibility.js'
import { checkLines, checkRange, type Maybe } from '../../input/checks.js'
import type { Limits } from '../../input/limits.js'
import { defer } from '../../operations/jobs.js'
import { requirePerson } from '../../operations/people-only.js'
import { Denial } from '../../operations/denials.js'
import { record, tell, type Notice } from '../../operations/record.js'
import { settle } from '../../operations/settle.js'
import { holdsOn, stopHold } from '../attempts/holds.js'
import { participation, tellThread } from '../threads/membership.js'
import { leaveTimeToRelay, setExpiry } from './expiry.js'
import { aboutAsk, escalateIfDue } from './open.js'

/** What an answer may carry besides its text. */
export interface Reply {
  decision?: Maybe<Decision>
  confidence?: Maybe<number>
  sources?: Maybe<readonly string[]>
}

type Resolution = Partial<Pick<Ask, 'answer' | 'decision' | 'answeredById' | 'confidence' | 'sources'>> & {
  status: 'ANSWERED' | 'EXPIRED' | 'CANCELLED'
}

export function checkReply(limits: Limits, reply: Reply): void {
  checkRange('confidence', reply.confidence, 0, 1)
  checkLines(limits, 'sources', reply.sources)
}

/** Whoever comes second is told what stood. */
export async function requireUnresolved(tx: Tx, ask: Ask): Promise<void> {
  if (!ask.resolvedAt) return
  const { status, decision, answeredById } = ask
  const answeredBy = answeredById && (await tx.actors.require(answeredById)).name
  const stood = answeredBy
    ? `${quote(answeredBy)} has already ${(decision ?? status).toLowerCase()} this`
    : `This has already ${status === 'EXPIRED' ? 'expired' : 'been withdrawn'} with no answer`
  // An attempt must read a decision from the ask itself, which uses an approval up.
  if (decision && tx.acting && tx.acting.agentId === ask.fromId)
    throw new Refusal('CONFLICT', 'This is already decided, which is final. Read it to see how.', { status })
  throw new Refusal('CONFLICT', `${stood}, which is final.`, { status, decision, answeredBy })
}

/** The first answer wins, and only a person decides an approval. */
export async function checkAnswer(
  tx: Tx,
  ask: Ask,
  by: Actor,
  answer: string,
  { decision, confidence, sources }: Reply,
): Promise<Resolution> {
  await requireUnresolved(tx, ask)
  if (ask.needsApproval && by.kind !== 'PERSON')
    throw new Denial('Only a person may decide an approval. It is already in front of people, so leave it to them.')
  if (ask.needsApproval && !decision) throw invalid('This ask is an approval. Give a decision: APPROVED or REJECTED.')
  if (!ask.needsApproval && decision) throw invalid('This ask is not an approval. Leave decision out.')
  return {
    status: 'ANSWERED',
    answer,
    decision,
    answeredById: by.id,
    confidence,
    sources: JSON.stringify(sources ?? []),
  }
}

/** The one way in which an ask ends. */
export async function resolve(
  tx: Tx,
  ask: Ask,
  resolution: Resolution,
  actorId: string | null,
  notices: Notice[],
): Promise<void> {
  if (ask.resolvedAt) return
  if (resolution.decision) {
    const request = `the request of ${quote((await tx.actors.require(ask.fromId)).name)}, ${quoteUpTo(1000, ask.question)}`
    requirePerson(tx, `${resolution.decision === 'APPROVED' ? 'approve' : 'reject'} ${request}`)
  }
  tx.asks.update(ask, { ...resolution, resolvedAt: tx.now, dueAt: null, ...LIVE })
  if (isQuestion(ask)) tx.threads.update(await tx.threads.require(ask.threadId), { updatedAt: tx.now })
  await settle(tx, await tx.openItemsAbout.get(ask.id))
  await record(tx, { ...aboutAsk(ask), kind: 'ASK_RESOLVED', actorId, notices: ask.purpose ? [] : notices })
  if (ask.purpose && ask.decision) defer(tx, { kind: 'applyDecision', askId: ask.id })
  for (const hold of ask.messageId ? [] : await holdsOn(tx, ask.id)) {
    await stopHold(tx, hold, 'RESOLVED')
    await withdrawAsks(tx, hold, await tx.liveAsksCausedBy.get(ask.id))
  }
  await leaveTimeToRelay(tx, ask)
}

/** Withdraws an ask. The asker is told, and so is an addressee that has already taken it up. */
export async function cancel(tx: Tx, ask: Ask, actorId: string | null): Promise<void> {
  const untouched = (await tx.openItemsAbout.get(ask.id)).some(
    (item) => item.actorId === ask.toId && item.claimId === null && item.workerId === null,
  )
  await resolve(
    tx,
    ask,
    { status: 'CANCELLED' },
    actorId,
    tell('UNANSWERED', [ask.fromId, untouched ? null : ask.toId]),
  )
}

/** Cancels those of the asks that were made in a turn which has been stopped, so that nobody answers in vain. */
export async function withdrawAsks(tx: Tx, hold: Attempt, asks: Ask[]): Promise<void> {
  for (const ask of asks) if (ask.attemptId === hold.id) await cancel(tx, ask, hold.agentId)
}

/** For a thread that has closed, or is about to change hands. Tells those whom the thread's own event will not. */
export async function cancelWithThread(tx: Tx, asks: Ask[], actorId: string | null): Promise<void> {
  for (const ask of asks) {
    const untold = [(await hearsFromThread(tx, ask)) ? null : ask.fromId, isQuestion(ask) ? null : ask.toId]
    await resolve(tx, ask, { status: 'CANCELLED' }, actorId, tell('UNANSWERED', untold))
  }
}

/** A closing reaches everybody in a thread, and a change of hands only its child. */
async function hearsFromThread(tx: Tx, { threadId, fromId }: Ask): Promise<boolean> {
  if (threadId === null) return false
  const thread = await tx.threads.require(threadId)
  return thread.status === 'ACTIVE'
    ? fromId === thread.childId
    : (await participation(tx, thread, fromId)) !== undefined
}

/** The watchdog's turn: escalate, expire, or hold on while an ask that this one caused is unresolved. */
export async function fireAskDeadline(tx: Tx, ask: Ask): Promise<void> {
  if (ask.resolvedAt) return
  if (ask.threadId && (await tx.threads.get(ask.threadId))?.frozenAt) return tx.asks.update(ask, { dueAt: null })
  if (ask.expiresAt <= tx.now) {
    const effects = await tx.liveAsksCausedBy.get(ask.id)
    if (effects.length === 0) return expire(tx, ask)
    setExpiry(
      tx,
      ask,
      new Date(
        effects.reduce((latest, effect) => Math.max(latest, effect.expiresAt.getTime()), tx.now.getTime()) + 1000,
      ),
    )
  }
  await escalateIfDue(tx, ask, null)
}

async function expire(tx: Tx, ask: Ask): Promise<void> {
  const notices = isQuestion(ask)
    ? await tellThread(tx, await tx.threads.require(ask.threadId), 'UNANSWERED', ask.fromId)
    : tell('UNANSWERED', [ask.fromId])
  await resolve(tx, ask, { status: 'EXPIRED' }, null, notices)
}
