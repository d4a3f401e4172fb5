import { notFound, Refusal } from '../../../base/errors.js'
import type { InboxItem } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { requireWithinTask } from '../../identity/lookup.js'
import { checkList, type Maybe } from '../../input/checks.js'
import { operation } from '../../operations/operation.js'
import { settle } from '../../operations/settle.js'
import { currentAttempt, isObjection, takeUpItem } from '../attempts/attempt.js'

/** Work that is sent back or put off belongs to the next attempt, so nothing that came before that can take it out of the queue. */
async function awaitsNextAttempt(tx: Tx, item: InboxItem): Promise<boolean> {
  const thread = await tx.threads.require(item.threadId!)
  if (thread.notBefore) return item.reason === 'DELEGATION' || isObjection(thread, item)
  if (thread.status !== 'ACTIVE' || !isObjection(thread, item)) return false
  return (await currentAttempt(tx, thread))?.handedIn ?? !!tx.acting
}

/** A child that acknowledges its task has taken it up. An attempt cannot take other work out of the queue. */
async function acknowledgeOwn(tx: Tx, named: InboxItem[]): Promise<number> {
  const staying = new Set<InboxItem>()
  for (const item of named.filter(({ queue }) => queue === 'THREAD')) {
    if (item.threadId !== tx.acting?.subjectId) await requireWithinTask(tx, null)
    if (await awaitsNextAttempt(tx, item)) staying.add(item)
    else await takeUpItem(tx, item)
  }
  const items = named.filter((item) => !staying.has(item))
  await settle(tx, items)
  // Another claim may have been waiting for the thread.
  for (const { claimId, queue, actorId } of items) if (claimId && queue === 'THREAD') tx.wake(actorId)
  return items.length
}

/** Resolves to how many items this acknowledged. Those that were already do not count, and are no error. */
export const acknowledge = operation<{ ids: readonly string[]; claim?: Maybe<string> }, number>(
  'acknowledge',
  (input, { limits }) => {
    const ids = [...new Set(checkList(limits, 'ids', input.ids))]
    const load = (tx: Tx): Promise<(InboxItem | undefined)[]> => Promise.all(ids.map((id) => tx.items.get(id)))
    return {
      prefetch: load,
      async run(tx, me) {
        const items = (await load(tx)).map((item, i) => {
          if (item?.actorId !== me.id) throw notFound('inbox item', ids[i] ?? '')
          return item
        })
        const taken =
          input.claim != null && items.find((item) => item.claimId !== input.claim && (item.dueAt ?? tx.now) > tx.now)
        if (taken)
          throw new Refusal(
            'CONFLICT',
            `Your claim has lapsed, and another worker holds ${taken.id}. Leave the item to that worker.`,
          )
        return acknowledgeOwn(
          tx,
          items.filter((item) => !item.acknowledgedAt),
        )
      },
    }
  },
)

/** For a caller that learnt of an outcome by waiting for it, and so has not seen its item's id. */
export const acknowledgeAbout = operation<{ ids: readonly string[] }, number>(
  'acknowledgeAbout',
  (input, { limits }) => {
    const ids = [...new Set(checkList(limits, 'ids', input.ids))]
    const load = (tx: Tx): Promise<InboxItem[][]> => Promise.all(ids.map((id) => tx.openItemsAbout.get(id)))
    return {
      prefetch: load,
      async run(tx, me) {
        return acknowledgeOwn(
          tx,
          (await load(tx)).flat().filter((item) => item.actorId === me.id),
        )
      },
    }
  },
)
