import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleQuestionMark,
  CircleSlash,
  CircleX,
  Clock,
  ClockAlert,
  Eye,
  GitMerge,
  Hourglass,
  RotateCcw,
  Undo2,
  Unplug,
  UserRound,
  type LucideIcon,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type {
  AskStateFragment,
  AskStatus,
  AttemptOutcome,
  PauseBriefFragment,
  RunStageFragment,
  StageStatus,
  ThreadState,
  ThreadStateFragment,
  ThreadStatus,
  Verdict,
} from '../generated/operations'
import { excerpt } from './words'

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad'

export interface State {
  text: string
  tone: Tone
  Icon: LucideIcon
  /** Why it is so, in full. */
  why?: string
}

const state = (text: string, tone: Tone, Icon: LucideIcon): State => ({ text, tone, Icon })

export const STATES: Record<
  ThreadStatus | Exclude<ThreadState, 'ENDED'> | AttemptOutcome | AskStatus | StageStatus,
  State
> = {
  ACTIVE: state('Active', 'accent', CircleDot),
  COMPLETED: state('Completed', 'good', CircleCheck),
  FAILED: state('Failed', 'bad', CircleX),
  ABANDONED: state('Abandoned', 'neutral', CircleSlash),
  TIMEOUT: state('Timed out', 'bad', ClockAlert),
  QUEUED: state('Queued', 'neutral', CircleDashed),
  WAITING: state('Waiting', 'accent', Hourglass),
  IN_REVIEW: state('In review', 'warn', Eye),
  PAUSED: state('Paused', 'warn', CirclePause),
  LOST: state('Lost', 'bad', Unplug),
  RELEASED: state('Handed back', 'neutral', Undo2),
  STOPPED: state('Stopped', 'neutral', CircleSlash),
  OPEN: state('Open', 'accent', CircleQuestionMark),
  ESCALATED: state('Escalated', 'warn', CircleAlert),
  ANSWERED: state('Answered', 'good', CircleCheck),
  EXPIRED: state('Expired', 'bad', ClockAlert),
  CANCELLED: state('Cancelled', 'neutral', CircleSlash),
  SKIPPED: state('Skipped', 'neutral', CircleSlash),
  PENDING: state('Pending', 'neutral', CircleDashed),
  RUNNING: state('Running', 'accent', CircleDot),
  SUCCEEDED: state('Succeeded', 'good', CircleCheck),
}

export const VERDICTS: Record<Verdict, State> = {
  ACCEPT: state('Accepted', 'good', CircleCheck),
  // An objection after the last round goes to people, and sends nothing back.
  SEND_BACK: state('Changes requested', 'warn', Undo2),
}

export const STALLED = state('Stalled', 'warn', CirclePause)

const IMPORTED = state('Imported', 'neutral', CirclePause)
const ASKING = state('Waiting', 'warn', CircleQuestionMark)

export const WITH_PERSON = state('Waiting for a person', 'warn', UserRound)
const LANDING = state('Being landed', 'accent', GitMerge)
const PUT_OFF = state('Put off', 'neutral', Clock)

export function pauseState({ reason, by, explanation }: PauseBriefFragment): State {
  const words = { REQUESTED: `Paused by ${by?.name}`, BUDGET: 'Paused at its budget', REPEATING: 'Paused in a loop' }
  return { ...state(words[reason], 'warn', CirclePause), why: explanation }
}

const REPLACED = state('Replaced', 'neutral', RotateCcw)
const AWAITING_APPROVAL = state('Awaiting approval', 'warn', CircleAlert)

export function stageState({ status, pause, finishedAt, replaced, approval }: RunStageFragment): State {
  if (replaced) return REPLACED
  if (finishedAt) return STATES[status]
  if (approval && !approval.resolvedAt) return AWAITING_APPROVAL
  return pause ? pauseState(pause) : STATES[status]
}

export function threadState(thread: ThreadStateFragment): State {
  const { status, state, stalledAt, child, waitingOn, importedAt, pause, notBefore } = thread
  if (status !== 'ACTIVE' || state === 'ENDED') return STATES[status]
  if (importedAt) return IMPORTED
  if (pause) return pauseState(pause)
  if (notBefore) return { ...PUT_OFF, why: thread.notBeforeReason ?? undefined }
  if (stalledAt) return STALLED
  if (thread.review?.phase === 'LANDING') return LANDING
  if (child?.__typename === 'Person' && (state === 'QUEUED' || state === 'RUNNING')) return WITH_PERSON
  return state === 'WAITING' && waitingOn?.id !== child?.id ? ASKING : STATES[state ?? status]
}

/** A live delegation always waits on somebody. If that is nobody in particular, any person may act. */
export function waitsOnPeople({ status, child, waitingOn, importedAt }: ThreadStateFragment): boolean {
  return status === 'ACTIVE' && !!child && !waitingOn && !importedAt
}

/** A thread's state as the start of a phrase, and the actor whose name ends it. */
export function standingOf(thread: ThreadStateFragment): { words: string; who?: ThreadStateFragment['child'] } {
  const { status, state, child, waitingOn, stalledAt, importedAt } = thread
  const { text, why } = threadState(thread)
  if (importedAt) return { words: status === 'ACTIVE' ? text : `${text}, imported` }
  if (status === 'ACTIVE' && thread.pause) return { words: text }
  if (status === 'ACTIVE' && thread.notBefore) return { words: why ? `${text}: ${excerpt(why)}` : text }
  if (stalledAt) return { words: `${text} on`, who: child }
  if (text === WITH_PERSON.text) return { words: 'Waiting on', who: child }
  if (state === 'QUEUED') return { words: `${text} for`, who: child }
  if (state === 'IN_REVIEW')
    return waitingOn ? { words: `${text} by`, who: waitingOn } : { words: `${text} by any operator` }
  if (waitsOnPeople(thread)) return { words: 'Waiting on a person' }
  if (waitingOn && waitingOn.id !== child?.id) return { words: 'Waiting on', who: waitingOn }
  return { words: text, who: state === 'RUNNING' ? child : undefined }
}

export function askState({ status, decision }: Pick<AskStateFragment, 'status' | 'decision'>): State {
  if (!decision) return STATES[status]
  return decision === 'APPROVED' ? state('Approved', 'good', CircleCheck) : state('Rejected', 'bad', CircleX)
}

export function StateIcon({ state: { text, tone, Icon, why } }: { state: State }): ReactNode {
  return (
    <span className={`state-icon ${tone}`} role="img" aria-label={text} title={why ? `${text}. ${why}` : text}>
      <Icon />
    </span>
  )
}

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>
}

export function StateBadge({ state: { text, tone, Icon } }: { state: State }): ReactNode {
  return (
    <Badge tone={tone}>
      <Icon /> <span className="clip">{text}</span>
    </Badge>
  )
}

export function Progress({ value, tone = 'accent' }: { value: number; tone?: Tone }): ReactNode {
  return (
    <span className={`progress ${tone}`} role="progressbar" aria-label="Progress" aria-valuenow={value}>
      <span className="track">
        <span style={{ width: `${value}%` }} />
      </span>
      <span className="figure">{value}%</span>
    </span>
  )
}

export function ThreadProgress({ thread }: { thread: ThreadStateFragment }): ReactNode {
  if (thread.progress == null || thread.status === 'COMPLETED') return null
  return <Progress value={thread.progress} tone={thread.status === 'ACTIVE' ? threadState(thread).tone : 'neutral'} />
}
