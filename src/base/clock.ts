/** Every time that is stored, and every deadline, comes from one of these. */
export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number
  /** Runs `fire` once after `ms`, and returns the way to cancel it. A test's clock awaits what `fire` returns. */
  after(ms: number, fire: () => unknown): () => void
  /** Whether it moves on by itself, so that a jump means that the process was not running. */
  readonly steady?: boolean
}

export const systemClock: Clock = {
  steady: true,
  now: () => Date.now(),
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

export function addSeconds(time: Date, seconds: number): Date {
  return new Date(time.getTime() + Math.ceil(seconds * 1000))
}

export function earliest(first: Date, ...others: (Date | null)[]): Date {
  return others.reduce<Date>((best, time) => (time && time < best ? time : best), first)
}
