// Values out of other programs' records, however they are spelled.
import { NOT_TEXT } from '../protocol/text.js'
import { BadRecord } from './entries.js'
import { BadTime, microsecondsOf } from './times.js'

const folds = new Map<string, string>()

/** What keys and keywords are compared by: their letters and digits, in any case and width. */
export function fold(word: string): string {
  let folded = folds.get(word)
  if (folded !== undefined) return folded
  folded = word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
  if (folds.size < 1000 && word.length < 100) folds.set(word, folded)
  return folded
}

export function shown(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object'
  return JSON.stringify(typeof value === 'string' && value.length > 60 ? `${value.slice(0, 60)}…` : value)
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** One of `words`, or undefined. */
export function wordAmong<Word extends string>(words: readonly Word[], text: string): Word | undefined {
  const folded = fold(text)
  return words.find((word) => fold(word) === folded)
}

/** Each method that finds something of the wrong kind throws a BadRecord that names it. Null counts as absent. */
export class Fields {
  private readonly values = new Map<string, unknown>()

  constructor(readonly raw: Record<string, unknown>) {
    for (const key in raw) if (raw[key] != null) this.values.set(fold(key), raw[key])
  }

  static of(value: unknown): Fields {
    if (isObject(value)) return new Fields(value)
    throw new BadRecord(`It is ${shown(value)}, where an object belongs.`)
  }

  get(key: string): unknown {
    return this.values.get(fold(key))
  }

  has(...keys: string[]): boolean {
    return keys.some((key) => this.get(key) !== undefined)
  }

  /** Empty if there is none. */
  object(key: string): Fields {
    const value = this.get(key)
    return new Fields(isObject(value) ? value : {})
  }

  list(key: string): unknown[] | undefined {
    const value = this.get(key)
    if (value === undefined || Array.isArray(value)) return value
    throw new BadRecord(`${key} is ${shown(value)}, where a list belongs.`)
  }

  /** Unchanged. Anything else that stands in its place is given as JSON. */
  text(key: string): string | undefined {
    const value = this.get(key)
    if (value instanceof Uint8Array) throw new BadRecord(`${key} ${NOT_TEXT}`)
    return value === undefined ? undefined : textOf(value)
  }

  /** A list of texts, or one text that stands for it. */
  texts(key: string): string[] {
    return [this.get(key)].flat().flatMap((item) => (item == null || item === '' ? [] : [textOf(item)]))
  }

  /** A name, id or keyword, without the space around it. */
  label(key: string): string | undefined {
    const value = this.get(key)
    if (typeof value === 'object' && !(value instanceof Uint8Array))
      throw new BadRecord(`${key} is ${shown(value)}, where text belongs.`)
    return this.text(key)?.trim() || undefined
  }

  word<Word extends string>(key: string, words: readonly Word[]): Word | undefined {
    const value = this.get(key)
    return typeof value === 'string' ? wordAmong(words, value) : undefined
  }

  /** Undefined for what is not a number, such as "n/a". */
  number(key: string): number | undefined {
    const value = this.get(key)
    const number = typeof value === 'string' && value.trim() ? Number(value.replace(/^\s*0,/, '0.')) : value
    return typeof number === 'number' && Number.isFinite(number) ? number : undefined
  }

  flag(key: string): boolean {
    return ['true', 'yes', '1'].includes(fold(this.text(key) ?? ''))
  }

  /** In microseconds. */
  time(key: string): number | undefined {
    const value = this.get(key)
    try {
      return value === undefined || value === '' ? undefined : microsecondsOf(value)
    } catch (error) {
      throw error instanceof BadTime ? new BadRecord(`${key} ${shown(value)} ${error.message}`) : error
    }
  }

  /** All but these, under their own keys. */
  besides(...keys: string[]): Record<string, unknown> {
    const known = keys.map(fold)
    return Object.fromEntries(Object.entries(this.raw).filter(([key]) => !known.includes(fold(key))))
  }
}

export function missing(key: string): never {
  throw new BadRecord(`It has no ${key}.`)
}

export function jsonOf(value: unknown): string {
  try {
    return JSON.stringify(value)
  } catch {
    throw new BadRecord('It is nested too deeply.')
  }
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : jsonOf(value)
}

/** Undefined if it would be empty. */
export function metadataOf(values: Record<string, unknown>): object | undefined {
  return Object.values(values).some((value) => value !== undefined) ? values : undefined
}
