// Finds where each JSON value begins and ends, so that a file of any length is parsed one value at a time. They may
// be one to a line, pretty-printed, run together, or the items of an array.
import { BadFile } from './entries.js'
import { parse, syntaxProblem, type Parsed, type Position } from './json.js'

export type Found = Parsed & {
  line: number
  /** Its place in the outermost array. */
  index?: number
  /** It begins as an object does. */
  opens?: boolean
}

const MAX_VALUE_LENGTH = 256 * 1024 * 1024
const [LF, CR, SPACE, NO_BREAK_SPACE, BYTE_ORDER_MARK] = [0x0a, 0x0d, 0x20, 0xa0, 0xfeff]
const [QUOTE, APOSTROPHE, BACKSLASH, SLASH, STAR, HASH, BACKTICK] = [0x22, 0x27, 0x5c, 0x2f, 0x2a, 0x23, 0x60]
const [COMMA, COLON, LIST, LIST_END, OBJECT, OBJECT_END] = [0x2c, 0x3a, 0x5b, 0x5d, 0x7b, 0x7d]

interface Current extends Position {
  /** Its first character. */
  first: number
  /** Its text from earlier pieces. */
  text: string
  depth: number
  /** Its brackets have closed. It is held until what follows shows that they did not close too early. */
  closed: boolean
}

/**
 * After a mistake, nothing is read until a line begins with "{" no further right than the broken value did. So one
 * mistake is one problem, and in JSON Lines it costs only its line.
 */
export class JsonValues {
  line = 1
  column = 0
  private previous = 0
  /** The last character that was neither space nor comment, and its line. */
  private mark = 0
  private markLine = 0
  /** The quote of the string that is being read, or STAR or SLASH in the two kinds of comment. */
  private inside = 0
  private current: Current | undefined
  private broken: { found: Found & { problem: string }; column: number } | undefined
  /** The outermost array, whose items are given one by one. */
  private list: { index: number; damaged: boolean } | undefined
  private found: Found[] = []

  push(text: string): Found[] {
    let start = 0
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i)
      if (!this.isSyntax(code)) continue
      if (this.current && this.ends(this.current, code)) this.finish(this.current, text.slice(start, i), code)
      if (!this.current) {
        start = i
        this.begin(code)
      }
      const { current } = this
      if (current && (code === OBJECT || code === LIST)) current.depth++
      else if (current?.depth && (code === OBJECT_END || code === LIST_END) && --current.depth === 0) {
        keep(current, text.slice(start, i + 1))
        current.closed = true
      }
      this.mark = code
      this.markLine = this.line
    }
    if (this.current) keep(this.current, text.slice(start))
    return this.found.splice(0)
  }

  end(): Found[] {
    if (this.current) this.finish(this.current, '')
    if (this.broken && this.list) this.broken.found.problem += ' Nothing after it was read.'
    if (this.broken) this.found.push(this.broken.found)
    else if (this.list?.damaged === false)
      this.found.push({ line: this.markLine, problem: 'The file is cut off: its list never ends.' })
    return this.found.splice(0)
  }

  /** Moves past one character. False for space, and within strings and comments. */
  private isSyntax(code: number): boolean {
    const { previous, inside } = this
    this.previous = code === BACKSLASH && previous === BACKSLASH ? 0 : code
    this.column++
    if (code === LF || code === CR) {
      if (code === CR || previous !== CR) this.line++
      if (inside !== STAR) this.inside = 0
      this.column = 0
    } else if (inside === STAR) {
      if (code === SLASH && previous === STAR) this.inside = this.previous = 0
    } else if (inside) {
      if (code === inside && inside !== SLASH && previous !== BACKSLASH) this.inside = 0
    } else if (previous === SLASH && (code === SLASH || (code === STAR && !this.broken))) this.inside = code
    // A heading, or the fence of the code block that the text was copied from.
    else if ((code === HASH || code === BACKTICK) && this.column === 1) this.inside = SLASH
    else if (code > SPACE && code !== SLASH && code !== NO_BREAK_SPACE && code !== BYTE_ORDER_MARK) {
      if (code === QUOTE || code === APOSTROPHE) this.inside = code
      return true
    }
    return false
  }

  private beginsLineBy(column: number): boolean {
    return this.markLine < this.line && this.column <= column
  }

  /** Whether this character is no part of the current value. */
  private ends({ closed, depth, column }: Current, code: number): boolean {
    if (closed) return code !== COMMA
    if (depth === 0) return this.markLine < this.line || (!!this.list && (code === COMMA || code === LIST_END))
    const mayFollow = this.mark === COLON || this.mark === COMMA || this.mark === LIST
    return code === OBJECT && !mayFollow && this.beginsLineBy(column)
  }

  private begin(code: number): void {
    if (this.broken) {
      if (code !== OBJECT || !this.beginsLineBy(this.broken.column)) return
      this.found.push(this.broken.found)
      this.broken = undefined
    }
    if (code === LIST && this.mark === 0) this.list = { index: 0, damaged: false }
    else if (code === LIST_END && this.list) this.list = undefined
    else if (code !== COMMA)
      this.current = { line: this.line, column: this.column, first: code, text: '', depth: 0, closed: false }
  }

  /** `next` is the character that follows the value. */
  private finish(current: Current, rest: string, next?: number): void {
    keep(current, rest)
    this.current = undefined
    const parsed = parse(current.text, current)
    if ('value' in parsed && next !== undefined && current.closed && !this.mayComeNext(current, next))
      return this.give(current, { problem: syntaxProblem(this, 'more follows its closing bracket') })
    if ('value' in parsed || current.closed || !this.giveLastLine(current)) this.give(current, parsed)
  }

  private mayComeNext({ column }: Current, code: number): boolean {
    if (code === OBJECT || code === LIST || this.beginsLineBy(column)) return true
    return !!this.list && (code === LIST_END || (this.mark === COMMA && this.markLine === this.line))
  }

  /** A line that is cut off just where an object may follow has taken in the next, which is a value of its own. */
  private giveLastLine(current: Current): boolean {
    const text = current.text.trimEnd()
    const at = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1
    const last = { ...current, line: this.markLine, column: 1 }
    const parsed = at > 0 && text[at] === '{' && parse(text.slice(at), last)
    if (!parsed || 'problem' in parsed) return false
    this.give(current, parse(text.slice(0, at), current))
    this.give(last, parsed)
    return true
  }

  private give({ line, column, first }: Current, parsed: Parsed): void {
    if (this.broken) this.found.push(this.broken.found)
    this.broken = undefined
    const place = { line, index: this.list && this.list.index++, opens: first === OBJECT }
    if ('value' in parsed) return void this.found.push({ ...place, ...parsed })
    this.broken = { found: { ...place, ...parsed }, column }
    if (this.list) this.list.damaged = true
  }
}

function keep(current: Current, text: string): void {
  if (current.closed) return
  if (current.text.length + text.length > MAX_VALUE_LENGTH)
    throw new BadFile(`The value at line ${current.line} is over 256 MiB. Split it into several.`)
  current.text += text
}
