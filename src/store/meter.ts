// How many bytes a workspace's history counts for. It is worked out from the rows' values, and not asked of the
// database, so that it costs no query and is the same figure on both.
import type { Row } from './database.js'
import type { Table } from './models.js'

/** For a row's ids, times and index entries, and the events and inbox items that come with it. */
export const ROW_BYTES = 500

/** The tables that count, and the columns in which they hold what users wrote. */
export const TEXT_COLUMNS = {
  Thread: ['title', 'arguments', 'files', 'topics', 'result', 'error', 'metadata', 'outputSchema'],
  Message: ['content', 'metadata'],
  Attachment: ['name'],
  Note: ['text'],
  Step: ['title', 'files', 'input', 'output'],
  UsageEntry: ['model'],
  Ask: ['question', 'choices', 'defaultAnswer', 'answer', 'sources'],
  Consultation: ['context'],
  Stage: ['tasks', 'skipped', 'reason', 'spec'],
} as const satisfies Partial<Record<Table, readonly string[]>>

export type CountedTable = keyof typeof TEXT_COLUMNS

/** Weighs the rows of one table. */
export interface RowSizer {
  /** The columns on which a row's weight, or its thread, depends. */
  readonly columns: ReadonlySet<string>
  count(row: Row, sign: 1 | -1): void
}

/** What one batch has added and freed. */
export class Meter {
  total = 0
  /** The part of it that deleting each thread would give back. */
  readonly byThread = new Map<string, number>()
  /** Threads that were counted for and may not have been read. */
  readonly touched: string[] = []

  constructor(private readonly ledger: { undo: (() => void)[] }) {}

  add(threadId: string | null, bytes: number): void {
    this.move(threadId, bytes)
    this.ledger.undo.push(() => this.move(threadId, -bytes))
  }

  sizerOf(table: Table): RowSizer | undefined {
    if (!(table in TEXT_COLUMNS)) return undefined
    const texts = TEXT_COLUMNS[table as CountedTable]
    return {
      columns: new Set([...texts, 'deletedAt', 'messageId', 'threadId']),
      count: (row, sign) => {
        if (row.deletedAt || row.consultationId) return
        let bytes = table === 'Attachment' ? ROW_BYTES + (row.size as number) : ROW_BYTES
        for (const column of texts) if (row[column]) bytes += Buffer.byteLength(row[column] as string)
        this.add(threadOf(table, row), sign * bytes)
      },
    }
  }

  reset(): void {
    this.total = 0
    this.byThread.clear()
  }

  private move(threadId: string | null, bytes: number): void {
    this.total += bytes
    if (threadId === null) return
    this.touched.push(threadId)
    this.byThread.set(threadId, (this.byThread.get(threadId) ?? 0) + bytes)
  }
}

/** A consultation outlives the deletion of the thread that it is about. */
function threadOf(table: Table, row: Row): string | null {
  if (table === 'Thread') return row.id as string
  return table === 'Ask' && !row.messageId ? null : ((row.threadId as string | undefined) ?? null)
}
