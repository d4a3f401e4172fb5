import type { Connection } from '../connection/connection.js'
import { ignoring } from '../base/errors.js'
import { AcknowledgeDocument } from '../generated/operations.js'

const BATCH = 100

/** Knows which inbox items are in hand, and acknowledges them in batches. */
export class Receipts {
  private readonly inHand = new Set<string>()
  private readonly due = new Set<string>()
  private sending: Promise<void> | undefined

  constructor(
    private readonly connection: Connection,
    private readonly signal: AbortSignal,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** False for an item that is in hand already. */
  take(id: string): boolean {
    return !this.inHand.has(id) && Boolean(this.inHand.add(id))
  }

  /** Leaves an item in the inbox. */
  leave(id: string): void {
    this.inHand.delete(id)
  }

  acknowledge(id: string): void {
    if (!this.inHand.has(id)) return
    this.due.add(id)
    this.sending ??= this.send()
  }

  async flush(): Promise<void> {
    await this.sending
  }

  private async send(): Promise<void> {
    while (this.due.size > 0) {
      const ids = [...this.due].slice(0, BATCH)
      await this.connection
        .request(AcknowledgeDocument, { input: { ids } }, { signal: this.signal })
        // An item from before a restore. Those sent with it come again, and are acknowledged then.
        .catch(ignoring('NOT_FOUND'))
        .catch(this.onError)
      for (const id of ids) for (const set of [this.due, this.inHand]) set.delete(id)
    }
    this.sending = undefined
  }
}
