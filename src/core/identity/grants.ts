import { quote } from '../../base/errors.js'
import type { Actor, Thread } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { keyOf, listOf } from '../input/text.js'
import { Denial } from '../operations/denials.js'

/** The capabilities that somebody may ask of others. Null is all of them. */
export type Grants = string[] | null

export function grantsOf(actor: Pick<Actor, 'grants'>): Grants {
  return actor.grants === null ? null : listOf(actor.grants)
}

export function intersect(a: Grants, b: Grants): Grants {
  if (!a || !b) return a ?? b
  const keys = new Set(b.map(keyOf))
  return a.filter((name) => keys.has(keyOf(name)))
}

/** Whether `holder` has every grant that `other` has. */
export function coversRights(holder: Actor, other: Actor): boolean {
  const wanted = grantsOf(other)
  return holder.grants === null || (wanted !== null && intersect(wanted, grantsOf(holder))?.length === wanted.length)
}

/** What is left of a delegator's grants inside a chain of threads: only what every parent above it has too. */
export async function grantsWithin(tx: Tx, delegator: Actor, outer: Thread | undefined): Promise<Grants> {
  let grants = grantsOf(delegator)
  for (
    let thread = outer;
    thread;
    thread = thread.outerThreadId ? await tx.threads.get(thread.outerThreadId) : undefined
  ) {
    grants = intersect(grants, grantsOf(await tx.actors.require(thread.parentId)))
  }
  return grants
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
