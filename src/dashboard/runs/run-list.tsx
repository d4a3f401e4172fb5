import { Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { useLiveList } from '../api/hooks'
import { Cost, hasSpent } from '../budgets/usage'
import { RunsDocument, type ThreadStatus } from '../generated/operations'
import { NewTask } from '../threads/thread-list'
import { ClearFilters, TabFilter, useFilters } from '../ui/filters'
import { Empty, Loaded, More, Page } from '../ui/page'
import { pauseState, runState, StateIcon, STATES } from '../ui/status'
import { Ago } from '../ui/time'
import { titleOf } from '../ui/words'

type Counts = { status: ThreadStatus; count: number }[]

const ORDER: ThreadStatus[] = ['COMPLETED', 'ACTIVE', 'FAILED', 'TIMEOUT', 'ABANDONED']

function inOrder(counts: Counts): Counts {
  return counts.toSorted((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status))
}

export function tally(counts: Counts): string {
  return inOrder(counts)
    .map(({ status, count }) => `${count.toLocaleString()} ${STATES[status].text.toLowerCase()}`)
    .join(' · ')
}

/** The server makes a key up for a run that was given none, and then its first thread names it better. */
export function nameOfRun({ key, threads }: { key: string; threads: { nodes: { title: string }[] } }): string {
  return /^run-[0-9a-z]{20}$/.test(key) && threads.nodes[0] ? titleOf(threads.nodes[0]) : key
}

export function RunList(): ReactNode {
  const state = useFilters().oneOf('state', ['ACTIVE', 'FINISHED'])
  const runs = useLiveList(
    RunsDocument,
    { active: state && state === 'ACTIVE' },
    { on: ['THREAD_CREATED', 'THREAD_CLOSED', 'THREAD_DELETED', 'THREAD_UPDATED'], keep: true, pollSeconds: 5 },
  )
  return (
    <Page title="Runs">
      <div className="toolbar">
        <TabFilter name="state" label="Which runs" options={{ '': 'All', active: 'Active', finished: 'Finished' }} />
      </div>
      <Loaded from={runs}>
        {(nodes) =>
          nodes.length === 0 ? (
            <Empty
              Icon={Workflow}
              title={state ? `No ${state.toLowerCase()} runs` : 'No runs yet'}
              actions={state ? <ClearFilters /> : <NewTask />}
            >
              A run is one piece of work, with every thread and stage that it was split into.
            </Empty>
          ) : (
            <div className="scroll">
              {nodes.map(({ id, key, outcome, createdAt, threadCounts, threads, usage, pause }) => (
                <Link key={id} href={`/runs/${id}`} className="line run-line" data-row>
                  <StateIcon state={pause ? pauseState(pause) : runState({ outcome })} />
                  <span className="clip">
                    <bdi className="strong">{nameOfRun({ key, threads })}</bdi>{' '}
                    {nameOfRun({ key, threads }) === key && (
                      <bdi className="muted aside">{threads.nodes[0]?.title}</bdi>
                    )}
                  </span>
                  <span className="muted clip who">
                    {pause && <span className="toned warn">{pauseState(pause).text} · </span>}
                    {outcome && (
                      <span className={`toned ${STATES[outcome].tone}`}>
                        {STATES[outcome].text}
                        {threadCounts.length > 0 && ' · '}
                      </span>
                    )}
                    {tally(threadCounts)}
                  </span>
                  <span className="meter">
                    <span className="track shares">
                      {inOrder(threadCounts).map(({ status, count }) => (
                        <span key={status} className={STATES[status].tone} style={{ flexGrow: count }} />
                      ))}
                    </span>
                  </span>
                  <span className="muted count clip">{hasSpent(usage) && <Cost usage={usage} />}</span>
                  <span className="muted when">
                    <Ago at={createdAt} />
                  </span>
                </Link>
              ))}
              <More more={runs.more} />
            </div>
          )
        }
      </Loaded>
    </Page>
  )
}
