// What a search's text asks for, and where a stored text has it.
import { termOf, unitsOf, type Unit } from '../../base/words.js'

/** Units that must follow each other. */
export interface Phrase {
  units: Unit[]
  /** Its last unit need only start a word. */
  open: boolean
}

export interface Span {
  start: number
  end: number
}

/** What comes after this many is ignored, so that a pasted page is still a quick search. */
const MAX_UNITS = 64
const MAX_LENGTH = 10_000
/** A shorter start would have the index merge a large part of its terms. */
const SHORTEST_PREFIX = 3

/** Each stretch between spaces is a phrase, and so is whatever stands in double quotes. Nothing is a syntax error. */
export function phrasesOf(text: string): Phrase[] {
  const phrases: Phrase[] = []
  let room = MAX_UNITS
  const start = text.slice(0, MAX_LENGTH).normalize('NFC')
  for (const [piece] of start.matchAll(/["“”][^"“”]*["“”]|[^\s"“”]+/g)) {
    const units = [...unitsOf(piece)].slice(0, room)
    const last = units.at(-1)
    if (!last) continue
    room -= units.length
    phrases.push({ units, open: piece.slice(last.end) === '*' && last.text.length >= SHORTEST_PREFIX })
  }
  return phrases
}

/** The index knows no positions, so it finds the texts that have these, and `spansOf` decides. */
export function termsFor(phrases: Phrase[]): { terms: string[]; prefixes: string[] } {
  const terms = new Set<string>()
  const prefixes = new Set<string>()
  for (const { units, open } of phrases) {
    units.forEach((unit, i) => {
      if (unit.joins) terms.add(termOf(units[i - 1]!.text + unit.text))
      else if (!units[i + 1]?.joins) (open && i === units.length - 1 ? prefixes : terms).add(termOf(unit.text))
    })
  }
  return { terms: [...terms], prefixes: [...prefixes] }
}

/** Where each phrase is in a text that is in NFC. */
export function spansOf(phrases: Phrase[], text: string): Span[][] {
  const found = [...unitsOf(text)]
  return phrases.map(({ units, open }) => {
    const fits = (from: number): boolean =>
      units.every((wanted, i) => {
        const unit = found[from + i]
        if (!unit || (wanted.joins && !unit.joins)) return false
        return open && i === units.length - 1 ? unit.text.startsWith(wanted.text) : unit.text === wanted.text
      })
    const spans: Span[] = []
    for (let from = 0; from < found.length; from++)
      if (fits(from)) spans.push({ start: found[from]!.start, end: found[from + units.length - 1]!.end })
    return spans
  })
}
