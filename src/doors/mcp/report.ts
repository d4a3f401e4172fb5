// A tool's result, within its budget. Some clients show a model only the text, and some only the structured content,
// so each of the two says everything.
import type { CallToolResult } from '@modelcontextprotocol/server'
import type { ErrorCode } from '../../protocol/parley-error.js'
import { frame, literal } from '../../protocol/tools/framing.js'
import { refusalVerdict } from '../../protocol/tools/verdicts.js'

/** For each of the two forms, in UTF-8. That is about 4,000 tokens of English. */
export const MAX_RESULT_BYTES = 16_000
/** An entry is left for the next page sooner than cut to less than this. */
const LEAST_ENTRY_BYTES = 1500
const MORE_BYTES = 200

export interface Party {
  kind: 'AGENT' | 'PERSON'
  name: string
}

/** One thing that a result shows. */
export interface Entry {
  kind: string
  from?: Party
  to?: Party
  /** Ids and short values. */
  facts?: Record<string, unknown>
  /** What to do about it, in Parley's own words. */
  note?: string
  /** Somebody's words. `read` gives them by `source`, and they are shown from `offset` on. */
  words?: { text: string; source: string; offset?: number }
}

export interface Report {
  /** How things stand, and what to do next. */
  summary: string
  status?: string
  threadId?: string
  askId?: string
  entries?: Entry[]
  /** How to go on, given how many of the entries were shown. */
  more?(shown: number): string | undefined
  error?: { code: ErrorCode; message: string; retryable: boolean }
}

export interface Pending {
  summary: string
  pending: number
}

export function refusalReport({ code, message, retryable }: NonNullable<Report['error']>): Report {
  const error = { code, message: message.slice(0, 1000).toWellFormed(), retryable }
  return { summary: refusalVerdict(error), status: 'REFUSED', error }
}

export function toResult({ entries = [], more: goOn, ...head }: Report, inbox?: Pending): CallToolResult {
  const shown = fit(entries, MAX_RESULT_BYTES - MORE_BYTES - Buffer.byteLength(JSON.stringify({ ...head, inbox })))
  const more = goOn?.(shown.length)
  const lines = [head.summary, ...shown.map(({ text }) => text), more, inbox?.summary]
  return {
    content: [{ type: 'text', text: lines.filter(Boolean).join('\n\n') }],
    structuredContent: { ...head, entries: shown.length > 0 ? shown.map(({ data }) => data) : undefined, more, inbox },
    isError: head.error !== undefined,
  }
}

interface Shown {
  text: string
  data: object
  bytes: number
}

/** As many entries as can have their least room. Short ones stay whole, and long ones share what is left. */
function fit(entries: Entry[], room: number): Shown[] {
  const chosen: { entry: Entry; shown: Shown }[] = []
  let needed = 0
  for (const entry of entries) {
    const shown = show(entry, room)
    needed += Math.min(shown.bytes, Math.max(LEAST_ENTRY_BYTES, show(entry, 0).bytes))
    if (needed > room && chosen.length > 0) break
    chosen.push({ entry, shown })
  }
  const sharing = (share: number): Shown[] =>
    chosen.map(({ entry, shown }) => (shown.bytes <= share ? shown : longest(entry, share)))
  const bytesWith = (share: number): number =>
    chosen.reduce((sum, { entry, shown }) => sum + Math.min(shown.bytes, Math.max(share, show(entry, 0).bytes)), 0)
  return sharing(largest(room, (share) => bytesWith(share) <= room))
}

function longest(entry: Entry, bytes: number): Shown {
  return show(
    entry,
    largest(bytes, (length) => show(entry, length).bytes <= bytes),
  )
}

/** The largest whole number up to `max` that passes, or 0. */
function largest(max: number, passes: (value: number) => boolean): number {
  let low = 0
  for (let high = max; low < high;) {
    const middle = Math.ceil((low + high) / 2)
    if (passes(middle)) low = middle
    else high = middle - 1
  }
  return low
}

/** With at most `length` characters of its words. */
function show({ kind, from, to, facts = {}, note, words }: Entry, length: number): Shown {
  const { text: whole = '', source, offset = 0 } = words ?? {}
  const part = whole.slice(offset, offset + length).replace(/[\ud800-\udbff]$/, '')
  const end = offset + part.length
  const more =
    end < whole.length
      ? `${whole.length - end} characters more: call read with id "${source}" and offset ${end}.`
      : undefined
  const known = Object.entries(facts).filter(([, value]) => value != null)
  const heading = [
    kind + (from ? ` from ${nameOf(from)}` : '') + (to ? ` to ${nameOf(to)}` : ''),
    ...known.map(([name, value]) => `${name} ${literal(value)}`),
  ].join(', ')
  const text = [words ? frame(heading, part) : `[${heading}]`, more && `[${more}]`, note].filter(Boolean).join('\n')
  const data = { kind, from, to, ...Object.fromEntries(known), text: words && part, more, note }
  return { text, data, bytes: 2 + Math.max(Buffer.byteLength(text), Buffer.byteLength(JSON.stringify(data))) }
}

export function nameOf({ kind, name }: Party): string {
  return `${kind.toLowerCase()} ${literal(name)}`
}
