// Parley's own exports and archives, whose lines are records already.
import { FORMAT_VERSION, type ParleyRecord } from '../protocol/records.js'
import { BadFile, type Entry, type Place } from './entries.js'
import { Fields, fold, isObject } from './fields.js'
import { isoOf } from './times.js'

const KEY = /^[a-z][a-zA-Z0-9]*$/
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/
const KEYWORD = /^[A-Z]+(_[A-Z]+)*$/
const ENUMS = new Set(['kind', 'role', 'status', 'type', 'priority', 'decision'])
const REFERENCES = new Set([
  'thread',
  'message',
  'ask',
  'stage',
  'outerThread',
  'follows',
  'causedBy',
  'broadcast',
  'consultation',
])

export function isParleyRecord(value: Fields): boolean {
  return typeof value.get('record') === 'string'
}

/** Follows one file, which may hold several exports end to end, from each header to its last line. */
export class Exports {
  private open: { at: string; count: number } | undefined;

  *read(line: Fields, place: Place): Generator<Entry, void> {
    const record = tidy(line) as unknown as ParleyRecord
    if (record.record === 'header') {
      yield* this.end(place)
      record.version = line.number('version') ?? record.version
      if (record.version > FORMAT_VERSION)
        throw new BadFile(
          `It is an export of version ${record.version}, and this Parley reads up to ${FORMAT_VERSION}. Upgrade Parley.`,
        )
      this.open = { at: place.at, count: 0 }
    } else if (record.record === 'end') {
      const lost = this.open ? record.count - this.open.count : 0
      this.open = undefined
      if (lost > 0)
        yield { ...place, reason: `The export had ${record.count} records, and ${lost} could not be found.` }
      return
    } else if (this.open) this.open.count++
    yield { ...place, record, implied: record.record === 'header' }
  }

  /** A line that cannot be read is reported by itself, and so is not also missing. */
  passOver(): void {
    if (this.open) this.open.count++
  }

  *end(place: Place): Generator<Entry, void> {
    if (!this.open) return
    const { at, count } = this.open
    this.open = undefined
    yield { ...place, reason: `The export that begins at ${at} is cut off after ${count} lines. Export it again.` }
  }
}

/** Undoes what an editor or a script may have done to keys, keywords and times. */
function tidy(line: Fields): Record<string, unknown> {
  const record: Record<string, unknown> = {}
  for (const [given, value] of Object.entries(line.raw)) {
    const key = KEY.test(given) ? given : camelCase(given)
    record[key] = value
    if (/^at$|At$/.test(key) && value !== null && !(typeof value === 'string' && TIME.test(value))) {
      const time = line.time(given)
      record[key] = time === undefined ? null : isoOf(time)
    } else if (typeof value === 'string' && key === 'record') record[key] = fold(value)
    else if (typeof value === 'string' && ENUMS.has(key) && !KEYWORD.test(value))
      record[key] = fold(value).toUpperCase()
    else if (isObject(value) && REFERENCES.has(key)) record[key] = tidy(new Fields(value))
  }
  return record
}

function camelCase(key: string): string {
  const words = key
    .trim()
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
  return words.replace(/[\s_-]+(.?)/g, (_, letter: string) => letter.toUpperCase())
}
