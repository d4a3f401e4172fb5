import type { Connection } from '../connection/connection.js'
import { hasCode, ignoring, StoppedError, type Stop } from '../base/errors.js'
import * as api from '../generated/operations.js'
import { allPages, readThread } from '../connection/reading.js'
import { onAbort, optional } from '../base/signals.js'
import { followChanges, followInbox } from '../connection/streams.js'
import type { InboxItem, Message, Thread } from '../base/types.js'
import { Consultations } from './consultations.js'
import { Lane, type Job } from './lane.js'
import { describe, settingsOf, withinGrace, type Factory, type HostOptions } from './options.js'
import type { HostParts } from './parts.js'
import { Pool } from './pool.js'
import { Receipts } from './receipts.js'

/** Runs an agent: reads its inbox, and takes each item to the instance or handler that it is for. */
export class Host {
  /** Resolves after `close`. Rejects, and logs why, if the host cannot go on, as when its token is revoked. */
  readonly done: Promise<void>
  private readonly lanes = new Map<string, Lane>()
  private readonly listening = new AbortController()
  private readonly acknowledging = new AbortController()
  private readonly receipts: Receipts
  private readonly consultations: Consultations

  /** Use `Parley.host`. */
  static async start(connection: Connection, factory: Factory, options: HostOptions): Promise<Host> {
    if (typeof factory !== 'function') throw new TypeError('A host needs a factory: a function that returns a handler.')
    const { signal } = options
    const settings = settingsOf(options)
    const { name: agent } = (await connection.request(api.MeDocument, {}, { signal })).me
    const { cursor } = await connection.request(api.CursorDocument, {}, { signal })
    const unfinished = await findUnfinished(connection, agent, signal)
    return new Host(
      { agent, connection, factory, settings, pool: new Pool(connection, settings), answers: new Set() },
      options,
      cursor,
      unfinished,
    )
  }

  private constructor(
    private readonly parts: HostParts,
    private readonly options: HostOptions,
    cursor: string,
    unfinished: string[],
  ) {
    const { agent, connection, settings } = parts
    this.receipts = new Receipts(connection, this.acknowledging.signal, (error) => {
      // The items come again to the next host, which is no reason to end this one.
      if (!this.listening.signal.aborted) settings.log({ event: 'failed', about: agent, why: describe(error) })
    })
    this.consultations = new Consultations(connection, options.onConsultation, settings)
    for (const threadId of unfinished) this.enqueue(threadId, { sequence: 1, isTask: true, acknowledge() {} })
    this.done = optional(this.run(cursor))
  }

  /** How many instances it holds. */
  get size(): number {
    return this.parts.pool.size
  }

  /** Stops the handlers and disposes every instance. Unfinished work stays for the next host. */
  close(): Promise<void> {
    this.listening.abort(new StoppedError('shutdown'))
    return this.done.catch(() => {})
  }

  private async run(cursor: string): Promise<void> {
    const { agent, connection, pool, settings } = this.parts
    const { signal } = this.listening
    const release = onAbort(this.options.signal, () => this.listening.abort(new StoppedError('shutdown')))
    const streams = [
      async () => {
        for await (const item of followInbox(connection, signal))
          if (this.receipts.take(item.id)) await this.route(item)
      },
      async () => {
        // The inbox would not do: deleting a thread takes its closing out, and an addressee is not told of every ending.
        const kinds: api.EventKind[] = this.options.onConsultation
          ? ['THREAD_CLOSED', 'ASK_RESOLVED']
          : ['THREAD_CLOSED']
        for await (const id of followChanges(connection, kinds, cursor, signal)) {
          this.stop(id, 'closed')
          this.consultations.stop(id, 'resolved')
        }
      },
    ]
    await Promise.all(streams.map((read) => read().catch((error: unknown) => this.listening.abort(error))))
    release()

    for (const lane of this.lanes.values()) lane.stop('shutdown')
    await Promise.all([this.consultations.close(), ...[...this.lanes.values()].map((lane) => lane.drained)])
    await Promise.all([pool.close(), withinGrace(settings, this.receipts.flush())])
    this.acknowledging.abort()
    // Closing the client is another way to close its host.
    if (hasCode(signal.reason, 'STOPPED')) return
    settings.log({ event: 'failed', about: agent, why: describe(signal.reason) })
    throw signal.reason
  }

  private async route(item: InboxItem): Promise<void> {
    const { id, reason, event } = item
    const { message, ask } = event
    const messageId = message?.id ?? ''
    const acknowledge = (): void => {
      this.receipts.acknowledge(id)
      this.parts.answers.delete(messageId)
    }
    const threadId = message?.threadId ?? event.threadId
    // An item can be older than what a lane has read, so the thread as it is now decides what to stop.
    if (reason === 'DELEGATION' && threadId) {
      if (!message && this.lanes.has(threadId)) {
        const attempt = (await this.read(threadId))?.attempt
        if (attempt && attempt === this.lanes.get(threadId)?.attempt) return acknowledge()
      }
      if (!message) this.stop(threadId, 'restarted')
      return this.enqueue(threadId, { sequence: 1, isTask: true, acknowledge })
    }
    if (reason === 'REMOVAL' && threadId && !(await this.read(threadId))) this.stop(threadId, 'removed')
    if (reason === 'ASK' && ask && this.consultations.add(ask)) return this.receipts.leave(id)
    if (message && (reason === 'CHAT' || reason === 'ASK') && (await this.isForInstance(message))) {
      if (message.type === 'ABORT') this.stop(message.threadId, 'aborted')
      // An ERROR gets no turn, or two failing agents would trade them for ever.
      if (message.type === 'ABORT' || message.type === 'ERROR') return acknowledge()
      return this.enqueue(message.threadId, { sequence: message.sequence, isTask: false, acknowledge })
    }
    void this.passOn(item)
  }

  /** In a thread that this agent delegated, it is the delegation's own handlers that act. */
  private async isForInstance({ threadId }: Message): Promise<boolean> {
    if (this.lanes.has(threadId) || this.parts.pool.holds(threadId)) return true
    const thread = await this.read(threadId)
    return thread?.status === 'ACTIVE' && !(thread.child && thread.parent.name === this.parts.agent)
  }

  private read(threadId: string): Promise<Thread | undefined> {
    return readThread(this.parts.connection, threadId, this.listening.signal).catch(ignoring('NOT_FOUND'))
  }

  private async passOn(item: InboxItem): Promise<void> {
    try {
      await this.options.onItem?.(item)
    } catch (error) {
      this.parts.settings.log({ event: 'failed', about: item.id, why: describe(error) })
      return this.receipts.leave(item.id)
    }
    // These stay until they are answered, so that people see them as not yet seen.
    if (item.reason === 'ASK' || item.reason === 'REVIEW') this.receipts.leave(item.id)
    else this.receipts.acknowledge(item.id)
  }

  private enqueue(threadId: string, job: Job): void {
    const lane = this.lanes.get(threadId)
    if (lane) lane.add(job)
    else this.lanes.set(threadId, new Lane(this.parts, threadId, job, () => this.lanes.delete(threadId)))
  }

  private stop(threadId: string, why: Stop): void {
    const lane = this.lanes.get(threadId)
    if (lane) lane.stop(why)
    else void this.parts.pool.dispose(threadId, why)
  }
}

/**
 * The tasks that an earlier host began. Those that it did not are still in the inbox, which is read second so that a
 * task which arrives in between is not taken twice.
 */
async function findUnfinished(
  connection: Connection,
  name: string,
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const threads = await allPages(
    async (after) => (await connection.request(api.ActiveDelegationsDocument, { name, after }, { signal })).threads,
  )
  const mine = new Set(threads.filter(({ child, inReview }) => child?.name === name && !inReview).map(({ id }) => id))
  if (mine.size === 0) return []
  const items = await allPages(
    async (after) => (await connection.request(api.InboxTasksDocument, { after }, { signal })).inbox,
  )
  for (const { event } of items.filter(({ reason }) => reason === 'DELEGATION'))
    mine.delete('threadId' in event ? event.threadId : 'message' in event ? (event.message?.threadId ?? '') : '')
  return [...mine]
}
