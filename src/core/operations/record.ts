import { newId } from '../../base/ids.js'
import type { Event, EventKind, EventScope, InboxReason, Priority, Thread, WorkQueue } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { rankOf } from './priority.js'

/** Puts an event into one actor's inbox. */
export interface Notice {
  actorId: string
  reason: InboxReason
  /** For an agent. Unless given, a delegation earns a turn and nothing else does. */
  queue?: WorkQueue
  /** The worker that holds the thread. */
  workerId?: string | null
}

export interface EventInput {
  kind: EventKind
  scope: EventScope
  /** Null for the watchdog, and for what a stage does by itself. */
  actorId: string | null
  subjectId?: string
  runId?: string | null
  threadId?: string | null
  detail?: string
  notices?: Notice[]
  priority?: Priority
  /** The ask that the notices put to their actors. Resolving it settles them. */
  askId?: string
}

/** The part of a happening that places it in a thread. */
export function inThread(thread: Thread): Pick<EventInput, 'scope' | 'runId' | 'threadId' | 'subjectId'> {
  return { scope: 'THREAD', runId: thread.runId, threadId: thread.id, subjectId: thread.id }
}

export function tell(reason: InboxReason, actorIds: (string | null)[]): Notice[] {
  return actorIds.filter((actorId) => actorId !== null).map((actorId) => ({ actorId, reason }))
}

/** Appends an event with its inbox items: one for each actor, and none for whoever acted or has retired. */
export async function record(tx: Tx, happening: EventInput): Promise<Event> {
  const { kind, scope, actorId, subjectId = null, runId = null, threadId = null, detail = null } = happening
  let notified: Record<string, InboxReason> | undefined
  for (const { actorId: recipient, reason, queue, workerId = null } of happening.notices ?? []) {
    if (recipient === actorId || notified?.[recipient]) continue
    const actor = await tx.actors.require(recipient)
    if (actor.retiredAt) continue
    ;(notified ??= {})[recipient] = reason
    if (actor.firstWorkerAt) tx.wake(recipient)
    if (workerId) tx.wake(workerId)
    tx.items.insert({
      id: newId('inb'),
      workspaceId: tx.workspaceId,
      actorId: recipient,
      position: tx.nextPosition,
      reason,
      rank: rankOf(happening.priority ?? 'MEDIUM'),
      subjectId: happening.askId ?? subjectId ?? '',
      threadId,
      queue: actor.kind === 'PERSON' ? null : (queue ?? (reason === 'DELEGATION' ? 'THREAD' : 'NOTICE')),
      workerId,
      missedAt: null,
      claimId: null,
      dueAt: null,
      lapses: 0,
      undeliverableAt: null,
      createdAt: tx.now,
      acknowledgedAt: null,
    })
  }
  const stageId = scope === 'STAGE' ? subjectId : null
  return tx.append({
    kind,
    scope,
    actorId,
    subjectId,
    runId,
    threadId,
    stageId,
    detail,
    notified: notified ? JSON.stringify(notified) : null,
  })
}
