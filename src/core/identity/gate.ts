import DataLoader from 'dataloader'
import { repeat } from '../../base/clock.js'
import { Refusal, shuttingDown } from '../../base/errors.js'
import { prefixOf } from '../../base/ids.js'
import { recentEntries } from '../../base/recent.js'
import { Presence } from '../../live/presence.js'
import { UNCONFIRMED } from '../../protocol/unconfirmed.js'
import { MAX_KEYS } from '../../store/rows.js'
import type { Needs } from '../operations/call.js'
import { badToken, isLive, refusalOfAttempt, type Caller } from '../operations/caller.js'
import { attemptIdIn, hashToken, identify } from './identify.js'
import { RateLimiter } from './rate-limiter.js'

/** How long a token is trusted for reading without the bus or the database confirming it. */
const TRUST_MS = 2000

/** Authenticates callers, and ends the streams and waits of a token that stops being good. */
export class Gate {
  /** By the token's hash, or its attempt's id. */
  private readonly trusted = recentEntries<{ hash: string; caller: Promise<Caller>; until: number }>(20_000)
  /** By the id of a token or attempt. */
  private readonly watched = new Map<string, Set<(reason: Refusal) => void>>()
  private readonly callers = new DataLoader<string, Caller>((secrets) => identify(this.needs, secrets), {
    cache: false,
    maxBatchSize: MAX_KEYS,
  })
  private readonly limiter: RateLimiter
  private readonly stopChecking: () => Promise<void>
  private closed = false

  constructor(
    private readonly needs: Needs<'find' | 'bus' | 'clock' | 'limits' | 'log'>,
    private readonly presence: Presence,
  ) {
    const failed = (err: unknown): void => needs.log.debug({ err }, 'checking tokens failed')
    this.limiter = new RateLimiter(needs.clock, needs.limits.maxOperationsPerSecond)
    this.stopChecking = repeat(needs.clock, TRUST_MS, () => this.checkWatched(), failed)
    needs.bus.listen((signal) => {
      if (signal.kind === 'wake') {
        for (const id of signal.ids) this.trusted.delete(id)
        this.checkWatched(signal.ids.filter((id) => this.watched.has(id))).catch(failed)
      }
      if (signal.kind !== 'access' && signal.kind !== 'resync') return
      this.trusted.clear()
      this.checkWatched().catch(failed)
    })
  }

  /** How many subscriptions and waits are open. */
  get subscribers(): number {
    let count = 0
    for (const [id, set] of this.watched) if (prefixOf(id) === 'tok') count += set.size
    return count
  }

  /** Every door calls this once for each operation, with the value of its Authorization header. */
  async admit(authorization: unknown): Promise<Caller> {
    const shown = typeof authorization === 'string' ? authorization.replace(/^\s*bearer(\s+|$)/i, '').trim() : ''
    const unconfirmed = shown.startsWith(UNCONFIRMED)
    const secret = unconfirmed ? shown.slice(UNCONFIRMED.length) : shown
    if (secret === '') {
      throw new Refusal(
        'UNAUTHENTICATED',
        'Send a token as "Authorization: Bearer <token>", or on a WebSocket as connectionParams.authorization.',
      )
    }
    const hash = hashToken(secret)
    const { clock } = this.needs
    const now = clock.elapsed()
    const key = attemptIdIn(secret) ?? hash
    let entry = this.trusted.get(key)
    if (entry?.hash !== hash || entry.until <= now) {
      // All run out together, so that a crowd of callers shares the queries that renew them.
      entry = { hash, caller: this.callers.load(secret), until: now - (now % TRUST_MS) + TRUST_MS }
      // A piece of a string keeps all of it in memory, and a clone does not.
      this.trusted.set(structuredClone(key), entry)
      entry.caller.catch(() => this.trusted.delete(key))
    }
    const caller = await entry.caller
    if (!isLive({ revokedAt: null, expiresAt: caller.expiresAt }, clock.now())) throw badToken()
    this.limiter.take(caller.id)
    if (caller.kind === 'AGENT') this.presence.touch(caller.workspaceId, caller.id)
    return unconfirmed && caller.kind === 'PERSON' ? { ...caller, unconfirmed } : caller
  }

  requireOpen(): void {
    if (this.closed) throw shuttingDown()
  }

  /** Calls `end` if the token stops being good or the node closes. Returns the way to stop watching. */
  watchToken(caller: Caller, end: (reason: Refusal) => void): () => void {
    this.requireOpen()
    const ids = caller.attempt ? [caller.tokenId, caller.attempt.id] : [caller.tokenId]
    for (const id of ids) this.watched.set(id, (this.watched.get(id) ?? new Set()).add(end))
    return () => {
      for (const id of ids) {
        const set = this.watched.get(id)
        if (set?.delete(end) && set.size === 0) this.watched.delete(id)
      }
    }
  }

  async close(): Promise<void> {
    this.closed = true
    for (const tokenId of [...this.watched.keys()]) this.endStreams(tokenId, shuttingDown())
    await this.stopChecking()
  }

  private async checkWatched(ids = [...this.watched.keys()]): Promise<void> {
    const { find, clock } = this.needs
    for (let start = 0; start < ids.length; start += MAX_KEYS) {
      const some = ids.slice(start, start + MAX_KEYS)
      const [tokenIds, attemptIds] = ['tok', 'atp'].map((prefix) => some.filter((id) => prefixOf(id) === prefix))
      if (tokenIds?.length) {
        const ended = [{ revokedAt: { not: null } }, { expiresAt: { lte: new Date(clock.now()) } }]
        const tokens = await find('Token', { where: { id: { in: tokenIds }, OR: ended }, select: { id: true } })
        for (const { id } of tokens) this.endStreams(id, badToken())
      }
      if (!attemptIds?.length) continue
      const attempts = new Map(
        (await find('Attempt', { where: { id: { in: attemptIds } } })).map((one) => [one.id, one]),
      )
      for (const id of attemptIds) {
        const refusal = refusalOfAttempt(attempts.get(id))
        if (refusal) this.endStreams(id, refusal)
      }
    }
  }

  private endStreams(tokenId: string, reason: Refusal): void {
    for (const end of [...(this.watched.get(tokenId) ?? [])]) end(reason)
  }
}
