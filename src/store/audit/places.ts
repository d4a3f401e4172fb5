// Finding one's place in a workspace's log, whose start may have been pruned and whose end may have been restored.
import type { Database } from '../database.js'

export interface Head {
  id: string
  name: string
  position: number
  mark: string
  /** Up to here, retention has left only some events. */
  prunedPosition: number
}

/** One event, with the time in milliseconds. */
export interface EventStamp {
  position: number
  mark: string
  at: number
}

export async function readHeads(database: Database): Promise<Head[]> {
  const rows = await database.select<Head>(
    'SELECT "id", "name", "position", "mark", "prunedPosition" FROM "Workspace"',
    [],
  )
  return rows.map((row) => ({ ...row, position: Number(row.position), prunedPosition: Number(row.prunedPosition) }))
}

async function first(
  database: Database,
  condition: string,
  order: 'ASC' | 'DESC',
  values: [workspaceId: string, ...unknown[]],
): Promise<EventStamp | undefined> {
  const [row] = await database.select<EventStamp>(
    `SELECT "position", "mark", "at" FROM "Event" WHERE "workspaceId" = $1 AND ${condition}
     ORDER BY "position" ${order} LIMIT 1`,
    values,
  )
  return row && { position: Number(row.position), mark: row.mark, at: Number(row.at) }
}

export function firstEventFrom(db: Database, workspaceId: string, position: number): Promise<EventStamp | undefined> {
  return first(db, '"position" >= $2', 'ASC', [workspaceId, position])
}

export function lastEventUpTo(db: Database, workspaceId: string, position: number): Promise<EventStamp | undefined> {
  return first(db, '"position" <= $2', 'DESC', [workspaceId, position])
}

/** The last event that is earlier than this one in both position and time. */
export function lastEventBefore(db: Database, workspaceId: string, other: EventStamp): Promise<EventStamp | undefined> {
  return first(db, '"position" < $2 AND "at" < $3', 'DESC', [workspaceId, other.position, new Date(other.at)])
}

export function nextEventAbout(
  db: Database,
  workspaceId: string,
  after: number,
  { kind, subjectId }: { kind: string; subjectId: string },
): Promise<EventStamp | undefined> {
  const condition = '"position" > $2 AND CAST("kind" AS TEXT) = $3 AND "subjectId" = $4'
  return first(db, condition, 'ASC', [workspaceId, after, kind, subjectId])
}
