// A run, in the order of the morning's questions: did it work, what holds it up, what did it cost, and what changed?
import { Braces, List, SearchX } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { useLive } from '../api/hooks'
import { useMe } from '../api/session'
import { WaitList } from '../asks/waits'
import { MarkSeen } from '../attention/attention'
import { RunSpending } from '../budgets/spending'
import { Json } from '../content/code'
import { RunDocument } from '../generated/operations'
import { AbortRunButton, PauseButton } from '../pauses/pause'
import { ExportButton } from '../records/export'
import { Tabs, useFilters } from '../ui/filters'
import { Empty, Loaded, LoadedPart, Page } from '../ui/page'
import { Blockers } from './blockers'
import { ChangeSummary, Diffs } from './changes'
import { Graph } from './graph'
import { Ending, Headline } from './outcome'
import { useWork, type Run } from './reading'
import { RerunButton } from './stages'
import { nameOfRun } from './standing'
import { Timeline } from './timeline'

const VIEWS = { '': 'Timeline', graph: 'Graph', diffs: 'Diffs', waits: 'Who waits on whom' }
type View = keyof typeof VIEWS

function threadsOf({ key }: Run): string {
  return `/threads?run=${encodeURIComponent(key)}`
}

function graphiqlFor({ key }: Run): string {
  const query = `# Paste your token under Headers, below.
{
  run(key: ${JSON.stringify(key)}) {
    outcome
    usage { cost }
    blockers(first: 5) {
      nodes { kind wait { explanation } }
    }
  }
}
`
  return `/graphql?${new URLSearchParams({ query })}`
}

function Drawing({ run, As }: { run: Run; As: typeof Timeline }): ReactNode {
  return (
    <LoadedPart from={useWork(run.key)} what="The run's threads">
      {(work) => (
        <>
          {work.partial && (
            <p className="small muted">
              Only {work.threads.length.toLocaleString()} threads and {work.stages.length.toLocaleString()} stages are
              drawn or counted here.{' '}
              <Link href={threadsOf(run)} className="underlined">
                List all its threads
              </Link>
            </p>
          )}
          {work.root.children.length > 0 ? <As work={work} /> : <p className="muted">Its threads were deleted.</p>}
        </>
      )}
    </LoadedPart>
  )
}

function Body({ run, onMore }: { run: Run; onMore: (() => void) | undefined }): ReactNode {
  const filters = useFilters()
  const view = (Object.keys(VIEWS) as View[]).find((one) => one === filters.get('view')) ?? ''
  const details = useRef<HTMLElement>(null)
  function openDiffs(): void {
    filters.set('view', 'diffs')
    details.current?.scrollIntoView({ block: 'start' })
  }
  return (
    <div className="scroll">
      <div className="run">
        <Headline run={run} />
        <div className="answers">
          <div className="stack tight">
            <Blockers run={run} onMore={onMore} />
            <Ending run={run} />
          </div>
          <div className="totals">
            <RunSpending run={run.key} active={!run.outcome} />
            <ChangeSummary run={run} onOpen={openDiffs} />
          </div>
        </div>
        <section ref={details} className="stack tight" aria-label={VIEWS[view]}>
          <div className="row wrap views">
            <Tabs label="View" options={VIEWS} value={view} onChange={(value) => filters.set('view', value)} />
            <span className="row push">
              {!run.outcome && <RerunButton run={run} />}
              <Link href={threadsOf(run)} className="button quiet">
                <List /> List threads
              </Link>
              <a href={graphiqlFor(run)} target="_blank" rel="noreferrer" className="button quiet">
                <Braces /> Open in GraphiQL
              </a>
            </span>
          </div>
          {view === 'diffs' ? (
            <Diffs run={run} />
          ) : view === 'waits' ? (
            <WaitList filter={{ run: run.key }} />
          ) : (
            <Drawing run={run} As={view === 'graph' ? Graph : Timeline} />
          )}
          <Json title="Inputs" value={Object.keys(run.inputs ?? {}).length > 0 ? run.inputs : null} />
        </section>
      </div>
    </div>
  )
}

const BLOCKERS = { atFirst: 3, more: 20, most: 200 }

export function RunPage({ id }: { id: string }): ReactNode {
  const { canWrite } = useMe()
  const [blockers, setBlockers] = useState(BLOCKERS.atFirst)
  // That a task has been taken up, or an ask seen, is no event.
  const query = useLive(RunDocument, { id, blockers }, { on: 'any', keep: true, pollSeconds: 5 })
  const run = query.data?.node?.__typename === 'Run' ? query.data.node : undefined
  const onMore = blockers < BLOCKERS.most ? () => setBlockers(blockers + BLOCKERS.more) : undefined
  return (
    <Page
      title={run ? nameOfRun(run) : 'Run'}
      up={{ href: '/runs', text: 'Runs' }}
      actions={
        run && (
          <>
            {canWrite && !run.outcome && (
              <>
                <PauseButton scope={{ run: run.key }} paused={!!run.pause} />
                <AbortRunButton run={run.key} />
              </>
            )}
            <ExportButton what="run" of={{ run: run.key }} />
          </>
        )
      }
    >
      <MarkSeen href={`/runs/${id}`} />
      <Loaded from={query}>
        {() =>
          run ? (
            <Body run={run} onMore={onMore} />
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
