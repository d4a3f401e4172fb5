/** Two 32-bit multiplicative hashes. Stored keys and source ids hold its results, so it must never change. */
export function digestOf(text: string): string {
  let [first, second] = [0x811c9dc5, text.length]
  for (let i = 0; i < text.length; i++) {
    first = Math.imul(first ^ text.charCodeAt(i), 0x01000193)
    second = Math.imul(second + text.charCodeAt(i), 0x9e3779b1) ^ (second >>> 15)
  }
  return `${(first >>> 0).toString(36)}-${(second >>> 0).toString(36)}`
}
