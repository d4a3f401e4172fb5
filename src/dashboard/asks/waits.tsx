import type { ReactNode } from 'react'
import { readUpTo, useLiveRead } from '../api/hooks'
import { request } from '../api/request'
import { WaitsDocument, type NextStep, type WaitFilter, type WaitFragment } from '../generated/operations'
import { Ago, Until } from '../ui/time'

const NEXT: Record<NextStep, string> = {
  ESCALATE: 'goes to people',
  EXPIRE: 'expires',
  FINISH_STAGE: 'stage finishes',
  REQUEUE: 'tried again',
  RESUME: 'resumed',
  STALL: 'flagged as stalled',
  START_STAGE: 'stage starts',
  TIMEOUT: 'times out',
}

export async function readWaits(filter: WaitFilter): Promise<WaitFragment[]> {
  return (await readUpTo(200, async (after, first) => (await request(WaitsDocument, { filter, after, first })).waits))
    .nodes
}

export function useWaits(filter: WaitFilter): WaitFragment[] | undefined {
  // Seeing an item is no event.
  const waits = useLiveRead(['Waits', { filter }], () => readWaits(filter), { on: 'any', pollSeconds: 5 }).data
  // Asks come first, as what a person can do something about.
  return waits?.toSorted((a, b) => Number(!a.ask) - Number(!b.ask))
}

export function keyOfWait({ kind, ask, stage, thread }: WaitFragment): string {
  return `${kind} ${ask?.id ?? stage?.id} ${thread?.id}`
}

export function awaited({ kind, ask, stage, thread, waitingOn }: WaitFragment): string {
  const whom = waitingOn?.name ?? 'a person'
  if (kind === 'STAGE') return `the stage ${stage?.name} to ${stage?.status === 'PENDING' ? 'start' : 'finish'}`
  if (kind === 'ASK') return ask?.needsApproval ? 'a person to approve' : `${whom} to answer`
  if (kind === 'REVIEW') return `${whom} to review`
  return `${whom} to ${thread?.state === 'QUEUED' ? 'start' : 'finish'}`
}

export function WaitFacts({ wait }: { wait: WaitFragment }): ReactNode {
  return (
    <span className="small muted">
      Began <Ago at={wait.since} />
      {wait.kind !== 'STAGE' && (wait.seenAt ? ' · seen' : ' · not seen yet')}
      {wait.next === 'RESUME' && ' · paused'}
      {wait.nextAt && (
        <>
          {' · '}
          {NEXT[wait.next]} <Until at={wait.nextAt} />
        </>
      )}
    </span>
  )
}
