import { Redis, ReplyError } from 'ioredis'
import { randomMark } from '../base/ids.js'
import type { Log } from '../base/log.js'
import { tlsProblem } from '../protocol/certificates.js'
import { MemoryBus, type Signal } from './bus.js'

const PROBE_MS = 1000
const CONNECT_MS = 2000
const MEANWHILE = 'events arrive by polling, and drafts stay on their node'

/** The bus of several nodes. Without Redis it goes on as this node's own, and reconnects by itself. */
export class RedisBus extends MemoryBus {
  private readonly node = randomMark()
  private readonly channel: string
  private readonly publisher: Redis
  private readonly subscriber: Redis
  private readonly prober: NodeJS.Timeout
  private subscribed = false
  private mayPublish = true
  /** What has been logged since Redis last worked. */
  private readonly complaints = new Set<string>()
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
    this.prober = setInterval(() => this.probe(), PROBE_MS)
  }

  override get connected(): boolean {
    return this.subscribed && this.mayPublish && this.publisher.status === 'ready'
  }

  override publish(signal: Signal): void {
    this.deliver(signal)
    this.send(signal)
  }

  override async close(): Promise<void> {
    clearInterval(this.prober)
    this.publisher.disconnect()
    this.subscriber.disconnect()
    await super.close()
  }

  /** Also tries again what Redis has refused, since its rules can change while the connection stays open. */
  private probe(): void {
    for (const client of [this.publisher, this.subscriber]) client.ping().catch(() => {})
    if (!this.subscribed && this.subscriber.status === 'ready') void this.subscribe()
    if (!this.mayPublish) this.send({ kind: 'resync' })
  }

  private send(signal: Signal): void {
    this.publisher.publish(this.channel, JSON.stringify([this.node, signal])).then(
      () => {
        this.mayPublish = true
        this.found()
      },
      (error: unknown) => {
        if (!(error instanceof ReplyError)) return
        this.mayPublish = false
        this.lost(error)
      },
    )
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
    if (this.complaints.size === 0 || !this.connected) return
    this.log.info('Redis is back')
    this.complaints.clear()
  }

  /** A connection that closes after a refusal is no news. */
  private lost(error?: unknown): void {
    const refusal = this.refusalIn(error)
    const complaint = refusal ? `${refusal}. Until then, ${MEANWHILE}` : `Redis is unreachable: ${MEANWHILE}`
    if (refusal ? this.complaints.has(complaint) : this.complaints.size > 0) return
    this.complaints.add(complaint)
    // The error of a refused command holds its arguments, which may be a password or a draft.
    this.log.warn(error && !refusal ? { err: error } : {}, complaint)
  }

  private refusalIn(error: unknown): string | undefined {
    const tls = tlsProblem(error)
    if (tls) return `Redis cannot be used: ${tls}`
    if (!(error instanceof ReplyError)) return undefined
    const { message } = error as Error
    // Redis refuses a rule for one channel to a user who has them all.
    const rules = message.includes('channel') ? `&${this.channel}` : '+subscribe +publish +ping'
    const advice = message.startsWith('NOPERM')
      ? `allow its user ${rules}`
      : 'check REDIS_URL, with its user and password'
    return `Redis refused this node (${message}), so ${advice}`
  }
}
