// Parley holds a JSON number as a 64-bit float. This finds the numbers in a text that would change on the way.

export type Path = readonly (string | number)[]

export interface InexactNumber {
  /** As it was written. */
  text: string
  index: number
  /** Good until the next one is asked for. */
  path: Path
}

/** A float holds any 15 digits, unless the exponent has three of its own. */
const SUSPECT = /[\d.]{16}|e[+-]?\d{3}|0x/i
const MAY_HOLD_SUSPECT = /[\s:,[/][+-]?(?:[\d.]{16}|[\d.]{1,15}e[+-]?\d{3}|0x)/i
/** Up to this length, a search of the whole text is quicker than jumping over its strings. */
const SHORT = 4096
const DECIMAL = /^[+-]?(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i
/** C and jq print a float with this many digits, so that 0.1 is 0.10000000000000001. */
const FLOAT_DIGITS = 17
const SHOWN_STEPS = 12

/** Whether a number comes back with the same value, though perhaps spelled otherwise, as 1.0 is 1 and -0 is 0. */
export function isExact(text: string): boolean {
  if (!SUSPECT.test(text)) return true
  if (/^[+-]?0x/i.test(text)) return Number.isSafeInteger(Number(text.replace(/^[+-]/, '')))
  const number = Number(text)
  if (String(number) === text) return true
  if (!Number.isFinite(number)) return false
  const given = valueOf(text)
  if (given === valueOf(String(number))) return true
  const digits = given.indexOf('e')
  return /[.e]/i.test(text) && digits <= FLOAT_DIGITS && given === valueOf(number.toPrecision(digits))
}

/** One spelling for each magnitude: its digits, with no zero at either end, and its exponent. */
function valueOf(text: string): string {
  const [, whole = '', fraction = '', exponent = '0'] = DECIMAL.exec(text) ?? []
  const digits = whole + fraction
  const start = digits.search(/[1-9]/)
  if (start < 0) return '0'
  let end = digits.length
  while (digits[end - 1] === '0') end--
  return `${digits.slice(start, end)}e${Number(exponent) + whole.length - start}`
}

/** In JSON or JSON5. It jumps over strings, so a long message costs next to nothing. Broken JSON does it no harm. */
export function* inexactNumbers(json: string): Generator<InexactNumber, void> {
  if (json.length < SHORT && !MAY_HOLD_SUSPECT.test(` ${json}`)) return
  const token = /["'{}[\],:]|\/[/*]|[^\s"'{}[\],:/]+/g
  /** An index for each list, and for each object the key as it was written. */
  const steps: (string | number)[] = []
  let [from, to] = [0, 0]
  for (let match; (match = token.exec(json));) {
    const { 0: text, index } = match
    const last = steps.length - 1
    if (text === '{' || text === '[') steps.push(text === '[' ? 0 : '')
    else if (text === '}' || text === ']') steps.pop()
    else if (text === ',') {
      if (typeof steps[last] === 'number') steps[last]++
    } else if (text === ':') {
      if (last >= 0) steps[last] = keyOf(json.slice(from, to))
    } else if (text === '//' || text === '/*') {
      const end = text === '//' ? /[\n\r]|$/g : /\*\/|$/g
      end.lastIndex = token.lastIndex
      token.lastIndex = end.test(json) ? end.lastIndex : json.length
    } else {
      if (text === '"' || text === "'") token.lastIndex = endOfString(json, index)
      else if (/^[+-]?[\d.]/.test(text) && !isExact(text)) yield { text, index, path: steps }
      from = index
      to = token.lastIndex
    }
  }
}

function endOfString(json: string, start: number): number {
  for (let end = start; (end = json.indexOf(json[start]!, end + 1)) > 0;) {
    let before = end - 1
    while (json[before] === '\\') before--
    if ((end - before) % 2 === 1) return end + 1
  }
  return json.length
}

function keyOf(written: string): string {
  if (!written.includes('\\')) return /^["']/.test(written) ? written.slice(1, -1) : written
  try {
    return JSON.parse(written) as string
  } catch {
    return written
  }
}

/** Such as "The number 1e400 at metadata.sizes[2]". */
export function numberAt({ text, path }: Pick<InexactNumber, 'text' | 'path'>): string {
  const short = (word: string): string => (word.length > 40 ? `${word.slice(0, 40)}…` : word)
  const steps = path.slice(0, SHOWN_STEPS).map((step) => {
    if (typeof step === 'number') return `[${step}]`
    return /^[\w$]+$/.test(step) ? `.${short(step)}` : `[${JSON.stringify(short(step))}]`
  })
  const place = steps.join('').replace(/^\./, '') + (path.length > SHOWN_STEPS ? '…' : '')
  return `The number ${short(text)}${place && ` at ${place}`}`
}

export function whyRefused(number: Pick<InexactNumber, 'text' | 'path'>): string {
  return `${numberAt(number)} cannot be kept exactly, because numbers are 64-bit floats. Send it as a string, or round it.`
}

/** The refusal for the first number that would change, if any would. `under` names the part of the value that counts. */
export function numberProblem(json: string, under: Path = []): string | undefined {
  for (const number of inexactNumbers(json))
    if (under.every((step, i) => step === number.path[i])) return whyRefused(number)
  return undefined
}

export class InexactJson extends Error {}

/** As JSON.parse, but it throws InexactJson for a number that would change. */
export function parseExactJson(json: string): unknown {
  const value: unknown = JSON.parse(json)
  const problem = numberProblem(json)
  if (problem) throw new InexactJson(problem)
  return value
}
