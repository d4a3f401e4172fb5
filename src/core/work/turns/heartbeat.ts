// The second operation of the turn protocol: a worker renews its lease, and hears what to stop and what was said.
import { hash } from 'node:crypto'
import type { Attempt } from '../../../store/models.js'
import type { LiveCall } from '../../events/subscriber.js'
import { waitUntil } from '../../events/wait.js'
import { settingsOf } from '../../identity/settings.js'
import { checkDelay, type Maybe } from '../../input/checks.js'
import { operation, type WriteCall } from '../../operations/operation.js'
import { isGuidanceFor } from '../attempts/guidance.js'
import { readHoldings, type Holdings } from './holdings.js'
import { leaseEnd, leave, workerIdOf, workerLost } from './workers.js'

export interface HeartbeatInput {
  worker: string
  after?: Maybe<string>
  waitSeconds?: Maybe<number>
  leaving?: Maybe<boolean>
}

/** All that a worker has yet to act on. It is a state and not a stream, so an answer that is lost costs nothing. */
export interface Heartbeat {
  version: string
  leaseSeconds: number
  stops: Attempt[]
  /** The ids of the attempts to hold still. */
  paused: string[]
  guidance: { attemptId: string; messageId: string }[]
}

/** A worker whose heartbeats follow each other closely does not cost a commit each. */
const LEAST_RENEWAL = 0.1
const TICK_MS = 250

const renewLease = operation<{ id: string; leaving: Maybe<boolean> }, number>('sendHeartbeat', ({ id, leaving }) => ({
  routine: true,
  prefetch: (tx) => tx.workers.get(id),
  async run(tx) {
    const worker = await tx.workers.get(id)
    if (!worker) throw workerLost()
    const seconds = settingsOf(tx.workspace).workerLeaseSeconds
    const dueAt = leaseEnd(tx)
    if (Math.abs(dueAt.getTime() - worker.dueAt.getTime()) >= seconds * 1000 * LEAST_RENEWAL)
      tx.workers.update(worker, { dueAt })
    if (leaving) await leave(tx, worker, 'RELEASED')
    return seconds
  },
}))

function newsOf({ holds, items }: Holdings): Omit<Heartbeat, 'leaseSeconds'> {
  const stops = holds.filter(({ stop }) => stop)
  const paused = holds.filter((hold) => hold.paused && !hold.stop).map(({ id }) => id)
  const guidance = holds
    .filter(({ busy }) => busy)
    .flatMap((hold) =>
      items
        .filter((item) => isGuidanceFor(hold, item))
        .map(({ subjectId }, place) => ({ attemptId: hold.id, messageId: subjectId, place })),
    )
    // So that one attempt's backlog cannot push another's news out of the answer.
    .sort((a, b) => a.place - b.place)
  return {
    stops,
    paused,
    guidance,
    version: hash('sha256', JSON.stringify([stops.map(({ id }) => id), paused, guidance]), 'base64url'),
  }
}

/** Ends a long wait on a tick of the clock, so that workers come back in groups which share a commit and their reads. */
function untilTick(now: number, seconds: number): number {
  const ms = seconds * 1000
  return ms < 4 * TICK_MS ? seconds : (ms - ((now + ms) % TICK_MS)) / 1000
}

/** It waits for news other than `after`, and for a third of the lease at most, so that the next heartbeat is in time. */
export async function sendHeartbeat(call: LiveCall & WriteCall, input: HeartbeatInput): Promise<Heartbeat> {
  checkDelay('waitSeconds', input.waitSeconds)
  const id = workerIdOf(call.caller, input.worker)
  const leaseSeconds = await renewLease(call, { id, leaving: input.leaving })
  const { value } = await waitUntil(call, {
    seconds: untilTick(call.clock.now(), Math.min(input.waitSeconds ?? 0, leaseSeconds / 3)),
    wokenAs: id,
    repeated: true,
    async look() {
      const held = await readHoldings(call, id)
      if (!held) throw workerLost()
      const news = newsOf(held)
      return { value: news, ready: news.version !== input.after }
    },
  })
  return { ...value, leaseSeconds }
}
