// How far a scope has got in each measure of its budget.
import { amountText, MEASURES, type BudgetLimits, type Measure } from '../../../protocol/budget.js'
import { formatDollars, NO_USAGE, roundMoney, type Usage } from '../../../protocol/usage.js'
import type { Settings } from '../../identity/settings.js'
import { budgetOf, nameOfScope, type Scope } from '../threads/scopes.js'

export function usageIn(json: string | null): Usage {
  return json === null ? NO_USAGE : (JSON.parse(json) as Usage)
}

/** Tokens of unknown price count against dollars too, or such a budget would never stop their agent. */
export function usedOf(scope: Scope, settings: Settings): Record<Measure, number> {
  const { inputTokens, outputTokens, cost, unpricedTokens, steps } = usageIn(scope.totalUsage)
  return {
    cost: roundMoney((cost ?? 0) + (unpricedTokens * settings.unpricedDollarsPerMillion) / 1e6),
    tokens: inputTokens + outputTokens,
    steps,
    threads: budgetOf(scope)?.threads ?? 0,
  }
}

export interface Shortfall {
  explanation: string
  /** The budget with each limit that was reached doubled until it leaves room. */
  offer: BudgetLimits
}

/**
 * Why a scope's budget lets it go no further, if that is so. Spending stops at its limit. The last thread that a
 * limit allows must be able to run, so only wanting more reaches that one.
 */
export function shortfallOf(scope: Scope, settings: Settings, newThreads = 0): Shortfall | undefined {
  const limits = budgetOf(scope)?.limits
  if (!limits) return undefined
  const used = usedOf(scope, settings)
  const isShort = (measure: Measure, limit = Infinity): boolean =>
    measure === 'threads' ? newThreads > 0 && used.threads + newThreads > limit : used[measure] >= limit
  const reached = MEASURES.filter((measure) => isShort(measure, limits[measure]))
  if (reached.length === 0) return undefined

  const offer = { ...limits }
  for (const measure of reached) while (isShort(measure, offer[measure])) offer[measure]! *= 2
  const amounts = reached.map(
    (measure) => `${amountText(measure, used[measure])} of ${amountText(measure, limits[measure]!)}`,
  )
  const wanted = reached.includes('threads') ? `, and wants ${amountText('threads', newThreads)} more` : ''
  const { unpricedTokens } = usageIn(scope.totalUsage)
  const guess =
    reached.includes('cost') && unpricedTokens > 0
      ? ` That counts ${amountText('tokens', unpricedTokens)} of unknown price at ${formatDollars(settings.unpricedDollarsPerMillion)} a million.`
      : ''
  return {
    explanation: `The budget of ${nameOfScope(scope)} is reached: it has used ${amounts.join(' and ')}${wanted}.${guess}`,
    offer,
  }
}
