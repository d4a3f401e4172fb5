import { inexactNumbers, whyRefused } from '../../protocol/numbers.js'

/** The tool calls whose arguments hold a number that parsing changes. Only their text shows it, and the SDK hands on none. */
export class InexactCalls {
  private readonly problems = new Map<unknown, string>()

  /** Takes a message, or a batch of them, before the SDK does. */
  read(json: string): void {
    const found = new Map<number, string>()
    for (const { text, path } of inexactNumbers(json)) {
      const [position, start] = typeof path[0] === 'number' ? [path[0], 1] : [0, 0]
      if (path[start] === 'params' && path[start + 1] === 'arguments' && !found.has(position))
        found.set(position, whyRefused({ text, path: path.slice(start + 2) }))
    }
    if (found.size === 0) return
    try {
      const messages = [JSON.parse(json) as { id?: unknown }].flat()
      for (const [position, problem] of found) this.problems.set(messages[position]?.id, problem)
    } catch {
      // It is no call, and the SDK says so.
    }
  }

  /** Why the call with this id is refused, if it is. */
  take(id: unknown): string | undefined {
    const problem = this.problems.get(id)
    this.problems.delete(id)
    return problem
  }
}
