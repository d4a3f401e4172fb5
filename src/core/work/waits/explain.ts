// Why anything is waiting: on whom, since when, whether they have seen it, and what happens next.
import { LIVE } from '../../../store/imported.js'
import type { Ask, InboxItem, Stage, Thread } from '../../../store/models.js'
import { settingsOf } from '../../identity/settings.js'
import type { View } from '../../identity/view.js'
import { attemptsOf } from '../attempts/attempt.js'
import { moverOf, reviewOf } from '../attempts/rules.js'
import { deliveriesOfAsk } from '../inbox/read.js'
import { isPersonsTask, nextDeadline, stateOf } from '../threads/state.js'
import { workersOf } from '../turns/workers.js'
import { pauseOver } from './pauses.js'

export type NextStep =
  | 'ESCALATE'
  | 'EXPIRE'
  | 'STALL'
  | 'TIMEOUT'
  | 'START_STAGE'
  | 'FINISH_STAGE'
  | 'REQUEUE'
  | 'RESUME'

export interface Explanation {
  kind: 'ASK' | 'THREAD' | 'REVIEW' | 'STAGE'
  waiterId: string
  /** Null when it is no one actor: people, a conversation, or a stage's tasks. */
  waitingOnId: string | null
  since: Date
  seenAt: Date | null
  next: NextStep
  /** Null when it depends on other work and not on the clock. */
  nextAt: Date | null
  explanation: string
  ask?: Ask
  threadId?: string | null
  stage?: Stage
}

async function nameOf(view: View, id: string): Promise<string> {
  return (await view.require('actor', id)).name
}

function firstSeen(items: InboxItem[]): Date | null {
  return items.flatMap((item) => item.acknowledgedAt ?? []).sort((a, b) => a.getTime() - b.getTime())[0] ?? null
}

function seenText(seenAt: Date | null): string {
  return seenAt ? 'It has been seen.' : 'It has not been acknowledged.'
}

export async function explainAsk(view: View, ask: Ask): Promise<Explanation> {
  const waitingOnId = ask.needsApproval ? null : ask.toId
  const deliveries = await deliveriesOfAsk(view, ask.id)
  const seenAt = firstSeen(
    deliveries.filter((item) =>
      ask.needsApproval ? item.actorId.startsWith('per_') : item.actorId === (ask.toId ?? item.actorId),
    ),
  )
  const whom = waitingOnId ? await nameOf(view, waitingOnId) : ask.status === 'OPEN' ? 'any participant' : 'a person'
  const { next, nextAt, text } = await nextStepOf(view, ask)
  return {
    kind: 'ASK',
    waiterId: ask.fromId,
    waitingOnId,
    since: ask.createdAt,
    seenAt,
    next,
    nextAt,
    explanation: `${await nameOf(view, ask.fromId)} waits for ${ask.needsApproval ? 'an approval' : 'an answer'} from ${whom}. ${seenText(seenAt)} ${text}`,
    ask,
    threadId: ask.threadId,
  }
}

async function nextStepOf(view: View, ask: Ask): Promise<Pick<Explanation, 'next' | 'nextAt'> & { text: string }> {
  const { escalatesAt, expiresAt } = ask
  if (ask.purpose) return { next: 'RESUME', nextAt: null, text: 'The work waits until a person decides.' }
  if ((await view.find('thread', ask.threadId))?.frozenAt)
    return { next: 'RESUME', nextAt: null, text: 'Its thread is paused, so its clock stands still.' }
  const relayerId = await view.loader(loadRelayers).load(ask.id)
  if (ask.status === 'OPEN' && escalatesAt && (relayerId || escalatesAt < expiresAt))
    return { next: 'ESCALATE', nextAt: escalatesAt, text: `It goes to people at ${escalatesAt.toISOString()}.` }
  if (relayerId) {
    const text = `${await nameOf(view, relayerId)} has passed it on, and it does not expire until that ask has ended.`
    return { next: 'EXPIRE', nextAt: null, text }
  }
  const then = ask.proceedOnExpiry ? 'goes on with its best guess' : 'does not proceed'
  return {
    next: 'EXPIRE',
    nextAt: expiresAt,
    text: `It expires at ${expiresAt.toISOString()}, and the asker then ${then}.`,
  }
}

/** For each ask, somebody who holds it open with an unresolved ask that it caused. */
async function loadRelayers({ reader }: View['call'], ids: readonly string[]): Promise<(string | undefined)[]> {
  const effects = await reader.ask.findMany({
    where: { causedById: { in: [...ids] }, resolvedAt: null, ...LIVE },
    select: { causedById: true, fromId: true },
  })
  const relayers = new Map(effects.map(({ causedById, fromId }) => [causedById, fromId]))
  return ids.map((id) => relayers.get(id))
}

export async function explainThread(view: View, thread: Thread): Promise<Explanation> {
  const { parentId, inReview } = thread
  const childId = thread.childId ?? parentId
  const [parent, child] = await Promise.all([nameOf(view, parentId), nameOf(view, childId)])
  const deadline = nextDeadline(thread, settingsOf(await view.require('workspace', thread.workspaceId)))
  const { since, seenAt } = await view.loader(loadHandovers).load(thread)
  const queued = stateOf(thread) === 'QUEUED'
  const state = inReview
    ? await howReviewGoes(view, thread, child)
    : isPersonsTask(thread)
      ? `${parent} waits for ${child} to finish.`
      : `${parent} waits for ${child} to ${queued ? 'start' : 'finish'}. ${await (queued ? whyQueued : howItGoes)(view, thread, child)}`
  const pause = await pauseOver(view, thread)
  const stalls = deadline?.action === 'STALL'
  // The watchdog does not look before `dueAt`, even if the workspace's stall time has been shortened since.
  const nextAt = deadline && thread.dueAt && thread.dueAt < deadline.at ? deadline.at : thread.dueAt
  const wait = {
    kind: inReview ? 'REVIEW' : 'THREAD',
    waiterId: inReview ? childId : parentId,
    waitingOnId: inReview ? moverOf(thread) : childId,
    since,
    seenAt,
    threadId: thread.id,
  } as const
  if (pause)
    return {
      ...wait,
      next: 'RESUME',
      nextAt: null,
      explanation: `${parent} waits for ${child}, whose work is paused. ${pause.explanation}`,
    }
  if (deadline?.action === 'REQUEUE') {
    const why = (await attemptsOf(view, thread.id)).at(-1)?.error ?? ''
    const explanation = `${parent} waits for ${child}, which tries again at ${deadline.at.toISOString()}. ${why}`.trim()
    return { ...wait, next: 'REQUEUE', nextAt: deadline.at, explanation }
  }
  return {
    ...wait,
    next: stalls ? 'STALL' : 'TIMEOUT',
    nextAt,
    explanation: `${state} ${seenText(seenAt)} The thread ${stalls ? 'is flagged as stalled' : 'times out'} at ${nextAt?.toISOString()}.`,
  }
}

async function howReviewGoes(view: View, thread: Thread, child: string): Promise<string> {
  const review = reviewOf(thread)
  if (review?.phase === 'LANDING') return `The work of ${child} has been accepted, and waits for its worker to land it.`
  if (review?.phase === 'PEOPLE') return `${child} waits for a person to decide on its work. ${review.why}`
  return `${child} waits for ${await nameOf(view, moverOf(thread)!)} to review its work.`
}

async function whyQueued(view: View, thread: Thread, child: string): Promise<string> {
  const last = (await attemptsOf(view, thread.id)).at(-1)
  const before =
    last?.outcome === 'LOST' || last?.outcome === 'RELEASED'
      ? `Attempt ${last.number} was ${last.outcome.toLowerCase()}. `
      : ''
  const workers = (await workersOf(view, thread.childId!)).length
  if (workers === 0) return `${before}No worker is connected for ${child}.`
  const place = (await queuePositionOf(view, thread)) ?? 1
  return `${before}It is number ${place} in the queue of ${child}, which has ${workers === 1 ? '1 worker' : `${workers} workers`}.`
}

async function howItGoes(view: View, thread: Thread, child: string): Promise<string> {
  const attempt = (await attemptsOf(view, thread.id)).at(-1)
  const where = attempt?.workerId ? `Attempt ${attempt.number} is on the worker ${attempt.worker}. ` : ''
  return thread.idleSince
    ? `${where}${child} has been quiet since ${thread.idleSince.toISOString()}.`
    : `${where}${child} is itself waiting, on an ask, a sub-thread or a stage.`
}

/** 1 for the task that its child's workers get next. Null unless it is queued. */
export async function queuePositionOf({ call }: View, thread: Thread): Promise<number | null> {
  if (stateOf(thread) !== 'QUEUED' || thread.notBefore) return null
  const queue = { actorId: thread.childId!, acknowledgedAt: null, queue: 'THREAD' } as const
  const items = await call.find('InboxItem', {
    where: { threadId: thread.id, acknowledgedAt: null },
    orderBy: { position: 'asc' },
  })
  const item = items.find(({ actorId, queue }) => actorId === thread.childId && queue === 'THREAD')
  if (!item) return null
  const ahead = [{ rank: { lt: item.rank } }, { rank: item.rank, position: { lt: item.position } }]
  return 1 + (await call.reader.inboxItem.count({ where: { ...queue, workerId: null, OR: ahead } }))
}

/** When each thread's work or review was last handed over, and when the receiver first showed that it knew. */
async function loadHandovers(
  { reader }: View['call'],
  threads: readonly Thread[],
): Promise<{ since: Date; seenAt: Date | null }[]> {
  const threadId = { in: threads.map(({ id }) => id) }
  const [items, spoken] = await Promise.all([
    reader.inboxItem.findMany({
      where: { threadId, reason: { in: ['DELEGATION', 'REVIEW'] } },
      orderBy: { position: 'asc' },
    }),
    reader.message.groupBy({
      by: ['threadId', 'fromId', 'attempt'],
      where: { threadId },
      _min: { createdAt: true },
    }),
  ])
  return threads.map(({ id, inReview, waitingOnId, childId, attempt, createdAt }) => {
    const item = items.findLast(
      (one) =>
        one.threadId === id &&
        (inReview ? one.reason === 'REVIEW' && one.actorId === (waitingOnId ?? one.actorId) : one.actorId === childId),
    )
    const firstWord = inReview
      ? undefined
      : spoken.find((one) => one.threadId === id && one.fromId === childId && one.attempt === attempt)
    return { since: item?.createdAt ?? createdAt, seenAt: item?.acknowledgedAt ?? firstWord?._min.createdAt ?? null }
  })
}

export async function explainStage(view: View, stage: Stage): Promise<Explanation> {
  const pending = stage.status === 'PENDING'
  const pause = await pauseOver(view, stage)
  const progress = `${stage.completedCount} of its ${stage.taskCount} tasks have completed, it needs ${stage.quorum}, and ${stage.taskCount - stage.endedCount} are running.`
  const end = stage.dueAt
    ? `It finishes by ${stage.dueAt.toISOString()}.`
    : 'It finishes when its tasks end, at their own deadlines at the latest.'
  const before = stage.needs ? 'the stages that it needs have succeeded' : 'the stage before it succeeds'
  const how = pending ? `It starts when ${stage.approvalId ? 'a person approves' : before}.` : `${progress} ${end}`
  return {
    kind: 'STAGE',
    waiterId: stage.ownerId,
    waitingOnId: null,
    since: stage.startedAt ?? stage.createdAt,
    seenAt: null,
    next: pause ? 'RESUME' : pending ? 'START_STAGE' : 'FINISH_STAGE',
    nextAt: stage.dueAt,
    explanation: `${await nameOf(view, stage.ownerId)} waits for the stage ${stage.name}. ${pause ? `It is paused. ${pause.explanation}` : how}`,
    stage,
  }
}
