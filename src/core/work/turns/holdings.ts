// What workers hold, read together for those whose heartbeats arrive at once.
import DataLoader from 'dataloader'
import { byId } from '../../../base/ids.js'
import type { Find } from '../../../store/find.js'
import type { Attempt, InboxItem } from '../../../store/models.js'
import type { Call } from '../../operations/call.js'

const READ_TOGETHER = 32

export interface Holdings {
  holds: Attempt[]
  items: InboxItem[]
}

/** By node. Each reads, in three queries, what all the workers that ask in one turn hold. It gives nothing for one that has lapsed. */
const holdings = new WeakMap<Find, DataLoader<{ id: string; agentId: string }, Holdings | undefined>>()

export function readHoldings({ find, caller }: Call, id: string): Promise<Holdings | undefined> {
  let loader = holdings.get(find)
  if (!loader) {
    loader = new DataLoader(
      async (workers) => {
        const ids = { in: workers.map(({ id }) => id) }
        const actorId = { in: [...new Set(workers.map(({ agentId }) => agentId))] }
        const [holds, items] = await Promise.all([
          find('Attempt', { where: { workerId: ids } }),
          find('InboxItem', { where: { actorId, acknowledgedAt: null, queue: 'THREAD', workerId: ids } }),
        ])
        // Last, so that a worker which lapses meanwhile is not told that all is well.
        const live = new Set((await find('Worker', { where: { id: ids }, select: { id: true } })).map(({ id }) => id))
        holds.sort(byId)
        items.sort((a, b) => Number(a.position - b.position))
        const of = <T extends { workerId: string | null }>(rows: T[], id: string): T[] =>
          rows.filter(({ workerId }) => workerId === id)
        return workers.map(({ id }) => (live.has(id) ? { holds: of(holds, id), items: of(items, id) } : undefined))
      },
      { cache: false, maxBatchSize: READ_TOGETHER },
    )
    holdings.set(find, loader)
  }
  return loader.load({ id, agentId: caller.id })
}
