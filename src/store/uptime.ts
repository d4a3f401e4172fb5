// The one row that says when some node was last running. It belongs to no workspace, and so to no writer.
import type { Database } from './database.js'
import { codesOf } from './faults.js'

const ID = 'server'
const UNIQUE_VIOLATION = '23505'

/** The time on PostgreSQL's machine, in milliseconds since the epoch. */
export async function readTime(database: Database): Promise<number> {
  const sql = 'SELECT extract(epoch FROM clock_timestamp())::float8 * 1000 AS ms'
  return (await database.select<{ ms: number }>(sql, []))[0]!.ms
}

export async function readAliveAt({ find }: Database): Promise<Date | undefined> {
  return (await find('Uptime', { where: { id: ID } }))[0]?.aliveAt
}

export async function writeAliveAt(database: Database, aliveAt: Date): Promise<void> {
  const change = { table: 'Uptime' as const, rows: [{ id: ID, aliveAt }] }
  const kind = (await readAliveAt(database)) ? 'update' : 'insert'
  const columns = kind === 'update' ? ['aliveAt'] : ['id', 'aliveAt']
  try {
    await database.transaction((session) => session.write([{ ...change, kind, columns }]))
  } catch (error) {
    // Another node has just made the row, with much the same time.
    if (!codesOf(error).includes(UNIQUE_VIOLATION)) throw error
  }
}

/** Whether any lease or idle clock could be running. */
export async function hasClocks({ find }: Database): Promise<boolean> {
  const query = { where: { dueAt: { gt: new Date(0) } }, select: { id: true }, take: 1 } as const
  for (const table of ['Worker', 'Thread', 'InboxItem'] as const) if ((await find(table, query)).length > 0) return true
  return false
}
