import { createRequire } from 'node:module'
import { inert } from '../../protocol/inert.js'

export function oneLine(text: string): string {
  return inert(text).replace(/\s+/g, ' ').trim()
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
