// Figures as people read them. What is unknown is a dash, never a zero.
const NONE = '–'

/** Rounding never makes it look like all or none. */
export function percent(rate: number | null | undefined): string {
  if (rate == null) return NONE
  const tenths = rate === 0 || rate === 1 ? rate * 1000 : Math.min(999, Math.max(1, Math.round(rate * 1000)))
  return `${tenths / 10}%`
}

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
  ['s', 1],
] as const

/** Such as "40ms", "4.2s" or "2m 5s". */
export function timeSpan(seconds: number | null | undefined): string {
  if (seconds == null) return NONE
  if (seconds > 0 && seconds < 1) return `${Math.round(seconds * 1000)}ms`
  if (seconds < 10) return `${Number(seconds.toFixed(1))}s`
  return duration(Math.round(seconds) * 1000)
}

/** Such as "2h 5m", in at most `parts` neighbouring units. */
export function duration(ms: number, parts = 2): string {
  let rest = Math.max(0, Math.floor(ms / 1000))
  const all = UNITS.map(([unit, size]) => {
    const count = Math.floor(rest / size)
    rest %= size
    return count > 0 ? `${count}${unit}` : ''
  })
  const first = all.findIndex(Boolean)
  return first < 0
    ? '0s'
    : all
        .slice(first, first + parts)
        .filter(Boolean)
        .join(' ')
}
