// Where core and the features are put together. None of them knows another that it is not handed.
import { Keyring } from '../base/keyring.js'
import { Pacer } from '../base/pacer.js'
import { routeEvents } from '../core/events/routing.js'
import { Gate } from '../core/identity/gate.js'
import { SchemaChecker } from '../core/identity/schema-checker.js'
import type { Needs, Platform } from '../core/operations/call.js'
import { Denials } from '../core/operations/denials.js'
import type { Hooks } from '../core/operations/operation.js'
import { JobRunner } from '../core/work/deadlines/jobs.js'
import { ReadPool } from '../core/operations/read-pool.js'
import { Watchdog } from '../core/work/deadlines/watchdog.js'
import { updateState } from '../core/work/threads/state.js'
import { AuditLogs } from '../features/audit/audit-logs.js'
import type { LogReaders } from '../features/retention/events.js'
import { withinQuota } from '../features/retention/quota.js'
import { applyStorageSettings, Retention } from '../features/retention/retention.js'
import type { Tracer } from '../features/tracing/tracer.js'
import { Provider } from '../features/single-sign-on/provider.js'
import { WebhookDispatcher } from '../features/webhooks/dispatcher.js'
import { endWebhooksOf } from '../features/webhooks/progress.js'
import type { WebhookTransport } from '../features/webhooks/transport.js'
import type { Draft } from '../live/bus.js'
import { Presence } from '../live/presence.js'
import { LogTail } from '../live/tail.js'
import { Topics } from '../live/topics.js'
import { Wakeups } from '../live/wakeups.js'
import type { Services } from '../services/services.js'
import type { Batch } from '../store/database.js'
import { noteChangedHistory } from '../store/history-marks.js'
import { Writer } from '../store/writer.js'
import type { Config } from './config.js'
import { keysOf } from './secret-key.js'

export interface Assembly extends Services {
  audit: AuditLogs | undefined
  logReaders: LogReaders
  /** Ends streams and waits, and finishes the writes that were accepted. The database and bus stay open. */
  close(): Promise<void>
}

export function assemble(
  config: Config,
  opened: Needs<'database' | 'bus' | 'clock' | 'log'>,
  outside: {
    tracer: Tracer | undefined
    webhookTransport: WebhookTransport
    afterCharge(charge: Batch['charges'][number]): void
  } & Pick<Hooks, 'afterWrite'>,
): Assembly {
  const { database, bus, clock, log } = opened
  const { limits, archiveDir } = config
  const { tracer } = outside
  const pacer = new Pacer()
  const writer: Writer = new Writer({
    ...opened,
    pacer,
    maxQueued: limits.maxQueuedWrites,
    maxQueuedBytes: limits.maxQueuedBytes,
    lastSeen: (actor) => presence.lastSeen(actor),
    updateState,
    async observe(tx) {
      noteChangedHistory(tx)
      return tracer?.observe(tx)
    },
    onCommit(workspaceId, { accessChanged, events, woken, charges }) {
      for (const charge of charges) outside.afterCharge(charge)
      if (accessChanged) bus.publish({ kind: 'access' })
      if (woken.length > 0) bus.publish({ kind: 'wake', ids: woken })
      if (events.length === 0) return
      tail.offer(workspaceId, events)
      bus.publish({ kind: 'log', workspaceId })
    },
  })
  const platform: Platform = { ...opened, reader: database.reader, find: database.find, limits, writer, pacer }
  const tail = new LogTail(database, bus, routeEvents, clock, log)
  const wakeups = new Wakeups(bus, clock, database.shared)
  const presence = new Presence(writer, bus, clock, log)
  const gate = new Gate(platform, presence)
  const jobs = new JobRunner(platform)
  const watchdog = new Watchdog(platform, jobs)
  const schemas = new SchemaChecker()
  const drafts = new Topics<Draft>()
  bus.listen((signal) => {
    if (signal.kind === 'draft') drafts.emit([signal.draft.threadId], signal.draft)
  })

  const webhooks = new WebhookDispatcher(platform, outside.webhookTransport, new Keyring(keysOf(config)))
  const audit = config.auditLogs && new AuditLogs(platform, config.dataDir, config.auditLogs)
  const logReaders: LogReaders = new Set(audit ? [audit.writtenUpTo] : [])
  const retention = new Retention({ ...platform, archiveDir, logReaders })
  const hooks: Hooks = {
    checkSchema: (caller, check) => schemas.check(caller, check),
    aroundWrite: withinQuota,
    afterWrite: outside.afterWrite,
    finishJobs: (workspaceId, ids) => jobs.finish(workspaceId, ids),
    actorRetired: endWebhooksOf,
    workspaceUpdated: applyStorageSettings,
  }

  async function close(): Promise<void> {
    await Promise.all([gate, webhooks, watchdog, retention, tail, wakeups, presence].map((part) => part.close()))
    await writer.close()
    await schemas.close()
    // Last, so that it has every write.
    await audit?.close()
  }
  const denials = new Denials(platform)
  return {
    ...platform,
    denials,
    hooks,
    gate,
    presence,
    tail,
    wakeups,
    schemas,
    readPool: new ReadPool(limits.maxReadBytes, clock),
    drafts,
    webhooks,
    retention,
    identityProvider: config.oidc && new Provider(platform, config.oidc),
    audit,
    tracer,
    logReaders,
    close,
  }
}
