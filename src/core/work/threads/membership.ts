import { newId } from '../../../base/ids.js'
import type { InboxReason, Participant, Thread } from '../../../store/models.js'
import { pair } from '../../../store/rows.js'
import type { Tx } from '../../../store/tx.js'
import { tell, type Notice } from '../../operations/record.js'
import { settle } from '../../operations/settle.js'
import { stopHolds } from '../attempts/holds.js'

export async function participation(tx: Tx, thread: Thread, actorId: string): Promise<Participant | undefined> {
  return (await tx.participantsOf.get(thread.id)).find((participant) => participant.actorId === actorId)
}

/** Changes how an actor is tied to a thread. The row goes when it neither takes part nor watches. */
export async function setParticipation(
  tx: Tx,
  thread: Thread,
  actorId: string,
  change: { member?: boolean; watching?: boolean },
): Promise<void> {
  const participant =
    (await participation(tx, thread, actorId)) ??
    tx.participants.insert({
      id: newId('par'),
      workspaceId: tx.workspaceId,
      threadId: thread.id,
      actorId,
      member: false,
      watching: false,
      checkpoint: null,
    })
  tx.participants.update(participant, change)
  if (!participant.member && !participant.watching) tx.participants.remove(participant)
}

/** Takes an actor out of a thread, and the thread out of its inbox. */
export async function shutOut(tx: Tx, thread: Thread, actorId: string): Promise<void> {
  await stopHolds(tx, thread.id, 'REMOVED', actorId)
  await setParticipation(tx, thread, actorId, { member: false })
  await settle(tx, await tx.openItemsFor.get(pair(thread.id, actorId)))
}

/** Notices for one addressee, or for every member if there is none, and for the thread's watchers in any case. */
export async function tellThread(tx: Tx, thread: Thread, reason: InboxReason, toId: string | null): Promise<Notice[]> {
  const others = (await tx.participantsOf.get(thread.id)).filter(
    ({ member, watching }) => watching || (member && toId === null),
  )
  return tell(reason, [toId, ...others.map(({ actorId }) => actorId)])
}
