// Inviting to a thread, removing from it, and watching it.
import { invalid, quote, Refusal } from '../../../base/errors.js'
import type { Thread } from '../../../store/models.js'
import { findActive, findActor } from '../../identity/directory.js'
import { confirmBeyondGrants, grantsInHand, grantsWithin, requireGrantToInvite } from '../../identity/grants.js'
import { isMember, lookUpThread } from '../../identity/lookup.js'
import { requireWriter } from '../../identity/roles.js'
import type { Maybe } from '../../input/checks.js'
import { operation } from '../../operations/operation.js'
import { tell } from '../../operations/record.js'
import { cancel } from '../asks/resolve.js'
import { announce } from '../tasks/steer.js'
import { activate } from '../threads/activate.js'
import { setParticipation, shutOut } from '../threads/membership.js'
import { isConversation, requireParent } from '../threads/senders.js'
import { openQuestionsOf } from '../threads/state.js'

export const addParticipant = operation<{ threadId: string; name: string }, Thread>(
  'addParticipant',
  ({ threadId, name }, { limits }) => ({
    about: () => ({ thread: threadId }),
    async run(tx, me) {
      const thread = await activate(tx, await lookUpThread(tx, me, threadId))
      requireWriter(me)
      if (!isConversation(thread)) requireParent(thread, me, 'add participants')
      const guest = await findActive(tx, name)
      if (await isMember(tx, thread, guest.id)) return thread
      if (guest.kind === 'AGENT') await confirmBeyondGrants(tx, `bring ${quote(guest.name)} into ${thread.id}`)
      if (me.kind === 'AGENT') {
        const bounds = { outer: thread, grants: await grantsInHand(tx, me, thread) }
        await requireGrantToInvite(tx, await grantsWithin(tx, me, bounds), guest)
      }
      if ((await tx.participantsOf.get(thread.id)).length > limits.maxBatchSize) {
        throw new Refusal(
          'TOO_LARGE',
          `A thread takes ${limits.maxBatchSize} participants besides its parent. Remove one first.`,
        )
      }
      await setParticipation(tx, thread, guest.id, { member: true })
      return announce(
        tx,
        thread,
        me,
        'PARTICIPANT_ADDED',
        guest === me ? 'joined' : `invited ${guest.name}`,
        tell('INVITATION', [guest.id]),
      )
    },
  }),
)

/** Resolves to the thread's id alone, since somebody who leaves can no longer see it. */
export const removeParticipant = operation<{ threadId: string; name: string }, string>(
  'removeParticipant',
  ({ threadId, name }) => ({
    about: () => ({ thread: threadId }),
    async run(tx, me) {
      const thread = await activate(tx, await lookUpThread(tx, me, threadId))
      const guest = await findActor(tx, name)
      if (guest !== me) {
        requireWriter(me)
        requireParent(thread, me, 'remove others from it')
      }
      if (guest.id === thread.parentId || guest.id === thread.childId) {
        throw invalid(
          `${quote(guest.name)} is this thread's parent or child, and cannot leave it. Reassign or close the thread instead.`,
        )
      }
      if (!(await isMember(tx, thread, guest.id))) return thread.id
      for (const ask of await openQuestionsOf(tx, thread))
        if (ask.fromId === guest.id || ask.toId === guest.id) await cancel(tx, ask, me.id)
      await shutOut(tx, thread, guest.id)
      const did = guest === me ? 'left' : `removed ${guest.name}`
      return (await announce(tx, thread, me, 'PARTICIPANT_REMOVED', did, tell('REMOVAL', [guest.id]))).id
    },
  }),
)

/** It changes only the caller's own inbox, so a viewer may do it too. */
export const watchThread = operation<{ threadId: string; watching?: Maybe<boolean> }, Thread>(
  'watchThread',
  ({ threadId, watching }) => ({
    about: () => ({ thread: threadId }),
    async run(tx, me) {
      const thread = await lookUpThread(tx, me, threadId)
      if (me.kind !== 'PERSON')
        throw new Refusal('FORBIDDEN', "Only people watch threads. Follow the thread's events instead.")
      await setParticipation(tx, thread, me.id, { watching: watching ?? true })
      return thread
    },
  }),
)
