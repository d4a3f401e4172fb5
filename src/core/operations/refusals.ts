import { Refusal } from '../../base/errors.js'
import { randomMark } from '../../base/ids.js'
import type { Log } from '../../base/log.js'
import { isMissingRow, refusalForFault } from '../../store/faults.js'

/** What any door tells its caller about an error. An unexpected one is logged, and the caller gets only a reference. */
export function asRefusal(error: unknown, log: Log): Refusal {
  if (error instanceof Refusal) return error
  if (isMissingRow(error))
    return new Refusal('NOT_FOUND', 'Part of this was deleted while it was being read. Read it again.')
  const fault = refusalForFault(error)
  if (fault) return fault
  const reference = randomMark()
  log.error({ err: error, reference }, 'unexpected error')
  return new Refusal(
    'INTERNAL',
    `The server failed unexpectedly. Its log has the cause under the reference ${reference}.`,
    { reference },
  )
}
