import { found, type StoppedError } from '../base/errors.js'
import { optional, unlessAborted, whenAwaited } from '../base/signals.js'
import {
  type Abortable,
  type Ask,
  type AttachmentInput,
  type Awaitable,
  type Message,
  type Repeatable,
} from '../base/types.js'
import type { Connection } from '../connection/connection.js'
import { acknowledgeAbout } from '../connection/reading.js'
import { Transcript } from '../connection/transcript.js'
import * as api from '../generated/operations.js'
import { Actions, type AskingOptions, type Scope } from './actions.js'
import { Outbox, type Sent } from './outbox.js'
import { StepInputs, type StepReport } from './steps.js'
import { LAST_REPORT_MS, UsageReporter, type UsageReport } from './usage.js'

export interface MessageOptions extends Repeatable {
  metadata?: unknown
  attachments?: AttachmentInput[]
}

export interface QuestionOptions extends AskingOptions, MessageOptions {
  /** In a conversation: whom to ask. */
  to?: string
}

export interface CompleteOptions extends MessageOptions {
  /** From 0 to 1. Above the workspace's limit, completing needs an answered consultation. */
  uncertainty?: number
  /** Leaves the closing to the parent, who may send the work back. */
  keepOpen?: boolean
  /** In a handler: once the result is accepted, a LANDING turn follows, and only that completes the task. */
  lands?: boolean
}

export interface FailOptions extends Abortable {
  /** No retry follows, since it would fail too. */
  final?: boolean
}

/** An agent's side of one thread. What it delegates or asks from here is tied to the thread. */
export class Work extends Actions {
  readonly threadId: string
  /** An object, so that the copies which `within` makes share it. */
  protected readonly state: { ending?: 'closed' | 'in review' } = {}
  private readonly stepInputs = new StepInputs()
  private readonly usageReporter = new UsageReporter()

  constructor(
    connection: Connection,
    scope: Scope & { threadId: string },
    private readonly transcript = new Transcript(connection, scope.threadId),
    protected readonly outbox = new Outbox(connection, scope.signal),
    /** It outlasts an attempt's token, as reports of usage have to. */
    private readonly agentConnection = connection,
  ) {
    super(connection, scope)
    this.threadId = scope.threadId
  }

  /** Whether `complete` or `fail` has been called, and not refused. */
  get finished(): boolean {
    return this.state.ending !== undefined
  }

  /** Asks the parent. Resolves when the question is answered, expires or is cancelled. */
  ask(question: string, options: QuestionOptions = {}): Promise<Ask> {
    return this.asking('QUESTION', question, options)
  }

  /** Tells the parent of an error that it may be able to mend, and waits as `ask` does. The thread stays active. */
  reportError(error: string, options: QuestionOptions = {}): Promise<Ask> {
    return this.asking('ERROR', error, options)
  }

  /** Reports progress, from 0 to 100. It need not be awaited: what follows is sent after it. */
  status(content: string, { progress, signal }: { progress?: number } & Abortable = {}): Promise<void> {
    const { threadId, attempt } = this.scope as Scope & { threadId: string }
    const status = { threadId, attempt, type: 'STATUS', content } as const
    if (signal?.aborted) return optional(Promise.reject(signal.reason))
    const sent = this.outbox.status({ ...status, progress: progress === undefined ? undefined : Math.round(progress) })
    return this.thenResumed(unlessAborted(sent, signal), signal)
  }

  /** Records a tool call, or news of one. It need not be awaited, and reports that pile up go out together. */
  step(report: StepReport): Promise<void> {
    const { connection, threadId } = this
    const { attempt, signal } = this.scope
    const send = async (steps: api.StepInput[]): Promise<void> => {
      const input = { threadId, attempt, steps }
      try {
        this.notePause((await connection.request(api.ReportStepsDocument, { input }, { signal })).reportSteps)
      } catch (error) {
        // A log is kept to its end, even after the attempt has been stopped.
        const logs = steps.filter(({ log }) => log)
        const stop = signal?.aborted && (signal.reason as Partial<StoppedError>).why
        if (!stop || stop === 'lost' || attempt === undefined || logs.length === 0) throw error
        const last = { signal: AbortSignal.timeout(LAST_REPORT_MS) }
        await this.agentConnection.request(api.ReportStepsDocument, { input: { ...input, steps: logs } }, last)
      }
    }
    const sent = Promise.all(this.stepInputs.of(report).map((step) => this.outbox.step(step, send)))
    return whenAwaited(this.thenResumed(sent), () => this.outbox.hurry())
  }

  /** Reports what has been spent. It need not be awaited. If it is, it waits out any pause, such as a budget's. */
  usage(report: UsageReport): Promise<void> {
    const write = this.usageReporter.prepare(report, this.scope.signal, async (amounts, signal) => {
      const input = { ...amounts, threadId: this.threadId }
      this.notePause((await this.agentConnection.request(api.ReportUsageDocument, { input }, { signal })).reportUsage)
    })
    return this.thenResumed(this.outbox.append(write))
  }

  /** Streams a piece of the next message to those who are watching. It need not be awaited. */
  draft(delta: string): Promise<void> {
    return this.outbox.draft({ threadId: this.threadId, attempt: this.scope.attempt, delta })
  }

  /** A free message, to one participant or to all. */
  say(content: string, options: MessageOptions & { to?: string } = {}): Promise<void> {
    return this.contained(this.send({ type: 'CHAT', content, ...options }).then(() => {}))
  }

  complete(result: string, options: CompleteOptions = {}): Promise<void> {
    return this.finishing(options.keepOpen ? 'in review' : 'closed', () =>
      this.send({ type: 'COMPLETION', content: result, ...options }),
    )
  }

  /** In a reviewer's task: accepts the work, and ends the task. */
  accept(remark?: string, options?: Abortable): Promise<void> {
    return this.judging('ACCEPT', remark, options)
  }

  /** In a reviewer's task: sends the work back to its author with what to change, and ends the task. */
  sendBack(feedback: string, options?: Abortable): Promise<void> {
    return this.judging('SEND_BACK', feedback, options)
  }

  /** Fails the attempt. The thread closes as FAILED if the failure is `final`, or no retry is left. */
  fail(error: string, { signal, final }: FailOptions = {}): Promise<void> {
    const input = { threadId: this.threadId, attempt: this.scope.attempt, outcome: 'FAILED', error, final } as const
    return this.finishing('closed', () =>
      this.evenIfPaused(signal, (both) =>
        this.outbox.queue(() => this.connection.request(api.CloseThreadDocument, { input }, { signal: both })),
      ),
    )
  }

  /** Every message of the thread as it is now, with any guidance that has come in the meantime. */
  history({ signal }: Abortable = {}): Promise<Message[]> {
    return this.during(signal, (both) => this.transcript.read(both))
  }

  /** What has been said to the task's child and not yet given to it. Its senders then see it as seen. */
  guidance({ signal }: Abortable = {}): Promise<Message[]> {
    return this.during(signal, async (both) => {
      const { thread } = await this.request(api.ReadGuidanceDocument, { id: this.threadId }, both)
      const { guidance } = found(thread, 'thread', this.threadId)
      await this.markSeen(guidance, { signal: both })
      return guidance
    })
  }

  /** Says that these messages have reached the agent, so that their senders are not told that they were missed. */
  markSeen(messages: { id: string }[], { signal }: Abortable = {}): Promise<void> {
    const ids = messages.map(({ id }) => id)
    return this.during(signal, (both) => acknowledgeAbout(this.connection, ids, both))
  }

  /** Waits for the writes that are on their way. It rejects if a message or closing among them is refused. */
  flush(): Promise<void> {
    return this.contained(this.outbox.flush())
  }

  /** Sends a message of any type, after those that are on their way. */
  send(message: Omit<api.SendMessageInput, 'threadId' | 'idempotencyKey'> & Repeatable): Promise<Sent> {
    const { signal, idempotencyKey, ...rest } = message
    const input = { threadId: this.threadId, attempt: this.scope.attempt, ...rest }
    const sent = this.evenIfPaused(signal, (both) => this.outbox.send(this.keyed(input, idempotencyKey), both))
    return message.type === 'COMPLETION' ? sent : this.contained(sent.then((one) => this.afterPause(one, signal)))
  }

  /** A write to the thread goes out in a pause too, so that none is lost. Only a handler that awaits it is held. */
  private afterPause<T>(result: T, signal?: AbortSignal): Awaitable<T> {
    return this.scope.gate?.paused ? this.during(signal, async () => result) : result
  }

  private thenResumed(sent: Promise<unknown>, signal?: AbortSignal): Promise<void> {
    return optional(sent.then(() => this.afterPause(undefined, signal)))
  }

  /** The answer to the report that brought a pause about comes before the heartbeat that tells of it. */
  private notePause({ thread }: { thread: { state?: api.ThreadState | null } }): void {
    if (thread.state === 'PAUSED') this.scope.gate?.set(true)
  }

  private judging(verdict: api.Verdict, feedback: string | undefined, { signal }: Abortable = {}): Promise<void> {
    const input = this.keyed({ threadId: this.threadId, attempt: this.scope.attempt, verdict, feedback }, undefined)
    return this.finishing('closed', () =>
      this.evenIfPaused(signal, (both) =>
        this.outbox.queue(() => this.connection.request(api.GiveVerdictDocument, { input }, { signal: both })),
      ),
    )
  }

  private asking(type: 'QUESTION' | 'ERROR', content: string, options: QuestionOptions): Promise<Ask> {
    const { to, metadata, attachments, ...asking } = options
    const { idempotencyKey } = asking
    const ask = this.askOptions(asking)
    return this.during(asking.signal, async (signal) => {
      const sent = await this.send({ type, content, to, metadata, attachments, ask, signal, idempotencyKey })
      // It is missing if this agent was taken out of the thread just then.
      return this.resolution(found(sent.ask, 'thread', this.threadId).id, asking, signal)
    })
  }

  /** Noted before the request, since the thread's closing can be heard of before its answer. */
  private finishing(ending: 'closed' | 'in review', write: () => Promise<unknown>): Promise<void> {
    const before = this.state.ending
    this.state.ending = ending
    const undo = (error: unknown): never => {
      this.state.ending = before
      throw error
    }
    return this.contained(write().then(() => {}, undo))
  }
}
