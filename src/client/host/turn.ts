import { ignoring } from '../base/errors.js'
import { CancelAskDocument } from '../generated/operations.js'
import { repeatableKeys } from '../base/keys.js'
import { Outbox } from '../actions/outbox.js'
import type { Transcript } from '../connection/transcript.js'
import type { Abortable, Ask, Message, Thread } from '../base/types.js'
import { Work, type QuestionOptions } from '../actions/work.js'
import type { HostParts } from './parts.js'

const MAX_NOTE_LENGTH = 2000

export interface TurnParts extends HostParts {
  transcript: Transcript
  thread: Thread
  message: Message
  question: Ask | undefined
  signal: AbortSignal
}

/** One message for a handler to deal with, and everything that it can do about it. */
export class Turn extends Work {
  /** As it was when the turn began. */
  readonly thread: Thread
  /** A DELEGATION, CHAT or QUESTION, from a person or an agent. */
  readonly message: Message
  /** Set if the message is a QUESTION. */
  readonly question: Ask | undefined
  /** The same whenever this message is handled in this attempt. */
  readonly id: string
  private readonly parts: TurnParts
  private readonly pulse: { reportedAt: number; note: string; over: boolean; cancel?: () => void }

  constructor(parts: TurnParts) {
    const { agent, connection, settings, transcript, thread, message, question, signal } = parts
    const id = `${message.id}:${thread.attempt}`
    super(
      connection,
      { threadId: thread.id, attempt: thread.attempt, causedBy: question?.id, signal, keys: repeatableKeys(id) },
      transcript,
      new Outbox(connection, signal, (error) =>
        settings.log({ event: 'refused', about: thread.id, why: error.message }),
      ),
    )
    this.thread = thread
    this.message = message
    this.question = question
    this.id = id
    this.parts = parts
    // A task takes a status from its child alone.
    this.pulse = { reportedAt: settings.clock.now(), note: '', over: (thread.child?.name ?? agent) !== agent }
  }

  get content(): string {
    return this.message.content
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
    const { pulse } = this
    const { settings } = this.parts
    if (note) pulse.note = String(note).slice(0, MAX_NOTE_LENGTH)
    if (pulse.over || pulse.cancel) return
    const due = pulse.reportedAt + settings.heartbeatSeconds * 1000 - settings.clock.now()
    pulse.cancel = settings.clock.after(Math.max(0, due), () =>
      this.finished ? undefined : this.status(pulse.note || 'Working').catch(() => {}),
    )
  }

  /** In a conversation, the next chat message of a person who is asked counts as the answer, and gets no turn. */
  override ask(question: string, options: QuestionOptions = {}): Promise<Ask> {
    if (this.thread.child) return super.ask(question, options)
    // Asking a person what they meant is no loop.
    const cause = this.question?.from.__typename === 'Person' && this.scope.causedBy === this.question.id
    const asking = cause ? { causedBy: null, ...options } : options
    return this.asking('QUESTION', question, asking, (ask, signal) => this.answerInChat(ask, signal))
  }

  override status(content: string, options?: { progress?: number } & Abortable): Promise<void> {
    this.parts.pool.progress++
    this.pulse.cancel?.()
    Object.assign(this.pulse, { reportedAt: this.parts.settings.clock.now(), note: '', cancel: undefined })
    return super.status(content, options)
  }

  override draft(delta: string): Promise<void> {
    this.active()
    return super.draft(delta)
  }

  /** For the host: stops the heartbeat. */
  end(): void {
    this.pulse.over = true
    this.pulse.cancel?.()
  }

  /** It goes by the thread's messages, so a turn that runs again after a crash finds the same answer. */
  private async answerInChat(ask: Ask, signal: AbortSignal | undefined): Promise<Ask | undefined> {
    if (this.pulse.over || ask.needsApproval || ask.status === 'ANSWERED' || ask.status === 'EXPIRED') return undefined
    const { agent, answers, connection } = this.parts
    const messages = await this.history({ signal })
    const later = messages.slice(messages.findIndex((message) => message.ask?.id === ask.id) + 1)
    const next = later.find(
      ({ id, type, from, to }) =>
        (to?.name ?? agent) === agent &&
        (type === 'ABORT' ||
          (type === 'CHAT' && from.__typename === 'Person' && (ask.to ?? from).name === from.name && !answers.has(id))),
    )
    if (next?.type !== 'CHAT') return undefined
    answers.add(next.id)
    // An agent cannot record an answer to its own question, so it withdraws it. That fails if an answer came first.
    const withdrawn = await connection
      .request(CancelAskDocument, { input: { askId: ask.id } }, { signal })
      .catch(ignoring('CONFLICT'))
    if (withdrawn) return { ...ask, status: 'ANSWERED', answer: next.content, answeredBy: next.from }
    answers.delete(next.id)
    return undefined
  }
}
