// What the page counts. It lives in the URL.
import { X } from 'lucide-react'
import { useLayoutEffect, useRef, type ReactNode } from 'react'
import { useSearchParams } from 'wouter'
import type { ReportOptions } from '../../client/reports/analytics.js'
import { ActorFilter, ClearFilters, SelectFilter, useFilters } from '../ui/filters'
import { useNow } from '../ui/time'

const RANGES = {
  '': 'all',
  '24h': 'last 24 hours',
  '7d': 'last 7 days',
  '30d': 'last 30 days',
  '90d': 'last 90 days',
  dates: 'between dates',
}
const INTERVALS = ['HOUR', 'DAY', 'WEEK', 'MONTH'] as const
const HOUR = 3_600_000

const timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone || 'UTC'

/** A range starts with a whole hour or day, so that its first bar is whole and its query seldom changes. */
function startOfRange(range: string | undefined, now: number): string {
  const time = new Date(now)
  if (range === '24h') return new Date(time.setMinutes(0, 0, 0) - 23 * HOUR).toISOString()
  if (!range || !/^(7|30|90)d$/.test(range)) return ''
  return new Date(time.getFullYear(), time.getMonth(), time.getDate() + 1 - parseInt(range)).toISOString()
}

/** A year that is still being typed, such as 0020, is no date yet. */
function midnightOf(date: string | undefined, daysLater = 0): string | undefined {
  if (!date || !/^[1-8]\d{3}-\d\d-\d\d$/.test(date)) return undefined
  const time = new Date(`${date}T00:00`)
  return Number.isNaN(time.setDate(time.getDate() + daysLater)) ? undefined : time.toISOString()
}

function useRange(): string {
  const filters = useFilters()
  return filters.get('range') ?? ((filters.get('since') ?? filters.get('until')) ? 'dates' : '')
}

export function useScope(): ReportOptions {
  const filters = useFilters()
  const range = useRange()
  const since = useNow((now) => startOfRange(range, now)) || undefined
  const times =
    range === 'dates'
      ? { since: midnightOf(filters.get('since')), until: midnightOf(filters.get('until'), 1) }
      : { since }
  return {
    filter: { ...times, run: filters.get('run'), agent: filters.get('agent') },
    interval: filters.oneOf('by', INTERVALS),
    timeZone,
  }
}

/** The address of this page with one more filter. */
export function useNarrowed(): (name: 'run' | 'agent', value: string) => string {
  const [params] = useSearchParams()
  return (name, value) => `/analytics?${new URLSearchParams({ ...Object.fromEntries(params), [name]: value })}`
}

function DateFilter({ name, label }: { name: string; label: string }): ReactNode {
  const filters = useFilters()
  const date = filters.get(name) ?? ''
  const input = useRef<HTMLInputElement>(null)
  // Setting the value that it already has would wipe a date that is half typed.
  useLayoutEffect(() => {
    if (input.current!.value !== date) input.current!.value = date
  }, [date])
  return (
    <label className="filter">
      {label}
      <input type="date" max="8999-12-31" ref={input} onChange={({ target }) => filters.set(name, target.value)} />
    </label>
  )
}

export function ScopeBar(): ReactNode {
  const filters = useFilters()
  const [params, setParams] = useSearchParams()
  const range = useRange()
  const run = filters.get('run')
  function setRange(value: string): void {
    const others = [...params].filter(([name]) => !['range', 'since', 'until'].includes(name))
    setParams(new URLSearchParams(value ? [['range', value], ...others] : others), { replace: true })
  }
  return (
    <div className="toolbar">
      <label className="filter">
        Time
        <select value={range} onChange={({ target }) => setRange(target.value)}>
          {Object.entries(RANGES).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      </label>
      {range === 'dates' && (
        <>
          <DateFilter name="since" label="From" />
          <DateFilter name="until" label="To" />
        </>
      )}
      <SelectFilter
        name="by"
        label="Interval"
        options={{ '': 'automatic', hour: 'hour', day: 'day', week: 'week', month: 'month' }}
      />
      <ActorFilter name="agent" label="Agent" />
      {run && (
        <button className="chip" aria-label={`Stop filtering by the run ${run}`} onClick={() => filters.set('run', '')}>
          Run <bdi className="clip">{run}</bdi> <X />
        </button>
      )}
      <ClearFilters quiet />
    </div>
  )
}
