// A result's way from its author, past each reviewer in turn and through its landing, to the closing of its thread.
import { quote } from '../../../base/errors.js'
import type { Actor, Message, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { operators } from '../../identity/directory.js'
import { grantsOf } from '../../identity/grants.js'
import { inThread, record, tell, type Notice } from '../../operations/record.js'
import { sendBack } from '../attempts/attempt.js'
import { holderOf } from '../attempts/holds.js'
import { DEFAULT_MAX_ROUNDS, reviewOf, rulesOf, type Review } from '../attempts/rules.js'
import { delegate } from '../tasks/delegate.js'
import { endThread, withdrawReview } from '../tasks/end.js'
import { copyAttachments } from '../threads/attachments.js'
import { plainBody, post, type Body } from '../threads/post.js'

/** How often work that would not land goes back to its author before people are asked. */
const MAX_LANDINGS = 10
/** A reviewer whose model or program fails once should not keep people up. */
const REVIEW_RETRIES = 1

export function updateReview(tx: Tx, thread: Thread, change: Partial<Review>): void {
  const blank = { resultId: '', results: 1, phase: null, pendingIds: [], lands: false, rounds: 0, bounces: 0 }
  tx.threads.update(thread, { review: JSON.stringify({ ...blank, ...reviewOf(thread), ...change } satisfies Review) })
}

/** Asks the next reviewer. With none left, it has the work landed, or closes the thread. */
export async function moveOn(tx: Tx, thread: Thread, byId: string | null): Promise<void> {
  const { pendingIds, lands, resultId } = reviewOf(thread)!
  if (pendingIds[0]) return askReviewer(tx, thread, await tx.actors.require(pendingIds[0]))
  if (!lands) return endThread(tx, thread, { outcome: 'COMPLETED', byId })
  updateReview(tx, thread, { phase: 'LANDING', why: undefined })
  const actorId = thread.childId!
  const notice: Notice = { actorId, reason: 'LANDING', queue: 'THREAD', workerId: await holderOf(tx, thread, actorId) }
  await record(tx, {
    ...inThread(thread),
    kind: 'THREAD_UPDATED',
    actorId: null,
    detail: 'LANDING_ASKED',
    notices: [notice],
    // Work that is finished goes before work that has not begun, which would otherwise start from an older branch.
    priority: 'HIGH',
    askId: resultId,
  })
}

async function askReviewer(tx: Tx, thread: Thread, reviewer: Actor): Promise<void> {
  const name = quote(reviewer.name)
  if (reviewer.retiredAt || reviewer.role === 'VIEWER')
    return leaveToPeople(tx, thread, `${name} cannot review any more.`)
  const attempts = await tx.attemptsAt.get(thread.id)
  if (reviewer.id === thread.childId || attempts.some(({ agentId, number }) => number && agentId === reviewer.id))
    return leaveToPeople(tx, thread, `${name} has worked on it, and so cannot review it.`)
  updateReview(tx, thread, { phase: 'REVIEWER', why: undefined })
  if (reviewer.kind === 'PERSON' || reviewer.id === thread.parentId) return askFor(tx, thread, [reviewer.id])

  const task = {
    route: { child: reviewer.name, capability: null },
    body: await briefOf(tx, thread),
    rules: { retries: REVIEW_RETRIES },
    columns: { reviewOfId: thread.id, files: thread.files },
    idleTimeoutSeconds: thread.idleTimeoutSeconds,
  }
  const placement = { runId: thread.runId, outer: thread, grants: grantsOf(thread) }
  const { id } = await delegate(tx, await tx.actors.require(thread.parentId), reviewer, task, placement, null)
  updateReview(tx, thread, { taskId: id })
}

async function askFor(tx: Tx, thread: Thread, actorIds: string[]): Promise<void> {
  const notices = tell('REVIEW', actorIds)
  await record(tx, { ...inThread(thread), kind: 'THREAD_UPDATED', actorId: null, detail: 'REVIEW_ASKED', notices })
}

export async function leaveToPeople(tx: Tx, thread: Thread, why: string): Promise<void> {
  updateReview(tx, thread, { phase: 'PEOPLE', why, taskId: undefined })
  await askFor(
    tx,
    thread,
    (await operators(tx)).filter((id) => id !== thread.childId),
  )
}

/** The task of a reviewer, who cannot see the thread itself. It has the metadata and the files of the result. */
async function briefOf(tx: Tx, thread: Thread): Promise<Body> {
  const { resultId } = reviewOf(thread)!
  const threadId = thread.id
  const said = await tx.messages.findCurrent(
    { threadId, OR: [{ sequence: 1 }, { verdict: 'SEND_BACK' }] },
    (one) => one.threadId === threadId && (one.sequence === 1 || one.verdict === 'SEND_BACK'),
  )
  const [task, ...objections] = said.sort((a, b) => a.sequence - b.sequence) as [Message, ...Message[]]
  const { metadata } = await tx.messages.require(resultId)
  const author = (await tx.actors.require(thread.childId!)).name
  const content = [
    `Review: ${thread.title}`,
    `${author} has handed in the result below. Judge whether it does the task, and give your verdict: accept it, or send it back and say what to change. Do not do the task yourself.`,
    `## The task\n\n${task.content}`,
    ...objections.slice(-1).map((one) => `## Why it was last sent back\n\n${one.content}`),
    `## The result\n\n${thread.result}`,
  ].join('\n\n')
  const attachments = [...(await copyAttachments(tx, task.id)), ...(await copyAttachments(tx, resultId))]
  return { content, metadata, attachments }
}

/** Gives the work back to its author, with a message that is its next turn. */
export async function giveBack(tx: Tx, thread: Thread, from: Actor, body: Body): Promise<void> {
  await withdrawReview(tx, thread, from.id)
  const message = await post(tx, thread, from, body, {
    type: 'CHAT',
    toId: thread.childId,
    reason: 'CHAT',
    verdict: 'SEND_BACK',
  })
  await markSentBack(tx, thread, message.id)
}

export async function markSentBack(tx: Tx, thread: Thread, objectionId: string): Promise<void> {
  updateReview(tx, thread, { phase: null, why: undefined })
  await sendBack(tx, thread, objectionId)
}

/** What the server sends back, it sends in the parent's name. */
export async function bounce(tx: Tx, thread: Thread, why: string): Promise<void> {
  updateReview(tx, thread, { bounces: (reviewOf(thread)?.bounces ?? 0) + 1 })
  await giveBack(tx, thread, await tx.actors.require(thread.parentId), plainBody(why))
}

/** The end of a worker's turn to land a result. `error` says why it would not land. */
export async function landingEnded(tx: Tx, thread: Thread, resultId: string, error?: string | null): Promise<void> {
  const review = reviewOf(thread)
  if (!thread.inReview || review?.phase !== 'LANDING' || review.resultId !== resultId) return
  if (error == null) return endThread(tx, thread, { outcome: 'COMPLETED', byId: thread.childId })
  if (review.bounces < MAX_LANDINGS) return bounce(tx, thread, error)
  await leaveToPeople(
    tx,
    thread,
    `It has failed to land ${review.bounces + 1} times. ${error.slice(0, 500).toWellFormed()}`,
  )
}

/** A reviewer's task has ended without a verdict, which is no acceptance. */
export async function reviewLapsed(tx: Tx, taskId: string): Promise<void> {
  const task = await tx.threads.get(taskId)
  const thread = task && (await tx.threads.get(task.reviewOfId!))
  if (!thread?.inReview || reviewOf(thread)?.taskId !== taskId) return
  const { name } = await tx.actors.require(task!.childId!)
  await leaveToPeople(tx, thread, `${quote(name)} gave no verdict: its review ended as ${task!.status}.`)
}

export function maxRoundsOf(thread: Thread): number {
  return rulesOf(thread).maxRounds ?? DEFAULT_MAX_ROUNDS
}
