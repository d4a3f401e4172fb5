// Refusals as JSON-RPC errors, with the codes that A2A assigns and core's code in their data.
import { A2A_ERROR_CODE, A2A_ERROR_DOMAIN, ERROR_INFO_TYPE } from '@a2a-js/sdk/errors'
import { Refusal, type ErrorCode } from '../../base/errors.js'
import { HTTP_STATUS } from '../../base/http.js'
import { SERVER_ERROR } from '../json-rpc.js'

type Reason = keyof typeof A2A_ERROR_CODE

/** A refusal for which the protocol has a more exact reason than its code implies. Null is none of the protocol's. */
export class ProtocolRefusal extends Refusal {
  constructor(
    readonly reason: Reason | null,
    { code, message, details }: Refusal,
    readonly httpStatus = 200,
  ) {
    super(code, message, details)
  }
}

/** For `catch`: puts another error in the place of a refusal with this code. */
export function replaceRefusal(code: ErrorCode, replace: (refusal: Refusal) => Refusal): (error: unknown) => never {
  return (error) => {
    throw error instanceof Refusal && error.code === code ? replace(error) : error
  }
}

const REASONS: Partial<Record<ErrorCode, Reason>> = {
  NOT_FOUND: 'TASK_NOT_FOUND',
  THREAD_CLOSED: 'UNSUPPORTED_OPERATION',
  INVALID_INPUT: 'INVALID_PARAMS',
  CONFLICT: 'INVALID_PARAMS',
  CAPABILITY_MISSING: 'INVALID_PARAMS',
  CURSOR_EXPIRED: 'INVALID_PARAMS',
  TOO_LARGE: 'INVALID_PARAMS',
  STORAGE_FULL: 'INTERNAL_ERROR',
  UNAVAILABLE: 'INTERNAL_ERROR',
  INTERNAL: 'INTERNAL_ERROR',
}

/** What HTTP clients and proxies act on. JSON-RPC reports everything else under 200. */
const SHOWN_IN_HTTP: ReadonlySet<ErrorCode> = new Set(['UNAUTHENTICATED', 'FORBIDDEN', 'RATE_LIMITED', 'UNAVAILABLE'])

export function httpStatusOf(refusal: Refusal): number {
  if (refusal instanceof ProtocolRefusal) return refusal.httpStatus
  return SHOWN_IN_HTTP.has(refusal.code) ? HTTP_STATUS[refusal.code] : 200
}

export function rpcErrorOf(refusal: Refusal): object {
  const { code, message, retryable, details } = refusal
  const reason = refusal instanceof ProtocolRefusal ? refusal.reason : REASONS[code]
  // An ErrorInfo's metadata holds only strings.
  const metadata = Object.entries({ ...details, code, retryable }).map(([key, value]) => [
    key,
    typeof value === 'string' ? value : JSON.stringify(value),
  ])
  const info = reason ? { reason, domain: A2A_ERROR_DOMAIN } : { reason: code, domain: 'parley' }
  return {
    code: reason ? A2A_ERROR_CODE[reason] : SERVER_ERROR,
    message,
    data: [{ '@type': ERROR_INFO_TYPE, ...info, metadata: Object.fromEntries(metadata) }],
  }
}
