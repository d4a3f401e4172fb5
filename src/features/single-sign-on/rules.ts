// Whom single sign-on lets in without their being listed: the members of a verified domain, or of a group.
import { invalid, invalidField, quote } from '../../base/errors.js'
import { foldAddress } from '../../core/identity/accounts.js'
import { announceSettings } from '../../core/identity/directory.js'
import { keepAnAdmin } from '../../core/identity/people.js'
import { requireAdmin } from '../../core/identity/roles.js'
import { revoke } from '../../core/identity/tokens.js'
import { checkList, checkName, type Maybe } from '../../core/input/checks.js'
import type { Limits } from '../../core/input/limits.js'
import { mergeList } from '../../core/input/merge.js'
import { keyOf, listOf } from '../../core/input/text.js'
import { operation } from '../../core/operations/operation.js'
import { requirePerson } from '../../core/operations/people-only.js'
import { setRole } from '../../core/work/actors/roles.js'
import type { Account, Role, Workspace } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'

export interface Membership {
  kind: 'DOMAIN' | 'GROUP'
  name: string
}

export interface SignInRule extends Membership {
  role: Role
}

export function rulesOf({ signInRules }: Workspace): SignInRule[] {
  return listOf<SignInRule>(signInRules)
}

/** The highest that any rule gives. */
export function roleFor(workspace: Workspace, memberships: Membership[]): Role | undefined {
  const met = rulesOf(workspace).filter((rule) =>
    memberships.some(({ kind, name }) => kind === rule.kind && name === rule.name),
  )
  return (['ADMIN', 'OPERATOR', 'VIEWER'] as const).find((role) => met.some((rule) => rule.role === role))
}

/** Gives an account's person the role that the rules give, and resolves to whether they may be here at all. */
export async function applyRules(tx: Tx, account: Account, byId: string | null): Promise<boolean> {
  if (account.memberships === null) return true
  const person = await tx.actors.require(account.personId)
  const role = roleFor(tx.workspace, listOf<Membership>(account.memberships))
  // An admin's slip is refused. What the provider says of somebody stands in any case.
  if (byId && person.role === 'ADMIN' && role !== 'ADMIN') await keepAnAdmin(tx, person)
  await setRole(tx, person, role ?? 'VIEWER', byId)
  if (!role) revoke(tx, await tx.liveTokensOf.get(person.id))
  return role !== undefined
}

const nameOf = ({ kind, name }: Membership): string => `${kind.toLowerCase()} ${name}`

function checkRules(limits: Limits, rules: readonly SignInRule[]): SignInRule[] {
  const checked = new Map<string, SignInRule>()
  for (const [i, { kind, role, ...given }] of checkList(limits, 'rules', rules).entries()) {
    const field = `rules[${i}].name`
    const name =
      kind === 'GROUP' ? checkName(field, given.name) : foldAddress(checkName(field, given.name)).replace(/^@/, '')
    if (kind === 'DOMAIN' && !/^[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*$/u.test(name))
      throw invalidField(
        field,
        `must be all that follows the @ of an address, such as example.com, not ${quote(given.name)}.`,
      )
    const key = keyOf(nameOf({ kind, name }))
    if (checked.has(key)) throw invalid(`The ${kind.toLowerCase()} ${quote(name)} is listed twice. Give it one role.`)
    checked.set(key, { kind, name, role })
  }
  return [...checked.values()]
}

export const setSignInRules = operation<
  { rules: readonly SignInRule[]; basedOn?: Maybe<readonly SignInRule[]> },
  SignInRule[]
>('setSignInRules', (input, { limits }) => {
  const edit = { wanted: checkRules(limits, input.rules), basedOn: input.basedOn && checkRules(limits, input.basedOn) }
  return {
    async run(tx, me) {
      requireAdmin(me, 'choose who may sign in')
      const rules = checkRules(limits, mergeList('the rules', { stored: rulesOf(tx.workspace), ...edit }, nameOf))
      const everybody = rules.map(({ kind, name, role }) => `the ${kind.toLowerCase()} ${quote(name)} as ${role}`)
      requirePerson(tx, `let ${everybody.join(', ') || 'no domain or group'} sign in`)
      tx.workspaces.update(tx.workspace, { signInRules: JSON.stringify(rules) })
      await announceSettings(tx, ['signInRules'], me.id)
      for (const account of await tx.accountsIn.get(tx.workspaceId))
        if (!account.barredAt) await applyRules(tx, account, me.id)
      return rules
    },
  }
})
