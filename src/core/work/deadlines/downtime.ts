// Time in which no node was running, or none could write, counts against no lease and no idle clock. Nor does a
// clock that is set back make one longer.
import { addSeconds, earliest } from '../../../base/clock.js'
import { Tx } from '../../../store/tx.js'
import { hasClocks, readAliveAt, writeAliveAt } from '../../../store/uptime.js'
import { settingsOf } from '../../identity/settings.js'
import type { Needs } from '../../operations/call.js'
import { schedule } from '../threads/state.js'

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

/** Brings leases and idle clocks back with the clock. Doing that twice leaves each a whole lease all the same. */
async function setBack(tx: Tx, from: Date, to: Date): Promise<void> {
  const { workspaceId } = tx
  const { leaseSeconds, workerLeaseSeconds } = settingsOf(tx.workspace)
  const [workerLease, claimLease] = [addSeconds(to, workerLeaseSeconds), addSeconds(to, leaseSeconds)]
  for (const worker of await tx.workers.find({ where: { workspaceId, dueAt: { gt: workerLease } } }))
    tx.workers.update(worker, { dueAt: workerLease })
  for (const item of await tx.items.find({ where: { workspaceId, dueAt: { gt: claimLease } } })) {
    const moved = item.dueAt && item.dueAt.getTime() + to.getTime() - from.getTime()
    if (moved) tx.items.update(item, { dueAt: new Date(Math.max(moved, claimLease.getTime())) })
  }
  for (const thread of await tx.threads.find({ where: { workspaceId, status: 'ACTIVE', idleSince: { gt: to } } })) {
    if (thread.idleSince) tx.threads.update(thread, { idleSince: to })
    schedule(tx, thread)
  }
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
      const latest = this.starting ? from! : new Date(this.pulsedAt)
      if (latest.getTime() - clock.now() > GAP_MS) await this.everywhere((tx) => setBack(tx, latest, new Date(now)))
      // Another node's last pulse can be a second old. A lone node knows that nobody ran before it started.
      else if (from && to.getTime() - from.getTime() > (database.shared ? GAP_MS : 0))
        await this.everywhere((tx) => forgive(tx, from, to))
      // A full disk may still take a pulse, and refuse the heartbeats.
      else if (writer.trouble === 'full')
        await this.everywhere((tx) => forgive(tx, new Date(this.pulsedAt), new Date(now)))
      await writeAliveAt(database, new Date(clock.now()))
    }
    this.pulsedAt = clock.now()
    this.starting = false
  }

  private async everywhere(run: (tx: Tx) => Promise<void>): Promise<void> {
    const { database, writer } = this.needs
    for (const { id } of await database.find('Workspace', { where: {}, select: { id: true } }))
      await writer.submit(id, { run })
  }
}
