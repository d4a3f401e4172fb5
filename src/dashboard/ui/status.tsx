import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleQuestionMark,
  CircleSlash,
  CircleX,
  ClockAlert,
  Eye,
  type LucideIcon,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type {
  AskStateFragment,
  AskStatus,
  StageStatus,
  ThreadStateFragment,
  ThreadStatus,
} from '../generated/operations'

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad'

export interface State {
  text: string
  tone: Tone
  Icon: LucideIcon
}

const state = (text: string, tone: Tone, Icon: LucideIcon): State => ({ text, tone, Icon })

export const STATES: Record<ThreadStatus | AskStatus | StageStatus, State> = {
  ACTIVE: state('Active', 'accent', CircleDot),
  COMPLETED: state('Completed', 'good', CircleCheck),
  FAILED: state('Failed', 'bad', CircleX),
  ABANDONED: state('Abandoned', 'neutral', CircleSlash),
  TIMEOUT: state('Timed out', 'bad', ClockAlert),
  OPEN: state('Open', 'accent', CircleQuestionMark),
  ESCALATED: state('Escalated', 'warn', CircleAlert),
  ANSWERED: state('Answered', 'good', CircleCheck),
  EXPIRED: state('Expired', 'bad', ClockAlert),
  CANCELLED: state('Cancelled', 'neutral', CircleSlash),
  PENDING: state('Pending', 'neutral', CircleDashed),
  RUNNING: state('Running', 'accent', CircleDot),
  SUCCEEDED: state('Succeeded', 'good', CircleCheck),
}

export const STALLED = state('Stalled', 'warn', CirclePause)
export const IN_REVIEW = state('In review', 'warn', Eye)

const IMPORTED = state('Imported', 'neutral', CirclePause)
const ASKING = state('Asking', 'warn', CircleQuestionMark)

export function threadState({ status, stalledAt, inReview, child, waitingOn, importedAt }: ThreadStateFragment): State {
  if (status !== 'ACTIVE') return STATES[status]
  if (importedAt) return IMPORTED
  return stalledAt ? STALLED : inReview ? IN_REVIEW : child && waitingOn?.id !== child.id ? ASKING : STATES.ACTIVE
}

/** A live delegation always waits on somebody. If that is nobody in particular, any person may act. */
export function waitsOnPeople({ status, child, waitingOn, importedAt }: ThreadStateFragment): boolean {
  return status === 'ACTIVE' && !!child && !waitingOn && !importedAt
}

export function askState({ status, decision }: Pick<AskStateFragment, 'status' | 'decision'>): State {
  if (!decision) return STATES[status]
  return decision === 'APPROVED' ? state('Approved', 'good', CircleCheck) : state('Rejected', 'bad', CircleX)
}

export function StateIcon({ state: { text, tone, Icon } }: { state: State }): ReactNode {
  return (
    <span className={`state-icon ${tone}`} role="img" aria-label={text} title={text}>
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
      <Icon /> {text}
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
