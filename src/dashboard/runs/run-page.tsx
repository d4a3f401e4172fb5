import { List, SearchX } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { Link } from 'wouter'
import { useLive } from '../api/hooks'
import { useMe } from '../api/session'
import { keyOfWait, useWaits, WaitFacts } from '../asks/waits'
import { RunAsksDocument, RunDocument, type WaitFragment } from '../generated/operations'
import { MarkSeen } from '../attention/attention'
import { AbortRunButton, PauseBanner, PauseButton } from '../pauses/pause'
import { RunSpending, useRunSpending } from '../budgets/spending'
import { ExportButton } from '../records/export'
import { Between } from '../ui/actor'
import { Empty, Loaded, Page, Section } from '../ui/page'
import { Badge, runState, StateBadge } from '../ui/status'
import { excerpt, label } from '../ui/words'
import { Graph } from './graph'
import { nameOfRun, tally } from './run-list'
import { Stages, type Run } from './stages'
import { Timeline } from './timeline'
import { growTree } from './tree'

function Wait({ wait }: { wait: WaitFragment }): ReactNode {
  const href =
    wait.ask?.__typename === 'Consultation'
      ? `/consultations/${wait.ask.id}`
      : wait.thread && `/threads/${wait.thread.id}`
  const subject =
    excerpt(wait.ask?.question ?? (wait.kind === 'STAGE' ? wait.stage?.name : wait.thread?.title) ?? '') || 'Untitled'
  return (
    <li className="item wait">
      <Between from={wait.waiter} to={wait.waitingOn} otherwise={wait.stage ? 'a stage' : 'people'} />
      <div className="what">
        <div className="clip">
          {href ? (
            <Link href={href} dir="auto">
              {subject}
            </Link>
          ) : (
            <bdi>{subject}</bdi>
          )}
        </div>
        <WaitFacts wait={wait} />
      </div>
      <Badge tone={wait.ask ? 'warn' : 'neutral'}>
        {wait.ask?.needsApproval
          ? 'Approval'
          : wait.kind === 'ASK'
            ? 'Answer'
            : wait.kind === 'THREAD'
              ? 'Task'
              : label(wait.kind)}
      </Badge>
    </li>
  )
}

function Controls({ run }: { run: Run }): ReactNode {
  const paused = !!useRunSpending(run.key, true).data?.run?.pause
  return (
    <>
      <PauseButton scope={{ run: run.key }} paused={paused} />
      <AbortRunButton run={run.key} />
    </>
  )
}

function Body({ run }: { run: Run }): ReactNode {
  const roots = useMemo(() => growTree(run.threads.nodes, run.stages.nodes), [run])
  const asks = useLive(RunAsksDocument, { key: run.key }, { on: 'any' }).data?.asks.nodes ?? []
  const waits = useWaits({ run: run.key }) ?? []
  const partial = run.threads.pageInfo.hasNextPage || run.stages.pageInfo.hasNextPage
  const spending = useRunSpending(run.key, !run.outcome)
  const pause = spending.data?.run?.pause
  if (roots.length === 0) return <Empty Icon={SearchX} title="This run's threads were deleted" />
  return (
    <div className="scroll">
      {pause && <PauseBanner pause={pause} scope={{ run: run.key }} runId={run.id} />}
      <div className="column full">
        <Stages run={run} />
        <RunSpending from={spending} />
        <Section
          title="Graph"
          actions={
            partial && (
              <span className="small muted">
                Only the first {run.threads.nodes.length} threads and {run.stages.nodes.length} stages are drawn.
              </span>
            )
          }
        >
          <Graph roots={roots} />
        </Section>
        <Section
          title="Timeline"
          actions={
            <span className="row small muted">
              <span className="dot warn" /> waiting for an answer
            </span>
          }
        >
          <Timeline roots={roots} asks={asks} />
        </Section>
        {waits.length > 0 && (
          <Section title="Who waits on whom" count={waits.length}>
            <ul className="items">
              {waits.map((wait) => (
                <Wait key={keyOfWait(wait)} wait={wait} />
              ))}
            </ul>
          </Section>
        )}
      </div>
    </div>
  )
}

export function RunPage({ id }: { id: string }): ReactNode {
  const { canWrite } = useMe()
  const query = useLive(RunDocument, { id }, { on: 'any' })
  const run = query.data?.node?.__typename === 'Run' ? query.data.node : undefined
  return (
    <Page
      title={run ? nameOfRun(run) : 'Run'}
      up={{ href: '/runs', text: 'Runs' }}
      note={
        run && (
          <>
            {run.outcome && <StateBadge state={runState(run)} />}
            <span className="muted nowrap wide-only">{tally(run.threadCounts)}</span>
          </>
        )
      }
      actions={
        run && (
          <>
            {canWrite && !run.outcome && <Controls run={run} />}
            <ExportButton what="run" of={{ run: run.key }} />
            <Link
              href={`/threads?run=${encodeURIComponent(run.key)}`}
              className="button quiet"
              aria-label="List threads"
              title="List threads"
            >
              <List /> <span className="wide-only">List threads</span>
            </Link>
          </>
        )
      }
    >
      <MarkSeen href={`/runs/${id}`} />
      <Loaded from={query}>
        {() =>
          run ? (
            <Body run={run} />
          ) : (
            <Empty
              Icon={SearchX}
              title="There is no such run"
              actions={
                <Link href="/runs" className="button">
                  All runs
                </Link>
              }
            />
          )
        }
      </Loaded>
    </Page>
  )
}
