// Checks on the shape of input, which need no stored state and so run before the write lock is taken.
import { invalidField, quote, Refusal } from '../../base/errors.js'
import type { Limits } from './limits.js'
import { keyOf } from './text.js'

/** Null means the same as absent, unless a field says otherwise. */
export type Maybe<T> = T | null | undefined

const MAX_NAME_LENGTH = 200
const MAX_LINE_LENGTH = 4096
export const MAX_SECONDS = 10 * 366 * 86_400
export const MAX_COUNT = 1_000_000

export function checkContent(limits: Limits, field: string, text: Maybe<string>): void {
  if (text != null) checkBytes(field, text, limits.maxContentBytes, 'Shorten it, or send it as an attachment.')
}

function checkBytes(field: string, text: string, max: number, advice: string): void {
  const bytes = Buffer.byteLength(text)
  if (bytes > max)
    throw new Refusal('TOO_LARGE', `${field} is ${bytes} bytes, and the limit is ${max}. ${advice}`, { field })
}

/** The JSON text to store. */
export function checkJson(
  limits: Limits,
  field: string,
  value: unknown,
  maxBytes = limits.maxMetadataBytes,
): string | null {
  if (value == null) return null
  if (deeperThan(value, limits.maxMetadataDepth)) {
    throw new Refusal('TOO_LARGE', `${field} is nested more than ${limits.maxMetadataDepth} deep. Flatten it.`, {
      field,
    })
  }
  const json = JSON.stringify(value)
  checkBytes(field, json, maxBytes, 'Move the bulk into the content or an attachment.')
  return json
}

export function deeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false
  return depth === 0 || Object.values(value).some((item) => deeperThan(item, depth - 1))
}

/** The name without its surrounding space. */
export function checkName(field: string, name: string): string {
  const trimmed = name.trim()
  if (keyOf(trimmed) === '') throw invalidField(field, 'is empty. Give it some text.')
  if (trimmed.length > MAX_NAME_LENGTH)
    throw invalidField(field, `is longer than ${MAX_NAME_LENGTH} characters. Shorten it.`)
  if (/\p{Cc}/u.test(trimmed))
    throw invalidField(field, `${quote(trimmed)} has a control character. Keep it to one line of plain text.`)
  return trimmed
}

export function checkNames(limits: Limits, field: string, names: Maybe<readonly string[]>): string[] {
  return checkList(limits, field, names).map((name, i) => checkName(`${field}[${i}]`, name))
}

export function checkList<T>(limits: Limits, field: string, list: Maybe<readonly T[]>): readonly T[] {
  if (list && list.length > limits.maxBatchSize) {
    throw new Refusal(
      'TOO_LARGE',
      `${field} has ${list.length} entries, and the limit is ${limits.maxBatchSize}. Send fewer at a time.`,
      { field },
    )
  }
  return list ?? []
}

export function checkFilledList<T>(limits: Limits, field: string, list: readonly T[]): readonly T[] {
  if (list.length === 0) throw invalidField(field, 'is empty. Give at least one.')
  return checkList(limits, field, list)
}

/** A list of short texts, such as choices, sources or paths. */
export function checkLines(limits: Limits, field: string, lines: Maybe<readonly string[]>): readonly string[] {
  const list = checkList(limits, field, lines)
  list.forEach((line, i) => checkBytes(`${field}[${i}]`, line, MAX_LINE_LENGTH, 'Shorten it.'))
  return list
}

export function checkRange(field: string, value: Maybe<number>, min: number, max: number): void {
  if (value != null && !(value >= min && value <= max))
    throw invalidField(field, `must be from ${min} to ${max}, not ${value}.`, { min, max })
}

/** A length of time that has to pass. */
export function checkDuration(field: string, seconds: Maybe<number>): void {
  checkRange(field, seconds, 0.001, MAX_SECONDS)
}

/** A length of time for which 0 means at once. */
export function checkDelay(field: string, seconds: Maybe<number>): void {
  checkRange(field, seconds, 0, MAX_SECONDS)
}

/** Says which entry of a list a refusal is about. */
export async function atEntry<T>(field: string, index: number, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    if (error instanceof Refusal) error.message = `${field}[${index}]: ${error.message}`
    throw error
  }
}
