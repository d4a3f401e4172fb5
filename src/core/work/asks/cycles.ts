import { Refusal } from '../../../base/errors.js'
import type { Actor, Ask } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'

async function namesOf(tx: Tx, ids: string[]): Promise<string[]> {
  return Promise.all(ids.map(async (id) => (await tx.actors.require(id)).name))
}

/** Refuses to ask oneself, or anybody whose own ask led to this one. */
export async function refuseLoop(tx: Tx, from: Actor, to: Actor, cause: Ask | undefined): Promise<void> {
  // Walks from the asker back to the start of the chain.
  const chain = [from.id]
  for (
    let ask = cause;
    ask && chain.at(-1) !== to.id;
    ask = ask.causedById ? await tx.asks.get(ask.causedById) : undefined
  ) {
    if (ask.toId === to.id) chain.push(ask.toId)
    else chain.push(ask.fromId)
  }
  if (chain.at(-1) !== to.id) return
  const cycle = await namesOf(tx, [...chain.reverse(), to.id])
  const advice =
    to === from ? 'You cannot consult yourself.' : `${to.name} is waiting for this chain of questions to come back.`
  throw new Refusal(
    'CONSULTATION_LOOP',
    `This would be a loop: ${cycle.join(' → ')}. ${advice} Answer with what you know, ask somebody else, or escalate.`,
    { cycle },
  )
}

/**
 * Refuses a blocking ask whose addressee already waits, through any others, on the asker. The search goes
 * outward from the addressee, so it costs what that agent waits on and not what the workspace holds.
 */
export async function refuseDeadlock(tx: Tx, from: Actor, to: Actor): Promise<void> {
  const reachedBy = new Map<string, Ask | null>([[to.id, null]])
  for (let frontier = [to.id]; frontier.length > 0 && !reachedBy.has(from.id);) {
    const edges = await Promise.all(frontier.map((id) => tx.edgesFrom.get(id)))
    frontier = []
    for (const ask of edges.flat()) {
      if (ask.toId === null || reachedBy.has(ask.toId)) continue
      reachedBy.set(ask.toId, ask)
      frontier.push(ask.toId)
    }
  }
  const blocker = reachedBy.get(from.id)
  if (!blocker) return
  const path = [from.id, to.id]
  for (let ask: Ask | null | undefined = blocker; ask; ask = reachedBy.get(ask.fromId)) path.unshift(ask.fromId)
  const cycle = await namesOf(tx, path)
  throw new Refusal(
    'DEADLOCK',
    `This would be a deadlock: ${cycle.join(' → ')}. Answer ${blocker.id} first, or ask with blocking: false.`,
    { cycle, askId: blocker.id },
  )
}
