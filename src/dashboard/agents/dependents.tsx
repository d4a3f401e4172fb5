import type { ReactNode } from 'react'
import { useLive } from '../api/hooks'
import { DependentsDocument, type DependentsQuery } from '../generated/operations'
import { LoadedPart } from '../ui/page'
import { counted } from '../ui/words'

const MAX_NAMED = 12

type Found = DependentsQuery['dependents']

function spawnedText({ spawned }: Found): string {
  const named = spawned
    .toSorted((a, b) => b.tasks - a.tasks)
    .slice(0, MAX_NAMED)
    .map(({ name, tasks }) => (tasks > 0 ? `${name} (${counted(tasks, 'task')})` : name))
  if (spawned.length > MAX_NAMED) named.push(`and ${spawned.length - MAX_NAMED} more`)
  return `${counted(spawned.length, 'spawned agent')} will retire too: ${named.join(', ')}.`
}

function effectsOf(found: Found, leaving: boolean, person: boolean): string[] {
  const { spawned, tasks, delegated, asks, reviews } = found
  return [
    spawned.length > 0 && spawnedText(found),
    tasks > 0 && `${counted(tasks, 'task')} will fail, unless reassigned first.`,
    leaving && delegated > 0 && `${counted(delegated, 'task')} delegated to others will be abandoned.`,
    asks > 0 && `${counted(asks, 'open question')} will ${leaving ? 'be cancelled' : 'go to the operators'}.`,
    person && reviews > 0 && `${counted(reviews, 'review')} will go to the operators.`,
  ].filter((effect) => effect !== false)
}

/** What happens to work if somebody leaves, or else becomes a viewer. */
export function Dependents({
  of: { name, __typename },
  leaving = false,
}: {
  of: { name: string; __typename: string }
  leaving?: boolean
}): ReactNode {
  return (
    <LoadedPart from={useLive(DependentsDocument, { name }, { on: 'any' })} what="The work that depends on this">
      {({ dependents }) => {
        const effects = effectsOf(dependents, leaving, __typename === 'Person')
        if (effects.length === 0) return <p className="muted">No work under way is affected.</p>
        return (
          <ul className="card stack tight" aria-label="Effects on work">
            {effects.map((effect) => (
              <li key={effect}>{effect}</li>
            ))}
          </ul>
        )
      }}
    </LoadedPart>
  )
}
