import { ChevronRight } from 'lucide-react'
import { memo, useState, type ReactNode } from 'react'
import type { StepGroupFragment } from '../generated/operations'
import { LoadedPart } from '../ui/page'
import { Badge } from '../ui/status'
import { counted, label } from '../ui/words'
import { useSteps, type Stretch } from './reading'
import { Step } from './step'

interface Props {
  threadId: string
  group: StepGroupFragment
}

function StepList({ threadId, group }: Props): ReactNode {
  const [stretch, setStretch] = useState<Stretch>({})
  const { onlyFailed } = stretch
  const following = stretch.after === undefined && stretch.before === undefined
  const move = (text: string, to: Stretch, possible: boolean): ReactNode => (
    <button className="button quiet" disabled={!possible} onClick={() => setStretch({ onlyFailed, ...to })}>
      {text}
    </button>
  )
  return (
    <LoadedPart from={useSteps(threadId, group, stretch)} what="The steps">
      {({ steps, earlier, later }) => {
        const [first, last] = [steps[0]?.sequence ?? stretch.before, steps.at(-1)?.sequence ?? stretch.after]
        // A step that has been opened must not slide out of the page.
        const hold = (): void => setStretch({ onlyFailed, after: (earlier ? first! : group.firstSequence) - 1 })
        return (
          <>
            <ol aria-label="Steps">
              {steps.map((step) => (
                <li key={step.id}>
                  <Step
                    step={step}
                    alone={group.firstSequence === group.latest.sequence}
                    onOpen={following ? hold : undefined}
                  />
                </li>
              ))}
            </ol>
            {(earlier || later || group.failed > 0) && (
              <div className="row wrap small muted" role="group" aria-label="Which steps">
                {(earlier || later) && (
                  <>
                    {move('First', { after: group.firstSequence - 1 }, earlier)}
                    {move('Earlier', { before: first }, earlier)}
                    {move('Later', { after: last }, later)}
                    {move('Last', {}, later)}
                    {steps.length > 0 && `${first!.toLocaleString()} to ${last!.toLocaleString()}`}
                  </>
                )}
                {group.failed > 0 && (
                  <label className="row push">
                    <input
                      type="checkbox"
                      checked={!!onlyFailed}
                      onChange={({ target }) => setStretch({ onlyFailed: target.checked })}
                    />
                    Only failed
                  </label>
                )}
              </div>
            )}
          </>
        )
      }}
    </LoadedPart>
  )
}

/** The steps between two messages, as one line that counts them and names the latest. */
export const StepFold = memo(function StepFold({ threadId, group }: Props): ReactNode {
  const { firstSequence, latest, logs, running, failed } = group
  const [open, setOpen] = useState(false)
  const steps = latest.sequence - firstSequence + 1 - logs
  const counts = [
    steps > 0 && counted(steps, 'step'),
    logs > 0 && (logs > 1 ? counted(logs, 'log') : steps > 0 ? 'a log' : 'log'),
  ]
  return (
    <details
      className="steps"
      aria-live="off"
      onToggle={({ target, currentTarget }) => target === currentTarget && setOpen(currentTarget.open)}
    >
      <summary data-row>
        <span className="state-icon">
          <ChevronRight />
        </span>
        <span className="strong nowrap">{label(counts.filter(Boolean).join(' and '))}</span>
        <bdi className="what clip">{latest.title}</bdi>
        {failed > 0 && <Badge tone="bad">{failed.toLocaleString()} failed</Badge>}
        {running > 0 && <Badge tone="accent">{running.toLocaleString()} running</Badge>}
      </summary>
      {open && (
        <div>
          <StepList threadId={threadId} group={group} />
        </div>
      )}
    </details>
  )
})
