import { repeat } from '../../../base/clock.js'
import { Refusal } from '../../../base/errors.js'
import { prefixOf } from '../../../base/ids.js'
import type { Command } from '../../../store/committer.js'
import { findDue, type Due } from '../../../store/due.js'
import { refusalForFault } from '../../../store/faults.js'
import type { Rows } from '../../../store/rows.js'
import type { Tx } from '../../../store/tx.js'
import type { Needs } from '../../operations/call.js'
import { fireAskDeadline } from '../asks/resolve.js'
import { lapseIfDue } from '../inbox/claims.js'
import { fireStageDeadline } from '../tasks/stage-progress.js'
import { lapseWorker } from '../turns/workers.js'
import { fireSchedule } from '../workflows/schedule.js'
import { Downtime } from './downtime.js'
import { JobRunner } from './jobs.js'
import { fireThreadDeadline } from './threads.js'

const TICK_MS = 250
const PAGE = 500

function firing<T extends { id: string }>(
  rows: (tx: Tx) => Rows<T>,
  fire: (tx: Tx, row: T) => Promise<void>,
): (id: string) => Command<void> {
  return (id) => ({
    prefetch: (tx) => rows(tx).get(id),
    async run(tx) {
      const row = await rows(tx).get(id)
      if (row) await fire(tx, row)
    },
  })
}

const BY_PREFIX: Record<string, (id: string) => Command<void>> = {
  ask: firing((tx) => tx.asks, fireAskDeadline),
  thr: firing((tx) => tx.threads, fireThreadDeadline),
  stg: firing((tx) => tx.stages, fireStageDeadline),
  inb: firing((tx) => tx.items, lapseIfDue),
  wfl: firing((tx) => tx.workflows, fireSchedule),
  wrk: firing((tx) => tx.workers, lapseWorker),
}

/**
 * Fires the deadlines that are stored with asks, threads, stages, claims, workers and workflows. Every node looks. Each rule
 * reads its row again in the writer, so a deadline that two nodes find is still fired once.
 */
export class Watchdog {
  readonly close: () => Promise<void>
  private readonly downtime: Downtime

  constructor(
    private readonly needs: Needs<'database' | 'writer' | 'clock' | 'log'>,
    private readonly jobs: JobRunner,
  ) {
    this.downtime = new Downtime(needs)
    this.close = repeat(
      needs.clock,
      TICK_MS,
      () => this.sweep(),
      (error) => this.report(error),
    )
  }

  private async sweep(): Promise<void> {
    for (;;) {
      // Read first, so that a sleep between the two is not taken for time in which the server ran.
      const now = new Date(this.needs.clock.now())
      await this.downtime.check()
      const due = await findDue(this.needs.database, now, PAGE)
      const fired = await Promise.all(due.map((one) => this.fire(one)))
      if (due.length < PAGE || !fired.includes(true)) return
    }
  }

  private async fire({ workspaceId, id }: Due): Promise<boolean> {
    // A job can take long, and holds no other deadline up.
    if (prefixOf(id) === 'job') {
      void this.jobs.finish(workspaceId, [id])
      return false
    }
    try {
      await this.needs.writer.submit(workspaceId, BY_PREFIX[prefixOf(id)]!(id))
      return true
    } catch (error) {
      this.report(error)
      return false
    }
  }

  /** The deadline stays due, so the next tick tries again. The writer reports a database that is away. */
  private report(err: unknown): void {
    const expected = err instanceof Refusal || refusalForFault(err) !== undefined
    this.needs.log[expected ? 'debug' : 'error']({ err }, 'firing a deadline failed')
  }
}
