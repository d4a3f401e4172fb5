// How an admin lists people for single sign-on.
import { notFound, quote } from '../../base/errors.js'
import { checkEmail, listEmail } from '../../core/identity/accounts.js'
import { announceSettings } from '../../core/identity/directory.js'
import { join } from '../../core/identity/people.js'
import { requireAdmin } from '../../core/identity/roles.js'
import { checkName, type Maybe } from '../../core/input/checks.js'
import { Once, type Keyed } from '../../core/operations/idempotency.js'
import { operation } from '../../core/operations/operation.js'
import { requirePerson } from '../../core/operations/people-only.js'
import { type Account, type Actor, type Role } from '../../store/models.js'

export const invitePerson = operation<{ email: string; role: Role; name?: Maybe<string> } & Keyed, Actor>(
  'invitePerson',
  (input, call) => {
    const email = checkEmail(input.email)
    const name = checkName('name', input.name ?? email)
    const once = new Once(call, 'invitePerson', input)
    return {
      run(tx, me) {
        requireAdmin(me, 'add people')
        return once.one(tx, tx.actors, async () => {
          const person = await join(tx, name, input.role, me.id)
          await listEmail(tx, me, person, email)
          return person
        })
      },
    }
  },
)

export const liftBar = operation<{ accountId: string }, Account>('liftBar', ({ accountId }) => ({
  async run(tx, me) {
    const account = await tx.accounts.get(accountId)
    // Only an admin can see accounts.
    if (me.role !== 'ADMIN' || !account?.barredAt) throw notFound('barred account', accountId)
    requirePerson(tx, `let the rules admit ${quote(account.email ?? account.subject!)} again`)
    tx.accounts.remove(account)
    await announceSettings(tx, ['who is barred'], me.id)
    return account
  },
}))
