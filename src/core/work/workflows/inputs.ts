import { invalid, quote, Refusal } from '../../../base/errors.js'
import { isExact } from '../../../protocol/numbers.js'
import type { Definition, InputValues } from '../../../protocol/workflows/definition.js'
import { unknownName } from '../../../protocol/workflows/problems.js'

/** A value for each of a workflow's inputs. Text, as a command line or a form gives it, takes its default's type. */
export function inputValues({ inputs = {} }: Definition, given: unknown): InputValues {
  if (typeof (given ?? {}) !== 'object' || Array.isArray(given))
    throw invalid('inputs must be an object, with a value under the name of each input.')
  const values = new Map(Object.entries(given ?? {}) as [string, unknown][])
  for (const name of values.keys())
    if (!Object.hasOwn(inputs, name)) throw invalid(unknownName('input', name, Object.keys(inputs)))
  return Object.fromEntries(
    Object.entries(inputs).map(([name, input]) => {
      const value = values.get(name) ?? input?.default
      if (value === undefined)
        throw badInput(name, `has no default. Give it a value${input?.description ? `: ${input.description}` : '.'}`)
      return [name, typed(name, value, input?.default)]
    }),
  )
}

function typed(name: string, value: unknown, like: unknown): InputValues[string] {
  if (typeof value === 'object') throw badInput(name, 'must be text, a number, or true or false.')
  const text = String(value).trim()
  if (typeof like === 'number') {
    if (/^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) && isExact(text)) return Number(text)
    throw badInput(name, `must be a number such as ${like}, not ${quote(text)}.`)
  }
  if (typeof like !== 'boolean') return value as InputValues[string]
  if (text === 'true' || text === 'false') return text === 'true'
  throw badInput(name, `must be true or false, not ${quote(text)}.`)
}

function badInput(name: string, problem: string): Refusal {
  return new Refusal('INVALID_INPUT', `The input ${quote(name)} ${problem}`, { field: `inputs.${name}` })
}
