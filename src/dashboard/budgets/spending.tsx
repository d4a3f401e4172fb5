// What a thread or a run has used, against its budget. Usage makes no event, so it is polled for.
import { Gauge } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { useAction, useLive } from '../api/hooks'
import { useMe } from '../api/session'
import {
  RunSpendingDocument,
  SetBudgetDocument,
  ThreadSpendingDocument,
  type ThreadDetailFragment,
} from '../generated/operations'
import { Opener } from '../ui/dialog'
import { LoadedPart, Section } from '../ui/page'
import { BudgetDialog, Meters, type Limits, type Scope } from './budget'
import { Spent } from './usage'

/** Work that has ended can still report what its last turn cost. */
const POLL_SECONDS = { active: 2, ended: 15 }

interface Props {
  scope: Scope
  budget: Limits
}

function SetBudget({ scope, budget, onClose }: Props & { onClose(): void }): ReactNode {
  return (
    <BudgetDialog
      title={'run' in scope ? 'Budget of this run' : 'Budget of this thread'}
      budget={budget}
      action={useAction(SetBudgetDocument)}
      inputOf={(limits, basedOn) => ({ ...scope, budget: limits, basedOn })}
      onClose={onClose}
    >
      It counts all that {'run' in scope ? "the run's threads use" : 'this thread and its sub-threads use'}, with what
      is already used.
    </BudgetDialog>
  )
}

function BudgetButton({ className, ...props }: Props & { className?: string }): ReactNode {
  return (
    <Opener className={className} dialog={(onClose) => <SetBudget {...props} onClose={onClose} />}>
      {!className && <Gauge />} {props.budget ? 'Change budget' : 'Set budget'}
    </Opener>
  )
}

export function ThreadSpending({ thread: { id, status } }: { thread: ThreadDetailFragment }): ReactNode {
  const { canWrite } = useMe()
  const active = status === 'ACTIVE'
  const query = useLive(
    ThreadSpendingDocument,
    { id },
    { on: ['THREAD_CLOSED'], pollSeconds: POLL_SECONDS[active ? 'active' : 'ended'] },
  )
  return (
    <section className="stack tight" aria-label="Usage">
      <h2>Usage</h2>
      <LoadedPart from={query} what="The usage">
        {({ thread }) => {
          if (!thread) return null
          const { usage, totalUsage, budget, budgetUsed, run } = thread
          return (
            <>
              <Spent usage={usage} />
              {JSON.stringify(usage) !== JSON.stringify(totalUsage) && (
                <>
                  <h2>With its sub-threads</h2>
                  <Spent usage={totalUsage} />
                </>
              )}
              {budget && budgetUsed && (
                <>
                  <h2>Budget</h2>
                  <Meters budget={budget} used={budgetUsed} usage={totalUsage} />
                </>
              )}
              {canWrite && active && <BudgetButton scope={{ threadId: id }} budget={budget} />}
              {run.budget && run.budgetUsed && (
                <>
                  <h2>
                    Budget of{' '}
                    <Link href={`/runs/${run.id}`} className="underlined">
                      its run
                    </Link>
                  </h2>
                  <Meters budget={run.budget} used={run.budgetUsed} usage={run.usage} />
                </>
              )}
            </>
          )
        }}
      </LoadedPart>
    </section>
  )
}

export function RunSpending({ run: key, active }: { run: string; active: boolean }): ReactNode {
  const { canWrite } = useMe()
  const query = useLive(
    RunSpendingDocument,
    { key },
    { on: 'any', pollSeconds: POLL_SECONDS[active ? 'active' : 'ended'] },
  )
  const run = query.data?.run
  return (
    <Section
      title="What it cost"
      actions={canWrite && run && <BudgetButton className="link small" scope={{ run: key }} budget={run.budget} />}
    >
      <div className="card spending">
        <LoadedPart from={query} what="The usage">
          {({ run }) =>
            run && (
              <>
                <Spent usage={run.usage} />
                {run.budget && run.budgetUsed && (
                  <div className="meters small muted">
                    <Meters budget={run.budget} used={run.budgetUsed} usage={run.usage} />
                  </div>
                )}
              </>
            )
          }
        </LoadedPart>
      </div>
    </Section>
  )
}
