import { invalid, Refusal } from '../../../base/errors.js'
import { NO_USAGE, roundMoney, type Usage } from '../../../protocol/usage.js'
import { isImported } from '../../../store/imported.js'
import type { Actor, Ask, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { lookUpAsk, lookUpThread } from '../../identity/lookup.js'
import { pricesOf } from '../../identity/prices.js'
import { requireWriter } from '../../identity/roles.js'
import { checkName, checkRange, type Maybe } from '../../input/checks.js'
import { keyOf } from '../../input/text.js'
import { Once, type Keyed } from '../../operations/idempotency.js'
import { operation } from '../../operations/operation.js'
import { checkAttempt, takeUp } from '../attempts/attempt.js'
import { activate } from '../threads/activate.js'
import { threadIdBehind } from '../threads/runs.js'
import { noteActivity } from '../threads/state.js'
import { charge, type Charge } from './ledger.js'

export interface UsageInput extends Keyed {
  model?: Maybe<string>
  inputTokens?: Maybe<number>
  cachedTokens?: Maybe<number>
  outputTokens?: Maybe<number>
  cost?: Maybe<number>
  key?: Maybe<string>
}

const MAX_TOKENS = 1e12
const MAX_COST = 1e6

/** Checks a report, and gives the way to charge it. */
async function checkUsage(input: UsageInput): Promise<(tx: Tx, agent: Actor, to: Charge['to']) => Promise<void>> {
  const model = input.model == null ? null : checkName('model', input.model)
  const key = input.key == null ? null : checkName('key', input.key)
  const tokens = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 }
  for (const name of ['inputTokens', 'cachedTokens', 'outputTokens'] as const) {
    checkRange(name, input[name], 0, MAX_TOKENS)
    if (!Number.isInteger((tokens[name] = input[name] ?? 0)))
      throw invalid(`${name} must be a whole number, not ${tokens[name]}.`)
  }
  checkRange('cost', input.cost, 0, MAX_COST)
  if (tokens.cachedTokens > tokens.inputTokens)
    throw invalid('cachedTokens is a part of inputTokens, so it cannot be more. Add the cached tokens to inputTokens.')
  const count = tokens.inputTokens + tokens.outputTokens
  // An agent on a subscription reports a cost of 0, which would never reach a budget.
  const priceable = model !== null && count > 0 && !input.cost
  const listed = priceable ? await listPrice(model, tokens) : undefined

  return (tx, agent, to) => {
    const estimate = priceable ? (ownPrice(tx, model, tokens) ?? listed) : undefined
    const cost = estimate ?? (count > 0 && !input.cost ? null : (input.cost ?? null))
    const usage: Usage = {
      ...NO_USAGE,
      ...tokens,
      cost: cost === null ? null : roundMoney(cost),
      estimatedCost: roundMoney(estimate ?? 0),
      unpricedTokens: cost === null ? count : 0,
    }
    return charge(tx, { to, agent, model, key, usage })
  }
}

type Tokens = Pick<Usage, 'inputTokens' | 'cachedTokens' | 'outputTokens'>

function ownPrice(tx: Tx, model: string, { inputTokens, cachedTokens, outputTokens }: Tokens): number | undefined {
  const price = pricesOf(tx.workspace).find((one) => keyOf(one.model) === keyOf(model))
  if (!price) return undefined
  const input = (inputTokens - cachedTokens) * price.input + cachedTokens * (price.cached ?? price.input)
  return (input + outputTokens * price.output) / 1e6
}

/** The list is large, and most servers start without needing it. A name such as openai/gpt-5 begins with its provider. */
async function listPrice(model: string, tokens: Tokens): Promise<number | undefined> {
  const { calcPrice } = await import('@pydantic/genai-prices')
  const usage = {
    input_tokens: tokens.inputTokens,
    cache_read_tokens: tokens.cachedTokens,
    output_tokens: tokens.outputTokens,
  }
  return (calcPrice(usage, model) ?? calcPrice(usage, model.slice(model.lastIndexOf('/') + 1)))?.total_price
}

/** A closed thread still takes it, since the money has been spent. */
export const reportUsage = operation<UsageInput & { threadId: string; attempt?: Maybe<number> }, Thread>(
  'reportUsage',
  async (input, call) => {
    const chargeTo = await checkUsage(input)
    const once = new Once(call, 'reportUsage', input, true)
    return {
      patient: true,
      about: () => ({ thread: input.threadId }),
      prefetch: (tx) => Promise.all([once.prefetch(tx), tx.threads.get(input.threadId)]),
      run: (tx, me) =>
        once.one(tx, tx.threads, async () => {
          const thread = await lookUpThread(tx, me, input.threadId)
          requireWriter(me)
          if (isImported(thread) && thread.status === 'ACTIVE') await activate(tx, thread)
          checkAttempt(thread, input.attempt)
          // A worker reports what an attempt has spent even after that has ended, and begins no new one by it.
          if (!me.firstWorkerAt) await takeUp(tx, thread, me.id)
          if (me.id === thread.childId) await noteActivity(tx, thread)
          await chargeTo(tx, me, thread)
          return thread
        }),
    }
  },
)

/** What an answer costs is charged to the thread for which it was asked. */
export const reportConsultationUsage = operation<UsageInput & { consultationId: string }, Ask>(
  'reportConsultationUsage',
  async (input, call) => {
    const chargeTo = await checkUsage(input)
    const once = new Once(call, 'reportConsultationUsage', input, true)
    return {
      patient: true,
      run: (tx, me) =>
        once.one(tx, tx.asks, async () => {
          const ask = await lookUpAsk(tx, me, input.consultationId)
          requireWriter(me)
          if (ask.toId !== me.id || ask.messageId)
            throw new Refusal('FORBIDDEN', 'Only the addressee of a consultation reports what its answer has cost.')
          const threadId = await threadIdBehind(tx, ask.id)
          const thread = threadId ? await tx.threads.get(threadId) : undefined
          await chargeTo(tx, me, thread && !thread.deletedAt ? thread : { consultationId: ask.id })
          return ask
        }),
    }
  },
)
