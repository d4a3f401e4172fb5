/** Every time that is stored, and every deadline, comes from one of these. */
export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number
  /** Milliseconds from some fixed moment, for measuring how long something takes. Setting the time does not move it. */
  elapsed(): number
  /** Runs `fire` once after `ms`, and returns the way to cancel it. A test's clock awaits what `fire` returns. */
  after(ms: number, fire: () => unknown): () => void
  /** Whether it moves on by itself, so that a jump means that the process was not running. */
  readonly steady?: boolean
}

/** How far the shared time is ahead of `performance.now()`, while this process keeps it. */
let lead: number | undefined

export const systemClock: Clock = {
  steady: true,
  now: () => (lead === undefined ? Date.now() : Math.floor(performance.now() + lead)),
  elapsed: () => performance.now(),
  after(ms, fire) {
    const timer = setTimeout(fire, ms)
    return () => clearTimeout(timer)
  },
}

/** Runs `task` `ms` after each run ends. The result stops it, and resolves when a run under way has ended. */
export function repeat(
  clock: Clock,
  ms: number,
  task: () => Promise<void>,
  onError: (error: unknown) => void,
): () => Promise<void> {
  let stopped = false
  let running = Promise.resolve()
  let cancel = clock.after(ms, fire)
  function fire(): Promise<void> {
    running = task()
      .catch(onError)
      .then(() => {
        if (!stopped) cancel = clock.after(ms, fire)
      })
    return running
  }
  return () => {
    stopped = true
    cancel()
    return running
  }
}

const COMPARE_MS = 1000

/** Has `systemClock` keep the time that `read` gives, in place of this machine's, until it is closed. */
export async function keepTimeOf(read: () => Promise<number>): Promise<{ close(): Promise<void> }> {
  let closed = false
  async function compare(): Promise<void> {
    const asked = performance.now()
    const time = await read()
    if (closed) return
    // The time was read at some moment since it was asked for. A clock that fits that is left alone.
    const kept = lead ?? performance.timeOrigin
    lead = Math.min(Math.max(kept, time - performance.now()), time - asked)
  }
  await compare()
  const stop = repeat(systemClock, COMPARE_MS, compare, () => {})
  return {
    async close() {
      closed = true
      lead = undefined
      await stop()
    },
  }
}

export function addSeconds(time: Date, seconds: number): Date {
  return new Date(time.getTime() + Math.ceil(seconds * 1000))
}

export function earliest(first: Date, ...others: (Date | null)[]): Date {
  return others.reduce<Date>((best, time) => (time && time < best ? time : best), first)
}
