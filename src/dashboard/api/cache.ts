// The database is the truth, and an event only says "look": what is on screen is read again, at a bounded rate.
import { QueryClient, type Query } from '@tanstack/react-query'
import type { EventKind } from '../generated/operations'

/** Which events outdate a query. */
export type Triggers = readonly EventKind[] | 'any'

declare module '@tanstack/react-query' {
  interface Register {
    queryMeta: { on?: Triggers }
  }
}

export const cache = new QueryClient({
  defaultOptions: {
    // A server on this machine is reachable when the browser thinks that it is offline.
    queries: { networkMode: 'always', retry: false, gcTime: 60_000 },
    mutations: { networkMode: 'always' },
  },
})

const MIN_PAUSE_MS = 250
/** A query rests this many times as long as it took, so a flood of events cannot keep the page or the server busy. */
const REST = 4
const MAX_PAUSE_MS = 3000

const paces = new WeakMap<Query, { outdated: boolean; running: boolean; notBefore: number }>()

async function refresh(query: Query): Promise<void> {
  const pace = paces.get(query) ?? { outdated: false, running: false, notBefore: 0 }
  paces.set(query, pace)
  pace.outdated = true
  if (pace.running) return
  pace.running = true
  const read = (): Promise<void> =>
    cache.refetchQueries({ predicate: (one) => one === query }, { cancelRefetch: false })
  while (pace.outdated && query.isActive()) {
    const pause = pace.notBefore - performance.now()
    if (pause > 0) await new Promise((resolve) => setTimeout(resolve, pause))
    // A read that is under way may have begun before the change.
    if (query.state.fetchStatus !== 'idle') await read()
    pace.outdated = false
    const started = performance.now()
    await read()
    const now = performance.now()
    pace.notBefore = now + Math.min(MAX_PAUSE_MS, Math.max(MIN_PAUSE_MS, REST * (now - started)))
  }
  pace.running = false
}

/** A query that is not on screen is read again when it next is. */
export function refreshWhere(matches: (query: Query) => boolean): void {
  for (const query of cache.getQueryCache().findAll({ type: 'active', predicate: matches })) void refresh(query)
}

export function refreshFor(kind: EventKind): void {
  refreshWhere(({ meta }) => meta?.on === 'any' || (meta?.on?.includes(kind) ?? false))
}

/** After the person's own write, whose effect should show at once. */
export function refreshNow(): Promise<void> {
  return cache.invalidateQueries({ predicate: ({ meta }) => meta !== undefined })
}
