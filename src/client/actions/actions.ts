import { NotApprovedError, StoppedError } from '../base/errors.js'
import type { Gate } from '../base/gate.js'
import { newKey, repeatableKeys, type KeyMaker } from '../base/keys.js'
import { linked, optional } from '../base/signals.js'
import type {
  Abortable,
  Agent,
  Ask,
  AskOptions,
  ConsultationType,
  Repeatable,
  Reply,
  TaskInput,
} from '../base/types.js'
import type { Connection } from '../connection/connection.js'
import { acknowledgeAbout, allPages, readAsk, waitForAsk } from '../connection/reading.js'
import * as api from '../generated/operations.js'
import { createThread } from './delegating.js'
import { Delegation, type ParentHandlers } from './delegation.js'
import { StageHandle } from './stage-handle.js'

/** The work in hand, from which each call takes what it would otherwise have to be told. */
export interface Scope {
  threadId?: string
  attempt?: number
  /** The ask that is being answered. */
  causedBy?: string
  signal?: AbortSignal
  /** Set inside a handler. */
  keys?: KeyMaker
  /** Set inside a turn, whose calls wait at it while the work is paused. */
  gate?: Gate
}

export interface AskingOptions extends AskOptions, Repeatable {
  /** False to get the ask as soon as it is stored. `waitForAsk` then waits for its end. */
  wait?: boolean
}

export interface ConsultOptions extends AskingOptions {
  /** Background for whoever answers. */
  context?: string
  type?: ConsultationType
}

export interface DelegateOptions<Self> extends TaskInput, ParentHandlers<Self>, Repeatable {
  /** The key of the run to join. Work inside a thread joins that thread's. */
  run?: string
}

export interface StageOptions<Self>
  extends
    Omit<api.StartStageInput, 'idempotencyKey' | 'outerThreadId' | 'attempt' | 'followsStageId'>,
    ParentHandlers<Self>,
    Repeatable {
  /** The stage after whose success this one starts. */
  follows?: { id: string }
}

const WITHDRAW_MS = 2000
const NEVER = new AbortController().signal

/** What an actor can do wherever it is: delegate, consult, and look others up. */
export class Actions {
  constructor(
    readonly connection: Connection,
    /** @internal */
    readonly scope: Scope = {},
  ) {}

  /** Aborts, with a StoppedError, when the work in hand is no longer wanted. Pass it to whatever takes long. */
  get signal(): AbortSignal {
    return this.scope.signal ?? NEVER
  }

  /** Hands a task to a child, or to whoever has a capability. Resolves once it is stored. */
  delegate(options: DelegateOptions<this>): Promise<Delegation<this>> {
    const { run, onQuestion, onReview, signal, idempotencyKey, ...task } = options
    return this.during(signal, async (both) => {
      const input = this.keyed(
        { task, run, outerThreadId: this.scope.threadId, attempt: this.scope.attempt },
        idempotencyKey,
      )
      return this.follow(await createThread(this.connection, input, both), { onQuestion, onReview, signal })
    })
  }

  /** Takes up the parent's side of a thread that exists already. */
  follow(threadId: string, options: ParentHandlers<this> & Abortable = {}): Delegation<this> {
    return new Delegation(this, threadId, options)
  }

  /** Delegates several tasks with one outcome. */
  startStage(options: StageOptions<this>): Promise<StageHandle<this>> {
    const { follows, onQuestion, onReview, signal, idempotencyKey, ...stage } = options
    const placed = {
      ...stage,
      followsStageId: follows?.id,
      outerThreadId: this.scope.threadId,
      attempt: this.scope.attempt,
    }
    return this.during(signal, async () => {
      const input = this.keyed(placed, idempotencyKey)
      const { startStage } = await this.request(api.StartStageDocument, { input }, signal)
      return new StageHandle(this, startStage.stage.id, { onQuestion, onReview, signal })
    })
  }

  /** Asks one actor, or people if `to` is null. Resolves when the ask is answered, expires or is cancelled. */
  consult(to: string | null, question: string, options: ConsultOptions = {}): Promise<Ask> {
    return this.during(options.signal, async (signal) => {
      const input = this.consulting({ to, question }, options)
      const { consult } = await this.request(api.ConsultDocument, { input }, signal)
      return this.resolution(consult.consultation.id, options, signal)
    })
  }

  /** Asks several at once, and resolves when each ask has ended. */
  broadcast(to: string[], question: string, options: ConsultOptions = {}): Promise<Ask[]> {
    return this.during(options.signal, async (signal) => {
      const input = this.consulting({ to, question }, options)
      const { broadcast } = await this.request(api.BroadcastDocument, { input }, signal)
      const ids = broadcast.consultations.map(({ id }) => id)
      // One at a time, since each wait hears of every ask that ends.
      const asks: Ask[] = []
      try {
        for (const id of ids) asks.push(await this.resolution(id, options, signal))
      } catch (error) {
        await Promise.all(ids.slice(asks.length + 1).map((id) => this.withdraw(id, signal)))
        throw error
      }
      return asks
    })
  }

  /** Takes a conflict to the dispatcher, or to people. Do not proceed unless it comes back ANSWERED. */
  escalate(conflict: string, options: Omit<ConsultOptions, 'type'> = {}): Promise<Ask> {
    return this.during(options.signal, async (signal) => {
      const input = this.consulting({ conflict }, options)
      const { escalate } = await this.request(api.EscalateDocument, { input }, signal)
      return this.resolution(escalate.consultation.id, options, signal)
    })
  }

  /** Resolves only if a person approves. Anything else throws a NotApprovedError. */
  requestApproval(question: string, options: Omit<ConsultOptions, 'needsApproval' | 'wait'> = {}): Promise<Ask> {
    return this.during(options.signal, async () => {
      const ask = await this.consult(null, question, { ...options, needsApproval: true, wait: true })
      if (ask.decision !== 'APPROVED') throw new NotApprovedError(ask)
      return ask
    })
  }

  /** Answers a question or consultation. The first answer wins, and a later one is a CONFLICT. */
  answer(ask: string | { id: string }, reply: Reply, { signal, idempotencyKey }: Repeatable = {}): Promise<Ask> {
    return this.during(signal, async () => {
      const askId = typeof ask === 'string' ? ask : ask.id
      const input = this.keyed({ askId, ...(typeof reply === 'string' ? { answer: reply } : reply) }, idempotencyKey)
      return (await this.request(api.AnswerDocument, { input }, signal)).answer.ask
    })
  }

  /** Waits for an ask that was made elsewhere, without withdrawing it if the signal aborts. */
  waitForAsk(id: string, { signal }: Abortable = {}): Promise<Ask> {
    return this.during(signal, (both) => waitForAsk(this.connection, id, both))
  }

  /** The agents that have a capability by that name, or one that mentions every word of `search`; or else all. */
  findAgents(options: { capability?: string; search?: string; online?: boolean } & Abortable = {}): Promise<Agent[]> {
    const { capability, search, online } = options
    return this.during(options.signal, async (signal) => {
      const listed = await allPages(
        async (after) => (await this.request(api.AgentsDocument, { capability, online, after }, signal)).agents,
      )
      if (!search) return listed
      const matches = await allPages(
        async (after) => (await this.request(api.SearchCapabilitiesDocument, { search, after }, signal)).capabilities,
      )
      const holders = new Set(matches.map(({ agent }) => agent.name))
      return listed.filter(({ name }) => holders.has(name))
    })
  }

  /** The same, for work that is done in order to answer or review something. @internal */
  within(scope: Pick<Scope, 'causedBy' | 'signal'>, seed: string): this {
    return Object.create(this, { scope: { value: { ...this.scope, ...scope, keys: repeatableKeys(seed) } } }) as this
  }

  /** Runs `work` once no pause holds it, with a signal that aborts with the caller's and with the work in hand. @internal */
  during<T>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { gate } = this.scope
    return this.evenIfPaused(signal, (both) => (gate?.paused ? gate.passed(both).then(() => work(both)) : work(both)))
  }

  /** For a result, which a pause does not hold up. @internal */
  evenIfPaused<T>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.contained(linked([signal, this.scope.signal], (both) => work(both.signal)))
  }

  /** A stop rejects all of a handler's calls at once. One that it has not awaited yet must not end the process. @internal */
  contained<T>(call: Promise<T>): Promise<T> {
    return this.scope.keys ? optional(call) : call
  }

  protected request<Data, Variables>(
    document: api.TypedDocumentString<Data, Variables>,
    variables: NoInfer<Variables>,
    signal: AbortSignal | undefined,
  ): Promise<Data> {
    return this.during(signal, (both) => this.connection.request(document, variables, { signal: both }))
  }

  protected keyed<Input extends object>(input: Input, given: string | undefined): Input & { idempotencyKey: string } {
    return { ...input, idempotencyKey: given ?? (this.scope.keys ?? newKey)(input) }
  }

  protected askOptions({ signal: _signal, idempotencyKey: _key, wait: _wait, ...options }: AskingOptions): AskOptions {
    return { ...options, causedBy: options.causedBy === undefined ? this.scope.causedBy : options.causedBy }
  }

  /** Waits for the caller's own ask. Giving up withdraws it, so that nobody answers in vain. */
  protected async resolution(id: string, { wait }: AskingOptions, signal: AbortSignal): Promise<Ask> {
    try {
      if (wait === false) return await readAsk(this.connection, id, signal)
      const ask = await waitForAsk(this.connection, id, signal)
      if (ask.__typename === 'Consultation') await acknowledgeAbout(this.connection, [id], signal)
      return ask
    } catch (error) {
      await this.withdraw(id, signal)
      throw error
    }
  }

  private async withdraw(askId: string, { aborted, reason }: AbortSignal): Promise<void> {
    // The next attempt asks again, and finds it still open.
    if (!aborted || (reason instanceof StoppedError && (reason.why === 'shutdown' || reason.why === 'lost'))) return
    const options = { signal: AbortSignal.timeout(WITHDRAW_MS), retry: false }
    await this.connection.request(api.CancelAskDocument, { input: { askId } }, options).catch(() => {})
  }

  private consulting<Input extends object>(
    own: Input,
    { context, type, ...options }: ConsultOptions,
  ): Input & { idempotencyKey: string } {
    const { threadId, attempt } = this.scope
    return this.keyed(
      { ...own, context, type, threadId, attempt, ask: this.askOptions(options) },
      options.idempotencyKey,
    )
  }
}
