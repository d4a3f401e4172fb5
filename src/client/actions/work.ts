import { found } from '../base/errors.js'
import { optional, unlessAborted } from '../base/signals.js'
import type { Abortable, Ask, AttachmentInput, Message, Repeatable } from '../base/types.js'
import type { Connection } from '../connection/connection.js'
import { acknowledgeAbout } from '../connection/reading.js'
import { Transcript } from '../connection/transcript.js'
import * as api from '../generated/operations.js'
import { Actions, type AskingOptions, type Scope } from './actions.js'
import { Outbox, type Sent } from './outbox.js'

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
}

/** An agent's side of one thread. What it delegates or asks from here is tied to the thread. */
export class Work extends Actions {
  readonly threadId: string
  /** An object, so that the copies which `within` makes share it. */
  protected readonly state: { ending?: 'closed' | 'in review' } = {}

  constructor(
    connection: Connection,
    scope: Scope & { threadId: string },
    private readonly transcript = new Transcript(connection, scope.threadId),
    protected readonly outbox = new Outbox(connection, scope.signal),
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
    return optional(unlessAborted(sent, signal))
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

  /** Closes the thread as FAILED. */
  fail(error: string, { signal }: Abortable = {}): Promise<void> {
    const input = { threadId: this.threadId, attempt: this.scope.attempt, outcome: 'FAILED', error } as const
    return this.finishing('closed', () =>
      this.outbox.queue(() => this.request(api.CloseThreadDocument, { input }, signal)),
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
    return this.during(signal, (both) => this.outbox.send(this.keyed(input, idempotencyKey), both))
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
