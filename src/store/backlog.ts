import { LIVE_SQL } from './imported.js'
import type { Reader } from './models.js'

export interface Backlog {
  openAsks: number
  escalatedAsks: number
  activeThreads: number
  pausedThreads: number
  oldestUnacknowledgedAt: Date | null
}

/** What is waiting, across every workspace. Each query starts from a small table, so that it can use an index. */
export async function readBacklog(reader: Reader): Promise<Backlog> {
  const [counts] = await reader.$queryRawUnsafe<Record<'open' | 'escalated' | 'active' | 'paused', bigint | number>[]>(`
    SELECT
      (SELECT count(*) FROM "Ask" WHERE "status" = 'OPEN' AND ${LIVE_SQL} AND "workspaceId" IN (SELECT "id" FROM "Workspace")) AS "open",
      (SELECT count(*) FROM "Ask" WHERE "status" = 'ESCALATED' AND ${LIVE_SQL} AND "workspaceId" IN (SELECT "id" FROM "Workspace")) AS "escalated",
      (SELECT count(*) FROM "Thread" WHERE "status" = 'ACTIVE' AND ${LIVE_SQL} AND "workspaceId" IN (SELECT "id" FROM "Workspace")) AS "active",
      (SELECT count(*) FROM "Thread" WHERE "status" = 'ACTIVE' AND "frozenAt" IS NOT NULL AND "workspaceId" IN (SELECT "id" FROM "Workspace")) AS "paused"`)
  // Nobody waits for a child to learn that its task has closed, and one with no inbox has no reason to look.
  const [oldest] = await reader.$queryRaw<{ createdAt: Date }[]>`
    SELECT "createdAt" FROM "InboxItem"
    WHERE "acknowledgedAt" IS NULL AND "actorId" IN (SELECT "id" FROM "Actor" WHERE "retiredAt" IS NULL)
      AND NOT EXISTS (
        SELECT 1 FROM "Thread"
        WHERE "Thread"."id" = "InboxItem"."threadId" AND "childId" = "InboxItem"."actorId" AND "status" <> 'ACTIVE'
      )
    ORDER BY "createdAt" LIMIT 1`
  return {
    openAsks: Number(counts?.open),
    escalatedAsks: Number(counts?.escalated),
    activeThreads: Number(counts?.active),
    pausedThreads: Number(counts?.paused),
    oldestUnacknowledgedAt: oldest?.createdAt ?? null,
  }
}
