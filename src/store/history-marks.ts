// How a node knows that the threads, asks and usage of past days are still as it read them. A day that is over has a mark
// in its workspace's row, and whatever changes one of its rows gives it a new mark in the same commit. Today has none,
// so today's work writes nothing here.
import { randomMark } from '../base/ids.js'
import type { Find } from './find.js'
import { TIME, type Table } from './spans.js'
import { overlaid, type Stretches } from './stretches.js'
import type { Tx } from './tx.js'

const DAY = 86_400_000
/** A day is marked this long after its end, when most of its work has ended too. */
const GRACE_MS = 3_600_000
/** With more, the whole past gets one new mark. */
const MAX_STRETCHES = 64

const all = (mark: string): Stretches => [[-Infinity, mark]]

/** In days since 1970. Until the first change is noted, all of time is as it was. */
function parse(text: string | null): Stretches {
  if (text === null) return all('')
  // JSON has null for infinity.
  return (JSON.parse(text) as Stretches).map(([day, mark]) => [day ?? -Infinity, mark])
}

/** In milliseconds. */
export async function readHistoryMarks(find: Find, workspaceId: string): Promise<Stretches> {
  const [workspace] = await find('Workspace', { where: { id: workspaceId }, select: { historyMarks: true } })
  return parse(workspace!.historyMarks).map(([day, mark]) => [day * DAY, mark])
}

function noteChangesAt(tx: Tx, times: Date[]): void {
  if (times.length === 0) return
  const today = Math.floor((tx.now.getTime() - GRACE_MS) / DAY)
  const before = parse(tx.workspace.historyMarks)
  const [lastStart, lastMark] = before.at(-1)!
  const firstUnmarked = lastMark === null ? lastStart : Infinity
  const days = new Set<number>()
  for (const time of times) if (time.getTime() < firstUnmarked * DAY) days.add(Math.floor(time.getTime() / DAY))
  if (days.size === 0 && today <= firstUnmarked) return

  const fresh = all(randomMark())
  let marks = overlaid(before, fresh, { from: firstUnmarked, to: today })
  for (const day of [...days].slice(0, MAX_STRETCHES)) marks = overlaid(marks, fresh, { from: day, to: day + 1 })
  // Marks that reach past tomorrow were made by a clock that has since been set back.
  if (Math.max(days.size, marks.length) > MAX_STRETCHES || firstUnmarked > today + 1)
    marks = overlaid([], fresh, { from: -Infinity, to: today })
  tx.workspaces.update(tx.workspace, { historyMarks: JSON.stringify(marks) })
}

/** After a batch's last command. */
export function noteChangedHistory(tx: Tx): void {
  const rows = [tx.threads, tx.asks, tx.usageEntries].flatMap((one) => [...one.unsaved(), ...one.unsavedRemovals()])
  noteChangesAt(
    tx,
    rows.map((row) => ('at' in row ? row.at : row.createdAt)),
  )
}

/** `tx.purge`, for a table that may be among those that reports count. */
export async function purgeHistory(tx: Tx, ...[table, column, values]: Parameters<Tx['purge']>): Promise<void> {
  if (table in TIME && values.length > 0) {
    const time = TIME[table as Table]
    const rows = await tx.find(table, { where: { [column]: { in: values } }, select: { [time]: true } } as never)
    noteChangesAt(
      tx,
      rows.map((row) => (row as Record<string, Date>)[time]!),
    )
  }
  tx.purge(table, column, values)
}
