// Core's records as the entries of a result.
import { isOnline } from '../../core/identity/registry.js'
import { listOf, titleOf } from '../../core/input/text.js'
import { decisionOf } from '../../core/work/attempts/approvals.js'
import { lastErrorOf } from '../../core/work/attempts/attempt.js'
import { isPlainReview } from '../../core/work/attempts/rules.js'
import { lastResultId } from '../../core/work/reviews/read.js'
import { priorResultsOf } from '../../core/work/threads/read.js'
import { stateOf } from '../../core/work/threads/state.js'
import { detailsOf, profileOf } from '../../protocol/tools/descriptions.js'
import type { ApiView } from '../../services/services.js'
import type { Actor, Ask, Message, Thread } from '../../store/models.js'
import { noteShownTask } from './own-tasks.js'
import { firstThatFit, SLICE_BYTES, withTexts } from '../../store/texts.js'
import { leanView } from '../memory.js'
import type { Entry, Party } from './report.js'

export async function partyOf(view: ApiView, actorId: string | null): Promise<Party | undefined> {
  const actor = await view.find('actor', actorId)
  return actor ? { kind: actor.kind, name: actor.name } : undefined
}

export async function messageEntry(view: ApiView, message: Message): Promise<Entry> {
  const { id, threadId, type, askId, progress } = message
  const ask = await view.find('ask', askId)
  const attachments = await view.call.reader.attachment.findMany({
    where: { messageId: id },
    orderBy: { id: 'asc' },
  })
  const details = type === 'DELEGATION' ? await detailsOfTask(view, await view.require('thread', threadId)) : ''
  if (type === 'DELEGATION') await noteShownTask(view, await view.require('thread', threadId))
  const attached = attachments.map(({ id, name, size }) => `\nAttached: ${name}, ${size} bytes, id ${id}`).join('')
  return {
    kind: type,
    from: await partyOf(view, message.fromId),
    to: await partyOf(view, message.toId),
    facts: { threadId, askId, askStatus: ask?.status, decision: ask && (await decisionOf(view.call, ask)), progress },
    words: { text: message.content + details + (attached && `\n${attached}`), source: id },
  }
}

async function detailsOfTask(view: ApiView, thread: Thread): Promise<string> {
  const all = await priorResultsOf(leanView(view.call), thread)
  const whole = await withTexts(view.call, firstThatFit(all, SLICE_BYTES))
  const priorResults = await Promise.all(
    all.map(async ({ childId, status, result }, i) => ({
      child: await view.require('actor', childId),
      status,
      result: whole[i] ? whole[i].result : result && `(Call read with id "${thread.id}/prior/${i}" for this result.)`,
    })),
  )
  return detailsOf({
    capability: thread.capability,
    arguments: JSON.parse(thread.arguments ?? 'null'),
    files: listOf(thread.files),
    topics: listOf(thread.topics),
    outputSchema: JSON.parse(thread.outputSchema ?? 'null'),
    lastError: await lastErrorOf(view, thread),
    reviewOfId: thread.reviewOfId,
    priorResults,
  })
}

export async function questionEntry(view: ApiView, ask: Ask): Promise<Entry> {
  const { id, threadId, priority, defaultAnswer, needsApproval } = ask
  const message = await view.find('message', ask.messageId)
  const consultation = message ? null : await view.call.reader.consultation.findUnique({ where: { id } })
  const parts = [
    message ? (await messageEntry(view, message)).words?.text : ask.question,
    consultation?.context && `Context: ${consultation.context}`,
    listOf(ask.choices).length > 0 && `Choices: ${ask.choices}`,
    defaultAnswer && `If nobody answers, I will assume: ${defaultAnswer}`,
  ]
  const forMe = !ask.resolvedAt && ask.fromId !== view.call.caller.id
  const todo = needsApproval
    ? 'A person decides this approval, and no tool here can. Leave it to people.'
    : `Call answer with askId "${id}".`
  return {
    kind: needsApproval ? 'APPROVAL_REQUEST' : (message?.type ?? 'CONSULTATION'),
    from: await partyOf(view, ask.fromId),
    to: await partyOf(view, ask.toId),
    // The thread that a consultation is about may be hidden from its addressee.
    facts: { askId: id, threadId: (await view.find('thread', threadId))?.id, priority },
    words: { text: parts.filter(Boolean).join('\n\n'), source: `${id}/question` },
    note: forMe ? todo : undefined,
  }
}

export async function answerEntry(view: ApiView, ask: Ask): Promise<Entry> {
  const { id, confidence } = ask
  const decision = await decisionOf(view.call, ask)
  const message = ask.answeredById && (await answerMessageOf(view, ask))
  const text = message ? (await messageEntry(view, message)).words?.text : ask.answer
  const sources = listOf(ask.sources).join(', ')
  return {
    kind: 'ANSWER',
    from: await partyOf(view, ask.answeredById),
    facts: { askId: id, question: titleOf(ask.question), decision, confidence },
    words: { text: (text ?? '') + (sources && `\n\nSources: ${sources}`), source: `${id}/answer` },
  }
}

/** A thread's question is answered by a message, and a consultation by none. */
export async function answerMessageOf(view: ApiView, { id, threadId, messageId }: Ask): Promise<Message | null> {
  if (!messageId || !threadId) return null
  return view.call.reader.message.findFirst({ where: { threadId, askId: id, type: 'ANSWER' } })
}

/** A parent or operator can close a task too, so this is not said to be from the child. */
export async function outcomeEntry(view: ApiView, thread: Thread): Promise<Entry> {
  const hasResult = thread.status === 'COMPLETED' || thread.inReview
  return {
    ...(await threadEntry(view, thread)),
    kind: hasResult ? 'RESULT' : 'FAILURE',
    words: { text: (hasResult ? thread.result : thread.error) ?? '', source: `${thread.id}/result` },
  }
}

/** The first goes without saying. */
export function attemptShown({ attempt }: Thread): number | undefined {
  return attempt > 1 ? attempt : undefined
}

export async function threadEntry(view: ApiView, thread: Thread): Promise<Entry> {
  const { id: threadId, title, status, progress } = thread
  const name = async (actorId: string | null): Promise<string | undefined> => (await partyOf(view, actorId))?.name
  const facts = {
    threadId,
    title,
    status,
    state: status === 'ACTIVE' ? stateOf(thread) : null,
    attempt: attemptShown(thread),
    parent: thread.childId && (await name(thread.parentId)),
    child: await name(thread.childId),
    waitingOn: await name(thread.waitingOnId),
    resultId: thread.inReview && !isPlainReview(thread) ? await lastResultId(view.call, thread) : undefined,
    progress: status === 'ACTIVE' ? progress : null,
  }
  return { kind: thread.childId ? 'TASK' : 'CONVERSATION', facts }
}

export async function latestStatus(view: ApiView, { id: threadId }: Thread): Promise<Entry[]> {
  const status = await view.call.reader.message.findFirst({
    where: { threadId, type: 'STATUS' },
    orderBy: { sequence: 'desc' },
  })
  return status ? [await messageEntry(view, status)] : []
}

export async function agentEntry(view: ApiView, agent: Actor): Promise<Entry> {
  const { reader, presence, clock } = view.call
  const workspace = await view.require('workspace', agent.workspaceId)
  const rows = await reader.capability.findMany({ where: { agentId: agent.id }, orderBy: { id: 'asc' } })
  const capabilities = rows.map((row) => ({ ...row, inputSchema: JSON.parse(row.inputSchema ?? 'null') }))
  const online = isOnline(workspace, agent, presence.lastSeen(agent), clock.now())
  return {
    kind: 'AGENT',
    facts: { name: agent.name, online, activeTasks: agent.activeThreads },
    words: { text: profileOf({ description: agent.description, capabilities }), source: agent.id },
    note: agent.id === view.call.caller.id ? 'This is you.' : undefined,
  }
}
