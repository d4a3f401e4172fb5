import { Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { useLiveList } from '../api/hooks'
import { Cost, hasSpent } from '../budgets/usage'
import { RunsDocument, type RunsQuery } from '../generated/operations'
import { NewTask } from '../threads/thread-list'
import { ClearFilters, TabFilter, useFilters } from '../ui/filters'
import { Empty, Loaded, More, Page } from '../ui/page'
import { StateIcon } from '../ui/status'
import { Ago } from '../ui/time'
import { nameOfRun, runState, Shares, tally } from './standing'

function Row({ run }: { run: RunsQuery['page']['nodes'][number] }): ReactNode {
  const { id, key, createdAt, threadCounts, threads, usage } = run
  const [name, state] = [nameOfRun(run), runState(run)]
  return (
    <Link href={`/runs/${id}`} className="line run-line" data-row>
      <StateIcon state={state} />
      <span className="clip">
        <bdi className="strong">{name}</bdi>{' '}
        {name === key && <bdi className="muted aside">{threads.nodes[0]?.title}</bdi>}
      </span>
      <span className="muted clip who">
        <span className={`toned ${state.tone}`}>{state.text}</span>
        {threadCounts.length > 0 && ` · ${tally(threadCounts)}`}
      </span>
      <span className="meter">
        <Shares counts={threadCounts} />
      </span>
      <span className="muted count clip">{hasSpent(usage) && <Cost usage={usage} />}</span>
      <span className="muted when">
        <Ago at={createdAt} />
      </span>
    </Link>
  )
}

export function RunList(): ReactNode {
  const state = useFilters().oneOf('state', ['ACTIVE', 'FINISHED'])
  const runs = useLiveList(
    RunsDocument,
    { active: state && state === 'ACTIVE' },
    { on: 'any', keep: true, pollSeconds: 5 },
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
              {nodes.map((run) => (
                <Row key={run.id} run={run} />
              ))}
              <More more={runs.more} />
            </div>
          )
        }
      </Loaded>
    </Page>
  )
}
