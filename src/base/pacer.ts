/** The share of a step's time for which the next one waits. */
const PAUSE = 0.15

/**
 * Shares the one thread between workspaces. Heavy steps of work go one at a time, with the workspaces taking turns,
 * and each is followed by a pause in which light requests run from their start to their end.
 */
export class Pacer {
  private readonly waiting = new Map<string, (() => void)[]>()
  private running = false

  /** Resolves when a heavy step may begin. The step lasts until it next gives up the thread. */
  turn(workspaceId: string): Promise<void> {
    return new Promise((resolve) => {
      const queue = this.waiting.get(workspaceId)
      if (queue) queue.push(resolve)
      else this.waiting.set(workspaceId, [resolve])
      if (!this.running) setImmediate(this.next)
      this.running = true
    })
  }

  private readonly next = (): void => {
    const [first] = this.waiting
    this.running = first !== undefined
    if (!first) return
    const [workspaceId, queue] = first
    this.waiting.delete(workspaceId)
    queue.shift()!()
    if (queue.length > 0) this.waiting.set(workspaceId, queue)
    const started = performance.now()
    setImmediate(() => {
      const ms = (performance.now() - started) * PAUSE
      if (ms < 1) this.next()
      else setTimeout(this.next, Math.min(ms, 20))
    })
  }
}
