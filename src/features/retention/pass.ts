// One pass of retention over one workspace: find what is old, archive it, and only then prune it.
import { addSeconds } from '../../base/clock.js'
import { settingsOf } from '../../core/identity/settings.js'
import type { Platform } from '../../core/operations/call.js'
import type { Workspace } from '../../store/models.js'
import { archiveLines } from '../records/export.js'
import { writeArchive } from './archive.js'
import { findCut, moveStart, pruneLooseEvents, type Cut, type LogReaders } from './events.js'
import { familiesEndedBefore, type Family } from './families.js'
import { ACTIVE_WORK, Holds, readChains, readStillLogged, readUnacknowledged, type Cause, type Hold } from './holds.js'
import { idsOf, type Member } from './members.js'
import { Pruner, type Step } from './prune.js'
import { reviewQuota } from './quota.js'
import { oldReceipts, pruneReceipts, receiptCutoff } from './receipts.js'

export interface RetentionNeeds extends Omit<Platform, 'bus'> {
  /** Where what is pruned is put first. */
  archiveDir: string
  logReaders: LogReaders
}

export interface Report {
  /** ISO 8601. */
  startedAt: string
  dryRun: boolean
  finished: boolean
  threads: number
  consultations: number
  stages: number
  events: number
  idempotencyKeys: number
  bytes: number
  archives: string[]
  holds: Hold[]
  error: string | null
}

/** How long after a pass was last heard of another is begun. */
export const LEASE_SECONDS = 300
const ARCHIVE_MEMBERS = 5000
const ARCHIVE_BYTES = 256 * 1024 * 1024

/** The pass was stopped, or what it was planned on has changed. */
export class Interrupted extends Error {}

export class Pass {
  private readonly tally: Omit<Report, 'holds'>
  private readonly holds = new Holds()
  private readonly stopping = new AbortController()
  private readonly cutoff: Date
  private readonly pruner: Pruner
  private startMoved = false

  constructor(
    private readonly needs: RetentionNeeds,
    private readonly workspace: Workspace,
    readonly retentionSeconds: number,
    private readonly dryRun: boolean,
  ) {
    const now = new Date(needs.clock.now())
    this.cutoff = addSeconds(now, -retentionSeconds)
    this.pruner = new Pruner(needs, workspace.id, this.step)
    this.tally = {
      startedAt: now.toISOString(),
      dryRun,
      finished: false,
      threads: 0,
      consultations: 0,
      stages: 0,
      events: 0,
      idempotencyKeys: 0,
      bytes: 0,
      archives: [],
      error: null,
    }
  }

  /** What it has done so far. */
  async report(): Promise<Report> {
    return { ...this.tally, holds: await this.holds.list(this.needs.reader) }
  }

  stop(): void {
    this.stopping.abort(new Interrupted())
  }

  get stopped(): boolean {
    return this.stopping.signal.aborted
  }

  async run(): Promise<void> {
    const { needs, cutoff, step } = this
    const workspaceId = this.workspace.id
    const cut = await findCut(needs, needs.logReaders, workspaceId, cutoff)
    if (cut.heldBy) this.holds.add(cut.heldBy)
    const chains = await readChains(needs.reader, workspaceId)
    let due: Member[] = []
    let bytes = 0
    for await (const families of familiesEndedBefore(needs, workspaceId, cutoff)) {
      this.stopping.signal.throwIfAborted()
      for (const member of await this.withoutHolds(families, cut, chains)) {
        due.push(member)
        bytes += member.bytes
      }
      if (due.length < ARCHIVE_MEMBERS && bytes < ARCHIVE_BYTES) continue
      await this.clear(due, cut)
      ;[due, bytes] = [[], 0]
    }
    await this.clear(due, cut)
    if (!this.dryRun) await pruneLooseEvents(needs, workspaceId, cut.start, step)
    const keysBefore = receiptCutoff(needs, cutoff)
    for await (const ids of oldReceipts(needs, workspaceId, keysBefore)) {
      if (!this.dryRun) await step((tx) => pruneReceipts(tx, ids, keysBefore))
      this.tally.idempotencyKeys += ids.length
    }
    this.tally.finished = true
  }

  private async withoutHolds(families: Family[], cut: Cut, chains: Set<string>): Promise<Member[]> {
    const { reader } = this.needs
    const ids = families.flat().map(({ id }) => id)
    const unacknowledged = await readUnacknowledged(reader, ids)
    const logged = await readStillLogged(reader, this.workspace.id, cut.start.position, ids)
    const restsAt = (time: Date, { restingSince }: Member): boolean => restingSince !== null && restingSince < time
    const holdOn = (family: Family): [Cause, string] | undefined => {
      const active = family.find((one) => !restsAt(this.cutoff, one) || chains.has(one.id))
      if (active) return [ACTIVE_WORK, active.id]
      const unread = family.find(({ id }) => unacknowledged.has(id))
      if (unread) return [{ reason: 'UNACKNOWLEDGED', byId: unacknowledged.get(unread.id) }, unread.id]
      const inLog = family.find((one) => !restsAt(cut.horizon, one) || logged.has(one.id))
      return inLog && [cut.heldBy ?? ACTIVE_WORK, inLog.id]
    }
    return families.flatMap((family) => {
      const hold = holdOn(family)
      if (!hold) return family
      const old = family.filter((one) => !one.deleted && restsAt(this.cutoff, one))
      if (old.length > 0) this.holds.add(hold[0], old, hold[1])
      return []
    })
  }

  private async clear(members: Member[], cut: Cut): Promise<void> {
    if (this.dryRun) {
      this.tally.events = cut.events
      return this.count(members)
    }
    await this.archive(members.filter(({ deleted }) => !deleted))
    if (!this.startMoved && !(await this.step((tx) => moveStart(tx, cut)))) throw new Interrupted()
    this.startMoved = true
    this.tally.events = cut.events
    for await (const pruned of this.pruner.prune(members)) this.count(pruned)
  }

  private async archive(members: Member[]): Promise<void> {
    if (members.length === 0) return
    const { needs, workspace } = this
    const ids = members.map(({ id }) => id)
    const text = archiveLines(needs, workspace.id, {
      threadIds: idsOf('thr', ids),
      stageIds: idsOf('stg', ids),
      consultationIds: idsOf('ask', ids),
    })
    const now = new Date(needs.clock.now())
    this.tally.archives.push(await writeArchive(needs.archiveDir, workspace, now, text, this.stopping.signal))
  }

  private count(members: Member[]): void {
    const ids = members.filter(({ deleted }) => !deleted).map(({ id }) => id)
    this.tally.threads += idsOf('thr', ids).length
    this.tally.consultations += idsOf('ask', ids).length
    this.tally.stages += idsOf('stg', ids).length
    for (const { bytes } of members) this.tally.bytes += bytes
  }

  private readonly step: Step = (run, options) =>
    this.needs.writer.submit(this.workspace.id, {
      alone: true,
      run: async (tx) => {
        const wanted = settingsOf(tx.workspace).retentionSeconds === this.retentionSeconds
        if (this.stopped || !(wanted || options?.finishing)) throw new Interrupted()
        if (wanted) tx.workspaces.update(tx.workspace, { retentionDueAt: addSeconds(tx.now, LEASE_SECONDS) })
        // For the step before, since nothing that can fail may follow the purging of events.
        await reviewQuota(tx)
        return run(tx)
      },
    })
}
