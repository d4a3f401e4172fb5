import { repeat } from '../../base/clock.js'
import type { Keyring } from '../../base/keyring.js'
import type { Platform } from '../../core/operations/call.js'
import { asRefusal } from '../../core/operations/refusals.js'
import type { Webhook } from '../../store/models.js'
import { ChangeWatcher } from './change-watcher.js'
import { Leases } from './leases.js'
import { Throttle } from './throttle.js'
import type { WebhookTransport } from './transport.js'
import { WebhookSender, type SenderParts } from './webhook-sender.js'

/** Renews leases, finds lapsed ones, and backs up the bus. With no webhooks, this is the only query. */
const SWEEP_MS = 2000

/** What the operations on webhooks need. */
export interface Webhooks {
  webhooks: Pick<WebhookDispatcher, 'transport' | 'keys' | 'testing'>
}

/** Keeps a sender running for each active webhook whose lease this node holds. It never waits for a receiver. */
export class WebhookDispatcher implements SenderParts {
  /** This node's attempts, by how they ended. */
  readonly counts = { delivered: 0, retried: 0, skipped: 0, disabled: 0 }
  readonly leases: Leases
  readonly throttle: Throttle
  readonly changes: ChangeWatcher
  /** The webhooks that are being sent a test. */
  readonly testing = new Set<string>()
  private readonly senders = new Map<string, WebhookSender>()
  private readonly stopListening: () => void
  private readonly stopSweeping: () => Promise<void>
  private sweeps = Promise.resolve()
  private queued = false
  private closed = false

  constructor(
    readonly platform: Platform,
    readonly transport: WebhookTransport,
    readonly keys: Keyring,
  ) {
    this.leases = new Leases(platform)
    this.throttle = new Throttle(platform.clock)
    this.changes = new ChangeWatcher(platform)
    this.stopListening = platform.bus.listen(({ kind }) => {
      if (kind === 'webhooks' || kind === 'resync') void this.sweepSoon()
    })
    this.stopSweeping = repeat(platform.clock, SWEEP_MS, () => this.sweepSoon(), this.report)
    void this.sweepSoon()
  }

  /** Cuts attempts short, and hands the leases on. Whoever sends next repeats those attempts. */
  async close(): Promise<void> {
    if (this.closed) return
    this.closed = true
    this.stopListening()
    await Promise.all([this.stopSweeping(), this.sweeps, this.changes.close()])
    const senders = [...this.senders.values()]
    await Promise.all(senders.map((sender) => sender.stop()))
    this.throttle.close()
    this.transport.close()
    await Promise.all(senders.map(({ webhook }) => this.leases.release(webhook).catch(this.report)))
    if (senders.length > 0) this.platform.bus.publish({ kind: 'webhooks' })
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
    const active = await this.platform.find('Webhook', { where: { status: 'ACTIVE' }, orderBy: { id: 'asc' } })
    const ids = new Set(active.map(({ id }) => id))
    await Promise.all([
      ...[...this.senders.keys()].filter((id) => !ids.has(id)).map((id) => this.stopSender(id)),
      ...pacedTogether(active).map((group) => this.ensureSenders(group).catch(this.report)),
    ])
  }

  /** The node that holds the first of a group sends them all, so that one throttle sees every post to their address. */
  private async ensureSenders([first, ...others]: Group): Promise<void> {
    const leading = await this.leases.hold(first)
    await this.ensureSender(first, leading)
    for (const webhook of others) {
      await this.ensureSender(webhook, leading && (await this.leases.hold(webhook)))
      if (leading || !this.leases.names(webhook)) continue
      await this.leases.release(webhook)
      this.platform.bus.publish({ kind: 'webhooks' })
    }
  }

  private async ensureSender(webhook: Webhook, held: boolean): Promise<void> {
    const sender = this.senders.get(webhook.id)
    if (held && sender && !sender.done && sender.webhook.revision === webhook.revision) return
    await this.stopSender(webhook.id)
    if (held) this.senders.set(webhook.id, new WebhookSender(this, webhook))
  }

  private async stopSender(id: string): Promise<void> {
    await this.senders.get(id)?.stop()
    this.senders.delete(id)
  }

  /** Logs what is unexpected. The next sweep tries again, and the writer reports a database that is away. */
  private readonly report = (error: unknown): void => void asRefusal(error, this.platform.log)
}

type Group = [Webhook, ...Webhook[]]

/** Those that post to one address of a chat are a group, and any other is one by itself. */
function pacedTogether(webhooks: Webhook[]): Group[] {
  const groups = new Map<string, Group>()
  for (const webhook of webhooks) {
    const key = webhook.format === 'SLACK' ? webhook.url : webhook.id
    if (!groups.get(key)?.push(webhook)) groups.set(key, [webhook])
  }
  return [...groups.values()]
}
