import { useSyncExternalStore, type ReactNode } from 'react'
import { Watched } from '../api/stored'

/** Deadlines go by the server's clock, and this computer's may be off. */
let skew = 0
const clock = new Watched(Date.now())
setInterval(() => clock.set(Date.now() + skew), 1000)

export function setServerTime(now: string): void {
  skew = Date.parse(now) - Date.now()
  clock.set(Date.now() + skew)
}

/** Renders again only when what it makes of the time changes. */
export function useNow<T extends string | number | boolean>(of: (now: number) => T): T {
  return useSyncExternalStore(clock.subscribe, () => of(clock.get()))
}

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
  ['s', 1],
] as const

/** Such as "2h 5m", in at most `parts` neighbouring units. */
export function duration(ms: number, parts = 2): string {
  const seconds = Math.max(0, Math.floor(ms / 1000))
  const first = UNITS.findIndex(([, size]) => seconds >= size)
  if (first < 0) return '0s'
  return UNITS.slice(first, first + parts)
    .map(([unit, size], i) => [Math.floor((i ? seconds % UNITS[first + i - 1]![1] : seconds) / size), unit] as const)
    .filter(([count]) => count > 0)
    .map((part) => part.join(''))
    .join(' ')
}

const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' })

function Time({ at, className, children }: { at: string; className?: string; children: ReactNode }): ReactNode {
  return (
    <time dateTime={at} title={FULL.format(Date.parse(at))} className={className}>
      {children}
    </time>
  )
}

export function Ago({ at }: { at: string }): ReactNode {
  const text = useNow((now) =>
    now - Date.parse(at) < 10_000 ? 'just now' : `${duration(now - Date.parse(at), 1)} ago`,
  )
  return <Time at={at}>{text}</Time>
}

const SOON_MS = 5 * 60_000

/** "in 5m", or with `left`, "5m left". */
export function Until({ at, left = false }: { at: string; left?: boolean }): ReactNode {
  const soon = useNow((now) => Date.parse(at) - now < SOON_MS)
  const text = useNow((now) => {
    const ms = Date.parse(at) - now
    return duration(ms, ms < SOON_MS || ms > 3_600_000 ? 2 : 1)
  })
  return (
    <Time at={at} className={left && soon ? 'soon' : undefined}>
      {left ? `${text} left` : `in ${text}`}
    </Time>
  )
}
