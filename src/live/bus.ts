/** A piece of a reply that is still being written. Drafts are never stored. */
export interface Draft {
  threadId: string
  fromId: string
  delta: string
  offset: number | null
}

export type Signal =
  /** The workspace's log has grown. */
  | { kind: 'log'; workspaceId: string }
  /** A token was revoked, or a role changed. */
  | { kind: 'access' }
  /** These agents, workers and attempts have news. */
  | { kind: 'wake'; ids: string[] }
  /** A webhook was changed, or its lease given up. */
  | { kind: 'webhooks' }
  /** An agent has just called or holds a stream. */
  | { kind: 'presence'; actorIds: string[]; at: number }
  | { kind: 'draft'; draft: Draft }
  /** Signals may have been missed: look at everything again. */
  | { kind: 'resync' }

/** Tells nodes to look at the database. A signal may be lost, so nothing but speed and drafts depends on one. */
export interface Bus {
  /** Reaches this node's listeners at once, and other nodes if it can. Never throws. */
  publish(signal: Signal): void
  /** Returns the way to stop listening. */
  listen(listener: (signal: Signal) => void): () => void
  /** Whether signals are reaching other nodes. */
  readonly connected: boolean
  close(): Promise<void>
}

/** The bus of a single node. */
export class MemoryBus implements Bus {
  private readonly listeners = new Set<(signal: Signal) => void>()

  get connected(): boolean {
    return false
  }

  publish(signal: Signal): void {
    this.deliver(signal)
  }

  listen(listener: (signal: Signal) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  async close(): Promise<void> {
    this.listeners.clear()
  }

  protected deliver(signal: Signal): void {
    for (const listener of this.listeners) listener(signal)
  }
}
