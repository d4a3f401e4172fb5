import { Alarm } from '../../live/alarm.js'
import { Presence } from '../../live/presence.js'
import { LogTail } from '../../live/tail.js'
import type { Wakeups } from '../../live/wakeups.js'
import type { Event } from '../../store/models.js'
import type { Writer } from '../../store/writer.js'
import { Gate } from '../identity/gate.js'
import type { Call } from '../operations/call.js'

/** A call that may wait for events, or stream them. */
export interface LiveCall extends Call {
  gate: Gate
  presence: Presence
  tail: LogTail
  wakeups: Wakeups
  writer: Writer
  /** Registers for the caller's going away, and returns the way to unregister. */
  onGone(listener: () => void): () => void
}

/**
 * What a subscription or a wait holds while it lasts: its listeners, its agent's presence, and a watch on
 * its token. However it ends, all of that is let go at once, even if nobody is reading.
 */
export class Subscriber {
  readonly alarm = new Alarm()
  ended = false
  /** Set when the server ended it, and not the caller. */
  reason: Error | undefined
  private releases: (() => void)[] = []

  constructor(private readonly call: LiveCall) {
    const { caller } = call
    this.hold(call.gate.watchToken(caller, (reason) => this.end(reason)))
    if (caller.kind === 'AGENT') this.hold(call.presence.hold(caller.workspaceId, caller.id))
    this.hold(call.onGone(() => this.end()))
  }

  hold(release: () => void): void {
    if (this.ended) release()
    // A push would reserve room for sixteen more.
    else this.releases = this.releases.concat(release)
  }

  /**
   * From when this resolves, each event on the topics is passed to `onEvent` and rings the alarm. So does null for a
   * gap, in which events were pruned before this node had read them.
   */
  async listen(topics: readonly string[], onEvent?: (event: Event | null) => void): Promise<void> {
    const { tail, caller } = this.call
    this.hold(
      await tail.listen(caller.workspaceId, topics, (event) => {
        onEvent?.(event)
        this.alarm.ring()
      }),
    )
  }

  end(reason?: Error): void {
    if (this.ended) return
    this.ended = true
    this.reason = reason
    for (const release of this.releases.splice(0)) release()
    this.alarm.ring()
  }
}
