import { hash as digest } from 'node:crypto'
import DataLoader from 'dataloader'
import { LRUCache } from 'lru-cache'
import { repeat } from '../../base/clock.js'
import { Refusal, shuttingDown } from '../../base/errors.js'
import { Presence } from '../../live/presence.js'
import { MAX_KEYS } from '../../store/rows.js'
import type { Needs } from '../operations/call.js'
import { badToken, isLive, type Caller } from '../operations/caller.js'
import { RateLimiter } from './rate-limiter.js'

/** How long a token is trusted for reading without the bus or the database confirming it. */
const TRUST_MS = 2000

export function hashToken(secret: string): string {
  return digest('sha256', secret, 'base64url')
}

/** Authenticates callers, and ends the streams and waits of a token that stops being good. */
export class Gate {
  private readonly trusted = new LRUCache<string, { caller: Promise<Caller>; until: number }>({ max: 20_000 })
  private readonly watched = new Map<string, Set<(reason: Refusal) => void>>()
  private readonly callers = new DataLoader<string, Caller>((hashes) => this.identify(hashes), {
    cache: false,
    maxBatchSize: MAX_KEYS,
  })
  private readonly limiter: RateLimiter
  private readonly stopChecking: () => Promise<void>
  private closed = false

  constructor(
    private readonly needs: Needs<'reader' | 'find' | 'bus' | 'clock' | 'limits' | 'log'>,
    private readonly presence: Presence,
  ) {
    const failed = (err: unknown): void => needs.log.debug({ err }, 'checking tokens failed')
    this.limiter = new RateLimiter(needs.clock, needs.limits.maxOperationsPerSecond)
    this.stopChecking = repeat(needs.clock, TRUST_MS, () => this.checkWatched(), failed)
    needs.bus.listen((signal) => {
      if (signal.kind !== 'access' && signal.kind !== 'resync') return
      this.trusted.clear()
      this.checkWatched().catch(failed)
    })
  }

  /** How many subscriptions and waits are open. */
  get subscribers(): number {
    let count = 0
    for (const set of this.watched.values()) count += set.size
    return count
  }

  /** Every door calls this once for each operation, with the value of its Authorization header. */
  async admit(authorization: unknown): Promise<Caller> {
    const secret = typeof authorization === 'string' ? authorization.replace(/^\s*bearer(\s+|$)/i, '').trim() : ''
    if (secret === '') {
      throw new Refusal(
        'UNAUTHENTICATED',
        'Send a token as "Authorization: Bearer <token>", or on a WebSocket as connectionParams.authorization.',
      )
    }
    const hash = hashToken(secret)
    const now = this.needs.clock.now()
    let entry = this.trusted.get(hash)
    if (!entry || entry.until <= now) {
      // All run out together, so that a crowd of callers shares the queries that renew them.
      entry = { caller: this.callers.load(hash), until: now - (now % TRUST_MS) + TRUST_MS }
      this.trusted.set(hash, entry)
      entry.caller.catch(() => this.trusted.delete(hash))
    }
    const caller = await entry.caller
    if (!isLive({ revokedAt: null, expiresAt: caller.expiresAt }, now)) throw badToken()
    this.limiter.take(caller.id)
    if (caller.kind === 'AGENT') this.presence.touch(caller.workspaceId, caller.id)
    return caller
  }

  requireOpen(): void {
    if (this.closed) throw shuttingDown()
  }

  /** Calls `end` if the token stops being good or the node closes. Returns the way to stop watching. */
  watchToken(caller: Caller, end: (reason: Refusal) => void): () => void {
    this.requireOpen()
    const set = this.watched.get(caller.tokenId) ?? new Set()
    this.watched.set(caller.tokenId, set.add(end))
    return () => {
      if (set.delete(end) && set.size === 0) this.watched.delete(caller.tokenId)
    }
  }

  async close(): Promise<void> {
    this.closed = true
    for (const tokenId of [...this.watched.keys()]) this.endStreams(tokenId, shuttingDown())
    await this.stopChecking()
  }

  private async identify(hashes: readonly string[]): Promise<(Caller | Refusal)[]> {
    const { find, clock } = this.needs
    const tokens = await find('Token', { where: { hash: { in: [...hashes] } } })
    const live = tokens.filter((token) => isLive(token, clock.now()))
    if (live.length === 0) return hashes.map(badToken)
    const [actors, workspaces] = await Promise.all([
      find('Actor', {
        where: { id: { in: live.map(({ actorId }) => actorId) } },
        select: { id: true, name: true, kind: true, role: true },
      }),
      find('Workspace', {
        where: { id: { in: [...new Set(live.map(({ workspaceId }) => workspaceId))] } },
        select: { id: true, name: true },
      }),
    ])
    return hashes.map((hash) => {
      const token = live.find((one) => one.hash === hash)
      const actor = actors.find(({ id }) => id === token?.actorId)
      const workspace = workspaces.find(({ id }) => id === token?.workspaceId)
      if (!token || !actor || !workspace) return badToken()
      const { id: tokenId, expiresAt } = token
      return { workspaceId: workspace.id, workspaceName: workspace.name, tokenId, expiresAt, ...actor }
    })
  }

  private async checkWatched(): Promise<void> {
    const ids = [...this.watched.keys()]
    for (let start = 0; start < ids.length; start += MAX_KEYS) {
      const tokens = await this.needs.reader.token.findMany({
        where: {
          id: { in: ids.slice(start, start + MAX_KEYS) },
          OR: [{ revokedAt: { not: null } }, { expiresAt: { lte: new Date(this.needs.clock.now()) } }],
        },
        select: { id: true },
      })
      for (const { id } of tokens) this.endStreams(id, badToken())
    }
  }

  private endStreams(tokenId: string, reason: Refusal): void {
    for (const end of [...(this.watched.get(tokenId) ?? [])]) end(reason)
  }
}
