import type { ReactNode } from 'react'
import { duration } from '../../client/reports/format.js'
import type { AttemptFragment, ThreadDetailFragment } from '../generated/operations'
import { StateBadge, STATES, threadState } from '../ui/status'
import { Ago, Time } from '../ui/time'

function Attempt({ attempt, thread }: { attempt: AttemptFragment; thread: ThreadDetailFragment }): ReactNode {
  const { number, agent, worker, startedAt, endedAt, outcome, error } = attempt
  return (
    <li className="stack flush">
      <div className="row">
        <span className="strong">Attempt {number}</span>
        <span className="push">
          <StateBadge state={outcome ? STATES[outcome] : threadState(thread)} />
        </span>
      </div>
      <p>
        <bdi>{agent.name}</bdi>
        {worker != null && (
          <>
            {' '}
            on the worker <bdi>{worker}</bdi>
          </>
        )}
      </p>
      <p className="small muted">
        Began <Ago at={startedAt} />
        {endedAt && (
          <>
            {' · '}
            <Time at={endedAt}>ended after {duration(Date.parse(endedAt) - Date.parse(startedAt))}</Time>
          </>
        )}
      </p>
      {error && (
        <p className="small muted" dir="auto">
          {error}
        </p>
      )}
    </li>
  )
}

/** Newest first, so that the one which is going on is in view. */
export function Attempts({ thread }: { thread: ThreadDetailFragment }): ReactNode {
  if (thread.attempts.length === 0) return null
  return (
    <section className="stack tight">
      <h2>Attempts</h2>
      <ul className="attempts stack" aria-label="Attempts">
        {thread.attempts.toReversed().map((attempt) => (
          <Attempt key={attempt.number} attempt={attempt} thread={thread} />
        ))}
      </ul>
    </section>
  )
}
