// A change of role, and what becomes of the work that waits on somebody who can no longer do it.
import { quote } from '../../../base/errors.js'
import type { Actor, Ask, Role } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { checkEmail, listEmail, liveAccountOf } from '../../identity/accounts.js'
import { announcePerson, findActive, requireKind } from '../../identity/directory.js'
import { keepAnAdmin } from '../../identity/people.js'
import { requireAdmin } from '../../identity/roles.js'
import type { Maybe } from '../../input/checks.js'
import { defer, drain } from '../../operations/jobs.js'
import { operation } from '../../operations/operation.js'
import { requirePerson } from '../../operations/people-only.js'
import { settle } from '../../operations/settle.js'
import { escalateNow } from '../asks/open.js'
import { leaveToPeople } from '../reviews/progress.js'
import { endThreads, withdrawReview } from '../tasks/end.js'

interface UpdatePersonInput {
  name: string
  role?: Maybe<Role>
  /** Null takes their account away. */
  email?: Maybe<string>
}

export const updatePerson = operation<UpdatePersonInput, Actor>('updatePerson', ({ name, role, email }) => ({
  async run(tx, me) {
    requireAdmin(me, 'change people')
    const person = requireKind(await findActive(tx, name), 'PERSON')
    if (email !== undefined) await listEmail(tx, me, person, email === null ? null : checkEmail(email))
    if (!role) return person
    if (role !== 'ADMIN') await keepAnAdmin(tx, person)
    requirePerson(tx, `give ${quote(person.name)} the role ${role}`)
    // Otherwise the rules would undo this at their next sign-in.
    const account = await liveAccountOf(tx, person)
    if (account) tx.accounts.update(account, { memberships: null })
    await setRole(tx, person, role, me.id)
    return person
  },
}))

export async function setRole(tx: Tx, person: Actor, role: Role, byId: string | null): Promise<void> {
  if (person.role === role) return
  tx.actors.update(person, { role })
  tx.noteAccessChange()
  await announcePerson(tx, person, `is now ${role}`, byId)
  await relieve(tx, person, byId)
}

/** A viewer's tasks fail, so that their parents hear of it. What they were asked, or were to judge, goes to operators. */
export async function relieve(tx: Tx, person: Actor, byId: string | null): Promise<void> {
  const { id, name, role } = person
  if (role !== 'VIEWER') return
  const error = `${name} has become a viewer, and cannot do this. Give it to somebody else.`
  const done =
    (await endThreads(tx, tx.liveThreadsOfChild, id, { outcome: 'FAILED', byId, error })) &&
    (await drain(tx, tx.liveAsksTo, id, (ask) => passToPeople(tx, ask))) &&
    (await passOnReviews(tx, person))
  if (!done) defer(tx, { kind: 'relieve', personId: id, byId })
}

async function passToPeople(tx: Tx, ask: Ask): Promise<void> {
  const items = await tx.openItemsAbout.get(ask.id)
  await settle(
    tx,
    items.filter(({ actorId }) => actorId === ask.toId),
  )
  tx.asks.update(ask, { toId: null, status: 'OPEN' })
  await escalateNow(tx, ask)
}

/** Resolves to whether none is left. */
export function passOnReviews(tx: Tx, { id, name }: Actor): Promise<boolean> {
  return drain(tx, tx.liveReviewsBy, id, async (thread) => {
    await withdrawReview(tx, thread, null)
    await leaveToPeople(tx, thread, `${quote(name)} cannot review any more.`)
    tx.threads.update(thread, { waitingOnId: null })
  })
}
