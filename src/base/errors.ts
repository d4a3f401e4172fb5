import type { Instead } from '../protocol/advice.js'
import type { ErrorCode } from '../protocol/error-codes.js'
import { whyNotFound } from '../protocol/not-found.js'

export type { ErrorCode }

const RETRYABLE: ReadonlySet<ErrorCode> = new Set(['RATE_LIMITED', 'UNAVAILABLE'])

/** A "no" meant for the caller. Its message says what to do next. */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Readonly<Record<string, unknown>> & { instead?: Instead } = {},
  ) {
    super(message)
  }

  /** Whether the same request, unchanged, may succeed later. */
  get retryable(): boolean {
    return RETRYABLE.has(this.code) || 'retryAfterSeconds' in this.details
  }
}

export function invalid(message: string, instead?: Instead): Refusal {
  return new Refusal('INVALID_INPUT', message, instead && { instead })
}

/** A refusal of one input. It carries the input's name and bounds, so that a form can say it in its own words. */
export function invalidField(field: string, problem: string, bounds?: { min?: number; max?: number }): Refusal {
  return new Refusal('INVALID_INPUT', `${field} ${problem}`, { field, ...bounds })
}

export function notFound(what: string, id: string): Refusal {
  return new Refusal('NOT_FOUND', whyNotFound(what, id, quote(id)))
}

export function shuttingDown(): Refusal {
  return new Refusal('UNAVAILABLE', 'This server is shutting down. Reconnect and try again.')
}

/** A caller's text, short and escaped, for use inside a message. */
export function quote(text: string): string {
  return quoteUpTo(80, text)
}

export function quoteUpTo(length: number, text: string): string {
  return JSON.stringify(text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text)
}

/** A reason not to start that the operator can mend. It is printed as one sentence, without a stack. */
export class StartupError extends Error {}
