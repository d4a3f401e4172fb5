import { useCallback, useState, useSyncExternalStore } from 'react'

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
function attempt<T>(work: () => T): T | undefined {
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

export function useWatched<T>(watched: Watched<T>): T {
  return useSyncExternalStore(watched.subscribe, watched.get)
}

const UNSENT = 'parley.unsent.'

/** Unsent text, which outlasts leaving the view and reloading the tab. */
export function useUnsent(name: string): [string, (text: string) => void] {
  const key = UNSENT + name
  const [text, setText] = useState(() => attempt(() => sessionStorage.getItem(key)) ?? '')
  const keep = useCallback(
    (next: string) => {
      setText(next)
      attempt(() => (next ? sessionStorage.setItem(key, next) : sessionStorage.removeItem(key)))
    },
    [key],
  )
  return [text, keep]
}

/** Forgets one unsent text, or all of them. */
export function forgetUnsent(name?: string): void {
  attempt(() => (name ? sessionStorage.removeItem(UNSENT + name) : sessionStorage.clear()))
}
