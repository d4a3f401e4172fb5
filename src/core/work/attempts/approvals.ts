import type { Ask } from '../../../store/models.js'
import { operation, type WriteCall } from '../../operations/operation.js'

const useApproval = operation<{ askId: string }, void>('useApproval', ({ askId }) => ({
  async run(tx) {
    const ask = await tx.asks.require(askId)
    tx.asks.update(ask, { usedAt: ask.usedAt ?? tx.now })
  },
}))

/**
 * An ask's decision, for a door to show. Before an attempt learns that its request was approved, the approval is
 * recorded as used, so that an attempt which repeats the request has to ask again.
 */
export async function decisionOf(call: WriteCall, ask: Ask): Promise<Ask['decision']> {
  const { caller } = call
  if (
    ask.decision === 'APPROVED' &&
    !ask.usedAt &&
    caller.kind === 'AGENT' &&
    caller.attempt &&
    ask.fromId === caller.id
  )
    await useApproval(call, { askId: ask.id })
  return ask.decision
}
