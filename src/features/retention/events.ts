// Pruning the log. Its start moves first, which is what expires cursors. An event before the start stays for as
// long as its thread, stage or consultation does, or an unacknowledged item points at it.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { earliest } from '../../base/clock.js'
import { readSpan, type Place } from '../../core/events/cursor.js'
import { SCAN } from '../../core/events/read.js'
import type { Reads } from '../../core/operations/call.js'
import type { Event, Reader } from '../../store/models.js'
import { MAX_KEYS } from '../../store/rows.js'
import type { Tx } from '../../store/tx.js'
import { callOf, readPending } from '../webhooks/pending.js'
import type { Cause } from './holds.js'
import { readMembers } from './members.js'
import type { Step } from './prune.js'

/** Each says up to which position it has read a workspace's log. Retention leaves what comes later. */
export type LogReaders = Set<(workspaceId: string) => bigint>

/** Where the log can start. */
export interface Cut {
  start: Place
  /** How far that is from where it starts now. */
  events: number
  /** Whatever ended before this time has no event after `start`. */
  horizon: Date
  /** What keeps it from starting at the cut-off. */
  heldBy: Cause | undefined
  /** The revision of each webhook that was found to need nothing up to `start`. */
  webhooks: Map<string, number>
}

const ON_KINDS = { actorId: null, status: { not: 'ENDED' } } as const

export async function findCut(reads: Reads, logReaders: LogReaders, workspaceId: string, cutoff: Date): Promise<Cut> {
  const { reader } = reads
  const span = await readSpan(reads.find, workspaceId)
  let position = await lastBefore(reader, workspaceId, span.start.position, span.head.position, cutoff)
  let heldBy: Cause | undefined
  const stopAt = (limit: bigint, cause: Cause): void => {
    if (limit < position) [position, heldBy] = [limit, cause]
  }
  for (const hasRead of logReaders) stopAt(hasRead(workspaceId), { reason: 'AUDIT_LOG' })
  // A webhook on an inbox sends only what is unacknowledged, which stays in any case.
  const webhooks = await reader.webhook.findMany({ where: { workspaceId, ...ON_KINDS } })
  for (const webhook of webhooks) {
    if (webhook.position >= position) continue
    const [next] = (await readPending(await callOf(reads, webhook), webhook, 1)).pending
    if (next) stopAt(next.position - 1n, { reason: 'WEBHOOK', byId: webhook.id })
  }

  const last =
    position > span.start.position &&
    (await reader.event.findUnique({
      where: { workspaceId_position: { workspaceId, position } },
      select: { position: true, mark: true },
    }))
  const start = last || span.start
  // Nodes' clocks differ a little, so the next event need not be the earliest.
  const next = await reader.event.aggregate({
    where: { workspaceId, position: { gt: start.position, lte: start.position + SCAN } },
    _min: { at: true },
  })
  return {
    start,
    events: Number(start.position - span.start.position),
    horizon: earliest(cutoff, next._min.at),
    heldBy,
    webhooks: new Map(webhooks.map(({ id, revision }) => [id, revision])),
  }
}

async function lastBefore(db: Reader, workspaceId: string, start: bigint, head: bigint, cutoff: Date): Promise<bigint> {
  for (let from = start; from < head; from += SCAN) {
    const recent = await db.event.findFirst({
      where: { workspaceId, position: { gt: from, lte: from + SCAN < head ? from + SCAN : head }, at: { gte: cutoff } },
      orderBy: { position: 'asc' },
      select: { position: true },
    })
    if (recent) return recent.position - 1n
    await nextTurn()
  }
  return head
}

/** False if a webhook has been changed since the cut was planned, and may need what it would take. */
export async function moveStart(tx: Tx, { start, webhooks }: Cut): Promise<boolean> {
  if (start.position <= tx.workspace.prunedPosition) return true
  const behind = await tx.webhooks.find({
    where: { workspaceId: tx.workspaceId, ...ON_KINDS, position: { lt: start.position } },
  })
  if (behind.some(({ id, revision }) => webhooks.get(id) !== revision)) return false
  tx.workspaces.update(tx.workspace, { prunedPosition: start.position, prunedMark: start.mark })
  return true
}

/** Removes the events before the start that are in no thread and that nothing needs, with their inbox items. */
export async function pruneLooseEvents(reads: Reads, workspaceId: string, start: Place, step: Step): Promise<void> {
  for (let after = 0n; ; await nextTurn()) {
    const events = await reads.reader.event.findMany({
      where: { workspaceId, threadId: null, position: { gt: after, lte: start.position } },
      orderBy: { position: 'asc' },
      select: { position: true, subjectId: true, notified: true },
      take: MAX_KEYS,
    })
    // An acknowledged item is never opened again, so this needs no lock.
    const { positions, itemIds } = await unneeded(reads.reader, events)
    if (positions.length > 0) {
      await step(async (tx) => {
        tx.purge('InboxItem', 'id', itemIds)
        tx.purgeEvents(positions)
      })
    }
    const last = events[MAX_KEYS - 1]
    if (!last) return
    after = last.position
  }
}

async function unneeded(
  db: Reader,
  events: Pick<Event, 'position' | 'subjectId' | 'notified'>[],
): Promise<{ positions: bigint[]; itemIds: string[] }> {
  const subjectsOf = (some: typeof events): string[] => [...new Set(some.flatMap(({ subjectId }) => subjectId ?? []))]
  const kept = new Set((await readMembers(db, subjectsOf(events))).map(({ id }) => id))
  const loose = events.filter(({ subjectId }) => !kept.has(subjectId ?? ''))
  const items = await db.inboxItem.findMany({
    where: { subjectId: { in: subjectsOf(loose.filter(({ notified }) => notified)) } },
    select: { id: true, position: true, acknowledgedAt: true },
  })
  const positions = new Set(loose.map(({ position }) => position))
  for (const item of items) if (!item.acknowledgedAt) positions.delete(item.position)
  return {
    positions: [...positions],
    itemIds: items.filter((item) => positions.has(item.position)).map(({ id }) => id),
  }
}
