import type { ChildProcess } from 'node:child_process'
import { readFileSync } from 'node:fs'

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

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN
}

export async function milliseconds(operation: () => Promise<unknown>): Promise<number> {
  const started = performance.now()
  await operation()
  return performance.now() - started
}

/** How long each of so many operations took, one after another. */
export async function timings(count: number, operation: (index: number) => Promise<unknown>): Promise<number[]> {
  const all: number[] = []
  for (let i = 0; i < count; i++) all.push(await milliseconds(() => operation(i)))
  return all
}

/** Measures each side in turn, for so many rounds after one that is the warm-up. Resolves to each side's median. */
export async function alternate<Side>(
  sides: readonly Side[],
  rounds: number,
  measure: (side: Side) => Promise<number | number[]>,
): Promise<[number, number, ...number[]]> {
  const all = sides.map((): number[] => [])
  for (let round = 0; round <= rounds; round++)
    for (const [i, side] of sides.entries()) {
      const values = [await measure(side)].flat()
      if (round > 0) all[i]!.push(...values)
    }
  return all.map(median) as [number, number]
}

export function figure(value: number): string {
  return value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 })
}

function bounded(sign: '≥' | '≤') {
  return (measure: string, value: number, unit: string, bound: number | undefined, detail?: string): Finding => ({
    measure,
    value: `${figure(value)} ${unit}${detail ? ` (${detail})` : ''}`,
    target: bound === undefined ? '' : `${sign} ${bound} ${unit}`,
    met: bound === undefined || (sign === '≥' ? value >= bound : value <= bound),
  })
}

export const atLeast = bounded('≥')
export const atMost = bounded('≤')

export function isCluster(settings: Record<string, string>): boolean {
  return 'REDIS_URL' in settings
}

/** The most memory that a running process has held. It is NaN where there is no /proc. */
export function peakMiB({ pid }: ChildProcess): number {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024
  } catch {
    return NaN
  }
}

/** The processor time that a running process has used, from Linux's count in hundredths of a second. */
export function cpuSeconds({ pid }: ChildProcess): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
  const [user, system] = stat.slice(stat.lastIndexOf(')')).split(' ').slice(12, 14)
  return (Number(user) + Number(system)) / 100
}
