import type { ReactNode } from 'react'
import { formatCost, formatDollars } from '../../protocol/usage.js'
import type { SpentFragment } from '../generated/operations'
import { counted } from '../ui/words'

export const COMPACT = new Intl.NumberFormat(undefined, { notation: 'compact', maximumSignificantDigits: 3 })

function tokensOf({ inputTokens, outputTokens }: SpentFragment): number {
  return inputTokens + outputTokens
}

export function hasSpent(usage: SpentFragment): boolean {
  return usage.cost != null || tokensOf(usage) + usage.steps > 0
}

/** What keeps the cost from being exact, in sentences. */
function doubtsOf({ cost, estimatedCost, unpricedTokens }: SpentFragment): string {
  return [
    estimatedCost > 0 &&
      `${estimatedCost === cost ? 'It' : `${formatDollars(estimatedCost)} of it`} comes from a price list.`,
    unpricedTokens > 0 && `No price is known for ${counted(unpricedTokens, 'token')}.`,
  ]
    .filter(Boolean)
    .join(' ')
}

/** With `brief`, signs stand for the words that mark a part or an estimate. */
export function Cost({ usage, brief = false }: { usage: SpentFragment; brief?: boolean }): ReactNode {
  const { cost, estimatedCost, unpricedTokens } = usage
  const sign = unpricedTokens > 0 ? '>' : estimatedCost > 0 ? '≈' : ''
  const text = cost == null ? 'Cost unknown' : brief ? sign + formatDollars(cost) : formatCost(usage)
  return <span title={doubtsOf(usage) || undefined}>{text}</span>
}

function tokensInFull({ inputTokens, cachedTokens, outputTokens }: SpentFragment): string {
  const cached = cachedTokens > 0 ? ` (${cachedTokens.toLocaleString()} cached)` : ''
  return `${inputTokens.toLocaleString()} in${cached}, ${outputTokens.toLocaleString()} out`
}

export function Spent({ usage }: { usage: SpentFragment }): ReactNode {
  if (!hasSpent(usage)) return <p className="muted">No usage was reported.</p>
  return (
    <div className="stack flush">
      <p>
        <span className="strong">
          <Cost usage={usage} />
        </span>
        {tokensOf(usage) > 0 && ` · ${COMPACT.format(tokensOf(usage))} tokens`}
        {usage.steps > 0 && ` · ${counted(usage.steps, 'step')}`}
      </p>
      <p className="small muted">
        {tokensOf(usage) > 0 && `${tokensInFull(usage)}.`} {doubtsOf(usage)}
      </p>
    </div>
  )
}
