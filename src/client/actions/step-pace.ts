/** So many requests may follow each other at once, and after that one in each interval. */
const BURST = 20
const INTERVAL_MS = 1000

/**
 * Holds back the steps of an agent that reports faster than anybody can read, so that more of them share a request.
 * A request costs the server several times what a step does.
 */
export class StepPace {
  /** When the requests so far would have been paid for, at one in each interval. */
  private paidAt = 0
  private release = (): void => {}

  /** Resolves when the next request may leave. */
  next(): Promise<void> | undefined {
    const now = performance.now()
    const wait = this.paidAt - now - BURST * INTERVAL_MS
    this.paidAt = Math.min(Math.max(this.paidAt, now), now + BURST * INTERVAL_MS + INTERVAL_MS) + INTERVAL_MS
    if (wait <= 0) return undefined
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.min(wait, INTERVAL_MS))
      this.release = () => resolve(clearTimeout(timer))
    })
  }

  /** Somebody waits for what is held back. */
  hurry(): void {
    this.release()
  }
}
