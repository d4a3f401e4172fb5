// Did it work?
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { duration } from '../../client/reports/format.js'
import { isProgram, Text } from '../content/text'
import { Actor } from '../ui/actor'
import { Section } from '../ui/page'
import { Ago } from '../ui/time'
import { excerpt, titleOf } from '../ui/words'
import type { Run } from './reading'
import { RerunButton } from './stages'
import { runState, Shares, tally } from './standing'

/** A workflow is named with its first input that is a text, which is usually what the run is for. */
function purposeOf({ workflow, inputs }: Run): string | undefined {
  const text = Object.values(inputs ?? {}).find((value) => typeof value === 'string')
  return workflow && text ? `${workflow}: ${excerpt(text)}` : (workflow ?? undefined)
}

export function Headline({ run }: { run: Run }): ReactNode {
  const { text, tone, Icon } = runState(run)
  const { createdAt, ending, threadCounts } = run
  const purpose = purposeOf(run)
  return (
    <section className={`headline ${tone}`} aria-label="Outcome">
      <span className="sign">
        <Icon />
      </span>
      <div className="what">
        <h2 aria-live="polite">{text}</h2>
        <p className="row muted">
          {purpose && (
            <>
              <bdi className="clip">{purpose}</bdi> ·
            </>
          )}
          <span className="nowrap">
            {ending ? (
              <>
                {purpose ? 'took' : 'Took'} {duration(Date.parse(ending.at) - Date.parse(createdAt))}, ended{' '}
                <Ago at={ending.at} />
              </>
            ) : (
              <>
                {purpose ? 'began' : 'Began'} <Ago at={createdAt} />
              </>
            )}
          </span>
        </p>
      </div>
      {threadCounts.length > 0 && (
        <div className="tally small muted">
          <span>Threads: {tally(threadCounts)}</span>
          <Shares counts={threadCounts} />
        </div>
      )}
    </section>
  )
}

const TITLES = { SUCCEEDED: 'Result', FAILED: 'What went wrong', CANCELLED: 'Why it stopped' }

export function Ending({ run }: { run: Run }): ReactNode {
  const { outcome, ending } = run
  if (!outcome || !ending) return null
  const { stage, thread } = ending
  const succeeded = outcome === 'SUCCEEDED'
  const told = succeeded ? thread?.result : thread?.error
  return (
    <Section title={TITLES[outcome]} actions={<RerunButton run={run} />}>
      <div className="card stack tight ending-card" tabIndex={0}>
        {stage && !succeeded && (
          <p>
            The stage <bdi className="strong">{stage.name}</bdi> {outcome === 'FAILED' ? 'failed' : 'was cancelled'}.{' '}
            {stage.reason !== told && <bdi>{stage.reason}</bdi>}
          </p>
        )}
        {thread && (
          <div className="row">
            {thread.child && (
              <span className="nowrap row">
                <Actor who={thread.child} /> <span className="muted">·</span>
              </span>
            )}
            <Link href={`/threads/${thread.id}`} className="link clip" dir="auto">
              {titleOf(thread)}
            </Link>
          </div>
        )}
        {told?.trim() ? (
          <Text text={told} verbatim={!succeeded || isProgram(thread?.child)} />
        ) : (
          (succeeded || !stage) && <p className="muted">No {succeeded ? 'result' : 'reason'} was given.</p>
        )}
      </div>
    </Section>
  )
}
