import { duration } from '../../../protocol/duration.js'
import type { Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { settingsOf } from '../../identity/settings.js'
import { inThread, record } from '../../operations/record.js'
import { endThread } from '../tasks/end.js'
import { concludeAttempt } from '../tasks/policy.js'
import { reserveAllTurns } from '../threads/freeze.js'
import { tellThread } from '../threads/membership.js'
import { addNote } from '../threads/notes.js'
import { nextDeadline, updateState } from '../threads/state.js'

/** Flags or ends a thread whose time has come. `dueAt` is often early, and then this only moves it on. */
export async function fireThreadDeadline(tx: Tx, thread: Thread): Promise<void> {
  // A worker may have come, and the job that tells the queue not yet have reached it.
  await updateState(tx, thread.id)
  while (thread.status === 'ACTIVE') {
    const next = nextDeadline(thread, settingsOf(tx.workspace))
    if (!next || next.at > tx.now) return tx.threads.update(thread, { dueAt: next?.at ?? null })
    if (next.action === 'REQUEUE') {
      tx.threads.update(thread, { notBefore: null })
      await reserveAllTurns(tx, thread)
    } else if (next.action === 'STALL') {
      tx.threads.update(thread, { stalledAt: tx.now })
      const { name } = await tx.actors.require(thread.childId!)
      const quiet = duration(next.at.getTime() - thread.idleSince!.getTime())
      addNote(tx, thread, 'STALLED', null, `The task stalled: ${name} had been quiet for ${quiet}.`)
      const notices = await tellThread(tx, thread, 'STALL', thread.parentId)
      await record(tx, { ...inThread(thread), kind: 'THREAD_STALLED', actorId: null, priority: 'HIGH', notices })
    } else if (next.action === 'TIMEOUT') {
      await endThread(tx, thread, { outcome: 'TIMEOUT', byId: null, error: 'It reached its deadline.' })
    } else {
      const error = `Its child was idle for ${thread.idleTimeoutSeconds} s.`
      await concludeAttempt(tx, thread, { outcome: 'TIMEOUT', byId: null, error })
    }
  }
}
