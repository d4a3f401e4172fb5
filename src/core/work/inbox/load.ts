import type { InboxItem, Thread } from '../../../store/models.js'
import { bytesIn, lean } from '../../../store/texts.js'
import type { Tx } from '../../../store/tx.js'
import { prefixOf } from '../../../base/ids.js'

/** A thread this small counts whole, which spares a query. */
const SMALL_THREAD_BYTES = 8 * 1024

/** Weighs what a claim takes. All that it leases must be in its answer, so it stops taking where a page would end. */
export class Load {
  private readonly priorBytes = new Map<string, number>()

  constructor(
    private readonly tx: Tx,
    private room: number,
  ) {}

  get full(): boolean {
    return this.room <= 0
  }

  async add({ threadId, subjectId }: Pick<InboxItem, 'threadId' | 'subjectId'>): Promise<void> {
    const { tx } = this
    const find = lean(tx.find)
    const thread = threadId ? await tx.threads.get(threadId) : undefined
    const ask = prefixOf(subjectId) === 'ask' ? await tx.asks.get(subjectId) : undefined
    let bytes = bytesIn(thread, ask) + (await this.handedTo(thread))
    if (ask && !ask.messageId) bytes += bytesIn(...(await find('Consultation', { where: { id: ask.id } })))
    else if (thread && thread.storedBytes <= SMALL_THREAD_BYTES) bytes += thread.storedBytes
    else if (thread) {
      const where = subjectId === thread.id ? { threadId: thread.id, sequence: 1 } : { id: ask?.messageId ?? subjectId }
      const [message] = await find('Message', { where })
      bytes += bytesIn(message, message?.askId && !ask ? await tx.asks.get(message.askId) : undefined)
    }
    this.room -= bytes
  }

  /** The size of the results of the stage before the thread's. */
  private async handedTo(thread: Thread | undefined): Promise<number> {
    const stageId = thread?.stageId && (await this.tx.stages.get(thread.stageId))?.followsStageId
    if (!stageId) return 0
    if (!this.priorBytes.has(stageId)) {
      const results = await lean(this.tx.find)('Thread', { where: { stageId }, select: { id: true, result: true } })
      this.priorBytes.set(stageId, bytesIn(...results))
    }
    return this.priorBytes.get(stageId)!
  }
}
