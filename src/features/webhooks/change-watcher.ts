import { setTimeout as pause } from 'node:timers/promises'
import { repeat, systemClock } from '../../base/clock.js'
import { listOf } from '../../core/input/text.js'
import type { Needs } from '../../core/operations/call.js'
import { Alarm } from '../../live/alarm.js'
import type { EventKind, Webhook } from '../../store/models.js'

/** The least time between two looks, however busy the log is. */
const PACE_MS = 50
/** Backs up the bus, and repeats a look that failed. */
const POLL_MS = 250
/** Every webhook on kinds is woken once in this many events, to move its stored position past those that did not match. */
export const CHECKPOINT = 5000n

interface Watcher {
  kinds: EventKind[]
  actorId: string | null
  wake(): void
}

interface Watch {
  watchers: Set<Watcher>
  /** How far the log has been looked at. */
  position?: bigint
}

/**
 * Wakes a webhook's sender when the log has something for it. The log's tail could, but it reads every event, which
 * costs a busy workspace a quarter of its writes. This asks the database only which kinds and inboxes occur.
 */
export class ChangeWatcher {
  private readonly watches = new Map<string, Watch>()
  private readonly alarm = new Alarm()
  private readonly stopListening: () => void
  private readonly stopPolling: () => Promise<void>
  private readonly running: Promise<void>
  private failed = false
  private closed = false

  constructor(private readonly needs: Needs<'database' | 'reader' | 'bus' | 'log'>) {
    this.stopListening = needs.bus.listen((signal) => {
      if (signal.kind === 'log' && this.watches.has(signal.workspaceId)) this.alarm.ring()
    })
    const poll = async (): Promise<void> => {
      if (this.watches.size > 0 && (needs.database.shared || this.failed)) this.alarm.ring()
    }
    this.stopPolling = repeat(systemClock, POLL_MS, poll, () => {})
    this.running = this.run()
  }

  /** From now on, `wake` follows every commit that matters to the webhook. Returns the way to stop. */
  watch({ workspaceId, kinds, actorId }: Webhook, wake: () => void): () => void {
    const watcher = { kinds: listOf<EventKind>(kinds), actorId, wake }
    const watch = this.watches.get(workspaceId) ?? { watchers: new Set() }
    watch.watchers.add(watcher)
    this.watches.set(workspaceId, watch)
    return () => {
      if (watch.watchers.delete(watcher) && watch.watchers.size === 0) this.watches.delete(workspaceId)
    }
  }

  async close(): Promise<void> {
    this.closed = true
    this.stopListening()
    this.alarm.ring()
    await Promise.all([this.stopPolling(), this.running])
  }

  private async run(): Promise<void> {
    for (;;) {
      await this.alarm.wait()
      if (this.closed) return
      try {
        await this.look()
        this.failed = false
      } catch (err) {
        this.failed = true
        this.needs.log.debug({ err }, 'looking at the log for webhooks failed')
      }
      await pause(PACE_MS)
    }
  }

  private async look(): Promise<void> {
    const heads = await this.needs.reader.workspace.findMany({
      where: { id: { in: [...this.watches.keys()] } },
      select: { id: true, position: true },
    })
    for (const { id, position } of heads) {
      const watch = this.watches.get(id)
      if (!watch || watch.position === position) continue
      // Whoever starts to watch after this point reads the log up to the head by itself.
      const watchers = [...watch.watchers]
      const concerned =
        watch.position === undefined ? watchers : await this.withMatchingEvents(watchers, id, watch.position, position)
      watch.position = position
      for (const { wake } of concerned) wake()
    }
  }

  private async withMatchingEvents(
    watchers: Watcher[],
    workspaceId: string,
    after: bigint,
    until: bigint,
  ): Promise<Watcher[]> {
    const found = await this.needs.reader.event.groupBy({
      by: ['kind', 'notified'],
      where: { workspaceId, position: { gt: after, lte: until } },
    })
    const seenKinds = new Set(found.map(({ kind }) => kind))
    const told = new Set(found.flatMap(({ notified }) => Object.keys(JSON.parse(notified ?? '{}') as object)))
    const checkpoint = after / CHECKPOINT !== until / CHECKPOINT
    return watchers.filter(({ kinds, actorId }) =>
      actorId === null ? checkpoint || kinds.some((kind) => seenKinds.has(kind)) : told.has(actorId),
    )
  }
}
