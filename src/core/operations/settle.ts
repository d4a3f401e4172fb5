import type { InboxItem } from '../../store/models.js'
import { Tx } from '../../store/tx.js'

/** Takes items out of their inboxes, along with any report to people that they were undeliverable. */
export async function settle(tx: Tx, items: InboxItem[]): Promise<void> {
  for (const item of items) {
    tx.items.update(item, { acknowledgedAt: tx.now, dueAt: null })
    if (item.undeliverableAt) await settle(tx, await tx.openItemsAbout.get(item.id))
  }
}

/** Puts an item back into its inbox, for anybody to take. */
export async function reopen(tx: Tx, item: InboxItem): Promise<void> {
  await settle(tx, [item])
  tx.items.update(item, { acknowledgedAt: null, undeliverableAt: null })
}
