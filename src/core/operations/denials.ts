import { hash } from 'node:crypto'
import { Refusal, type ErrorCode } from '../../base/errors.js'
import { recentEntries } from '../../base/recent.js'
import type { Tx } from '../../store/tx.js'
import type { Needs } from './call.js'
import type { Caller } from './caller.js'
import { record } from './record.js'

/** A refusal for want of a right. People see it in the log, although the write failed. */
export class Denial extends Refusal {
  constructor(message: string, code: ErrorCode = 'FORBIDDEN') {
    super(code, message)
  }
}

/** Appends the event. A write that fails has no transaction left, and goes through `Denials`. */
export async function recordDenial(tx: Tx, actorId: string, reason: string): Promise<void> {
  await record(tx, { kind: 'ACCESS_DENIED', scope: 'PEOPLE', actorId, detail: reason })
}

const WINDOW_MS = 60_000
const MAX_IN_WINDOW = 20

/** Records denials: each reason once a minute for an actor on this node, and at most twenty reasons. */
export class Denials {
  private readonly recent = recentEntries<{ since: number; reasons: Set<string> }>(10_000)

  constructor(private readonly needs: Needs<'writer' | 'clock' | 'log'>) {}

  async record(caller: Caller, denial: Denial, also?: (tx: Tx) => Promise<void>): Promise<void> {
    if (also) await this.needs.writer.submit(caller.workspaceId, { run: also }).catch(() => {})
    const now = this.needs.clock.elapsed()
    let window = this.recent.get(caller.id)
    if (!window || now - window.since >= WINDOW_MS)
      this.recent.set(caller.id, (window = { since: now, reasons: new Set() }))
    // A reason can quote much of a request, and its digest is short.
    const reason = hash('sha1', denial.message, 'base64')
    if (window.reasons.has(reason) || window.reasons.size >= MAX_IN_WINDOW) return
    window.reasons.add(reason)
    try {
      await this.needs.writer.submit(caller.workspaceId, {
        run: (tx) => recordDenial(tx, caller.id, denial.message),
      })
    } catch (err) {
      window.reasons.delete(reason)
      this.needs.log.warn({ err }, 'could not record a denial')
    }
  }
}
