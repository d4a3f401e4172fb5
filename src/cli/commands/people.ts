import type { Command } from 'commander'
import { newKey } from '../../client/base/keys.js'
import { allPages } from '../../client/connection/reading.js'
import { listed, oneOf } from '../session/flags.js'
import * as api from '../generated/operations.js'
import { paged, printPage, type PageFlags } from '../session/lists.js'
import { usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { act, commandGroup } from '../session/session.js'
import { relative } from '../terminal/text.js'

const ROLES = ['ADMIN', 'OPERATOR', 'VIEWER'] as const

interface PersonFlags {
  role?: api.Role
  email?: string
}

function parseRule(word: string): { kind: api.SignInRuleKind; name: string; role?: api.Role } {
  const [, kind, name, role] = /^(domain|group):(.+)=(admin|operator|viewer)?$/i.exec(word) ?? []
  if (!kind || !name) throw usage(`Write ${JSON.stringify(word)} like domain:example.com=viewer or group:ops=admin.`)
  return { kind: kind.toUpperCase() as api.SignInRuleKind, name, role: role?.toUpperCase() as api.Role | undefined }
}

export function addPeople(program: Command, io: Io): void {
  const people = commandGroup(
    program,
    'people',
    'list, add and remove people',
    'parley people add on-call --role operator',
    'parley people update on-call --role viewer',
    'parley people rules domain:example.com=viewer group:ops=admin',
  )

  const list = people.command('list', { isDefault: true }).description('list people (the default)')
  act(paged(list), io, async (session, flags: PageFlags) => {
    const read = await allPages(
      async (after) => (await session.request(api.PeopleDocument, { after })).people,
      flags.limit,
    )
    printPage(session, read, flags, (page) => {
      const rows = page.map(({ name, role, createdAt }) => [name, role, relative(createdAt)])
      session.out.table(['NAME', 'ROLE', 'ADDED'], rows)
    })
  })

  const add = people
    .command('add <name>')
    .description('add a person, and print their token')
    .option('--role <role>', `${listed(ROLES)} (default: operator)`, oneOf(ROLES))
    .option('--email <address>', 'let them in by single sign-on, and make no token')
  act(add, io, async (session, { role = 'OPERATOR', email }: PersonFlags, name: string) => {
    if (email !== undefined) {
      const input = { name, role, email, idempotencyKey: newKey() }
      const { person } = (await session.request(api.InvitePersonDocument, { input })).invitePerson
      return session.done(person, `${person.name} is added as ${role}, and signs in as ${email}.`)
    }
    const { addPerson } = await session.request(api.AddPersonDocument, {
      input: { name, role, idempotencyKey: newKey() },
    })
    session.issued(addPerson, `${addPerson.person.name} is added as ${role}.`)
  })

  const update = people
    .command('update <name>')
    .description("change a person's role or address")
    .option('--role <role>', listed(ROLES), oneOf(ROLES))
    .option('--email <address>', 'their address for single sign-on; "" lists none')
  act(update, io, async (session, { role, email }: PersonFlags, name: string) => {
    if (role === undefined && email === undefined) throw usage('Give --role or --email.')
    const input = { name, role, email: email === '' ? null : email }
    const { person } = (await session.request(api.UpdatePersonDocument, { input })).updatePerson
    session.done(person, role ? `${person.name} is now ${person.role}.` : `${person.name}'s address is changed.`)
  })

  const rules = people
    .command('rules [rule...]')
    .description('print or change whom single sign-on lets in, as domain:NAME=ROLE or group:NAME=ROLE; no ROLE removes')
  act(rules, io, async (session, _flags, words: string[]) => {
    const edits = words.map(parseRule)
    let { signInRules: all } = await session.request(api.SignInRulesDocument, {})
    if (edits.length > 0) {
      const basedOn = all.filter((old) =>
        edits.some(({ kind, name }) => kind === old.kind && name.toLowerCase() === old.name.toLowerCase()),
      )
      const input = { basedOn, rules: edits.flatMap(({ role, ...edit }) => (role ? [{ ...edit, role }] : [])) }
      all = (await session.request(api.SetSignInRulesDocument, { input })).setSignInRules.rules
    }
    session.print(all, (out) =>
      out.table(
        ['KIND', 'NAME', 'ROLE'],
        all.map(({ kind, name, role }) => [kind, name, role]),
      ),
    )
  })

  const remove = people.command('remove <name>').description('remove a person, and revoke their tokens')
  act(remove, io, async (session, _flags, name: string) => {
    const { person } = (await session.request(api.RemovePersonDocument, { input: { name } })).removePerson
    session.done(person, `${person.name} is removed.`)
  })
}
