import type { Actions } from './actions.js'
import { hasCode, ignoring, StoppedError, ThreadFailedError } from '../base/errors.js'
import * as api from '../generated/operations.js'
import { newKey } from '../base/keys.js'
import { acknowledgeAbout, isOpen, readThread, threadNeeds } from '../connection/reading.js'
import { linked, onAbort, optional } from '../base/signals.js'
import type { Abortable, Ask, Awaitable, Event, Reply, Thread } from '../base/types.js'

export interface ParentHandlers<Self> {
  /**
   * Answers the child's questions, errors and escalations. Returning nothing leaves one to people. What is asked
   * through `me` counts as caused by the question, and is withdrawn if somebody else answers first.
   */
  onQuestion?(question: Ask, me: Self): Awaitable<Reply | null | void>
  /**
   * Judges a result that is for the parent to review. Text sends the work back, and nothing accepts it. With no
   * handler, a result that the child left open is accepted, and one for which the parent is a named reviewer waits.
   */
  onReview?(result: string, me: Self): Awaitable<string | null | void>
}

/** The parent's side of one thread. Iterating over it gives the thread's events from its start until it closes. */
export class Delegation<Self extends Actions = Actions> implements AsyncIterable<Event> {
  private watching: Promise<Thread> | undefined

  constructor(
    private readonly me: Self,
    readonly id: string,
    private readonly options: ParentHandlers<Self> & Abortable,
  ) {
    // The child may ask before anybody awaits the result.
    if (options.onQuestion || options.onReview) void optional(this.ended())
  }

  /** The child's result. Throws a ThreadFailedError unless the thread ends as COMPLETED. */
  result(): Promise<string> {
    return this.me.contained(
      this.ended().then((thread) => {
        if (thread.status !== 'COMPLETED') throw new ThreadFailedError(thread)
        return thread.result ?? ''
      }),
    )
  }

  /** The thread once it has closed, whatever the outcome. */
  ended(): Promise<Thread> {
    return (this.watching ??= this.me.contained(
      linked([this.options.signal, this.me.scope.signal], (watch) => this.watch(watch)),
    ))
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Event, void> {
    const both = new AbortController()
    const releases = [this.options.signal, this.me.scope.signal].map((one) =>
      onAbort(one, () => both.abort(one?.reason)),
    )
    try {
      const results = this.me.connection.follow(
        api.ThreadEventsDocument,
        { threadId: this.id },
        { signal: both.signal, cursorOf: ({ threadEvents }) => threadEvents.cursor },
      )
      for await (const { threadEvents } of results) yield threadEvents
    } finally {
      for (const release of releases) release()
    }
  }

  /** Adds guidance or a correction. */
  say(content: string, { signal }: Abortable = {}): Promise<void> {
    return this.send('CHAT', content, undefined, signal)
  }

  /** Closes the thread as ABANDONED, unless it has closed already. */
  abort(reason = '', { signal }: Abortable = {}): Promise<void> {
    return this.me.contained(this.send('ABORT', reason, undefined, signal).catch(ignoring('THREAD_CLOSED')))
  }

  /** Has the child drop what it is doing and begin again. */
  restart({ signal }: Abortable = {}): Promise<void> {
    return this.mutate(
      api.RestartThreadDocument,
      { threadId: this.id, idempotencyKey: this.keyFor({ restart: this.id }) },
      signal,
    )
  }

  private send(type: api.MessageType, content: string, key: string | undefined, signal?: AbortSignal): Promise<void> {
    const input = { threadId: this.id, type, content }
    return this.mutate(api.SendMessageDocument, { ...input, idempotencyKey: key ?? this.keyFor(input) }, signal)
  }

  /** Inside a handler it is repeatable, so work that runs again does not say or restart twice. */
  private keyFor(input: object): string {
    return (this.me.scope.keys ?? newKey)(input)
  }

  private mutate<Data, Input>(
    document: api.TypedDocumentString<Data, { input: Input }>,
    input: NoInfer<Input>,
    signal: AbortSignal | undefined,
  ): Promise<void> {
    return this.me.during(signal, async (both) => {
      await this.me.connection.request(document, { input }, { signal: both })
    })
  }

  /** Handlers run beside the stream, so that one which hangs cannot hide the thread's end. One that throws ends the watch. */
  private async watch(watch: AbortController): Promise<Thread> {
    const { connection } = this.me
    const { signal } = watch
    const handling = new Map<string, AbortController>()
    const judged = new Set<string>()
    const start = (id: string, handle: (signal: AbortSignal) => Promise<void>): void => {
      if (handling.has(id)) return
      const own = new AbortController()
      handling.set(id, own)
      handle(own.signal)
        .catch((error: unknown) => own.signal.aborted || watch.abort(error))
        .finally(() => handling.delete(id))
    }
    try {
      for (let replay = true; replay;) {
        replay = false
        try {
          for await (const { threadEvents: event } of threadNeeds(connection, { threadId: this.id }, signal)) {
            if ('ask' in event && event.ask && !isOpen(event.ask))
              handling.get(event.ask.id)?.abort(new StoppedError('resolved'))
            const message = 'message' in event ? event.message : undefined
            const ask = message?.type === 'ANSWER' ? undefined : message?.ask
            if (ask && isOpen(ask)) start(ask.id, (own) => this.answer(ask, own))
            if (message?.keepOpen || ('change' in event && event.change === 'REVIEW_ASKED'))
              start(event.cursor, (own) => this.review(judged, own))
          }
        } catch (error) {
          // The database was restored, so the thread is read again from its start.
          if (!(replay = hasCode(error, 'CURSOR_EXPIRED'))) throw error
        }
      }
    } finally {
      for (const own of handling.values()) own.abort(signal.reason ?? new StoppedError('closed'))
    }
    const [thread] = await Promise.all([
      readThread(connection, this.id, signal),
      acknowledgeAbout(connection, [this.id], signal),
    ])
    return thread
  }

  private async answer(ask: Ask, signal: AbortSignal): Promise<void> {
    if (ask.needsApproval && ask.to?.__typename !== 'Person') return
    const me = this.me.within({ causedBy: ask.id, signal }, ask.id)
    const reply = await this.options.onQuestion?.(ask, me)
    if (reply != null) await me.answer(ask, reply).catch(ignoring('CONFLICT', 'THREAD_CLOSED'))
  }

  /** A replay passes earlier rounds, and finds the present one each time. So `judged` has those that are in hand. */
  private async review(judged: Set<string>, signal: AbortSignal): Promise<void> {
    const { id: threadId, options } = this
    const { thread } = await this.me.connection.request(api.ReadReviewDocument, { id: threadId }, { signal })
    const { phase, resultId, reviewer } = thread?.review ?? {}
    if (!thread || !resultId) return
    const mine = phase === 'PEOPLE' ? thread.parent.__typename === 'Person' : reviewer?.name === thread.parent.name
    const needsHandler = phase === 'PEOPLE' || thread.reviewers.length > 0
    const round = `${resultId}:${phase}`
    if (!mine || (needsHandler && !options.onReview) || judged.has(round)) return
    judged.add(round)
    const feedback = (await options.onReview?.(thread.result ?? '', this.me.within({ signal }, resultId))) || undefined
    const input = { threadId, resultId, verdict: feedback ? 'SEND_BACK' : 'ACCEPT', feedback } as const
    // Somebody else may have judged it in the meantime.
    await this.mutate(api.GiveVerdictDocument, { ...input, idempotencyKey: `${round}:review` }, signal).catch(
      ignoring('CONFLICT', 'THREAD_CLOSED'),
    )
  }
}
