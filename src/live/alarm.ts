const SOON = Promise.resolve()

/** A wake-up flag for one sleeper. A ring is kept until it is taken, so none is lost between a check and the wait after it. */
export class Alarm {
  private rung = false
  private wake: (() => void) | undefined

  readonly ring = (): void => {
    this.rung = true
    // Whoever rings may have more to hand over first.
    if (this.wake) void SOON.then(this.wake)
    this.wake = undefined
  }

  /** Takes the ring if there has been one. If not, `wake` is called after the next, which is then there to be taken. */
  take(wake: () => void): boolean {
    const { rung } = this
    this.rung = false
    if (!rung) this.wake = wake
    return rung
  }

  async wait(): Promise<void> {
    await new Promise<void>((resolve) => this.take(resolve) && resolve())
    this.rung = false
  }
}
