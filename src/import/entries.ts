// What the reader of any format makes of a file.
import type { ParleyRecord } from '../protocol/records.js'

export interface Place {
  file: FileReport
  /** Such as "line 3", "$[2].messages[0]" or a table and a row's id. */
  at: string
}

export type Entry = Place &
  (
    | {
        record: ParleyRecord
        /** It stands for nothing of its own in the file, and so is counted only if it is skipped. */
        implied?: boolean
      }
    | { reason: string }
    /** The file holds this once more. */
    | { repeats: ParleyRecord['record'] }
  )

export interface Counts {
  loaded: number
  /** The workspace had them already. */
  present: number
  skipped: number
}

export interface FileReport extends Counts {
  name: string
  /** What it was recognised as. */
  format: Format | null
  /** Why nothing could be read from it, or not all. */
  error: string | null
  notes: string[]
}

export type Format = 'parley' | 'consultations' | 'registry' | 'personaut' | 'agent-card' | 'mcp-tools'

/** Costs one record. Its message is the reason. */
export class BadRecord extends Error {}

/** Costs the rest of a file. */
export class BadFile extends Error {}

/** A file of some other kind, which is no fault if it only lies in a folder with the rest. */
export class ForeignFile extends BadFile {}

/** One about which there is nothing more useful to say than what Parley does read. */
export class UnknownFile extends ForeignFile {}

/** The entries that `read` gives, and the reason if it stops at a bad record. */
export function* attempt(place: Place, read: () => Iterable<Entry>): Generator<Entry, void> {
  try {
    yield* read()
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error
    yield { ...place, reason: error.message }
  }
}

export function within({ file, at }: Place, path: string): Place {
  return { file, at: at.includes('$') ? at + path : `${at}, $${path}` }
}

export function note({ notes }: FileReport, text: string): void {
  if (notes.length < 20 && !notes.includes(text)) notes.push(text)
}
