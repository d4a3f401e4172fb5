import { useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { readUpTo, useLiveRead, type List } from '../api/hooks'
import { request } from '../api/request'
import { WaitsDocument, type NextStep, type WaitFilter, type WaitFragment } from '../generated/operations'
import { Between } from '../ui/actor'
import { LoadedPart, More } from '../ui/page'
import { Badge } from '../ui/status'
import { Ago, Until } from '../ui/time'
import { excerpt } from '../ui/words'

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

/** The asks come first, since they are what holds the rest up and what a person can do something about. */
async function readWaits(filter: WaitFilter, most: number): Promise<{ nodes: WaitFragment[]; more: boolean }> {
  const read = (forAsk: boolean, count: number) =>
    readUpTo(
      count,
      async (after, first) => (await request(WaitsDocument, { filter: { ...filter, forAsk }, after, first })).waits,
    )
  const asks = await read(true, most + 1)
  const others = await read(false, most + 1 - asks.nodes.length)
  const nodes = [...asks.nodes, ...others.nodes]
  return { nodes: nodes.slice(0, most), more: nodes.length > most }
}

const AT_A_TIME = 50

export function useWaits(filter: WaitFilter): Omit<List<WaitFragment>, 'total'> {
  const [most, setMost] = useState(AT_A_TIME)
  // Seeing an item is no event.
  const { data, error, refetch } = useLiveRead(['Waits', { filter, most }], () => readWaits(filter, most), {
    on: 'any',
    pollSeconds: 5,
    keep: most > AT_A_TIME,
  })
  return { data: data?.nodes, error, refetch, more: data?.more ? () => setMost(most + AT_A_TIME) : undefined }
}

export function keyOfWait({ kind, ask, stage, thread }: WaitFragment): string {
  return `${kind} ${ask?.id ?? stage?.id} ${thread?.id}`
}

export function awaited({ kind, ask, stage, thread, waitingOn }: WaitFragment): string {
  const whom = waitingOn?.name ?? 'a person'
  if (kind === 'STAGE') return `the stage ${stage?.name} to ${stage?.status === 'PENDING' ? 'start' : 'finish'}`
  if (kind === 'ASK') return ask?.needsApproval ? 'a person to approve' : `${whom} to answer`
  if (kind === 'REVIEW') return `${whom} to review`
  return `${whom} to ${thread?.state === 'QUEUED' && waitingOn?.__typename === 'Agent' ? 'start' : 'finish'}`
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

export function hrefOfWait({ ask, thread }: WaitFragment): string | undefined {
  if (ask?.__typename === 'Consultation') return `/consultations/${ask.id}`
  return thread ? `/threads/${thread.id}` : undefined
}

const KINDS = { ASK: 'Answer', THREAD: 'Task', REVIEW: 'Review', STAGE: 'Stage' }

function Wait({ wait }: { wait: WaitFragment }): ReactNode {
  const { kind, ask, stage, thread, waiter, waitingOn } = wait
  const href = hrefOfWait(wait)
  const subject = excerpt(ask?.question ?? stage?.name ?? thread?.title ?? '') || 'Untitled'
  return (
    <li className="item wait">
      <Between from={waiter} to={waitingOn} otherwise={stage ? 'a stage' : 'people'} />
      <div className="what">
        <div className="clip">
          {href ? (
            <Link href={href} dir="auto">
              {subject}
            </Link>
          ) : (
            <bdi>{subject}</bdi>
          )}
        </div>
        <WaitFacts wait={wait} />
      </div>
      <Badge tone={ask ? 'warn' : 'neutral'}>{ask?.needsApproval ? 'Approval' : KINDS[kind]}</Badge>
    </li>
  )
}

export function WaitList({ filter }: { filter: WaitFilter }): ReactNode {
  const waits = useWaits(filter)
  return (
    <LoadedPart from={waits} what="The waits">
      {(nodes) => (
        <>
          {nodes.length === 0 && <p className="muted">Nobody is waiting.</p>}
          <ul className="items">
            {nodes.map((wait) => (
              <Wait key={keyOfWait(wait)} wait={wait} />
            ))}
          </ul>
          <More more={waits.more} />
        </>
      )}
    </LoadedPart>
  )
}
