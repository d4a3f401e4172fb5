const MAX_COUNT = 20_000
const MAX_SIZE = 32 * 1024 * 1024
/** Keeps the search for a line's partner short where a log gives every line the same id. */
const MAX_WITH_ONE_ID = 100

/** Lines that wait for their partners, in bounded memory. */
export class Waiting<Line extends { id: string; size: number }> {
  private readonly inOrder = new Set<Line>()
  private readonly byId = new Map<string, Line[]>()
  private crowded: Line[] = []
  private size = 0

  add(line: Line): void {
    const lines = [...this.withId(line.id), line]
    this.byId.set(line.id, lines)
    this.inOrder.add(line)
    this.size += line.size
    if (lines.length > MAX_WITH_ONE_ID) this.crowded = lines.slice(0, 1)
  }

  remove(line: Line): void {
    const others = this.withId(line.id).filter((one) => one !== line)
    if (others.length > 0) this.byId.set(line.id, others)
    else this.byId.delete(line.id)
    this.inOrder.delete(line)
    this.size -= line.size
  }

  withId(id: string): readonly Line[] {
    return this.byId.get(id) ?? []
  }

  all(): Iterable<Line> {
    return this.inOrder
  }

  /** Takes out the oldest if there are too many: a tenth at once, as finding a set's oldest is slow after removals. */
  overflow(): Line[] {
    const taken = this.crowded.splice(0)
    for (const line of taken) this.remove(line)
    if (this.inOrder.size <= MAX_COUNT && this.size <= MAX_SIZE) return taken
    for (const line of this.inOrder) {
      if (this.inOrder.size <= 0.9 * MAX_COUNT && this.size <= 0.9 * MAX_SIZE) break
      this.remove(line)
      taken.push(line)
    }
    return taken
  }
}
