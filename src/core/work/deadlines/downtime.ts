// Time in which no node was running, or none could write, counts against no lease and no idle clock.
import { addSeconds, earliest } from '../../../base/clock.js'
import { Tx } from '../../../store/tx.js'
import { hasClocks, readAliveAt, writeAliveAt } from '../../../store/uptime.js'
import { settingsOf } from '../../identity/settings.js'
import type { Needs } from '../../operations/call.js'

const PULSE_MS = 1000
/** Longer than this without a pulse is downtime. */
const GAP_MS = 2500

/**
 * Moves the leases and idle clocks that a workspace had running from one time to another. Doing that twice, as two
 * nodes may, only makes them more lenient.
 */
async function forgive(tx: Tx, from: Date, to: Date): Promise<void> {
  const { workspaceId } = tx
  const { leaseSeconds, workerLeaseSeconds } = settingsOf(tx.workspace)
  const moved = (time: Date, atMost: Date): Date | undefined =>
    time < atMost ? earliest(new Date(time.getTime() + to.getTime() - from.getTime()), atMost) : undefined
  // After a long absence a worker has to find the server again, and gets a whole lease for that. If every short one
  // earned it too, a server that stutters would never notice a dead worker.
  const long = addSeconds(from, workerLeaseSeconds) <= to
  const wholeLease = addSeconds(to, workerLeaseSeconds)
  for (const worker of await tx.workers.find({ where: { workspaceId, dueAt: { lt: wholeLease } } }))
    if (worker.dueAt < wholeLease)
      tx.workers.update(worker, { dueAt: long ? wholeLease : moved(worker.dueAt, wholeLease) })
  for (const item of await tx.items.find({ where: { workspaceId, dueAt: { gt: from }, createdAt: { lt: to } } }))
    if (item.dueAt) tx.items.update(item, { dueAt: moved(item.dueAt, addSeconds(to, leaseSeconds)) })
  for (const thread of await tx.threads.find({ where: { workspaceId, status: 'ACTIVE', idleSince: { lt: to } } }))
    if (thread.idleSince) tx.threads.update(thread, { idleSince: moved(thread.idleSince, to) })
}

/** Every node notes each second that it is running. One that has missed its own pulses looks whether all did. */
export class Downtime {
  private pulsedAt: number
  private starting = true

  constructor(private readonly needs: Needs<'database' | 'writer' | 'clock'>) {
    this.pulsedAt = needs.clock.now()
  }

  /** No deadline may be fired until this has resolved. */
  async check(): Promise<void> {
    const { database, clock, writer } = this.needs
    const now = clock.now()
    const silence = Math.abs(now - this.pulsedAt)
    if (silence < PULSE_MS && !this.starting) return
    if (await hasClocks(database)) {
      const slept = clock.steady && silence > GAP_MS
      const from = slept || this.starting ? ((await readAliveAt(database)) ?? new Date(0)) : undefined
      const to = new Date(slept ? now : this.pulsedAt)
      // Another node's last pulse can be a second old. A lone node knows that nobody ran before it started.
      if (from && to.getTime() - from.getTime() > (database.shared ? GAP_MS : 0)) {
        for (const { id } of await database.find('Workspace', { where: {}, select: { id: true } }))
          await writer.submit(id, { run: (tx) => forgive(tx, from, to) })
      }
      await writeAliveAt(database, new Date(clock.now()))
    }
    this.pulsedAt = clock.now()
    this.starting = false
  }
}
