import type { EventKind, InboxReason, NoticeFragment } from '../generated/operations'
import { askState, STATES, type State } from '../ui/status'
import { titleOf } from '../ui/words'

/** The items that are news. The other reasons stand for something that has a card of its own. */
export const NEWS: Partial<Record<InboxReason, string>> = {
  CHAT: 'New message',
  ANSWER: 'Answered',
  UNANSWERED: 'Went unanswered',
  ASK: 'Question',
  REVIEW: 'Ready for review',
  DELEGATION: 'Delegated',
  INVITATION: 'You were invited',
  REMOVAL: 'You were taken out',
  STALL: 'Stalled',
  MISSED: 'The agent never saw your message',
  CLOSING: 'Closed',
  STAGE: 'Stage finished',
}

/** How the thing ended, for the news that something has. */
export function endingOf({ reason, event }: NoticeFragment): State | undefined {
  if (event.__typename === 'ThreadEvent' && reason === 'CLOSING' && event.thread) return STATES[event.thread.status]
  if (event.__typename === 'AskEvent' && (reason === 'ANSWER' || reason === 'UNANSWERED') && event.ask)
    return askState(event.ask)
  if (event.__typename !== 'StageEvent' || !event.stage) return undefined
  const state = STATES[event.stage.status]
  return { ...state, text: `Stage ${state.text.toLowerCase()}` }
}

const STORAGE_TITLES: Partial<Record<EventKind, string>> = {
  QUOTA_NEARED: 'The workspace is nearly full',
  QUOTA_REACHED: 'The workspace is full',
  RETENTION_FAILED: 'Retention has failed',
}

export function storageNews({ event }: NoticeFragment): { title: string; reason: string; mild: boolean } {
  const { kind, reason } = event as Extract<typeof event, { __typename: 'StorageEvent' }>
  return { title: STORAGE_TITLES[kind] ?? 'Storage', reason, mild: kind === 'QUOTA_NEARED' }
}

export interface Subject {
  href: string | undefined
  title: string
}

function ofThread(thread: { id: string; title: string } | null | undefined): Subject {
  return thread
    ? { href: `/threads/${thread.id}`, title: titleOf(thread) }
    : { href: undefined, title: 'Something since deleted' }
}

/** What an inbox item is about, and where to see it. */
export function subjectOf({ event }: NoticeFragment): Subject {
  if (event.__typename === 'MessageEvent') return ofThread(event.message?.thread)
  if (event.__typename === 'ThreadEvent') return ofThread(event.thread)
  if (event.__typename === 'AskEvent' && event.ask)
    return event.ask.__typename === 'Question'
      ? ofThread(event.ask.thread)
      : { href: `/consultations/${event.ask.id}`, title: `A consultation from ${event.ask.from.name}` }
  if (event.__typename === 'StageEvent' && event.stage)
    return { href: `/runs/${event.stage.run.id}`, title: event.stage.name }
  return ofThread(event.__typename === 'InboxEvent' ? event.item?.thread : undefined)
}

type Undelivered = Extract<NoticeFragment['event'], { __typename: 'InboxEvent' }>['item']

export function undeliveredOf({ event }: NoticeFragment): Undelivered | undefined {
  return event.__typename === 'InboxEvent' ? event.item : undefined
}

/** A task fails when too many of its attempts are lost. Any other undeliverable item is only kept from workers. */
export function isFailedTask(notice: NoticeFragment): boolean {
  return undeliveredOf(notice)?.taskFailed ?? false
}
