import { notFound, Refusal } from '../../../base/errors.js'
import type { InboxItem } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { checkList, type Maybe } from '../../input/checks.js'
import { operation } from '../../operations/operation.js'

/** Takes items out of their inboxes, along with any report to people that they were undeliverable. */
export async function settle(tx: Tx, items: InboxItem[]): Promise<void> {
  for (const item of items) {
    tx.items.update(item, { acknowledgedAt: tx.now, dueAt: null })
    if (item.undeliverableAt) await settle(tx, await tx.openItemsAbout.get(item.id))
  }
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
        const open = items.filter((item) => !item.acknowledgedAt)
        await settle(tx, open)
        return open.length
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
        const items = (await load(tx)).flat().filter((item) => item.actorId === me.id)
        await settle(tx, items)
        return items.length
      },
    }
  },
)
