export interface Finding {
  measure: string
  value: string
  target: string
  met: boolean
}

/** The settings of a fresh, empty database. */
export type Backend = () => Promise<Record<string, string>>

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN
}

/** Has every client repeat its operation for a while. Resolves to how many finished, and how many a second. */
export async function load(
  clients: (() => Promise<unknown>)[],
  seconds: number,
): Promise<{ count: number; rate: number }> {
  const started = performance.now()
  let count = 0
  await Promise.all(
    clients.map(async (operation) => {
      for (; performance.now() - started < seconds * 1000; count++) await operation()
    }),
  )
  return { count, rate: (count * 1000) / (performance.now() - started) }
}
