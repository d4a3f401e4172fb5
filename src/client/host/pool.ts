import type { Connection } from '../connection/connection.js'
import { StoppedError, type Stop } from '../base/errors.js'
import { onAbort } from '../base/signals.js'
import { Transcript } from '../connection/transcript.js'
import { describe, withinGrace, type Instance, type Settings } from './options.js'

/** What the host keeps for one thread between its turns. */
export interface Seat {
  readonly threadId: string
  readonly transcript: Transcript
  /** Aborting it stops the turn under way, and whatever the factory and earlier turns left running. */
  readonly life: AbortController
  instance?: Instance
  /** What the instance reported at the end of its last turn. */
  bytes: number
  /** Set while it is idle. */
  cancelIdle?: () => void
}

/** Why an instance goes. */
export type Disposal = Stop | 'idle' | 'limit' | 'failed' | 'unused'

/** Holds instances within the limits on their number and memory. Only an idle one is disposed to make room. */
export class Pool {
  /** Rises whenever a turn ends or reports a status, which tells those who wait that the queue is alive. */
  progress = 0
  /** Least recently used first. */
  private readonly seats = new Map<string, Seat>()
  private readonly disposals = new Map<string, Promise<void>>()
  /** Those who need a new seat, in the order in which they came. */
  private readonly waiting = new Map<string, (seat: Seat) => void>()

  constructor(
    private readonly connection: Connection,
    private readonly settings: Settings,
  ) {}

  get size(): number {
    return this.seats.size
  }

  holds(threadId: string): boolean {
    return this.seats.has(threadId)
  }

  /** The thread's seat, once there is room for it. The taker has it until `release` or `dispose`. */
  async take(threadId: string, signal: AbortSignal): Promise<Seat> {
    const kept = this.seats.get(threadId)
    if (kept) {
      kept.cancelIdle?.()
      kept.cancelIdle = undefined
      return kept
    }
    let release = (): void => {}
    return new Promise<Seat>((resolve, reject) => {
      this.waiting.set(threadId, resolve)
      release = onAbort(signal, () => this.waiting.delete(threadId) && reject(signal.reason))
      this.admit()
    }).finally(() => release())
  }

  release(seat: Seat): void {
    const { threadId } = seat
    const { clock, idleSeconds } = this.settings
    this.seats.delete(threadId)
    this.seats.set(threadId, seat)
    seat.cancelIdle = clock.after(idleSeconds * 1000, () => this.dispose(threadId, 'idle'))
    while (this.isHeavy() && this.evict());
    this.admit()
  }

  async dispose(threadId: string, why: Disposal): Promise<void> {
    const seat = this.seats.get(threadId)
    if (!seat) return
    const { instance } = seat
    const { log } = this.settings
    seat.cancelIdle?.()
    this.seats.delete(threadId)
    const ours = why === 'idle' || why === 'limit' || why === 'failed' || why === 'unused'
    seat.life.abort(new StoppedError(ours ? 'disposed' : why))
    if (instance) {
      const work = (async () => instance.dispose?.())().catch((error: unknown) =>
        log({ event: 'failed', about: threadId, why: describe(error) }),
      )
      const disposal = withinGrace(this.settings, work)
      this.disposals.set(threadId, disposal)
      await disposal
      this.disposals.delete(threadId)
      log({ event: 'disposed', about: threadId, why })
    }
    this.admit()
  }

  async close(): Promise<void> {
    await Promise.all([...this.disposals.values(), ...[...this.seats.keys()].map((id) => this.dispose(id, 'shutdown'))])
  }

  private admit(): void {
    for (const [threadId, resolve] of this.waiting) {
      // A thread never has two instances: the old one may still be saving what the new one will load.
      if (this.disposals.has(threadId)) continue
      if (this.seats.size + this.disposals.size >= this.settings.maxInstances || this.isHeavy()) {
        while (this.disposals.size < this.waiting.size && this.evict());
        return
      }
      const transcript = new Transcript(this.connection, threadId)
      const seat = { threadId, transcript, life: new AbortController(), bytes: 0 }
      this.waiting.delete(threadId)
      this.seats.set(threadId, seat)
      resolve(seat)
    }
  }

  private isHeavy(): boolean {
    let bytes = 0
    for (const seat of this.seats.values()) bytes += seat.bytes + seat.transcript.bytes
    return bytes > this.settings.maxBytes
  }

  /** Whether there was an idle instance to dispose. */
  private evict(): boolean {
    for (const { threadId, cancelIdle } of this.seats.values()) {
      if (!cancelIdle) continue
      void this.dispose(threadId, 'limit')
      return true
    }
    return false
  }
}
