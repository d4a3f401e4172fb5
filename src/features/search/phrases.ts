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

/** The longest phrase and an excerpt together are shorter than this. */
const AFTER_FIRST_MATCH = 2000
const UNITS_A_SLICE = 5000

/**
 * Where the phrases are in a text that is in NFC, as far as an excerpt shows. It is undefined unless all are there.
 * `pause` is awaited between the slices of a long text.
 */
export async function spansOf(
  phrases: Phrase[],
  text: string,
  pause: () => Promise<void>,
): Promise<Span[] | undefined> {
  const missing = new Set(phrases)
  const spans: Span[] = []
  let recent: Unit[] = []
  for (const last of unitsOf(text)) {
    const shown = last.start < (spans[0]?.start ?? Infinity) + AFTER_FIRST_MATCH
    if (!shown && missing.size === 0) break
    recent.push(last)
    for (const phrase of shown ? phrases : missing) {
      const from = recent.length - phrase.units.length
      if (!isAt(phrase, recent, from)) continue
      missing.delete(phrase)
      spans.push({ start: recent[from]!.start, end: last.end })
    }
    if (recent.length < UNITS_A_SLICE) continue
    recent = recent.slice(-MAX_UNITS)
    await pause()
  }
  return missing.size === 0 ? spans : undefined
}

function isAt({ units, open }: Phrase, found: Unit[], from: number): boolean {
  return units.every((wanted, i) => {
    const unit = found[from + i]
    if (!unit || (wanted.joins && !unit.joins)) return false
    return open && i === units.length - 1 ? unit.text.startsWith(wanted.text) : unit.text === wanted.text
  })
}
