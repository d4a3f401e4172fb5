import type { Connection } from '../connection/connection.js'
import { hasCode, ParleyError } from '../base/errors.js'
import * as api from '../generated/operations.js'
import { newKey } from '../base/keys.js'
import { optional, unlessAborted } from '../base/signals.js'
import { StepPace } from './step-pace.js'
import { addStep, sizeOfStep } from './steps.js'

const MAX_BATCH = 200
/** Well inside the limit on a request, whatever the characters. */
const MAX_BATCH_CHARACTERS = 200_000

export type Sent = api.SendMessageMutation['sendMessage']['message']

interface Batch {
  statuses?: api.SendMessageInput[]
  draft?: api.SendDraftInput
  steps?: api.StepInput[]
  size: number
}

/** For statuses, and so never a repeatable key: work that runs again has to show again that it is alive. */
function keyed<Input>(input: Input): Input {
  return { ...input, idempotencyKey: newKey() }
}

/**
 * Writes to one thread in the order of the calls, whether or not each is awaited. Statuses, drafts and steps that
 * pile up behind a request go out together.
 */
export class Outbox {
  private last: Promise<unknown> = Promise.resolve()
  /** The last thing in the queue, while it has not left and can take more. */
  private open: (Batch & { sent: Promise<void> }) | undefined
  /** What `queue` has been given and has not yet written. */
  private readonly unwritten = new Set<Promise<unknown>>()
  private readonly refusals = new WeakMap<api.SendMessageInput, unknown>()
  private readonly pace = new StepPace()
  private drafted = 0

  /** `onRefused` hears of every write that the server refuses, since its caller may not be listening. */
  constructor(
    private readonly connection: Connection,
    private readonly signal: AbortSignal | undefined,
    private readonly onRefused: (error: ParleyError) => void = () => {},
  ) {}

  /** Runs any write after those before it. */
  queue<T>(write: () => Promise<T>): Promise<T> {
    const written = this.append(write)
    this.unwritten.add(written)
    void optional(written.finally(() => this.unwritten.delete(written)))
    return written
  }

  /** Waits for all that is on its way. It rejects if any of that is refused, other than a status, draft or step. */
  async flush(): Promise<void> {
    const unwritten = [...this.unwritten]
    this.hurry()
    await this.last
    await Promise.all(unwritten)
  }

  /** Lets the steps that are held back go at once. Anything that is queued behind them does so too. */
  hurry(): void {
    this.pace.hurry()
  }

  async send(input: api.SendMessageInput, signal: AbortSignal): Promise<Sent> {
    this.drafted = 0
    const sending = this.queue(() => this.connection.request(api.SendMessageDocument, { input }, { signal }))
    return (await unlessAborted(sending, signal)).sendMessage.message
  }

  async status(input: api.SendMessageInput): Promise<void> {
    const { open } = this
    const size = String(input.content).length
    if (open?.statuses && open.statuses.length < MAX_BATCH && (open.size += size) <= MAX_BATCH_CHARACTERS) {
      open.statuses.push(input)
      await open.sent
    } else {
      const statuses = [input]
      await this.gather({ statuses, size }, () => this.sendStatuses(statuses))
    }
    if (this.refusals.has(input)) throw this.refusals.get(input)
  }

  draft(input: api.SendDraftInput): Promise<void> {
    const { open, connection, signal } = this
    const draft = { ...input, offset: this.drafted }
    const size = input.delta.length
    this.drafted += size
    if (open?.draft && (open.size += size) <= MAX_BATCH_CHARACTERS) {
      open.draft.delta += input.delta
      return open.sent
    }
    // A draft is only a preview, so one that meets a passing fault is dropped.
    return this.gather({ draft, size }, () =>
      connection.request(api.SendDraftDocument, { input: draft }, { signal, retry: false }).catch((error: unknown) => {
        if (!(error instanceof ParleyError && error.retryable)) throw error
      }),
    )
  }

  /** `send` is called with this step, and with those that have joined it by then. */
  step(step: api.StepInput, send: (steps: api.StepInput[]) => Promise<unknown>): Promise<void> {
    const { open } = this
    const size = sizeOfStep(step)
    if (open?.steps && open.steps.length < MAX_BATCH && (open.size += size) <= MAX_BATCH_CHARACTERS) {
      addStep(open.steps, step)
      return open.sent
    }
    const steps = [step]
    const write = (): Promise<unknown> =>
      send(steps).catch(async (error: unknown) => {
        if (steps.length === 1 || !hasCode(error, 'INVALID_INPUT', 'TOO_LARGE')) throw error
        for (const one of steps) await send([one]).catch((own: unknown) => this.report(own))
      })
    return this.gather({ steps, size }, write, this.pace)
  }

  /** The server takes all or none, so after a bad one each goes by itself. */
  private async sendStatuses(messages: api.SendMessageInput[]): Promise<void> {
    const { connection, signal } = this
    try {
      await connection.request(api.SendMessagesDocument, { input: keyed({ messages }) }, { signal })
    } catch (error) {
      // The caller made no batch, so a place in one would only puzzle it.
      if (error instanceof ParleyError) error.message = error.message.replace(/^messages\[\d+\]: /, '')
      if (!hasCode(error, 'INVALID_INPUT', 'TOO_LARGE')) throw error
      for (const input of messages)
        await connection.request(api.SendMessageDocument, { input: keyed(input) }, { signal }).catch((own: unknown) => {
          this.refusals.set(input, own)
          this.report(own)
        })
    }
  }

  private gather(first: Batch, write: () => Promise<unknown>, pace?: StepPace): Promise<void> {
    const sent = this.append(async () => {
      if (turn) await turn
      if (this.open?.sent === sent) this.open = undefined
      await write()
    })
    const turn = pace?.next()
    this.open = { ...first, sent }
    return sent
  }

  /** The same as `queue`, for a write whose refusal is only reported. */
  append<T>(write: () => Promise<T>): Promise<T> {
    this.open = undefined
    this.hurry()
    const written = this.last.then(write)
    this.last = written.catch((error: unknown) => this.report(error))
    return written
  }

  private report(error: unknown): void {
    if (error instanceof ParleyError && error.code !== 'STOPPED') this.onRefused(error)
  }
}
