import { newId } from '../../../base/ids.js'
import { LIVE } from '../../../store/imported.js'
import type { Actor, Thread } from '../../../store/models.js'
import { pair } from '../../../store/rows.js'
import type { Tx } from '../../../store/tx.js'
import { titleOf } from '../../input/text.js'
import { inThread, record } from '../../operations/record.js'
import { setParticipation } from './membership.js'
import type { Body } from './post.js'
import type { Placement } from './runs.js'
import { countThread } from './scopes.js'

/** The columns of a thread in which nothing has been spent, and that has no budget, pause or rules. */
export const UNUSED = {
  usage: null,
  totalUsage: null,
  budget: null,
  pause: null,
  resumedById: null,
  pausedById: null,
  frozenAt: null,
  notBefore: null,
  stepState: null,
  noteCount: null,
  rules: null,
  review: null,
  outputSchema: null,
  trace: null,
  reviewOfId: null,
} as const satisfies Partial<Thread>

/** Stores a thread and its members, ready for its first message. `own` is what its kind of thread adds. */
export async function openThread(
  tx: Tx,
  parent: Actor,
  others: Actor[],
  { runId, outer, grants }: Placement,
  body: Body,
  own: Partial<Thread>,
): Promise<Thread> {
  const thread = tx.threads.insert({
    id: newId('thr'),
    workspaceId: tx.workspaceId,
    runId,
    outerThreadId: outer?.id ?? null,
    stageId: null,
    depth: (outer?.depth ?? 0) + 1,
    title: titleOf(body.content),
    parentId: parent.id,
    childId: null,
    status: 'ACTIVE',
    waitingOnId: null,
    attempt: 1,
    attemptId: null,
    lastAttempt: null,
    objectionId: null,
    routeKey: null,
    grants: grants && JSON.stringify(grants),
    childMayClose: null,
    progress: null,
    capability: null,
    arguments: null,
    files: '[]',
    topics: '[]',
    maxQuestions: null,
    questionCount: 0,
    maxAgentTurns: null,
    agentTurns: 0,
    messageCount: 0,
    storedBytes: 0,
    inReview: false,
    idleTimeoutSeconds: null,
    idleSince: null,
    stalledAt: null,
    deadlineAt: null,
    ...UNUSED,
    dueAt: null,
    result: null,
    error: null,
    metadata: body.metadata,
    createdAt: tx.now,
    updatedAt: tx.now,
    completedAt: null,
    deletedAt: null,
    sourceId: null,
    ...LIVE,
    ...own,
  })
  for (const lookup of [
    tx.participantsOf,
    tx.attemptsAt,
    tx.openAsksOn,
    tx.openTaskItemsIn,
    tx.openItemsAbout,
    tx.activeThreadsInside,
    tx.openStagesInside,
  ])
    lookup.startEmpty(thread.id)
  for (const actor of [parent, ...others]) {
    tx.openItemsFor.startEmpty(pair(thread.id, actor.id))
    await setParticipation(tx, thread, actor.id, { member: true })
  }
  if (!thread.reviewOfId) await countThread(tx, thread)
  await record(tx, { ...inThread(thread), kind: 'THREAD_CREATED', actorId: parent.id })
  return thread
}
