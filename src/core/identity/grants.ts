import { quote } from '../../base/errors.js'
import type { Actor, Stage, Thread } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { keyOf, listOf } from '../input/text.js'
import { Denial } from '../operations/denials.js'
import { requirePerson } from '../operations/people-only.js'
import { chainFrom, tasksInHand } from './lookup.js'

/** The capabilities that somebody may ask of others. Null is all of them. */
export type Grants = string[] | null

export function grantsOf({ grants }: Pick<Actor | Thread | Stage, 'grants'>): Grants {
  return grants === null ? null : listOf(grants)
}

export function intersect(a: Grants, b: Grants): Grants {
  if (!a || !b) return a ?? b
  const keys = new Set(b.map(keyOf))
  return a.filter((name) => keys.has(keyOf(name)))
}

/** Whether `holder` has every grant that `other` has. */
export function coversRights(holder: Actor, other: Pick<Actor, 'grants'>): boolean {
  const wanted = grantsOf(other)
  return holder.grants === null || (wanted !== null && intersect(wanted, grantsOf(holder))?.length === wanted.length)
}

/**
 * A token that a client merely found may be in the hands of any agent that has ever connected. So an act that gives
 * more than one of those was granted needs a person. Whatever a person starts has every grant.
 */
export async function confirmBeyondGrants(
  tx: Tx,
  act: string,
  given: Pick<Actor, 'grants'> = { grants: null },
): Promise<void> {
  if (tx.sender !== 'UNCONFIRMED') return
  const held = (await tx.activeActorsIn.get(tx.workspaceId)).find(
    (one) => !coversRights(one, given) && tx.lastSeen(one),
  )
  if (held) requirePerson(tx, `${act}, since that goes beyond the grants of ${quote(held.name)}`)
}

/** What work inside a thread may use: only what every parent above it has, and was held to. */
async function grantsInside(tx: Tx, thread: Thread | undefined): Promise<Grants> {
  let grants: Grants = null
  for (const one of await chainFrom(tx, thread))
    grants = intersect(intersect(grants, grantsOf(one)), grantsOf(await tx.actors.require(one.parentId)))
  return grants
}

/** Where new work is: in which thread, and held to which grants besides. */
export interface Bounds {
  outer: Thread | undefined
  grants: Grants
}

/** What is left of a delegator's own grants there. */
export async function grantsWithin(tx: Tx, delegator: Actor, { outer, grants }: Bounds): Promise<Grants> {
  return intersect(intersect(grantsOf(delegator), grants), await grantsInside(tx, outer))
}

/**
 * What holds an agent's new work besides the threads above it. A turn that answers somebody is held to their grants.
 * Work that names no task of the agent's could be for any that it has taken up, and is held to them all.
 */
export async function grantsInHand(tx: Tx, me: Actor, outer: Thread | undefined): Promise<Grants> {
  if (me.kind === 'PERSON' || tx.acting?.number) return null
  if (tx.acting) {
    const { reason, subjectId } = await tx.items.require(tx.acting.itemId!)
    const said = await (reason === 'ASK' ? tx.asks : tx.messages).get(subjectId)
    if (!said) return []
    const where = { outer: said.threadId ? await tx.threads.get(said.threadId) : undefined, grants: null }
    return grantsWithin(tx, await tx.actors.require(said.fromId), where)
  }
  if ((await chainFrom(tx, outer)).some(({ childId }) => childId === me.id)) return null
  const all = await Promise.all((await tasksInHand(tx, me.id)).map((task) => grantsInside(tx, task)))
  return all.reduce<Grants>(intersect, null)
}

/** Chat names no capability, and runs an agent's handler all the same. So it takes a grant for all that the agent can do. */
export async function requireGrantToInvite(tx: Tx, grants: Grants, guest: Actor): Promise<void> {
  if (!grants || guest.kind === 'PERSON') return
  const held = (await tx.capabilitiesOf.get(guest.id)).map(({ name }) => name)
  if (held.length > 0 && intersect(held, grants)?.length === held.length) return
  throw new Denial(
    `Bringing ${quote(guest.name)} into a thread needs a grant for every capability that it has. Delegate a task that names a granted one, or consult it.`,
  )
}

export function requireGrant(grants: Grants, capability: string | null): void {
  if (!grants || (capability !== null && grants.some((name) => keyOf(name) === keyOf(capability)))) return
  const problem =
    capability === null
      ? 'This delegation must name a capability'
      : `The capability ${quote(capability)} is not granted for this work`
  const allowed =
    grants.length > 0 ? `Granted here: ${grants.slice(0, 20).map(quote).join(', ')}` : 'Nothing is granted here'
  throw new Denial(`${problem}. ${allowed}. An admin can grant more.`)
}
