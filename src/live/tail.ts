import { setImmediate as nextTurn } from 'node:timers/promises'
import { repeat, systemClock, type Clock } from '../base/clock.js'
import type { Log } from '../base/log.js'
import type { Database } from '../store/database.js'
import type { Find } from '../store/find.js'
import type { Event } from '../store/models.js'
import type { Bus } from './bus.js'
import { Topics } from './topics.js'

/** Says, for each event of a page, which topics hear of it. */
export type Router = (find: Find, events: Event[]) => Promise<string[][]>

interface Follower {
  topics: Topics<Event | null>
  /** The last position handed on. Undefined until the log's end has been read. */
  position?: bigint
  ready: Promise<void>
  reading: boolean
  /** There may be events past `position`. */
  stale: boolean
  /** The events with which the log is known to end. */
  latest?: Event[]
}

const PAGE = 400
/** Backs up the bus, and retries a failed read. It bounds delivery when Redis is away. */
const POLL_MS = 250
/** Retention keeps an event for at least twice this long. */
const FRESH_MS = 500
const GAP = 'gap'

/** Reads each workspace's log once for this node, while anybody listens, and hands the events on in order. */
export class LogTail {
  private readonly followers = new Map<string, Follower>()
  private readonly stopListening: () => void
  private readonly stopPolling: () => Promise<void>

  constructor(
    private readonly database: Database,
    bus: Bus,
    private readonly route: Router,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.stopListening = bus.listen((signal) => {
      if (signal.kind === 'log') this.wake(signal.workspaceId)
      if (signal.kind === 'resync') for (const workspaceId of this.followers.keys()) this.wake(workspaceId)
    })
    this.stopPolling = repeat(
      systemClock,
      POLL_MS,
      () => this.poll(),
      (err) => log.debug({ err }, 'polling the log failed'),
    )
  }

  get listeners(): number {
    let count = 0
    for (const follower of this.followers.values()) count += follower.topics.size
    return count
  }

  /**
   * Once this resolves, the listener hears every later commit on its topics, or null where some were pruned before this
   * node had read them. Resolves to the way to stop.
   */
  async listen(
    workspaceId: string,
    topics: readonly string[],
    listener: (event: Event | null) => void,
  ): Promise<() => void> {
    const follower = this.followers.get(workspaceId) ?? this.follow(workspaceId)
    const leave = follower.topics.listen(topics.concat(GAP), listener)
    const stop = (): void => {
      leave()
      if (follower.topics.size === 0 && this.followers.get(workspaceId) === follower) this.followers.delete(workspaceId)
    }
    try {
      await follower.ready
    } catch (error) {
      stop()
      throw error
    }
    return stop
  }

  /** Spares the reading of events that have just been committed, where no other node can have added to them. */
  offer(workspaceId: string, events: Event[]): void {
    const follower = this.followers.get(workspaceId)
    if (follower && !this.database.shared) follower.latest = events.length <= PAGE ? events : undefined
  }

  async close(): Promise<void> {
    this.stopListening()
    this.followers.clear()
    await this.stopPolling()
  }

  private follow(workspaceId: string): Follower {
    const head = this.database.find('Workspace', {
      where: { id: workspaceId },
      select: { position: true },
    })
    const follower: Follower = {
      topics: new Topics(),
      reading: false,
      stale: false,
      ready: head.then(([workspace]) => {
        follower.position = workspace!.position
        if (follower.stale) this.wake(workspaceId)
      }),
    }
    this.followers.set(workspaceId, follower)
    return follower
  }

  private wake(workspaceId: string): void {
    const follower = this.followers.get(workspaceId)
    if (!follower) return
    follower.stale = true
    if (!follower.reading && follower.position !== undefined) void this.read(workspaceId, follower)
  }

  private async read(workspaceId: string, follower: Follower): Promise<void> {
    follower.reading = true
    try {
      while (follower.stale && this.followers.get(workspaceId) === follower) {
        follower.stale = false
        const events = await this.nextPage(workspaceId, follower)
        const topics = await this.route(this.database.find, events)
        if (await this.fellBehindRetention(workspaceId, follower, events[0])) continue
        events.forEach((event, i) => {
          follower.position = event.position
          follower.topics.emit(topics[i] ?? [], event)
        })
        if (events.length === PAGE) follower.stale = true
        if (follower.stale) await nextTurn()
      }
    } catch (err) {
      follower.stale = true
      this.log.debug({ err }, 'reading the log failed')
    } finally {
      follower.reading = false
    }
  }

  private async nextPage(workspaceId: string, follower: Follower): Promise<Event[]> {
    const { latest, position = 0n } = follower
    follower.latest = undefined
    if (latest?.[0]?.position === position + 1n) return latest
    return this.database.find('Event', {
      where: { workspaceId, position: { gt: position } },
      orderBy: { position: 'asc' },
      take: PAGE,
    })
  }

  /** Whether retention has overtaken the follower, which then goes on from the log's start. Fresh events show that it has not. */
  private async fellBehindRetention(
    workspaceId: string,
    follower: Follower,
    first: Event | undefined,
  ): Promise<boolean> {
    const position = follower.position ?? 0n
    if (first?.position === position + 1n && this.clock.now() - first.at.getTime() < FRESH_MS) return false
    const [workspace] = await this.database.find('Workspace', {
      where: { id: workspaceId },
      select: { prunedPosition: true },
    })
    const { prunedPosition } = workspace!
    if (prunedPosition <= position) return false
    follower.position = prunedPosition
    follower.stale = true
    follower.topics.emit([GAP], null)
    return true
  }

  private async poll(): Promise<void> {
    for (const [workspaceId, follower] of this.followers) if (follower.stale) this.wake(workspaceId)
    if (!this.database.shared || this.followers.size === 0) return
    const heads = await this.database.find('Workspace', {
      where: { id: { in: [...this.followers.keys()] } },
      select: { id: true, position: true },
    })
    for (const { id, position } of heads) if (position > (this.followers.get(id)?.position ?? position)) this.wake(id)
  }
}
