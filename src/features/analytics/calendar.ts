// Hours, days, weeks and months as one zone's clocks show them. A day can be 23 or 25 hours long.
import { invalid, quote, Refusal } from '../../base/errors.js'
import { TimeZone } from '../../base/time-zone.js'

export type Interval = 'HOUR' | 'DAY' | 'WEEK' | 'MONTH'

const HOUR = 3_600_000
const DAY = 24 * HOUR
const MAX_PERIODS = 1000

export interface Period {
  start: number
  end: number
  label: string
}

export function zoneNamed(name: string): TimeZone {
  const zone = TimeZone.named(name)
  if (!zone) throw invalid(`There is no time zone ${quote(name)}. Give an IANA name, such as Asia/Seoul or UTC.`)
  return zone
}

/** The finest that a chart of this length has room for. */
export function intervalFor(length: number): Interval {
  if (length <= 3 * DAY) return 'HOUR'
  if (length <= 92 * DAY) return 'DAY'
  return length <= 731 * DAY ? 'WEEK' : 'MONTH'
}

/** From the period that holds `first` to the one that holds `last`. */
export function periodsOver(first: number, last: number, interval: Interval, zone: TimeZone): Period[] {
  const periods: Period[] = []
  for (let start = startOf(first, 0, interval, zone); start <= last;) {
    if (periods.length === MAX_PERIODS)
      throw new Refusal(
        'TOO_LARGE',
        `This range is more than ${MAX_PERIODS} ${interval.toLowerCase()}s long. Choose a shorter range${interval === 'MONTH' ? '' : ' or a longer interval'}.`,
      )
    const end = startOf(start, 1, interval, zone)
    periods.push({ start, end, label: labelOf(zone.wallAt(start), interval) })
    start = end
  }
  return periods
}

/** The start of the period that holds an instant, or of the one after. */
function startOf(instant: number, ahead: 0 | 1, interval: Interval, zone: TimeZone): number {
  if (interval === 'HOUR') {
    const within = instant + ahead * HOUR
    const wall = zone.wallAt(within)
    return within - (wall - Math.floor(wall / HOUR) * HOUR)
  }
  const day = new Date(Math.floor(zone.wallAt(instant) / DAY) * DAY)
  if (interval === 'MONTH') day.setUTCMonth(day.getUTCMonth() + ahead, 1)
  else day.setUTCDate(day.getUTCDate() + (interval === 'DAY' ? ahead : 7 * ahead - ((day.getUTCDay() + 6) % 7)))
  return zone.instantAt(day.getTime())
}

export function labelOf(wall: number, interval: Interval): string {
  const [date = '', time = ''] = new Date(wall).toISOString().split('T')
  if (interval === 'HOUR') return `${date} ${time.slice(0, 5)}`
  return interval === 'MONTH' ? date.slice(0, -3) : date
}
