// Finds the JSON values in a text of any length: one to a line, pretty-printed, run together, or listed in an array.
import { UNDECODED } from './encoding.js'

type Outcome = { value: unknown } | { problem: string }

export type Found = Outcome & {
  line: number
  /** Its place in the outermost array. */
  index?: number
  /** It begins as an object does. */
  opens?: boolean
}

const MAX_VALUE_LENGTH = 256 * 1024 * 1024
const [LF, CR, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = [0x0a, 0x0d, 0x20, 0x22, 0x2c, 0x3a, 0x5c]
const [LIST, LIST_END, OBJECT, OBJECT_END] = [0x5b, 0x5d, 0x7b, 0x7d]
const [NO_BREAK_SPACE, BYTE_ORDER_MARK] = [0xa0, 0xfeff]

/** A comment, or the fence of a code block that the text was copied from. */
const ASIDE = /^(\/\/|\/\*.*\*\/\s*$|#|```)/
/** A string, or else what Python and people write that JSON does not allow. */
const SLIPS = /("[^"\\]*(?:\\.[^"\\]*)*")|(NaN|-?Infinity)|,(?=\s*[\]}])|\/\/.*|\u00a0/g

function parse(text: string): Outcome {
  try {
    return { value: JSON.parse(text) }
  } catch (error) {
    if (text.includes(UNDECODED))
      return { problem: 'It is not in UTF-8, UTF-16 or Windows-1252. Save the file as UTF-8.' }
    try {
      const mend = (_: string, string?: string, number?: string): string =>
        string?.replaceAll('\t', '\\t') ?? (number ? 'null' : ' ')
      return { value: JSON.parse(text.replace(SLIPS, mend)) }
    } catch {
      return { problem: `It is not valid JSON: ${(error as Error).message.replace(/\s+/g, ' ')}.` }
    }
  }
}

interface Open {
  line: number
  column: number
  opens: boolean
  /** Its text from earlier pieces. */
  text: string
  length: number
  /** The brackets that are still to be closed. Empty for a value that began with none. */
  brackets: number[]
  /** A line ended inside one of its strings. */
  torn: boolean
}

/** Holds one value at a time. A broken value costs only itself: the next one is found by where its line begins. */
export class JsonValues {
  private line = 1
  private column = 0
  private previous = 0
  /** The last character that was not space, and its line. */
  private mark = 0
  private markLine = 0
  private inString = false
  private escaped = false
  private open: Open | undefined
  /** The outermost array, whose items are given one by one. */
  private list: { index: number } | undefined
  private oneToALine = false
  private found: Found[] = []

  push(text: string): Found[] {
    let start = 0
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i)
      if (code === LF || code === CR) {
        if (this.open?.brackets.length === 0) this.close(text.slice(start, i))
        else if (this.open && this.inString) this.open.torn = true
        this.inString = this.escaped = false
        if (code === CR || (i > 0 ? text.charCodeAt(i - 1) : this.previous) !== CR) this.line++
        this.column = 0
        continue
      }
      this.column++
      if (this.inString) {
        if (this.escaped) this.escaped = false
        else if (code === BACKSLASH) this.escaped = true
        else if (code === QUOTE) this.inString = false
        continue
      }
      if (code <= SPACE || code === NO_BREAK_SPACE || code === BYTE_ORDER_MARK) continue
      if (this.open && code === OBJECT && this.beginsAnother(this.open)) this.abandon(this.open, text.slice(start, i))
      if (this.list && this.open?.brackets.length === 0 && (code === COMMA || code === LIST_END))
        this.close(text.slice(start, i))
      if (!this.open) {
        start = i
        this.begin(code)
      } else if (this.open.brackets.length > 0) {
        if (code === OBJECT || code === LIST) this.open.brackets.push(code)
        else if (code === OBJECT_END || code === LIST_END) this.open.brackets.pop()
        if (this.open.brackets.length === 0) this.close(text.slice(start, i + 1))
      }
      this.inString = code === QUOTE
      this.mark = code
      this.markLine = this.line
    }
    if (text) this.previous = text.charCodeAt(text.length - 1)
    if (this.open) this.keep(this.open, text.slice(start))
    return this.found.splice(0)
  }

  end(): Found[] {
    if (this.open?.brackets.length) this.abandon(this.open, '')
    else if (this.open) this.close('')
    else if (this.list) this.found.push({ line: this.markLine, problem: 'The file is cut off: its list never ends.' })
    return this.found.splice(0)
  }

  private begin(code: number): void {
    if (code === COMMA) return
    if (code === LIST && !this.list) this.list = { index: 0 }
    else if (code === LIST_END && this.list) this.list = undefined
    else {
      const brackets = code === OBJECT || code === LIST ? [code] : []
      const { line, column } = this
      this.open = { line, column, opens: code === OBJECT, text: '', length: 0, brackets, torn: false }
    }
  }

  /** Whether an object that opens here is the next value, and no part of the open one. */
  private beginsAnother({ column, brackets, torn }: Open): boolean {
    if (this.markLine === this.line || this.column > column) return false
    const fits = this.mark === COLON || (brackets.at(-1) === LIST && (this.mark === LIST || this.mark === COMMA))
    return torn || !fits || (this.oneToALine && !this.list)
  }

  private keep(open: Open, text: string): void {
    open.length += text.length
    open.text = open.length > MAX_VALUE_LENGTH ? '' : open.text + text
    if (open.brackets.length > 10_000) open.brackets.length = 10_000
  }

  private close(rest: string): void {
    const open = this.open!
    this.keep(open, rest)
    this.open = undefined
    if (ASIDE.test(open.text)) return
    this.oneToALine = open.line === this.line
    const tooLong = open.length > MAX_VALUE_LENGTH
    this.give(open, tooLong ? { problem: 'It is over 256 MiB. Split it into several.' } : parse(open.text))
  }

  private abandon(open: Open, rest: string): void {
    this.open = undefined
    const text = (open.text + rest).trimEnd()
    // A first line that is cut off just where an object may follow has taken in the second.
    const second = /^[^\r\n]*[\r\n]+(\{[^\r\n]*)$/.exec(text)?.[1]
    const swallowed = second === undefined ? undefined : parse(second)
    const saved = swallowed && 'value' in swallowed
    const lines = this.markLine > open.line && !saved ? ` It runs to line ${this.markLine}.` : ''
    const undecoded = text.slice(0, -1).includes(UNDECODED)
    this.give(open, undecoded ? parse(UNDECODED) : { problem: `It is cut off, or lacks a quote or bracket.${lines}` })
    if (saved) this.give({ ...open, line: this.markLine }, swallowed)
  }

  private give({ line, opens }: Open, outcome: Outcome): void {
    this.found.push({ line, index: this.list && this.list.index++, opens, ...outcome })
  }
}
