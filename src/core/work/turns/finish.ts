// The third operation of the turn protocol: what a handler's reply, throw or silence means.
import { Refusal } from '../../../base/errors.js'
import { prefixOf } from '../../../base/ids.js'
import type { Actor, StopReason, Thread } from '../../../store/models.js'
import { Tx } from '../../../store/tx.js'
import { checkContent, checkDelay, checkList, type Maybe } from '../../input/checks.js'
import type { Call } from '../../operations/call.js'
import { operation, type WriteCall } from '../../operations/operation.js'
import { tell } from '../../operations/record.js'
import { settle } from '../../operations/settle.js'
import { escalateNow } from '../asks/open.js'
import { checkAnswer, checkReply, resolve, type Reply } from '../asks/resolve.js'
import { endAttempt } from '../attempts/attempt.js'
import { reportMissed } from '../attempts/guidance.js'
import { letGo } from '../attempts/holds.js'
import { reviewOf } from '../attempts/rules.js'
import { sending, type SendMessageInput } from '../messages/send.js'
import { isGuarded } from '../reviews/hand-in.js'
import { landingEnded } from '../reviews/progress.js'
import { concludeAttempt, putOff } from '../tasks/policy.js'
import { isConversation } from '../threads/senders.js'
import { prepareTurn, turnOf, type Turn } from './give.js'
import { handBack, workerIdOf } from './workers.js'

export interface FinishedTurnInput extends Pick<Reply, 'confidence' | 'sources'> {
  attemptId: string
  turnId: string
  reply?: Maybe<string>
  error?: Maybe<string>
  /** With `error`: another attempt would fail too. */
  final?: Maybe<boolean>
  /** The worker did not give the message to its agent. */
  missed?: Maybe<boolean>
  /** The worker did not run the turn to its end, and another should. */
  release?: Maybe<boolean>
  /** With `release`: the task waits this long, and `error` says why. */
  retryAfterSeconds?: Maybe<number>
  keep?: Maybe<boolean>
}

export interface FinishedTurn {
  attemptId: string
  /** Whether the worker still holds the thread. */
  kept: boolean
  stop: StopReason | null
  /** Why the reply was not stored. */
  refusal: string | null
}

interface Finishing extends FinishedTurnInput {
  workerId: string
  /** Said in place of a reply that met a conversation's turn limit. */
  status?: string
}

const MAX_ERROR_LENGTH = 10_000

/** Work that its child had itself left open for review is handed in again in the same way, and its reply is chat. */
function givesResult(kind: Turn['kind'], thread: Thread): boolean {
  return kind === 'TASK' || (kind === 'REVISION' && (isGuarded(thread) || !!reviewOf(thread)?.lands))
}

/** The message that ends a turn in a thread. A task fails, and after any other turn the thread goes on with the error in it. */
async function messageFor(
  tx: Tx,
  me: Actor,
  { kind, item, hold }: Turn,
  thread: Thread,
  input: Finishing,
): Promise<Partial<SendMessageInput> | undefined> {
  const { reply, error, status, confidence, sources } = input
  if (status !== undefined) return { type: 'STATUS', content: status }
  if (error != null) {
    const messageId = kind === 'QUESTION' ? (await tx.asks.require(item.subjectId)).messageId! : item.subjectId
    const sequence = kind === 'TASK' ? 1 : (await tx.messages.require(messageId)).sequence
    const content = `${me.name} could not handle message ${sequence}: ${error}`
    if (isConversation(thread)) return { type: 'ERROR', content }
    return thread.childId === me.id ? { type: 'ERROR', content, ask: { blocking: false } } : { type: 'CHAT', content }
  }
  if (reply == null || hold.handedIn) return undefined
  if (kind === 'QUESTION') return { type: 'ANSWER', content: reply, askId: item.subjectId, confidence, sources }
  return { type: givesResult(kind, thread) ? 'COMPLETION' : 'CHAT', content: reply, lands: false }
}

async function applyOutcome(tx: Tx, call: Call, me: Actor, turn: Turn, input: Finishing): Promise<void> {
  const { kind, item, hold, thread } = turn
  const { reply, error } = input
  if (!thread) {
    const ask = await tx.asks.require(item.subjectId)
    if (reply == null || error != null) {
      // It stays in the inbox, but no worker will come back to it.
      tx.items.update(item, { queue: null })
      return escalateNow(tx, ask)
    }
    return resolve(tx, ask, await checkAnswer(tx, ask, me, reply, input), me.id, tell('ANSWER', [ask.fromId]))
  }
  if (!item.acknowledgedAt)
    await (input.missed && kind === 'MESSAGE' ? reportMissed(tx, thread, item, me.id) : settle(tx, [item]))
  if (kind === 'LANDING') return landingEnded(tx, thread, item.subjectId, error)
  if (error != null && givesResult(kind, thread) && !hold.handedIn)
    return concludeAttempt(tx, thread, { outcome: 'FAILED', byId: me.id, error, final: input.final })
  const message = await messageFor(tx, me, turn, thread, input)
  if (message) await sending({ ...message, threadId: thread.id } as SendMessageInput, call).run(tx, me)
}

const finishTurn = operation<Finishing, Omit<FinishedTurn, 'refusal'>>('finishTurns', (input, call) => {
  const { attemptId } = input
  checkContent(call.limits, 'reply', input.reply)
  checkReply(call.limits, input)
  checkDelay('retryAfterSeconds', input.retryAfterSeconds)
  let threadId: string | undefined
  return {
    patient: true,
    about: () => ({ thread: threadId }),
    async prefetch(tx) {
      const [, item] = await Promise.all([tx.attempts.get(attemptId), tx.items.get(input.turnId)])
      if (item?.queue === 'THREAD') await prepareTurn(tx, item.threadId!, item.actorId)
    },
    async run(tx, me) {
      const hold = await tx.attempts.get(attemptId)
      if (hold?.workerId !== input.workerId) {
        const own = hold?.agentId === me.id ? hold : undefined
        return { attemptId, kept: false, stop: own?.stop ?? null }
      }
      threadId = hold.subjectId
      // The worker has been given the thread's next turn since, and has yet to hear of it.
      if (hold.itemId !== input.turnId) return { attemptId, kept: true, stop: null }

      if (input.release && input.retryAfterSeconds && hold.number && !hold.endedAt && !hold.handedIn)
        await putOff(tx, await tx.threads.require(hold.subjectId), input.retryAfterSeconds)
      if (input.release) await handBack(tx, hold, 'RELEASED', input.error)
      if (hold.busy && !hold.stop) await applyOutcome(tx, call, me, await turnOf(tx, hold), input)
      tx.attempts.update(hold, { busy: false, lenderId: null })
      if (hold.handedIn) await endAttempt(tx, hold, 'COMPLETED')
      const kept = !!input.keep && input.error == null && !hold.stop && prefixOf(hold.subjectId) === 'thr'
      if (!kept) await letGo(tx, hold)
      // Its next turn, or one that waited for this place, may be in the queue already.
      tx.wake(me.id)
      return { attemptId, kept, stop: hold.stop }
    },
  }
})

/** What to store in place of an ending that was refused. A refused reply counts as a throw, unless the thread has moved on. */
function fallbackFor(input: Finishing, { code, message }: Refusal): Finishing | undefined {
  const { reply, error, status, confidence: _confidence, sources: _sources, ...silent } = input
  if ((reply ?? error ?? status) == null) return undefined
  if (code === 'CONFLICT' || code === 'THREAD_CLOSED' || status !== undefined) return silent
  if (code === 'TURN_LIMIT') return { ...silent, status: error ?? `A reply was refused. ${message}` }
  return error == null ? { ...silent, error: message } : { ...silent, keep: false }
}

async function finish(call: WriteCall, input: Finishing, refusal: string | null = null): Promise<FinishedTurn> {
  try {
    return { ...(await finishTurn(call, input)), refusal }
  } catch (error) {
    if (!(error instanceof Refusal) || error.retryable) throw error
    const fallback = fallbackFor(input, error)
    if (!fallback) throw error
    return finish(call, fallback, refusal ?? error.message)
  }
}

/** Each turn is finished by itself, and a repeat changes nothing. */
export function finishTurns(
  call: WriteCall,
  { worker, turns }: { worker: string; turns: readonly FinishedTurnInput[] },
): Promise<FinishedTurn[]> {
  const workerId = workerIdOf(call.caller, worker)
  // A character can take three bytes, and the error may be part of a longer message.
  const room = Math.min(MAX_ERROR_LENGTH, Math.floor(call.limits.maxContentBytes / 4))
  return Promise.all(
    checkList(call.limits, 'turns', turns).map((turn) =>
      finish(call, { ...turn, workerId, error: turn.error?.slice(0, room) }),
    ),
  )
}
