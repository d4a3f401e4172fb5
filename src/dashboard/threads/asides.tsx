// The lines between a thread's messages that say who did and decided what.
import {
  CirclePause,
  ClockAlert,
  Coins,
  Flag,
  Play,
  RotateCcw,
  TimerReset,
  UserMinus,
  UserPlus,
  UserRoundCog,
  type LucideIcon,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { DecisionLineFragment, MessageDetailFragment, NoteKind, NoteLineFragment } from '../generated/operations'
import { askState, type Tone } from '../ui/status'
import { Ago } from '../ui/time'
import { excerpt } from '../ui/words'

export interface Aside {
  key: string
  afterMessage: number | undefined
  at: string
  Icon: LucideIcon
  tone?: Tone
  words: ReactNode
}

const ICONS: Record<NoteKind, LucideIcon> = {
  EXTENDED: TimerReset,
  REASSIGNED: UserRoundCog,
  RESTARTED: RotateCcw,
  STALLED: ClockAlert,
  PARTICIPANT_ADDED: UserPlus,
  PARTICIPANT_REMOVED: UserMinus,
  PAUSED: CirclePause,
  RESUMED: Play,
  BUDGET_SET: Coins,
  CLOSED: Flag,
}

export function ofNote({ sequence, afterMessage, at, kind, text }: NoteLineFragment): Aside {
  const tone = kind === 'STALLED' || kind === 'PAUSED' ? 'warn' : undefined
  return { key: `note ${sequence}`, afterMessage, at, Icon: ICONS[kind], tone, words: <bdi>{text}</bdi> }
}

/** An approval that was asked for in a consultation, as a coding agent's is, has no message of its own. */
export function ofDecision(ask: DecisionLineFragment, messages: MessageDetailFragment[]): Aside {
  const at = ask.resolvedAt!
  const { text, tone, Icon } = askState(ask)
  const words = (
    <>
      <bdi>{ask.answeredBy?.name}</bdi> {text.toLowerCase()} the request of <bdi>{ask.from.name}</bdi>:{' '}
      <Link href={`/consultations/${ask.id}`} dir="auto">
        {excerpt(ask.question)}
      </Link>
    </>
  )
  return { key: ask.id, afterMessage: messages.findLast((one) => one.createdAt <= at)?.sequence, at, Icon, tone, words }
}

export function AsideLine({ aside: { Icon, tone = 'neutral', words, at } }: { aside: Aside }): ReactNode {
  return (
    <div className="aside-line" role="note">
      <span className={`state-icon ${tone}`}>
        <Icon />
      </span>
      <p>
        {words}{' '}
        <span className="small nowrap">
          <Ago at={at} />
        </span>
      </p>
    </div>
  )
}
