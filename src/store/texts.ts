// A lean read leaves long texts in the database and gives their sizes, so that a reader can count before it loads.
import { Refusal } from '../base/errors.js'
import type { Pacer } from '../base/pacer.js'
import type { Find } from './find.js'
import type { Table } from './models.js'

/** A text up to this size comes with its row, since a second query would cost more than it does. */
export const SHORT_BYTES = 2048
/** About as much as is read without letting other work run. */
export const SLICE_BYTES = 1024 * 1024

export const LONG_COLUMNS: Partial<Record<Table, readonly string[]>> = {
  Thread: ['arguments', 'files', 'result', 'error', 'metadata', 'outputSchema'],
  Message: ['content', 'metadata'],
  Ask: ['question', 'choices', 'defaultAnswer', 'answer', 'sources'],
  Consultation: ['context'],
  Step: ['files', 'input', 'output'],
  Participant: ['checkpoint'],
  Stage: ['tasks', 'spec'],
  Workflow: ['definition'],
  Actor: ['description'],
  Capability: ['description', 'tags', 'tools', 'inputSchema', 'searchText'],
}

/** Stands in a lean row where a long text would. The row's type says string, so it fails loudly if it is used as one. */
export class Unread {
  constructor(
    readonly table: Table,
    readonly id: string,
    readonly column: string,
    readonly bytes: number,
  ) {}

  toString(): never {
    throw new Error(`${this.table}.${this.column} was used without having been read`)
  }

  toJSON(): never {
    return this.toString()
  }
}

export type Text = string | Unread | null | undefined

export function lean(find: Find): Find {
  return (table, query) => find(table, { lean: true, ...query })
}

export function bytesOf(text: Text): number {
  return text instanceof Unread ? text.bytes : text ? Buffer.byteLength(text) : 0
}

/** The size of all the text in some rows, read or not. */
export function bytesIn(...rows: (object | null | undefined)[]): number {
  let bytes = 0
  for (const row of rows)
    for (const value of Object.values(row ?? {}))
      if (typeof value === 'string' || value instanceof Unread) bytes += bytesOf(value)
  return bytes
}

/** The rows from the start that fit into so many bytes, and the first in any case. */
export function firstThatFit<Row extends object>(rows: Row[], bytes: number): Row[] {
  const over = rows.findIndex((row, i) => (bytes -= bytesIn(row)) < 0 && i > 0)
  return over < 0 ? rows : rows.slice(0, over)
}

interface Reader {
  find: Find
  pacer: Pacer
  caller: { workspaceId: string }
}

/** Reads the texts, a slice at a time. It refuses if one is no longer as it was when its row was read. */
export async function readTexts(
  { find, caller, pacer }: Reader,
  wanted: Iterable<Unread>,
): Promise<Map<Unread, string>> {
  const texts = new Map<Unread, string>()
  let unpaced = 0
  for (const slice of slicesOf(new Set(wanted))) {
    if (unpaced >= SLICE_BYTES) {
      await pacer.turn(caller.workspaceId)
      unpaced = 0
    }
    const { table, column } = slice[0]!
    const query = {
      where: { id: { in: slice.map(({ id }) => id) } },
      select: { id: true, [column]: true },
      lean: false,
    }
    const rows = (await find(table, query as never)) as unknown as Record<string, string | null>[]
    const byId = new Map(rows.map((row) => [row.id, row[column]]))
    for (const unread of slice) {
      const text = byId.get(unread.id)
      if (bytesOf(text) !== unread.bytes)
        throw new Refusal('UNAVAILABLE', 'A text was changed or deleted while it was being read. Read it again.')
      texts.set(unread, text!)
      unpaced += unread.bytes
    }
  }
  return texts
}

/** Lean rows, with their long texts. */
export async function withTexts<Row extends object>(reader: Reader, rows: Row[]): Promise<Row[]> {
  const unread = rows.flatMap((row) => Object.values(row).filter((value) => value instanceof Unread))
  if (unread.length === 0) return rows
  const texts = await readTexts(reader, unread)
  return rows.map(
    (row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [name, texts.get(value) ?? value])) as Row,
  )
}

/** Each slice is of one column. */
function* slicesOf(wanted: Set<Unread>): Generator<Unread[]> {
  const filling = new Map<string, { slice: Unread[]; bytes: number }>()
  for (const unread of wanted) {
    const key = `${unread.table}.${unread.column}`
    const open = filling.get(key) ?? { slice: [], bytes: 0 }
    filling.set(key, open)
    open.slice.push(unread)
    if ((open.bytes += unread.bytes) < SLICE_BYTES) continue
    filling.delete(key)
    yield open.slice
  }
  for (const { slice } of filling.values()) yield slice
}
