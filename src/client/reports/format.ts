// Figures as people read them. What is unknown is a dash, never a zero.
import { duration } from '../../protocol/duration.js'

export { duration }

const NONE = '–'

/** Rounding never makes it look like all or none. */
export function percent(rate: number | null | undefined): string {
  if (rate == null) return NONE
  const tenths = rate === 0 || rate === 1 ? rate * 1000 : Math.min(999, Math.max(1, Math.round(rate * 1000)))
  return `${tenths / 10}%`
}

/** Such as "40ms", "4.2s" or "2m 5s". */
export function timeSpan(seconds: number | null | undefined): string {
  if (seconds == null) return NONE
  if (seconds > 0 && seconds < 1) return `${Math.round(seconds * 1000)}ms`
  if (seconds < 10) return `${Number(seconds.toFixed(1))}s`
  return duration(Math.round(seconds) * 1000)
}
