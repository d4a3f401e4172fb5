import type { ErrorCode } from '../protocol/error-codes.js'

export type { ErrorCode }

const RETRYABLE: ReadonlySet<ErrorCode> = new Set(['RATE_LIMITED', 'UNAVAILABLE'])

/** A "no" meant for the caller. Its message says what to do next. */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Readonly<Record<string, unknown>> = {},
  ) {
    super(message)
  }

  /** Whether the same request, unchanged, may succeed later. */
  get retryable(): boolean {
    return RETRYABLE.has(this.code)
  }
}

export function invalid(message: string): Refusal {
  return new Refusal('INVALID_INPUT', message)
}

export function notFound(what: string, id: string): Refusal {
  return new Refusal('NOT_FOUND', `There is no ${what} ${quote(id)} that you can see. Check the id.`)
}

export function shuttingDown(): Refusal {
  return new Refusal('UNAVAILABLE', 'This server is shutting down. Reconnect and try again.')
}

/** A caller's text, short and escaped, for use inside a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80).toWellFormed()}…` : text)
}

/** A reason not to start that the operator can mend. It is printed as one sentence, without a stack. */
export class StartupError extends Error {}
