import { repeat, type Clock } from '../base/clock.js'
import type { Bus } from './bus.js'
import { Topics } from './topics.js'

const EVERYBODY = '*'
const POLL_MS = 1000

/** Wakes workers' claims and heartbeats, by the id of an agent or worker. Their news need not be in the log. */
export class Wakeups {
  private readonly topics = new Topics<void>()
  readonly close: () => Promise<void>

  /** `shared` is whether other nodes write too. While the bus cannot tell of that, everybody looks once a second. */
  constructor(bus: Bus, clock: Clock, shared: boolean) {
    bus.listen((signal) => {
      if (signal.kind === 'wake') this.topics.emit(signal.ids)
      if (signal.kind === 'resync') this.topics.emit([EVERYBODY])
    })
    const poll = async (): Promise<void> => {
      if (shared && !bus.connected) this.topics.emit([EVERYBODY])
    }
    this.close = repeat(clock, POLL_MS, poll, () => {})
  }

  /** Returns the way to stop listening. */
  listen(id: string, wake: () => void): () => void {
    return this.topics.listen([id, EVERYBODY], wake)
  }
}
