// What benchmarks send. Every message is indexed for search, so its words have to vary as real ones do.
import { word } from './corpus.js'

let state = 7

/** From 0 to 1, the same sequence on every run. */
export function random(): number {
  return (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32
}

const PROSE = Array.from({ length: 400_000 }, () => word(Math.floor(100_000 ** random()) - 1)).join(' ')

export function text(length = 200): string {
  const start = PROSE.indexOf(' ', random() * (PROSE.length - length - 100)) + 1
  return PROSE.slice(start, start + length)
}

/** Sized as real agents' messages are: a median of 750 characters, one in a hundred over 10,000, and 88,000 at most. */
export function realText(): string {
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
  return text(Math.max(20, Math.min(88_000, Math.round(750 * Math.exp(1.11 * normal)))))
}
