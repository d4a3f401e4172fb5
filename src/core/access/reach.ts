// Visibility for writes: finds what a command names, and treats what the caller may not see as missing.
import { notFound, Refusal } from '../../base/errors.js'
import type { Actor, Ask, Stage, Thread } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { resume } from '../threads/resume.js'
import { isQuestion } from './visibility.js'

export async function isMember(tx: Tx, thread: Thread, actorId: string): Promise<boolean> {
  if (actorId === thread.parentId || actorId === thread.childId) return true
  return (await tx.participantsOf.get(thread.id)).some(
    (participant) => participant.actorId === actorId && participant.member,
  )
}

export async function reachThread(tx: Tx, me: Actor, id: string): Promise<Thread> {
  const thread = await tx.threads.get(id)
  if (thread && !thread.deletedAt && (me.kind === 'PERSON' || (await isMember(tx, thread, me.id)))) return thread
  throw notFound('thread', id)
}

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

/** For a command that acts in the thread, which makes an imported one live. */
export async function reachActiveThread(tx: Tx, me: Actor, id: string): Promise<Thread> {
  const thread = await reachThread(tx, me, id)
  requireActive(thread)
  if (thread.importedAt) await resume(tx, thread)
  return thread
}

export async function reachAsk(tx: Tx, me: Actor, id: string): Promise<Ask> {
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

export async function reachStage(tx: Tx, me: Actor, id: string): Promise<Stage> {
  const stage = await tx.stages.get(id)
  if (stage && (me.kind === 'PERSON' || stage.ownerId === me.id)) return stage
  if (stage && (await tx.participants.find({ where: { actorId: me.id, thread: { stageId: id } }, take: 1 })).length > 0)
    return stage
  throw notFound('stage', id)
}
