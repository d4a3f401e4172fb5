import { createClient, type Client, type Sink } from 'graphql-ws/client'
import { optional, unlessAborted } from '../base/signals.js'

/** Half of what a server allows a socket unless told. */
const SUBSCRIPTIONS_A_SOCKET = 500
const PING_MS = 10_000
const ANSWER_TIMEOUT_MS = 10_000
/** Long enough for one wait to hand the socket to the next, and short enough not to keep a finished program alive. */
const LINGER_MS = 200
/** How long HTTP is used once sockets have turned out not to get through. */
const BLOCKED_MS = 300_000

export interface Operation {
  query: string
  variables: Record<string, unknown>
  /** Takes the place of the socket's own token. */
  extensions?: { authorization: string }
}

export interface Result {
  data?: unknown
  errors?: unknown
}

type Results = Sink<Result>

interface Peer {
  url: string
  authorization: string
  onConnected(): void
}

/** Spreads subscriptions over as few WebSockets as will hold them. One that breaks fails its subscriptions. */
export class Sockets {
  private readonly open = new Set<Socket>()
  private implementation: typeof WebSocket | undefined

  /** How many sockets in a row have failed to connect. After one that did, it starts below zero. */
  private failures = 0
  private blockedUntil = 0

  constructor(private readonly peer: Peer) {}

  /** Whether sockets keep failing to connect. The server may be away, or a proxy may drop Upgrade. */
  get failing(): boolean {
    return this.failures > 0
  }

  get blocked(): boolean {
    return performance.now() < this.blockedUntil
  }

  /** For when HTTP gets through and sockets do not. */
  block(): void {
    this.blockedUntil = performance.now() + BLOCKED_MS
  }

  /** Resolves to the way to unsubscribe, which must be called once however the subscription ends. */
  async subscribe(operation: Operation | undefined, sink: Results): Promise<() => void> {
    // Node 20 has no WebSocket of its own.
    this.implementation ??= globalThis.WebSocket ?? (await import('ws')).default
    const socket =
      [...this.open].find(({ sinks }) => sinks.size < SUBSCRIPTIONS_A_SOCKET) ??
      new Socket(this.peer, this.implementation, (failed) => {
        this.open.delete(socket)
        if (socket.connected) this.failures = -2
        else if (failed) this.failures++
      })
    this.open.add(socket)
    return socket.subscribe(operation, sink)
  }

  /** Has a socket open, for requests to use, until the result is called. */
  async keepOpen(): Promise<() => void> {
    return this.failing ? () => {} : this.subscribe(undefined, { next() {}, error() {}, complete() {} })
  }

  /** Runs a query or mutation on a socket that is connected already and has room, if there is one. */
  request(operation: Operation, signal: AbortSignal): Promise<Result> | undefined {
    const socket = [...this.open].find(({ connected, sinks }) => connected && sinks.size < SUBSCRIPTIONS_A_SOCKET)
    if (!socket) return undefined
    let leave: () => void
    const answered = new Promise<Result>((resolve, reject) => {
      let result: Result = {}
      leave = socket.subscribe(operation, {
        next: (only) => (result = only),
        complete: () => resolve(result),
        error: (error) => (Array.isArray(error) ? resolve({ errors: error }) : reject(error as Error)),
      })
    })
    return unlessAborted(answered, signal).finally(() => leave())
  }
}

/** Connects once. graphql-ws's own reconnecting would repeat results that have arrived and not been read. */
class Socket {
  readonly sinks = new Set<Results>()
  connected = false
  private readonly client: Client
  private wire: (WebSocket & { terminate?(): void }) | undefined
  private ended = false
  /** Set while an answer from the server is awaited. */
  private overdue: ReturnType<typeof setTimeout> | undefined
  private lingering: ReturnType<typeof setTimeout> | undefined

  constructor(
    { url, authorization, onConnected }: Peer,
    implementation: typeof WebSocket,
    private readonly onEnded: (failed: boolean) => void,
  ) {
    const keep = (wire: WebSocket): unknown => (this.wire = wire)
    this.expectAnswer(true)
    this.client = createClient({
      url,
      // graphql-ws shows a socket only once it has opened, and one that never does has to be ended too.
      webSocketImpl: class extends implementation {
        constructor(address: string, protocol: string) {
          super(address, protocol)
          keep(this)
        }
      },
      connectionParams: { authorization },
      lazy: false,
      onNonLazyError: (error) => this.end(error),
      retryAttempts: 0,
      keepAlive: PING_MS,
      on: {
        connected: () => {
          this.connected = true
          this.expectAnswer(false)
          onConnected()
        },
        ping: (received) => void (received || this.expectAnswer(true)),
        pong: (received) => void (received && this.expectAnswer(false)),
        // A pong can be held up behind results. It is still awaited, since no other ping is sent until it comes.
        message: () => this.expectAnswer(this.overdue !== undefined),
        closed: (event) => this.end(event),
        error: (error) => this.end(error),
      },
    })
  }

  subscribe(operation: Operation | undefined, sink: Results): () => void {
    clearTimeout(this.lingering)
    this.sinks.add(sink)
    const unsubscribe = operation && this.client.subscribe(operation, sink)
    return () => {
      this.sinks.delete(sink)
      unsubscribe?.()
      if (this.sinks.size === 0 && !this.ended) this.lingering = setTimeout(() => this.end(undefined), LINGER_MS)
    }
  }

  private expectAnswer(expected: boolean): void {
    clearTimeout(this.overdue)
    this.overdue =
      expected && !this.ended
        ? setTimeout(() => this.end(new Error('no answer in time')), ANSWER_TIMEOUT_MS)
        : undefined
  }

  private end(error: unknown): void {
    if (this.ended) return
    this.ended = true
    clearTimeout(this.overdue)
    clearTimeout(this.lingering)
    this.onEnded(error !== undefined)
    for (const sink of [...this.sinks]) sink.error(error)
    void optional(Promise.resolve(this.client?.dispose()))
    this.wire?.close()
    // A peer that has gone silent would never finish the closing handshake.
    this.wire?.terminate?.()
  }
}
