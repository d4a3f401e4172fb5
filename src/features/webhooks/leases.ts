import { addSeconds } from '../../base/clock.js'
import { randomMark } from '../../base/ids.js'
import type { Needs } from '../../core/operations/call.js'
import type { Webhook } from '../../store/models.js'
import { ATTEMPT_SECONDS } from './transport.js'

const LEASE_SECONDS = 30
/** An attempt starts only with this much of the lease left, so it is over before another node can begin. */
const NEEDED_MS = (ATTEMPT_SECONDS + 5) * 1000

/** Which webhooks this node may send. A database that is not shared has one node, which needs no lease. */
export class Leases {
  private readonly node = randomMark()

  constructor(private readonly needs: Needs<'database' | 'writer' | 'clock'>) {}

  /** Whether this node may start an attempt now. It takes a free lease and renews a short one, and otherwise writes nothing. */
  async hold(seen: Webhook): Promise<boolean> {
    if (!this.needs.database.shared) return true
    const left = (seen.leaseEndsAt?.getTime() ?? 0) - this.needs.clock.now()
    if (seen.holderId === this.node ? left >= NEEDED_MS : left > 0) return seen.holderId === this.node
    return this.needs.writer.submit(seen.workspaceId, {
      prefetch: (tx) => tx.webhooks.get(seen.id),
      run: async (tx) => {
        const webhook = await tx.webhooks.get(seen.id)
        if (!webhook || (webhook.holderId !== this.node && (webhook.leaseEndsAt ?? tx.now) > tx.now)) return false
        tx.webhooks.update(webhook, { holderId: this.node, leaseEndsAt: addSeconds(tx.now, LEASE_SECONDS) })
        return true
      },
    })
  }

  /** Whether the row names this node, although its lease may have run out. */
  names(webhook: Webhook): boolean {
    return !this.needs.database.shared || webhook.holderId === this.node
  }

  /** Lets another node take over without waiting for the lease to end. */
  async release({ id, workspaceId }: Webhook): Promise<void> {
    if (!this.needs.database.shared) return
    await this.needs.writer.submit(workspaceId, {
      prefetch: (tx) => tx.webhooks.get(id),
      run: async (tx) => {
        const webhook = await tx.webhooks.get(id)
        if (webhook?.holderId === this.node) tx.webhooks.update(webhook, { holderId: null, leaseEndsAt: null })
      },
    })
  }
}
