import { hasCode, ignoring, StoppedError, type Stop } from '../base/errors.js'
import { linked, onAbort, optional, pause } from '../base/signals.js'
import type { InboxItem } from '../base/types.js'
import { Connection } from '../connection/connection.js'
import * as api from '../generated/operations.js'
import { Job, type HostParts } from './job.js'
import { Lease, stopFor, type Claimed, type News, type Room } from './lease.js'
import { describe, settingsOf, type Factory, type HostOptions } from './options.js'
import { Pool } from './pool.js'

const MAX_CLAIM = 100
const AFTER_FAULT_MS = 1000
/** A full host still claims, for the work that holds up its own. Most turns end before that is worth a request. */
const WHEN_FULL_MS = 100

/** One worker of an agent: it claims turns while it has room, and hands each to an instance or handler. */
export class Host {
  /** Resolves after `close`. Rejects, and logs why, if the host cannot go on, as when its token is revoked. */
  readonly done: Promise<void>
  private readonly parts: HostParts
  private readonly closing = new AbortController()
  private readonly jobs = new Map<Job, Promise<void>>()
  private news: Pick<News, 'stops' | 'paused' | 'guidance'> = { stops: [], paused: [], guidance: [] }
  /** The claim that is on its way, and what it asked for. */
  private claiming: { room: Room; controller: AbortController } | undefined

  /** Use `Parley.host`. */
  static async start(connection: Connection, factory: Factory, options: HostOptions): Promise<Host> {
    if (typeof factory !== 'function') throw new TypeError('A host needs a factory: a function that returns a handler.')
    const { signal, onConsultation } = options
    const settings = settingsOf(options)
    const { name: agent } = (await connection.request(api.MeDocument, {}, { signal })).me
    const lease = new Lease(connection, options.worker)
    const parts = { agent, connection, factory, onConsultation, settings, pool: new Pool(connection, settings) }
    return new Host(parts, options, lease, await lease.claim(roomOf(parts, options, []), signal, 0))
  }

  private constructor(
    parts: Omit<HostParts, 'roomChanged'>,
    private readonly options: HostOptions,
    private lease: Lease,
    first: Claimed,
  ) {
    this.parts = { ...parts, roomChanged: () => this.roomChanged() }
    this.done = optional(this.run(first))
  }

  /** How many instances it holds. */
  get size(): number {
    return this.parts.pool.size
  }

  /** Its name in attempts. It takes a new one if its lease ever runs out. */
  get worker(): string {
    return this.lease.worker
  }

  /** Stops the handlers and disposes every instance. Unfinished work goes back to the queue at once. */
  close(): Promise<void> {
    this.closing.abort(new StoppedError('shutdown'))
    return this.done.catch(() => {})
  }

  private async run(first: Claimed): Promise<void> {
    const { agent, connection, settings } = this.parts
    const { signal } = this.closing
    const release = onAbort(this.options.signal, () => this.closing.abort(new StoppedError('shutdown')))
    for (let claimed: Claimed | undefined = first; !signal.aborted; claimed = undefined) {
      const { lease } = this
      await this.serve(lease, claimed)
      const { aborted, reason } = lease.ended.signal
      if (hasCode(reason, 'UNAUTHENTICATED')) this.closing.abort(reason)
      if (!aborted) {
        await lease.leave(() => this.stopAll('shutdown'))
        break
      }
      const event = hasCode(reason, 'CONFLICT') ? 'lost' : 'failed'
      if (!signal.aborted) settings.log({ event, about: agent, why: describe(reason) })
      await this.stopAll(signal.aborted ? 'shutdown' : 'lost')
      this.lease = new Lease(connection, this.options.worker)
    }
    release()
    // Closing the client is another way to close its host.
    if (hasCode(signal.reason, 'STOPPED')) return
    settings.log({ event: 'failed', about: agent, why: describe(signal.reason) })
    throw signal.reason
  }

  /** Claims until the host is closed or the lease ends. */
  private async serve(lease: Lease, first: Claimed | undefined): Promise<void> {
    const signals = [this.closing.signal, lease.ended.signal]
    let beating: Promise<void> | undefined
    for (let claimed = first; ; claimed = await this.claim(lease, signals, beating ? undefined : 0)) {
      if (signals.some(({ aborted }) => aborted)) return
      if (!claimed) continue
      beating ??= lease.beat((news, askedAt) => this.hear(news, askedAt))
      for (const turn of claimed.turns) this.begin(new Job(this.parts, lease, turn))
      for (const item of claimed.notices) void this.passOn(item)
      if (claimed.turns.length > 0) this.hear(this.news, 0)
    }
  }

  /** Resolves to nothing if the claim was cut short. */
  private async claim(
    lease: Lease,
    signals: AbortSignal[],
    waitSeconds: number | undefined,
  ): Promise<Claimed | undefined> {
    const { agent, settings } = this.parts
    return linked(signals, async (controller) => {
      const { room } = (this.claiming = { room: this.room(), controller })
      try {
        if (room.first === 0) await pause(WHEN_FULL_MS, controller.signal)
        return await lease.claim(room, controller.signal, waitSeconds)
      } catch (error) {
        if (controller.signal.aborted) return undefined
        if (hasCode(error, 'CONFLICT')) lease.ended.abort(error)
        else if (hasCode(error, 'UNAUTHENTICATED', 'STOPPED')) this.closing.abort(error)
        else settings.log({ event: 'failed', about: agent, why: describe(error) })
        await pause(AFTER_FAULT_MS, controller.signal)
        return undefined
      }
    }).catch(() => undefined)
  }

  private room(): Room {
    this.parts.pool.trim()
    return roomOf(this.parts, this.options, [...this.jobs.keys()])
  }

  /** A claim that waits is made again when the host has become full, or is full no longer. */
  private roomChanged(): void {
    const [asked, now] = [this.claiming?.room, this.room()]
    if (!asked?.first !== !now.first || !asked?.consultations !== !now.consultations) this.claiming?.controller.abort()
  }

  /** A thread's next turn can be claimed before the end of its last has been heard of. */
  private begin(job: Job): void {
    const threadId = job.claimed.thread?.id
    const before = [...this.jobs].findLast(([{ claimed }]) => threadId && claimed.thread?.id === threadId)?.[1]
    const running = Promise.resolve(before)
      .then(() => job.run((attemptId) => this.stopOf(attemptId)))
      .finally(() => {
        this.jobs.delete(job)
        this.roomChanged()
      })
    this.jobs.set(job, running)
  }

  private stopOf(attemptId: string): Stop | undefined {
    const stop = this.news.stops.find((one) => one.attemptId === attemptId)
    return stop && stopFor(stop.reason)
  }

  private hear(news: Host['news'], askedAt: number): boolean {
    this.news = news
    let current = true
    for (const job of this.jobs.keys()) {
      const { attemptId } = job.claimed
      const stop = this.stopOf(attemptId)
      const paused = news.paused.includes(attemptId)
      if (!stop) job.gate.set(paused, askedAt)
      if (!stop && job.gate.paused !== paused) current = false
      if (stop) job.stop(stop)
      else job.guide(news.guidance.flatMap((one) => (one.attemptId === attemptId && one.message) || []))
    }
    if (news.stops.length > 0) void this.parts.pool.stopIdle((attemptId) => this.stopOf(attemptId))
    return current
  }

  private async stopAll(why: Stop): Promise<void> {
    const { pool } = this.parts
    for (const job of this.jobs.keys()) job.stop(why)
    await Promise.all([pool.stopIdle(() => why), ...this.jobs.values()])
    await pool.stopIdle(() => why)
  }

  /** An item for which `onItem` throws comes again, to the next worker. */
  private async passOn(item: InboxItem): Promise<void> {
    const { connection, settings } = this.parts
    try {
      await this.options.onItem?.(item)
      // These stay until they are answered, so that people see them as not yet seen.
      if (item.reason === 'ASK' || item.reason === 'REVIEW') return
      await connection
        .request(api.AcknowledgeDocument, { input: { ids: [item.id] } })
        .catch(ignoring('NOT_FOUND', 'STOPPED'))
    } catch (error) {
      settings.log({ event: 'failed', about: item.id, why: describe(error) })
    }
  }
}

function roomOf({ pool, settings }: Pick<HostParts, 'pool' | 'settings'>, options: HostOptions, jobs: Job[]): Room {
  const consulting = jobs.filter(({ claimed }) => claimed.kind === 'CONSULTATION').length
  const left = (busy: number): number => Math.min(MAX_CLAIM, Math.max(0, Math.floor(settings.maxInstances) - busy))
  return {
    first: pool.isHeavy ? 0 : left(jobs.length - consulting),
    consultations: options.onConsultation && left(consulting),
    notices: options.onItem !== undefined,
    handsIn: options.handsIn,
    plainText: options.plainText,
  }
}
