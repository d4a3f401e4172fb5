// What a caller may see, as Prisma filters. Every read through every door applies one of these.
// People see their whole workspace. An agent sees the registry, and what it now takes part in.
import type { Ask, Prisma } from '../../store/models.js'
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

function takesPart(caller: Caller): Prisma.ThreadWhereInput {
  return { participants: { some: { actorId: caller.id } } }
}

function consults(caller: Caller): Prisma.AskWhereInput {
  return { OR: [{ fromId: caller.id }, { toId: caller.id }] }
}

function inStage(caller: Caller): Prisma.StageWhereInput {
  return { OR: [{ ownerId: caller.id }, { threads: { some: takesPart(caller) } }] }
}

export function visibleThreads(caller: Caller): Prisma.ThreadWhereInput {
  return { ...narrowed(caller, () => takesPart(caller)), deletedAt: null }
}

export function visibleMessages(caller: Caller): Prisma.MessageWhereInput {
  return narrowed(caller, () => ({ thread: takesPart(caller) }))
}

export function visibleAttachments(caller: Caller): Prisma.AttachmentWhereInput {
  return narrowed(caller, () => ({ message: { thread: takesPart(caller) } }))
}

/** A question belongs to its thread. A consultation is between its two ends, whatever thread it is about. */
export function visibleAsks(caller: Caller): Prisma.AskWhereInput {
  return narrowed(caller, () => ({
    OR: [
      { messageId: { not: null }, thread: takesPart(caller) },
      { messageId: null, ...consults(caller) },
    ],
  }))
}

export function visibleStages(caller: Caller): Prisma.StageWhereInput {
  return narrowed(caller, () => inStage(caller))
}

export function visibleRuns(caller: Caller): Prisma.RunWhereInput {
  return narrowed(caller, () => ({
    OR: [{ threads: { some: takesPart(caller) } }, { stages: { some: { ownerId: caller.id } } }],
  }))
}

/** `audiencesOf` in the log's routing is the same rule, turned round for live delivery. */
export function visibleEvents(caller: Caller): Prisma.EventWhereInput {
  return narrowed<Prisma.EventWhereInput>(caller, () => ({
    OR: [
      { scope: 'EVERYONE' },
      { scope: 'THREAD', thread: takesPart(caller) },
      { scope: 'CONSULTATION', ask: consults(caller) },
      { scope: 'STAGE', stage: inStage(caller) },
    ],
  }))
}

/** An agent's inbox is its own. People may look into any. */
export function visibleItems(caller: Caller): Prisma.InboxItemWhereInput {
  return narrowed(caller, () => ({ actorId: caller.id }))
}

/** A webhook's address may be a secret, so to anybody but an admin there are none. */
export function visibleWebhooks({ role, workspaceId }: Caller): Prisma.WebhookWhereInput {
  return { workspaceId: { in: role === 'ADMIN' ? [workspaceId] : [] } }
}

export function isQuestion<T extends Pick<Ask, 'messageId' | 'threadId'>>(
  ask: T,
): ask is T & { messageId: string; threadId: string } {
  return ask.messageId !== null
}
