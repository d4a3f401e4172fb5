import type { Find } from '../../../store/find.js'
import type { Thread } from '../../../store/models.js'
import { partsBy } from '../../identity/view.js'
import { reviewOf } from '../attempts/rules.js'

/** The id of the COMPLETION that is in review. */
export async function lastResultId({ find }: { find: Find }, thread: Thread): Promise<string | undefined> {
  const known = reviewOf(thread)?.resultId
  if (known) return known
  const where = { threadId: thread.id, type: 'COMPLETION' } as const
  return (await find('Message', { where, select: { id: true }, orderBy: { sequence: 'desc' }, take: 1 }))[0]?.id
}

/** The messages of a visible thread that accepted its work or sent it back. */
export const verdictsIn = partsBy('Message', 'threadId', { verdict: { not: null } })
