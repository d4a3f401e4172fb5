import type { ErrorCode as ServerCode } from './error-codes.js'

/** The server's codes, and those for what the SDK itself finds. */
export type ErrorCode = ServerCode | 'UNREACHABLE' | 'THREAD_FAILED' | 'STAGE_FAILED' | 'NOT_APPROVED' | 'STOPPED'

export class ParleyError extends Error {
  override name = 'ParleyError'

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** What the server added, such as a deadlock's `cycle` or a conflict's `existingId`. */
    readonly details: Readonly<Record<string, unknown>> = {},
    /** Whether the same call may succeed later. */
    readonly retryable = false,
  ) {
    super(message)
  }
}
