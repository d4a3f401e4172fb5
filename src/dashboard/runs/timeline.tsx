import { useMemo, type CSSProperties, type ReactNode } from 'react'
import { Link } from 'wouter'
import { duration } from '../../client/reports/format.js'
import type { RunAskFragment } from '../generated/operations'
import { stageState, StateIcon, threadState } from '../ui/status'
import { useNow } from '../ui/time'
import { titleOf } from '../ui/words'
import { flatten, type Box, type Line } from './tree'

function spanOf(line: Line): [from: string | null | undefined, to: string | null | undefined] {
  return line.stage ? [line.stage.startedAt, line.stage.finishedAt] : [line.thread.createdAt, line.thread.completedAt]
}

const TICKS = [0, 0.25, 0.5, 0.75]
const MAX_INDENT = 8

export function Timeline({ roots, asks }: { roots: Box[]; asks: RunAskFragment[] }): ReactNode {
  const lines = useMemo(() => flatten(roots), [roots])
  const spans = lines.map(spanOf).filter(([from]) => from)
  const times = spans.flat().flatMap((at) => (at ? [Date.parse(at)] : []))
  const going = spans.some(([, to]) => !to)
  const end = useNow((now) => Math.max(...times, going ? now : 0))
  const start = Math.min(end, ...times)
  const whole = Math.max(1, end - start)
  const lengthOf = (from: string, to: string | null | undefined): number =>
    (to ? Date.parse(to) : end) - Date.parse(from)
  const bar = (from: string, to: string | null | undefined): CSSProperties => ({
    left: `${((Date.parse(from) - start) / whole) * 100}%`,
    width: `${(lengthOf(from, to) / whole) * 100}%`,
  })
  return (
    <div className="timeline">
      <div className="timeline-row axis small muted" aria-hidden>
        <span />
        <span className="bars">
          {TICKS.map((share) => (
            <span key={share} style={{ left: `${share * 100}%` }}>
              {whole < 4000 ? `${Math.round(whole * share)}ms` : duration(whole * share)}
            </span>
          ))}
        </span>
        <span />
      </div>
      {lines.map((line) => {
        const [from, to] = spanOf(line)
        const state = line.stage ? stageState(line.stage) : threadState(line.thread)
        const cells = (
          <>
            <span className="row" style={{ paddingLeft: Math.min(line.depth, MAX_INDENT) * 14 }}>
              <StateIcon state={state} />
              <bdi className={`clip ${line.stage ? 'strong' : ''}`}>
                {line.stage ? line.stage.name : titleOf(line.thread)}
              </bdi>
            </span>
            <span className="bars">
              {from && (
                <span
                  className={`bar ${line.stage ? 'thin' : ''} ${state.tone === 'warn' ? 'accent' : state.tone}`}
                  style={bar(from, to)}
                />
              )}
              {!line.stage &&
                asks
                  .filter(({ thread }) => thread?.id === line.thread.id)
                  .map((ask) => (
                    <span
                      key={ask.id}
                      className="bar warn"
                      style={bar(ask.createdAt, ask.resolvedAt ?? to)}
                      title={`${ask.from.name} waited on ${ask.to?.name ?? 'people'} for ${duration(lengthOf(ask.createdAt, ask.resolvedAt))}`}
                    />
                  ))}
            </span>
            <span className="small muted when">{from ? duration(lengthOf(from, to)) : '–'}</span>
          </>
        )
        return line.stage ? (
          <div key={line.stage.id} className="timeline-row">
            {cells}
          </div>
        ) : (
          <Link key={line.thread.id} href={`/threads/${line.thread.id}`} className="timeline-row" data-row>
            {cells}
          </Link>
        )
      })}
    </div>
  )
}
