/** Tells an operation's waits and streams that their client has gone. Far cheaper than an AbortSignal for each request. */
export class Departure {
  gone = false
  private listeners: Set<() => void> | undefined

  readonly onGone = (listener: () => void): (() => void) => {
    if (this.gone) listener()
    else (this.listeners ??= new Set()).add(listener)
    return () => this.listeners?.delete(listener)
  }

  readonly leave = (): void => {
    this.gone = true
    for (const listener of this.listeners ?? []) listener()
  }
}
