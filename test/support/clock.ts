/** A clock that moves only when told. */
export class FakeClock {
  private time: number
  private setBackBy = 0
  private timers = new Set<{ at: number; fire: () => unknown }>()

  constructor(start = '2030-01-01T00:00:00.000Z') {
    this.time = Date.parse(start)
  }

  now() {
    return this.time - this.setBackBy
  }

  elapsed() {
    return this.time
  }

  /** Changes the time of day, and no timer. */
  setBack(seconds: number) {
    this.setBackBy += seconds * 1000
  }

  after(ms: number, fire: () => unknown) {
    const timer = { at: this.time + ms, fire }
    this.timers.add(timer)
    return () => void this.timers.delete(timer)
  }

  /** Whether a timer is set for exactly this many seconds from now, as a wait's is once it has begun. */
  hasTimerIn(seconds: number) {
    return [...this.timers].some(({ at }) => at === this.time + seconds * 1000)
  }

  /** Jumps ahead and fires each timer that is due, once. The watchdog, which looks every 0.25 s, has finished when this resolves. */
  async advance(seconds: number) {
    this.time += seconds * 1000
    const due = [...this.timers].filter(({ at }) => at <= this.time).sort((a, b) => a.at - b.at)
    await Promise.all(due.map((timer) => this.timers.delete(timer) && timer.fire()))
  }
}
