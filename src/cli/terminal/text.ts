/* eslint-disable no-control-regex -- Control characters are what this file looks for. */
import { createRequire } from 'node:module'

const CSI = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]/
/** OSC, DCS and their like. One that is never ended loses only its start, so that it cannot hide what follows. */
const STRING = /(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\n\x90-\x9f]*(?:\x07|\x1b\\|\x9c)/
const ESCAPE = /\x1b[ -/]*[0-~]/
/** All controls but tab, line feed and carriage return, and the characters that reorder a line. */
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/
const UNSAFE = new RegExp([CSI, STRING, ESCAPE, CONTROL].map(({ source }) => source).join('|'), 'g')

/** Text that cannot steer a terminal. A carriage return of its own would overwrite its line, so it ends it. */
export function inert(text: string): string {
  return text.replace(UNSAFE, '').replace(/\r(?!\n)/g, '\n')
}

export function oneLine(text: string): string {
  return inert(text).replace(/\s+/g, ' ').trim()
}

/** JSON that keeps every character, and has none that a terminal acts on. */
export function inertJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    new RegExp(CONTROL, 'g'),
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

const NARROW = /^[\x20-\x7e\xa0-\xac\xae-\u02ff→…█░]*$/
let measure: ((text: string) => number) | undefined

/** In columns. The library takes as long to load as all the rest of a command, so it waits until it is needed. */
export function widthOf(text: string): number {
  if (NARROW.test(text)) return text.length
  measure ??= (createRequire(import.meta.url)('string-width') as typeof import('string-width')).default
  return measure(text)
}

/** Cuts a line between characters, so that it takes at most `columns`. */
export function shorten(line: string, columns: number): string {
  const start = line.slice(0, columns * 16)
  if (start === line && widthOf(line) <= columns) return line
  let kept = ''
  let used = 1
  for (const { segment } of new Intl.Segmenter().segment(start)) {
    if ((used += widthOf(segment)) > columns) break
    kept += segment
  }
  return `${kept.trimEnd()}…`
}

export function padded(text: string, columns: number): string {
  return text + ' '.repeat(Math.max(0, columns - widthOf(text)))
}

/** In its largest unit, such as "45 s" or "3 h". */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000))
  if (seconds < 120) return `${seconds} s`
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`
}

/** Such as "3 min ago" or "in 2 h". */
export function relative(time: string): string {
  const ahead = Date.parse(time) - Date.now()
  return ahead > 0 ? `in ${duration(ahead)}` : `${duration(-ahead)} ago`
}
