import type { Maybe } from '../../core/input/checks.js'
import { useOneOf, type Analysis } from './analysis.js'
import { intervalFor, periodsOver, zoneNamed, type Interval, type Period } from './calendar.js'
import type { Fact } from './facts.js'
import { figuresOf, type Figures } from './figures.js'
import { visitAll } from './pace.js'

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

  let earliest = Infinity
  let latest = view.call.clock.now()
  for (const facts of [threads, asks])
    await visitAll<Fact>(facts, ({ createdAt }) => {
      earliest = Math.min(earliest, createdAt)
      latest = Math.max(latest, createdAt)
    })
  // An entry has the time at which its quarter of an hour began, which lies in the same bucket as its reports.
  await visitAll(usage, ({ createdAt }) => void (earliest = Math.min(earliest, createdAt)))
  const first = selection.since?.getTime() ?? earliest
  const last = selection.until ? selection.until.getTime() - 1 : latest
  const interval = args.interval ?? intervalFor(last - first)
  const periods = first <= last ? periodsOver(first, last, interval, zone) : []

  const [threadsIn, asksIn] = [await groupByPeriod(periods, threads), await groupByPeriod(periods, asks)]
  const usageIn = await groupByPeriod(periods, usage)
  const buckets = periods.map((period, i) => ({
    ...period,
    ...figuresOf(threadsIn[i] ?? [], asksIn[i] ?? [], usageIn[i] ?? []),
  }))
  return { interval, timeZone, buckets }
}

async function groupByPeriod<Item extends Pick<Fact, 'createdAt'>>(
  periods: Period[],
  facts: Item[],
): Promise<Item[][]> {
  const lists = periods.map((): Item[] => [])
  await visitAll(facts, (fact) => {
    let [low, high] = [0, periods.length - 1]
    while (low < high) {
      const middle = (low + high) >> 1
      if (fact.createdAt < (periods[middle]?.end ?? Infinity)) high = middle
      else low = middle + 1
    }
    lists[low]?.push(fact)
  })
  return lists
}
