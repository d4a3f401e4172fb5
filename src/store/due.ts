import type { Reader } from './models.js'

export interface Due {
  workspaceId: string
  id: string
}

/** Asks, threads, stages and claimed items whose deadline has come, earliest first, in every workspace. */
export function findDue(reader: Reader, now: Date, limit: number): Promise<Due[]> {
  return reader.$queryRaw<Due[]>`
    SELECT "workspaceId", "id" FROM (
      SELECT "workspaceId", "id", "dueAt" FROM "Ask" WHERE "dueAt" <= ${now}
      UNION ALL SELECT "workspaceId", "id", "dueAt" FROM "Thread" WHERE "dueAt" <= ${now}
      UNION ALL SELECT "workspaceId", "id", "dueAt" FROM "Stage" WHERE "dueAt" <= ${now}
      UNION ALL SELECT "workspaceId", "id", "dueAt" FROM "InboxItem" WHERE "dueAt" <= ${now}
    ) AS due ORDER BY "dueAt", "id" LIMIT ${limit}`
}
