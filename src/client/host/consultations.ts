import { Actions } from '../actions/actions.js'
import type { Connection } from '../connection/connection.js'
import { ignoring, StoppedError, type Stop } from '../base/errors.js'
import { isOpen } from '../connection/reading.js'
import { unlessAborted } from '../base/signals.js'
import type { Ask } from '../base/types.js'
import { describe, withinGrace, type HostOptions, type Settings } from './options.js'

/** Hands consultations to their handler, side by side. They take no instance, so busy instances cannot hold them up. */
export class Consultations {
  private readonly waiting = new Map<string, Ask>()
  private readonly running = new Map<string, { controller: AbortController; done: Promise<void> }>()

  constructor(
    private readonly connection: Connection,
    private readonly handle: HostOptions['onConsultation'],
    private readonly settings: Settings,
  ) {}

  /** Whether it is for the handler. Its item stays until it is answered, so one under way in a crash comes again. */
  add(ask: Ask): boolean {
    if (!this.handle || ask.needsApproval) return false
    if (isOpen(ask) && !this.running.has(ask.id)) this.waiting.set(ask.id, ask)
    this.fill()
    return true
  }

  stop(id: string, why: Stop): void {
    this.waiting.delete(id)
    this.running.get(id)?.controller.abort(new StoppedError(why))
  }

  async close(): Promise<void> {
    for (const id of [...this.waiting.keys(), ...this.running.keys()]) this.stop(id, 'shutdown')
    await Promise.all([...this.running.values()].map(({ done }) => done))
  }

  private fill(): void {
    for (const [id, ask] of this.waiting) {
      if (this.running.size >= this.settings.maxInstances) return
      this.waiting.delete(id)
      const controller = new AbortController()
      const done = this.run(ask, controller.signal).then(() => {
        this.running.delete(id)
        this.fill()
      })
      this.running.set(id, { controller, done })
    }
  }

  private async run(ask: Ask, signal: AbortSignal): Promise<void> {
    const { clock, log } = this.settings
    const me = new Actions(this.connection).within({ causedBy: ask.id, signal }, ask.id)
    const started = clock.now()
    const work = (async () => {
      const reply = await this.handle?.(ask, me)
      log({ event: 'handled', about: ask.id, durationMs: clock.now() - started })
      if (reply != null) await me.answer(ask, reply).catch(ignoring('CONFLICT'))
    })()
    try {
      await unlessAborted(work, signal)
    } catch (error) {
      if (signal.aborted) await withinGrace(this.settings, work)
      else log({ event: 'failed', about: ask.id, why: describe(error) })
    }
  }
}
