import { whyNotFound } from '../../protocol/not-found.js'
import { tlsProblem } from '../../protocol/certificates.js'
import { ParleyError, type ErrorCode } from '../../protocol/parley-error.js'
import type { Ask, Stage, Thread } from './types.js'

export { ParleyError, type ErrorCode }

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is ParleyError {
  return error instanceof ParleyError && codes.includes(error.code)
}

/** For `.catch`: lets through every error but those with these codes. */
export function ignoring(...codes: ErrorCode[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error
  }
}

/** Calls a listener that only watches. Whatever it throws goes to the console, and stops nothing. */
export function notify<T>(listener: ((value: T) => unknown) | undefined, value: T): void {
  void (async () => listener?.(value))().catch((error: unknown) => console.error(error))
}

export interface ReportedError {
  message: string
  path?: (string | number)[]
  extensions?: Record<string, unknown>
}

export function fromServer({ message, extensions = {} }: ReportedError): ParleyError {
  const { code = 'INTERNAL', retryable, ...details } = extensions
  return new ParleyError(code as ErrorCode, message, details, retryable === true)
}

/** What a server said in a body. A proxy's error page, or another program's, says nothing. */
export function replyIn<Reply>(text: string): Partial<Reply> & { errors?: ReportedError[] } {
  try {
    return JSON.parse(text) ?? {}
  } catch {
    return {}
  }
}

/** Whether a proxy's HTTP status says that the same request may succeed later. */
export function isPassing(status: number): boolean {
  return status >= 500 || status === 408 || status === 429
}

/** Why a request or a socket got no answer, in a few words. */
export function causeOf(error: unknown): string {
  const { cause, message, reason } = error as { cause?: Error & { code?: string }; message?: string; reason?: string }
  return cause?.code ?? cause?.message ?? (message || reason || 'the connection was lost')
}

/** Undefined unless the connection failed over TLS. */
export function tlsError(error: unknown, url: string, retryable: boolean): ParleyError | undefined {
  const problem = tlsProblem(error)
  if (!problem) return undefined
  return new ParleyError('UNREACHABLE', `Cannot use the server at ${url}: ${problem}.`, {}, retryable)
}

export function found<T>(value: T | null | undefined, what: string, id: string): T {
  if (value != null) return value
  throw new ParleyError('NOT_FOUND', whyNotFound(what, id, JSON.stringify(id)))
}

/** A delegation ended as FAILED, TIMEOUT or ABANDONED. */
export class ThreadFailedError extends ParleyError {
  override name = 'ThreadFailedError'

  constructor(readonly thread: Thread) {
    const task = thread.child ? `The task for ${thread.child.name}` : 'The conversation'
    super('THREAD_FAILED', `${task} ended as ${thread.status}${thread.error ? `: ${thread.error}` : '.'}`)
  }
}

/** A stage ended as FAILED or CANCELLED. */
export class StageFailedError extends ParleyError {
  override name = 'StageFailedError'

  constructor(
    readonly stage: Stage,
    readonly threads: Thread[],
  ) {
    super('STAGE_FAILED', `The stage ${stage.name} ended as ${stage.status}${stage.reason ? `: ${stage.reason}` : '.'}`)
  }
}

/** An approval was rejected, expired or was cancelled. It is thrown, so that none of these can be taken for a yes. */
export class NotApprovedError extends ParleyError {
  override name = 'NotApprovedError'

  constructor(readonly ask: Ask) {
    const why = ask.answeredBy
      ? `${ask.answeredBy.name} rejected it${ask.answer ? `: ${ask.answer}` : '.'}`
      : `it ended as ${ask.status} before anybody decided.`
    super('NOT_APPROVED', `The request was not approved: ${why}`)
  }
}

const STOPS = {
  closed: 'The thread has closed.',
  aborted: 'This turn was aborted.',
  restarted: 'The thread was restarted.',
  removed: 'The thread was given to somebody else, or this agent was taken out of it.',
  resolved: 'The ask needs no answer any more.',
  shutdown: 'The host is shutting down.',
  lost: 'The lease on this work has run out, and it has gone to another worker.',
  disposed: 'The instance was disposed.',
}

export type Stop = keyof typeof STOPS

/** The reason of a handler's signal: its work is no longer wanted here. */
export class StoppedError extends ParleyError {
  override name = 'StoppedError'

  constructor(readonly why: Stop) {
    super('STOPPED', STOPS[why])
  }
}

/** Throw it from a handler that cannot go on yet, as at a provider's rate limit. It uses up no attempt of the task. */
export class RetryLater extends Error {
  override name = 'RetryLater'

  constructor(
    readonly seconds: number,
    why: string,
  ) {
    super(why)
    if (!(seconds > 0 && seconds <= 366 * 86_400))
      throw new RangeError(`RetryLater takes a number of seconds above 0 and up to a year, not ${seconds}.`)
  }
}

/** Throw it from a handler whose task would fail again, so that no retry follows. */
export class FinalError extends Error {
  override name = 'FinalError'
}
