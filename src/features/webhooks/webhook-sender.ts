import type { Keyring } from '../../base/keyring.js'
import { eventIdOf } from '../../core/events/cursor.js'
import type { Call, Platform } from '../../core/operations/call.js'
import { asRefusal } from '../../core/operations/refusals.js'
import { Alarm } from '../../live/alarm.js'
import type { Event, Webhook } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { CHECKPOINT, type ChangeWatcher } from './change-watcher.js'
import { nextDigest, postOf, type Post } from './digest.js'
import type { Leases } from './leases.js'
import type { Throttle } from './throttle.js'
import { callOf, readPending, type Pending } from './pending.js'
import { advance, noteDelivery, noteFailure, wouldSkip, type Verdict } from './progress.js'
import { sendSigned, sendTest } from './secrets.js'
import type { Failure, WebhookTransport } from './transport.js'

/** The pause after this node's own trouble, such as a database that is away. */
const RECOVER_MS = 2000

const LOG_LINES: Record<Verdict, string> = {
  retried: 'a webhook failed, and will be tried again',
  skipped: 'a webhook skipped an event that its receiver keeps refusing',
  disabled: 'a webhook was disabled',
}

interface Attempt {
  post: Post
  failure?: Failure
}

export interface SenderParts {
  platform: Platform
  transport: WebhookTransport
  keys: Keyring
  leases: Leases
  throttle: Throttle
  changes: ChangeWatcher
  counts: Record<'delivered' | Verdict, number>
}

/**
 * Sends one revision of one webhook: a post at a time, in the log's order. The stored position moves only
 * after the receiver has taken a post, so being stopped at any moment repeats at most that one.
 */
export class WebhookSender {
  /** True once it has stopped, which it does by itself when the webhook changes or passes to another node. */
  done = false
  private readonly alarm = new Alarm()
  private readonly stopping = new AbortController()
  private readonly running: Promise<void>
  private backingOff = false

  constructor(
    private readonly parts: SenderParts,
    readonly webhook: Webhook,
  ) {
    this.running = this.run()
      .catch((error: unknown) => void asRefusal(error, parts.platform.log))
      .finally(() => (this.done = true))
  }

  /** Cuts an attempt short. */
  stop(): Promise<void> {
    this.stopping.abort()
    this.alarm.ring()
    return this.running
  }

  private async run(): Promise<void> {
    const { platform, changes } = this.parts
    const call = await callOf(platform, this.webhook)
    const stopWatching = changes.watch(this.webhook, () => this.backingOff || this.alarm.ring())
    for (;;) {
      const next = await this.step(call).catch((error: unknown) => this.recoveryFrom(error))
      if (next === 'stop' || this.stopping.signal.aborted) break
      if (next === 'idle') await this.alarm.wait()
      else if (next !== 'again') await this.waitUntil(next)
    }
    stopWatching()
  }

  private async waitUntil(time: Date): Promise<void> {
    const { clock } = this.parts.platform
    const ms = time.getTime() - clock.now()
    if (ms <= 0 || this.stopping.signal.aborted) return
    this.backingOff = true
    const cancel = clock.after(ms, this.alarm.ring)
    await this.alarm.wait()
    cancel()
    this.backingOff = false
  }

  private async step(call: Call): Promise<'again' | 'idle' | 'stop' | Date> {
    const { leases } = this.parts
    const { reader, clock } = this.parts.platform
    const webhook = await reader.webhook.findUnique({ where: { id: this.webhook.id } })
    if (webhook?.status !== 'ACTIVE' || webhook.revision !== this.webhook.revision || !leases.names(webhook))
      return 'stop'
    if (webhook.nextAttemptAt && webhook.nextAttemptAt.getTime() > clock.now()) return webhook.nextAttemptAt

    const { pending, head } = await readPending(call, webhook, 1)
    if (pending[0]) return this.deliver(call, webhook, pending)
    const trailing = webhook.actorId === null && head - webhook.position >= CHECKPOINT / 2n
    // An inbox item that was failing can be acknowledged, and then nothing is failing any more.
    if (!trailing && webhook.failureCount === 0) return 'idle'
    await this.record(webhook, (tx, row) => row.revision === webhook.revision && advance(tx, row, head))
    return 'again'
  }

  private async deliver(call: Call, webhook: Webhook, pending: Pending[]): Promise<'again' | 'stop'> {
    const { throttle, counts } = this.parts
    const { log } = this.parts.platform
    const { signal } = this.stopping
    const attempt = await (webhook.format === 'SLACK'
      ? throttle.inTurn(webhook.url, signal, async () => this.attempt(webhook, await nextDigest(call, webhook)))
      : this.attempt(webhook, await postOf(call, pending)))
    if (!attempt || (attempt.failure && signal.aborted)) return 'stop'
    const { post, failure } = attempt
    if (failure) {
      await this.fail(call, webhook, post.first, await this.confirmed(call, webhook, post.first, failure))
      return 'again'
    }
    counts.delivered++
    await this.record(webhook, (tx, row) => noteDelivery(tx, row, post.last.position))
    if (webhook.failureCount > 0) log.info(about(call, webhook), 'a webhook works again')
    return 'again'
  }

  /** Undefined if it sent nothing. If the webhook is still this node's, the next sweep then starts another sender. */
  private async attempt(webhook: Webhook, post: Post | undefined): Promise<Attempt | undefined> {
    const { leases, platform } = this.parts
    const { signal } = this.stopping
    if (!post || signal.aborted || !(await leases.hold(webhook))) return undefined
    const events = new Set([post.first, post.last].map(eventIdOf))
    const request = {
      id: [webhook.id, ...events].join('_'),
      now: platform.clock.now(),
      notification: post.notification,
    }
    return { post, failure: await sendSigned(this.parts, webhook, request, signal) }
  }

  /** Many receivers answer 400 to a bad signature. One that takes no test either has not found fault with the event. */
  private async confirmed(call: Call, webhook: Webhook, event: Event, failure: Failure): Promise<Failure> {
    if (webhook.format !== 'JSON' || !wouldSkip(webhook, event.position, failure)) return failure
    if (!(await sendTest(this.parts, call, webhook, this.stopping.signal))) return failure
    const error = `${failure.error} It takes no test either, so nothing is skipped. Check that it has the right secret.`
    return { ...failure, kind: 'failed', error }
  }

  private async fail(call: Call, webhook: Webhook, event: Event, failure: Failure): Promise<void> {
    // After an admin's change, the failure says nothing about the webhook as it now is.
    const verdict = await this.record(
      webhook,
      (tx, row) => row.revision === webhook.revision && noteFailure(tx, row, event.position, failure),
    )
    if (!verdict) return
    this.parts.counts[verdict]++
    this.parts.platform.log.warn(
      {
        ...about(call, webhook),
        event: eventIdOf(event),
        failures: webhook.failureCount + 1,
        error: failure.error,
      },
      LOG_LINES[verdict],
    )
  }

  /**
   * Changes the row, unless somebody has moved it to another position since it was read. It waits for a
   * database that cannot be written, because going on without the change would send the event again and again.
   */
  private async record<T>(seen: Webhook, change: (tx: Tx, row: Webhook) => T): Promise<T | undefined> {
    const { writer } = this.parts.platform
    do {
      try {
        return await writer.submit(seen.workspaceId, {
          async run(tx) {
            const row = await tx.webhooks.get(seen.id)
            return row?.position === seen.position ? change(tx, row) : undefined
          },
        })
      } catch (error) {
        await this.waitUntil(this.recoveryFrom(error))
      }
    } while (!this.stopping.signal.aborted)
    return undefined
  }

  /** Logs the error if it is unexpected, and says when to go on. */
  private recoveryFrom(error: unknown): Date {
    const { log, clock } = this.parts.platform
    asRefusal(error, log)
    return new Date(clock.now() + RECOVER_MS)
  }
}

/** The rest of an address may be a secret, as Slack's is. */
function about({ caller }: Call, { id, url }: Webhook): object {
  return { workspace: caller.workspaceName, webhook: id, host: new URL(url).host }
}
