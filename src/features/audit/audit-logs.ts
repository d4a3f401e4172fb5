import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Needs } from '../../core/operations/call.js'
import { readHeads } from '../../store/audit/places.js'
import { AuditWriter } from './audit-writer.js'
import { emptyCheckpoint, readCheckpoint, writeCheckpoint, type Checkpoint } from './checkpoint.js'
import { AUDIT_LOGS } from './lines.js'
import { LogFile, type Rotation } from './log-file.js'

/** Events gather for this long, so that many share one read and one sync. */
const GATHER_MS = 500
const RETRY_MS = 5000
const CHECKPOINT_EVENTS = 20_000
/** A stopping node leaves any backlog longer than this to its next start. */
const CLOSING_MS = 5000

/** Keeps the audit logs of a data folder in step with the event log. No write ever waits for it, or fails through it. */
export class AuditLogs {
  /** Whether the latest round failed. */
  failing = false
  private readonly checkpointFile: string
  private readonly stopListening: () => void
  private checkpoint = emptyCheckpoint()
  /** By workspace id: the position up to which the checkpoint on disk has both logs. */
  private saved = new Map<string, bigint>()
  /** Undefined at first and after any failure. The disk is then the truth, as after a crash. */
  private writers: AuditWriter[] | undefined
  private unlock: (() => void) | undefined
  private standingBy = false
  private cancel: (() => void) | undefined
  private running: Promise<void> | undefined
  private wanted = false
  private deadline = Infinity

  constructor(
    private readonly needs: Needs<'database' | 'bus' | 'clock' | 'log'>,
    private readonly dataDir: string,
    private readonly rotation: Rotation,
  ) {
    this.checkpointFile = join(dataDir, 'audit.json')
    this.stopListening = needs.bus.listen(({ kind }) => kind === 'log' && this.schedule(GATHER_MS))
    this.schedule(GATHER_MS)
  }

  /** The position up to which a workspace's events are safely in both logs. */
  readonly writtenUpTo = (workspaceId: string): bigint => this.saved.get(workspaceId) ?? 0n

  /** Writes what is left. For after the writer has closed, and before the database does. */
  async close(): Promise<void> {
    this.deadline = performance.now() + CLOSING_MS
    this.stopListening()
    this.cancel?.()
    await this.running
    if (this.wanted && performance.now() < this.deadline) await this.round()
    this.unlock?.()
  }

  private schedule(ms: number): void {
    this.wanted = true
    if (this.cancel || this.running || this.deadline < Infinity) return
    this.cancel = this.needs.clock.after(ms, () => {
      this.cancel = undefined
      return (this.running = this.round().then(() => {
        this.running = undefined
        if (this.failing || this.standingBy) this.schedule(RETRY_MS)
        // Another node's signal can be lost.
        else if (this.wanted || this.needs.database.shared) this.schedule(GATHER_MS)
      }))
    })
  }

  private async round(): Promise<void> {
    const { log } = this.needs
    this.wanted = false
    try {
      if (await this.takeFolder()) await this.catchUp()
      if (this.failing) log.info('the audit logs are being written again')
      this.failing = false
    } catch (err) {
      if (!this.failing) log.error({ err }, 'the audit logs cannot be written, and will catch up when they can')
      this.failing = true
    }
    await Promise.allSettled(this.writers?.map(({ file }) => file.close()) ?? [])
    if (this.failing) this.writers = undefined
  }

  /** Of the nodes that share a data folder one writes, and the others follow its checkpoint until it stops. */
  private async takeFolder(): Promise<boolean> {
    if (this.unlock) return true
    await mkdir(this.dataDir, { recursive: true, mode: 0o700 })
    const { tryLock } = await import('../../store/file-lock.js')
    this.unlock = tryLock(join(this.dataDir, 'audit.lock'))
    if (!this.unlock) {
      if (!this.standingBy) this.needs.log.warn('another server writes the audit logs in this data folder')
      this.saved = positionsOf((await readCheckpoint(this.checkpointFile)) ?? emptyCheckpoint())
    }
    this.standingBy = !this.unlock
    return !this.standingBy
  }

  private async catchUp(): Promise<void> {
    const heads = await readHeads(this.needs.database)
    let unsaved = false
    if (!this.writers) for (const writer of await this.load()) unsaved = (await writer.recover(heads)) || unsaved
    if (unsaved) await this.save()

    let events = 0
    for (const head of heads) {
      for (const writer of this.writers ?? []) {
        while (writer.isBehind(head) && performance.now() < this.deadline) {
          events += 1 + (await writer.step(head))
          if (events < CHECKPOINT_EVENTS) continue
          await this.save()
          events = 0
        }
      }
    }
    if (events > 0) await this.save()
  }

  private async load(): Promise<AuditWriter[]> {
    const found = await readCheckpoint(this.checkpointFile)
    if (!found && !this.failing)
      this.needs.log.warn({ file: this.checkpointFile }, "the audit logs' checkpoint is damaged, so lines may repeat")
    this.checkpoint = found ?? emptyCheckpoint()
    this.saved = positionsOf(this.checkpoint)
    return (this.writers = AUDIT_LOGS.map((name) => {
      const progress = this.checkpoint[name]
      const file = new LogFile(join(this.dataDir, 'logs'), name, this.rotation, progress.file)
      return new AuditWriter(this.needs, name, file, progress, () => this.save())
    }))
  }

  private async save(): Promise<void> {
    await Promise.all(this.writers?.map(({ file }) => file.sync()) ?? [])
    await writeCheckpoint(this.checkpointFile, this.checkpoint)
    this.saved = positionsOf(this.checkpoint)
  }
}

function positionsOf({ agent_chat, consultations }: Checkpoint): Map<string, bigint> {
  return new Map(
    Object.entries(agent_chat.places).map(([id, { position }]) => [
      id,
      BigInt(Math.min(position, consultations.places[id]?.position ?? 0)),
    ]),
  )
}
