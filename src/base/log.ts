import type { Logger } from 'pino'

export type Log = Logger

/** Errors of these kinds quote their input, which may be a token or a message's text. */
const QUOTES_INPUT = new Set(['PrismaClientValidationError', 'SyntaxError'])

/** An error as it may be logged: name, code and stack, without any attached request or row. */
export function describeError(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) return { type: typeof error }
  const stack = error.stack ?? ''
  const hidden = QUOTES_INPUT.has(error.name)
  return {
    type: error.name,
    code: 'code' in error ? error.code : undefined,
    message: hidden ? undefined : error.message,
    stack: hidden ? stack.replace(error.message, '(text withheld)') : stack,
    cause: error.cause === undefined ? undefined : describeError(error.cause),
  }
}
