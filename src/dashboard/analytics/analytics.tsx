import { ChartColumn, ListFilter } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { percent, timeSpan } from '../../client/reports/format.js'
import {
  AnalyticsOverviewDocument,
  type AnalyticsOverviewQuery,
  type CountsFragment,
} from '../../client/generated/operations.js'
import { useLiveRead } from '../api/hooks'
import { request } from '../api/request'
import { useMe } from '../api/session'
import { hasSpent } from '../budgets/usage'
import { ClearFilters, TabFilter, useFilters } from '../ui/filters'
import { Empty, LoadFailure, More, Page, Section, Spinner } from '../ui/page'
import { counted } from '../ui/words'
import { Charts } from './charts'
import { CsvButton } from './download'
import { ScopeBar, useScope } from './scope'
import { AgentTable, Repeats, RunTable, TypeTable } from './tables'
import { UsageSection, useUsageReport } from './usage'

type Overview = AnalyticsOverviewQuery['analytics']
type List = 'agents' | 'runs' | 'questions'

const MIN_POLL_SECONDS = 5
/** A read may go through every selected row, so the page rests this many times as long as it took, and follows no events. */
const REST = 30
const MAX_ROWS = 500

function restAfter({ seconds }: { seconds: number }): number {
  return Math.max(MIN_POLL_SECONDS, REST * seconds)
}

function Headline({ name, value, children }: { name: string; value: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt className="muted">{name}</dt>
      <dd className="value">{value}</dd>
      <dd className="muted small">{children}</dd>
    </div>
  )
}

function Headlines({ totals: { threads, asks } }: { totals: CountsFragment }): ReactNode {
  const { completion, conversations } = threads
  return (
    <dl className="items headlines">
      <Headline name="Threads" value={threads.total.toLocaleString()}>
        {threads.active.toLocaleString()} active{conversations > 0 && `, ${counted(conversations, 'conversation')}`}
      </Headline>
      <Headline name="Completion rate" value={percent(completion.rate)}>
        {completion.completed.toLocaleString()} of {completion.closed.toLocaleString()} closed
      </Headline>
      <Headline name="Asks" value={asks.total.toLocaleString()}>
        {asks.unresolved.toLocaleString()} unresolved
      </Headline>
      <Headline name="Median time to answer" value={timeSpan(asks.medianAnswerSeconds)}>
        {asks.answered > 0 ? `95% within ${timeSpan(asks.p95AnswerSeconds)}` : 'None answered'}
      </Headline>
      <Headline name="Escalation rate" value={percent(asks.escalationRate)}>
        {asks.escalations.toLocaleString()} of {counted(asks.total, 'ask')}
      </Headline>
    </dl>
  )
}

function Breakdowns({ overview, more }: { overview: Overview; more(list: List): (() => void) | undefined }): ReactNode {
  const { totals, byTime, byAgent, byRun, repeatedQuestions } = overview
  const side = useFilters().get('side') === 'sent' ? 'sent' : 'received'
  const types = totals.asks.byType.filter(({ total }) => total > 0)
  return (
    <>
      {byTime && (
        <Section
          title={`By ${byTime.interval.toLowerCase()}`}
          actions={
            <>
              <span className="muted small clip">{byTime.timeZone}</span>
              <CsvButton by="time" />
            </>
          }
        >
          <Charts series={byTime} totals={totals} />
        </Section>
      )}
      {types.length > 0 && (
        <Section title="Asks by type" actions={<CsvButton by="type" />}>
          <TypeTable types={types} />
        </Section>
      )}
      <Section
        title="Most repeated questions"
        actions={repeatedQuestions.nodes.length > 0 && <CsvButton by="question" />}
      >
        {repeatedQuestions.nodes.length > 0 ? (
          <Repeats repeats={repeatedQuestions.nodes} />
        ) : (
          <p className="card muted">
            No question was asked twice. One that is will show here: its answer belongs in the task.
          </p>
        )}
        {repeatedQuestions.pageInfo.hasNextPage && <More more={more('questions')} />}
      </Section>
      <Section
        title="By agent"
        actions={
          <>
            <TabFilter name="side" label="Side" options={{ '': 'Received', sent: 'Sent' }} />
            <CsvButton by="agent" />
          </>
        }
      >
        <AgentTable agents={byAgent.nodes} side={side} />
        {byAgent.pageInfo.hasNextPage && <More more={more('agents')} />}
      </Section>
      {byRun.nodes.length > 0 && (
        <Section title="By run" actions={<CsvButton by="run" />}>
          <RunTable runs={byRun.nodes} />
          {byRun.pageInfo.hasNextPage && <More more={more('runs')} />}
        </Section>
      )}
    </>
  )
}

function Nothing(): ReactNode {
  const { canWrite } = useMe()
  if (useFilters().clear)
    return (
      <Empty Icon={ListFilter} title="No thread or ask matches" actions={<ClearFilters />}>
        Each counts at the time when it was started. Try a longer range.
      </Empty>
    )
  const start = canWrite && (
    <Link href="/new" className="button primary">
      New thread
    </Link>
  )
  return (
    <Empty Icon={ChartColumn} title="Nothing to count yet" actions={start}>
      Once agents delegate and ask, this shows how often work gets done, how long answers take and which questions keep
      coming back. History that you bring in with <code>parley import</code> counts too.
    </Empty>
  )
}

export default function Analytics(): ReactNode {
  const scope = useScope()
  const [rows, setRows] = useState({ agents: 12, runs: 8, questions: 8 })
  const { data, error, refetch, isPlaceholderData } = useLiveRead(
    ['Analytics', scope, rows],
    async () => {
      const started = performance.now()
      const { analytics } = await request(AnalyticsOverviewDocument, { ...scope, ...rows, overTime: true })
      return { overview: analytics, seconds: (performance.now() - started) / 1000 }
    },
    { keep: true, pollSeconds: restAfter },
  )
  const more = (list: List): (() => void) | undefined =>
    rows[list] < MAX_ROWS ? () => setRows({ ...rows, [list]: Math.min(MAX_ROWS, rows[list] * 4) }) : undefined
  const usage = useUsageReport(restAfter)
  const totals = data?.overview.totals
  // Work that began before the range can have spent within it.
  const spent = !!usage.data && hasSpent(usage.data.total)
  return (
    <Page title="Analytics">
      <ScopeBar />
      {error ? (
        // Figures that can no longer be read would pass for current ones.
        <LoadFailure error={error} retry={refetch}>
          <ClearFilters />
        </LoadFailure>
      ) : data && totals && (spent || totals.threads.total + totals.asks.total > 0) ? (
        <div className="scroll" aria-busy={isPlaceholderData}>
          <div className="column analytics">
            <Headlines totals={totals} />
            <UsageSection from={usage} />
            <Breakdowns overview={data.overview} more={more} />
          </div>
        </div>
      ) : data && usage.data ? (
        <Nothing />
      ) : data && usage.error ? (
        <LoadFailure error={usage.error} retry={usage.refetch} />
      ) : (
        <Spinner />
      )}
    </Page>
  )
}
