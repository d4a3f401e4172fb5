import { Redis } from 'ioredis'
import { randomMark } from '../base/ids.js'
import type { Log } from '../base/log.js'
import { MemoryBus, type Signal } from './bus.js'

const PROBE_MS = 1000
const CONNECT_MS = 2000

/** The bus of several nodes. Without Redis it goes on as this node's own, and reconnects by itself. */
export class RedisBus extends MemoryBus {
  private readonly node = randomMark()
  private readonly channel: string
  private readonly publisher: Redis
  private readonly subscriber: Redis
  private readonly prober: NodeJS.Timeout
  private subscribed = false
  private complained = false
  /** Resolves after the first attempt to connect, however it ends. */
  readonly started: Promise<void>

  /** Channels ignore Redis's database number, so the deployment's id keeps neighbours apart. */
  constructor(
    url: string,
    deploymentId: string,
    private readonly log: Log,
  ) {
    super()
    this.channel = `parley:${deploymentId}`
    const connect = (): Redis =>
      new Redis(url, {
        enableOfflineQueue: false,
        autoResubscribe: false,
        autoResendUnfulfilledCommands: false,
        maxRetriesPerRequest: 0,
        connectTimeout: CONNECT_MS,
        // Drops a connection that leaves a command unanswered. The probes see to it that there is always one.
        socketTimeout: CONNECT_MS,
        disconnectTimeout: 200,
        retryStrategy: (times) => Math.min(times * 100, 1000),
      })
        .on('error', (error) => this.lost(error))
        // A connection that the other end closes raises no error.
        .on('reconnecting', () => this.lost())
    this.publisher = connect()
    this.subscriber = connect()
    this.publisher.on('ready', () => this.found())
    this.subscriber.on('close', () => (this.subscribed = false))
    this.subscriber.on('message', (_channel, text) => this.receive(text))
    this.started = Promise.all([
      new Promise<void>((resolve) =>
        this.subscriber.once('close', resolve).on('ready', () => void this.subscribe().then(resolve)),
      ),
      new Promise<void>((resolve) => this.publisher.once('close', resolve).once('ready', resolve)),
    ]).then(() => {})
    this.prober = setInterval(() => {
      for (const client of [this.publisher, this.subscriber]) client.ping().catch(() => {})
    }, PROBE_MS)
  }

  override get connected(): boolean {
    return this.subscribed && this.publisher.status === 'ready'
  }

  override publish(signal: Signal): void {
    this.deliver(signal)
    this.publisher.publish(this.channel, JSON.stringify([this.node, signal])).catch(() => {})
  }

  override async close(): Promise<void> {
    clearInterval(this.prober)
    this.publisher.disconnect()
    this.subscriber.disconnect()
    await super.close()
  }

  /** `ready` comes before the subscription, so catching up waits for that. */
  private async subscribe(): Promise<void> {
    try {
      await this.subscriber.subscribe(this.channel)
    } catch (error) {
      return this.lost(error)
    }
    this.subscribed = true
    this.found()
    this.deliver({ kind: 'resync' })
  }

  private receive(text: string): void {
    try {
      const [node, signal] = JSON.parse(text) as [string, Signal]
      if (node !== this.node) this.deliver(signal)
    } catch (error) {
      this.log.warn({ err: error }, 'ignored an unreadable message from Redis')
    }
  }

  private found(): void {
    if (!this.complained || !this.connected) return
    this.log.info('Redis is back')
    this.complained = false
  }

  private lost(error?: unknown): void {
    if (!this.complained)
      this.log.warn(
        error ? { err: error } : {},
        'Redis is unreachable: events arrive by polling, and drafts stay on their node',
      )
    this.complained = true
  }
}
