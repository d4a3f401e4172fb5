import { invalidField } from '../../base/errors.js'
import { MEASURES, type BudgetInput, type BudgetLimits } from '../../protocol/budget.js'
import type { Maybe } from './checks.js'
import { mergeList } from './merge.js'

export { MEASURES, type BudgetInput, type BudgetLimits, type Measure } from '../../protocol/budget.js'

const MAX_LIMIT = { cost: 1e9, tokens: 1e15, steps: 1e9, threads: 1e9 }

/** Null if it has no limit. */
export function checkBudget(field: string, input: Maybe<BudgetInput>): BudgetLimits | null {
  const limits: BudgetLimits = {}
  for (const measure of MEASURES) {
    const limit = input?.[measure]
    if (limit == null) continue
    if (!(limit > 0 && limit <= MAX_LIMIT[measure]))
      throw invalidField(
        `${field}.${measure}`,
        `must be above 0 and at most ${MAX_LIMIT[measure]}, not ${limit}. Leave it out for no limit.`,
        { max: MAX_LIMIT[measure] },
      )
    limits[measure] = limit
  }
  return Object.keys(limits).length > 0 ? limits : null
}

/** `basedOn` is the budget that the client had read, if it says. */
export function mergeBudget(
  stored: Maybe<BudgetLimits>,
  basedOn: Maybe<BudgetInput>,
  wanted: BudgetLimits | null,
): BudgetLimits | null {
  const listed = (budget: Maybe<BudgetInput>): [string, number][] =>
    MEASURES.flatMap((measure) => (budget?.[measure] == null ? [] : [[measure, budget[measure]]]))
  const versions = { stored: listed(stored), basedOn: basedOn && listed(basedOn), wanted: listed(wanted) }
  return checkBudget('budget', Object.fromEntries(mergeList('the budget', versions, ([measure]) => measure)))
}
