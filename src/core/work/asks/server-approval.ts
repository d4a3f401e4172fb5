import type { Actor, Ask, AskPurpose } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { MAX_SECONDS } from '../../input/checks.js'
import { record } from '../../operations/record.js'
import type { Position } from '../threads/scopes.js'
import { aboutAsk, escalateIfDue, openAsk } from './open.js'

/**
 * Asks people, in an actor's name, for a decision on which the server itself will act. The actor hears nothing of it
 * and cannot withdraw it, and it stays open for as long as it takes.
 */
export async function askPeople(
  tx: Tx,
  from: Actor,
  purpose: AskPurpose,
  { runId, outer }: Position,
  question: string,
): Promise<Ask> {
  const options = { needsApproval: true, priority: 'HIGH', causedBy: null, expireAfterSeconds: MAX_SECONDS } as const
  const ask = await openAsk(tx, from, { to: 'people', question, options, thread: outer })
  tx.asks.update(ask, { purpose, runId, attemptId: null })
  tx.consultations.insert({ id: ask.id, workspaceId: tx.workspaceId, type: 'REVIEW', context: null, broadcastId: null })
  await record(tx, { ...aboutAsk(ask), kind: 'CONSULTATION_OPENED', actorId: null })
  await escalateIfDue(tx, ask, null)
  return ask
}
