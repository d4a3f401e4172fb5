import type { Span } from './phrases.js'

export interface ExcerptPart {
  text: string
  matched: boolean
}

const LEAD = 50
const LENGTH = 220
/** How far an edge moves to reach a space. */
const SLACK = 20

/** One line from around the first match, in parts, so that nobody has to parse marks out of a user's text. */
export function excerptOf(text: string, matches: Span[]): ExcerptPart[] {
  const spans = matches.toSorted((a, b) => a.start - b.start)
  const from = edgeNear(text, Math.max(0, (spans[0]?.start ?? 0) - LEAD))
  const to = edgeNear(text, Math.min(text.length, from + LENGTH))
  const parts: ExcerptPart[] = []
  function add(piece: string, matched: boolean): void {
    const last = parts.at(-1)
    if (last?.matched === matched) last.text += piece
    else if (piece) parts.push({ text: piece, matched })
  }

  let at = from
  if (from > 0) add('…', false)
  for (const { start, end } of spans) {
    if (start >= to) break
    add(text.slice(at, start), false)
    add(text.slice(Math.max(at, start), Math.min(to, end)), true)
    at = Math.max(at, end)
  }
  add(text.slice(at, to), false)
  if (to < text.length) add('…', false)
  return parts.map((part) => ({ ...part, text: part.text.replace(/\s+/g, ' ') }))
}

/** At the next space if one is near, and never inside a character. */
function edgeNear(text: string, index: number): number {
  if (index === 0 || index === text.length) return index
  const space = text.slice(index, index + SLACK).search(/\s/)
  if (space >= 0) return index + space
  return /[\udc00-\udfff]/.test(text.charAt(index)) ? index + 1 : index
}
