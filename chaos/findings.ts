/** For each way in which a promise can be broken, the cases that were found. */
export type Findings = Record<string, unknown[]>

const SHOWN = 3

/** Prints the counts and the first cases of each kind, and says whether there were none. */
export function printFindings(findings: Findings): boolean {
  const kinds = Object.entries(findings)
  console.table(Object.fromEntries(kinds.map(([name, cases]) => [name, cases.length])))
  for (const [name, cases] of kinds)
    for (const one of cases.slice(0, SHOWN)) console.error(`${name}: ${JSON.stringify(one).slice(0, 5000)}`)
  return kinds.every(([, cases]) => cases.length === 0)
}

/** A line of the run's progress, with the time by which to match it to what was stored. */
export function announce(text: string): void {
  console.log(`${new Date().toISOString().slice(11, 23)} ${text}`)
}

export function tally(keys: string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1)
  return counts
}

/** Those whose key an earlier one has. */
export function repeats<T>(all: T[], keyOf: (one: T) => unknown = (one) => one): T[] {
  const seen = new Set<unknown>()
  return all.filter((one) => seen.size === seen.add(keyOf(one)).size)
}
