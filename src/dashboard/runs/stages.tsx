// A stage in words, and the ways to cancel one or run a workflow's again.
import { Ban, RotateCcw } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { CancelStageDocument } from '../../client/generated/operations.js'
import { useAction } from '../api/hooks'
import { useMe } from '../api/session'
import { RerunWorkflowDocument, type RunStageFragment } from '../generated/operations'
import { FormDialog, Opener } from '../ui/dialog'
import { Field } from '../ui/form'
import { stageState, STATES } from '../ui/status'
import { useWork, type Run } from './reading'

export function summaryOf(stage: RunStageFragment): string {
  const { status, reason, taskCount, completedCount, quorum, skippedTasks } = stage
  const state = stageState(stage)
  const words = stage.replaced ? `${state.text} · ${STATES[status].text}` : state.text
  if (reason) return `${words} · ${reason}`
  if (state === STATES.PENDING) {
    const after = stage.needs.length > 0 ? ` · after ${stage.needs.map(({ name }) => name).join(', ')}` : ''
    return `${words}${after}${stage.needsApproval ? ' · will ask for approval' : ''}`
  }
  if (!stage.startedAt || taskCount === 0) return words
  const needed = quorum < taskCount ? `, needs ${quorum}` : ''
  const skipped = skippedTasks.length > 0 ? `, ${skippedTasks.length} skipped` : ''
  return `${words} · ${completedCount} of ${taskCount} done${needed}${skipped}`
}

function CancelStage({ stage, onClose }: { stage: RunStageFragment; onClose(): void }): ReactNode {
  const action = useAction(CancelStageDocument)
  return (
    <FormDialog
      title="Cancel this stage?"
      verb="Cancel stage"
      danger
      action={action}
      onClose={onClose}
      onSend={() => action.run({ stageId: stage.id }, onClose)}
    >
      <p>
        The running tasks of <bdi>{stage.name}</bdi> are abandoned, and the stages that need it are cancelled.
      </p>
    </FormDialog>
  )
}

export function CancelStageButton({ stage }: { stage: RunStageFragment }): ReactNode {
  return (
    useMe().canWrite &&
    !stage.finishedAt && (
      <Opener
        className="button icon push"
        label={`Cancel the stage ${stage.name}`}
        dialog={(onClose) => <CancelStage stage={stage} onClose={onClose} />}
      >
        <Ban />
      </Opener>
    )
  )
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

export function RerunButton({ run }: { run: Run }): ReactNode {
  const own = useWork(run.key).data?.stages.filter(({ ofWorkflow, replaced }) => ofWorkflow && !replaced) ?? []
  return (
    useMe().canWrite &&
    own.length > 0 && (
      <Opener
        className={`button ${run.outcome === 'FAILED' ? 'primary' : 'quiet'}`}
        dialog={(onClose) => <Rerun run={run.key} stages={own} onClose={onClose} />}
      >
        <RotateCcw /> Run again
      </Opener>
    )
  )
}
