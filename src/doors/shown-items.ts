import type { ServerResponse } from 'node:http'
import { asRefusal } from '../core/operations/refusals.js'
import type { ApiCall } from '../services/services.js'
import type { Message } from '../store/models.js'
import { acknowledgeShown, type Shown } from './acknowledge.js'

type Note = [threadId: string, shown: Shown]

/** Keeps track of what one response tells a caller that has no inbox, and acknowledges it once it has gone out. */
export class ShownItems {
  private readonly noted: Note[] = []
  private readonly due = new Map<string, Shown & { messageIds: string[] }>()
  private acknowledging = Promise.resolve()

  constructor(private readonly call: ApiCall) {}

  note(threadId: string, shown: Shown): void {
    this.noted.push([threadId, shown])
  }

  noteMessage({ id, threadId, type, fromId }: Message): void {
    if ((type === 'ANSWER' || type === 'CHAT') && fromId !== this.call.caller.id)
      this.note(threadId, { messageIds: [id] })
  }

  /** All that is noted has been written. A stream need not wait for this: what comes meanwhile shares the next write. */
  confirm(): Promise<void> {
    if (this.noted.length === 0) return this.acknowledging
    for (const [threadId, { messageIds = [], ...flags }] of this.noted.splice(0)) {
      const due = this.due.get(threadId) ?? { messageIds: [] }
      due.messageIds.push(...messageIds)
      this.due.set(threadId, { ...due, ...flags })
    }
    return (this.acknowledging = this.acknowledging.then(() => this.acknowledge()))
  }

  /** Resolves when all that was confirmed is acknowledged. */
  get settled(): Promise<void> {
    return this.acknowledging
  }

  /** Ends a response with its last chunk, which confirms it unless the client has gone. */
  async end(res: ServerResponse, chunk: string): Promise<void> {
    if (this.noted.length === 0) return void res.end(chunk)
    const written = await new Promise<boolean>((resolve) => {
      res.once('close', () => resolve(false)).write(chunk, (error) => resolve(!error))
      if (res.destroyed) resolve(false)
    })
    if (written) await this.confirm()
    res.end()
  }

  private async acknowledge(): Promise<void> {
    const due = [...this.due]
    this.due.clear()
    try {
      for (const [threadId, shown] of due) await acknowledgeShown(this.call, threadId, shown)
    } catch (error) {
      // The read has succeeded, and must do so on a full disk too. The next one acknowledges what this could not.
      asRefusal(error, this.call.log)
    }
  }
}
