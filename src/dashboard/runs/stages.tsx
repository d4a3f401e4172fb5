// A workflow's stages in words, with the ways to let its run go on.
import { RotateCcw } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { useAction } from '../api/hooks'
import { useMe } from '../api/session'
import { Json } from '../content/code'
import { RerunWorkflowDocument, type RunQuery, type RunStageFragment } from '../generated/operations'
import { FormDialog, Opener } from '../ui/dialog'
import { Field } from '../ui/form'
import { Section } from '../ui/page'
import { AWAITING_APPROVAL, stageState, StateIcon, STATES } from '../ui/status'

export type Run = Extract<RunQuery['node'], { __typename: 'Run' }>

export function summaryOf(stage: RunStageFragment): string {
  const { status, reason, taskCount, completedCount, quorum, skippedTasks } = stage
  const state = stageState(stage)
  const words = stage.replaced ? `${state.text} · ${STATES[status].text}` : state.text
  if (reason) return `${words} · ${reason}`
  // A stage with a task for each item has none until it starts.
  if (taskCount === 0 || state === AWAITING_APPROVAL) return words
  const needed = quorum < taskCount ? `, needs ${quorum}` : ''
  const skipped = skippedTasks.length > 0 ? `, ${skippedTasks.length} skipped` : ''
  return `${words} · ${completedCount} of ${taskCount} done${needed}${skipped}`
}

function Rerun({ run, stages, onClose }: { run: string; stages: RunStageFragment[]; onClose(): void }): ReactNode {
  const action = useAction(RerunWorkflowDocument, { keyed: true })
  // As they were when the dialog opened, so that the choice cannot change by itself.
  const [failed] = useState(() =>
    stages.filter(({ status }) => status === 'FAILED' || status === 'CANCELLED').map(({ name }) => name),
  )
  const [from, setFrom] = useState('')
  return (
    <FormDialog
      title="Run this workflow again"
      verb="Run again"
      action={action}
      onClose={onClose}
      onSend={() => action.run({ run, from: from || undefined }, onClose)}
    >
      <p>
        {failed.length > 0 ? (
          <>
            What failed or was cancelled runs again: <bdi>{failed.join(', ')}</bdi>.
          </>
        ) : (
          'No stage has failed.'
        )}{' '}
        The run keeps its inputs, and the definition that it started with.
      </p>
      <Field
        label="Start from"
        hint={
          from
            ? `${from} and every stage after it are done afresh, even if they succeeded.`
            : 'What has succeeded is kept.'
        }
      >
        <select required={failed.length === 0} value={from} onChange={({ target }) => setFrom(target.value)}>
          <option value="">{failed.length > 0 ? 'Where it stopped' : 'Choose…'}</option>
          {stages.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      </Field>
    </FormDialog>
  )
}

function Stage({ stage }: { stage: RunStageFragment }): ReactNode {
  const { canWrite } = useMe()
  const state = stageState(stage)
  return (
    <li className="item">
      <StateIcon state={state} />
      <div className="what">
        <div>
          <bdi className="strong">{stage.name}</bdi>{' '}
          {stage.needs.length > 0 && (
            <span className="small muted">after {stage.needs.map(({ name }) => name).join(', ')}</span>
          )}
        </div>
        <div className="small muted">
          {summaryOf(stage)}
          {stage.needsApproval && !stage.approval && !stage.finishedAt && ' · will ask for approval'}
        </div>
      </div>
      {state === AWAITING_APPROVAL && (
        <Link href={`/consultations/${stage.approval?.id}`} className={`button ${canWrite ? 'primary' : ''}`}>
          {canWrite ? 'Decide' : 'See the request'}
        </Link>
      )}
    </li>
  )
}

/** Without a workflow it lists only the stages that wait for a person. */
export function Stages({ run }: { run: Run }): ReactNode {
  const { canWrite } = useMe()
  const own = run.stages.nodes.filter(({ ofWorkflow, replaced }) => ofWorkflow && !replaced)
  const listed = run.stages.nodes.filter((stage) => own.includes(stage) || stageState(stage) === AWAITING_APPROVAL)
  if (listed.length === 0) return null
  return (
    <Section
      title={run.workflow ? `Stages of ${run.workflow}` : 'Stages to approve'}
      actions={
        canWrite &&
        own.length > 0 && (
          <Opener
            className={`button ${run.outcome === 'FAILED' ? 'primary' : ''}`}
            dialog={(onClose) => <Rerun run={run.key} stages={own} onClose={onClose} />}
          >
            <RotateCcw /> Run again
          </Opener>
        )
      }
    >
      <div className="stack tight">
        <ul className="items">
          {listed.map((stage) => (
            <Stage key={stage.id} stage={stage} />
          ))}
        </ul>
        <Json title="Inputs" value={Object.keys(run.inputs ?? {}).length > 0 ? run.inputs : null} />
      </div>
    </Section>
  )
}
