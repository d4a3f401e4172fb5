import type { ReactNode } from 'react'
import { percent, timeSpan } from '../../client/reports/format.js'
import type { CountsFragment, SeriesFragment, TimeInterval } from '../../client/generated/operations.js'
import { Chart, type Line, type Period, type Scale } from './chart'

const COUNTS: Scale = {
  format: (value) => (value ?? 0).toLocaleString(undefined, { notation: (value ?? 0) < 1e5 ? 'standard' : 'compact' }),
  steps: [1, 10, 100, 1e3, 1e4, 1e5].flatMap((power) => [power, 2 * power, 5 * power]),
}
const RATES: Scale = { format: percent, steps: [0.01, 0.02, 0.05, 0.1, 0.25] }
const TIMES: Scale = {
  format: timeSpan,
  steps: [
    ...[0.01, 0.05, 0.1, 0.25, 0.5],
    ...[1, 60].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
    ...[1, 2, 3, 6, 12, 24, 48, 168, 720].map((hours) => hours * 3600),
  ],
}

const DAY = { month: 'short', day: 'numeric' } as const
const FORMATS: Record<TimeInterval, [short: Intl.DateTimeFormatOptions, long: Intl.DateTimeFormatOptions]> = {
  HOUR: [{ hour: 'numeric' }, { ...DAY, hour: 'numeric', minute: '2-digit' }],
  DAY: [DAY, { ...DAY, weekday: 'short', year: 'numeric' }],
  WEEK: [DAY, { ...DAY, year: 'numeric' }],
  MONTH: [
    { month: 'short', year: 'numeric' },
    { month: 'long', year: 'numeric' },
  ],
}

function periodsOf({ interval, buckets }: SeriesFragment): Period[] {
  const [short, long] = FORMATS[interval].map((options) => new Intl.DateTimeFormat(undefined, options))
  const day = new Intl.DateTimeFormat(undefined, DAY)
  return buckets.map(({ start }) => ({
    short: short!.format(Date.parse(start)),
    day: interval === 'HOUR' ? day.format(Date.parse(start)) : undefined,
    long: (interval === 'WEEK' ? 'Week of ' : '') + long!.format(Date.parse(start)),
  }))
}

export function Charts({ series, totals }: { series: SeriesFragment; totals: CountsFragment }): ReactNode {
  const periods = periodsOf(series)
  const line = (name: string, tone: string, read: (figures: CountsFragment) => Line['overall']): Line => ({
    name,
    tone,
    values: series.buckets.map(read),
    overall: read(totals),
  })
  return (
    <div className="charts">
      <Chart
        title="Threads by status"
        kind="bars"
        periods={periods}
        scale={COUNTS}
        empty="No thread was started."
        lines={[
          line('Completed', 'good', ({ threads }) => threads.completed),
          line('Active', 'accent', ({ threads }) => threads.active),
          line('Abandoned', 'neutral', ({ threads }) => threads.abandoned),
          line('Timed out', 'warn', ({ threads }) => threads.timedOut),
          line('Failed', 'bad', ({ threads }) => threads.failed),
        ]}
      />
      <Chart
        title="Asks by outcome"
        kind="bars"
        periods={periods}
        scale={COUNTS}
        empty="Nobody asked or consulted anybody."
        lines={[
          line('Answered', 'good', ({ asks }) => asks.answered),
          line('Unresolved', 'accent', ({ asks }) => asks.unresolved),
          line('Cancelled', 'neutral', ({ asks }) => asks.cancelled),
          line('Expired', 'bad', ({ asks }) => asks.expired),
        ]}
      />
      <Chart
        title="Completion rate"
        kind="lines"
        periods={periods}
        scale={RATES}
        empty="No delegation has closed yet."
        lines={[
          line('With questions', 'accent', ({ threads }) => threads.withQuestions.rate),
          line('Without questions', 'second', ({ threads }) => threads.withoutQuestions.rate),
        ]}
      />
      <Chart
        title="Time to answer"
        kind="lines"
        periods={periods}
        scale={TIMES}
        empty="No ask has been answered yet."
        lines={[
          line('Median', 'accent', ({ asks }) => asks.medianAnswerSeconds),
          line('95th percentile', 'second', ({ asks }) => asks.p95AnswerSeconds),
        ]}
      />
      <Chart
        title="Escalation rate"
        kind="lines"
        periods={periods}
        scale={RATES}
        empty="With no asks, nothing could escalate."
        lines={[line('Of all asks', 'warn', ({ asks }) => asks.escalationRate)]}
      />
    </div>
  )
}
