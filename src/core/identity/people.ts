import { quote, Refusal } from '../../base/errors.js'
import type { Actor, Role } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { checkName } from '../input/checks.js'
import { Once, type Keyed } from '../operations/idempotency.js'
import { operation } from '../operations/operation.js'
import { actorNamed, announcePerson, isRootAdmin, nameTaken, newActor } from './directory.js'
import { requireAdmin } from './roles.js'
import { issue } from './tokens.js'

export const addPerson = operation<{ name: string; role: Role } & Keyed, { person: Actor; token: string }>(
  'addPerson',
  (input, call) => {
    const name = checkName('name', input.name)
    const once = new Once(call, 'addPerson', input)
    return {
      async run(tx, me) {
        requireAdmin(me, 'add people')
        const person = await once.one(tx, tx.actors, () => join(tx, name, input.role, me.id))
        if (person.retiredAt)
          throw new Refusal(
            'CONFLICT',
            `${quote(person.name)} has been removed since. Use a new idempotencyKey to add them again.`,
          )
        return { person, token: issue(tx, person).secret }
      },
    }
  },
)

/** A removed person's name comes back with its history. */
export async function join(tx: Tx, name: string, role: Role, byId: string | null): Promise<Actor> {
  const existing = await actorNamed(tx, name)
  if (existing && (existing.kind !== 'PERSON' || !existing.retiredAt)) throw nameTaken(existing)
  const person = existing ?? tx.actors.insert(newActor(tx.workspaceId, name, role, tx.now))
  tx.actors.update(person, { role, retiredAt: null })
  await announcePerson(tx, person, `was added as ${role}`, byId)
  return person
}

export async function keepAnAdmin(tx: Tx, leaving: Actor): Promise<void> {
  if (isRootAdmin(tx.workspace.name, leaving))
    throw new Refusal('CONFLICT', "The default workspace's admin is always an admin. Revoke its tokens instead.")
  if ((await tx.activePeopleIn.get(tx.workspaceId)).some((person) => person.role === 'ADMIN' && person !== leaving))
    return
  throw new Refusal('CONFLICT', `${quote(leaving.name)} is the only admin. Add another first.`)
}
