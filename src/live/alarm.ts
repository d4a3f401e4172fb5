/** A wake-up flag. A ring is kept until somebody waits, so none is lost between a check and the wait after it. */
export class Alarm {
  private rung = false
  private wake: (() => void) | undefined

  readonly ring = (): void => {
    this.rung = true
    this.wake?.()
  }

  async wait(): Promise<void> {
    if (!this.rung) await new Promise<void>((resolve) => (this.wake = resolve))
    this.rung = false
    this.wake = undefined
  }
}
