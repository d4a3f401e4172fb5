// What happened, in words.
import type { Ask, Event as BareEvent, Message, Thread } from '../../client/base/types.js'
import { styled, type Output, type Span, type Style } from './output.js'
import { oneLine } from './text.js'

/** With its thread as it is now, where the command has asked for that. */
export type Event = BareEvent & { thread?: Pick<Thread, 'title' | 'status' | 'result' | 'error'> | null }

const STYLE_OF: Record<string, Style> = {
  ACTIVE: 'cyan',
  DELEGATION: 'cyan',
  QUESTION: 'yellow',
  CONSULTATION: 'yellow',
  STALLED: 'yellow',
  ANSWER: 'green',
  ANSWERED: 'green',
  APPROVED: 'green',
  COMPLETED: 'green',
  COMPLETION: 'green',
  SUCCEEDED: 'green',
  APPROVAL: 'magenta',
  ESCALATED: 'magenta',
  ESCALATION: 'magenta',
  URGENT: 'magenta',
  ABORT: 'red',
  DENIED: 'red',
  ERROR: 'red',
  EXPIRED: 'red',
  FAILED: 'red',
  REJECTED: 'red',
  TIMEOUT: 'red',
  UNDELIVERABLE: 'red',
  STORAGE: 'yellow',
  ABANDONED: 'dim',
  STATUS: 'dim',
}

/** A type, status or priority in its colour. */
export function tag(word: string): Span {
  return styled(STYLE_OF[word], word)
}

interface ThreadState {
  status: string
  inReview: boolean
  stalledAt?: string | null
  importedAt?: string | null
}

/** A thread's status or, while it is active, what is more telling. */
export function threadTag({ status, importedAt, stalledAt, inReview }: ThreadState): Span {
  return tag(
    status !== 'ACTIVE' ? status : importedAt ? 'IMPORTED' : stalledAt ? 'STALLED' : inReview ? 'REVIEW' : status,
  )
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
  const what = kind.slice(kind.lastIndexOf('_') + 1)
  if (stage && kind === 'STAGE_FINISHED')
    return { who, what: stage.status, text: `Stage ${stage.name}. ${stage.reason ?? ''}`, id: stage.id }
  if (stage) return { who, what, text: `Stage ${stage.name}`, id: stage.id }
  if (agent) return { who, what, text: agent.name, id: '' }
  if (thread && kind === 'THREAD_CLOSED')
    return { who, what: thread.status, text: thread.error ?? thread.title, id: threadId }
  return { who, what: event.change ?? what, text: event.reason ?? thread?.title ?? '', id: threadId }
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

export function printMessage(out: Output, message: Message): void {
  const { sequence, type, progress, content, ask, attachments } = message
  const lead = [styled('dim', `#${sequence}`), styled('dim', clockTime(message.createdAt))]
  if (type === 'STATUS' && !content.trim().includes('\n')) {
    const cells = [...lead, message.from.name, tag(type), `${progress == null ? '' : `${progress}% `}${content}`]
    out.row(cells, [3], { cut: false })
  } else {
    out.row([...lead, styled('bold', parties(message)), tag(type), styled('dim', ask?.id ?? '')], [3], { cut: false })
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
