// Waits that outlast one request, and end at a command's time-out.
import { linked, pause } from '../../client/base/signals.js'
import type { WaitOutcome } from '../generated/operations.js'
import { EXIT, Exit } from '../terminal/exit.js'

/** One request's share of a long wait. */
const ROUND_SECONDS = 25
/** How long after the time-out the server's last word is still awaited. */
const LATE_MS = 2000
/** A server that is stopping, or whose waits are set to no time at all, answers at once. */
const REST_MS = 100
const MAX_TIMER_MS = 2 ** 31 - 1

export function timedOut(): Exit {
  return new Exit(EXIT.timedOut, 'Nothing came before the time-out.')
}

/** Runs `work` with its deadline, and cuts it short only if the server is still silent a little after that. */
export function withTimeout<T>(
  seconds: number | undefined,
  outer: AbortSignal,
  work: (deadline: number, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = performance.now() + (seconds ?? Infinity) * 1000
  return until(deadline + LATE_MS, outer, (signal) => work(deadline, signal))
}

/** Runs `work` with a signal that also aborts, as a time-out, at the deadline. */
export function until<T>(deadline: number, outer: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  return linked([outer], (waiting) => {
    const left = Math.max(0, deadline - performance.now())
    const timer = left > MAX_TIMER_MS ? undefined : setTimeout(() => waiting.abort(timedOut()), left)
    return work(waiting.signal).finally(() => clearTimeout(timer))
  })
}

/** Repeats one of the server's waits until it has something to say. */
export async function rounds<Answer extends { wait: { outcome: WaitOutcome } }>(
  deadline: number,
  round: (seconds: number) => Promise<Answer>,
): Promise<Answer['wait']> {
  for (;;) {
    const { wait } = await round(Math.min(ROUND_SECONDS, Math.max(0, deadline - performance.now()) / 1000))
    if (wait.outcome !== 'TIMED_OUT') return wait
    if (performance.now() >= deadline) throw timedOut()
    await pause(REST_MS, undefined)
  }
}
