// The facts of past days, which a node keeps for as long as their marks in the workspace's row stay the same.
import { LRUCache } from 'lru-cache'
import type { Database } from '../../store/database.js'
import { readHistoryMarks } from '../../store/history-marks.js'
import type { Selection } from '../../store/spans.js'
import { common, overlaid, partsOf, type Range, type Stretches } from '../../store/stretches.js'

/** For all workspaces together. That is about 100 MB. */
const KEPT_FACTS = 750_000
/** Periods that do not touch each add a stretch. With more, all but the latest are forgotten. */
const KEPT_STRETCHES = 200
/** What an entry counts for beside its facts. */
const ENTRY_FACTS = KEPT_STRETCHES

export interface Timed {
  createdAt: number
  /** Settles ties, where the order shows. */
  id?: string
}

interface Kept<Fact> {
  /** Those that the facts had when they were read. Where there is none, the facts mean nothing. */
  marks: Stretches
  /** Oldest first. */
  facts: Fact[]
}

const NOTHING: Kept<never> = { marks: [], facts: [] }

const caches = new WeakMap<Database, LRUCache<string, Kept<Timed>>>()

function cacheOf(database: Database): LRUCache<string, Kept<Timed>> {
  if (!caches.has(database))
    caches.set(
      database,
      new LRUCache({ maxSize: KEPT_FACTS, sizeCalculation: ({ facts }) => facts.length + ENTRY_FACTS }),
    )
  return caches.get(database)!
}

/** The place of the first that is no earlier, in facts that are oldest first. */
function placeOf(facts: Timed[], time: number): number {
  let [low, high] = [0, facts.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (facts[middle]!.createdAt < time) low = middle + 1
    else high = middle
  }
  return low
}

/** Of facts that are oldest first. */
export function within<Fact extends Timed>(facts: Fact[], from: number, to: number): Fact[] {
  return facts.slice(placeOf(facts, from), placeOf(facts, to))
}

function dateOf(time: number): Date | undefined {
  return Number.isFinite(time) ? new Date(time) : undefined
}

/**
 * What `read` would give for a selection, oldest first. It is asked only for today, and for days that are new to this node
 * or have changed. `kind` names what it reads, which must not depend on the caller.
 */
export async function withKeptPast<Fact extends Timed>(
  database: Database,
  kind: string,
  selection: Selection,
  read: (part: Selection) => Promise<Fact[]>,
): Promise<Fact[]> {
  const { workspaceId, since, until } = selection
  const range: Range = { from: since?.getTime() ?? -Infinity, to: until?.getTime() ?? Infinity }
  const key = JSON.stringify([kind, { ...selection, since: null, until: null }])
  const cache = cacheOf(database)
  const kept = (cache.get(key) ?? NOTHING) as Kept<Fact>
  const before = await readHistoryMarks(database.find, workspaceId)

  const parts: Fact[][] = []
  let learned = false
  for (const { from, to, marked } of partsOf(common(kept.marks, before), range)) {
    parts.push(
      marked ? within(kept.facts, from, to) : await read({ ...selection, since: dateOf(from), until: dateOf(to) }),
    )
    learned ||= !marked && partsOf(before, { from, to }).some((part) => part.marked)
  }
  const facts = ([] as Fact[]).concat(...parts)
  if (!learned) return facts

  // A day that changed while it was read may be any mixture of its two states.
  const steady = common(before, await readHistoryMarks(database.find, workspaceId))
  const rest = kept.marks.length < KEPT_STRETCHES ? kept : NOTHING
  cache.set(key, {
    marks: overlaid(rest.marks, steady, range),
    facts: within<Fact>(rest.facts, -Infinity, range.from).concat(facts, within(rest.facts, range.to, Infinity)),
  })
  return facts
}
