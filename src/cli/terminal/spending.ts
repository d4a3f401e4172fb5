// Usage, budgets and what holds work back, in words.
import { counted } from '../../client/reports/counted.js'
import { amountText, MEASURES } from '../../protocol/budget.js'
import { formatCost } from '../../protocol/usage.js'
import type * as api from '../generated/operations.js'
import { clockTime } from './events.js'
import { count } from './figures.js'
import { relative } from './text.js'

/** Empty if nothing that could have a cost was reported. */
export function costCell(usage: api.AmountsFragment): string {
  return usage.cost == null && usage.inputTokens + usage.outputTokens === 0 ? '' : formatCost(usage)
}

/** Empty if nothing was reported. */
export function usageText(usage: api.AmountsFragment): string {
  const { inputTokens, cachedTokens, outputTokens, cost, unpricedTokens, steps } = usage
  const cached = cachedTokens > 0 ? ` (${count(cachedTokens)} cached)` : ''
  const parts = [
    inputTokens + outputTokens > 0 && `${counted(inputTokens, 'token')} in${cached} and ${count(outputTokens)} out`,
    cost != null && unpricedTokens > 0 && `${count(unpricedTokens)} of them without a price`,
    steps > 0 && counted(steps, 'step'),
  ].filter(Boolean)
  if (cost == null && parts.length === 0) return ''
  return [cost == null ? 'cost unknown' : formatCost(usage), ...parts].join(', ')
}

interface Budgeted {
  budget?: api.BudgetLimitsFragment | null
  budgetUsed?: api.BudgetUsedFragment | null
}

/** Such as "$1.20 of $5.00, 3 of 500 steps". Empty without a budget. */
export function budgetText({ budget, budgetUsed }: Budgeted, usage: api.AmountsFragment): string {
  const parts = MEASURES.flatMap((measure) => {
    const [limit, used = 0] = [budget?.[measure], budgetUsed?.[measure]]
    if (limit == null) return []
    if (measure !== 'cost') return `${count(used)} of ${amountText(measure, limit)}`
    if (usage.cost == null && used === 0) return `${amountText(measure, limit)} (no cost reported)`
    const guessed = usage.estimatedCost + usage.unpricedTokens > 0 ? ' (estimated)' : ''
    return `${amountText(measure, used)}${guessed} of ${amountText(measure, limit)}`
  })
  return parts.join(', ')
}

export function putOffText({ notBefore, notBeforeReason }: api.HeldFragment): string | undefined {
  if (!notBefore) return undefined
  return `It is put off until ${clockTime(notBefore)}, ${relative(notBefore)}. ${notBeforeReason ?? ''}`.trim()
}
