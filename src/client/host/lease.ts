// A worker's side of the turn protocol: claims, heartbeats and finishes under one name.
import { hasCode, StoppedError, type Stop } from '../base/errors.js'
import { newKey } from '../base/keys.js'
import { nodeModule, nodeProcess } from '../base/node.js'
import { onAbort, pause, unlessAborted } from '../base/signals.js'
import { Connection } from '../connection/connection.js'
import { withPriorResults } from '../connection/reading.js'
import * as api from '../generated/operations.js'
import { beatWhileBlocked } from './blocked.js'

export type Claimed = api.ClaimTurnsMutation['claimTurns']
export type ClaimedTurn = Claimed['turns'][number]
export type News = api.SendHeartbeatMutation['sendHeartbeat']
export type Finished = api.FinishTurnsMutation['finishTurns']['turns'][number]
export type Room = Pick<api.ClaimTurnsInput, 'first' | 'consultations' | 'notices' | 'handsIn' | 'plainText'>

interface Finishing {
  ending: api.TurnEnding
  resolve(finished: Finished | undefined): void
}

/** Within the time that a request gets, so that a connection which has gone silent is soon replaced. */
const CLAIM_WAIT_SECONDS = 10
const BETWEEN_BEATS_MS = 20
const AFTER_FAULT_MS = 250
/** How long a worker that is going waits for a server that may be away. */
const GOODBYE_MS = 2000
const MAX_BATCH = 100
const MAX_BATCH_CHARACTERS = 200_000

const STOPS: Record<api.StopReason, Stop> = {
  CLOSED: 'closed',
  ABORTED: 'aborted',
  RESTARTED: 'restarted',
  REMOVED: 'removed',
  RESOLVED: 'resolved',
  RELEASED: 'shutdown',
}

export function stopFor(reason: api.StopReason): Stop {
  return STOPS[reason]
}

export class Lease {
  readonly worker: string
  /** Aborts when the server has refused the lease, or it has been given up. */
  readonly ended = new AbortController()
  /** Of its own, so that work can be handed back after the client has been closed. */
  private readonly control: Connection
  private readonly unsent: Finishing[] = []
  private sending: Promise<void> | undefined
  private sequence = 1
  private seconds = 15
  private stopGuard: (() => void) | undefined

  constructor(
    private readonly connection: Connection,
    name: string | undefined,
  ) {
    const host = nodeModule('node:os')?.hostname()
    this.worker = `${(name ?? (host ? `${host.slice(0, 40)}:${nodeProcess?.pid}` : 'browser')).slice(0, 80)}:${newKey().slice(-5)}`
    this.control = new Connection({ url: connection.url, token: connection.token, beside: connection })
    onAbort(this.ended.signal, () => {
      this.control.close()
      this.stopGuard?.()
    })
  }

  /** A claim that is aborted loses nothing, since the next has the same number. */
  async claim(room: Room, signal: AbortSignal | undefined, waitSeconds = CLAIM_WAIT_SECONDS): Promise<Claimed> {
    const { worker, sequence, connection } = this
    const input = { ...room, worker, sequence, waitSeconds }
    const release = waitSeconds > 0 ? await connection.keepSocketOpen() : undefined
    const { claimTurns } = await connection.request(api.ClaimTurnsDocument, { input }, { signal }).finally(release)
    for (const { thread } of claimTurns.turns) if (thread) await withPriorResults(connection, thread, signal)
    this.sequence++
    this.seconds = claimTurns.leaseSeconds
    if (claimTurns.turns.length > 0 && !this.ended.signal.aborted)
      this.stopGuard ??= beatWhileBlocked(connection, worker, this.seconds)
    return claimTurns
  }

  /**
   * Renews the lease until it ends. Work goes on while the server is away, since that time does not count. If `hear`
   * finds the news too old, the next heartbeat does not wait.
   */
  async beat(hear: (news: News, askedAt: number) => boolean): Promise<void> {
    for (let after: string | undefined; !this.ended.signal.aborted;) {
      const waitSeconds = this.seconds / 3
      try {
        const askedAt = performance.now()
        const news = await this.heartbeat({ after, waitSeconds }, waitSeconds * 1500)
        this.seconds = news.leaseSeconds
        after = hear(news, askedAt) ? news.version : undefined
        await pause(BETWEEN_BEATS_MS, this.ended.signal)
      } catch (error) {
        if (hasCode(error, 'CONFLICT', 'UNAUTHENTICATED')) this.ended.abort(error)
        // The next one does not wait, so that a slow server cannot make each of them late.
        after = undefined
        await pause(AFTER_FAULT_MS, this.ended.signal).catch(() => {})
      }
    }
  }

  /** Turns that end together share a request. It resolves to nothing if the lease ends first. */
  finish(ending: api.TurnEnding): Promise<Finished | undefined> {
    return new Promise((resolve) => {
      this.unsent.push({ ending, resolve })
      this.sending ??= Promise.resolve().then(() => this.sendAll())
    })
  }

  /** Hands everything back, so that no program's last act is stored. Others get it once `stop` has resolved. */
  async leave(stop: () => Promise<void>): Promise<void> {
    const briefly = <T>(work: Promise<T> | undefined): Promise<T | undefined> =>
      unlessAborted(Promise.resolve(work), AbortSignal.timeout(GOODBYE_MS)).catch(() => undefined)
    await briefly(this.sending)
    const news = await briefly(this.heartbeat({ leaving: true }, GOODBYE_MS))
    await stop()
    // These include any turn whose claim was cut short.
    for (const { attemptId, turnId } of news?.stops ?? []) void this.finish({ attemptId, turnId })
    if (news) await briefly(this.sending)
    this.ended.abort(new StoppedError('shutdown'))
  }

  private async heartbeat(input: Omit<api.SendHeartbeatInput, 'worker'>, ms: number): Promise<News> {
    const options = { signal: AbortSignal.timeout(Math.ceil(ms)), retry: false }
    const variables = { input: { ...input, worker: this.worker } }
    return (await this.control.request(api.SendHeartbeatDocument, variables, options)).sendHeartbeat
  }

  private async sendAll(): Promise<void> {
    while (this.unsent.length > 0) {
      let size = 0
      const over = this.unsent.findIndex(
        ({ ending }, i) =>
          (size += (ending.reply ?? ending.error ?? '').length) > MAX_BATCH_CHARACTERS || i === MAX_BATCH,
      )
      await this.send(this.unsent.splice(0, over < 0 ? MAX_BATCH : Math.max(1, over)))
    }
    this.sending = undefined
  }

  private async send(batch: Finishing[]): Promise<void> {
    try {
      const input = { worker: this.worker, turns: batch.map(({ ending }) => ending) }
      const { finishTurns } = await this.control.request(api.FinishTurnsDocument, { input })
      batch.forEach(({ resolve }, i) => resolve(finishTurns.turns[i]))
    } catch (error) {
      const unfit = hasCode(error, 'TOO_LARGE', 'INVALID_INPUT')
      for (const { ending, resolve } of batch) {
        if (unfit && batch.length > 1) await this.send([{ ending, resolve }])
        else if (unfit && ending.reply != null) {
          const { attemptId, turnId } = ending
          await this.send([{ ending: { attemptId, turnId, error: error.message }, resolve }])
        } else {
          // A turn that cannot be finished would be held for ever. Once the lease has run out, it runs again.
          this.ended.abort(error)
          resolve(undefined)
        }
      }
    }
  }
}
