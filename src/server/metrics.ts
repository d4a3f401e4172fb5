import { setTimeout as pause } from 'node:timers/promises'
import { Counter, Gauge, Histogram, Registry } from 'prom-client'
import { Refusal } from '../base/errors.js'
import { isRootAdmin } from '../core/identity/directory.js'
import { hashToken } from '../core/identity/identify.js'
import type { WriteReport } from '../core/operations/operation.js'
import { readWebhookHealth } from '../features/webhooks/health.js'
import type { Usage } from '../protocol/usage.js'
import { readBacklog } from '../store/backlog.js'
import type { Assembly } from './assemble.js'

/** Well inside the ten seconds that Prometheus allows a scrape. */
const BACKLOG_MS = 3000

/** No measure holds all dollars, so that an estimate is never taken for a reported cost. */
const MEASURES: Record<string, (usage: Usage) => number> = {
  input_tokens: (usage) => usage.inputTokens,
  cached_tokens: (usage) => usage.cachedTokens,
  output_tokens: (usage) => usage.outputTokens,
  unpriced_tokens: (usage) => usage.unpricedTokens,
  reported_dollars: (usage) => (usage.cost ?? 0) - usage.estimatedCost,
  estimated_dollars: (usage) => usage.estimatedCost,
  steps: (usage) => usage.steps,
}

/** Prometheus metrics. No label holds a name or any other text of a user's. */
export class Metrics {
  private readonly registry = new Registry()
  private readonly writes = new Counter({
    name: 'parley_writes_total',
    help: 'Write operations on this node, by outcome: OK or the error code.',
    labelNames: ['operation', 'outcome'],
    registers: [this.registry],
  })
  private readonly latency = new Histogram({
    name: 'parley_write_duration_seconds',
    help: 'From accepting a write operation to answering it.',
    labelNames: ['operation'],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10],
    registers: [this.registry],
  })
  private readonly usage = new Counter({
    name: 'parley_usage_total',
    help: 'What agents have reported to this node, by measure. The unpriced tokens are in neither measure of dollars.',
    labelNames: ['measure'],
    registers: [this.registry],
  })
  private readonly withdrawn = new Counter({
    name: 'parley_usage_withdrawn_total',
    help: 'What reports to this node have taken back by correcting an earlier one. Subtract it from parley_usage_total.',
    labelNames: ['measure'],
    registers: [this.registry],
  })

  constructor(private readonly metricsToken: string | undefined) {
    for (const measure of Object.keys(MEASURES))
      for (const counter of [this.usage, this.withdrawn]) counter.inc({ measure }, 0)
  }

  countUsage(added: Usage, replaced: Usage): void {
    for (const [measure, amountIn] of Object.entries(MEASURES)) {
      const change = amountIn(added) - amountIn(replaced)
      if (change !== 0) (change > 0 ? this.usage : this.withdrawn).inc({ measure }, Math.abs(change))
    }
  }

  countWrite({ operation, code, durationMs }: WriteReport): void {
    this.writes.inc({ operation, outcome: code ?? 'OK' })
    this.latency.observe({ operation }, durationMs / 1000)
  }

  /** The figures span workspaces, so they are for the metrics token or the root admin alone. */
  async render(services: Assembly, authorization: string | undefined): Promise<{ contentType: string; body: string }> {
    const given = hashToken(authorization?.replace(/^bearer\s+/i, '') ?? '')
    if (this.metricsToken === undefined || given !== hashToken(this.metricsToken)) {
      const caller = await services.gate.admit(authorization)
      if (!isRootAdmin(caller.workspaceName, caller))
        throw new Refusal('FORBIDDEN', "Metrics are for PARLEY_METRICS_TOKEN or the default workspace's admin.")
    }

    const now = new Registry()
    const gauge = (name: string, help: string, value: number): void =>
      new Gauge({ name, help, registers: [now] }).set(value)
    gauge('parley_subscribers', 'Subscriptions and waits open on this node.', services.gate.subscribers)
    gauge('parley_queued_writes', 'Writes waiting for their transaction on this node.', services.writer.queued)
    gauge('parley_redis_connected', "Whether this node's signals are reaching Redis.", Number(services.bus.connected))
    gauge(
      'parley_audit_logs_failing',
      'Whether this node cannot write its audit logs.',
      services.audit?.failing ? 1 : 0,
    )
    gauge('process_resident_memory_bytes', 'Resident memory of this node.', process.memoryUsage.rss())
    const attempts = new Counter({
      name: 'parley_webhook_attempts_total',
      help: "This node's attempts to send a webhook, by outcome: delivered, retried, skipped or disabled.",
      labelNames: ['outcome'],
      registers: [now],
    })
    for (const [outcome, count] of Object.entries(services.webhooks.counts)) attempts.inc({ outcome }, count)
    // A scrape is wanted most when the database is away, so it goes on without these.
    const stored = await Promise.race([
      Promise.all([readBacklog(services.reader), readWebhookHealth(services)]).catch(() => undefined),
      pause(BACKLOG_MS, undefined, { ref: false }),
    ])
    gauge('parley_database_up', 'Whether this node could read the database.', Number(stored !== undefined))
    if (stored) {
      const [backlog, webhooks] = stored
      gauge(
        'parley_failing_webhooks',
        'Active webhooks whose last attempt failed, in the whole deployment.',
        webhooks.failing,
      )
      gauge('parley_disabled_webhooks', 'Webhooks that are DISABLED, in the whole deployment.', webhooks.disabled)
      gauge(
        'parley_webhook_failing_seconds',
        'How long the longest-failing webhook has failed, or 0.',
        webhooks.failingSeconds,
      )
      const oldest = backlog.oldestUnacknowledgedAt?.getTime() ?? services.clock.now()
      gauge('parley_open_asks', 'Asks that are OPEN, in the whole deployment.', backlog.openAsks)
      gauge('parley_escalated_asks', 'Asks that are ESCALATED, in the whole deployment.', backlog.escalatedAsks)
      gauge('parley_active_threads', 'Threads that are ACTIVE, in the whole deployment.', backlog.activeThreads)
      gauge('parley_paused_threads', 'Threads that are paused, in the whole deployment.', backlog.pausedThreads)
      gauge(
        'parley_oldest_unacknowledged_seconds',
        'Age of the oldest item in any inbox, or 0.',
        Math.max(0, services.clock.now() - oldest) / 1000,
      )
    }
    return { contentType: now.contentType, body: await Registry.merge([this.registry, now]).metrics() }
  }
}
