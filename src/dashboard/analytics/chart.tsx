import { useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react'

export interface Line {
  name: string
  /** The class that gives it a colour. */
  tone: string
  /** One for each period. Null where there is nothing to measure. */
  values: (number | null | undefined)[]
  /** Over the whole range, for the legend. */
  overall: number | null | undefined
}

export interface Period {
  short: string
  /** Under an hour, the first time that it differs. */
  day?: string
  long: string
}

export interface Scale {
  format(value: number | null | undefined): string
  /** The distances that grid lines may lie apart, rising. */
  steps: number[]
}

interface ChartProps {
  title: string
  /** Bars are stacked. */
  kind: 'bars' | 'lines'
  periods: Period[]
  lines: Line[]
  scale: Scale
  /** Shown when there is nothing to draw. */
  empty: string
}

const GRID_GAPS = 4
const MAX_LABELS = 5
/** Beyond this, only a point with no neighbour is marked. */
const MAX_DOTS = 16

/** Drawn in a box one unit wide for each period and 100 high, which the page stretches. */
function Bars({ lines, top }: { lines: Line[]; top: number }): ReactNode {
  const count = lines[0]!.values.length
  const width = Math.min(0.72, count / 14)
  const heights = Array<number>(count).fill(0)
  return lines.map(({ name, tone, values }) => {
    const bars = values.map((value, i) => {
      if (!value) return ''
      const height = (100 * value) / top
      heights[i]! += height
      return `M${i + (1 - width) / 2} ${100 - heights[i]!}h${width}v${height}h${-width}z`
    })
    return <path key={name} className={`bars ${tone}`} d={bars.join('')} />
  })
}

function Lines({ lines, top, active }: { lines: Line[]; top: number; active: number | undefined }): ReactNode {
  return lines.toReversed().map(({ name, tone, values }) => {
    const trace = (draw: (point: string, i: number) => string): string =>
      values.map((value, i) => (value == null ? '' : draw(`${i + 0.5} ${100 - (100 * value) / top}`, i))).join('')
    const marked = (i: number): boolean =>
      i === active || values.length <= MAX_DOTS || (values[i - 1] == null && values[i + 1] == null)
    return (
      <g key={name} className={tone}>
        <path className="trace" d={trace((point, i) => (values[i - 1] == null ? 'M' : 'L') + point)} />
        <path className="trace dots" d={trace((point, i) => (marked(i) ? `M${point}h0` : ''))} />
      </g>
    )
  })
}

/** To a keyboard and a screen reader it is a slider over time, whose value is that period's figures. */
export function Chart({ title, kind, periods, lines, scale: { format, steps }, empty }: ChartProps): ReactNode {
  const [pointed, setPointed] = useState<number>()
  const last = periods.length - 1
  const active = pointed === undefined ? undefined : Math.max(0, Math.min(last, pointed))
  const peaks = periods.map((_, i) => {
    const values = lines.map((line) => line.values[i] ?? 0)
    return kind === 'bars' ? values.reduce((sum, value) => sum + value) : Math.max(...values)
  })
  const peak = Math.max(...peaks)
  const step = steps.find((one) => one * GRID_GAPS >= peak) ?? peak / GRID_GAPS
  const gaps = Math.max(1, Math.ceil(peak / step))
  const top = gaps * step
  const blank = kind === 'bars' ? peak <= 0 : lines.every(({ overall }) => overall == null)
  const every = Math.ceil(periods.length / MAX_LABELS)
  const firstLabel = Math.floor((last % every) / 2)
  const at = active ?? last
  const across = (i: number): string => `${(100 * (i + 0.5)) / periods.length}%`

  function point({ clientX, currentTarget }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect()
    setPointed(Math.floor((periods.length * (clientX - left)) / width))
  }
  function move(event: KeyboardEvent): void {
    const keys = { ArrowLeft: at - 1, ArrowDown: at - 1, ArrowRight: at + 1, ArrowUp: at + 1, Home: 0, End: last }
    if (event.key === 'Escape') setPointed(undefined)
    if (!Object.hasOwn(keys, event.key)) return
    event.preventDefault()
    setPointed(keys[event.key as keyof typeof keys])
  }

  return (
    <section className="card chart" aria-label={title}>
      <h2>{title}</h2>
      {blank ? (
        <p className="blank muted">{empty}</p>
      ) : (
        <>
          <ul className="legend">
            {lines.map(({ name, tone, overall }) => (
              <li key={name}>
                <span className={`dot ${tone}`} /> <span className="muted">{name}</span> {format(overall)}
              </li>
            ))}
          </ul>
          <div
            className="plot"
            role="slider"
            tabIndex={0}
            aria-label={`${title}, over time`}
            aria-valuemin={0}
            aria-valuemax={last}
            aria-valuenow={at}
            aria-valuetext={`${periods[at]?.long}: ${lines.map(({ name, values }) => `${name} ${values[at] == null ? 'none' : format(values[at])}`).join(', ')}`}
            onPointerMove={point}
            onPointerDown={point}
            onPointerLeave={({ pointerType }) => pointerType === 'mouse' && setPointed(undefined)}
            onFocus={() => setPointed(at)}
            onBlur={() => setPointed(undefined)}
            onKeyDown={move}
          >
            {Array.from({ length: gaps + 1 }, (_, i) => (
              <div key={i} className="grid-line" style={{ bottom: `${(100 * i) / gaps}%` }}>
                <span>{format(i * step)}</span>
              </div>
            ))}
            <svg viewBox={`0 0 ${periods.length} 100`} preserveAspectRatio="none" aria-hidden>
              {active !== undefined && <rect className="cursor" x={active} width={1} height={100} />}
              {kind === 'bars' ? <Bars lines={lines} top={top} /> : <Lines lines={lines} top={top} active={active} />}
            </svg>
            {periods.map(
              ({ short, day }, i) =>
                i % every === firstLabel && (
                  <span key={i} className="tick" style={{ left: across(i) }}>
                    {short}
                    {day !== periods[i - every]?.day && <div>{day}</div>}
                  </span>
                ),
            )}
            {active !== undefined && (
              <div
                className={`readout ${active > last / 2 ? 'before' : ''}`}
                style={{ '--at': across(active) } as object}
              >
                <div className="strong">{periods[active]?.long}</div>
                {lines.map(({ name, tone, values }) => (
                  <div key={name} className="row">
                    <span className={`dot ${tone}`} /> <span className="muted">{name}</span>
                    <span className="push">{format(values[active])}</span>
                  </div>
                ))}
              </div>
            )}
          </div>
        </>
      )}
    </section>
  )
}
