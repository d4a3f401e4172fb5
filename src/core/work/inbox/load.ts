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
    // What this batch has made is not in the database yet.
    const threadBytes = thread ? thread.storedBytes + (tx.meter.byThread.get(thread.id) ?? 0) : 0
    if (ask && !ask.messageId)
      bytes += bytesIn(tx.consultations.peek(ask.id) ?? (await find('Consultation', { where: { id: ask.id } }))[0])
    else if (threadBytes <= SMALL_THREAD_BYTES) bytes += threadBytes
    else {
      const where = subjectId === threadId ? { threadId, sequence: 1 } : { id: ask?.messageId ?? subjectId }
      const [stored] = await find('Message', { where })
      const message = stored ?? tx.messages.peek(ask?.messageId ?? subjectId)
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
      this.priorBytes.set(
        stageId,
        bytesIn(...results.map(({ id, result }) => ({ result: result ?? this.tx.threads.peek(id)?.result }))),
      )
    }
    return this.priorBytes.get(stageId)!
  }
}
