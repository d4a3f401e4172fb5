import { ArrowUpRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { percent, timeSpan } from '../../client/reports/format.js'
import type * as api from '../../client/generated/operations.js'
import { Actor, Between } from '../ui/actor'
import { askState, StateIcon } from '../ui/status'
import { Ago } from '../ui/time'
import { excerpt, label } from '../ui/words'
import { useNarrowed } from './scope'

const TIME_HEADINGS = ['Median answer', '95th percentile', 'Escalation']
const HEADINGS = ['Threads', 'Completion', 'With questions', 'Without', 'Asks', ...TIME_HEADINGS]

const count = (value: number): string => value.toLocaleString()

function timesOf(asks: api.AskCountsFragment): string[] {
  return [timeSpan(asks.medianAnswerSeconds), timeSpan(asks.p95AnswerSeconds), percent(asks.escalationRate)]
}

function cellsOf({ threads, asks }: api.CountsFragment): string[] {
  const rates = [threads.completion, threads.withQuestions, threads.withoutQuestions].map(({ rate }) => percent(rate))
  return [count(threads.total), ...rates, count(asks.total), ...timesOf(asks)]
}

interface TableProps {
  name: string
  headings: string[]
  rows: { key: string; head: ReactNode; cells: string[] }[]
}

/** It scrolls sideways on a narrow screen, so a keyboard must be able to reach it. */
export function Table({ name, headings, rows }: TableProps): ReactNode {
  return (
    <div className="items figures" role="group" aria-label={name} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, head, cells }) => (
            <tr key={key}>
              <th scope="row">{head}</th>
              {cells.map((cell, i) => (
                <td key={i} className={/[1-9%s]/.test(cell) ? undefined : 'muted'}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

export function TypeTable({ types }: { types: api.TotalsFragment['asks']['byType'] }): ReactNode {
  const rows = types.map((asks) => ({
    key: asks.type,
    head: (
      <>
        {label(asks.type)}
        {asks.approved + asks.rejected > 0 && (
          <span className="muted small aside">
            {count(asks.approved)} approved, {count(asks.rejected)} rejected
          </span>
        )}
      </>
    ),
    cells: [...[asks.total, asks.answered, asks.unresolved, asks.expired, asks.cancelled].map(count), ...timesOf(asks)],
  }))
  const headings = ['Type', 'Asks', 'Answered', 'Unresolved', 'Expired', 'Cancelled', ...TIME_HEADINGS]
  return <Table name="Figures of each type" headings={headings} rows={rows} />
}

export function AgentTable({
  agents,
  side,
}: {
  agents: api.AgentCountsFragment[]
  side: 'received' | 'sent'
}): ReactNode {
  const narrowed = useNarrowed()
  const rows = agents.map(({ actor, [side]: figures }) => ({
    key: actor.id,
    head: (
      <Link href={narrowed('agent', actor.name)} className="row" data-row>
        <Actor who={actor} />
      </Link>
    ),
    cells: cellsOf(figures),
  }))
  return <Table name={`What each agent ${side}`} headings={['Agent', ...HEADINGS]} rows={rows} />
}

export function RunTable({ runs }: { runs: api.RunCountsFragment[] }): ReactNode {
  const narrowed = useNarrowed()
  const rows = runs.map(({ run, ...figures }) => ({
    key: run.id,
    head: (
      <span className="row">
        <Link href={narrowed('run', run.key)} className="clip" title={run.key} data-row>
          <bdi>{run.key}</bdi>
        </Link>
        <Link
          href={`/runs/${run.id}`}
          className="button icon"
          aria-label={`Open the run ${run.key}`}
          title="Open the run"
        >
          <ArrowUpRight />
        </Link>
      </span>
    ),
    cells: cellsOf(figures),
  }))
  return <Table name="Figures of each run" headings={['Run', ...HEADINGS]} rows={rows} />
}

export function Repeats({ repeats }: { repeats: api.RepeatFragment[] }): ReactNode {
  return (
    <div className="items">
      {repeats.map(({ question, count: times, lastAskedAt, asks }) => (
        <details key={question} className="repeat">
          <summary data-row>
            <span className="badge accent">{count(times)} times</span>
            <bdi className="what clip">{excerpt(question)}</bdi>
            <span className="muted when nowrap">
              <Ago at={lastAskedAt} />
            </span>
          </summary>
          {asks.map((ask) => (
            <Link
              key={ask.id}
              href={ask.__typename === 'Question' ? `/threads/${ask.thread?.id}` : `/consultations/${ask.id}`}
            >
              <StateIcon state={askState(ask)} />
              <Between from={ask.from} to={ask.to} otherwise={ask.__typename === 'Question' ? 'everyone' : 'people'} />
              <span className="muted when push">
                {ask.__typename === 'Question' ? 'Thread' : 'Consultation'} · <Ago at={ask.createdAt} />
              </span>
            </Link>
          ))}
          {times > asks.length && <p className="muted small">These are the latest {asks.length}.</p>}
        </details>
      ))}
    </div>
  )
}
