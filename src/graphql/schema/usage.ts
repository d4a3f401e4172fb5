import type { Price as PriceRow } from '../../core/identity/prices.js'
import { usageIn } from '../../core/work/budgets/measure.js'
import { reportConsultationUsage, reportUsage } from '../../core/work/reports/usage.js'
import type { Usage as Amounts } from '../../protocol/usage.js'
import { builder, idempotencyKey, mutation, type InputBuilder, type Types } from './builder.js'
import { Consultation, Run, Thread } from './refs.js'

export const Usage = builder.objectRef<Amounts>('Usage').implement({
  description: 'What agents have reported to have spent.',
  fields: (t) => ({
    inputTokens: t.exposeFloat('inputTokens', { description: 'All that models were given, cached or not.' }),
    cachedTokens: t.exposeFloat('cachedTokens', { description: 'The part of the input that was read from a cache.' }),
    outputTokens: t.exposeFloat('outputTokens', { description: 'All that models wrote.' }),
    cost: t.exposeFloat('cost', {
      description: 'US dollars. Null while nothing has a known cost, since unknown is not zero.',
      nullable: true,
    }),
    estimatedCost: t.exposeFloat('estimatedCost', {
      description: 'The part of the cost that no agent reported, and that comes from a price list.',
    }),
    unpricedTokens: t.exposeFloat('unpricedTokens', {
      description: 'The tokens that are in no cost, because neither their report nor any list had a price.',
    }),
    steps: t.exposeInt('steps', { description: 'How many steps were begun. Logs do not count.' }),
  }),
})

builder.prismaObjectFields(Thread, (t) => ({
  usage: t.field({
    description: 'What was spent in it, and on the answers to its consultations.',
    type: Usage,
    resolve: ({ usage }) => usageIn(usage),
  }),
  totalUsage: t.field({
    description: 'The same together with every thread that is split from it, even one that has been deleted.',
    type: Usage,
    resolve: ({ totalUsage }) => usageIn(totalUsage),
  }),
}))

builder.prismaObjectField(Run, 'usage', (t) =>
  t.field({
    description: 'What was spent in all its threads, even those that have been deleted.',
    type: Usage,
    resolve: ({ totalUsage }) => usageIn(totalUsage),
  }),
)

type Optional<T> = PothosSchemaTypes.InputFieldRef<Types, T | null | undefined>

function amounts(
  t: InputBuilder,
): Record<'model' | 'key' | 'idempotencyKey', Optional<string>> &
  Record<'inputTokens' | 'cachedTokens' | 'outputTokens' | 'cost', Optional<number>> {
  return {
    model: t.string({ description: "The provider's name for it, by which tokens without a cost are priced." }),
    inputTokens: t.float({ description: 'With the cached ones.' }),
    cachedTokens: t.float({ description: 'The part of `inputTokens` that was read from a cache.' }),
    outputTokens: t.float({ description: 'With those spent on reasoning.' }),
    cost: t.float({
      description:
        'US dollars. If it is absent or 0, it is estimated where the model has a price, and otherwise unknown.',
    }),
    key: t.string({
      description: "The agent's next report here with the same key replaces this one, which corrects an estimate.",
    }),
    idempotencyKey: idempotencyKey(t),
  }
}

mutation(
  'reportUsage',
  'Adds to what has been spent in a thread, even a closed one. Give amounts, and not running totals. Reaching a budget pauses its work.',
  {
    input: (t) => ({
      threadId: t.id({ description: 'Where it was spent.', required: true }),
      attempt: t.int({ description: "It is refused unless this is the thread's attempt." }),
      ...amounts(t),
    }),
    run: reportUsage,
    payload: (t) => ({
      thread: t.field({
        description: 'With its new totals, and any pause.',
        type: Thread,
        resolve: (thread) => thread,
      }),
    }),
  },
)

mutation(
  'reportConsultationUsage',
  'The same for the addressee of a consultation. It counts for the thread that the consultation is about, if any.',
  {
    input: (t) => ({
      consultationId: t.id({ description: 'What was being answered.', required: true }),
      ...amounts(t),
    }),
    run: reportConsultationUsage,
    payload: (t) => ({
      consultation: t.field({ description: 'The consultation.', type: Consultation, resolve: (ask) => ask }),
    }),
  },
)

const PRICE = {
  model: 'As reports name it, in any case.',
  input: 'For input that was not cached.',
  cached: 'For cached input. Without it, that costs as much as other input.',
  output: 'For output.',
}

export const Price = builder.objectRef<PriceRow>('Price').implement({
  description: "What a million of a model's tokens cost, in US dollars.",
  fields: (t) => ({
    model: t.exposeString('model', { description: PRICE.model }),
    input: t.exposeFloat('input', { description: PRICE.input }),
    cached: t.exposeFloat('cached', { description: PRICE.cached, nullable: true }),
    output: t.exposeFloat('output', { description: PRICE.output }),
  }),
})

export const PriceInput = builder.inputType('PriceInput', {
  description: "What a million of a model's tokens cost, in US dollars.",
  fields: (t) => ({
    model: t.string({ description: PRICE.model, required: true }),
    input: t.float({ description: PRICE.input, required: true }),
    cached: t.float({ description: PRICE.cached }),
    output: t.float({ description: PRICE.output, required: true }),
  }),
})
