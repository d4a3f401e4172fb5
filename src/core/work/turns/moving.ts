// A task that was given by capability, and has not started, moves to a holder that is free.
import type { Actor, Thread } from '../../../store/models.js'
import { Tx } from '../../../store/tx.js'
import { queuedTurns } from '../attempts/holds.js'
import { rulesOf } from '../attempts/rules.js'
import { isUnavailable, routeKeyOf } from '../tasks/routing.js'
import { announce } from '../tasks/steer.js'
import { addLoad } from '../threads/load.js'
import { setParticipation, shutOut } from '../threads/membership.js'

/** How many of the oldest tasks a claim looks at, beyond those that it wants. Their holders may be about to start them. */
const LOOKED_AT = 200

/** Moves up to `count` tasks to an agent from holders that cannot start them, and returns their threads. */
export async function takeFromOtherHolders(tx: Tx, agent: Actor, count: number): Promise<Thread[]> {
  const moved: Thread[] = []
  for (const own of await tx.capabilitiesOf.get(agent.id)) {
    const routeKey = routeKeyOf(tx, own.nameKey)
    const where = { routeKey, frozenAt: null, childId: { not: agent.id }, parentId: { not: agent.id } }
    for (const thread of await tx.threads.find({ where, orderBy: { id: 'asc' }, take: count + LOOKED_AT })) {
      if (moved.length === count) return moved
      const holder = await tx.actors.require(thread.childId!)
      if (thread.routeKey !== routeKey || thread.frozenAt || !(await isUnavailable(tx, holder, thread.createdAt)))
        continue
      if (rulesOf(thread).reviewerIds?.includes(agent.id)) continue
      // The arguments were checked against the schema of the holder that has the task.
      const held = (await tx.capabilitiesOf.get(holder.id)).find(({ nameKey }) => nameKey === own.nameKey)
      if (own.inputSchema !== null && own.inputSchema !== held?.inputSchema) continue
      await move(tx, thread, holder, agent)
      moved.push(thread)
    }
  }
  return moved
}

/** Nothing has been done in it, so its attempt stays the first, and the task goes along with any guidance. */
async function move(tx: Tx, thread: Thread, from: Actor, to: Actor): Promise<void> {
  for (const item of await queuedTurns(tx, thread.id, from.id)) tx.items.update(item, { actorId: to.id })
  await shutOut(tx, thread, from.id)
  await setParticipation(tx, thread, to.id, { member: true })
  addLoad(tx, from, -1)
  addLoad(tx, to, 1)
  tx.threads.update(thread, { childId: to.id, routeKey: null })
  await announce(tx, thread, to, 'REASSIGNED', `took the task over from ${from.name}, who could not start it`)
}
