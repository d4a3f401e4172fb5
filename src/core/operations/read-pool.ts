import type { Clock } from '../../base/clock.js'
import { Refusal } from '../../base/errors.js'
import type { Caller } from './caller.js'

/** A smaller answer takes nothing from the pool, and never waits. */
export const LIGHT_BYTES = 128 * 1024
/** How long a read waits, and how long a client may take to receive an answer while another waits for its memory. */
export const PATIENCE_MS = 15_000

export interface Read {
  caller: Pick<Caller, 'id' | 'workspaceId'>
  bytes: number
  /** What it holds already, and so keeps while it waits. */
  held?: number
  /** It is never refused, as after a write that has been stored. */
  patient?: boolean
  onGone(listener: () => void): () => void
  /** Drops the connection if what was sent waits for its client, and says whether it did. */
  disconnect(): boolean
}

interface Waiter {
  read: Read
  grant(): void
}

/**
 * The memory that a node's large answers share, from before their text is read until the client has it. A read takes
 * all that it needs at once, so none can wait for another that waits. It may start while its actor, its workspace
 * and the node are each under their share, whatever its size, so small reads cannot keep a large one out.
 */
export class ReadPool {
  /** An actor's share and one such answer are less than a workspace's share, and likewise for the node. */
  readonly largest: number
  /** Bytes by the id of an actor or workspace, and for the whole node by the empty string. */
  private readonly used = new Map<string, number>()
  private readonly holders = new Map<Read, { since: number; release(): void }>()
  private readonly waiters = new Set<Waiter>()

  constructor(
    private readonly capacity: number,
    private readonly clock: Clock,
  ) {
    this.largest = capacity / 4
  }

  get bytes(): number {
    return this.usedBy('')
  }

  get waiting(): number {
    return this.waiters.size
  }

  /** Resolves to the way to give the memory back. */
  async take(read: Read): Promise<() => void> {
    if (this.fullShare(read) === undefined) return this.hold(read)
    if (!read.patient && this.isCrowded(read)) throw busy()
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.waiters.delete(waiter)
        cancel()
        stopWatching()
      }
      const refuse = (): void => {
        leave()
        reject(busy())
      }
      const losePatience = (): void => {
        this.evictFor(read)
        if (!this.waiters.has(waiter)) return
        if (read.patient) cancel = this.clock.after(PATIENCE_MS, losePatience)
        else refuse()
      }
      const waiter: Waiter = {
        read,
        grant: () => {
          leave()
          resolve(this.hold(read))
        },
      }
      this.waiters.add(waiter)
      let cancel = this.clock.after(PATIENCE_MS, losePatience)
      // The listener is called at once if the client has gone already.
      let stopWatching = (): void => {}
      stopWatching = read.onGone(refuse)
    })
  }

  private usedBy(key: string): number {
    return this.used.get(key) ?? 0
  }

  /** The key of the narrowest share that keeps the read waiting. */
  private fullShare({ caller }: Read): string | undefined {
    if (this.usedBy(caller.id) >= this.capacity / 8) return caller.id
    if (this.usedBy(caller.workspaceId) >= this.capacity / 2) return caller.workspaceId
    return this.bytes >= this.capacity ? '' : undefined
  }

  /** Whether the reads that wait in its actor, its workspace or the node already hold as much as they may. */
  private isCrowded(read: Read): boolean {
    return keysOf(read).some((key, level) => {
      let bytes = 0
      for (const { read: other } of this.waiters)
        if (keysOf(other)[level] === key) bytes += (other.held ?? 0) + LIGHT_BYTES
      return bytes > this.largest * 2 ** level
    })
  }

  private hold(read: Read): () => void {
    const release = (): void => {
      if (!this.holders.delete(read)) return
      this.count(read, -read.bytes)
      for (let next; (next = this.nextWaiter());) next.grant()
    }
    this.holders.set(read, { since: this.clock.elapsed(), release })
    this.count(read, read.bytes)
    return release
  }

  private count(read: Read, bytes: number): void {
    for (const key of keysOf(read)) {
      const total = this.usedBy(key) + bytes
      if (total > 0) this.used.set(key, total)
      else this.used.delete(key)
    }
  }

  /** Of those that may start: from the workspace that has least, the actor that has least, and its oldest read. */
  private nextWaiter(): Waiter | undefined {
    const load = ({ read: { caller } }: Waiter): number =>
      this.usedBy(caller.workspaceId) * this.capacity + this.usedBy(caller.id)
    let best: Waiter | undefined
    for (const waiter of this.waiters)
      if (this.fullShare(waiter.read) === undefined && (!best || load(waiter) < load(best))) best = waiter
    return best
  }

  /** Drops the stalled clients that are in a read's way, oldest first. */
  private evictFor(read: Read): void {
    for (const [holder, { since, release }] of this.holders) {
      const full = this.fullShare(read)
      if (full === undefined || this.holders.has(read) || this.clock.elapsed() - since < PATIENCE_MS) return
      // One that the node itself is slow to answer stays. Dropping it would waste its work, and free no memory.
      if (keysOf(holder).includes(full) && holder.disconnect()) release()
    }
  }
}

function keysOf({ caller }: Read): string[] {
  return [caller.id, caller.workspaceId, '']
}

function busy(): Refusal {
  return new Refusal('UNAVAILABLE', 'Too many large reads are under way. Pause, then try again.')
}
