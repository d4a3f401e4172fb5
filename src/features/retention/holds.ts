// What keeps old work from being pruned.
import { quote } from '../../base/errors.js'
import type { Reader } from '../../store/models.js'
import type { Family } from './families.js'
import { idsOf } from './members.js'
import { forAll } from './scan.js'

export type HoldReason = 'UNACKNOWLEDGED' | 'ACTIVE_WORK' | 'WEBHOOK' | 'AUDIT_LOG'

export interface Cause {
  reason: HoldReason
  /** The actor or the webhook. */
  byId?: string
}

export interface Hold {
  reason: HoldReason
  explanation: string
  threads: number
  consultations: number
  bytes: number
  /** One of the threads, stages or consultations. */
  exampleId: string | null
}

export const ACTIVE_WORK: Cause = { reason: 'ACTIVE_WORK' }
const MOST_SHOWN = 20

/** The asks that led to an unresolved one, and their threads. The check for loops walks back through them. */
export async function readChains(db: Reader, workspaceId: string): Promise<Set<string>> {
  const select = { id: true, threadId: true, causedById: true } as const
  const needed = new Set<string>()
  let asks = await db.ask.findMany({
    where: { workspaceId, status: { in: ['OPEN', 'ESCALATED'] }, causedById: { not: null } },
    select,
  })
  while (asks.length > 0) {
    const causes = new Set(asks.flatMap(({ causedById: id }) => (id && !needed.has(id) ? [id] : [])))
    asks = await forAll([...causes], (some) => db.ask.findMany({ where: { id: { in: some } }, select }))
    for (const { id, threadId } of asks) needed.add(id).add(threadId ?? id)
  }
  return needed
}

/** Those of the ids that somebody has an unacknowledged item about, and who. */
export async function readUnacknowledged(db: Reader, ids: readonly string[]): Promise<Map<string, string>> {
  const inThreads = await forAll(idsOf('thr', ids), (some) =>
    db.inboxItem.groupBy({ by: ['threadId', 'actorId'], where: { threadId: { in: some }, acknowledgedAt: null } }),
  )
  const about = await forAll([...idsOf('stg', ids), ...idsOf('ask', ids)], (some) =>
    db.inboxItem.groupBy({ by: ['subjectId', 'actorId'], where: { subjectId: { in: some }, acknowledgedAt: null } }),
  )
  return new Map([
    ...inThreads.map(({ threadId, actorId }) => [threadId ?? '', actorId] as const),
    ...about.map(({ subjectId, actorId }) => [subjectId, actorId] as const),
  ])
}

/** Those of the threads that have an event after the position. Without the thread, its agents would not see it. */
export async function readStillLogged(
  db: Reader,
  workspaceId: string,
  position: bigint,
  ids: readonly string[],
): Promise<Set<string | null>> {
  const found = await forAll(idsOf('thr', ids), (some) =>
    db.event.groupBy({ by: ['threadId'], where: { workspaceId, threadId: { in: some }, position: { gt: position } } }),
  )
  return new Set(found.map(({ threadId }) => threadId))
}

/** Adds up what is held back, by its cause. */
export class Holds {
  private readonly byCause = new Map<string, Cause & Omit<Hold, 'explanation'>>()

  add(cause: Cause, family: Family = [], exampleId: string | null = null): void {
    const key = cause.byId ?? cause.reason
    const hold = this.byCause.get(key) ?? { ...cause, threads: 0, consultations: 0, bytes: 0, exampleId }
    this.byCause.set(key, hold)
    const ids = family.map(({ id }) => id)
    hold.threads += idsOf('thr', ids).length
    hold.consultations += idsOf('ask', ids).length
    hold.bytes += family.reduce((sum, { bytes }) => sum + bytes, 0)
    hold.exampleId ??= exampleId
  }

  /** A hold on the log first, since it stops everything, and then the largest. */
  async list(db: Reader): Promise<Hold[]> {
    const onLog = ({ reason }: Cause): number => Number(reason === 'WEBHOOK' || reason === 'AUDIT_LOG')
    const holds = [...this.byCause.values()].sort((a, b) => onLog(b) - onLog(a) || b.bytes - a.bytes)
    const explained = holds
      .slice(0, MOST_SHOWN)
      .map(async ({ byId, ...hold }) => ({ ...hold, explanation: await explain(db, hold.reason, byId ?? '') }))
    return Promise.all(explained)
  }
}

async function explain(db: Reader, reason: HoldReason, id: string): Promise<string> {
  switch (reason) {
    case 'UNACKNOWLEDGED': {
      const actor = await db.actor.findUnique({ where: { id }, select: { name: true } })
      return `${quote(actor?.name ?? id)} has not acknowledged its inbox items about these. Have it acknowledge them, or retire it, or delete the threads.`
    }
    case 'ACTIVE_WORK':
      return 'These belong with work that is still active, or that ended more recently. They go when it does.'
    case 'WEBHOOK':
      return `The webhook ${id} has old events still to send, and nothing later is pruned. An admin can mend, resume or delete it.`
    case 'AUDIT_LOG':
      return "The audit logs lack old events, and nothing later is pruned. The server's log says why."
  }
}
