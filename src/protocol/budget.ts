// A budget, and how people write and read one. No form has a dollar sign, which a shell would take for a variable.
import { ParleyError } from './parley-error.js'
import { formatDollars } from './usage.js'

export const MEASURES = ['cost', 'tokens', 'steps', 'threads'] as const
export type Measure = (typeof MEASURES)[number]

/** Dollars, and counts. An absent one is no limit. */
export type BudgetLimits = Partial<Record<Measure, number>>
/** The same, as the API takes and gives it. */
export type BudgetInput = Partial<Record<Measure, number | null | undefined>>

const MEASURE_OF = new Map<string, Measure>([
  ['usd', 'cost'],
  ['dollar', 'cost'],
  ['token', 'tokens'],
  ['step', 'steps'],
  ['thread', 'threads'],
])
const EXPONENTS: Record<string, number> = { '': 0, k: 3, m: 6 }
const LIMIT = /^(\d+(?:\.\d+)?)([km]?) ?([a-z]+?)s?$/
const FORM = 'Write amounts with their units and no "$", as in 5usd,2Mtokens,500steps,20threads, or else "none".'

/** Reads "5usd,2Mtokens" or "5 dollars, 500 steps". "none" has no limits, and an empty text is refused. */
export function parseBudget(text: string): BudgetLimits {
  const refusal = (why: string): ParleyError => new ParleyError('INVALID_INPUT', `${why} ${FORM}`)
  const words = text.trim().replace(/\s+/g, ' ')
  if (!words) throw refusal('The budget is empty, as a shell makes it of "$5".')
  if (words.toLowerCase() === 'none') return {}
  const limits: BudgetLimits = {}
  for (const part of words.split(/ ?, ?|(?<=[a-z]) (?=\d)/i)) {
    const [, digits, scale = '', unit = ''] = LIMIT.exec(part.toLowerCase()) ?? []
    const measure = MEASURE_OF.get(unit)
    const shown = JSON.stringify(part.slice(0, 40))
    if (!measure) throw refusal(`${shown} is no limit of a budget.`)
    if (measure in limits) throw refusal(`${shown} is a second limit of its kind.`)
    const amount = Number(`${digits}e${EXPONENTS[scale]}`)
    if (amount === 0 || amount > Number.MAX_SAFE_INTEGER || (measure !== 'cost' && !Number.isInteger(amount)))
      throw refusal(
        `${shown} must be ${measure === 'cost' ? 'an amount' : 'a whole number'} above 0, and of a real size.`,
      )
    limits[measure] = amount
  }
  return limits
}

/** What `parseBudget` reads back. */
export function budgetSyntax(limits: BudgetInput | null | undefined): string {
  const plain = (amount: number): string =>
    amount.toLocaleString('en-US', { useGrouping: false, maximumFractionDigits: 20 })
  const parts = MEASURES.flatMap((one) => (limits?.[one] ? plain(limits[one]) + (one === 'cost' ? 'usd' : one) : []))
  return parts.join(',') || 'none'
}

export function amountText(measure: Measure, amount: number): string {
  if (measure === 'cost') return formatDollars(amount)
  return `${amount.toLocaleString('en-US')} ${amount === 1 ? measure.slice(0, -1) : measure}`
}

export function limitsText(limits: BudgetInput | null | undefined): string {
  const parts = MEASURES.flatMap((measure) => (limits?.[measure] ? amountText(measure, limits[measure]) : []))
  return parts.join(', ') || 'no limit'
}
