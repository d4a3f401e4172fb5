import DataLoader from 'dataloader'
import { invalid, quote, Refusal } from '../../base/errors.js'
import { markOf } from '../../base/ids.js'
import type { Find } from '../../store/find.js'
import { MAX_KEYS } from '../../store/rows.js'
import type { Call } from '../operations/call.js'

/** A place in the log: just after the event at `position`, which has `mark`. */
export interface Place {
  position: bigint
  mark: string
}

export function cursorOf({ position, mark }: Place): string {
  return `${position}.${mark}`
}

export function eventIdOf({ position, mark }: Place): string {
  return `evt_${position}_${mark}`
}

export function placeOfEventId(id: string): Place | undefined {
  return placeOf(/^evt_(\d{1,15})_([0-9a-z]{10})$/.exec(id))
}

function placeOf(match: RegExpExecArray | null): Place | undefined {
  return match?.[1] && match[2] ? { position: BigInt(match[1]), mark: match[2] } : undefined
}

/** The place before the first event. */
export function startOf(workspaceId: string): Place {
  return { position: 0n, mark: markOf(workspaceId) }
}

export async function readHead(call: Call): Promise<Place> {
  return (await readSpan(call.find, call.caller.workspaceId)).head
}

interface Span {
  start: Place
  head: Place
}

/** By node. A crowd that subscribes at once, as after a restart, shares a query, which starts after all of them have asked. */
const spans = new WeakMap<Find, DataLoader<string, Span>>()

async function loadSpans(find: Find, ids: readonly string[]): Promise<(Span | Error)[]> {
  const workspaces = await find('Workspace', {
    where: { id: { in: [...new Set(ids)] } },
    select: { id: true, position: true, mark: true, prunedPosition: true, prunedMark: true },
  })
  const found = new Map(
    workspaces.map(({ id, position, mark, prunedPosition, prunedMark }) => [
      id,
      { start: { position: prunedPosition, mark: prunedMark }, head: { position, mark } },
    ]),
  )
  return ids.map((id) => found.get(id) ?? new Error(`There is no workspace ${id}.`))
}

/** The stretch of the log that is whole: from where retention has left off, to its end. */
export function readSpan(find: Find, workspaceId: string): Promise<Span> {
  if (!spans.has(find))
    spans.set(find, new DataLoader((ids) => loadSpans(find, ids), { cache: false, maxBatchSize: MAX_KEYS }))
  return spans.get(find)!.load(workspaceId)
}

/** Whether every event after the position is still there. A thread keeps all its own for as long as it is kept. */
export async function isWholeAfter(
  { find, reader, caller }: Call,
  position: bigint,
  threadId?: string,
): Promise<boolean> {
  const { workspaceId } = caller
  if (position >= (await readSpan(find, workspaceId)).start.position) return true
  if (threadId === undefined) return false
  return (await reader.thread.count({ where: { id: threadId, workspaceId, deletedAt: null } })) > 0
}

export function cursorExpired(): Refusal {
  return new Refusal(
    'CURSOR_EXPIRED',
    'This cursor is from another workspace or database, or from history that is gone. Read the current state with a new cursor, and go on from that.',
  )
}

/**
 * The cursor's place, if this log really passed through it and has all that came after, or all of one thread's.
 * Anything else would skip or repeat events.
 */
export async function checkCursor(call: Call, cursor: string, threadId?: string): Promise<Place> {
  const { caller } = call
  const { workspaceId } = caller
  const place = placeOf(/^(\d{1,15})\.([0-9a-z]{10})$/.exec(cursor))
  if (!place) throw invalid(`${quote(cursor)} is not a cursor. Use one from an event, or from the cursor query.`)
  const { position } = place
  const known =
    position === 0n
      ? startOf(workspaceId)
      : (await call.find('Event', { where: { workspaceId, position }, select: { mark: true } }))[0]
  const { start } = await readSpan(call.find, workspaceId)
  if ((position === start.position ? start : known)?.mark !== place.mark) throw cursorExpired()
  if (position < start.position && !(await isWholeAfter(call, position, threadId))) throw cursorExpired()
  return place
}
