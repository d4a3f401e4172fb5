// How a parent or an operator changes the course of an active thread.
import { addSeconds } from '../../../base/clock.js'
import { invalid, quote } from '../../../base/errors.js'
import { duration } from '../../../protocol/duration.js'
import { type Actor, type NoteKind, type Thread } from '../../../store/models.js'
import { withTexts } from '../../../store/texts.js'
import type { Tx } from '../../../store/tx.js'
import { grantsOf } from '../../identity/grants.js'
import { lookUpThread } from '../../identity/lookup.js'
import { requireWriter } from '../../identity/roles.js'
import type { Schemas } from '../../identity/schema-checker.js'
import { View } from '../../identity/view.js'
import { checkDuration, checkRange, MAX_COUNT, MAX_SECONDS, type Maybe } from '../../input/checks.js'
import { requirePerson } from '../../operations/people-only.js'
import { Once, type Keyed } from '../../operations/idempotency.js'
import { operation, type Operation } from '../../operations/operation.js'
import { inThread, record, tell, type Notice } from '../../operations/record.js'
import { settle } from '../../operations/settle.js'
import { cancel, cancelWithThread } from '../asks/resolve.js'
import { currentAttempt, endAttempt } from '../attempts/attempt.js'
import { dropGuidance } from '../attempts/guidance.js'
import { stopHolds } from '../attempts/holds.js'
import { activate } from '../threads/activate.js'
import { reserveAllTurns } from '../threads/freeze.js'
import { addLoad } from '../threads/load.js'
import { setParticipation, shutOut, tellThread } from '../threads/membership.js'
import { addNote } from '../threads/notes.js'
import { requireParent } from '../threads/senders.js'
import { noteActivity } from '../threads/state.js'
import { authorize } from './delegate.js'
import { abandonInside, withdrawReview } from './end.js'
import { checkRoute } from './routing.js'

export type ThreadChange =
  | 'EXTENDED'
  | 'REASSIGNED'
  | 'RESTARTED'
  | 'PARTICIPANT_ADDED'
  | 'PARTICIPANT_REMOVED'
  | 'PAUSED'
  | 'RESUMED'
  | 'BUDGET_SET'
  | 'REVIEW_ASKED'
  | 'LANDING_ASKED'

/** Puts a change into the log, and into the thread's record as the sentence that `by` `did` it. */
export async function announce(
  tx: Tx,
  thread: Thread,
  by: Actor,
  detail: ThreadChange & NoteKind,
  did: string,
  notices?: Notice[],
): Promise<Thread> {
  tx.threads.update(thread, { updatedAt: tx.now })
  addNote(tx, thread, detail, by, `${by.name} ${did}.`)
  await record(tx, { ...inThread(thread), kind: 'THREAD_UPDATED', actorId: by.id, detail, notices })
  return thread
}

async function reachDelegation(
  tx: Tx,
  me: Actor,
  threadId: string,
  verb: string,
): Promise<{ thread: Thread; child: Actor; deadlineAt: Date }> {
  const thread = await activate(tx, await lookUpThread(tx, me, threadId))
  requireWriter(me)
  requireParent(thread, me, `${verb} it`)
  if (!thread.childId || !thread.deadlineAt)
    throw invalid(`A conversation has no child and no deadline, so there is nothing to ${verb}.`)
  return { thread, child: await tx.actors.require(thread.childId), deadlineAt: thread.deadlineAt }
}

export interface ExtendThreadInput extends Keyed {
  threadId: string
  seconds?: Maybe<number>
  idleTimeoutSeconds?: Maybe<number>
  maxQuestions?: Maybe<number>
}

/** What would end a stalled thread is its idle time-out, so a later deadline alone would give it no time. */
function idleTimeAfterExtending({ stalledAt, idleTimeoutSeconds }: Thread, seconds: number): number | null {
  return stalledAt && idleTimeoutSeconds ? Math.min(MAX_SECONDS, idleTimeoutSeconds + seconds) : idleTimeoutSeconds
}

function extensionText({ seconds, idleTimeoutSeconds, maxQuestions }: ExtendThreadInput): string {
  const parts = [
    seconds != null && `extended the deadline by ${duration(seconds * 1000)}`,
    idleTimeoutSeconds != null && `set the idle time-out to ${duration(idleTimeoutSeconds * 1000)}`,
    maxQuestions != null && `set the limit on questions to ${maxQuestions}`,
  ]
  return new Intl.ListFormat('en-GB').format(parts.filter((part) => part !== false)) || 'started the idle time afresh'
}

export const extendThread = operation<ExtendThreadInput, Thread>('extendThread', (input, call) => {
  checkDuration('seconds', input.seconds)
  checkDuration('idleTimeoutSeconds', input.idleTimeoutSeconds)
  checkRange('maxQuestions', input.maxQuestions, 0, MAX_COUNT)
  const once = new Once(call, 'extendThread', input)
  return {
    about: () => ({ thread: input.threadId }),
    run: (tx, me) =>
      once.one(tx, tx.threads, async () => {
        const { thread, deadlineAt } = await reachDelegation(tx, me, input.threadId, 'extend')
        const extended = addSeconds(deadlineAt, input.seconds ?? 0)
        const left = Math.ceil((deadlineAt.getTime() - tx.now.getTime()) / 1000)
        checkRange('seconds', input.seconds, 0, Math.max(0, MAX_SECONDS - left))
        const { seconds, idleTimeoutSeconds, maxQuestions } = input
        const limits = JSON.stringify({ seconds, idleTimeoutSeconds, maxQuestions })
        if (me.kind === 'PERSON') requirePerson(tx, `extend the task ${quote(thread.title)} with ${limits}`)
        const idle = idleTimeoutSeconds ?? idleTimeAfterExtending(thread, seconds ?? 0)
        const did = extensionText({ ...input, idleTimeoutSeconds: idle === thread.idleTimeoutSeconds ? null : idle })
        tx.threads.update(thread, {
          deadlineAt: extended,
          idleTimeoutSeconds: idle,
          maxQuestions: maxQuestions ?? undefined,
        })
        await noteActivity(tx, thread)
        return announce(tx, thread, me, 'EXTENDED', did)
      }),
  }
})

/** With the same child, or none named, it is a restart. Either way the old worker's attempt is over. */
function handingOver<Input extends { threadId: string } & Keyed>(name: string): Operation<Input, Thread, Schemas> {
  return operation<Input & { child?: string }, Thread, Schemas>(name, async (input, call) => {
    const once = new Once(call, name, input)
    const found = input.child == null ? null : await new View(call).find('thread', input.threadId)
    const [seen] = await withTexts(call, found ? [{ capability: found.capability, arguments: found.arguments }] : [])
    const route = await checkRoute(call, input.child ?? null, seen?.capability ?? null, seen?.arguments ?? null)
    return {
      about: () => ({ thread: input.threadId }),
      run: (tx, me) =>
        once.one(tx, tx.threads, async () => {
          const { thread, child: old } = await reachDelegation(tx, me, input.threadId, 'reassign or restart')
          const outer = thread.outerThreadId ? await tx.threads.get(thread.outerThreadId) : undefined
          const child =
            input.child == null
              ? old
              : await authorize(
                  tx,
                  await tx.actors.require(thread.parentId),
                  { outer, grants: grantsOf(thread) },
                  route,
                )

          for (const ask of (await tx.openAsksOn.get(thread.id)).filter(({ purpose }) => !purpose)) {
            // Only the children hear of a handing over, so any other asker is told that its ask has gone.
            if (ask.fromId === old.id) await cancelWithThread(tx, [ask], me.id)
            else await cancel(tx, ask, me.id)
          }
          await endAttempt(tx, await currentAttempt(tx, thread), 'STOPPED')
          await stopHolds(tx, thread.id, child === old ? 'RESTARTED' : 'REMOVED', old.id)
          if (child !== old) {
            await dropGuidance(tx, thread, me.id)
            await abandonInside(tx, thread.id, me.id, 'Its outer thread was reassigned.', old.id)
            await shutOut(tx, thread, old.id)
            await setParticipation(tx, thread, child.id, { member: true })
            addLoad(tx, old, -1)
            addLoad(tx, child, 1)
          }
          await settle(tx, await tx.openTaskItemsIn.get(thread.id))
          await withdrawReview(tx, thread, me.id)
          tx.threads.update(thread, {
            childId: child.id,
            attempt: thread.attempt + 1,
            progress: null,
            inReview: false,
            review: null,
            objectionId: null,
            routeKey: null,
            notBefore: null,
            result: null,
          })
          for (const one of await tx.participantsOf.get(thread.id))
            if (one.actorId === old.id) tx.participants.update(one, { checkpoint: null })
          await noteActivity(tx, thread)
          const notices = [...(await tellThread(tx, thread, 'DELEGATION', child.id)), ...tell('REMOVAL', [old.id])]
          if (child === old) await announce(tx, thread, me, 'RESTARTED', 'restarted the task', notices)
          else
            await announce(
              tx,
              thread,
              me,
              'REASSIGNED',
              `reassigned the task from ${old.name} to ${child.name}`,
              notices,
            )
          await reserveAllTurns(tx, thread)
          return thread
        }),
    }
  })
}

export const reassignThread = handingOver<{ threadId: string; child: string } & Keyed>('reassignThread')
export const restartThread = handingOver('restartThread')
