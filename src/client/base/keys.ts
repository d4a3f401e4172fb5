import { digestOf } from '../../protocol/digest.js'

const RANDOM_PARTS = 4
const pool = new Uint32Array(64 * RANDOM_PARTS)
let used = pool.length

/**
 * A random idempotency key. It starts with the time, so that the server stores it beside the last one and not on a page
 * of its own. Browsers offer `randomUUID` only on secure pages.
 */
export function newKey(): string {
  if (used === pool.length) {
    crypto.getRandomValues(pool)
    used = 0
  }
  let key = `${Date.now().toString(36)}-`
  for (let i = 0; i < RANDOM_PARTS; i++) key += pool[used++]!.toString(36).padStart(7, '0')
  return key
}

export type KeyMaker = (input: object) => string

/**
 * Keys that come out the same when the same work runs again. A parent's handler that is called for the same question
 * again thus finds what it asked and delegated before, and does not make it twice.
 */
export function repeatableKeys(seed: string): KeyMaker {
  const uses = new Map<string, number>()
  return (input) => {
    const digest = digestOf(JSON.stringify(input))
    const use = (uses.get(digest) ?? 0) + 1
    uses.set(digest, use)
    return `${seed}:${digest}:${use}`
  }
}
