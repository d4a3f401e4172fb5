import { ParleyError } from '../protocol/parley-error.js'
import { BadRecord, type Entry } from './entries.js'
import { jsonOf } from './fields.js'
import type { RecordOutcome } from './report.js'

/** A live write waits behind a whole batch. Below this, the import slows down more than the wait shortens. */
const MAX_COUNT = 200
/** In characters of JSON, each of which is at most three bytes. A longer record goes alone. */
const MAX_LENGTH = 1024 * 1024

/** Where the records go. */
export interface Destination {
  workspace: string
  /** One outcome for each record, in order. */
  load(records: object[]): Promise<RecordOutcome[]>
}

/** An outcome for each entry that is a record, in order. */
export type Settle = (entries: Entry[], outcomes: RecordOutcome[]) => void | Promise<void>

/** One batch is with the server while the next is read. No more can be, since a record needs those before it. */
export class Batches {
  private entries: Entry[] = []
  private length = 0
  private sending: Promise<void> = Promise.resolve()

  constructor(
    private readonly destination: Destination,
    private readonly settle: Settle,
  ) {}

  async add(entries: Iterable<Entry>): Promise<void> {
    for (let entry of entries) {
      let length = 0
      try {
        if ('record' in entry) length = jsonOf(entry.record).length
      } catch (error) {
        if (!(error instanceof BadRecord)) throw error
        entry = { file: entry.file, at: entry.at, reason: error.message }
      }
      if (this.entries.length >= MAX_COUNT || this.length + length > MAX_LENGTH) await this.send()
      this.entries.push(entry)
      this.length += length
    }
  }

  async end(): Promise<void> {
    await this.send()
    await this.sending
  }

  private async send(): Promise<void> {
    await this.sending
    const entries = this.entries
    this.entries = []
    this.length = 0
    const records = entries.flatMap((entry) => ('record' in entry ? [entry.record] : []))
    this.sending = this.load(records).then((outcomes) => this.settle(entries, outcomes))
    // Its failure is met at the next send, and must not end the process before that.
    this.sending.catch(() => {})
  }

  /** A server's limits may be lower than usual, and one record may be over any. Halving finds out which. */
  private async load(records: object[]): Promise<RecordOutcome[]> {
    if (records.length === 0) return []
    try {
      return await this.destination.load(records)
    } catch (error) {
      if (!(error instanceof ParleyError && error.code === 'TOO_LARGE')) throw error
      if (records.length === 1) return [{ status: 'SKIPPED', reason: error.message, createdActors: [] }]
      const half = Math.ceil(records.length / 2)
      return [...(await this.load(records.slice(0, half))), ...(await this.load(records.slice(half)))]
    }
  }
}
