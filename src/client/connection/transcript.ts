import type { Connection } from './connection.js'
import { found } from '../base/errors.js'
import { ReadTranscriptDocument } from '../generated/operations.js'
import type { Message, Thread } from '../base/types.js'

/** What a message takes in memory besides its text, roughly. */
const MESSAGE_BYTES = 600

/** A thread's messages, of which each `read` fetches only the new ones. */
export class Transcript {
  /** Roughly, in memory. */
  bytes = 0
  private readonly messages: Message[] = []
  private after: string | null | undefined

  constructor(
    private readonly connection: Connection,
    private readonly id: string,
  ) {}

  async read(signal?: AbortSignal): Promise<{ thread: Thread; messages: Message[] }> {
    const { connection, id } = this
    for (;;) {
      const read = await connection.request(ReadTranscriptDocument, { id, after: this.after }, { signal })
      const { messages: page, ...thread } = found(read.thread, 'thread', id)
      // Reads that overlap fetch the same page.
      for (const message of page.nodes.filter(({ sequence }) => sequence > this.messages.length)) {
        this.messages.push(message)
        this.bytes += MESSAGE_BYTES + 2 * (message.content.length + JSON.stringify(message.metadata ?? '').length)
      }
      this.after = page.pageInfo.endCursor ?? this.after
      if (!page.pageInfo.hasNextPage) return { thread, messages: [...this.messages] }
    }
  }
}
