// How text becomes search terms. The databases' own tokenizers differ from each other, and neither splits Korean,
// Chinese or Japanese usefully. Stored indexes depend on this file: a change of result needs them rebuilt.

/** Scripts whose words are not reliably set apart by spaces, or that join endings to them. */
const JOINED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`
const LETTER = String.raw`[\p{L}\p{N}]`
const UNIT = new RegExp(
  String.raw`([${JOINED}&&${LETTER}][\p{M}\uFF9E\uFF9F]*)|([${LETTER}--${JOINED}][[${LETTER}--${JOINED}]\p{M}]*)|\p{Extended_Pictographic}`,
  'gv',
)
const NOT_ASCII = /[^\0-\x7f]/
const LONGEST_TERM = 64

/** A word, an emoji, or one character of a joined script. */
export interface Unit {
  /** Without case, accents or differences of Unicode form. */
  text: string
  start: number
  end: number
  /** It is a character of a joined script, and so is the one that it touches before it. */
  joins: boolean
}

/** Going through upper case also folds ß with ss, and the two forms of sigma. */
export function foldCase(text: string): string {
  return text.toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ')
}

function fold(word: string): string {
  if (!NOT_ASCII.test(word)) return word.toLowerCase()
  return foldCase(word.normalize('NFKD'))
    .replace(/[\u0300-\u036f\ufe00-\ufe0f]|[^\p{L}\p{N}\p{M}]/gu, '')
    .normalize('NFC')
}

/** The units of a text that is in NFC. */
export function* unitsOf(text: string): Generator<Unit> {
  let joinedEnd = -1
  for (const { 0: found, 1: character, 2: word, index: start } of text.matchAll(UNIT)) {
    const end = start + found.length
    const folded = (character ?? word) ? (/^[가-힣一-鿿]$/.test(found) ? found : fold(found)) : found
    if (folded) yield { text: folded, start, end, joins: character !== undefined && start === joinedEnd }
    if (character && folded) joinedEnd = end
  }
}

export function termOf(text: string): string {
  return text.length > LONGEST_TERM ? text.slice(0, LONGEST_TERM).toWellFormed() : text
}

/** Every unit, and every pair that joins, separated by spaces. No term has an underscore or a quote. */
export function termsOf(text: string): string {
  return NOT_ASCII.test(text) ? [...termsIn(text.normalize('NFC'))].join(' ') : asciiTerms(text)
}

function termsIn(text: string): Set<string> {
  const terms = new Set<string>()
  let previous = ''
  for (const unit of unitsOf(text)) {
    terms.add(termOf(unit.text))
    if (unit.joins) terms.add(termOf(previous + unit.text))
    previous = unit.text
  }
  return terms
}

/** The same for plain ASCII, which most messages are, in a tenth of the time. */
function asciiTerms(text: string): string {
  const bytes = Buffer.from(text.toLowerCase(), 'latin1')
  let end = 0
  let run = 0
  for (let i = 0; i < bytes.length; i++) {
    const byte = bytes[i]!
    if ((byte >= 0x61 && byte <= 0x7a) || (byte >= 0x30 && byte <= 0x39)) {
      if (++run <= LONGEST_TERM) bytes[end++] = byte
    } else if (run > 0) {
      bytes[end++] = 0x20
      run = 0
    }
  }
  return bytes.toString('latin1', 0, run > 0 ? end : Math.max(0, end - 1))
}
