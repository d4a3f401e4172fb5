// What happened, in words.
import type { Ask, Event as BareEvent, Message, Thread } from '../../client/base/types.js'
import type { AttemptFragment } from '../generated/operations.js'
import { styled, type Output, type Span, type Style } from './output.js'
import { duration, oneLine, relative } from './text.js'

/** With what it points to as that is now, where the command has asked for it. */
export type Event = BareEvent & {
  thread?: Pick<Thread, 'title' | 'status' | 'result' | 'error'> | null
  attempt?: AttemptFragment | null
  missed?: Pick<Message, 'content'> | null
  item?: Undelivered | null
}

interface Undelivered {
  reason: string
  lapsedClaims: number
  taskFailed: boolean
  recipient: { name: string }
  thread?: Pick<Thread, 'id' | 'title' | 'error'> | null
}

const STYLE_OF: Record<string, Style> = {
  ACTIVE: 'cyan',
  RUNNING: 'cyan',
  DELEGATION: 'cyan',
  QUESTION: 'yellow',
  CONSULTATION: 'yellow',
  STALLED: 'yellow',
  PAUSED: 'yellow',
  MISSED: 'yellow',
  RELEASED: 'yellow',
  RETRY: 'yellow',
  'SENT BACK': 'yellow',
  ACCEPTED: 'green',
  ANSWER: 'green',
  ANSWERED: 'green',
  APPROVED: 'green',
  COMPLETED: 'green',
  COMPLETION: 'green',
  SUCCEEDED: 'green',
  LANDED: 'green',
  APPROVAL: 'magenta',
  ESCALATED: 'magenta',
  ESCALATION: 'magenta',
  URGENT: 'magenta',
  ABORT: 'red',
  DENIED: 'red',
  ERROR: 'red',
  EXPIRED: 'red',
  FAILED: 'red',
  LOST: 'red',
  REJECTED: 'red',
  TIMEOUT: 'red',
  UNDELIVERABLE: 'red',
  STORAGE: 'yellow',
  ABANDONED: 'dim',
  STATUS: 'dim',
}

const ENDINGS: Record<NonNullable<AttemptFragment['outcome']>, string> = {
  COMPLETED: 'completed',
  FAILED: 'failed',
  TIMEOUT: 'timed out',
  LOST: 'was lost',
  RELEASED: 'was handed back',
  STOPPED: 'was stopped',
}

/** A type, status or priority in its colour. */
export function tag(word: string): Span {
  return styled(STYLE_OF[word], word)
}

interface ThreadState {
  status: string
  state?: string | null
  stalledAt?: string | null
  notBefore?: string | null
  importedAt?: string | null
}

/** A thread's status or, while it is active, what is more telling. */
export function threadTag({ status, state, importedAt, stalledAt, notBefore }: ThreadState): Span {
  if (status !== 'ACTIVE') return tag(status)
  if (state === 'PAUSED') return tag(state)
  if (notBefore) return styled('yellow', 'PUT OFF')
  return tag(importedAt ? 'IMPORTED' : stalledAt ? 'STALLED' : state === 'IN_REVIEW' ? 'REVIEW' : (state ?? status))
}

/** "Attempt 2 by Coder on the worker laptop". */
function attemptName({ number, agent, worker }: AttemptFragment): string {
  return `Attempt ${number} by ${agent.name}${worker == null ? '' : ` on the worker ${worker}`}`
}

/** On one line, however its worker is named and whatever its error says. */
export function describeAttempt(attempt: AttemptFragment): string {
  const { startedAt, endedAt, outcome, error } = attempt
  const end =
    outcome && endedAt && `, and ${ENDINGS[outcome]} after ${duration(Date.parse(endedAt) - Date.parse(startedAt))}`
  return oneLine(`${attemptName(attempt)} began ${relative(startedAt)}${end ?? ''}. ${error ?? ''}`).trimEnd()
}

export function clockTime(time: string): string {
  return new Date(time).toTimeString().slice(0, 8)
}

export function parties({ from, to }: Pick<Message, 'from' | 'to'>): string {
  return to ? `${from.name} → ${to.name}` : from.name
}

export interface EventInput {
  who: string
  what: string
  text: string
  /** The id of the thread, ask or stage with which to act on it. */
  id: string
}

export function describeEvent(event: Event): EventInput {
  const { kind, message, ask, stage, agent, thread, threadId = '' } = event
  const who = event.actor?.name ?? 'Parley'
  if (message) {
    const { type, progress, content } = message
    const text = progress == null || type !== 'STATUS' ? content : `${progress}% ${content}`
    const id = type === 'ANSWER' ? message.threadId : (message.ask?.id ?? message.threadId)
    return { who: type === 'STATUS' ? who : parties(message), what: type, text, id }
  }
  if (ask) return { ...aboutAsk(kind, ask, who), id: ask.id }
  if (kind.startsWith('QUOTA_') || kind === 'RETENTION_FAILED')
    return { who, what: 'STORAGE', text: event.reason ?? '', id: '' }
  if (kind === 'ATTEMPT_STARTED' || kind === 'ATTEMPT_ENDED') return { ...aboutAttempt(event), who, id: threadId }
  if (kind === 'GUIDANCE_MISSED') {
    const text = `The agent that had the task never saw this message${event.missed ? `: ${event.missed.content}` : '.'}`
    return { who, what: 'MISSED', text, id: threadId }
  }
  if (event.item) return { ...aboutUndelivered(event.item), who, id: event.item.thread?.id ?? '' }
  const what = kind.slice(kind.lastIndexOf('_') + 1)
  if (stage && kind === 'STAGE_FINISHED')
    return { who, what: stage.status, text: `Stage ${stage.name}. ${stage.reason ?? ''}`, id: stage.id }
  if (stage) return { who, what, text: `Stage ${stage.name}`, id: stage.id }
  if (agent) return { who, what, text: agent.name, id: '' }
  if (thread && kind === 'THREAD_CLOSED')
    return { who, what: thread.status, text: thread.error ?? thread.title, id: threadId }
  return { who, what: event.change ?? what, text: event.reason ?? event.summary ?? thread?.title ?? '', id: threadId }
}

function aboutAttempt({ kind, attempt, thread }: Event): Pick<EventInput, 'what' | 'text'> {
  const name = attempt ? attemptName(attempt) : 'An attempt'
  if (kind === 'ATTEMPT_STARTED') return { what: 'STARTED', text: `${name} began${thread ? `: ${thread.title}` : '.'}` }
  const ending = attempt?.outcome ? ENDINGS[attempt.outcome] : 'was lost or handed back'
  return { what: attempt?.outcome ?? 'REQUEUED', text: `${name} ${ending}, so the task gets another.` }
}

function aboutUndelivered(item: Undelivered): Pick<EventInput, 'what' | 'text'> {
  const { reason, lapsedClaims, taskFailed, recipient, thread } = item
  if (thread && taskFailed)
    return {
      what: 'FAILED',
      text: `The task "${thread.title}" has failed, and is not tried again. ${thread.error ?? ''}`,
    }
  const text = `The workers of ${recipient.name} took this ${reason.toLowerCase()} ${lapsedClaims} times and never finished`
  return { what: 'UNDELIVERABLE', text: `${text}${thread ? `: ${thread.title}` : '.'}` }
}

function aboutAsk(kind: Event['kind'], ask: Ask, who: string): Omit<EventInput, 'id'> {
  if (kind === 'ASK_RESOLVED') {
    const text = ask.answer || ask.question
    return { who: ask.answeredBy ? `${who} → ${ask.from.name}` : who, what: ask.decision ?? ask.status, text }
  }
  const what = ask.needsApproval ? 'APPROVAL' : kind === 'ASK_ESCALATED' ? 'ESCALATED' : 'CONSULTATION'
  return { who: `${ask.from.name} → ${ask.to?.name ?? 'people'}`, what, text: ask.question }
}

export function printEvent(out: Output, event: Event, { ids = true } = {}): void {
  const { who, what, text, id } = describeEvent(event)
  const time = styled('dim', clockTime(event.at))
  if (ids) out.row([time, styled('dim', id), who, tag(what), text], [8, 26, 22, 12])
  else out.row([time, who, tag(what), text], [8, 22, 12])
}

export function printMessage(out: Output, message: Message, decision?: string | null): void {
  const { sequence, type, progress, content, ask, attachments } = message
  const lead = [styled('dim', `#${sequence}`), styled('dim', clockTime(message.createdAt))]
  if (type === 'STATUS' && !content.trim().includes('\n')) {
    const cells = [...lead, message.from.name, tag(type), `${progress == null ? '' : `${progress}% `}${content}`]
    out.row(cells, [3], { cut: false })
  } else {
    out.row([...lead, styled('bold', parties(message)), tag(decision ?? type), styled('dim', ask?.id ?? '')], [3], {
      cut: false,
    })
    out.quote(content)
  }
  printAttachments(out, attachments)
}

export function printAttachments(out: Output, attachments: Message['attachments']): void {
  for (const { name, size, url } of attachments)
    out.line(
      styled('dim', `  + ${oneLine(name)}, ${size} bytes: parley download ${url.slice(url.lastIndexOf('/') + 1)}`),
    )
}
