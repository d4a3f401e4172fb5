// Full workers cannot deadlock: a turn that waits lends its place to the work that holds it up.
import { prefixOf } from '../../../base/ids.js'
import type { Attempt } from '../../../store/models.js'
import { Tx } from '../../../store/tx.js'
import { isQuestion } from '../../identity/visibility.js'
import { holdsOn, queuedTurns } from '../attempts/holds.js'
import { giveTurn, type Claimant } from './give.js'

/** One agent's work in one thread. */
type Job = [threadId: string, agentId: string]

/** What an agent waits for in a thread: the tasks that it has delegated there, and those whom it has asked there. */
async function awaitedBy(tx: Tx, [threadId, agentId]: Job): Promise<Job[]> {
  const [inner, questions] = await Promise.all([tx.activeThreadsInside.get(threadId), tx.openAsksOn.get(threadId)])
  const jobs = inner
    .filter(({ parentId, childId }) => parentId === agentId && childId)
    .map(({ id, childId }): Job => [id, childId!])
  for (const ask of questions.filter((one) => isQuestion(one) && one.fromId === agentId)) {
    const asked = ask.toId ? [{ actorId: ask.toId }] : await tx.participantsOf.get(threadId)
    jobs.push(...asked.map(({ actorId }): Job => [threadId, actorId]))
  }
  return jobs
}

/** The turns that take up the places of an agent's workers, if they have none to spare. */
async function filling(tx: Tx, agentId: string): Promise<Job[]> {
  const workers = await tx.workersOf.get(agentId)
  if (!workers.every(({ full }) => full)) return []
  const holds = (await Promise.all(workers.map(({ id }) => tx.attemptsHeldBy.get(id)))).flat()
  return holds.filter(({ busy }) => busy).map(({ subjectId }): Job => [subjectId, agentId])
}

/**
 * The threads in which a turn's own agent has queued work that holds the turn up. In a chain that is work below it. In a
 * ring, work below it is queued for a full agent whose turns wait in their turn.
 */
async function* holdingUp(tx: Tx, lender: Attempt): AsyncGenerator<string> {
  const jobs = await awaitedBy(tx, [lender.subjectId, lender.agentId])
  const seen = new Set([`${lender.subjectId},${lender.agentId}`])
  const queuedFor = new Set<string>()
  for (const job of jobs) {
    if (seen.has(job.join())) continue
    seen.add(job.join())
    const [threadId, agentId] = job
    jobs.push(...(await awaitedBy(tx, job)))
    if ((await holdsOn(tx, threadId)).some((hold) => hold.agentId === agentId && hold.busy)) continue
    if ((await queuedTurns(tx, threadId, agentId)).length === 0) continue
    if (agentId === lender.agentId) yield threadId
    else if (!queuedFor.has(agentId)) jobs.push(...(await filling(tx, agentId)))
    queuedFor.add(agentId)
  }
}

/** For a worker with no room. Each of its waiting turns lends its place to one other at a time. */
export async function lendPlaces(tx: Tx, claimant: Claimant): Promise<Attempt[]> {
  const busy = (await tx.attemptsHeldBy.get(claimant.worker.id)).filter((hold) => hold.busy && !hold.stop)
  const lent = new Set(busy.map(({ lenderId }) => lenderId))
  const lenders = busy.filter(({ id, subjectId }) => !lent.has(id) && prefixOf(subjectId) === 'thr')
  // Side by side, so that they share their queries.
  await Promise.all(lenders.map(({ subjectId, agentId }) => awaitedBy(tx, [subjectId, agentId])))
  const given: Attempt[] = []
  for (const lender of lenders) {
    for await (const threadId of holdingUp(tx, lender)) {
      const hold = await giveTurn(tx, claimant, threadId, lender)
      if (hold && given.push(hold)) break
    }
  }
  return given
}
