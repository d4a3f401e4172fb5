// Waiting for a task or an ask, and saying how it then stands.
import { askVerdict, PAUSED, taskVerdict } from '../../protocol/tools/verdicts.js'
import { View } from '../../core/identity/view.js'
import { waitForAsk, waitForThread } from '../../core/work/waits/wait-for.js'
import type { ApiCall, ApiView } from '../../services/services.js'
import type { Ask, InboxItem, Thread } from '../../store/models.js'
import { answerEntry, answerMessageOf, latestStatus, outcomeEntry, questionEntry, threadEntry } from './entries.js'
import { itemEntry, PAGE_SIZE, pendingItems, reviewNote } from './inbox.js'
import type { Report } from './report.js'
import { entriesOf } from './large-entries.js'

/** The inbox items that tell the caller how an ask or a thread ended. */
export async function outcomeItems(view: ApiView, ended: Ask | Thread): Promise<InboxItem[]> {
  const message = 'question' in ended ? await answerMessageOf(view, ended) : null
  const subjectId = message?.id ?? ended.id
  return pendingItems(view.call, { subjectId, reason: { in: ['ANSWER', 'UNANSWERED', 'CLOSING'] } })
}

async function acknowledging(view: ApiView, ended: Ask | Thread): Promise<string> {
  const ids = (await outcomeItems(view, ended)).map(({ id }) => id)
  return ids.length > 0 ? ` Once you have read this, call acknowledge with itemIds ${JSON.stringify(ids)}.` : ''
}

/** Chat that came between two waits would not end the second, and could be a correction that cannot wait. */
async function secondsUnlessChat(call: ApiCall, threadId: string | null, seconds: number): Promise<number> {
  return threadId && (await pendingItems(call, { reason: 'CHAT', threadId })).length > 0 ? 0 : seconds
}

/** Adds what ends a wait early, so that the model need not fetch it. */
async function withInterruptions(view: ApiView, threadId: string | null, report: Report): Promise<Report> {
  const { entries = [] } = report
  const items = await pendingItems(view.call, {
    OR: [{ reason: 'ASK' }, ...(threadId ? [{ reason: 'CHAT' as const, threadId }] : [])],
    subjectId: { notIn: entries.flatMap(({ facts }) => (facts?.askId ? [String(facts.askId)] : [])) },
  })
  if (items.length === 0) return report
  return {
    ...report,
    summary: `${report.summary} First answer or acknowledge what has come for you below, or the wait may end at once.`,
    entries: [...entries, ...(await entriesOf(view.call, items, (item) => itemEntry(view, item)))],
  }
}

export async function awaitAsk(call: ApiCall, { id, threadId }: Ask, seconds: number): Promise<Report> {
  const { value: ask } = await waitForAsk(call, { id, seconds: await secondsUnlessChat(call, threadId, seconds) })
  const view = new View(call)
  const report = await askReport(view, ask)
  return ask.resolvedAt ? report : withInterruptions(view, threadId, report)
}

export async function askReport(view: ApiView, ask: Ask): Promise<Report> {
  const verdict = ask.fromId === view.call.caller.id ? askVerdict(ask) : `This ask is ${ask.status}.`
  return {
    summary: verdict + (ask.resolvedAt ? await acknowledging(view, ask) : ''),
    // An approval's status is its decision, so that a program cannot take ANSWERED for a yes.
    status: ask.decision ?? ask.status,
    askId: ask.id,
    entries: ask.answeredById ? [await answerEntry(view, ask)] : [],
  }
}

export async function awaitThread(call: ApiCall, id: string, seconds: number): Promise<Report> {
  const { value: thread } = await waitForThread(call, { id, seconds: await secondsUnlessChat(call, id, seconds) })
  const view = new View(call)
  const report = await threadReport(view, thread)
  return thread.status === 'ACTIVE' ? withInterruptions(view, id, report) : report
}

export async function threadReport(view: ApiView, thread: Thread): Promise<Report> {
  const { reader, caller } = view.call
  const { id: threadId, status } = thread
  const delegated = thread.childId !== null && thread.parentId === caller.id
  if (status !== 'ACTIVE') {
    const verdict = delegated ? taskVerdict(thread) : `Thread ${threadId} has ended as ${status}.`
    const summary = verdict + (await acknowledging(view, thread))
    return { summary, status, threadId, entries: [await outcomeEntry(view, thread)] }
  }
  if (thread.inReview && delegated && thread.waitingOnId === caller.id) {
    const summary = `IN REVIEW: task ${threadId} has a result for you to judge. ${reviewNote(thread)}`
    return { summary, status, threadId, entries: [await outcomeEntry(view, thread)] }
  }
  const questions = await reader.ask.findMany({
    where: { threadId, resolvedAt: null, messageId: { not: null }, toId: caller.id, needsApproval: false },
    orderBy: { id: 'asc' },
    take: PAGE_SIZE,
    select: { id: true },
  })
  if (questions.length > 0) {
    const summary = `NOT FINISHED YET: thread ${threadId} is waiting for you. Call answer with the askId below.`
    return {
      summary,
      status,
      threadId,
      entries: await entriesOf(view.call, questions, async ({ id }) =>
        questionEntry(view, await view.require('ask', id)),
      ),
    }
  }
  const onAttempt = thread.attempt > 1 ? ` It is on attempt ${thread.attempt}: give that in each call for it.` : ''
  const other =
    thread.waitingOnId === caller.id && !thread.pausedById
      ? `Thread ${threadId} is your own task, and it is your move. End it with complete or fail.${onAttempt}`
      : `Thread ${threadId} is active.`
  const entries = [await threadEntry(view, thread), ...(await latestStatus(view, thread))]
  const summary = (delegated ? taskVerdict(thread) : other) + (thread.pausedById ? ` ${PAUSED}` : '')
  return { summary, status, threadId, entries }
}
