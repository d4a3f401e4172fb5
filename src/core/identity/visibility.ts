// What a caller may see, as Prisma filters. Every read through every door applies one of these.
// People see their whole workspace. An agent sees the registry, and what it now takes part in.
import type { Where } from '../../store/find.js'
import type { Ask } from '../../store/models.js'
import type { Caller } from '../operations/caller.js'

/** For a person it never asks who the caller is, which lets people's subscriptions share their results. */
function narrowed<Where>(
  caller: Caller,
  forAgent: () => Where,
): { workspaceId: string } | ({ workspaceId: string } & Where) {
  return caller.kind === 'PERSON'
    ? { workspaceId: caller.workspaceId }
    : { workspaceId: caller.workspaceId, ...forAgent() }
}

function takesPart(caller: Caller): Where<'Thread'> {
  return { participants: { some: { actorId: caller.id } } }
}

function consults(caller: Caller): Where<'Ask'> {
  return { OR: [{ fromId: caller.id }, { toId: caller.id }] }
}

function inStage(caller: Caller): Where<'Stage'> {
  return { OR: [{ ownerId: caller.id }, { threads: { some: takesPart(caller) } }] }
}

export function visibleThreads(caller: Caller): Where<'Thread'> {
  return { ...narrowed(caller, () => takesPart(caller)), deletedAt: null }
}

export function visibleMessages(caller: Caller): Where<'Message'> {
  return narrowed(caller, () => ({ thread: takesPart(caller) }))
}

export function visibleSteps(caller: Caller): Where<'Step'> {
  return narrowed(caller, () => ({ thread: takesPart(caller) }))
}

/** What was spent in no thread is known to the agent that spent it. */
export function visibleUsage(caller: Caller): Where<'UsageEntry'> {
  return narrowed(caller, () => ({ OR: [{ thread: takesPart(caller) }, { threadId: null, agentId: caller.id }] }))
}

export function visibleAttachments(caller: Caller): Where<'Attachment'> {
  return narrowed(caller, () => ({ message: { thread: takesPart(caller) } }))
}

/** A question belongs to its thread. A consultation is between its two ends, whatever thread it is about. */
export function visibleAsks(caller: Caller): Where<'Ask'> {
  return narrowed(caller, () => ({
    OR: [
      { messageId: { not: null }, thread: takesPart(caller) },
      { messageId: null, ...consults(caller) },
    ],
  }))
}

export function visibleStages(caller: Caller): Where<'Stage'> {
  return narrowed(caller, () => inStage(caller))
}

export function visibleRuns(caller: Caller): Where<'Run'> {
  return narrowed(caller, () => ({
    OR: [{ threads: { some: takesPart(caller) } }, { stages: { some: { ownerId: caller.id } } }],
  }))
}

/** `audiencesOf` in the log's routing is the same rule, turned round for live delivery. */
export function visibleEvents(caller: Caller): Where<'Event'> {
  return narrowed<Where<'Event'>>(caller, () => ({
    OR: [
      { scope: 'EVERYONE' },
      { scope: 'THREAD', thread: takesPart(caller) },
      { scope: 'CONSULTATION', ask: consults(caller) },
      { scope: 'STAGE', stage: inStage(caller) },
    ],
  }))
}

/** An agent's inbox is its own. People may look into any. */
export function visibleItems(caller: Caller): Where<'InboxItem'> {
  return narrowed(caller, () => ({ actorId: caller.id }))
}

/** A webhook's address may be a secret, so to anybody but an admin there are none. */
export function visibleWebhooks({ role, workspaceId }: Caller): Where<'Webhook'> {
  return { workspaceId: { in: role === 'ADMIN' ? [workspaceId] : [] } }
}

export function isQuestion<T extends Pick<Ask, 'messageId' | 'threadId'>>(
  ask: T,
): ask is T & { messageId: string; threadId: string } {
  return ask.messageId !== null
}
