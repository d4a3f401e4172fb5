// An imported row's id is worked out from its record, so that the same record always meets the row that it made.
import { hash } from 'node:crypto'
import { ENTRY_NAME, entryId, entryName } from '../../core/work/reports/ledger.js'
import type { Reference } from '../../protocol/records.js'
import type { Run } from '../../store/models.js'

export type Kind = 'thr' | 'msg' | 'ask' | 'stg' | 'brd'

/** A reference as it is after checking. */
export type Source = string | { sourceId: string; createdAt: Date }

/** The last time that fits in an id. */
export const LAST_TIME = 36 ** 9 - 1

const OWN_ID = /^(thr|msg|ask|stg|brd)_0[0-9a-z]{21}$/
const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyz'
/** An id's prefix, time and counter: the part that it sorts by. */
const ORDERED = 16
/** Stages and broadcasts store no source id, so more of theirs is kept: it is all that the next import has to go by. */
const KEPT = ORDERED + 4
const ID_LENGTH = 26

/** Whether Parley made the id, on any server. */
export function isOwnId(kind: Kind, id: string): boolean {
  return id.startsWith(kind) && OWN_ID.test(id)
}

/** The id that the source has if it was first made in this very workspace. */
export function ownIdOf(kind: Kind, source: Source): string | undefined {
  const id = typeof source === 'string' ? source : source.sourceId
  return isOwnId(kind, id) ? id : undefined
}

function completed(start: string, seed: string): string {
  const digest = hash('sha256', seed, 'buffer')
  let id = start
  for (let i = 0; id.length < ID_LENGTH; i++) id += DIGITS.charAt(digest.readUInt8(i) % 36)
  return id
}

/** It has the usual form, and sorts by the source's own time. `within` is the workspace, or a message's thread. */
export function derivedId(kind: Kind, within: string, source: Source): string {
  const own = ownIdOf(kind, source)
  if (own) {
    const kept = kind === 'stg' || kind === 'brd' ? own.slice(0, KEPT) : undefined
    return completed(kept ?? own.slice(0, ORDERED), `${within}:${kept ?? own}`)
  }
  const { sourceId, createdAt } = source as Exclude<Source, string>
  const start = `${kind}_${createdAt.getTime().toString(36).padStart(9, '0')}`
  return completed(start, `${within}:${start}:${sourceId}`)
}

/** The ids that a stage can have, wherever it was first made and however often it has been imported. */
export function copiesOf(stageId: string): { gte: string; lte: string } {
  const kept = stageId.slice(0, KEPT)
  return { gte: kept.padEnd(ID_LENGTH, '0'), lte: kept.padEnd(ID_LENGTH, 'z') }
}

/** A message's attachments sort by their place in it. */
export function attachmentId(messageId: string, index: number): string {
  return completed(`att_${messageId.slice(4, 13)}${index.toString(36).padStart(3, '0')}`, messageId)
}

/** It differs from any live step's, so that a thread which goes on here changes none of its history. */
export function importedStepId(threadId: string, sequence: number): string {
  return completed('stp_', `${threadId}:${sequence}`)
}

/** `ownerId` is the id that its thread or consultation has here. */
export function importedUsageId(ownerId: string, { sourceId, createdAt }: Exclude<Source, string>): string {
  return entryId(ownerId, ENTRY_NAME.exec(sourceId)?.[0] === sourceId ? sourceId : entryName([sourceId, createdAt]))
}

/** Runs from before there were marks have none. */
export function markOfRun({ id, mark }: Run): string {
  return mark ?? id
}

/** The key of the run that a thread has to itself. It is the same in every workspace. */
export function ownRunKey(thread: Source): string {
  return `run-${derivedId('thr', '', thread).slice(4)}`
}

export function referenceTo(kind: Kind, row: { id: string; sourceId?: string | null; createdAt: Date }): Reference {
  const sourceId = row.sourceId ?? row.id
  return isOwnId(kind, sourceId) ? sourceId : { sourceId, createdAt: row.createdAt.toISOString() }
}
