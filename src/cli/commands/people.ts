import type { Command } from 'commander'
import { newKey } from '../../client/base/keys.js'
import { allPages } from '../../client/connection/reading.js'
import { listed, oneOf } from '../session/flags.js'
import * as api from '../generated/operations.js'
import { paged, printPage, type PageFlags } from '../session/lists.js'
import type { Io } from '../terminal/io.js'
import { act, commandGroup } from '../session/session.js'
import { relative } from '../terminal/text.js'

const ROLES = ['ADMIN', 'OPERATOR', 'VIEWER'] as const

export function addPeople(program: Command, io: Io): void {
  const people = commandGroup(
    program,
    'people',
    'list, add and remove people',
    'parley people add on-call --role operator',
    'parley people update on-call --role viewer',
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
  act(add, io, async (session, { role = 'OPERATOR' }: { role?: api.Role }, name: string) => {
    const { addPerson } = await session.request(api.AddPersonDocument, {
      input: { name, role, idempotencyKey: newKey() },
    })
    session.issued(addPerson, `${addPerson.person.name} is added as ${role}.`)
  })

  const update = people
    .command('update <name>')
    .description("change a person's role")
    .requiredOption('--role <role>', listed(ROLES), oneOf(ROLES))
  act(update, io, async (session, { role }: { role: api.Role }, name: string) => {
    const { person } = (await session.request(api.UpdatePersonDocument, { input: { name, role } })).updatePerson
    session.done(person, `${person.name} is now ${person.role}.`)
  })

  const remove = people.command('remove <name>').description('remove a person, and revoke their tokens')
  act(remove, io, async (session, _flags, name: string) => {
    const { person } = (await session.request(api.RemovePersonDocument, { input: { name } })).removePerson
    session.done(person, `${person.name} is removed.`)
  })
}
