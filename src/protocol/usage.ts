/** What has been spent. */
export interface Usage {
  inputTokens: number
  /** The part of the input that was read from a cache. */
  cachedTokens: number
  outputTokens: number
  /** US dollars. Null while nothing has a known cost. */
  cost: number | null
  /** The part of the cost that was worked out from a price list. */
  estimatedCost: number
  unpricedTokens: number
  steps: number
}

export const NO_USAGE: Readonly<Usage> = {
  inputTokens: 0,
  cachedTokens: 0,
  outputTokens: 0,
  cost: null,
  estimatedCost: 0,
  unpricedTokens: 0,
  steps: 0,
}

/** To a billionth of a dollar, so that ten times 0.1 reaches a limit of 1. */
export function roundMoney(dollars: number): number {
  return Math.round(dollars * 1e9) / 1e9
}

/** With a sign of -1 it takes back what was added before. */
export function addUsage(a: Usage, b: Usage, sign: 1 | -1 = 1): Usage {
  const sum = (name: keyof Usage): number => Math.max(0, (a[name] ?? 0) + sign * (b[name] ?? 0))
  const [inputTokens, outputTokens, unpricedTokens] = [sum('inputTokens'), sum('outputTokens'), sum('unpricedTokens')]
  const cost = roundMoney(sum('cost'))
  const nothingPriced = cost === 0 && unpricedTokens === inputTokens + outputTokens && (unpricedTokens > 0 || sign < 0)
  return {
    inputTokens,
    cachedTokens: sum('cachedTokens'),
    outputTokens,
    cost: (a.cost ?? b.cost) === null || nothingPriced ? null : cost,
    estimatedCost: roundMoney(sum('estimatedCost')),
    unpricedTokens,
    steps: sum('steps'),
  }
}

/** Cents, and more digits only for an amount that would otherwise read as nothing. */
export function formatDollars(dollars: number): string {
  const digits = dollars > 0 && dollars < 0.1 ? { maximumSignificantDigits: 2 } : {}
  return dollars.toLocaleString('en-US', { style: 'currency', currency: 'USD', ...digits })
}

/** It never shows an unknown cost as nothing, or an estimate or a part as the exact whole. */
export function formatCost(usage: Pick<Usage, 'estimatedCost' | 'unpricedTokens'> & { cost?: number | null }): string {
  const { cost, estimatedCost, unpricedTokens } = usage
  if (cost == null) return 'unknown'
  return `${unpricedTokens > 0 ? 'over ' : ''}${formatDollars(cost)}${estimatedCost > 0 ? ' (estimated)' : ''}`
}
