// What an agent's errors mean.
import { RequestError, type StopReason } from '@agentclientprotocol/sdk/unstable'
import { textAt } from '../loose.js'

const AUTH_REQUIRED = -32000
/** The protocol's own code, and the one that Gemini CLI uses. */
const QUOTA_CODES = [-32003, 429]
const RATE_LIMIT = /rate.?limit|usage.?limit|too many requests|\b429\b/i
const FIRST_WAIT_SECONDS = 60
const MAX_GUESS_SECONDS = 1800
const MAX_WAIT_SECONDS = 7 * 86_400

export const UNFINISHED: Record<Exclude<StopReason, 'end_turn'>, string> = {
  refusal: 'refused to go on',
  max_tokens: "was cut off at its model's limit on tokens",
  max_turn_requests: 'was cut off at its limit on requests in one turn',
  cancelled: 'cancelled its turn',
}

export function needsSignIn(error: unknown): boolean {
  return error instanceof RequestError && error.code === AUTH_REQUIRED
}

export function isRateLimit(error: unknown): error is RequestError {
  if (!(error instanceof RequestError)) return false
  const kinds = ['errorKind', 'codexErrorInfo'].map((field) => textAt(error.data, field))
  return QUOTA_CODES.includes(error.code) || RATE_LIMIT.test([error.message, ...kinds].join(' '))
}

/** Until the time that the provider names, or else twice as long for each limit that was met `before` in a row. */
export function secondsToWait({ data }: RequestError, before: number, now: number): number {
  const named = (Date.parse(textAt(data, 'resetsAt') ?? '') - now) / 1000
  if (named > 0) return Math.ceil(Math.min(named, MAX_WAIT_SECONDS))
  return Math.min(FIRST_WAIT_SECONDS * 2 ** before, MAX_GUESS_SECONDS)
}
