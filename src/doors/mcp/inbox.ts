import { eventOfItem } from '../../core/events/read.js'
import { View } from '../../core/identity/view.js'
import { titleOf } from '../../core/input/text.js'
import { isPlainReview } from '../../core/work/attempts/rules.js'
import { inboxOf, MOST_URGENT_FIRST, readInbox } from '../../core/work/inbox/read.js'
import { hasFailedTask } from '../../core/work/tasks/policy.js'
import { askVerdict, taskVerdict } from '../../protocol/tools/verdicts.js'
import type { ApiCall, ApiView } from '../../services/services.js'
import { type InboxItem, type Prisma, type Thread } from '../../store/models.js'
import { answerEntry, attemptShown, messageEntry, outcomeEntry, questionEntry, threadEntry } from './entries.js'
import { nameOf, type Entry, type Pending, type Report } from './report.js'
import { entriesOf } from './large-entries.js'

export const PAGE_SIZE = 20

export function reviewNote(thread: Thread): string {
  if (!isPlainReview(thread)) return 'Call review with this resultId to accept the result or send it back.'
  return 'Accept the result with close_thread, or send it back with send_message.'
}

/** What every result ends with. */
export async function pendingOf({ reader, caller }: ApiCall): Promise<Pending> {
  const groups = await reader.inboxItem.groupBy({
    by: ['reason'],
    where: inboxOf(caller),
    _count: true,
  })
  const pending = groups.reduce((sum, { _count }) => sum + _count, 0)
  if (pending === 0) return { pending, summary: 'Your inbox is empty.' }
  const kinds = groups
    .toSorted((a, b) => (a.reason < b.reason ? -1 : 1))
    .map(({ reason, _count }) => `${_count} ${reason}`)
  return { pending, summary: `Pending in your inbox: ${kinds.join(', ')}. Call inbox for any that you have not seen.` }
}

export function pendingItems({ reader, caller }: ApiCall, where: Prisma.InboxItemWhereInput): Promise<InboxItem[]> {
  return reader.inboxItem.findMany({
    where: { AND: [where, inboxOf(caller)] },
    orderBy: MOST_URGENT_FIRST,
    take: PAGE_SIZE,
  })
}

export async function inboxReport(call: ApiCall, after: string | undefined): Promise<Report> {
  const { edges, hasNextPage } = await readInbox(call, { first: PAGE_SIZE, after })
  const view = new View(call)
  const todo =
    edges.length > 0
      ? 'Deal with each of these items, and then call acknowledge with its itemId.'
      : 'Nothing more needs you. To wait for work, call inbox with waitSeconds.'
  return {
    summary: `You are ${nameOf(call.caller)}. ${todo}`,
    entries: await entriesOf(call, edges, ({ node }) => itemEntry(view, node)),
    more: (shown) =>
      hasNextPage || shown < edges.length
        ? `There are more items: call inbox with after "${edges[shown - 1]?.cursor}".`
        : undefined,
  }
}

export async function itemEntry(view: ApiView, item: InboxItem): Promise<Entry> {
  const entry = (await subjectEntry(view, item)) ?? {
    kind: item.reason,
    note: 'What this was about has been deleted, or you no longer take part in it.',
  }
  return { ...entry, facts: { itemId: item.id, ...entry.facts } }
}

async function subjectEntry(view: ApiView, item: InboxItem): Promise<Entry | null> {
  const { reason: kind, subjectId, threadId } = item
  const thread = await view.find('thread', threadId)
  const noting = async (note: string): Promise<Entry | null> =>
    thread && { ...(await threadEntry(view, thread)), kind, note }
  switch (kind) {
    case 'DELEGATION':
      return thread && taskEntry(view, thread, subjectId === thread.id)
    case 'ASK':
    case 'ESCALATION': {
      const ask = await view.find('ask', subjectId)
      return ask && questionEntry(view, ask)
    }
    case 'ANSWER':
    case 'UNANSWERED': {
      const ask = await view.find('ask', (await view.find('message', subjectId))?.askId ?? subjectId)
      if (!ask) return null
      const note = ask.fromId === view.call.caller.id ? askVerdict(ask) : 'This ask needs no answer any more.'
      if (ask.answeredById) return { ...(await answerEntry(view, ask)), note }
      return { kind, facts: { askId: ask.id, question: titleOf(ask.question), askStatus: ask.status }, note }
    }
    case 'CHAT': {
      const message = await view.find('message', subjectId)
      const note = message?.type === 'ABORT' ? 'Stop what you are doing here.' : 'To reply, call send_message.'
      return message && { ...(await messageEntry(view, message)), note }
    }
    case 'REVIEW':
      return thread && { ...(await outcomeEntry(view, thread)), note: reviewNote(thread) }
    case 'CLOSING': {
      const delegated = thread?.childId && thread.parentId === view.call.caller.id
      if (delegated) return { ...(await outcomeEntry(view, thread)), note: taskVerdict(thread) }
      return (
        thread && { ...(await outcomeEntry(view, thread)), kind, note: 'This thread has ended. Stop working on it.' }
      )
    }
    case 'STALL':
      return noting('Its child has gone quiet. Wait longer, ask with send_message, or call it off with close_thread.')
    case 'LANDING':
      return noting('This work has been accepted, and the worker that did it has to land it.')
    case 'INVITATION':
      return noting('You were added to this thread. Call read for its messages.')
    case 'REMOVAL':
      return { kind, facts: { threadId }, note: 'You were taken out of this thread. Stop working on it.' }
    case 'MISSED': {
      const message = await view.find('message', subjectId)
      const note = 'The agent that had this task was never given this message of yours, so its work ignores it.'
      return message && { ...(await messageEntry(view, message)), kind, note }
    }
    case 'STAGE': {
      const stage = await view.find('stage', subjectId)
      return stage && { kind, facts: { stageId: stage.id, name: stage.name, status: stage.status } }
    }
    case 'STORAGE':
      return { kind, note: (await eventOfItem(view, item)).detail ?? undefined }
    case 'UNDELIVERABLE': {
      const stuck = await view.find('item', (await eventOfItem(view, item)).subjectId)
      const agent = (await view.find('actor', stuck?.actorId))?.name
      const task = await view.find('thread', stuck?.threadId)
      if (task && stuck && (await hasFailedTask(view, stuck)))
        return { ...(await outcomeEntry(view, task)), kind, note: 'This task has failed, and is not tried again.' }
      return {
        kind,
        facts: { agent, threadId: stuck?.threadId },
        note: "This agent's workers keep failing on an item.",
      }
    }
  }
}

async function taskEntry(view: ApiView, thread: Thread, again: boolean): Promise<Entry | null> {
  const task = await view.call.reader.message.findFirst({ where: { threadId: thread.id, sequence: 1 } })
  if (!task) return null
  const entry = await messageEntry(view, task)
  const lead = again
    ? `This task starts afresh: call read with its threadId for what has happened so far, and give attempt ${thread.attempt} in each call for it. `
    : ''
  const note = `${lead}Do it, report with send_status, and end with complete or fail.`
  return {
    ...entry,
    facts: { ...entry.facts, attempt: attemptShown(thread) },
    note: thread.childId === view.call.caller.id ? note : undefined,
  }
}
