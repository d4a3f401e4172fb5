import type { Clock } from '../base/clock.js'
import type { Log } from '../base/log.js'
import type { Bus, Draft } from '../live/bus.js'
import { Presence } from '../live/presence.js'
import { LogTail } from '../live/tail.js'
import { Topics } from '../live/topics.js'
import type { Database } from '../store/database.js'
import type { Find } from '../store/find.js'
import type { Reader } from '../store/models.js'
import { Writer } from '../store/writer.js'
import { Denials } from './access/denials.js'
import { Gate, type Caller } from './access/gate.js'
import type { Limits } from './limits.js'
import { routeEvents } from './log/routing.js'
import { Retention } from './retention/retention.js'
import { SchemaChecker } from './registry/schema-checker.js'
import { Watchdog } from './watchdog/watchdog.js'
import { Couriers } from './webhooks/couriers.js'
import type { Sender } from './webhooks/sender.js'

/** How one write operation went. It holds names and ids, never text. */
export interface WriteReport {
  operation: string
  workspace: string
  actor: string
  thread?: string
  type?: string
  /** The error's code, if it failed. */
  code?: string
  durationMs: number
}

export interface HubOptions {
  database: Database
  bus: Bus
  clock: Clock
  log: Log
  limits: Limits
  webhookSender: Sender
  /** Where retention puts what it prunes. */
  archiveDir: string
  onWrite(report: WriteReport): void
}

/** Who is calling which hub. Every operation of core takes one. */
export interface Call {
  hub: Hub
  caller: Caller
  /** Registers for the caller's going away, and returns the way to unregister. */
  onGone(listener: () => void): () => void
}

/** The parts of one running node that core's operations use. */
export class Hub {
  /** For the store's own queries. Core holds no SQL. */
  readonly database: Database
  readonly reader: Reader
  readonly find: Find
  readonly bus: Bus
  readonly clock: Clock
  readonly log: Log
  readonly limits: Limits
  readonly archiveDir: string
  readonly onWrite: HubOptions['onWrite']
  readonly writer: Writer
  readonly tail: LogTail
  readonly presence: Presence
  readonly gate: Gate
  readonly denials: Denials
  readonly watchdog: Watchdog
  readonly couriers: Couriers
  readonly retention: Retention
  readonly schemas = new SchemaChecker()
  /** Each says up to which position it has read a workspace's log. Retention leaves what comes later. */
  readonly logReaders = new Set<(workspaceId: string) => bigint>()
  /** By thread id. */
  readonly drafts = new Topics<Draft>()

  constructor({ database, bus, clock, log, limits, webhookSender, archiveDir, onWrite }: HubOptions) {
    this.database = database
    this.reader = database.reader
    this.find = database.find
    this.bus = bus
    this.clock = clock
    this.log = log
    this.limits = limits
    this.archiveDir = archiveDir
    this.onWrite = onWrite
    this.writer = new Writer({
      database,
      clock,
      log,
      maxQueued: limits.maxQueuedWrites,
      maxQueuedBytes: limits.maxQueuedBytes,
      lastSeen: (actor) => this.presence.lastSeen(actor),
      onCommit: (workspaceId, { accessChanged, events }) => {
        if (accessChanged) bus.publish({ kind: 'access' })
        if (events.length === 0) return
        this.tail.offer(workspaceId, events)
        bus.publish({ kind: 'log', workspaceId })
      },
    })
    this.tail = new LogTail(database, bus, routeEvents, clock, log)
    this.presence = new Presence(this.writer, bus, clock, log)
    this.gate = new Gate(this)
    this.denials = new Denials(this)
    this.watchdog = new Watchdog(this)
    this.couriers = new Couriers(this, webhookSender, database.shared)
    this.retention = new Retention(this)
    bus.listen((signal) => {
      if (signal.kind === 'draft') this.drafts.emit([signal.draft.threadId], signal.draft)
    })
  }

  /** Ends streams and waits, and finishes the writes that were accepted. The database and bus stay open. */
  async close(): Promise<void> {
    await Promise.all([
      this.gate.close(),
      this.couriers.close(),
      this.watchdog.close(),
      this.retention.close(),
      this.tail.close(),
      this.presence.close(),
    ])
    await this.writer.close()
    await this.schemas.close()
  }
}
