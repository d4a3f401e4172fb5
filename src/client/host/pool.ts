import { StoppedError, type Stop } from '../base/errors.js'
import { Connection } from '../connection/connection.js'
import { Transcript } from '../connection/transcript.js'
import { describe, withinGrace, type Instance, type Settings } from './options.js'

/** What the host keeps for one thread between its turns. */
export interface Slot {
  readonly threadId: string
  readonly transcript: Transcript
  /** Aborting it stops the turn under way, and whatever the factory and earlier turns left running. */
  readonly life: AbortController
  instance?: Instance
  /** What the instance reported at the end of its last turn. */
  bytes: number
  /** Set while it is idle. */
  idle?: { attemptId: string; cancel(): void; letGo(): void }
}

/** Why an instance goes. */
export type Disposal = Stop | 'idle' | 'limit' | 'failed' | 'unused'

/** Holds instances within the limits on their number and memory. Only an idle one is disposed to make room. */
export class Pool {
  /** Least recently used first. */
  private readonly slots = new Map<string, Slot>()
  private readonly disposals = new Map<string, Promise<void>>()

  constructor(
    private readonly connection: Connection,
    private readonly settings: Settings,
  ) {}

  get size(): number {
    return this.slots.size
  }

  get isHeavy(): boolean {
    let bytes = 0
    for (const slot of this.slots.values()) bytes += slot.bytes + slot.transcript.bytes
    return bytes > this.settings.maxBytes
  }

  /** The thread's slot, until `rest` or `dispose`. A turn that has borrowed its place gets one past the limit. */
  async take(threadId: string): Promise<Slot> {
    // A thread never has two instances: the old one may still be saving what the new one will load.
    await this.disposals.get(threadId)
    const kept = this.slots.get(threadId)
    kept?.idle?.cancel()
    if (kept) return Object.assign(kept, { idle: undefined })
    while (
      this.slots.size + this.disposals.size >= this.settings.maxInstances &&
      (this.disposals.size > 0 || this.evict())
    )
      await Promise.race(this.disposals.values())
    const slot = {
      threadId,
      transcript: new Transcript(this.connection, threadId),
      life: new AbortController(),
      bytes: 0,
    }
    this.slots.set(threadId, slot)
    return slot
  }

  /** Keeps an instance for its thread's next turn. `letGo` is called once it has been disposed instead. */
  rest(slot: Slot, attemptId: string, letGo: () => void): void {
    const { clock, idleSeconds, maxInstances } = this.settings
    this.slots.delete(slot.threadId)
    this.slots.set(slot.threadId, slot)
    slot.idle = { attemptId, letGo, cancel: clock.after(idleSeconds * 1000, () => this.dispose(slot, 'idle')) }
    while (this.slots.size > maxInstances && this.evict());
    this.trim()
  }

  /** Makes way when the instances have grown too large. */
  trim(): void {
    while (this.isHeavy && this.evict());
  }

  /** Disposes the idle instances for which `why` gives a reason, and resolves when every disposal has ended. */
  async stopIdle(why: (attemptId: string) => Stop | undefined): Promise<void> {
    for (const slot of [...this.slots.values()]) {
      const stop = slot.idle && why(slot.idle.attemptId)
      if (stop) void this.dispose(slot, stop)
    }
    await Promise.all(this.disposals.values())
  }

  dispose(slot: Slot, why: Disposal): Promise<void> {
    const { threadId, instance, idle } = slot
    const { log } = this.settings
    idle?.cancel()
    this.slots.delete(threadId)
    const ours = why === 'idle' || why === 'limit' || why === 'failed' || why === 'unused'
    slot.life.abort(new StoppedError(ours ? 'disposed' : why))
    const work = (async () => instance?.dispose?.())().catch((error: unknown) =>
      log({ event: 'failed', about: threadId, why: describe(error) }),
    )
    const disposal = withinGrace(this.settings, work).then(() => {
      this.disposals.delete(threadId)
      if (instance) log({ event: 'disposed', about: threadId, why })
      idle?.letGo()
    })
    this.disposals.set(threadId, disposal)
    return disposal
  }

  /** Whether there was an idle instance to dispose. */
  private evict(): boolean {
    const oldest = [...this.slots.values()].find(({ idle }) => idle)
    if (oldest) void this.dispose(oldest, 'limit')
    return oldest !== undefined
  }
}
