import type { Actor } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { cancel } from '../asks/resolve.js'
import { settle } from '../inbox/acknowledge.js'
import { replaceCapabilities } from '../registry/capabilities.js'
import { finishStage, isImported } from '../stages/progress.js'
import { endThread } from '../threads/close.js'
import { endWebhooksOf } from '../webhooks/progress.js'
import { announce } from './agents.js'
import { revoke } from './tokens.js'

/** Takes an actor out of service with every agent that it spawned, and ends all that waits on them. */
export async function retire(tx: Tx, actor: Actor, by: Actor): Promise<void> {
  if (actor.retiredAt) return
  const leaving = [actor]
  for (const one of leaving) if (one.kind === 'AGENT') leaving.push(...(await tx.activeAgentsRegisteredBy.get(one.id)))

  // All go before any work is ended, so that a stage which starts as a result cannot pick one of them.
  for (const one of leaving) {
    tx.actors.update(one, { retiredAt: tx.now })
    revoke(tx, await tx.liveTokensOf.get(one.id))
    await replaceCapabilities(tx, one, [])
    await endWebhooksOf(tx, one.id)
    if (tx.workspace.dispatcherId === one.id) tx.workspaces.update(tx.workspace, { dispatcherId: null })
    if (one.kind === 'AGENT') await announce(tx, 'AGENT_RETIRED', one, by)
  }
  for (const one of leaving) {
    for (const stage of await tx.openStagesOwnedBy.get(one.id))
      if (!isImported(stage)) await finishStage(tx, stage, 'CANCELLED', `${one.name} retired.`, by.id)
  }
  for (const one of leaving) await endWork(tx, one, by)
}

async function endWork(tx: Tx, actor: Actor, by: Actor): Promise<void> {
  const error = `${actor.name} retired.`
  for (const thread of await tx.activeThreadsOfChild.get(actor.id))
    if (!thread.importedAt) await endThread(tx, thread, { outcome: 'FAILED', byId: by.id, error })
  for (const thread of await tx.activeThreadsOfParent.get(actor.id)) {
    // A conversation belongs to all who take part, and outlives whoever started it.
    if (thread.childId && !thread.importedAt) await endThread(tx, thread, { outcome: 'ABANDONED', byId: by.id, error })
  }
  for (const ask of [...(await tx.openAsksFrom.get(actor.id)), ...(await tx.openAsksTo.get(actor.id))])
    if (!ask.importedAt) await cancel(tx, ask, by.id)
  await settle(tx, await tx.openItemsOf.get(actor.id))
}
