import type { Maybe } from '../../core/input/checks.js'
import { useOneOf, type Analysis } from './analysis.js'
import { intervalFor, periodsOver, zoneNamed, type Interval, type Period } from './calendar.js'
import { figuresOf, type Figures } from './figures.js'
import { within } from './past.js'

export type Bucket = Period & Figures

export interface TimeSeries {
  interval: Interval
  timeZone: string
  buckets: Bucket[]
}

export async function byTime(
  analysis: Analysis,
  args: { interval?: Maybe<Interval>; timeZone?: Maybe<string> },
): Promise<TimeSeries> {
  const { view, selection } = analysis
  useOneOf(view, 'breakdowns of analytics')
  const timeZone = args.timeZone ?? 'UTC'
  const zone = zoneNamed(timeZone)
  const [threads, asks, usage] = await Promise.all([analysis.threads(), analysis.asks(), analysis.usage()])

  // An entry has the time at which its quarter of an hour began, which lies in the same bucket as its reports.
  const earliest = Math.min(...[threads, asks, usage].map((facts) => facts[0]?.createdAt ?? Infinity))
  const latest = Math.max(
    view.call.clock.now(),
    ...[threads, asks].map((facts) => facts.at(-1)?.createdAt ?? -Infinity),
  )
  const first = selection.since?.getTime() ?? earliest
  const last = selection.until ? selection.until.getTime() - 1 : latest
  const interval = args.interval ?? intervalFor(last - first)
  const periods = first <= last ? periodsOver(first, last, interval, zone) : []

  const buckets = periods.map((period, i) => {
    const [from, to] = [i === 0 ? -Infinity : period.start, periods[i + 1]?.start ?? Infinity]
    return { ...period, ...figuresOf(within(threads, from, to), within(asks, from, to), within(usage, from, to)) }
  })
  return { interval, timeZone, buckets }
}
