import { hasCode, StoppedError, type Stop } from '../base/errors.js'
import { SendMessageDocument } from '../generated/operations.js'
import { newKey } from '../base/keys.js'
import { isOpen, readAsk, readThread } from '../connection/reading.js'
import { onAbort, unlessAborted } from '../base/signals.js'
import type { Message, Thread } from '../base/types.js'
import { describe, withinGrace, type Instance } from './options.js'
import type { HostParts } from './parts.js'
import type { Disposal, Seat } from './pool.js'
import { reportFailure, sendReply } from './replies.js'
import { Turn } from './turn.js'

/** A message to hand to the thread's instance. Its text is read only when its turn comes. */
export interface Job {
  sequence: number
  isTask: boolean
  /** Takes it out of the inbox. */
  acknowledge(): void
}

interface Running {
  job: Job
  controller: AbortController
  turn?: Turn
  /** Set once the turn has closed its own thread. */
  cancelCutOff?: () => void
}

/** Not the heartbeat: with a short one, a long queue would fill its threads with the same notice. */
const WAITING_SECONDS = 25

/** Hands one thread's messages to its instance, one at a time and in order. */
export class Lane {
  readonly drained: Promise<void>
  /** The attempt whose task it last began. */
  attempt: number | undefined
  private jobs: Job[]
  private current: Running | undefined

  constructor(
    private readonly parts: HostParts,
    private readonly threadId: string,
    first: Job,
    onDrained: () => void,
  ) {
    this.jobs = [first]
    this.drained = this.drain(onDrained)
  }

  add(job: Job): void {
    if (job.isTask) this.jobs.unshift(job)
    else this.jobs.push(job)
  }

  /** Ends the turn under way, and drops what is queued. A restart keeps the chat, and a shutdown leaves all in the inbox. */
  stop(why: Stop): void {
    const { current, jobs } = this
    const stays = ({ isTask }: Job): boolean => why === 'restarted' && !isTask
    this.jobs = jobs.filter(stays)
    if (why !== 'shutdown') for (const job of jobs) if (!stays(job)) job.acknowledge()
    if (!current) return
    const abort = (): void => current.controller.abort(new StoppedError(why))
    // At once, or a crash during the handler's grace would bring the message back without what stopped it.
    if (why !== 'shutdown') current.job.acknowledge()
    if (why !== 'closed' || !current.turn?.closing) return abort()
    // A handler that closes its own thread may have more to do afterwards. Nobody can restart it now if it hangs.
    const { clock, idleSeconds, graceSeconds } = this.parts.settings
    current.cancelCutOff ??= clock.after(Math.max(idleSeconds, graceSeconds) * 1000, abort)
  }

  private async drain(onDrained: () => void): Promise<void> {
    for (let job = this.jobs.shift(); job; job = this.jobs.shift()) await this.run(job)
    onDrained()
  }

  private async run(job: Job): Promise<void> {
    const { pool, settings } = this.parts
    const { threadId } = this
    const controller = new AbortController()
    const { signal } = controller
    const running: Running = (this.current = { job, controller })
    let seat: Seat | undefined
    let disposal: Disposal | undefined
    try {
      const { life } = (seat = await this.waitForSeat(job, signal))
      share(controller, life)
      disposal = await this.serve(running, seat)
      if (!signal.aborted) job.acknowledge()
      seat.bytes = seat.instance?.bytes?.() || 0
    } catch (error) {
      // The host's own fault, which the thread has not been told of, so the message stays for the next host.
      disposal = hasCode(error, 'NOT_FOUND') ? 'removed' : 'failed'
      if (disposal === 'removed') job.acknowledge()
      else if (!signal.aborted) settings.log({ event: 'failed', about: threadId, why: describe(error) })
    }
    this.current = undefined
    running.cancelCutOff?.()
    pool.progress++
    disposal = (signal.reason as StoppedError | undefined)?.why ?? (running.cancelCutOff ? 'closed' : disposal)
    if (disposal || !seat?.instance) await pool.dispose(threadId, disposal ?? 'unused')
    else pool.release(seat)
  }

  /** Says why nothing is happening. A task says so again, to keep the watchdog away, while those ahead show life. */
  private async waitForSeat(job: Job, signal: AbortSignal): Promise<Seat> {
    const { agent, connection, pool, settings } = this.parts
    const { threadId } = this
    let seen: number | undefined
    const beat = (): unknown => {
      if (job.isTask) cancel = settings.clock.after(WAITING_SECONDS * 1000, beat)
      if (seen === pool.progress) return
      seen = pool.progress
      const content = `Waiting: ${agent} is busy with other threads.`
      const input = { threadId, type: 'STATUS', content, idempotencyKey: newKey() } as const
      return connection.request(SendMessageDocument, { input }, { signal, retry: false }).catch(() => {})
    }
    let cancel = settings.clock.after(Math.min(Math.max(1, settings.heartbeatSeconds), WAITING_SECONDS) * 1000, beat)
    return pool.take(threadId, signal).finally(() => cancel())
  }

  /** Resolves to why the instance should go, if it should. */
  private async serve(running: Running, seat: Seat): Promise<Disposal | undefined> {
    const { agent, connection, settings } = this.parts
    const { job } = running
    const { signal } = running.controller
    const { transcript } = seat
    const { thread, messages } = await transcript.read(signal)
    const message = messages[job.sequence - 1]
    if (thread.status !== 'ACTIVE' || !message) return 'closed'
    if (job.isTask ? !isUndone(thread, messages, agent) : this.parts.answers.has(message.id)) return undefined
    if (isOverheard(thread, message, agent)) return undefined
    const question = message.ask ? await readAsk(connection, message.ask.id, signal) : undefined
    if (question && (!isOpen(question) || question.needsApproval)) return undefined
    signal.throwIfAborted()
    if (job.isTask) {
      this.attempt = thread.attempt
      // This shows its parent that it was seen. The next host finds it by its thread.
      job.acknowledge()
    }

    const turn = (running.turn = new Turn({ ...this.parts, transcript, thread, message, question, signal }))
    const work = (async () => {
      const instance = seat.instance ?? (await this.build(seat, thread, historyFor(message, messages, agent)))
      const started = settings.clock.now()
      const reply = await instance.handle(turn)
      settings.log({ event: 'handled', about: thread.id, durationMs: settings.clock.now() - started })
      await sendReply(turn, reply)
    })()
    try {
      await unlessAborted(work, signal)
      return turn.closing ? 'closed' : undefined
    } catch (error) {
      if (!signal.aborted) return await this.fail(turn, error)
      await withinGrace(settings, work)
      return 'failed'
    } finally {
      turn.end()
    }
  }

  private async fail(turn: Turn, error: unknown): Promise<Disposal> {
    const { agent, connection, settings } = this.parts
    // A handler can meet the refusal before the host hears that the thread has moved on. That is no failure.
    if (hasCode(error, 'NOT_FOUND', 'CONFLICT', 'THREAD_CLOSED')) {
      const { status, attempt } = await readThread(connection, this.threadId, turn.signal)
      if (status !== 'ACTIVE') return 'closed'
      if (attempt !== turn.thread.attempt) return 'restarted'
    }
    settings.log({ event: 'failed', about: this.threadId, why: describe(error) })
    await reportFailure(turn, agent, describe(error))
    return 'failed'
  }

  private async build(seat: Seat, thread: Thread, history: Message[]): Promise<Instance> {
    const { agent, factory, settings } = this.parts
    const { signal } = seat.life
    const started = settings.clock.now()
    const made = await factory({ agent, thread, history, signal })
    const instance = typeof made === 'function' ? { handle: made } : made
    if (typeof instance?.handle !== 'function')
      throw new TypeError('The factory must return a handler function, or an object with a handle method.')
    if (signal.aborted) {
      // Its seat may have gone already.
      await instance.dispose?.()
      signal.throwIfAborted()
    }
    settings.log({ event: 'created', about: thread.id, durationMs: settings.clock.now() - started })
    return (seat.instance = instance)
  }
}

/** A stop ends the instance, and the instance's end stops whatever its turns left running. */
function share(turn: AbortController, life: AbortController): void {
  onAbort(turn.signal, () => life.abort(turn.signal.reason))
  onAbort(life.signal, () => turn.abort(life.signal.reason))
}

/** Work that was handed in and sent back goes on with the objection's turn, and not from its start. */
function isUndone({ child, attempt }: Thread, messages: Message[], agent: string): boolean {
  return child?.name === agent && !messages.some((one) => one.type === 'COMPLETION' && one.attempt === attempt)
}

/** Leaves out the message in hand, and later ones that will get turns of their own. */
function historyFor(current: Message, messages: Message[], agent: string): Message[] {
  const getsTurn = ({ sequence, type, from, to }: Message): boolean =>
    current.type !== 'DELEGATION' &&
    sequence > current.sequence &&
    (type === 'CHAT' || type === 'QUESTION') &&
    from.name !== agent &&
    (to?.name ?? agent) === agent
  return messages.filter((message) => message !== current && !getsTurn(message))
}

/** What agents say to all in a delegation is not for its guests to reply to. It has no turn limit to stop them. */
function isOverheard({ child }: Thread, { from, to }: Message, agent: string): boolean {
  return child != null && child.name !== agent && from.__typename === 'Agent' && to == null
}
