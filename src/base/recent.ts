import { LRUCache } from 'lru-cache'

/** Keeps the `count` entries that were used last. It grows with them, where `max` would set all its room aside at once. */
export function recentEntries<Value extends object>(count: number): LRUCache<string, Value> {
  return new LRUCache({ maxSize: count, sizeCalculation: () => 1 })
}
