import type { Clock } from '../../base/clock.js'
import type { Failure } from './transport.js'
import { retryAfterOf } from './progress.js'

/** Slack allows an address one post a second. */
const GAP_SECONDS = 1

/** Lets the webhooks that share an address post to it in turn, and no faster than it allows. */
export class Throttle {
  /** Those who wait, for each address that is in use or resting. */
  private readonly queues = new Map<string, Set<() => void>>()
  private readonly rests = new Set<() => void>()

  constructor(private readonly clock: Clock) {}

  /** Waits for the address, and then runs `post`. Resolves to undefined if the signal comes first. */
  async inTurn<T extends { failure?: Failure }>(
    address: string,
    signal: AbortSignal,
    post: () => Promise<T | undefined>,
  ): Promise<T | undefined> {
    if (signal.aborted || !(await this.take(address, signal))) return undefined
    let posted: T | undefined
    try {
      return (posted = await post())
    } finally {
      // Counted from the reply, since nothing tells when the request arrived.
      const rest = this.clock.after(Math.max(GAP_SECONDS, retryAfterOf(posted?.failure)) * 1000, () => {
        this.rests.delete(rest)
        const [next] = this.queues.get(address) ?? []
        if (next) next()
        else this.queues.delete(address)
      })
      this.rests.add(rest)
    }
  }

  /** For once the senders have stopped. */
  close(): void {
    for (const cancel of this.rests) cancel()
  }

  private async take(address: string, signal: AbortSignal): Promise<boolean> {
    const queue = this.queues.get(address)
    if (!queue) {
      this.queues.set(address, new Set())
      return true
    }
    return new Promise((resolve) => {
      const wake = (): void => {
        queue.delete(wake)
        signal.removeEventListener('abort', wake)
        resolve(!signal.aborted)
      }
      queue.add(wake)
      signal.addEventListener('abort', wake)
    })
  }
}
