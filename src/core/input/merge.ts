// A list or an object is saved whole, by clients that may have read it long before. Given what a client read, only
// its own edits are applied, so that everybody else's stand.
import { quote, Refusal } from '../../base/errors.js'
import type { Maybe } from './checks.js'
import { keyOf } from './text.js'

export interface Versions<T> {
  stored: T
  /** What the client had read. Without it, `wanted` replaces all that is stored. */
  basedOn: Maybe<T>
  wanted: T
}

/** Entries are the same one if their names are, and are compared as JSON. One that both have changed is a CONFLICT. */
export function mergeList<Entry>(
  field: string,
  { stored, basedOn, wanted }: Versions<readonly Entry[]>,
  nameOf: (entry: Entry) => string,
): readonly Entry[] {
  if (!basedOn) return wanted
  const byName = (list: readonly Entry[]): Map<string, Entry> => new Map(list.map((one) => [keyOf(nameOf(one)), one]))
  const [merged, read, edited] = [byName(stored), byName(basedOn), byName(wanted)]
  for (const [key, entry] of new Map([...read, ...edited])) {
    const [now, before, after] = [merged, read, edited].map((version) => JSON.stringify(version.get(key)))
    if (after === before || after === now) continue
    if (now !== before)
      throw new Refusal(
        'CONFLICT',
        `${quote(nameOf(entry))} in ${field} ${before ? 'has been changed since you read it' : 'has been set already'}, so nothing was saved. Look at it as it is now, and then make your change again.`,
      )
    if (edited.has(key)) merged.set(key, entry)
    else merged.delete(key)
  }
  return [...merged.values()]
}
