// Imported work is history: nobody waits on it, and nothing happens to it by itself. `importedAt` marks it, for as
// long as that is so. Once somebody acts in it, it is live, and has the deadlines that end every wait.
import { addSeconds } from '../../base/clock.js'
import type { Thread } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { settingsOf } from '../workspaces/settings.js'
import { addLoad } from './delegate.js'
import { refresh, schedule } from './state.js'

/** Makes an imported, active thread live with its open asks. Their time counts from now. */
export async function resume(tx: Tx, thread: Thread): Promise<void> {
  tx.threads.update(thread, { importedAt: null })
  for (const ask of await tx.openAsksOn.get(thread.id)) {
    const expiresAt = addSeconds(tx.now, ask.expirySeconds)
    tx.asks.update(ask, { importedAt: null, expiresAt, dueAt: expiresAt })
  }
  if (thread.childId) {
    const settings = settingsOf(tx.workspace)
    tx.threads.update(thread, {
      maxQuestions: thread.maxQuestions ?? settings.maxQuestions,
      idleTimeoutSeconds: thread.idleTimeoutSeconds ?? settings.idleTimeoutSeconds,
      deadlineAt: addSeconds(tx.now, settings.timeoutSeconds),
    })
    schedule(tx, thread)
    addLoad(tx, await tx.actors.require(thread.childId), 1)
  }
  await refresh(tx, thread.id)
}
