import DataLoader from 'dataloader'
import { byId } from '../base/ids.js'
import type { Change, Row } from './database.js'
import type { Find, Query, RowOf } from './find.js'
import type { Meter, RowSizer } from './meter.js'
import type { Table } from './models.js'

/** SQLite takes at most 999 values in a statement. */
export const MAX_KEYS = 500

/** What an entry of a map, an empty set and a row's object take on the heap, beside their contents. */
const ENTRY_BYTES = 80
const SET_BYTES = 200
const ROW_BYTES = 300

/** A string may take two bytes a character. */
function weightOf(value: unknown): number {
  return typeof value === 'string' ? 32 + 2 * value.length : value instanceof Date ? 104 : 16
}

interface Stored {
  readonly id: string
  readonly workspaceId?: string
}

type TableOf<Row> = { [T in Table]: RowOf<T> extends Row ? (Row extends RowOf<T> ? T : never) : never }[Table]

/** What the tables of one working set have in common. */
export interface WorkingSet {
  readonly workspaceId: string
  /** Steps that reverse the command being run, oldest first. */
  undo: (() => void)[]
  /** Roughly how many bytes are remembered. */
  weight: number
  readonly meter: Meter
  readonly find: Find
}

/**
 * One table as the writer sees it: committed rows that it has read, with this batch's changes on top.
 * Each id has one object, changed in place, so a rule never holds a stale copy.
 */
export class Rows<T extends Stored> {
  /** Null: known not to exist. */
  private readonly known = new Map<string, T | null>()
  private readonly inserted = new Set<T>()
  private readonly updated = new Map<T, Set<string>>()
  private readonly removed = new Set<T>()
  private readonly lookups: Lookup<T>[] = []
  /** Those on which a row's place in some look-up depends. */
  private readonly indexedColumns = new Set<string>()
  private watcher: { columns: ReadonlySet<string>; hear(row: T): void } | undefined
  private readonly sizer: RowSizer | undefined
  private readonly loader = new DataLoader<string, T | undefined>((ids) => this.load(ids), {
    cache: false,
    maxBatchSize: MAX_KEYS,
  })

  /** `keep` is false for tables whose rows are seldom wanted again after their batch. */
  constructor(
    private readonly workingSet: WorkingSet,
    private readonly table: Table,
    private readonly keep = true,
  ) {
    this.sizer = workingSet.meter.sizerOf(table)
  }

  /** Only what has been read or inserted already. */
  peek(id: string): T | undefined {
    return this.known.get(id) ?? undefined
  }

  /** Calls made side by side share one query. */
  async get(id: string): Promise<T | undefined> {
    const row = this.known.get(id)
    return row === undefined ? this.loader.load(id) : (row ?? undefined)
  }

  /** For an id that another row holds, and so cannot be missing. */
  async require(id: string): Promise<T> {
    const row = await this.get(id)
    if (!row) throw new Error(`${this.table} ${id} is missing`)
    return row
  }

  /** Committed rows that match a Prisma query, as this batch has left them: they may no longer match it. */
  async find(query: Omit<Query<TableOf<T>>, 'select'>): Promise<T[]> {
    const scope = this.table === 'Workspace' ? {} : { workspaceId: this.workingSet.workspaceId }
    // Filtered here, so that the database picks the index for the query's own columns.
    const found = ((await this.workingSet.find(this.table, query as never)) as unknown as T[]).filter(
      (row) => row.workspaceId === scope.workspaceId,
    )
    for (const row of found) if (!this.known.has(row.id)) this.remember(row)
    return found.flatMap((row) => this.known.get(row.id) ?? [])
  }

  /** The rows that match now, with those that this batch has made to. `matches` says what `where` does. */
  async findCurrent(where: Query<TableOf<T>>['where'], matches: (row: T) => boolean): Promise<T[]> {
    const rows = new Set([...(await this.find({ where })), ...this.unsaved()])
    return [...rows].filter((row) => this.holds(row) && matches(row))
  }

  /** How many rows this batch has updated: the most by which `find` can be out of date. */
  get updatedCount(): number {
    return this.updated.size
  }

  get insertedCount(): number {
    return this.inserted.size
  }

  /** Returns the way to list the rows inserted from now on, within this command. */
  watchInserts(): () => T[] {
    const before = this.inserted.size
    return () => (this.inserted.size > before ? [...this.inserted].slice(before) : [])
  }

  /** Has `hear` called with each row that is inserted, or changed in one of the columns. */
  watch(columns: (keyof T & string)[], hear: (row: T) => void): void {
    this.watcher = { columns: new Set(columns), hear }
  }

  insert(row: T): T {
    this.inserted.add(row)
    this.watcher?.hear(row)
    this.sizer?.count(row as Row, 1)
    // A new workspace's first rows are written by the workspace that creates it, which must not find them.
    if (row.workspaceId === this.workingSet.workspaceId) this.remember(row)
    this.workingSet.undo.push(() => {
      this.inserted.delete(row)
      this.known.set(row.id, null)
    })
    return row
  }

  update(row: T, patch: Partial<T>): void {
    const columns: (keyof T & string)[] = []
    let [counted, indexed, watched] = [false, false, false]
    for (const column in patch) {
      if (patch[column] === undefined || patch[column] === row[column]) continue
      columns.push(column)
      counted ||= this.sizer?.columns.has(column) ?? false
      indexed ||= this.indexedColumns.has(column)
      watched ||= this.watcher?.columns.has(column) ?? false
    }
    if (columns.length === 0) return
    if (counted) this.sizer!.count(row as Row, -1)
    const before = columns.map((column) => {
      const [old, value] = [row[column], patch[column]!]
      row[column] = value
      if (typeof value === 'string') this.weigh(Math.max(0, weightOf(value) - weightOf(old)))
      return old
    })
    if (counted) this.sizer!.count(row as Row, 1)
    if (watched) this.watcher!.hear(row)
    const earlier = this.updated.get(row)
    // A column whose change is undone may still be written, with the value that it had.
    if (earlier) for (const column of columns) earlier.add(column)
    else if (!this.inserted.has(row)) this.updated.set(row, new Set(columns))
    if (indexed) this.index(row)
    this.workingSet.undo.push(() => {
      columns.forEach((column, i) => (row[column] = before[i]!))
      if (!earlier) this.updated.delete(row)
      this.index(row)
    })
  }

  remove(row: T): void {
    this.removed.add(row)
    this.sizer?.count(row as Row, -1)
    this.known.set(row.id, null)
    this.workingSet.undo.push(() => {
      this.removed.delete(row)
      this.remember(row)
    })
  }

  /** Declares a way to list the rows that share the values of one or more columns, and equal `when` in its columns. */
  lookup(columns: (keyof T & string) | (keyof T & string)[], when: Partial<T> = {}): Lookup<T> {
    const lookup = new Lookup(this, [columns].flat() as (keyof T & string)[], when)
    this.lookups.push(lookup)
    for (const column of [columns, Object.keys(when)].flat()) this.indexedColumns.add(column)
    return lookup
  }

  /** Counts something that is remembered from now on. */
  weigh(bytes: number): void {
    if (this.keep) this.workingSet.weight += bytes
  }

  holds(row: T): boolean {
    return this.known.get(row.id) === row
  }

  /** Rows that the database does not have yet as they are here. */
  unsaved(): T[] {
    return [...this.inserted, ...this.updated.keys()]
  }

  /** Rows that this batch has made, oldest first. */
  unsavedInserts(): T[] {
    return [...this.inserted]
  }

  /** Rows that this batch has removed. */
  unsavedRemovals(): T[] {
    return [...this.removed]
  }

  /** Hands over this batch's changes as bulk statements. */
  takeChanges(): Change[] {
    const { table } = this
    const changes: Change[] = []
    const inserted = [...this.inserted].filter((row) => !this.removed.has(row))
    const updated = [...this.updated].filter(([row]) => !this.removed.has(row))
    if (this.removed.size > 0)
      changes.push({ kind: 'delete', table, column: 'id', values: [...this.removed].map((row) => row.id) })
    if (inserted[0]) changes.push({ kind: 'insert', table, columns: Object.keys(inserted[0]), rows: inserted as never })
    if (updated.length > 0) {
      const columns = new Set<string>()
      for (const [, changed] of updated) for (const column of changed) columns.add(column)
      changes.push({ kind: 'update', table, columns: [...columns].sort(), rows: updated.map(([row]) => row) as never })
    }
    this.inserted.clear()
    this.updated.clear()
    this.removed.clear()
    if (!this.keep) this.known.clear()
    return changes
  }

  private async load(ids: readonly string[]): Promise<(T | undefined)[]> {
    await this.find({ where: { id: { in: [...new Set(ids)] } } as never })
    for (const id of ids) {
      if (this.known.has(id)) continue
      this.known.set(id, null)
      this.weigh(ENTRY_BYTES + weightOf(id))
    }
    return ids.map((id) => this.known.get(id) ?? undefined)
  }

  private remember(row: T): void {
    this.known.set(row.id, row)
    this.index(row)
    if (!this.keep) return
    let bytes = ENTRY_BYTES + ROW_BYTES
    for (const column in row) bytes += weightOf(row[column])
    this.weigh(bytes)
  }

  private index(row: T): void {
    for (const lookup of this.lookups) lookup.note(row)
  }
}

/** Groups of rows by their key, which for several columns is what `pair` gives. A group is read once, and then kept current as rows change. */
export class Lookup<T extends Stored> {
  /** Null for one that is known to be empty, as most are. */
  private readonly groups = new Map<unknown, Set<T> | null>()
  private readonly conditions: [keyof T, unknown][]
  private readonly loader = new DataLoader<string, undefined>((keys) => this.load(keys), {
    cache: false,
    maxBatchSize: MAX_KEYS,
  })

  constructor(
    private readonly rows: Rows<T>,
    private readonly columns: (keyof T & string)[],
    private readonly when: Partial<T>,
  ) {
    this.conditions = Object.entries(when) as [keyof T, unknown][]
  }

  /** Oldest first. Calls made side by side share one query. */
  async get(key: string): Promise<T[]> {
    let group = this.groups.get(key)
    if (group === undefined) {
      await this.loader.load(key)
      group = this.groups.get(key)
    }
    const rows: T[] = []
    for (const row of group ?? []) {
      if (this.matches(row) && this.keyOf(row) === key) rows.push(row)
      else group!.delete(row)
    }
    // Most keys that find nothing are a caller's typing mistakes, and are not worth their memory.
    if (rows.length === 0 && 'workspaceId' in this.when) this.groups.delete(key)
    return rows.length > 1 ? rows.sort(byId) : rows
  }

  /** Some `count` of a group, or all of a smaller one. It does not read a large group whole. */
  async some(key: string, count: number): Promise<T[]> {
    if (!this.groups.has(key)) {
      const take = count + this.rows.updatedCount
      const found = await this.rows.find({ where: this.whereFor([key]), take })
      if (found.length === take)
        return found.filter((row) => this.keyOf(row) === key && this.matches(row)).slice(0, count)
      this.keep([key], found)
    }
    return (await this.get(key)).slice(0, count)
  }

  /** Spares the query for a key that was made just now. */
  startEmpty(key: string): void {
    this.groups.set(key, null)
    this.rows.weigh(ENTRY_BYTES + weightOf(key))
  }

  note(row: T): void {
    if (this.groups.size === 0 || row[this.columns[0]!] === null) return
    const key = this.keyOf(row)
    const group = this.groups.get(key)
    if (group === undefined || !this.matches(row)) return
    if (group) return void group.add(row)
    this.groups.set(key, new Set([row]))
    this.rows.weigh(SET_BYTES)
  }

  private matches(row: T): boolean {
    for (const condition of this.conditions) if (row[condition[0]] !== condition[1]) return false
    return this.rows.holds(row)
  }

  private keyOf(row: T): unknown {
    const first = row[this.columns[0]!]
    return this.columns[1] ? pair(first as string, row[this.columns[1]] as string) : first
  }

  private whereFor(keys: readonly string[]): never {
    const values = this.columns.length > 1 ? keys.map((key) => key.split(' ')) : keys.map((key) => [key])
    const conditions = this.columns.map((column, i) => [column, { in: [...new Set(values.map((one) => one[i]))] }])
    return { ...this.when, ...Object.fromEntries(conditions) } as never
  }

  private keep(keys: readonly string[], found: T[]): void {
    for (const key of keys) if (!this.groups.has(key)) this.startEmpty(key)
    for (const row of [...found, ...this.rows.unsaved()]) this.note(row)
  }

  private async load(keys: readonly string[]): Promise<undefined[]> {
    this.keep(keys, await this.rows.find({ where: this.whereFor(keys) }))
    return keys.map(() => undefined)
  }
}

/** The key of a look-up by two columns of ids. */
export function pair(first: string, second: string): string {
  return `${first} ${second}`
}
