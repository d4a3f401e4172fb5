import { setImmediate as nextTurn } from 'node:timers/promises'
import { Refusal } from '../../base/errors.js'
import type { LiveCall } from '../../core/events/subscriber.js'
import { visibleAsks, visibleThreads, visibleUsage } from '../../core/identity/visibility.js'
import type { Call, Needs } from '../../core/operations/call.js'
import type { Database } from '../../store/database.js'
import { MAX_KEYS } from '../../store/rows.js'
import { spansOf, type Selection, type Span, type Table } from '../../store/spans.js'

/** What is kept of a row takes about 100 bytes. */
const MAX_ROWS = 2_000_000

const PLURALS = { Thread: 'threads', Ask: 'asks', UsageEntry: 'entries of usage' }

/** The last scan in line for each workspace. */
const queues = new WeakMap<Database, Map<string, Promise<unknown>>>()

export type AnalyticsCall = Call & Needs<'database'> & Pick<LiveCall, 'onGone'>

type Read<Row> = (database: Database, selection: Selection, span: Span) => Promise<Row[]>

/**
 * Hands `take` the selected rows that the caller may see, some at a time, and lets the node do other work in between.
 * A workspace's scans take turns, so a crowd of them costs no more memory or connections than one.
 */
export function scan<Row extends { id: string }>(
  call: AnalyticsCall,
  table: Table,
  selection: Selection,
  read: Read<Row>,
  take: (rows: Row[]) => void | Promise<void>,
): Promise<void> {
  const { caller } = call
  let gone = false
  const unregister = call.onGone(() => (gone = true))

  async function run(): Promise<void> {
    let count = 0
    for await (const span of spansOf(call.database, table, selection)) {
      if (gone) throw new Refusal('UNAVAILABLE', 'The request was cut off before its figures were ready. Try again.')
      const rows = await visibleAmong(call, table, await read(call.database, selection, span))
      if ((count += rows.length) > MAX_ROWS)
        throw new Refusal(
          'TOO_LARGE',
          `Analytics covers at most ${MAX_ROWS} ${PLURALS[table]} at once. Narrow it with since and until.`,
        )
      await take(rows)
      await nextTurn()
    }
  }

  const queue = queues.get(call.database) ?? new Map<string, Promise<unknown>>()
  const done = (queue.get(caller.workspaceId) ?? Promise.resolve()).then(run).finally(unregister)
  const settled = done.catch(() => {})
  queues.set(call.database, queue.set(caller.workspaceId, settled))
  return done
}

async function visibleAmong<Row extends { id: string }>(
  { reader, caller }: Call,
  table: Table,
  rows: Row[],
): Promise<Row[]> {
  if (caller.kind === 'PERSON' || rows.length === 0) return rows
  const select = { id: true }
  const ids = new Set<string>()
  for (let i = 0; i < rows.length; i += MAX_KEYS) {
    const id = { in: rows.slice(i, i + MAX_KEYS).map((row) => row.id) }
    const visible = await {
      Thread: () => reader.thread.findMany({ where: { ...visibleThreads(caller), id }, select }),
      Ask: () => reader.ask.findMany({ where: { ...visibleAsks(caller), id }, select }),
      UsageEntry: () => reader.usageEntry.findMany({ where: { ...visibleUsage(caller), id }, select }),
    }[table]()
    for (const row of visible) ids.add(row.id)
  }
  return rows.filter((row) => ids.has(row.id))
}
