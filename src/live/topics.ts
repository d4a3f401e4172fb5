/** Listeners by key, so that a happening costs only as much as those who care about it. */
export class Topics<T> {
  private readonly listeners = new Map<string, Set<(value: T) => void>>()
  /** How many calls of `listen` have not been undone. */
  size = 0

  /** Returns the way to stop listening, which may be called more than once. */
  listen(topics: readonly string[], listener: (value: T) => void): () => void {
    for (const topic of topics) this.listeners.set(topic, (this.listeners.get(topic) ?? new Set()).add(listener))
    this.size++
    let listening = true
    return () => {
      if (!listening) return
      listening = false
      this.size--
      for (const topic of topics) {
        const set = this.listeners.get(topic)
        if (set?.delete(listener) && set.size === 0) this.listeners.delete(topic)
      }
    }
  }

  /** Each listener hears the value once, however many of the topics it has. */
  emit(topics: readonly string[], value: T): void {
    const sets = topics.map((topic) => this.listeners.get(topic)).filter((set) => set !== undefined)
    if (sets.length === 0) return
    // A copy, since listeners may come and go as they hear it.
    for (const listener of sets.length === 1 ? [...sets[0]!] : new Set(sets.flatMap((set) => [...set]))) listener(value)
  }
}
