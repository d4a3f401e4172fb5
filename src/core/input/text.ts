import { Refusal } from '../../base/errors.js'
import { foldCase } from '../../base/words.js'

/** Far past any limit on JSON, and far short of the stack's. */
const MAX_NESTING = 200

/** NUL and lone surrogates, which a database cannot keep, become U+FFFD. */
export function cleanText(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD')
}

const ATTEMPT_TOKEN = /(?<=parley_atp_\w{22}_)[\w-]{43}/g

/** Programs print their environment. The text keeps its length, by which a log's pieces are joined. */
export function hideAttemptTokens(text: string): string {
  return text.includes('parley_atp_') ? text.replace(ATTEMPT_TOKEN, '*'.repeat(43)) : text
}

/** A copy with every string cleaned, keys included, and roughly its size in bytes. */
export function cleanInput<T>(input: T): { value: T; size: number } {
  let size = 0
  function clean(value: unknown, depth: number): unknown {
    size += typeof value === 'string' ? value.length : 8
    if (typeof value === 'string') return hideAttemptTokens(cleanText(value))
    if (typeof value !== 'object' || value === null) return value
    if (depth > MAX_NESTING)
      throw new Refusal('TOO_LARGE', 'The input is nested too deeply. Flatten it, or send it as a string.')
    if (Array.isArray(value)) return value.map((item) => clean(item, depth + 1))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [clean(key, depth), clean(item, depth + 1)]))
  }
  const value = clean(input, 0) as T
  return { value, size }
}

/** What names are compared by: case, surrounding space and Unicode form make no difference. */
export function keyOf(name: string): string {
  return foldCase(cleanText(name).normalize('NFKC').trim()).normalize('NFKC')
}

const TITLE_LENGTH = 80
/** Made when first needed, since that takes 15 ms. */
let graphemes: Intl.Segmenter | undefined

/** The first line that has anything on it, shortened between characters. */
export function titleOf(content: string): string {
  const line = (/\S[^\r\n]{0,1000}/.exec(content)?.[0] ?? '').trimEnd()
  if (line.length <= TITLE_LENGTH) return line
  graphemes ??= new Intl.Segmenter()
  const end = graphemes.segment(line).containing(TITLE_LENGTH - 1)?.index
  return `${line.slice(0, end).trimEnd()}…`
}

/** Reads a column that holds a JSON list. */
export function listOf<T = string>(json: string | null): T[] {
  return json === null ? [] : (JSON.parse(json) as T[])
}
