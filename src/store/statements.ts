import { LRUCache } from 'lru-cache'

const CACHED_CHARACTERS = 500_000

/** Remembers what was made of each SQL text. A prepared statement grows with its text, so that is what is weighed. */
export function cacheBySql<Value extends object>(make: (sql: string) => Value): LRUCache<string, Value> {
  return new LRUCache({
    max: 500,
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (_, sql) => sql.length,
    memoMethod: make,
  })
}
