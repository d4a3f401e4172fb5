import { invalid } from '../../base/errors.js'
import type { Maybe } from './checks.js'

export const MEASURES = ['cost', 'tokens', 'steps', 'threads'] as const
export type Measure = (typeof MEASURES)[number]

/** Dollars, and counts. An absent one is no limit. */
export type BudgetLimits = Partial<Record<Measure, number>>
export type BudgetInput = Partial<Record<Measure, Maybe<number>>>

const MAX_LIMIT = { cost: 1e9, tokens: 1e15, steps: 1e9, threads: 1e9 }

/** Null if it has no limit. */
export function checkBudget(field: string, input: Maybe<BudgetInput>): BudgetLimits | null {
  const limits: BudgetLimits = {}
  for (const measure of MEASURES) {
    const limit = input?.[measure]
    if (limit == null) continue
    if (!(limit > 0 && limit <= MAX_LIMIT[measure]))
      throw invalid(
        `${field}.${measure} must be above 0 and at most ${MAX_LIMIT[measure]}, not ${limit}. Leave it out for no limit.`,
      )
    limits[measure] = limit
  }
  return Object.keys(limits).length > 0 ? limits : null
}
