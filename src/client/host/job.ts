// Runs one claimed turn: builds or finds its instance, calls the handler, and reports how that ended.
import { FinalError, ignoring, RetryLater, StoppedError, type Stop } from '../base/errors.js'
import { Gate } from '../base/gate.js'
import { onAbort, pause, unlessAborted } from '../base/signals.js'
import type { Ask, Awaitable, Message } from '../base/types.js'
import { Connection } from '../connection/connection.js'
import { Transcript } from '../connection/transcript.js'
import type { TurnEnding } from '../generated/operations.js'
import { AttemptConnection } from './attempt-connection.js'
import { Consulting } from './consulting.js'
import { Lease, stopFor, type ClaimedTurn, type Finished } from './lease.js'
import { describe, withinGrace, type Factory, type HostOptions, type Instance, type Settings } from './options.js'
import { Pool, type Slot } from './pool.js'
import { Turn, type TurnThread } from './turn.js'

/** What the jobs of one host share. */
export interface HostParts {
  agent: string
  connection: Connection
  factory: Factory
  onConsultation: HostOptions['onConsultation']
  pool: Pool
  settings: Settings
  /** Hears when the host's room for more work may have changed. */
  roomChanged(): void
}

type Outcome = Omit<TurnEnding, 'attemptId' | 'turnId'>

/** Before a turn that the host could not start goes back, so that it is not tried again at once. */
const AFTER_FAULT_MS = 1000

export class Job {
  private readonly controller = new AbortController()
  private readonly connection: Connection
  readonly gate = new Gate()
  private turn: Turn | undefined
  private guidance: Message[] = []
  /** Set once the turn has closed its own thread, or its handler has ended and needs no cutting off. */
  private cancelCutOff: (() => void) | undefined

  constructor(
    private readonly parts: HostParts,
    private readonly lease: Lease,
    readonly claimed: ClaimedTurn,
  ) {
    this.connection = new AttemptConnection(parts.connection, claimed.token, (why) => this.stop(why))
  }

  private get stopped(): Stop | undefined {
    return (this.controller.signal.reason as StoppedError | undefined)?.why
  }

  stop(why: Stop): void {
    const abort = (): void => this.controller.abort(new StoppedError(why))
    if (!this.turn?.closing || (why !== 'closed' && why !== 'restarted')) return abort()
    // A handler that closes its own thread may have more to do afterwards. Nobody can restart it now if it hangs.
    // If its failure has earned a retry instead, that waits for it.
    const { clock, idleSeconds, graceSeconds } = this.parts.settings
    const seconds = why === 'closed' ? Math.max(idleSeconds, graceSeconds) : graceSeconds
    this.cancelCutOff ??= clock.after(seconds * 1000, abort)
  }

  guide(messages: Message[]): void {
    this.guidance = messages
    this.turn?.guide(messages)
  }

  /** `stopOf` gives the news of a stop that has come since. */
  async run(stopOf: (attemptId: string) => Stop | undefined): Promise<void> {
    const { kind, thread, message, ask } = this.claimed
    if (kind === 'CONSULTATION' && ask) void this.finish(await this.consult(ask))
    else if (thread && message) await this.runInThread(thread, message, stopOf)
    else void this.finish({ release: true })
  }

  private finish(outcome: Outcome): Promise<Finished | undefined> {
    const { attemptId, id: turnId } = this.claimed
    return this.lease.finish({ ...outcome, attemptId, turnId })
  }

  private async runInThread(
    thread: TurnThread,
    message: Message,
    stopOf: (attemptId: string) => Stop | undefined,
  ): Promise<void> {
    const { pool, settings } = this.parts
    const slot = await pool.take(thread.id)
    share(this.controller, slot.life)
    const outcome = await this.handle(slot, thread, message)
    this.cancelCutOff?.()
    this.cancelCutOff = () => {}
    // Whatever was stopped or threw is gone before the thread can go to another worker.
    const broken = this.stopped ?? (outcome.error != null || outcome.release ? 'failed' : undefined)
    if (broken) {
      await pool.dispose(slot, broken)
      return void this.finish(outcome)
    }
    const finished = await this.finish({ ...outcome, keep: settings.idleSeconds > 0 })
    if (finished?.refusal) settings.log({ event: 'refused', about: thread.id, why: finished.refusal })
    const stop = this.stopped ?? (finished?.stop ? stopFor(finished.stop) : undefined)
    if (!finished?.kept) return pool.dispose(slot, stop ?? (finished?.refusal ? 'failed' : 'idle'))
    pool.rest(slot, this.claimed.attemptId, () => void this.finish({}))
    const late = stop ?? stopOf(this.claimed.attemptId)
    if (late) await pool.dispose(slot, late)
  }

  private async handle(slot: Slot, thread: TurnThread, message: Message): Promise<Outcome> {
    const { agent, settings } = this.parts
    const { id, kind, ask } = this.claimed
    const { signal } = this.controller
    const { transcript } = slot
    transcript.add(message)
    let history: Message[]
    try {
      history = slot.instance ? [] : await this.historyBefore(transcript, message)
    } catch (error) {
      if (!signal.aborted) settings.log({ event: 'failed', about: thread.id, why: describe(error) })
      await pause(AFTER_FAULT_MS, signal).catch(() => {})
      return { release: true }
    }
    this.parts.roomChanged()
    const { connection } = this
    const turn = (this.turn = new Turn({
      id,
      kind,
      agent,
      connection,
      agentConnection: this.parts.connection,
      gate: this.gate,
      checkpoint: this.claimed.checkpoint,
      traceparent: this.claimed.traceparent ?? undefined,
      settings,
      transcript,
      thread,
      message,
      question: ask ?? undefined,
      signal,
    }))
    turn.guide(this.guidance)
    const outcome = await this.guarded(thread.id, async () => {
      const instance = slot.instance ?? (await this.build(slot, thread, turn.show(history)))
      const reply = await this.timed('handled', thread.id, () => instance.handle(turn))
      slot.bytes = instance.bytes?.() || 0
      // A write that it did not await counts as a throw if it is refused, unless the thread has moved on.
      await turn.flush().catch(ignoring('THREAD_CLOSED', 'CONFLICT'))
      if (reply == null || turn.finished) return {}
      if (typeof reply === 'string') return { reply }
      throw new TypeError(`A handler must return text or nothing, not a value of type ${typeof reply}.`)
    })
    const missed = turn.end()
    if (kind === 'TASK' && !outcome.release && (outcome.reply ?? outcome.error) != null) turn.confirmShown()
    await turn.flush().catch(() => {})
    return { ...outcome, missed }
  }

  /** Leaves out the message in hand. A task is shown all the rest, and other turns not what will get its own turn. */
  private async historyBefore(transcript: Transcript, current: Message): Promise<Message[]> {
    const { kind, thread, later } = this.claimed
    if (thread?.messageCount === 1) return []
    const waiting = new Set(kind === 'TASK' ? [] : later)
    const messages = await transcript.read(this.controller.signal)
    return messages.filter(
      ({ id, type, ask }) => id !== current.id && !waiting.has(type === 'QUESTION' ? (ask?.id ?? id) : id),
    )
  }

  private async build(slot: Slot, thread: TurnThread, history: Message[]): Promise<Instance> {
    const { agent, factory } = this.parts
    const { signal } = slot.life
    return this.timed('created', thread.id, async () => {
      const made = await factory({ agent, thread, history, signal })
      const instance = typeof made === 'function' ? { handle: made } : made
      if (typeof instance?.handle !== 'function')
        throw new TypeError('The factory must return a handler function, or an object with a handle method.')
      // Its slot may have gone already.
      if (signal.aborted) await instance.dispose?.()
      signal.throwIfAborted()
      return (slot.instance = instance)
    })
  }

  private consult(ask: Ask): Promise<Outcome> {
    const me = new Consulting(
      this.connection,
      this.parts.connection,
      ask.id,
      this.controller.signal,
      this.claimed.traceparent ?? undefined,
    )
    return this.guarded(ask.id, async () => {
      const reply = await this.timed('handled', ask.id, () => this.parts.onConsultation?.(ask, me)).finally(() =>
        me.flush(),
      )
      if (reply == null) return {}
      if (typeof reply === 'string') return { reply }
      return { reply: reply.answer, confidence: reply.confidence, sources: reply.sources }
    })
  }

  /** Runs the user's code. Once stopped it has its grace, and the host then goes on without it. */
  private async guarded(about: string, run: () => Promise<Outcome>): Promise<Outcome> {
    const { settings } = this.parts
    const { signal } = this.controller
    if (signal.aborted) return { release: true }
    const work = run()
    try {
      return await unlessAborted(work, signal)
    } catch (error) {
      if (signal.aborted) return withinGrace(settings, work).then(() => ({ release: true }))
      if (error instanceof RetryLater) return this.putOff(error)
      settings.log({ event: 'failed', about, why: describe(error) })
      return { error: describe(error), final: error instanceof FinalError }
    }
  }

  /** The server holds a task back. Any other turn waits here, and then goes back into the queue. */
  private async putOff({ seconds, message }: RetryLater): Promise<Outcome> {
    if (this.turn?.scope.attempt) return { release: true, retryAfterSeconds: seconds, error: message }
    const { clock } = this.parts.settings
    let cancel: (() => void) | undefined
    const waited = new Promise<void>((resolve) => (cancel = clock.after(seconds * 1000, resolve)))
    await unlessAborted(waited, this.controller.signal).catch(() => cancel?.())
    return { release: true }
  }

  private async timed<T>(event: 'created' | 'handled', about: string, work: () => Awaitable<T>): Promise<T> {
    const { clock, log } = this.parts.settings
    const started = clock.now()
    const result = await work()
    log({ event, about, durationMs: clock.now() - started })
    return result
  }
}

/** A stop ends the instance, and the instance's end stops whatever its turns left running. */
function share(turn: AbortController, life: AbortController): void {
  onAbort(turn.signal, () => life.abort(turn.signal.reason))
  onAbort(life.signal, () => turn.abort(life.signal.reason))
}
