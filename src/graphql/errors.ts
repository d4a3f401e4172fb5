import { GraphQLError, type ExecutionResult } from 'graphql'
import { invalid, invalidField, Refusal } from '../base/errors.js'
import type { Log } from '../base/log.js'
import { asRefusal } from '../core/operations/refusals.js'

const MAX_MESSAGE_LENGTH = 1000

/** Any error as a client gets it: with a code, `retryable`, and nothing of the server's insides. A second pass changes nothing. */
export function present(error: unknown, log: Log): GraphQLError {
  const located = error instanceof GraphQLError ? error : undefined
  const cause = located?.originalError ?? error
  // An error without a path is in the document or its variables, unless it is only Yoga's wrapping of what a plugin threw.
  const inRequest = located && !located.path && (located.locations || !located.originalError)
  const refusal = inRequest && !(cause instanceof Refusal) ? badRequest(located.message) : asRefusal(cause, log)
  return new GraphQLError(refusal.message, {
    nodes: located?.nodes,
    source: located?.source,
    positions: located?.positions,
    path: located?.path,
    originalError: refusal,
    extensions: { ...refusal.details, code: refusal.code, retryable: refusal.retryable },
  })
}

/** graphql-js gives the place of a rejected variable only in its message. */
const NO_INT = /^Variable "\$\w+" got invalid value (-?[\d.e+-]+) at "\w+\.([\w.[\]]+)"; Int cannot represent/

function badRequest(message: string): Refusal {
  const [, value, field] = NO_INT.exec(message) ?? []
  if (!field) return invalid(shorten(message))
  return Number.isInteger(Number(value))
    ? invalidField(field, `is out of range, since ${value} needs more than 32 bits.`)
    : invalidField(field, `must be a whole number, not ${value}.`)
}

/** graphql-js quotes a rejected value whole, and gives the reason after it. */
function shorten(message: string): string {
  if (message.length <= MAX_MESSAGE_LENGTH) return message
  return `${message.slice(0, MAX_MESSAGE_LENGTH / 2)} … ${message.slice(-MAX_MESSAGE_LENGTH / 2)}`.toWellFormed()
}

export function presented(
  result: { data?: ExecutionResult['data']; errors?: readonly unknown[] },
  log: Log,
): ExecutionResult {
  return result.errors
    ? { ...result, errors: result.errors.map((error) => present(error, log)) }
    : (result as ExecutionResult)
}
