import { addSeconds, repeat } from '../../base/clock.js'
import { shuttingDown } from '../../base/errors.js'
import { settingsOf } from '../../core/identity/settings.js'
import { asRefusal } from '../../core/operations/refusals.js'
import { refusalForFault } from '../../store/faults.js'
import type { Workspace } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { alert, withdraw } from './alerts.js'
import { Interrupted, LEASE_SECONDS, Pass, type Report, type RetentionNeeds } from './pass.js'
import { reviewQuota } from './quota.js'

const POLL_MS = 20_000
const INTERVAL_SECONDS = 3600

export interface Running {
  pass: Pass
  /** A failure of the pass itself is in the report. */
  done: Promise<Report>
}

export function lastReportOf({ lastRetention }: Workspace): Report | null {
  return lastRetention === null ? null : (JSON.parse(lastRetention) as Report)
}

/**
 * Runs retention in each workspace when it is due. Every node looks, and the one that moves `retentionDueAt` on goes
 * ahead. That only saves work: each step checks again under the lock, so two passes at once do no harm.
 */
export class Retention {
  private readonly running = new Map<string, Running>()
  private readonly stopPolling: () => Promise<void>
  private closed = false

  constructor(private readonly needs: RetentionNeeds) {
    this.stopPolling = repeat(
      needs.clock,
      POLL_MS,
      () => this.poll(),
      (error) => void asRefusal(error, needs.log),
    )
  }

  /** Begins a pass, or joins this node's that is under way. With `trySeconds` it changes nothing. */
  start(workspace: Workspace, trySeconds?: number): Running {
    if (this.closed) throw shuttingDown()
    const dryRun = trySeconds !== undefined
    const seconds = trySeconds ?? settingsOf(workspace).retentionSeconds
    const key = `${workspace.id} ${seconds} ${dryRun}`
    const existing = this.running.get(key)
    if (existing) return existing
    const pass = new Pass(this.needs, workspace, seconds, dryRun)
    const running = { pass, done: this.runPass(workspace, pass).finally(() => this.running.delete(key)) }
    this.running.set(key, running)
    return running
  }

  async close(): Promise<void> {
    this.closed = true
    const running = [...this.running.values()]
    for (const { pass } of running) pass.stop()
    await Promise.allSettled([this.stopPolling(), ...running.map(({ done }) => done)])
  }

  private async poll(): Promise<void> {
    const { find, writer, clock } = this.needs
    const now = new Date(clock.now())
    const due = await find('Workspace', {
      where: { retentionDueAt: { lte: now } },
      select: { id: true, settings: true },
    })
    for (const { id } of due.filter((workspace) => settingsOf(workspace).retentionSeconds > 0)) {
      const workspace = this.closed ? undefined : await writer.submit(id, { run: claim })
      if (workspace) await this.start(workspace).done
    }
  }

  private async runPass(workspace: Workspace, pass: Pass): Promise<Report> {
    const { log, writer } = this.needs
    const error = await pass.run().then(
      () => null,
      (cause: unknown) => (cause instanceof Interrupted || pass.stopped ? null : this.explain(workspace, cause)),
    )
    const report = { ...(await pass.report()), error }
    if (report.dryRun || (!report.finished && error === null)) return report
    const { threads, consultations, events, bytes, archives } = report
    if (archives.length > 0 || events > 0)
      log.info({ workspace: workspace.name, threads, consultations, events, bytes, archives }, 'retention pruned')
    await writer.submit(workspace.id, { run: (tx) => recordOutcome(tx, pass, report) })
    return report
  }

  /** The server's paths go to its log, and not to a workspace's people. */
  private explain(workspace: Workspace, err: unknown): string {
    const { syscall, code } = err as NodeJS.ErrnoException
    if (!syscall || refusalForFault(err)?.code === 'UNAVAILABLE')
      return `Retention stopped. ${asRefusal(err, this.needs.log).message}`
    this.needs.log.error({ err, workspace: workspace.name, folder: this.needs.archiveDir }, 'writing an archive failed')
    return `Retention could not write an archive (${code} on ${syscall}), and prunes nothing until it can. Ask the server's operator to check PARLEY_ARCHIVE_DIR and its free space.`
  }
}

/** A new retention time is applied at once, and a new quota judged at once. */
export async function applyStorageSettings(tx: Tx, before: Pick<Workspace, 'settings'>): Promise<void> {
  const { retentionSeconds } = settingsOf(tx.workspace)
  if (retentionSeconds !== settingsOf(before).retentionSeconds) {
    tx.workspaces.update(tx.workspace, { retentionDueAt: retentionSeconds ? tx.now : null, lastRetention: null })
    await withdraw(tx, 'retention')
  }
  await reviewQuota(tx)
}

async function claim(tx: Tx): Promise<Workspace | undefined> {
  const { workspace } = tx
  if (settingsOf(workspace).retentionSeconds === 0 || (workspace.retentionDueAt ?? tx.now) > tx.now) return undefined
  tx.workspaces.update(workspace, { retentionDueAt: addSeconds(tx.now, LEASE_SECONDS) })
  return workspace
}

/** People are told of the first failure in a row. */
async function recordOutcome(tx: Tx, pass: Pass, report: Report): Promise<void> {
  await reviewQuota(tx)
  if (settingsOf(tx.workspace).retentionSeconds !== pass.retentionSeconds) return
  if (report.error === null) await withdraw(tx, 'retention')
  else if (!lastReportOf(tx.workspace)?.error) await alert(tx, 'retention', 'RETENTION_FAILED', report.error)
  tx.workspaces.update(tx.workspace, {
    lastRetention: JSON.stringify(report),
    retentionDueAt: addSeconds(tx.now, report.error === null ? INTERVAL_SECONDS : LEASE_SECONDS),
  })
}
