// Gives a worker the next turn of a thread, or a consultation.
import type { Attempt, InboxItem, Message, Thread, Worker } from '../../../store/models.js'
import { Tx } from '../../../store/tx.js'
import { attemptToken, hashToken } from '../../identity/identify.js'
import { settingsOf } from '../../identity/settings.js'
import { View } from '../../identity/view.js'
import type { Call } from '../../operations/call.js'
import type { Caller } from '../../operations/caller.js'
import { inThread, record } from '../../operations/record.js'
import { settle } from '../../operations/settle.js'
import { beginAttempt, currentAttempt, endAttempt, isObjection, newAttempt } from '../attempts/attempt.js'
import { holderOf, holdsOn, isHeldBack, letGo, queuedTurns, reserveTurns } from '../attempts/holds.js'
import { applyAborts } from '../attempts/queue.js'
import { isClaimed } from '../inbox/claims.js'
import type { Load } from '../inbox/load.js'
import { prepareToEnd } from '../tasks/end.js'
import { participation } from '../threads/membership.js'
import { noteActivity } from '../threads/state.js'

export type TurnKind = 'TASK' | 'REVISION' | 'LANDING' | 'MESSAGE' | 'QUESTION' | 'CONSULTATION'

/** One inbox item in a worker's hands. */
export interface Turn {
  kind: TurnKind
  hold: Attempt
  item: InboxItem
  /** The thread as the claim left it. */
  thread: Thread | undefined
  /** The items of the thread that will get turns after this one. */
  later: InboxItem[]
  /** As JSON. */
  checkpoint: string | null
}

export interface Claimant {
  caller: Caller
  worker: Worker
  /** Of the threads that it has been given. */
  load: Load
}

function kindOf(item: InboxItem, thread: Thread | undefined): TurnKind {
  if (!thread) return 'CONSULTATION'
  if (item.reason === 'DELEGATION') return 'TASK'
  if (item.reason === 'LANDING') return 'LANDING'
  if (isObjection(thread, item)) return 'REVISION'
  return item.reason === 'ASK' ? 'QUESTION' : 'MESSAGE'
}

function isTask(kind: TurnKind): boolean {
  return kind === 'TASK' || kind === 'REVISION'
}

/** The turn that a hold is busy with. */
export async function turnOf(tx: Tx, hold: Attempt): Promise<Turn> {
  const item = await tx.items.require(hold.itemId!)
  const thread = item.queue === 'THREAD' ? await tx.threads.require(hold.subjectId) : undefined
  const later = thread ? (await queuedTurns(tx, thread.id, hold.agentId)).filter((one) => one !== item) : []
  const kind = kindOf(item, thread)
  const own =
    thread && (kind !== 'TASK' || thread.attempt > 1) ? await participation(tx, thread, hold.agentId) : undefined
  return { kind, hold, item, thread, later, checkpoint: own?.checkpoint ?? null }
}

function occupy(tx: Tx, { caller, worker }: Claimant, hold: Attempt, item: InboxItem): void {
  tx.attempts.update(hold, {
    worker: worker.name,
    workerId: worker.id,
    itemId: item.id,
    busy: true,
    tokenId: caller.tokenId,
    tokenHash: hashToken(attemptToken(caller, { id: hold.id, workerId: worker.id })),
  })
  tx.items.update(item, { workerId: worker.id })
}

export function giveConsultation(tx: Tx, claimant: Claimant, item: InboxItem): Attempt {
  const hold = newAttempt(tx, item.subjectId, item.actorId, null)
  occupy(tx, claimant, hold, item)
  return hold
}

/** Reads what a turn in a thread will need, from its start to its end. Calls made side by side share their queries. */
export async function prepareTurn(tx: Tx, threadId: string, agentId: string): Promise<void> {
  if (tx.threads.peek(threadId)) return
  const thread = await tx.threads.get(threadId)
  if (thread) await Promise.all([prepareToEnd(tx, thread, agentId), tx.runs.get(thread.runId)])
}

/** Gives nothing if the thread has no turn for the agent, or this worker may not have it now. */
export async function giveTurn(
  tx: Tx,
  claimant: Claimant,
  threadId: string,
  lender?: Attempt,
): Promise<Attempt | undefined> {
  if (claimant.load.full) return
  const { agentId, id: workerId } = claimant.worker
  const thread = await tx.threads.require(threadId)
  if (thread.status !== 'ACTIVE') {
    for (const item of await queuedTurns(tx, threadId, agentId)) tx.items.update(item, { missedAt: tx.now })
    return void (await settle(tx, await queuedTurns(tx, threadId, agentId)))
  }
  await applyAborts(tx, thread, agentId)
  if (isHeldBack(thread)) return
  const kept = (await holdsOn(tx, threadId)).find((one) => one.agentId === agentId)
  const items = await queuedTurns(tx, threadId, agentId)
  const item = items.find((one) => isTask(kindOf(one, thread))) ?? items[0]
  if (!item || kept?.busy || kept?.stop || (await holderOf(tx, thread, agentId)) !== (kept ? workerId : null)) return
  if (items.some((one) => isClaimed(one, tx.now))) return
  if (!lender && (await wouldShareLastChance(tx, workerId, item))) return

  const hold = await holdFor(tx, thread, item, kept)
  occupy(tx, claimant, hold, item)
  await claimant.load.add(item)
  tx.attempts.update(hold, { lenderId: lender?.id })
  // This shows its sender that it was seen. It comes back if the attempt is lost.
  if (isTask(kindOf(item, thread))) await settle(tx, [item])
  if (kept && kept !== hold) await letGo(tx, kept)
  await reserveTurns(tx, thread, agentId)
  if (hold.number) await noteActivity(tx, thread)
  return hold
}

/** A child's turns in its task belong to an attempt, unless its result is with the parent. Any other turn only holds the thread. */
async function holdFor(tx: Tx, thread: Thread, item: InboxItem, kept: Attempt | undefined): Promise<Attempt> {
  if (item.actorId !== thread.childId || thread.inReview)
    return kept && !kept.endedAt ? kept : newAttempt(tx, thread.id, item.actorId, null)
  const current = await currentAttempt(tx, thread)
  if (current && item.reason !== 'DELEGATION') return current
  await endAttempt(tx, current, 'RELEASED', 'A worker took the task over.')
  const attempt = beginAttempt(tx, thread, item)
  await record(tx, {
    ...inThread(thread),
    kind: 'ATTEMPT_STARTED',
    actorId: item.actorId,
    detail: String(attempt.number),
  })
  return attempt
}

/**
 * A task that ends its worker takes all that ran beside it along. So a worker has only one turn at a time that would
 * not survive another loss, and the task at fault fails alone.
 */
async function wouldShareLastChance(tx: Tx, workerId: string, item: InboxItem): Promise<boolean> {
  const isOnLastChance = (one: InboxItem | undefined): boolean =>
    !!one?.lapses && one.lapses >= settingsOf(tx.workspace).maxLostAttempts - 1
  if (!isOnLastChance(item)) return false
  const busy = (await tx.attemptsHeldBy.get(workerId)).filter((hold) => hold.busy)
  return (await Promise.all(busy.map(({ itemId }) => tx.items.get(itemId!)))).some(isOnLastChance)
}

async function loadTasks({ find }: Call, threadIds: readonly string[]): Promise<(Message | null)[]> {
  const tasks = await find('Message', { where: { threadId: { in: [...threadIds] }, sequence: 1 } })
  const byThread = new Map(tasks.map((task) => [task.threadId, task]))
  return threadIds.map((id) => byThread.get(id) ?? null)
}

/** Null for a consultation, and once the caller can no longer see the thread. */
export async function messageOfTurn(view: View, { kind, item, thread }: Turn): Promise<Message | null> {
  if (!thread || !(await view.find('thread', thread.id))) return null
  if (kind === 'TASK') return view.loader(loadTasks).load(thread.id)
  return view.find(
    'message',
    kind === 'QUESTION' ? (await view.find('ask', item.subjectId))?.messageId : item.subjectId,
  )
}
