import { notify } from './errors.js'
import { unlessAborted } from './signals.js'

/** Holds a handler's calls while its work is paused. */
export class Gate {
  private shut: { opened: Promise<void>; open(): void } | undefined
  private shutAt = 0
  private readonly listeners = new Set<(paused: boolean) => unknown>()

  get paused(): boolean {
    return this.shut !== undefined
  }

  /** `askedAt` is when the news was asked for. News from before the last word of a pause cannot end it. */
  set(paused: boolean, askedAt = Infinity): void {
    if (paused) this.shutAt = performance.now()
    else if (askedAt < this.shutAt) return
    if (paused === this.paused) return
    this.shut?.open()
    let open!: () => void
    const opened = new Promise<void>((resolve) => (open = resolve))
    this.shut = paused ? { opened, open } : undefined
    for (const listener of this.listeners) notify(listener, paused)
  }

  /** Returns the way to stop listening. */
  listen(listener: (paused: boolean) => unknown): () => void {
    this.listeners.add(listener)
    if (this.paused) notify(listener, true)
    return () => this.listeners.delete(listener)
  }

  async passed(signal: AbortSignal | undefined): Promise<void> {
    while (this.shut) await unlessAborted(this.shut.opened, signal)
  }
}
