// Copying the write-ahead log into the database takes long enough to hold up every request, so a thread does most of it.
import type Sqlite from 'better-sqlite3'
import { SqliteThread } from './sqlite-thread.js'

/**
 * In pages. Busy threads rewrite the same index pages with every batch, and a longer log copies each of them back less
 * often. At its full length the writer copies the rest itself, since the log starts afresh only when none is left.
 */
export const FULL_LOG = 8000
const LONG_LOG = 4000
const WORTH_COPYING = 1000

export class Checkpoints {
  private readonly thread: SqliteThread
  private readonly measure: Sqlite.Statement<[], { log: number; checkpointed: number }>
  private copying = false

  constructor(db: Sqlite.Database) {
    this.thread = new SqliteThread({ path: db.name, readonly: false })
    this.measure = db.prepare('PRAGMA wal_checkpoint(NOOP)')
  }

  /** It never throws. What a failure leaves is copied by the writer. */
  async afterCommit(): Promise<void> {
    if (this.copying) return
    try {
      const { log, checkpointed } = this.measure.get()!
      if (log < LONG_LOG || log >= FULL_LOG || log - checkpointed < WORTH_COPYING) return
      this.copying = true
      await this.thread.all({ sql: 'PRAGMA wal_checkpoint(PASSIVE)', values: [] })
    } catch {
      // The commit itself has succeeded.
    } finally {
      this.copying = false
    }
  }

  close(): Promise<void> {
    return this.thread.close()
  }
}
