import { numberAt } from '../../protocol/numbers.js'
import { ParleyError } from './errors.js'

/** As JSON.stringify, but NaN and Infinity are refused, where it would write null. */
export function exactJson(whole: object): string {
  const json = JSON.stringify(whole)
  if (!/[:,[]null/.test(json)) return json
  const paths = new Map<unknown, (string | number)[]>()
  return JSON.stringify(whole, function (this: unknown, key, value: unknown) {
    const above = paths.get(this)
    const path = above ? [...above, Array.isArray(this) ? Number(key) : key] : []
    if (typeof value === 'object') paths.set(value, path)
    if (typeof value !== 'number' || Number.isFinite(value)) return value
    const number = numberAt({ text: String(value), path })
    throw new ParleyError('INVALID_INPUT', `${number} cannot be written as JSON. Send null or a string in its place.`)
  })
}
