import { Subscriber, type LiveCall } from './subscriber.js'

/**
 * Gives the values that are ready, or undefined when there will be no more. It is asked once at the start, and then
 * once the last have been used and the subscriber's alarm has rung. So if it has more to say, it rings the alarm itself.
 */
export type Source<T> = () => T[] | undefined | Promise<T[] | undefined>

/** Opens a stream. `start` subscribes and checks. */
export async function openStream<T>(
  call: LiveCall,
  start: (subscriber: Subscriber) => Promise<Source<T>>,
): Promise<Feed<T>> {
  const subscriber = new Subscriber(call)
  try {
    return new Feed(subscriber, await start(subscriber))
  } catch (error) {
    subscriber.end()
    throw error
  }
}

/**
 * A stream's values, for one reader, until its subscriber ends. A generator would not do: its `return` queues behind a pending
 * `next`, so an idle one is never freed, and its promises would be most of the cost of telling a crowd.
 */
export class Feed<T> implements AsyncIterableIterator<T> {
  private ready: T[] = []

  constructor(
    private readonly subscriber: Subscriber,
    private readonly source: Source<T>,
  ) {
    subscriber.alarm.ring()
  }

  /**
   * The values that come next. If none is known yet, ask again after `wake` has been called, and no sooner. At the end it
   * gives undefined, or throws the reason why the stream broke off.
   */
  upcoming(wake: () => void): readonly T[] | undefined {
    const { subscriber } = this
    while (this.ready.length === 0 && !subscriber.ended && subscriber.alarm.take(wake)) {
      const values = this.source()
      if (values instanceof Promise) {
        void values
          .then(
            (read) => this.accept(read),
            (error: unknown) => this.end(error),
          )
          .then(wake)
        break
      }
      this.accept(values)
    }
    if (subscriber.reason) throw subscriber.reason
    return subscriber.ended ? undefined : this.ready
  }

  /** Uses up the first of the upcoming values. */
  shift(): T {
    return this.ready.shift()!
  }

  end(reason?: unknown): void {
    this.subscriber.end(reason as Error | undefined)
  }

  next(): Promise<IteratorResult<T>> {
    return polled((wake) => {
      const values = this.upcoming(wake)
      if (!values) return { done: true, value: undefined }
      return values.length > 0 ? { value: this.shift() } : undefined
    })
  }

  async return(): Promise<IteratorResult<T>> {
    this.end()
    return { done: true, value: undefined }
  }

  [Symbol.asyncIterator](): this {
    return this
  }

  private accept(values: T[] | undefined): void {
    if (values) this.ready = values
    else this.end()
  }
}

/** The first answer of `poll`, which is asked again each time that it calls `wake`. */
export function polled<T>(poll: (wake: () => void) => T | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    function ask(): void {
      try {
        const answer = poll(ask)
        if (answer !== undefined) resolve(answer)
      } catch (error) {
        reject(error)
      }
    }
    ask()
  })
}
