// From what the provider says of somebody to a session. Having an account there lets nobody in.
import { addSeconds } from '../../base/clock.js'
import { quote, Refusal } from '../../base/errors.js'
import { addAccount, SESSION_LABEL } from '../../core/identity/accounts.js'
import { actorNamed } from '../../core/identity/directory.js'
import { join } from '../../core/identity/people.js'
import { issue, type Issued } from '../../core/identity/tokens.js'
import { keyOf } from '../../core/input/text.js'
import type { Needs } from '../../core/operations/call.js'
import type { Account } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import type { Identity } from './provider.js'
import { applyRules, roleFor } from './rules.js'

/** The longest for which somebody stays in after the provider has shut them out. */
const SESSION_SECONDS = 86_400

/** Why somebody is refused. It is returned and not thrown, since the end of their sessions may have to be stored. */
type Why = string

/** The same whether the workspace exists or not. */
function notListed({ email, unverifiedEmail, subject }: Identity): Why {
  return unverifiedEmail
    ? `Your provider has not verified the address ${quote(unverifiedEmail)}. Verify it there, or ask an admin.`
    : `${quote(email ?? subject)} may not sign in to this workspace. Ask an admin to add you.`
}

export async function signInAs(
  { find, writer, log }: Needs<'find' | 'writer' | 'log'>,
  workspaceName: string,
  identity: Identity,
): Promise<Issued> {
  const [workspace] = await find('Workspace', { where: { nameKey: keyOf(workspaceName) } })
  const outcome = workspace
    ? await writer.submit(workspace.id, { run: (tx) => admit(tx, identity) })
    : notListed(identity)
  const report = { operation: 'finishSingleSignOn', workspace: workspace?.name, subject: identity.subject }
  if (typeof outcome === 'string') {
    log.info({ ...report, code: 'FORBIDDEN' }, 'refused')
    throw new Refusal('FORBIDDEN', outcome)
  }
  log.info(report, 'done')
  return outcome
}

async function admit(tx: Tx, identity: Identity): Promise<Issued | Why> {
  const account = await accountFor(tx, identity)
  if (typeof account === 'string') return account
  const { issuer, subject } = identity
  tx.accounts.update(account, {
    issuer,
    subject,
    memberships: account.memberships && JSON.stringify(identity.memberships),
  })
  if (!(await applyRules(tx, account, null))) return notListed(identity)
  tx.accounts.update(account, { signedInAt: tx.now })
  const person = await tx.actors.require(account.personId)
  for (const old of await tx.liveTokensOf.get(person.id))
    if (old.label === SESSION_LABEL && old.expiresAt && old.expiresAt <= tx.now) tx.tokens.remove(old)
  return issue(tx, person, { label: SESSION_LABEL, expiresAt: addSeconds(tx.now, SESSION_SECONDS) })
}

async function accountFor(tx: Tx, identity: Identity): Promise<Account | Why> {
  const { issuer, subject, email, memberships } = identity
  const all = await tx.accountsIn.get(tx.workspaceId)
  const tied = all.filter((one) => one.issuer === issuer && one.subject === subject)
  const named = all.filter((one) => email !== undefined && one.email === email)
  const known = tied.find((one) => !one.barredAt) ?? named.find((one) => !one.barredAt && one.subject === null)
  if (known) return known
  if ([...tied, ...named].some((one) => one.barredAt))
    return 'You have been removed from this workspace. Ask an admin to add you again.'
  if (named.length > 0)
    return `Another account has signed in here as ${quote(email!)}. If yours replaces it, ask an admin to list the address anew.`
  const role = roleFor(tx.workspace, memberships)
  if (!role) return notListed(identity)
  const account = addAccount(tx, await join(tx, await nameFor(tx, identity), role, null), email ?? null)
  tx.accounts.update(account, { memberships: JSON.stringify(memberships) })
  return account
}

/** Only a verified address brings back a removed person of that name. */
async function nameFor(tx: Tx, { email, username }: Identity): Promise<string> {
  const wanted = (email ?? username).replace(/\p{C}/gu, '').slice(0, 190).toWellFormed().trim() || 'Person'
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted} (${count})`
    const holder = await actorNamed(tx, name)
    if (!holder || (holder.kind === 'PERSON' && holder.retiredAt && holder.name === email)) return name
  }
}
