import {
  BookOpen,
  Brain,
  FolderInput,
  Globe,
  Pencil,
  ScrollText,
  Search,
  SquareTerminal,
  Trash2,
  Wrench,
  type LucideIcon,
} from 'lucide-react'
import { memo, useState, type ReactNode } from 'react'
import { duration } from '../../client/reports/format.js'
import { Code } from '../content/code'
import type { StepKind, StepLineFragment } from '../generated/operations'
import { LoadedPart } from '../ui/page'
import { StateBadge, STATES } from '../ui/status'
import { Time } from '../ui/time'
import { label } from '../ui/words'
import { useStepTexts } from './reading'

const KINDS: Record<StepKind, LucideIcon> = {
  READ: BookOpen,
  EDIT: Pencil,
  DELETE: Trash2,
  MOVE: FolderInput,
  SEARCH: Search,
  EXECUTE: SquareTerminal,
  THINK: Brain,
  FETCH: Globe,
  OTHER: Wrench,
}

// eslint-disable-next-line no-control-regex
const COLOURS = /\x1b\[[\d;]*m/g

function Texts({ step }: { step: StepLineFragment }): ReactNode {
  return (
    <LoadedPart from={useStepTexts(step)} what={step.log ? 'The log' : 'The step'}>
      {(texts) => (
        <>
          {texts?.input && (
            <div role="group" aria-label="Input">
              <Code text={texts.input.replace(/\n$/, '')} />
            </div>
          )}
          {texts?.output ? (
            <div role="group" aria-label="Output" className={step.log ? 'from-end' : undefined}>
              <Code text={texts.output.replace(COLOURS, '')} />
            </div>
          ) : (
            step.kind !== 'EDIT' && (
              <p className="small muted">{step.status === 'RUNNING' ? 'No output yet.' : 'No output.'}</p>
            )
          )}
          {texts && texts.files.length > 0 && <code className="files muted">{texts.files.join('\n')}</code>}
        </>
      )}
    </LoadedPart>
  )
}

/** One line, whose texts are read when it is opened. None of them is Markdown. */
export const Step = memo(function Step({
  step,
  alone,
  onOpen,
}: {
  step: StepLineFragment
  /** With no other beside it, such as a plain program's log, it starts open. */
  alone: boolean
  onOpen?(): void
}): ReactNode {
  const [open, setOpen] = useState(alone)
  const { title, kind, log, status, startedAt, endedAt } = step
  const Icon = log ? ScrollText : KINDS[kind]
  const sort = log ? 'Log' : label(kind)
  const took = endedAt ? Date.parse(endedAt) - Date.parse(startedAt) : 0
  return (
    <details
      className="step"
      open={open}
      onToggle={({ currentTarget }) => {
        setOpen(currentTarget.open)
        if (currentTarget.open) onOpen?.()
      }}
    >
      <summary data-row>
        <span className="state-icon" role="img" aria-label={sort} title={sort}>
          <Icon />
        </span>
        <bdi className="what clip">{title}</bdi>
        {status !== 'SUCCEEDED' && !(log && status === 'RUNNING') && <StateBadge state={STATES[status]} />}
        {took >= 1000 && <span className="small nowrap">{duration(took)}</span>}
      </summary>
      {open && (
        <div className="stack tight">
          <Texts step={step} />
          <p className="small muted">
            Number {step.sequence.toLocaleString()} · <bdi>{step.agent.name}</bdi> ·{' '}
            <Time at={startedAt}>{new Date(startedAt).toLocaleTimeString()}</Time>
          </p>
        </div>
      )}
    </details>
  )
})
