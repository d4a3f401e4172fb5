import type { Actor } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { liveAccountOf } from '../../identity/accounts.js'
import { requireManager } from '../../identity/agents.js'
import { replaceCapabilities } from '../../identity/capabilities.js'
import { announceAgent, announcePerson, findActor, requireKind } from '../../identity/directory.js'
import { keepAnAdmin } from '../../identity/people.js'
import { requireAdmin } from '../../identity/roles.js'
import { revoke } from '../../identity/tokens.js'
import { defer, drain } from '../../operations/jobs.js'
import { requirePerson } from '../../operations/people-only.js'
import { operation, type Hooked, type Hooks } from '../../operations/operation.js'
import { settle } from '../../operations/settle.js'
import { cancel } from '../asks/resolve.js'
import { endThreads } from '../tasks/end.js'
import { passOnReviews } from './roles.js'
import { finishStage } from '../tasks/stage-progress.js'

export const retireAgent = operation<{ name: string }, Actor, Hooked>('retireAgent', ({ name }, { hooks }) => ({
  async run(tx, me) {
    const agent = requireKind(await findActor(tx, name), 'AGENT')
    requireManager(tx, me, agent)
    await retire(tx, agent, me, hooks)
    return agent
  },
}))

export const removePerson = operation<{ name: string }, Actor, Hooked>('removePerson', ({ name }, { hooks }) => ({
  async run(tx, me) {
    requireAdmin(me, 'remove people')
    const person = requireKind(await findActor(tx, name), 'PERSON')
    requirePerson(tx, `remove the person ${JSON.stringify(person.name)}`)
    await keepAnAdmin(tx, person)
    const account = await liveAccountOf(tx, person)
    if (account) tx.accounts.update(account, { barredAt: tx.now })
    await retire(tx, person, me, hooks)
    return person
  },
}))

/** Takes an actor out of service with every agent that it spawned, and ends all that waits on them. */
async function retire(tx: Tx, actor: Actor, by: Actor, hooks: Hooks): Promise<void> {
  if (actor.retiredAt) return
  const leaving = [actor]
  for (const one of leaving) if (one.kind === 'AGENT') leaving.push(...(await tx.activeAgentsRegisteredBy.get(one.id)))

  // All go before any work is ended, so that a stage which starts as a result cannot pick one of them.
  for (const one of leaving) {
    tx.actors.update(one, { retiredAt: tx.now })
    revoke(tx, await tx.liveTokensOf.get(one.id))
    await replaceCapabilities(tx, one, [])
    await hooks.actorRetired(tx, one.id)
    if (tx.workspace.dispatcherId === one.id) tx.workspaces.update(tx.workspace, { dispatcherId: null })
    if (one.kind === 'AGENT') await announceAgent(tx, 'AGENT_RETIRED', one, by)
    else await announcePerson(tx, one, 'was removed', by.id)
  }
  // Stages go before any task, so that none of them takes the loss of its tasks for a failure.
  for (const one of leaving) await cancelStages(tx, one, by.id)
  for (const one of leaving) await endWork(tx, one, by.id)
}

function cancelStages(tx: Tx, { id, name }: Actor, byId: string): Promise<boolean> {
  return drain(tx, tx.liveStagesOwnedBy, id, (stage) => finishStage(tx, stage, 'CANCELLED', `${name} retired.`, byId))
}

/** A conversation belongs to all who take part, and outlives whoever started it. */
export async function endWork(tx: Tx, actor: Actor, byId: string): Promise<void> {
  const { id, name, retiredAt } = actor
  // The name has been registered again, and what is left of its work is the new agent's.
  if (!retiredAt) return
  const ending = { byId, error: `${name} retired.` }
  const done =
    (await cancelStages(tx, actor, byId)) &&
    (await endThreads(tx, tx.liveThreadsOfChild, id, { ...ending, outcome: 'FAILED' })) &&
    (await endThreads(tx, tx.liveTasksOfParent, id, { ...ending, outcome: 'ABANDONED' })) &&
    (await drain(tx, tx.liveAsksFrom, id, (ask) => cancel(tx, ask, byId))) &&
    (await drain(tx, tx.liveAsksTo, id, (ask) => cancel(tx, ask, byId))) &&
    (actor.kind === 'AGENT' || (await passOnReviews(tx, actor))) &&
    (await drain(tx, tx.openItemsOf, id, (item) => settle(tx, [item])))
  if (!done) defer(tx, { kind: 'endWork', actorId: id, byId })
}
