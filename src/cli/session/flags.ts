// Parsers for the values of flags.
import { InvalidArgumentError } from 'commander'
import { parseBudget, type BudgetLimits } from '../../protocol/budget.js'
import { InexactJson, parseExactJson } from '../../protocol/numbers.js'

export function number(min: number, max = Infinity, { whole = false } = {}): (text: string) => number {
  return (text) => {
    const value = (whole ? /^\d+$/ : /^(\d+\.?\d*|\.\d+)$/).test(text.trim()) ? Number(text) : NaN
    if (value >= min && value <= max) return value
    const range = max === Infinity ? `${min} or more` : `from ${min} to ${max}`
    throw new InvalidArgumentError(`It must be a ${whole ? 'whole ' : ''}number, ${range}.`)
  }
}

export function whole(min: number, max = 2 ** 31 - 1): (text: string) => number {
  return number(min, max, { whole: true })
}

const UNITS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 }

/** Seconds, from a number that may end in s, m, h or d. */
export function seconds(text: string): number {
  const [, amount, unit = ''] = /^(\d+\.?\d*|\.\d+)([smhd]?)$/.exec(text.trim()) ?? []
  if (amount === undefined) throw new InvalidArgumentError('It must be a time such as 90 (seconds), 5m, 2h or 7d.')
  return Number(amount) * (UNITS[unit] ?? 1)
}

/** One of an enum's values, in any case. */
export function oneOf<Value extends string>(values: readonly Value[]): (text: string) => Value {
  return (text) => {
    const value = values.find((one) => one.toLowerCase() === text.trim().toLowerCase())
    if (value) return value
    throw new InvalidArgumentError(`It must be one of ${listed(values)}.`)
  }
}

export function listed(values: readonly string[]): string {
  return values.join(', ').toLowerCase()
}

/** For a flag that may be given many times. */
export function each<Value>(parse: (text: string) => Value): (text: string, earlier: Value[] | undefined) => Value[] {
  return (text, earlier = []) => [...earlier, parse(text)]
}

export const texts = each(String)

export function json(text: string): unknown {
  try {
    return parseExactJson(text)
  } catch (error) {
    if (error instanceof InexactJson) throw new InvalidArgumentError(error.message)
    throw new InvalidArgumentError(`It must be JSON: ${(error as Error).message}.`)
  }
}

export function budget(text: string): BudgetLimits {
  try {
    return parseBudget(text)
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message)
  }
}

/** Text for the end of a command's help. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`
}
