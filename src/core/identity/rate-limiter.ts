import type { Clock } from '../../base/clock.js'
import { Refusal } from '../../base/errors.js'
import { recentEntries } from '../../base/recent.js'

/** A token bucket for each actor, which holds one second's worth. */
export class RateLimiter {
  private readonly buckets = recentEntries<{ level: number; at: number }>(20_000)

  constructor(
    private readonly clock: Clock,
    private readonly perSecond: number,
  ) {}

  take(actorId: string): void {
    const now = this.clock.elapsed()
    let bucket = this.buckets.get(actorId)
    if (!bucket) this.buckets.set(actorId, (bucket = { level: this.perSecond, at: now }))
    bucket.level = Math.min(this.perSecond, bucket.level + ((now - bucket.at) * this.perSecond) / 1000)
    bucket.at = now
    if (bucket.level < 1) {
      throw new Refusal(
        'RATE_LIMITED',
        `An actor may make ${this.perSecond} operations a second. Pause, then try again, or send messages in batches.`,
        {
          retryAfterSeconds: Math.ceil(((1 - bucket.level) / this.perSecond) * 1000) / 1000,
        },
      )
    }
    bucket.level--
  }
}
