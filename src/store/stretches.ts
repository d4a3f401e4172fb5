// All of time, cut into stretches that each have a mark or none.

/** It lasts until the next one starts. Before the first, there is no mark. */
type Stretch = [start: number, mark: string | null]

/** In order, and no two neighbours have the same mark. */
export type Stretches = Stretch[]

/** It includes `from`, but not `to`. Either may be infinite. */
export interface Range {
  from: number
  to: number
}

function markAt(stretches: Stretches, time: number): string | null {
  return stretches.findLast(([start]) => start <= time)?.[1] ?? null
}

function cutAt(starts: number[], markOf: (time: number) => string | null): Stretches {
  const stretches: Stretches = []
  for (const start of starts.sort((a, b) => a - b)) {
    const mark = markOf(start)
    if (start < Infinity && mark !== (stretches.at(-1)?.[1] ?? null)) stretches.push([start, mark])
  }
  return stretches
}

function startsOf(...lists: Stretches[]): number[] {
  return lists.flat().map(([start]) => start)
}

/** The marks of `inner` within a range, and those of `outer` around it. */
export function overlaid(outer: Stretches, inner: Stretches, { from, to }: Range): Stretches {
  return cutAt([from, to, ...startsOf(outer, inner)], (time) => markAt(from <= time && time < to ? inner : outer, time))
}

/** The marks on which both agree. */
export function common(a: Stretches, b: Stretches): Stretches {
  return cutAt(startsOf(a, b), (time) => (markAt(a, time) === markAt(b, time) ? markAt(a, time) : null))
}

/** A range in parts, which are marked and unmarked by turns. */
export function partsOf(stretches: Stretches, range: Range): (Range & { marked: boolean })[] {
  const parts = [{ ...range, marked: markAt(stretches, range.from) !== null }]
  for (const [start, mark] of stretches) {
    const last = parts.at(-1)!
    if (start <= range.from || start >= range.to || last.marked === (mark !== null)) continue
    last.to = start
    parts.push({ from: start, to: range.to, marked: mark !== null })
  }
  return parts
}
