import { useSyncExternalStore } from 'react'

/** A value that components can watch. */
export class Watched<T> {
  private readonly listeners = new Set<() => void>()

  constructor(protected value: T) {}

  get = (): T => this.value

  set(value: T): void {
    this.value = value
    for (const listener of this.listeners) listener()
  }

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }
}

/** Storage can be switched off or full. The page then works on, and forgets when it closes. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

/** One that this browser keeps, and shares between its tabs. */
export class Stored<T> extends Watched<T> {
  constructor(
    private readonly key: string,
    fallback: T,
  ) {
    const read = (): T => attempt(() => JSON.parse(localStorage.getItem(key) ?? '') as T) ?? fallback
    super(read())
    addEventListener('storage', (event) => {
      if ((event.key ?? key) === key) super.set(read())
    })
  }

  override set(value: T): void {
    attempt(() => localStorage.setItem(this.key, JSON.stringify(value)))
    super.set(value)
  }
}

export function useWatched<T>(watched: Pick<Watched<T>, 'subscribe' | 'get'>): T {
  return useSyncExternalStore(watched.subscribe, watched.get)
}
