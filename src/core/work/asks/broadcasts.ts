import type { AskStatus, Decision } from '../../../store/models.js'
import type { View } from '../../identity/view.js'
import { visibleAsks } from '../../identity/visibility.js'
import type { Call } from '../../operations/call.js'

/** How the consultations of one broadcast stand together. */
export interface Broadcast {
  id: string
  count: number
  answeredCount: number
  approvedCount: number
  rejectedCount: number
  status: AskStatus
  decision: Decision | null
}

/** A broadcast has the first of these that any of its consultations has. */
const STATUSES: AskStatus[] = ['ESCALATED', 'OPEN', 'ANSWERED', 'EXPIRED', 'CANCELLED']

async function tally({ find, caller }: Call, ids: readonly string[]): Promise<Broadcast[]> {
  const broadcasts: Broadcast[] = []
  for (const id of ids) {
    const parts = await find('Consultation', { where: { broadcastId: id }, select: { id: true } })
    const where = { ...visibleAsks(caller), id: { in: parts.map((part) => part.id) } }
    const asks = await find('Ask', { where, select: { status: true, decision: true } })
    const decided = (decision: Decision): number => asks.filter((ask) => ask.decision === decision).length
    const [approvedCount, rejectedCount] = [decided('APPROVED'), decided('REJECTED')]
    broadcasts.push({
      id,
      count: asks.length,
      answeredCount: asks.filter(({ status }) => status === 'ANSWERED').length,
      approvedCount,
      rejectedCount,
      status: STATUSES.find((status) => asks.some((ask) => ask.status === status)) ?? 'CANCELLED',
      decision: rejectedCount > 0 ? 'REJECTED' : approvedCount > 0 && approvedCount === asks.length ? 'APPROVED' : null,
    })
  }
  return broadcasts
}

/** It counts the consultations that the caller may see. */
export function broadcastOf(view: View, id: string): Promise<Broadcast> {
  return view.loader(tally).load(id)
}
