import { invalid, quote, Refusal } from '../../../base/errors.js'
import { newId } from '../../../base/ids.js'
import type { Actor, Ask, ConsultationType, Thread, WorkQueue } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { findAddressee } from '../../identity/directory.js'
import { lookUpThread } from '../../identity/lookup.js'
import { requireWriter } from '../../identity/roles.js'
import { checkContent, checkFilledList, type Maybe } from '../../input/checks.js'
import type { Call } from '../../operations/call.js'
import { Denial } from '../../operations/denials.js'
import { Once, type Keyed } from '../../operations/idempotency.js'
import { operation, type Write } from '../../operations/operation.js'
import { record, tell } from '../../operations/record.js'
import { actIn, threadInHand } from '../attempts/attempt.js'
import { activate } from '../threads/activate.js'
import { budgetedInHand, outsideBudgets, threadIdBehind } from '../threads/runs.js'
import { refuseIfPaused, scopesOf } from '../threads/scopes.js'
import {
  aboutAsk,
  checkAskOptions,
  checkQuestionText,
  escalateIfDue,
  openAsk,
  type AskOptions,
  type NewAsk,
} from './open.js'

interface Consulting extends Keyed {
  question: string
  context?: Maybe<string>
  type?: Maybe<ConsultationType>
  threadId?: Maybe<string>
  attempt?: Maybe<number>
  ask?: Maybe<AskOptions>
}

function checkConsulting({ limits }: Call, input: Consulting, field = 'question'): void {
  checkContent(limits, field, input.question)
  checkQuestionText(input.question)
  checkContent(limits, 'context', input.context)
  checkAskOptions(limits, input.ask ?? {})
}

/** What an answer costs stays under the budget of the asker's task, even if it names none. */
async function threadAskedIn(tx: Tx, me: Actor, to: NewAsk['to'], input: Consulting): Promise<Thread | undefined> {
  const threadId = input.threadId ?? threadInHand(tx)
  const named = threadId === undefined ? undefined : await activate(tx, await lookUpThread(tx, me, threadId))
  const budgeted = tx.acting ? [] : await budgetedInHand(tx, me, named)
  const thread = named ?? (budgeted.length === 1 ? budgeted[0] : undefined)
  if (budgeted.length === 0 || typeof to === 'string' || to.kind === 'PERSON' || input.ask?.needsApproval) return thread
  // A question that is passed on counts for the thread that first asked it.
  if (!thread && input.ask?.causedBy && (await threadIdBehind(tx, input.ask.causedBy))) return undefined
  const escaped = await outsideBudgets(tx, budgeted, thread ? await scopesOf(tx, thread) : [])
  if (!escaped) return thread
  throw new Denial(
    `You are at work for ${escaped.id}, which is under a budget, and this would be outside it. Name the thread of the task that it is for.`,
  )
}

async function openConsultation(
  tx: Tx,
  me: Actor,
  to: NewAsk['to'],
  type: ConsultationType,
  input: Consulting,
  broadcastId: string | null,
): Promise<Ask> {
  requireWriter(me)
  const thread = await threadAskedIn(tx, me, to, input)
  if (thread) await actIn(tx, thread, me, input.attempt)
  if (thread?.frozenAt && me.kind === 'AGENT' && typeof to !== 'string' && to.kind === 'AGENT')
    await refuseIfPaused(tx, me, await scopesOf(tx, thread))
  if (typeof to !== 'string' && type !== 'ESCALATION' && !input.ask?.needsApproval) await requireConsultable(tx, to)
  const escalation = type === 'ESCALATION' ? 'to the dispatcher' : undefined
  const ask = await openAsk(tx, me, { to, question: input.question, options: input.ask ?? {}, thread, escalation })
  tx.consultations.insert({
    id: ask.id,
    workspaceId: tx.workspaceId,
    type,
    context: input.context ?? null,
    broadcastId,
  })
  const queue: WorkQueue = ask.needsApproval ? 'NOTICE' : 'CONSULTATION'
  const notices = tell('ASK', [ask.toId]).map((notice) => ({ ...notice, queue }))
  await record(tx, { ...aboutAsk(ask), kind: 'CONSULTATION_OPENED', actorId: me.id, notices })
  await escalateIfDue(tx, ask, me.id)
  return ask
}

async function requireConsultable(tx: Tx, { id, name, firstWorkerAt }: Actor): Promise<void> {
  const workers = firstWorkerAt ? await tx.workersOf.get(id) : []
  if (workers.length === 0 || !workers.every(({ tasksOnly }) => tasksOnly)) return
  throw invalid(
    `${quote(name)} only runs tasks, and takes no consultations. Delegate a task to it, or consult somebody else.`,
  )
}

/** The dispatcher; or people, when there is none or it is the dispatcher that escalates. */
async function escalationTarget(tx: Tx, me: Actor): Promise<NewAsk['to']> {
  const { dispatcherId } = tx.workspace
  return dispatcherId === null || dispatcherId === me.id ? 'people' : tx.actors.require(dispatcherId)
}

function consulting(call: Call, name: string, input: Consulting & { to?: Maybe<string> }): Write<Ask> {
  checkConsulting(call, input, name === 'escalate' ? 'conflict' : 'question')
  const once = new Once(call, name, input)
  const type = input.type ?? 'CLARIFICATION'
  return {
    about: () => ({ thread: input.threadId ?? undefined, type }),
    prefetch: once.prefetch,
    run: (tx, me) =>
      once.one(tx, tx.asks, async () => {
        const named = input.to == null ? 'people' : await findAddressee(tx, input.to)
        return openConsultation(
          tx,
          me,
          type === 'ESCALATION' ? await escalationTarget(tx, me) : named,
          type,
          input,
          null,
        )
      }),
  }
}

export const consult = operation<Consulting & { to?: Maybe<string> }, Ask>('consult', (input, call) =>
  consulting(call, 'consult', input),
)

export const escalate = operation<Omit<Consulting, 'question' | 'type'> & { conflict: string }, Ask>(
  'escalate',
  ({ conflict, ...input }, call) => consulting(call, 'escalate', { ...input, question: conflict, type: 'ESCALATION' }),
)

/** All or none. */
export const broadcast = operation<Consulting & { to: readonly string[] }, { id: string; consultations: Ask[] }>(
  'broadcast',
  (input, call) => {
    checkConsulting(call, input)
    const names = checkFilledList(call.limits, 'to', input.to)
    checkFanOut(call, names.length, input)
    const type = input.type ?? 'REVIEW'
    if (type === 'ESCALATION')
      throw invalid('An escalation goes to the dispatcher alone, so escalate in place of consulting.', 'escalate')
    const once = new Once(call, 'broadcast', input)
    return {
      about: () => ({ thread: input.threadId ?? undefined, type }),
      async run(tx, me) {
        const consultations = await once.many(tx, tx.asks, async () => {
          const broadcastId = newId('brd')
          const asks = new Map<Actor, Ask>()
          for (const name of names) {
            const to = await findAddressee(tx, name)
            if (asks.has(to)) throw invalid(`${quote(to.name)} is listed twice. List each addressee once.`)
            asks.set(to, await openConsultation(tx, me, to, type, input, broadcastId))
          }
          return [...asks.values()]
        })
        const { broadcastId } = await tx.consultations.require(consultations[0]?.id ?? '')
        return { id: broadcastId ?? '', consultations }
      },
    }
  },
)

/** Each addressee gets its own copy, so a broadcast could store far more than its request held. */
function checkFanOut({ limits }: Call, copies: number, input: Consulting): void {
  const bytes = copies * Buffer.byteLength(JSON.stringify([input.question, input.context, input.ask]))
  const max = 4 * limits.maxRequestBytes
  if (bytes > max)
    throw new Refusal(
      'TOO_LARGE',
      `${copies} copies of this come to ${bytes} bytes, and the limit is ${max}. Shorten it, or ask fewer at a time.`,
    )
}
