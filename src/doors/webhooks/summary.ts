// An event in words, for a person who reads it in a chat. It is plain text, with no service's markup.
import type { AskFacts, Digest, EventFacts, Notification } from '../../features/webhooks/notification.js'
import { limitsText } from '../../protocol/budget.js'
import type { MessageType, ThreadStatus } from '../../store/models.js'

export interface Summary {
  /** Who did what, to whom. */
  headline: string
  /** What they wrote. */
  quote?: string | null
  /** What happens next, and what else there is to know. */
  notes: string[]
  /** Where it happened, and the id to act on. */
  reference: string
}

type Wording = [headline: string, quote?: string | null, ...notes: string[]]

const SENDS: Record<MessageType, string> = {
  DELEGATION: 'delegates work to',
  QUESTION: 'asks',
  ANSWER: 'answers',
  STATUS: 'reports progress to',
  COMPLETION: 'hands finished work to',
  ERROR: 'reports an error to',
  ESCALATION: 'escalates to',
  ABORT: 'calls off the work of',
  CHAT: 'writes to',
}

const ENDINGS: Record<ThreadStatus, string> = {
  ACTIVE: 'was closed',
  COMPLETED: 'is complete',
  FAILED: 'failed',
  ABANDONED: 'was abandoned',
  TIMEOUT: 'timed out',
}

const CHANGES: Record<string, string> = {
  EXTENDED: 'extended',
  REASSIGNED: 'reassigned',
  RESTARTED: 'restarted',
  PARTICIPANT_ADDED: 'added a participant to',
  PARTICIPANT_REMOVED: 'removed a participant from',
}

const ATTEMPT_ENDS: Record<string, string> = {
  LOST: 'was lost',
  RELEASED: 'was handed back',
  FAILED: 'failed',
  TIMEOUT: 'went idle',
}

export function summariesOf(notification: Notification): Summary[] {
  if ('event' in notification) return [summaryOf(notification.event)]
  if ('digest' in notification) return [...notification.digest.events.map(summaryOf), ...restOf(notification.digest)]
  const { actor, workspace, webhookId } = notification.test
  const headline = `${actor} sent a test from Parley. This webhook works.`
  return [{ headline, notes: [], reference: `${workspace} · ${webhookId}` }]
}

function restOf({ workspace, counts }: Digest): Summary[] {
  const kinds = Object.entries(counts).map(([kind, count]) => `${kind.toLowerCase().replaceAll('_', ' ')}: ${count}`)
  const headline = 'More happened than can be posted here. The dashboard shows the rest.'
  return kinds.length > 0 ? [{ headline, notes: [kinds.join(' · ')], reference: workspace }] : []
}

function summaryOf(event: EventFacts): Summary {
  const { workspace, inboxItem, thread, ask, stage } = event
  const [headline, quote, ...notes] = tell(event)
  const reference = [
    workspace,
    inboxItem && `for ${inboxItem.recipient}`,
    thread && `“${thread.title}”`,
    ask?.priority,
    (ask ?? thread ?? stage ?? event).id,
  ]
  return { headline, quote, notes, reference: reference.filter(Boolean).join(' · ') }
}

function tell({ kind, actor, detail, agent, thread, attempt, message, ask, stage, item }: EventFacts): Wording {
  const who = actor ?? 'Parley'
  const work = thread ? `the thread “${thread.title}”` : 'a thread'
  const theStage = stage ? `The stage “${stage.name}”` : 'A stage'
  switch (kind) {
    case 'AGENT_REGISTERED':
      return [`${who} registered the agent ${agent}.`]
    case 'AGENT_UPDATED':
      return [`${who} updated the agent ${agent}.`]
    case 'AGENT_RETIRED':
      return [`${who} retired the agent ${agent}.`]
    case 'CAPABILITIES_CHANGED':
      return [`The capabilities of ${agent} changed.`]
    case 'PERSON_UPDATED':
    case 'WORKSPACE_UPDATED':
      return [`${who} changed the workspace.`, detail]
    case 'THREAD_CREATED':
      return [`${who} opened ${work}${thread?.child ? ` for ${thread.child}` : ''}.`]
    case 'THREAD_UPDATED':
      if (detail === 'PAUSED') return [`${who} paused ${work}.`, thread?.pause?.explanation]
      if (detail === 'RESUMED') return [`The pause is over, and ${work} goes on.`]
      if (detail === 'BUDGET_SET')
        return [`${who} set the budget of ${work}${thread ? `, which is now ${limitsText(thread.budget)}` : ''}.`]
      if (detail === 'REVIEW_ASKED') return [`The result of ${work} waits for a verdict.`]
      if (detail === 'LANDING_ASKED') return [`The result of ${work} is accepted, and waits to be landed.`]
      return [`${who} ${CHANGES[detail ?? ''] ?? 'changed'} ${work}.`]
    case 'ATTEMPT_STARTED':
      if (!attempt) return [`${who} began ${work}.`]
      return [`${who} began attempt ${attempt.number} at ${work}, on the worker ${attempt.worker}.`]
    case 'ATTEMPT_ENDED':
      if (!attempt) return [`An attempt at ${work} ended without a result.`]
      return [
        `${attempt.agent}'s attempt ${attempt.number} at ${work} ${ATTEMPT_ENDS[attempt.outcome ?? ''] ?? 'ended'}.`,
        attempt.error,
        ...(thread?.status === 'ACTIVE' ? ['The task gets another attempt.'] : []),
      ]
    case 'GUIDANCE_MISSED':
      if (!message) return [`A message in ${work} was never seen.`]
      return [
        `A message from ${message.from} in ${work} was never seen by the agent that had the task:`,
        message.content,
      ]
    case 'THREAD_STALLED':
      return [
        `${thread?.child ?? 'An agent'} has gone quiet in ${work}.`,
        null,
        ...(thread?.status === 'ACTIVE'
          ? [`${thread.parent} is waiting. If it stays quiet, the thread times out.`]
          : []),
      ]
    case 'THREAD_CLOSED':
      if (!thread) return ['A thread was closed.']
      return [
        `${thread.child ? `${thread.child}'s work for ${thread.parent}` : 'A conversation'} ${ENDINGS[thread.status]}.`,
        thread.error ?? thread.result,
      ]
    case 'THREAD_DELETED':
      return [`${who} deleted a thread.`]
    case 'MESSAGE_SENT':
      if (!message) return [`${who} sent a message that can no longer be read.`]
      return [
        `${message.from} ${SENDS[message.type]} ${message.to ?? 'everybody in the thread'}:`,
        message.content,
        ...(ask && message.type !== 'ANSWER' ? nextSteps(ask) : []),
      ]
    case 'CONSULTATION_OPENED':
    case 'ASK_ESCALATED':
      if (!ask) return ['There was a question that can no longer be read.']
      if (ask.purpose)
        return ask.explanation
          ? ['A person is needed. Parley asks for a decision:', ask.question, 'The work waits until a person decides.']
          : ['Parley asked for a decision:', ask.question, ending(ask)]
      return [
        `${kind === 'ASK_ESCALATED' && ask.explanation ? 'A person is needed. ' : ''}${ask.from} asks ${ask.needsApproval ? 'for an approval' : (ask.to ?? 'for an answer')}:`,
        ask.question,
        ...nextSteps(ask),
      ]
    case 'ASK_RESOLVED':
      if (!ask) return ['A question that can no longer be read has ended.']
      if (ask.purpose) return ['Parley asked for a decision:', ask.question, ending(ask)]
      return [`${ask.from} asked ${ask.to ?? 'for an answer'}:`, ask.question, ending(ask)]
    case 'STAGE_STARTED':
      return [`${theStage} started.`]
    case 'STAGE_FINISHED':
      if (!stage) return ['A stage finished.']
      return [
        `${theStage} ${stage.status === 'CANCELLED' ? 'was cancelled' : stage.status.toLowerCase()}: ${stage.completedCount} of its ${stage.taskCount} tasks completed.`,
        stage.reason,
      ]
    case 'ACCESS_DENIED':
      return [`${who} was refused:`, detail]
    case 'ITEM_UNDELIVERABLE':
      if (thread && item?.taskFailed)
        return [
          `A person is needed. ${thread.child}'s work for ${thread.parent} failed, and is not tried again.`,
          thread.error,
        ]
      return [
        `A person is needed. The workers of ${item?.recipient ?? 'an agent'} keep failing on an inbox item, and have stopped trying.`,
      ]
    case 'QUOTA_NEARED':
    case 'QUOTA_REACHED':
    case 'RETENTION_FAILED':
      return [`A person is needed. ${detail}`]
  }
}

/** An ask is told as it is now, and may have ended while its event waited to be sent. */
function nextSteps(ask: AskFacts): string[] {
  if (!ask.explanation) return [ending(ask)]
  return [...(ask.choices.length > 0 ? [`Choices: ${ask.choices.join(' | ')}`] : []), ask.explanation]
}

function ending({ status, purpose, from, answeredBy, answer, decision, proceedOnExpiry }: AskFacts): string {
  if (status === 'CANCELLED') return purpose ? 'It is no longer needed.' : 'It was cancelled.'
  if (status === 'EXPIRED')
    return `Nobody answered in time, so ${from} ${proceedOnExpiry ? 'goes on with its best guess' : 'does not proceed'}.`
  return `${answeredBy} ${decision?.toLowerCase() ?? 'answered'}${answer ? `: “${answer}”` : '.'}`
}
