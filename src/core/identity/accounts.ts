// People's accounts at the provider of single sign-on.
import { invalidField, quote, Refusal } from '../../base/errors.js'
import { newId } from '../../base/ids.js'
import type { Account, Actor } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { checkName } from '../input/checks.js'
import { Denial } from '../operations/denials.js'
import { requirePerson } from '../operations/people-only.js'
import { announcePerson } from './directory.js'
import { manages, revoke } from './tokens.js'

export const SESSION_LABEL = 'single sign-on'

/** Only ASCII is folded, so that no look-alike of an address, as with the Kelvin sign, becomes that address. */
export function foldAddress(address: string): string {
  return address.trim().replace(/[A-Z]/g, (letter) => letter.toLowerCase())
}

export function checkEmail(email: string): string {
  if (/^[^\s@]+@[^\s@]+$/.test(checkName('email', email))) return foldAddress(email)
  throw invalidField('email', `must be an address such as dana@example.com, not ${quote(email)}.`)
}

/** A person has one at most. */
export async function liveAccountOf(tx: Tx, person: Actor): Promise<Account | undefined> {
  return (await tx.accountsOf.get(person.id)).find(({ barredAt }) => !barredAt)
}

export function addAccount(tx: Tx, person: Actor, email: string | null): Account {
  const unused = { issuer: null, subject: null, memberships: null, signedInAt: null, barredAt: null }
  return tx.accounts.insert({ id: newId('acc'), workspaceId: tx.workspaceId, personId: person.id, email, ...unused })
}

/** Whoever first signs in with this verified address is the person. The account that they had stops counting. */
export async function listEmail(tx: Tx, me: Actor, person: Actor, email: string | null): Promise<void> {
  const name = quote(person.name)
  if (!manages(tx, me, person)) throw new Denial(`Only ${name} may choose who signs in as ${name}.`)
  requirePerson(tx, `let ${email === null ? 'nobody' : quote(email)} sign in as the ${person.role} ${name}`)
  const own = await liveAccountOf(tx, person)
  if (own) tx.accounts.remove(own)
  const sessions = (await tx.liveTokensOf.get(person.id)).filter(({ label }) => label === SESSION_LABEL)
  revoke(tx, sessions)
  await announcePerson(tx, person, `has ${email === null ? 'no' : 'a new'} address for single sign-on`, me.id)
  if (email === null) return
  for (const other of (await tx.accountsIn.get(tx.workspaceId)).filter((one) => one.email === email)) {
    if (!other.barredAt) {
      const holder = await tx.actors.require(other.personId)
      throw new Refusal('CONFLICT', `${quote(email)} is the address of ${quote(holder.name)}. Change that person.`)
    }
    tx.accounts.remove(other)
  }
  addAccount(tx, person, email)
}
