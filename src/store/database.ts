import type { Usage } from '../protocol/usage.js'
import type { Find } from './find.js'
import type { Event, Reader, Table } from './models.js'
import type { Candidate, Lookup } from './search-entries.js'

export type Row = Readonly<Record<string, unknown>>

/** One bulk statement. Table and column names come from the model, never from a caller. */
export type Change =
  | { kind: 'insert'; table: Table; columns: string[]; rows: Row[] }
  | { kind: 'update'; table: Table; columns: string[]; rows: Row[] }
  | { kind: 'delete'; table: Table; column: string; values: string[] }
  | { kind: 'prune'; table: 'Event'; workspaceId: string; positions: number[] }

/** What a batch leaves to be written. */
export interface Batch {
  /** The workspace's revision before it. */
  basis: string
  revision: string
  changes: Change[]
  events: Event[]
  accessChanged: boolean
  /** The ids of the agents, workers and attempts that have news. */
  woken: string[]
  /** What agents have reported to have spent, and the earlier report that each replaces. */
  charges: { added: Usage; replaced: Usage }[]
}

/** One attempt at a write transaction. It writes once, as the last thing that it does. */
export interface Session {
  /** Reads what has been committed. */
  readonly prisma: Reader
  /** Takes the workspace's write lock and returns its revision. */
  lock(workspaceId: string): Promise<string | undefined>
  /** Whether other nodes are being kept out. */
  readonly locked: boolean
  readonly find: Find
  write(changes: Change[]): Promise<void>
  /**
   * Writes a batch, with whatever evidence `didCommit` needs. Without the lock this may commit at once, and it writes
   * nothing and resolves to false if the workspace has moved on from the batch's basis.
   */
  writeBatch(workspaceId: string, batch: Batch): Promise<boolean>
  /** Under the lock: whether this node's batch with that revision committed, although its COMMIT failed to say so. */
  didCommit(workspaceId: string, revision: string): Promise<boolean>
}

/** All that differs between SQLite and PostgreSQL. */
export interface Database {
  readonly provider: 'sqlite' | 'postgresql'
  /** Whether other nodes may write to it. */
  readonly shared: boolean
  /** Sees committed rows only. */
  readonly reader: Reader
  /** The same, for simple reads that are made very often. */
  readonly find: Find
  /**
   * Committed rows, for reads that Prisma cannot express or makes too slowly. Placeholders are $1, $2 … Values come as
   * the driver has them: from SQLite, times and booleans are numbers; from PostgreSQL, 64-bit integers are bigints.
   */
  select<T>(sql: string, values: readonly unknown[]): Promise<T[]>
  /** Asks the full-text index. It may give more or fewer candidates than the limit. Unless `isPlenty`, they are the last. */
  search(lookup: Lookup): Promise<Candidate[]>
  /** Resolves once the commit is on disk. */
  transaction<T>(work: (session: Session) => Promise<T>): Promise<T>
  close(): Promise<void>
}

export interface DatabaseOptions {
  /** Hears the SQL of each read outside the writer. */
  onQuery?: (sql: string) => void
}

export function quoted(columns: string[]): string {
  return columns.map((column) => `"${column}"`).join(',')
}
