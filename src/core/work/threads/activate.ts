import { addSeconds } from '../../../base/clock.js'
import { Refusal } from '../../../base/errors.js'
import { isImported, LIVE } from '../../../store/imported.js'
import type { Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { settingsOf } from '../../identity/settings.js'
import { addLoad } from './load.js'
import { schedule } from './state.js'

export function requireActive(thread: Thread): void {
  if (thread.status === 'ACTIVE') return
  throw new Refusal(
    'THREAD_CLOSED',
    `Thread ${thread.id} is closed as ${thread.status}, which is final. Start a new thread for further work.`,
    {
      status: thread.status,
    },
  )
}

/**
 * The first step of any command that acts in a thread. It refuses a closed one. An imported one becomes live with its
 * open asks, and gets the deadlines that end every wait, counted from now.
 */
export async function activate(tx: Tx, thread: Thread): Promise<Thread> {
  requireActive(thread)
  if (!isImported(thread)) return thread
  tx.threads.update(thread, LIVE)
  for (const ask of await tx.openAsksOn.get(thread.id)) {
    const expiresAt = addSeconds(tx.now, ask.expirySeconds)
    tx.asks.update(ask, { ...LIVE, expiresAt, dueAt: expiresAt })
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
  return thread
}
