import { realpathSync } from 'node:fs'
import { StartupError } from '../base/errors.js'
import { openForReading } from './backup.js'
import { inBatches } from './batches.js'
import { quoted, type Database, type Row } from './database.js'
import { faultKind } from './faults.js'
import { tryLock } from './file-lock.js'
import { getDatamodel, type Table } from './models.js'
import { MoveTarget } from './move-target.js'
import { markMoved } from './moved.js'
import { openDatabase } from './open.js'

export interface MoveOptions {
  signal: AbortSignal
  onProgress(copied: number, total: number): void
}

export interface Moved {
  /** Without the user and password. */
  to: string
  rows: Record<string, number>
}

interface Column {
  name: string
  type: string
}

const PAGE_ROWS = 2000
const BATCH_BYTES = 2 * 1024 * 1024

/** Copies every row of a stopped server's SQLite file into an empty PostgreSQL database. */
export async function moveDatabase(path: string, url: string, options: MoveOptions): Promise<Moved> {
  requireStopped(path)
  const target = new MoveTarget(url)
  const opened: { close(): Promise<void> }[] = [target]
  try {
    // Open as a server has it, so that none can start on it until the move has ended.
    const from = await openDatabase({ provider: 'sqlite', path })
    opened.push(from)
    await target.claim()
    const to = await openDatabase({ provider: 'postgresql', url })
    opened.push(to)
    await target.begin()
    const rows = await copyTables(from, to, options)
    for (const [table, expected] of Object.entries(rows)) {
      const found = await target.count(table)
      if (found !== expected) throw new Error(`${table} has ${found} rows in place of ${expected}`)
    }
    options.signal.throwIfAborted()
    await target.finish()
    markMoved(path, target.name)
    return { to: target.name, rows }
  } catch (error) {
    if (error instanceof StartupError || error === options.signal.reason) throw error
    const reason = faultKind(error) === 'full' ? 'its disk is full' : (error as Error).message.trim().split('\n').at(-1)
    throw new StartupError(
      `The move into ${target.name} did not finish (${reason}). The SQLite database is as it was, so run the move again.`,
    )
  } finally {
    for (const part of opened.reverse()) await part.close()
  }
}

function requireStopped(path: string): void {
  openForReading(path).close()
  let unlock: (() => void) | undefined
  try {
    unlock = tryLock(`${realpathSync(path)}.lock`)
  } catch (error) {
    throw new StartupError(`Cannot lock the database ${path}: ${(error as Error).message}.`)
  }
  if (!unlock) throw new StartupError(`A Parley server or another move is using ${path}, so stop it first.`)
  unlock()
}

/** From the model, so that a new table or column is moved without being named here. */
function tables(): [Table, Column[]][] {
  return Object.entries(getDatamodel().datamodel.models).map(([table, { fields }]) => [
    table as Table,
    fields.filter(({ kind }) => kind !== 'object'),
  ])
}

/** Resolves to the number of rows that each table has in the source. */
async function copyTables(from: Database, to: Database, { signal, onProgress }: MoveOptions): Promise<Moved['rows']> {
  const counts: Moved['rows'] = {}
  for (const [table] of tables())
    counts[table] = (await from.select<{ n: number }>(`SELECT count(*) AS n FROM "${table}"`, []))[0]?.n ?? 0
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0)
  let copied = 0
  for (const [table, columns] of tables()) {
    for await (const rows of readTable(from, table, columns)) {
      signal.throwIfAborted()
      await to.transaction((session) =>
        session.write([{ kind: 'insert', table, columns: columns.map(({ name }) => name), rows }]),
      )
      onProgress((copied += rows.length), total)
    }
  }
  return counts
}

/** Sizes are read first, so that memory is bounded however large the rows are. */
async function* readTable(from: Database, table: Table, columns: Column[]): AsyncGenerator<Row[]> {
  const size = columns.map(({ name }) => `coalesce(octet_length("${name}"), 0)`).join(' + ')
  const sizes = `SELECT rowid, ${size} AS size FROM "${table}" WHERE rowid > $1 ORDER BY rowid LIMIT ${PAGE_ROWS}`
  const whole = `SELECT ${quoted(columns.map(({ name }) => name))} FROM "${table}" WHERE rowid > $1 AND rowid <= $2 ORDER BY rowid`
  for (let after = 0, more = true; more;) {
    const page = await from.select<{ rowid: number; size: number }>(sizes, [after])
    for (const batch of inBatches(page, BATCH_BYTES)) {
      const through = batch.at(-1)?.rowid ?? after
      const rows = await from.select<Record<string, unknown>>(whole, [after, through])
      for (const row of rows) for (const { name, type } of columns) row[name] = decode(row[name], type)
      yield rows
      after = through
    }
    more = page.length === PAGE_ROWS
  }
}

/** SQLite has these three as plain numbers. */
function decode(value: unknown, type: string): unknown {
  if (value === null) return null
  if (type === 'DateTime') return new Date(value as number)
  if (type === 'BigInt') return BigInt(value as number)
  return type === 'Boolean' ? Boolean(value) : value
}
