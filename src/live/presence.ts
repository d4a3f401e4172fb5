import { repeat, type Clock } from '../base/clock.js'
import type { Log } from '../base/log.js'
import type { Writer } from '../store/writer.js'
import type { Bus } from './bus.js'

interface LastSeen {
  workspaceId: string
  at: number
  /** What other nodes were last told. */
  savedAt: number
  holds: number
}

const SAVE_MS = 10_000

/**
 * When each agent last called. This node knows its own callers exactly. Others hear over the bus, and from
 * the database, where a sighting is saved at once if it is news and otherwise every ten seconds.
 */
export class Presence {
  private readonly local = new Map<string, LastSeen>()
  private readonly remote = new Map<string, number>()
  private readonly stopListening: () => void
  private readonly stopSaving: () => Promise<void>
  private saving: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly writer: Writer,
    private readonly bus: Bus,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.stopListening = bus.listen((signal) => {
      if (signal.kind === 'presence') for (const id of signal.actorIds) this.remote.set(id, signal.at)
    })
    this.stopSaving = repeat(
      clock,
      SAVE_MS,
      () => this.sweep(),
      (err) => log.debug({ err }, 'saving presence failed'),
    )
  }

  touch(workspaceId: string, actorId: string): LastSeen {
    const at = this.clock.now()
    const known = this.local.get(actorId)
    if (known) return Object.assign(known, { at })
    const sighting = { workspaceId, at, savedAt: 0, holds: 0 }
    this.local.set(actorId, sighting)
    this.bus.publish({ kind: 'presence', actorIds: [actorId], at })
    this.save([[actorId, sighting]])
    return sighting
  }

  /** Keeps an agent online until the result is called. */
  hold(workspaceId: string, actorId: string): () => void {
    const sighting = this.touch(workspaceId, actorId)
    sighting.holds++
    return () => {
      sighting.holds--
      sighting.at = this.clock.now()
    }
  }

  lastSeen(actor: { id: string; lastSeenAt: Date | null }): Date | null {
    const sighting = this.local.get(actor.id)
    const here = sighting?.holds ? this.clock.now() : (sighting?.at ?? 0)
    const at = Math.max(here, this.remote.get(actor.id) ?? 0, actor.lastSeenAt?.getTime() ?? 0)
    return at > 0 ? new Date(at) : null
  }

  /** Resolves when the database has all that this node knows, or cannot take it. */
  async flush(): Promise<void> {
    for (const sighting of this.local.values()) if (sighting.holds > 0) sighting.at = this.clock.now()
    this.save([...this.local].filter(([, sighting]) => sighting.at > sighting.savedAt))
    await this.saving
  }

  async close(): Promise<void> {
    this.stopListening()
    await this.stopSaving()
    await this.flush()
  }

  private async sweep(): Promise<void> {
    await this.flush()
    const old = this.clock.now() - SAVE_MS
    for (const [id, { at, savedAt, holds }] of this.local)
      if (holds === 0 && at < old && savedAt >= at) this.local.delete(id)
    for (const [id, at] of this.remote) if (at < old) this.remote.delete(id)
  }

  private save(sightings: [string, LastSeen][]): void {
    const writes = sightings.map(async ([actorId, sighting]) => {
      const { at } = sighting
      sighting.savedAt = at
      try {
        await this.writer.submit(sighting.workspaceId, {
          prefetch: (tx) => tx.actors.get(actorId),
          async run(tx) {
            const actor = await tx.actors.require(actorId)
            if (at > (actor.lastSeenAt?.getTime() ?? 0)) tx.actors.update(actor, { lastSeenAt: new Date(at) })
          },
        })
      } catch (err) {
        sighting.savedAt = 0
        this.log.debug({ err }, 'saving presence failed')
      }
    })
    this.saving = Promise.all([this.saving, ...writes]).then(() => {})
  }
}
