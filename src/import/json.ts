// Parses one JSON value. JSON5 takes what Python and people write beyond JSON, and says where a mistake is.
import JSON5 from 'json5'
import { inexactNumbers, numberAt } from '../protocol/numbers.js'
import { note, type Place } from './entries.js'

export interface Position {
  line: number
  column: number
}

interface Read {
  value: unknown
  /** Names the first number that has become text, since as a number it would have changed. */
  quoted?: string
}

/** `nulled` lists those of NaN, Infinity and -Infinity that it held. JSON cannot, so they have become null. */
export type Parsed = (Read & { nulled?: Set<number> }) | { problem: string }

/** JSON5 would drop the backslash of an escape that JSON lacks, and so garble a path such as C:\docs. */
const ESCAPES = /\\["'\\/bfnrtu]|(\\)/g

export function syntaxProblem({ line, column }: Position, what: string): string {
  return `It is not valid JSON at line ${line}, column ${column}: ${what}.`
}

/** `start` is where the text begins in its file. */
export function parse(text: string, start: Position): Parsed {
  try {
    return parseStrictly(text)
  } catch {
    return parseSlowly(text.trimEnd().replace(/\r\n?/g, '\n'), start)
  }
}

/** Throws what JSON.parse does. */
export function parseStrictly(text: string): Read {
  const value: unknown = JSON.parse(text)
  const { json, quoted } = quoteInexact(text)
  return quoted ? { value: JSON.parse(json), quoted } : { value }
}

function quoteInexact(text: string): { json: string; quoted?: string } {
  let [json, end] = ['', 0]
  let quoted: string | undefined
  for (const number of inexactNumbers(text)) {
    quoted ??= numberAt(number)
    json += `${text.slice(end, number.index)}"${number.text}"`
    end = number.index + number.text.length
  }
  return { json: json + text.slice(end), quoted }
}

const KEPT_AS_TEXT = 'does not fit a 64-bit float, so it and any like it are kept as text.'

/** Once for a file, which may have such a number on every line. */
export function noteQuoted({ file, at }: Place, { quoted }: Read): void {
  if (quoted && !file.notes.some((text) => text.endsWith(KEPT_AS_TEXT))) note(file, `${quoted} (${at}) ${KEPT_AS_TEXT}`)
}

function parseSlowly(text: string, start: Position): Parsed {
  const problemAt = (line: number, column: number, what: string): Parsed => ({
    problem: syntaxProblem({ line: start.line + line - 1, column: column + (line > 1 ? 0 : start.column - 1) }, what),
  })
  const nulled = new Set<number>()
  const { json, quoted } = quoteInexact(text)
  let value: unknown
  try {
    // A mistake is looked for in the text as it was written.
    if (quoted) JSON5.parse(text)
    value = JSON5.parse(json, (_, item: unknown) => {
      if (typeof item !== 'number' || Number.isFinite(item)) return item
      nulled.add(item)
      return null
    })
  } catch (error) {
    if (!(error instanceof SyntaxError)) return { problem: 'It is nested too deeply.' }
    const { message, lineNumber, columnNumber } = error as SyntaxError & { lineNumber: number; columnNumber: number }
    // A line's end counts as column 0 of the next.
    if (columnNumber === 0)
      return problemAt(lineNumber - 1, text.split('\n')[lineNumber - 2]!.length + 1, 'the line ends inside a string')
    const what = message.replace(/^JSON5: |\\(?=["']')| at \d+:\d+$/g, '')
    return problemAt(
      lineNumber,
      columnNumber,
      what.replace('invalid end of input', 'it is cut off, or lacks a bracket'),
    )
  }
  for (const { 1: stray, index } of text.matchAll(ESCAPES)) {
    if (!stray) continue
    const lines = text.slice(0, index + 1).split('\n')
    return problemAt(lines.length, lines.at(-1)!.length, 'a backslash must be written twice')
  }
  return { value, nulled, quoted }
}
