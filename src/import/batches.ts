import { ParleyError } from '../protocol/parley-error.js'
import { BadRecord, type Entry } from './entries.js'
import { jsonOf } from './fields.js'
import type { RecordOutcome } from './report.js'

/** A live write waits behind a whole batch. Below this, the import slows down more than the wait shortens. */
const MAX_COUNT = 200
/** It also passes a proxy's usual limit of 1 MiB. A larger record goes alone. */
const MAX_BYTES = 1_000_000
/** What a request holds besides its records, at most. */
const ENVELOPE_BYTES = 500
const utf8 = new TextEncoder()

/** Where the records go. */
export interface Destination {
  workspace: string
  limits: { maxBatchSize: number; maxRequestBytes: number }
  /** One outcome for each record, in order. */
  load(records: object[]): Promise<RecordOutcome[]>
}

/** An outcome for each entry that is a record, in order. */
export type Settle = (entries: Entry[], outcomes: RecordOutcome[]) => void | Promise<void>

/** One batch is with the server while the next is read. No more can be, since a record needs those before it. */
export class Batches {
  private entries: Entry[] = []
  private bytes = 0
  private sending: Promise<void> = Promise.resolve()

  constructor(
    private readonly destination: Destination,
    private readonly settle: Settle,
  ) {}

  async add(entries: Iterable<Entry>): Promise<void> {
    const { maxBatchSize, maxRequestBytes } = this.destination.limits
    const maxCount = Math.min(MAX_COUNT, maxBatchSize)
    const maxBytes = Math.min(MAX_BYTES, maxRequestBytes - ENVELOPE_BYTES)
    for (let entry of entries) {
      let bytes = 0
      try {
        if ('record' in entry) bytes = utf8.encode(`${jsonOf(entry.record)},`).length
      } catch (error) {
        if (!(error instanceof BadRecord)) throw error
        entry = { file: entry.file, at: entry.at, reason: error.message }
      }
      if (this.entries.length >= maxCount || this.bytes + bytes > maxBytes) await this.send()
      this.entries.push(entry)
      this.bytes += bytes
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
    this.bytes = 0
    const records = entries.flatMap((entry) => ('record' in entry ? [entry.record] : []))
    this.sending = this.load(records).then((outcomes) => this.settle(entries, outcomes))
    // Its failure is met at the next send, and must not end the process before that.
    this.sending.catch(() => {})
  }

  /** A record that is too large for any request has gone alone, and is skipped. */
  private async load(records: object[]): Promise<RecordOutcome[]> {
    if (records.length === 0) return []
    try {
      return await this.destination.load(records)
    } catch (error) {
      if (!(error instanceof ParleyError && error.code === 'TOO_LARGE') || records.length > 1) throw error
      return [{ status: 'SKIPPED', reason: error.message, createdActors: [] }]
    }
  }
}
