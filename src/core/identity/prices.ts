// A workspace's own price list.
import { invalidField, quote } from '../../base/errors.js'
import type { Workspace } from '../../store/models.js'
import { checkList, checkName, checkRange, MAX_COUNT, type Maybe } from '../input/checks.js'
import type { Limits } from '../input/limits.js'
import { keyOf, listOf } from '../input/text.js'

/** Dollars for a million tokens. */
export interface Price {
  model: string
  input: number
  cached?: Maybe<number>
  output: number
}

export function pricesOf(workspace: Pick<Workspace, 'prices'>): Price[] {
  return listOf<Price>(workspace.prices)
}

export function checkPrices(limits: Limits, prices: readonly Price[]): Price[] {
  const byModel = new Map<string, Price>()
  for (const [i, price] of checkList(limits, 'prices', prices).entries()) {
    const model = checkName(`prices[${i}].model`, price.model)
    for (const part of ['input', 'cached', 'output'] as const)
      checkRange(`prices[${i}].${part}`, price[part], 0, MAX_COUNT)
    if (byModel.has(keyOf(model)))
      throw invalidField(`prices[${i}].model`, `${quote(model)} is listed twice. Give it one price.`)
    byModel.set(keyOf(model), { model, input: price.input, cached: price.cached ?? undefined, output: price.output })
  }
  return [...byModel.values()]
}
