/** A random idempotency key. Browsers offer `randomUUID` only on secure pages. */
export function newKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36).padStart(7, '0')).join('')
}

export type KeyMaker = (input: object) => string

/**
 * Keys that come out the same when the same work runs again. A handler that is repeated after a crash thus finds
 * the questions and delegations that it made before, with their answers, and does not make them twice.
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

/** Two 32-bit multiplicative hashes. Inputs that collide still get different keys, by their count. */
export function digestOf(text: string): string {
  let [first, second] = [0x811c9dc5, text.length]
  for (let i = 0; i < text.length; i++) {
    first = Math.imul(first ^ text.charCodeAt(i), 0x01000193)
    second = Math.imul(second + text.charCodeAt(i), 0x9e3779b1) ^ (second >>> 15)
  }
  return `${(first >>> 0).toString(36)}-${(second >>> 0).toString(36)}`
}
