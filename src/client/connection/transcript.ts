import { found } from '../base/errors.js'
import type { Message } from '../base/types.js'
import { ReadTranscriptDocument } from '../generated/operations.js'
import type { Connection } from './connection.js'

/** What a message takes in memory besides its text, roughly. */
const MESSAGE_BYTES = 600

/** A thread's messages, of which each `read` fetches only the new ones. */
export class Transcript {
  /** Roughly, in memory. */
  bytes = 0
  private readonly messages: Message[] = []

  constructor(
    private readonly connection: Connection,
    private readonly id: string,
  ) {}

  /** Keeps a message if it is the next. Reads that overlap fetch the same ones. */
  add(message: Message): void {
    if (message.sequence !== this.messages.length + 1) return
    this.messages.push(message)
    this.bytes += MESSAGE_BYTES + 2 * (message.content.length + JSON.stringify(message.metadata ?? '').length)
  }

  async read(signal?: AbortSignal): Promise<Message[]> {
    const { connection, id } = this
    for (;;) {
      const after = this.messages.length > 0 ? String(this.messages.length) : undefined
      const read = await connection.request(ReadTranscriptDocument, { id, after }, { signal })
      const page = found(read.thread, 'thread', id).messages
      for (const message of page.nodes) this.add(message)
      if (!page.pageInfo.hasNextPage) return [...this.messages]
    }
  }
}
