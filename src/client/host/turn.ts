import { Outbox } from '../actions/outbox.js'
import { Work, type CompleteOptions, type FailOptions } from '../actions/work.js'
import type { Gate } from '../base/gate.js'
import { newKey } from '../base/keys.js'
import { optional } from '../base/signals.js'
import type { Abortable, Ask, Message } from '../base/types.js'
import { Connection } from '../connection/connection.js'
import { acknowledgeAbout } from '../connection/reading.js'
import { Transcript } from '../connection/transcript.js'
import * as api from '../generated/operations.js'
import { describe, type Settings } from './options.js'

const MAX_NOTE_LENGTH = 2000

/** It also has the last attempt's error, the schema for its result, and `reviewOfId` if it is a reviewer's task. */
export type TurnThread = NonNullable<api.ClaimTurnsMutation['claimTurns']['turns'][number]['thread']>

export interface TurnParts {
  id: string
  kind: api.TurnKind
  agent: string
  connection: Connection
  agentConnection: Connection
  gate: Gate
  checkpoint: unknown
  traceparent: string | undefined
  settings: Settings
  transcript: Transcript
  thread: TurnThread
  message: Message
  question: Ask | undefined
  signal: AbortSignal
}

/** One message for a handler to deal with, and everything that it can do about it. */
export class Turn extends Work {
  /** The same whenever this turn runs again. */
  readonly id: string
  /** TASK, REVISION for work that was sent back, LANDING, MESSAGE or QUESTION. */
  readonly kind: api.TurnKind
  /** As it was when the turn began. */
  readonly thread: TurnThread
  /** A DELEGATION, CHAT or QUESTION, from a person or an agent. */
  readonly message: Message
  /** Set if the message is a QUESTION. */
  readonly question: Ask | undefined
  /** What this agent last saved in the thread before this turn, on any worker. Null if nothing. */
  readonly checkpoint: unknown
  /** The W3C trace context for the agent's own spans, if the server sends traces. */
  readonly traceparent: string | undefined
  private readonly gate: Gate
  private readonly settings: Settings
  private readonly pulse: { reportedAt: number; note: string; over: boolean; cancel?: () => void }
  /** Objects, so that the copies which `within` makes share them. */
  private readonly guiding: {
    /** The chat that the handler has been shown in a history, by id. */
    shown: Set<string>
    given: Set<string>
    waiting: Message[]
    listener?: (message: Message) => unknown
    missed?: boolean
  } = { shown: new Set(), given: new Set(), waiting: [] }

  constructor(parts: TurnParts) {
    const { id, kind, agent, connection, gate, settings, transcript, thread, message, question, signal } = parts
    const attempt = thread.child?.name === agent && !thread.inReview ? thread.attempt : undefined
    super(
      connection,
      { threadId: thread.id, attempt, signal, keys: newKey, gate },
      transcript,
      new Outbox(connection, signal, (error) =>
        settings.log({ event: 'refused', about: thread.id, why: error.message }),
      ),
      parts.agentConnection,
    )
    this.checkpoint = parts.checkpoint ?? null
    this.traceparent = parts.traceparent
    this.gate = gate
    this.id = id
    this.kind = kind
    this.thread = thread
    this.message = message
    this.question = question
    this.settings = settings
    // A task takes a status from its child alone.
    this.pulse = { reportedAt: settings.clock.now(), note: '', over: (thread.child?.name ?? agent) !== agent }
  }

  get content(): string {
    return this.message.content
  }

  /** Acts inside this thread, and ends with the attempt. Give it to any program that the handler starts. */
  get token(): string {
    return this.connection.token
  }

  /** Whether this turn has closed its thread, or is doing so. */
  get closing(): boolean {
    return this.state.ending === 'closed'
  }

  /**
   * Says that the handler is getting somewhere: a token, a tool call, a line of output. Call it as often as you
   * like. The latest note goes out as a status within `heartbeatSeconds`, which keeps the watchdog away.
   */
  active(note?: string): void {
    const { pulse, settings } = this
    if (note) pulse.note = String(note).slice(0, MAX_NOTE_LENGTH)
    if (pulse.over || pulse.cancel) return
    const due = pulse.reportedAt + settings.heartbeatSeconds * 1000 - settings.clock.now()
    pulse.cancel = settings.clock.after(Math.max(0, due), () =>
      this.finished ? undefined : this.status(pulse.note || 'Working').catch(() => {}),
    )
  }

  /** Has `listener` called with each piece of guidance as it comes. One for which it does not throw counts as seen. */
  onGuidance(listener: (message: Message) => unknown): void {
    this.guiding.listener = listener
    this.guide(this.guiding.waiting)
  }

  /** Whether the work is paused. The turn's calls then wait, but for those that hand in its result. */
  get paused(): boolean {
    return this.gate.paused
  }

  /** Has `listener` called with true when the work is paused, and with false when it goes on. Returns the way to stop. */
  onPause(listener: (paused: boolean) => unknown): () => void {
    return this.gate.listen(listener)
  }

  /** Resolves as soon as the work is not paused. Await it before anything that costs money. */
  resumed(): Promise<void> {
    return this.during(undefined, async () => {})
  }

  /** Keeps a small JSON value, such as the id of a session, for later turns and attempts. A restart drops it. */
  saveCheckpoint(checkpoint: unknown): Promise<void> {
    const input = { threadId: this.threadId, attempt: this.scope.attempt, checkpoint }
    return this.evenIfPaused(undefined, async (signal) => {
      await this.outbox.queue(() => this.connection.request(api.SaveCheckpointDocument, { input }, { signal }))
    })
  }

  /** Says that the chat message of this turn did not reach the agent. Its sender is told. */
  miss(): void {
    this.guiding.missed = true
  }

  override status(content: string, options?: { progress?: number } & Abortable): Promise<void> {
    this.pulse.cancel?.()
    Object.assign(this.pulse, { reportedAt: this.settings.clock.now(), note: '', cancel: undefined })
    return super.status(content, options)
  }

  override draft(delta: string): Promise<void> {
    this.active()
    return super.draft(delta)
  }

  override history(options?: Abortable): Promise<Message[]> {
    return this.contained(super.history(options).then((messages) => this.show(messages)))
  }

  override complete(result: string, options: CompleteOptions = {}): Promise<void> {
    if (!options.keepOpen) this.confirmShown()
    return super.complete(result, options)
  }

  override fail(error: string, options?: FailOptions): Promise<void> {
    this.confirmShown()
    return super.fail(error, options)
  }

  /** Notes what the handler is shown. It keeps its turn, but is not reported as missed if the task ends first. @internal */
  show(messages: Message[]): Message[] {
    if (!this.settings.historyIsSeen) return messages
    for (const { id, type, from } of messages)
      if (this.scope.attempt && type === 'CHAT' && from.name !== this.thread.child?.name) this.guiding.shown.add(id)
    return messages
  }

  /** @internal */
  confirmShown(): void {
    const ids = [...this.guiding.shown]
    this.guiding.shown.clear()
    if (ids.length > 0) void optional(this.outbox.queue(() => acknowledgeAbout(this.connection, ids, this.signal)))
  }

  /** Takes all the guidance that a heartbeat has brought. @internal */
  guide(waiting: Message[]): void {
    const { listener, given, shown } = Object.assign(this.guiding, { waiting })
    for (const message of listener ? waiting.filter(({ id }) => !given.has(id)) : []) {
      given.add(message.id)
      shown.add(message.id)
      const giving = (async () => listener?.(message))()
      giving
        .then(
          () => optional(this.outbox.queue(() => acknowledgeAbout(this.connection, [message.id], this.signal))),
          (error: unknown) => {
            shown.delete(message.id)
            this.settings.log({ event: 'failed', about: message.id, why: describe(error) })
          },
        )
        .catch(() => {})
    }
  }

  /** Stops the reports of activity, and says whether the message was missed. @internal */
  end(): boolean {
    this.pulse.over = true
    this.pulse.cancel?.()
    return this.guiding.missed ?? false
  }
}
