import { useState, type ReactNode } from 'react'
import { amountText, MEASURES, type Measure } from '../../protocol/budget.js'
import { formatDollars } from '../../protocol/usage.js'
import type { Action } from '../api/hooks'
import type { LimitsFragment, SpentFragment, UsedFragment } from '../generated/operations'
import { FormDialog } from '../ui/dialog'
import { Field, NumberInput, type Entries } from '../ui/form'
import { COMPACT } from './usage'

/** What a budget or a pause is on. */
export type Scope = { threadId: string } | { run: string }
export type Limits = LimitsFragment | null | undefined

const LABELS: Record<Measure, string> = { cost: 'Dollars', tokens: 'Tokens', steps: 'Steps', threads: 'Threads' }

const NEARLY = 0.8

interface MetersProps {
  budget: LimitsFragment
  used: UsedFragment
  usage: SpentFragment
}

/** Each limit against what counts for it. */
export function Meters({ budget, used, usage }: MetersProps): ReactNode {
  return MEASURES.map((measure) => {
    const limit = budget[measure]
    if (!limit) return null
    const share = used[measure] / limit
    const guessed = measure === 'cost' && usage.estimatedCost + usage.unpricedTokens > 0
    const text =
      measure === 'cost' && usage.cost == null && used.cost === 0
        ? `No cost reported, of ${formatDollars(limit)}`
        : `${measure === 'cost' ? formatDollars(used.cost) : used[measure].toLocaleString()} of ${amountText(measure, limit)}${guessed ? ' (estimated)' : ''}`
    const brief = measure === 'tokens' ? `${COMPACT.format(used.tokens)} of ${COMPACT.format(limit)} tokens` : text
    return (
      <div
        key={measure}
        className={`budget-meter ${share >= 1 ? 'bad' : share >= NEARLY ? 'warn' : 'accent'}`}
        title={measure === 'threads' ? `${text}. Reviews do not count.` : text}
      >
        {brief}
        <span className="track" aria-hidden>
          <span style={{ width: `${100 * Math.min(1, share)}%` }} />
        </span>
      </div>
    )
  })
}

export function BudgetFields({ budget }: { budget?: Limits }): ReactNode {
  return (
    <div className="limits">
      {MEASURES.map((measure) => (
        <Field key={measure} label={LABELS[measure]}>
          <NumberInput name={measure} placeholder="No limit" defaultValue={budget?.[measure] ?? ''} />
        </Field>
      ))}
    </div>
  )
}

/** Absent if no field is filled in. */
export function budgetIn(form: Entries): LimitsFragment | undefined {
  const given = MEASURES.filter((measure) => form.text(measure))
  return given.length > 0 ? Object.fromEntries(given.map((measure) => [measure, form.number(measure)])) : undefined
}

interface BudgetDialogProps<Input> {
  title: string
  budget: Limits
  action: Action<Input, unknown>
  inputOf(budget: LimitsFragment, basedOn: LimitsFragment): Input
  onClose(): void
  children: ReactNode
}

/** It changes only the limits that were edited, so that what somebody else has done to the others stands. */
export function BudgetDialog<Input>({ budget, inputOf, children, ...dialog }: BudgetDialogProps<Input>): ReactNode {
  const [shown] = useState(budget)
  function save(form: Entries): void {
    dialog.action.run(inputOf(budgetIn(form) ?? {}, shown ?? {}), dialog.onClose)
  }
  return (
    <FormDialog {...dialog} verb="Save budget" onSend={save}>
      <p>{children} Reaching a limit pauses the work, and asks people whether to raise it.</p>
      <BudgetFields budget={shown} />
    </FormDialog>
  )
}
