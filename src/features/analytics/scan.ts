import { setImmediate as nextTurn } from 'node:timers/promises'
import { Refusal } from '../../base/errors.js'
import type { LiveCall } from '../../core/events/subscriber.js'
import { visibleAsks, visibleThreads, visibleUsage } from '../../core/identity/visibility.js'
import type { Call, Needs } from '../../core/operations/call.js'
import type { Database } from '../../store/database.js'
import { MAX_KEYS } from '../../store/rows.js'
import { spansOf, type Selection, type Span, type Table } from '../../store/spans.js'
import { withKeptPast, type Timed } from './past.js'

/** What is kept of a row takes about 100 bytes. */
const MAX_ROWS = 2_000_000

const PLURALS = { Thread: 'threads', Ask: 'asks', UsageEntry: 'entries of usage' }

/** The last scan in line for each workspace. */
const queues = new WeakMap<Database, Map<string, Promise<unknown>>>()

export type AnalyticsCall = Call & Needs<'database'> & Pick<LiveCall, 'onGone'>

/** How one kind of fact is made. */
export interface Source<Row, Fact> {
  kind: string
  table: Table
  read(database: Database, selection: Selection, span: Span): Promise<Row[]>
  factsOf(rows: Row[]): Fact[] | Promise<Fact[]>
}

/**
 * The facts of the selected rows that the caller may see, oldest first. It reads some at a time, and lets the node do other
 * work in between. A workspace's scans take turns, so a crowd of them costs no more memory or connections than one.
 */
export function scan<Row extends { id: string }, Fact extends Timed>(
  call: AnalyticsCall,
  selection: Selection,
  { kind, table, read, factsOf }: Source<Row, Fact>,
): Promise<Fact[]> {
  const { caller, database } = call
  let gone = false
  const unregister = call.onGone(() => (gone = true))

  function checkCount(count: number): void {
    if (count > MAX_ROWS)
      throw new Refusal(
        'TOO_LARGE',
        `Analytics covers at most ${MAX_ROWS} ${PLURALS[table]} at once. Narrow it with since and until.`,
      )
  }

  let count = 0
  async function readPart(part: Selection): Promise<Fact[]> {
    const facts: Fact[] = []
    for await (const span of spansOf(database, table, part)) {
      if (gone) throw new Refusal('UNAVAILABLE', 'The request was cut off before its figures were ready. Try again.')
      const rows = await visibleAmong(call, table, await read(database, part, span))
      checkCount((count += rows.length))
      for (const fact of await factsOf(rows)) facts.push(fact)
      await nextTurn()
    }
    return facts.sort((a, b) => a.createdAt - b.createdAt || (a.id && b.id ? (a.id < b.id ? -1 : 1) : 0))
  }

  async function run(): Promise<Fact[]> {
    // What an agent may see changes without its rows, and the index of a run or a thread is not in the order of time.
    if (caller.kind !== 'PERSON' || selection.runId || selection.threadIds) return readPart(selection)
    const facts = await withKeptPast(database, kind, selection, readPart)
    checkCount(facts.length)
    return facts
  }

  const queue = queues.get(database) ?? new Map<string, Promise<unknown>>()
  const done = (queue.get(caller.workspaceId) ?? Promise.resolve()).then(run).finally(unregister)
  const settled = done.then(
    () => {},
    () => {},
  )
  queues.set(database, queue.set(caller.workspaceId, settled))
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
