// Visibility for writes: finds what a command names, and treats what the caller may not see as missing. It reads the
// batch's own changes, which the filters in visibility.ts cannot. A property test holds the two equal.
import { notFound } from '../../base/errors.js'
import { isImported } from '../../store/imported.js'
import type { Actor, Ask, Stage, Thread } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { Denial } from '../operations/denials.js'
import { isQuestion } from './visibility.js'

export async function isMember(tx: Tx, thread: Thread, actorId: string): Promise<boolean> {
  if (actorId === thread.parentId || actorId === thread.childId) return true
  return (await tx.participantsOf.get(thread.id)).some(
    (participant) => participant.actorId === actorId && participant.member,
  )
}

export async function lookUpThread(tx: Tx, me: Actor, id: string): Promise<Thread> {
  const thread = await tx.threads.get(id)
  if (!thread || thread.deletedAt || (me.kind === 'AGENT' && !(await isMember(tx, thread, me.id))))
    throw notFound('thread', id)
  if (tx.acting) await requireWithinTask(tx, thread.childId === me.id && thread.id !== tx.acting.subjectId ? null : id)
  return thread
}

/** The token of an attempt at a task acts in that task and in the work split from it, and nowhere else. */
export async function requireWithinTask(tx: Tx, threadId: string | null): Promise<void> {
  if (!tx.acting?.number) return
  const { subjectId } = tx.acting
  for (let id = threadId; id; id = (await tx.threads.require(id)).outerThreadId) if (id === subjectId) return
  throw new Denial(
    `This token is for the task ${subjectId}, and acts only there and in what that task has delegated. Use the agent's own token for other work.`,
  )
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

/** A thread and those above it. */
export async function chainFrom(tx: Tx, first: Thread | undefined): Promise<Thread[]> {
  const chain = first ? [first] : []
  for (const { outerThreadId } of chain) {
    const outer = outerThreadId && (await tx.threads.get(outerThreadId))
    if (outer) chain.push(outer)
  }
  return chain
}

/** The live tasks that an agent has taken up, and has not ended. */
export async function tasksInHand(tx: Tx, agentId: string): Promise<Thread[]> {
  const attempts = (await tx.openAttemptsOf.get(agentId)).filter(({ number }) => number !== null)
  const tasks = await Promise.all(attempts.map(({ subjectId }) => tx.threads.require(subjectId)))
  return tasks.filter((task) => !isImported(task))
}
