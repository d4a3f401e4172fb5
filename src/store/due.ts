import type { Database } from './database.js'

export interface Due {
  workspaceId: string
  id: string
}

/** Asks, threads, stages, claimed items, workers, schedules and jobs whose deadline has come, earliest first, in every workspace. */
export function findDue(database: Database, now: Date, limit: number): Promise<Due[]> {
  return database.select<Due>(
    `
    SELECT "workspaceId", "id" FROM (
      SELECT "workspaceId", "id", "dueAt" FROM "Ask" WHERE "dueAt" <= $1
      UNION ALL SELECT "workspaceId", "id", "dueAt" FROM "Thread" WHERE "dueAt" <= $1
      UNION ALL SELECT "workspaceId", "id", "dueAt" FROM "Stage" WHERE "dueAt" <= $1
      UNION ALL SELECT "workspaceId", "id", "dueAt" FROM "InboxItem" WHERE "dueAt" <= $1
      UNION ALL SELECT "workspaceId", "id", "dueAt" FROM "Worker" WHERE "dueAt" <= $1
      UNION ALL SELECT "workspaceId", "id", "dueAt" FROM "Workflow" WHERE "dueAt" <= $1
      UNION ALL SELECT "workspaceId", "id", "dueAt" FROM "Job" WHERE "dueAt" <= $1
    ) AS due ORDER BY "dueAt", "id" LIMIT ${limit}`,
    [now],
  )
}
