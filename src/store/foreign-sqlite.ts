// Another program's SQLite database, read from a private copy.
//
// Even a read-only connection would shut out a writer that uses a rollback journal, put files beside a database in
// WAL mode, and fail on one in a read-only folder. The copy can also be given the index that reading in order needs.
import { constants, createWriteStream } from 'node:fs'
import { chmod, copyFile, mkdtemp, realpath, rm, stat } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { setTimeout } from 'node:timers/promises'
import type Sqlite from 'better-sqlite3'
import { openSqliteFile } from './sqlite-file.js'

export type Row = Record<string, unknown>

const SUFFIXES = ['', '-wal', '-journal']
const TRIES = 8

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`

export class ForeignDatabase {
  private readonly statements = new Map<string, Sqlite.Statement<unknown[], Row>>()

  private constructor(
    private readonly db: Sqlite.Database,
    private readonly folder: string,
  ) {}

  /** From a file's path, or from its bytes. `rank` gives the number by which a value is put in order. */
  static async open(
    source: string | AsyncIterable<Uint8Array>,
    rank: (value: unknown) => number | null,
  ): Promise<ForeignDatabase> {
    const folder = await mkdtemp(join(tmpdir(), 'parley-import-'))
    const copy = join(folder, 'copy.db')
    let db: Sqlite.Database | undefined
    try {
      if (typeof source === 'string') await snapshot(await realpath(source), copy)
      else await pipeline(source, createWriteStream(copy))
      db = openSqliteFile(copy, { fileMustExist: true })
      db.pragma('trusted_schema = OFF')
      db.pragma('journal_mode = MEMORY')
      db.pragma('synchronous = OFF')
      db.function('parley_rank', { deterministic: true }, rank)
      return new ForeignDatabase(db, folder)
    } catch (error) {
      db?.close()
      await rm(folder, { recursive: true, force: true })
      throw error
    }
  }

  /** In lower case. Empty if there is no such table. */
  columnsOf(table: string): string[] {
    return this.db.prepare<[string], string>('SELECT lower(name) FROM pragma_table_info(?)').pluck().all(table)
  }

  count(table: string): number {
    return (
      this.db
        .prepare<[], number>(`SELECT count(*) FROM ${quoted(table)}`)
        .pluck()
        .get() ?? 0
    )
  }

  index(table: string, column: string): void {
    this.db.exec(`CREATE INDEX ${quoted(`parley_${table}_${column}`)} ON ${quoted(table)} (${quoted(column)})`)
  }

  /** By the rank of a column, and then as they were written. */
  rows(table: string, orderBy: string, where?: { column: string; value: unknown }): IterableIterator<Row> {
    const filter = where ? `WHERE ${quoted(where.column)} = ?` : ''
    return this.select(table, `${filter} ORDER BY parley_rank(${quoted(orderBy)}), rowid`, where ? [where.value] : [])
  }

  /** The rows whose `column` matches that of no row in the other table. */
  orphans(table: string, column: string, other: string): IterableIterator<Row> {
    const key = quoted(column)
    const known = `SELECT ${key} FROM ${quoted(other)} WHERE ${key} IS NOT NULL`
    return this.select(table, `WHERE ${key} IS NULL OR ${key} NOT IN (${known})`, [])
  }

  async close(): Promise<void> {
    this.db.close()
    await rm(this.folder, { recursive: true, force: true })
  }

  /** Integers are bigints, so that a long id keeps its last digits. Text that the driver would garble is bytes. */
  private *select(table: string, clauses: string, values: unknown[]): Generator<Row, void> {
    const rows = this.prepared(`SELECT rowid AS parley_row, * FROM ${quoted(table)} ${clauses}`).iterate(...values)
    for (const { parley_row: id, ...row } of rows) {
      for (const [name, value] of Object.entries(row)) {
        if (typeof value !== 'string' || !value.includes('\uFFFD')) continue
        const exact = `iif(${quoted(name)} = ?, ${quoted(name)}, CAST(${quoted(name)} AS BLOB))`
        row[name] = this.prepared(`SELECT ${exact} AS value FROM ${quoted(table)} WHERE rowid = ?`).get(
          value,
          id,
        )!.value
      }
      yield row
    }
  }

  private prepared(sql: string): Sqlite.Statement<unknown[], Row> {
    const statement = this.statements.get(sql) ?? this.db.prepare<unknown[], Row>(sql).safeIntegers()
    this.statements.set(sql, statement)
    return statement
  }
}

/** A database and its journals are consistent if none of them changed while they were copied. */
async function snapshot(path: string, copy: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    const before = await stateOf(path)
    const copied = await Promise.all(SUFFIXES.map((suffix, i) => copyIfThere(path, copy, suffix, before[i])))
    // File times are coarser than a small copy is quick.
    await setTimeout(10)
    const after = await stateOf(path)
    if (!copied.includes(false) && after.join() === before.join()) return
    await Promise.all(SUFFIXES.map((suffix) => rm(copy + suffix, { force: true })))
    if (before[1] && after[1]) return copyLive(path, copy)
    if (tries === TRIES)
      throw new Error('it keeps changing. Stop the program that writes it, or import a copy made with ".backup"')
    await setTimeout(50 * tries)
  }
}

async function copyIfThere(path: string, copy: string, suffix: string, state: string | undefined): Promise<boolean> {
  if (!state) return true
  try {
    await copyFile(path + suffix, copy + suffix, constants.COPYFILE_FICLONE)
    await chmod(copy + suffix, 0o600)
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return false
    throw error
  }
}

function stateOf(path: string): Promise<(string | undefined)[]> {
  const read = (suffix: string): Promise<string | undefined> =>
    stat(path + suffix, { bigint: true }).then(
      ({ size, mtimeNs }) => `${size}:${mtimeNs}`,
      () => undefined,
    )
  return Promise.all(SUFFIXES.map(read))
}

/** For a database that is being written in WAL mode, where a reader holds up nobody and the side files exist. */
function copyLive(path: string, copy: string): void {
  const live = openSqliteFile(path, { readonly: true, fileMustExist: true })
  try {
    live.prepare('VACUUM INTO ?').run(copy)
  } finally {
    live.close()
  }
}
