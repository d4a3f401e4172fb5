import { Route } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { Definition } from '../../protocol/workflows/definition.js'
import { readAll, useLiveRead } from '../api/hooks'
import { useMe } from '../api/session'
import { WorkflowsDocument, type SavedWorkflowFragment } from '../generated/operations'
import { Empty, Loaded, Page, ReadFailure } from '../ui/page'
import { STATES } from '../ui/status'
import { FULL, Until } from '../ui/time'
import { counted } from '../ui/words'

/** Saving a workflow makes no event. */
export const WORKFLOW_LIVENESS = { on: ['STAGE_STARTED', 'STAGE_FINISHED'], pollSeconds: 10 } as const

/** The server has checked it. */
export function definitionOf({ definition }: SavedWorkflowFragment): Definition {
  return definition as Definition
}

export function Schedule({
  workflow: { nextRunAt, lastScheduledRun: last },
}: {
  workflow: SavedWorkflowFragment
}): ReactNode {
  return (
    <>
      {nextRunAt ? (
        <>
          Next run <Until at={nextRunAt} />, on {FULL.format(Date.parse(nextRunAt))}
        </>
      ) : (
        'Not scheduled'
      )}
      {last && (
        <>
          {' '}
          ·{' '}
          <Link href={`/runs/${last.id}`} className="link">
            Last scheduled run: {STATES[last.outcome ?? 'ACTIVE'].text.toLowerCase()}
          </Link>
        </>
      )}
    </>
  )
}

function Row({ workflow }: { workflow: SavedWorkflowFragment }): ReactNode {
  const { canWrite } = useMe()
  const { description, stages } = definitionOf(workflow)
  return (
    <li className="item" data-row tabIndex={-1}>
      <div className="what">
        <div className="clip">
          <Link href={`/workflows/${workflow.name}`} className="strong">
            {workflow.name}
          </Link>{' '}
          <bdi className="muted">{description}</bdi>
        </div>
        <div className="small muted">
          {counted(Object.keys(stages).length, 'stage')} · <Schedule workflow={workflow} />
        </div>
      </div>
      {canWrite && (
        <Link href={`/workflows/${workflow.name}`} className="button" aria-label={`Start ${workflow.name}`}>
          Start…
        </Link>
      )}
    </li>
  )
}

export function WorkflowList(): ReactNode {
  const workflows = useLiveRead(['Workflows'], () => readAll(WorkflowsDocument), WORKFLOW_LIVENESS)
  return (
    <Page title="Workflows">
      <Loaded from={workflows}>
        {(all) => (
          <div className="scroll">
            <div className="column stack">
              <ReadFailure error={workflows.error} what="The workflows" retry={workflows.refetch} />
              {all.length === 0 ? (
                <Empty Icon={Route} title="No workflows yet">
                  A workflow is a graph of stages that the server runs. Those in a team's file show here once{' '}
                  <code>parley up</code> has saved them.
                </Empty>
              ) : (
                <ul className="items">
                  {all
                    .toSorted((a, b) => a.name.localeCompare(b.name))
                    .map((workflow) => (
                      <Row key={workflow.name} workflow={workflow} />
                    ))}
                </ul>
              )}
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  )
}
