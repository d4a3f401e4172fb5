import { Plus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Credentials, IssueToken, type Issued } from '../agents/credentials'
import { Dependents } from '../agents/dependents'
import { usePeople } from '../api/directory'
import { readAll, useAction, useLiveRead } from '../api/hooks'
import { request } from '../api/request'
import { useMe } from '../api/session'
import {
  AccountsDocument,
  AddPersonDocument,
  InvitePersonDocument,
  RemovePersonDocument,
  SingleSignOnDocument,
  UpdatePersonDocument,
  type AccountFragment,
  type PersonFragment,
  type Role,
} from '../generated/operations'
import { Avatar } from '../ui/actor'
import { FormDialog, Opener } from '../ui/dialog'
import { Field, type Entries } from '../ui/form'
import { Loaded, ReadFailure, Section } from '../ui/page'
import { Badge } from '../ui/status'
import { Ago } from '../ui/time'
import { label } from '../ui/words'
import { RoleField } from './roles'
import { SignInRules } from './sign-in-rules'

function EmailField({ hint, email }: { hint: string; email?: string | null }): ReactNode {
  return (
    <Field label="Address for single sign-on (optional)" hint={hint}>
      <input name="email" inputMode="email" autoComplete="off" defaultValue={email ?? ''} />
    </Field>
  )
}

function AddPerson({ withSso, onClose }: { withSso: boolean; onClose(): void }): ReactNode {
  const adding = useAction(AddPersonDocument, { keyed: true })
  const inviting = useAction(InvitePersonDocument, { keyed: true })
  const [invites, setInvites] = useState(false)
  const [issued, setIssued] = useState<Issued>()
  function add(form: Entries): void {
    const input = { name: form.text('name') ?? '', role: form.text('role') as Role }
    const email = form.text('email')
    setInvites(!!email)
    if (email) inviting.run({ ...input, email }, onClose)
    else adding.run(input, ({ addPerson: { person, token } }) => setIssued({ who: person, token }))
  }
  if (issued) return <Credentials {...issued} onClose={onClose} />
  return (
    <FormDialog title="Add a person" verb="Add" action={invites ? inviting : adding} onClose={onClose} onSend={add}>
      <Field label="Name">
        <input name="name" required autoComplete="off" />
      </Field>
      {withSso && <EmailField hint="Without one, you get a token to give them." />}
      <RoleField defaultValue="OPERATOR" />
    </FormDialog>
  )
}

interface PersonProps {
  person: PersonFragment
  account?: AccountFragment
  withSso?: boolean
}

function EditPerson({ person, account, withSso, onClose }: PersonProps & { onClose(): void }): ReactNode {
  const { name } = person
  const [read] = useState({ role: person.role, email: account?.email ?? null })
  const [role, setRole] = useState(read.role)
  const action = useAction(UpdatePersonDocument)
  const stepsDown = useMe().id === person.id && role !== 'ADMIN'
  const stopsWork = role === 'VIEWER' && read.role !== 'VIEWER'
  function save(form: Entries): void {
    const email = withSso ? (form.text('email') ?? null) : read.email
    action.run({ name, ...(role !== read.role && { role }), ...(email !== read.email && { email }) }, onClose)
  }
  return (
    <FormDialog
      title={`Edit ${name}`}
      verb={stepsDown ? 'Stop being an admin' : 'Save'}
      danger={stepsDown || stopsWork}
      action={action}
      onClose={onClose}
      onSend={save}
    >
      <RoleField value={role} onChange={({ target }) => setRole(target.value as Role)} />
      {withSso && (
        <EmailField email={read.email} hint="Changing it signs them out, and unties the account that they used." />
      )}
      {account?.byRule && role !== read.role && <p>From now on no rule changes their role, or shuts them out.</p>}
      {stepsDown && <p className="strong">You will lose Settings, and only another admin can give them back.</p>}
      {stopsWork && <Dependents of={person} />}
    </FormDialog>
  )
}

function RemovePerson({ person, onClose }: PersonProps & { onClose(): void }): ReactNode {
  const { name } = person
  const action = useAction(RemovePersonDocument)
  return (
    <FormDialog
      title={`Remove ${name}?`}
      verb="Remove"
      danger
      action={action}
      onClose={onClose}
      onSend={() => action.run({ name }, onClose)}
    >
      <p>They are signed out everywhere, and their tokens are revoked. Their history stays.</p>
      <Dependents of={person} leaving />
    </FormDialog>
  )
}

function accountText({ person, email, byRule, signedInAt }: AccountFragment): string {
  return [email !== person?.name && email, byRule && 'let in by a rule', !signedInAt && 'not signed in yet']
    .filter(Boolean)
    .join(' · ')
}

function Person(props: PersonProps): ReactNode {
  const { person, account } = props
  const { name } = person
  const isMe = useMe().id === person.id
  return (
    <li className="item">
      <Avatar who={person} large />
      <div className="what">
        <div className="clip">
          <bdi className="strong">{name}</bdi> {isMe && <span className="muted">(you)</span>}
        </div>
        <div className="small muted">
          Joined <Ago at={person.createdAt} />
          {account && ` · ${accountText(account) || 'single sign-on'}`}
        </div>
      </div>
      <div className="row wrap">
        <Badge>{label(person.role)}</Badge>
        <Opener label={`Edit ${name}`} dialog={(onClose) => <EditPerson {...props} onClose={onClose} />}>
          Edit
        </Opener>
        <Opener dialog={(onClose) => <IssueToken actor={name} onClose={onClose} />}>New token</Opener>
        <Opener className="button quiet" dialog={(onClose) => <RemovePerson person={person} onClose={onClose} />}>
          Remove
        </Opener>
      </div>
    </li>
  )
}

async function readAccounts(): Promise<{ issuer?: string; accounts: AccountFragment[] }> {
  const issuer = (await request(SingleSignOnDocument, {})).singleSignOn?.issuer
  return { issuer, accounts: issuer ? await readAll(AccountsDocument) : [] }
}

export function People(): ReactNode {
  const people = usePeople()
  const sso = useLiveRead(['Accounts'], readAccounts, {})
  const { issuer, accounts = [] } = sso.data ?? {}
  const accountOf = new Map(accounts.filter(({ barredAt }) => !barredAt).map((one) => [one.person?.id, one]))
  return (
    <>
      <Section
        title="People"
        count={people.data?.length}
        actions={
          <Opener className="button primary" dialog={(onClose) => <AddPerson withSso={!!issuer} onClose={onClose} />}>
            <Plus /> Add person
          </Opener>
        }
      >
        <Loaded from={people}>
          {(all) => (
            <ul className="items">
              {all.map((person) => (
                <Person key={person.id} person={person} account={accountOf.get(person.id)} withSso={!!issuer} />
              ))}
            </ul>
          )}
        </Loaded>
      </Section>
      <ReadFailure error={sso.error} what="Single sign-on" retry={sso.refetch} />
      {issuer && <SignInRules issuer={issuer} accounts={accounts} />}
    </>
  )
}
