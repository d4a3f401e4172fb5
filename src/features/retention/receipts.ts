import type { Reads } from '../../core/operations/call.js'
import type { Tx } from '../../store/tx.js'
import { chunks, windows } from './scan.js'

/** A client may retry for this long, however short retention is. */
const LEAST_MS = 24 * 3600 * 1000

export function receiptCutoff({ clock }: Reads, cutoff: Date): Date {
  return new Date(Math.min(cutoff.getTime(), clock.now() - LEAST_MS))
}

/** The old idempotency keys, some at a time. They are found by their ids, which start with their actor's. */
export async function* oldReceipts({ reader }: Reads, workspaceId: string, cutoff: Date): AsyncGenerator<string[]> {
  const createdAt = { lt: cutoff }
  for (const actor of await reader.actor.findMany({ where: { workspaceId }, select: { id: true } })) {
    const lt = successorOf(actor.id)
    for await (const id of windows(
      (q) => reader.receipt.findFirst({ ...q, where: { id: { ...q.where.id, lt } } }),
      actor.id,
    )) {
      const old = await reader.receipt.findMany({
        where: { id: { ...id, lt }, workspaceId, createdAt },
        select: { id: true },
      })
      yield* chunks(old.map((receipt) => receipt.id))
    }
  }
}

export async function pruneReceipts(tx: Tx, ids: string[], cutoff: Date): Promise<void> {
  // Another node may have pruned a key that has been used again since.
  const old = await tx.read((db) =>
    db.receipt.findMany({ where: { id: { in: ids }, createdAt: { lt: cutoff } }, select: { id: true } }),
  )
  tx.purge(
    'Receipt',
    'id',
    old.map(({ id }) => id),
  )
}

/** Sorts after all that starts with the id, also in a collation that ignores punctuation. */
function successorOf(id: string): string {
  const stem = id.replace(/z+$/, '')
  return stem.slice(0, -1) + (parseInt(stem.slice(-1), 36) + 1).toString(36)
}
