// Parses one JSON value. JSON5 takes what Python and people write beyond JSON, and says where a mistake is.
import JSON5 from 'json5'

export interface Position {
  line: number
  column: number
}

/** `nulled` lists those of NaN, Infinity and -Infinity that it held. JSON cannot, so they have become null. */
export type Parsed = { value: unknown; nulled?: Set<number> } | { problem: string }

/** JSON5 would drop the backslash of an escape that JSON lacks, and so garble a path such as C:\docs. */
const ESCAPES = /\\["'\\/bfnrtu]|(\\)/g

export function syntaxProblem({ line, column }: Position, what: string): string {
  return `It is not valid JSON at line ${line}, column ${column}: ${what}.`
}

/** `start` is where the text begins in its file. */
export function parse(text: string, start: Position): Parsed {
  try {
    return { value: JSON.parse(text) }
  } catch {
    return parseSlowly(text.trimEnd().replace(/\r\n?/g, '\n'), start)
  }
}

function parseSlowly(text: string, start: Position): Parsed {
  const problemAt = (line: number, column: number, what: string): Parsed => ({
    problem: syntaxProblem({ line: start.line + line - 1, column: column + (line > 1 ? 0 : start.column - 1) }, what),
  })
  const nulled = new Set<number>()
  let value: unknown
  try {
    value = JSON5.parse(text, (_, item: unknown) => {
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
  return { value, nulled }
}
