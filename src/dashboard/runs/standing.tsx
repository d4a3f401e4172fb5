// How a run stands, in the words and figures that its page and the list of runs share.
import { CircleAlert, CircleQuestionMark } from 'lucide-react'
import type { ReactNode } from 'react'
import type { BlockerKind, RunStandingFragment, ThreadStatus } from '../generated/operations'
import { pauseState, STALLED, STATES, WITH_PERSON, type State } from '../ui/status'
import { titleOf } from '../ui/words'

type Counts = { status: ThreadStatus; count: number }[]

const ORDER: ThreadStatus[] = ['COMPLETED', 'ACTIVE', 'FAILED', 'TIMEOUT', 'ABANDONED']

function inOrder(counts: Counts): Counts {
  return counts.toSorted((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status))
}

export function tally(counts: Counts): string {
  return inOrder(counts)
    .map(({ status, count }) => `${count.toLocaleString()} ${STATES[status].text.toLowerCase()}`)
    .join(' · ')
}

export function Shares({ counts }: { counts: Counts }): ReactNode {
  return (
    <span className="track shares">
      {inOrder(counts).map(({ status, count }) => (
        <span key={status} className={STATES[status].tone} style={{ flexGrow: count }} />
      ))}
    </span>
  )
}

/** The server makes a key up for a run that was given none, and then its first thread names it better. */
export function nameOfRun({ key, threads }: RunStandingFragment): string {
  return /^run-[0-9a-z]{20}$/.test(key) && threads.nodes[0] ? titleOf(threads.nodes[0]) : key
}

/** For each kind: what it makes of a run, and what follows a count of them. */
export const BLOCKERS: Record<BlockerKind, { state: State; counted: string }> = {
  PAUSE: { state: { ...STATES.PAUSED, text: 'Partly paused' }, counted: 'paused' },
  APPROVAL: { state: { text: 'Waiting for an approval', tone: 'warn', Icon: CircleAlert }, counted: 'to approve' },
  QUESTION: { state: { text: 'Waiting for an answer', tone: 'warn', Icon: CircleQuestionMark }, counted: 'to answer' },
  REVIEW: { state: { ...STATES.IN_REVIEW, text: 'Waiting for a review' }, counted: 'to review' },
  PERSON_TASK: { state: WITH_PERSON, counted: 'with people' },
  STALL: { state: STALLED, counted: 'stalled' },
  AGENT_QUESTION: { state: STATES.RUNNING, counted: 'asking' },
  RETRY: { state: STATES.RUNNING, counted: 'put off' },
  AGENT_REVIEW: { state: STATES.RUNNING, counted: 'in review' },
  WORK: { state: STATES.RUNNING, counted: 'running' },
  QUEUE: { state: STATES.QUEUED, counted: 'queued' },
}

export function runState({ outcome, pause, blockerCounts: [first] }: RunStandingFragment): State {
  if (outcome) return STATES[outcome]
  if (pause) return pauseState(pause)
  return first ? BLOCKERS[first.kind].state : STATES.ACTIVE
}
