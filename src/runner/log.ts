// Keeps a program's standard error as a log step, in few writes and bounded memory however much there is.
import { newKey } from '../client/base/keys.js'
import { pause } from '../client/base/signals.js'
import type { Turn } from '../client/host/turn.js'

/** In characters: a little more than the server keeps of a log's start or end, so that it sees any token there whole. */
const EDGE = 200_000
/** The time between two writes grows with the log, since each one stores all of it again. */
const [LEAST_REST_MS, MOST_REST_MS, CHARACTERS_PER_MS] = [50, 1000, 200]

export class Log {
  /** Work that is sent back runs again in the same attempt, and gets a log of its own. */
  private readonly key = `stderr-${newKey()}`
  private length = 0
  private unsent = { start: '', skipped: 0, end: '' }
  private writing = false

  constructor(
    private readonly turn: Turn,
    private readonly title: string,
  ) {}

  add(text: string): void {
    const { unsent } = this
    const room = unsent.end ? 0 : boundary(text, Math.max(0, EDGE - this.length))
    this.length += text.length
    unsent.start += text.slice(0, room)
    unsent.end += text.slice(room)
    if (unsent.end.length > 2 * EDGE) this.skipMiddle()
    if (!this.writing) void this.keepWriting()
  }

  /** What is left goes out before anything that the turn sends afterwards. */
  end(status: 'SUCCEEDED' | 'FAILED'): void {
    if (this.length === 0) return
    this.write()
    void this.turn.step({ key: this.key, log: true, status })
  }

  private skipMiddle(): void {
    const { unsent } = this
    const skipped = boundary(unsent.end, Math.max(0, unsent.end.length - EDGE))
    unsent.skipped += skipped
    unsent.end = unsent.end.slice(skipped)
  }

  private async keepWriting(): Promise<void> {
    this.writing = true
    while (!this.turn.signal.aborted && this.write()) {
      // Not the step's own promise, which would hold the last lines back for as long as a pause lasts.
      await this.turn.flush().catch(() => {})
      const rest = Math.min(MOST_REST_MS, LEAST_REST_MS + this.length / CHARACTERS_PER_MS)
      await pause(rest, this.turn.signal).catch(() => {})
    }
    this.writing = false
  }

  /** Says whether there was anything to write. */
  private write(): boolean {
    this.skipMiddle()
    const { start, skipped, end } = this.unsent
    this.unsent = { start: '', skipped: 0, end: '' }
    const step = { key: this.key, title: this.title, log: true }
    if (start) void this.turn.step({ ...step, appendOutput: start })
    if (end) void this.turn.step({ ...step, skipOutput: skipped, appendOutput: end })
    return Boolean(start || end)
  }
}

/** That place, or the next if it is between the two halves of a character. */
function boundary(text: string, at: number): number {
  return at + Number(text.codePointAt(at - 1)! > 0xffff)
}
