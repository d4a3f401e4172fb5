import { repeat } from '../../base/clock.js'
import type { Webhook } from '../../store/models.js'
import type { Hub } from '../hub.js'
import { asRefusal } from '../refusals.js'
import { Courier, type Depot } from './courier.js'
import { Leases } from './leases.js'
import { Lookout } from './lookout.js'
import type { Sender } from './sender.js'

/** Renews leases, finds lapsed ones, and backs up the bus. With no webhooks, this is the only query. */
const SWEEP_MS = 2000

/** Keeps a courier running for each active webhook whose lease this node holds. It never waits for a receiver. */
export class Couriers implements Depot {
  /** This node's attempts, by how they ended. */
  readonly counts = { delivered: 0, retried: 0, skipped: 0, disabled: 0 }
  readonly leases: Leases
  readonly lookout: Lookout
  /** The webhooks that are being sent a test. */
  readonly testing = new Set<string>()
  private readonly couriers = new Map<string, Courier>()
  private readonly stopListening: () => void
  private readonly stopSweeping: () => Promise<void>
  private sweeps = Promise.resolve()
  private queued = false
  private closed = false

  constructor(
    readonly hub: Hub,
    readonly sender: Sender,
    sharedDatabase: boolean,
  ) {
    this.leases = new Leases(hub, sharedDatabase)
    this.lookout = new Lookout(hub, sharedDatabase)
    this.stopListening = hub.bus.listen(({ kind }) => {
      if (kind === 'webhooks' || kind === 'resync') void this.sweepSoon()
    })
    this.stopSweeping = repeat(hub.clock, SWEEP_MS, () => this.sweepSoon(), this.report)
    void this.sweepSoon()
  }

  /** Cuts attempts short, and hands the leases on. Whoever sends next repeats those attempts. */
  async close(): Promise<void> {
    if (this.closed) return
    this.closed = true
    this.stopListening()
    await Promise.all([this.stopSweeping(), this.sweeps, this.lookout.close()])
    const couriers = [...this.couriers.values()]
    await Promise.all(couriers.map((courier) => courier.stop()))
    this.sender.close()
    await Promise.all(couriers.map(({ webhook }) => this.leases.release(webhook).catch(this.report)))
    if (couriers.length > 0) this.hub.bus.publish({ kind: 'webhooks' })
  }

  /** Sweeps run one after another, and those asked for in the meantime are one. */
  private sweepSoon(): Promise<void> {
    if (this.queued) return this.sweeps
    this.queued = true
    return (this.sweeps = this.sweeps.then(() => {
      this.queued = false
      return this.closed ? undefined : this.sweep().catch(this.report)
    }))
  }

  private async sweep(): Promise<void> {
    const active = await this.hub.find('Webhook', { where: { status: 'ACTIVE' } })
    const ids = new Set(active.map(({ id }) => id))
    await Promise.all([
      ...[...this.couriers.keys()].filter((id) => !ids.has(id)).map((id) => this.dismiss(id)),
      ...active.map((webhook) => this.attend(webhook).catch(this.report)),
    ])
  }

  private async attend(webhook: Webhook): Promise<void> {
    const held = await this.leases.hold(webhook)
    const courier = this.couriers.get(webhook.id)
    if (held && courier && !courier.done && courier.webhook.revision === webhook.revision) return
    await this.dismiss(webhook.id)
    if (held) this.couriers.set(webhook.id, new Courier(this, webhook))
  }

  private async dismiss(id: string): Promise<void> {
    await this.couriers.get(id)?.stop()
    this.couriers.delete(id)
  }

  /** Logs what is unexpected. The next sweep tries again, and the writer reports a database that is away. */
  private readonly report = (error: unknown): void => void asRefusal(error, this.hub.log)
}
