// Acknowledging for callers that cannot, because their protocol has no inbox. The same agent may also run a host or
// workers, so an item that calls for work is never taken by a read, and one that a worker has claimed is never taken.
import { prefixOf } from '../base/ids.js'
import { View } from '../core/identity/view.js'
import { operation, type WriteCall } from '../core/operations/operation.js'
import { settle } from '../core/operations/settle.js'
import { openItemsIn } from '../core/work/attempts/holds.js'
import { isWithWorker } from '../core/work/attempts/queue.js'
import type { InboxItem } from '../store/models.js'

/** What a caller has been sent of one thread. */
export interface Shown {
  messageIds?: readonly string[]
  /** Only for a thread that has closed, and so gets no more. */
  everyMessage?: boolean
  /** How it ended. */
  ending?: boolean
}

export const isFree = (item: InboxItem): boolean => !item.acknowledgedAt && item.claimId === null && !isWithWorker(item)

const settleFree = operation<{ ids: string[]; threadId: string }, void>('acknowledgeShown', ({ ids, threadId }) => ({
  about: () => ({ thread: threadId }),
  async run(tx, me) {
    const meant = new Set(ids)
    const open = await openItemsIn(tx, threadId, me.id)
    await settle(
      tx,
      open.filter((item) => meant.has(item.id) && isFree(item)),
    )
  },
}))

/** Takes the news that the caller has been sent out of its inbox. It writes only if there is some. */
export async function acknowledgeShown(call: WriteCall, threadId: string, shown: Shown): Promise<void> {
  const { caller } = call
  const items = await call.reader.inboxItem.findMany({ where: { threadId, acknowledgedAt: null, actorId: caller.id } })
  if (items.length === 0) return
  const thread = await new View(call).find('thread', threadId)
  // Chat is a turn of work for anybody but a delegation's parent, for as long as the thread is active.
  const chatIsNews = shown.ending || (thread?.childId != null && thread.parentId === caller.id)
  const messageIds = new Set(shown.messageIds)
  const told = ({ reason, subjectId }: InboxItem): boolean | undefined => {
    if (reason === 'CLOSING' || reason === 'UNANSWERED') return shown.ending
    // The answer to a consultation is no message of the thread.
    const sent = shown.everyMessage ? prefixOf(subjectId) === 'msg' : messageIds.has(subjectId)
    return sent && (reason === 'ANSWER' || (reason === 'CHAT' && chatIsNews))
  }
  const ids = items.filter((item) => isFree(item) && told(item)).map(({ id }) => id)
  if (ids.length > 0) await settleFree(call, { ids, threadId })
}
