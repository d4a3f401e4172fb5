import { useSyncExternalStore, type ReactNode } from 'react'
import { duration } from '../../client/reports/format.js'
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

export const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' })

export function Time({ at, className, children }: { at: string; className?: string; children: ReactNode }): ReactNode {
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
