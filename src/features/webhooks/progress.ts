// What an attempt does to a webhook: when it moves on, waits, skips an event, or gives up.
import { addSeconds } from '../../base/clock.js'
import { cleanText } from '../../core/input/text.js'
import type { Webhook } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { failureText, type Failure } from './transport.js'

/** The wait after each failure in a row. The last repeats: later events queue behind this one, so it stays short. */
const BACKOFF_SECONDS = [5, 15, 60, 120, 300, 600] as const
const JITTER = 0.1
const MAX_RETRY_AFTER_SECONDS = 3600
const MAX_REFUSALS = 5
const DISABLE_AFTER_SECONDS = 3 * 86_400

export const NOT_FAILING = {
  failureCount: 0,
  failingSince: null,
  failedPosition: null,
  refusalCount: 0,
  nextAttemptAt: null,
} as const satisfies Partial<Webhook>

export type Verdict = 'retried' | 'skipped' | 'disabled'

/** Nothing up to the position is left to send. */
export function advance(tx: Tx, webhook: Webhook, position: bigint): void {
  tx.webhooks.update(webhook, { ...NOT_FAILING, position })
}

export function skip(tx: Tx, webhook: Webhook, position: bigint): void {
  advance(tx, webhook, position)
  tx.webhooks.update(webhook, { skippedCount: webhook.skippedCount + 1, lastSkippedPosition: position })
}

export function noteDelivery(tx: Tx, webhook: Webhook, position: bigint): void {
  advance(tx, webhook, position)
  tx.webhooks.update(webhook, { lastDeliveredAt: tx.now })
}

export function retryAfterOf(failure: Failure | undefined): number {
  return Math.min(failure?.retryAfterSeconds ?? 0, MAX_RETRY_AFTER_SECONDS)
}

/** How often in a row the event has been refused, with this failure. */
function refusalsWith(webhook: Webhook, position: bigint, failure: Failure): number {
  return failure.kind === 'refused' ? (webhook.failedPosition === position ? webhook.refusalCount : 0) + 1 : 0
}

export function wouldSkip(webhook: Webhook, position: bigint, failure: Failure): boolean {
  return refusalsWith(webhook, position, failure) >= MAX_REFUSALS
}

export function noteFailure(tx: Tx, webhook: Webhook, position: bigint, failure: Failure): Verdict {
  tx.webhooks.update(webhook, {
    failureCount: webhook.failureCount + 1,
    failingSince: webhook.failingSince ?? tx.now,
    failedPosition: position,
    refusalCount: refusalsWith(webhook, position, failure),
    lastError: cleanText(failureText(failure)),
    lastErrorAt: tx.now,
  })
  if (webhook.refusalCount >= MAX_REFUSALS) {
    skip(tx, webhook, position)
    return 'skipped'
  }
  if (failure.kind === 'gone' || addSeconds(webhook.failingSince ?? tx.now, DISABLE_AFTER_SECONDS) <= tx.now) {
    tx.webhooks.update(webhook, { status: 'DISABLED', nextAttemptAt: null })
    return 'disabled'
  }
  const backoff = BACKOFF_SECONDS[Math.min(webhook.failureCount, BACKOFF_SECONDS.length) - 1]!
  const asked = retryAfterOf(failure)
  // A receiver that only limits the rate knows best when it has room, and backing off would hold up what is behind.
  const seconds =
    failure.kind === 'limited' && asked > 0
      ? Math.max(asked, 1)
      : Math.max(asked, backoff * (1 - JITTER * Math.random()))
  tx.webhooks.update(webhook, { nextAttemptAt: addSeconds(tx.now, seconds) })
  return 'retried'
}

/** For good: an actor that later returns under the same name may be somebody else. */
export async function endWebhooksOf(tx: Tx, actorId: string): Promise<void> {
  for (const webhook of await tx.inboxWebhooksOf.get(actorId))
    tx.webhooks.update(webhook, { ...NOT_FAILING, status: 'ENDED', revision: webhook.revision + 1 })
}
