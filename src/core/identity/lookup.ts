// Visibility for writes: finds what a command names, and treats what the caller may not see as missing. It reads the
// batch's own changes, which the filters in visibility.ts cannot. A property test holds the two equal.
import { notFound } from '../../base/errors.js'
import type { Actor, Ask, Stage, Thread } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { isQuestion } from './visibility.js'

export async function isMember(tx: Tx, thread: Thread, actorId: string): Promise<boolean> {
  if (actorId === thread.parentId || actorId === thread.childId) return true
  return (await tx.participantsOf.get(thread.id)).some(
    (participant) => participant.actorId === actorId && participant.member,
  )
}

export async function lookUpThread(tx: Tx, me: Actor, id: string): Promise<Thread> {
  const thread = await tx.threads.get(id)
  if (thread && !thread.deletedAt && (me.kind === 'PERSON' || (await isMember(tx, thread, me.id)))) return thread
  throw notFound('thread', id)
}

export async function lookUpAsk(tx: Tx, me: Actor, id: string): Promise<Ask> {
  const ask = await tx.asks.get(id)
  if (ask && me.kind === 'PERSON') return ask
  if (
    ask &&
    (isQuestion(ask)
      ? await isMember(tx, await tx.threads.require(ask.threadId), me.id)
      : ask.fromId === me.id || ask.toId === me.id)
  )
    return ask
  throw notFound('ask', id)
}

export async function lookUpStage(tx: Tx, me: Actor, id: string): Promise<Stage> {
  const stage = await tx.stages.get(id)
  if (stage && (me.kind === 'PERSON' || stage.ownerId === me.id)) return stage
  if (stage && (await tx.participants.find({ where: { actorId: me.id, thread: { stageId: id } }, take: 1 })).length > 0)
    return stage
  throw notFound('stage', id)
}
