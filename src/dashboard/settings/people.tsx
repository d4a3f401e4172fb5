import { Plus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Credentials, IssueToken, type Issued } from '../agents/credentials'
import { usePeople } from '../api/directory'
import { useAction } from '../api/hooks'
import { useMe } from '../api/session'
import {
  AddPersonDocument,
  RemovePersonDocument,
  UpdatePersonDocument,
  type PersonFragment,
  type Role,
} from '../generated/operations'
import { Avatar } from '../ui/actor'
import { FormDialog, Opener } from '../ui/dialog'
import { Field, Problem } from '../ui/form'
import { Loaded, Section } from '../ui/page'
import { Ago } from '../ui/time'
import { label } from '../ui/words'

const ROLES = (['VIEWER', 'OPERATOR', 'ADMIN'] satisfies Role[]).map((role) => (
  <option key={role} value={role}>
    {label(role)}
  </option>
))

function AddPerson({ onClose }: { onClose(): void }): ReactNode {
  const action = useAction(AddPersonDocument, { keyed: true })
  const [issued, setIssued] = useState<Issued>()
  if (issued) return <Credentials {...issued} onClose={onClose} />
  return (
    <FormDialog
      title="Add a person"
      verb="Add"
      action={action}
      onClose={onClose}
      onSend={(form) =>
        action.run(
          { name: form.text('name') ?? '', role: form.text('role') as Role },
          ({ addPerson: { person, token } }) => setIssued({ who: person, token }),
        )
      }
    >
      <Field label="Name">
        <input name="name" required autoComplete="off" />
      </Field>
      <Field
        label="Role"
        hint="A viewer reads. An operator also answers and steps in. An admin also manages the workspace."
      >
        <select name="role" defaultValue="OPERATOR">
          {ROLES}
        </select>
      </Field>
    </FormDialog>
  )
}

function RemovePerson({ name, onClose }: { name: string; onClose(): void }): ReactNode {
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
      <p>Their tokens are revoked, and what waits on them ends. Their history stays.</p>
    </FormDialog>
  )
}

function Person({ person }: { person: PersonFragment }): ReactNode {
  const { name } = person
  const isMe = useMe().id === person.id
  const updating = useAction(UpdatePersonDocument)
  return (
    <li className="item">
      <Avatar who={person} large />
      <div className="what">
        <div className="clip">
          <bdi className="strong">{name}</bdi> {isMe && <span className="muted">(you)</span>}
        </div>
        <div className="small muted">
          Joined <Ago at={person.createdAt} />
        </div>
        <Problem error={updating.error} />
      </div>
      <div className="row wrap">
        <select
          className="fitted"
          aria-label={`Role of ${name}`}
          value={person.role}
          onChange={({ target }) => updating.run({ name, role: target.value as Role })}
        >
          {ROLES}
        </select>
        <Opener dialog={(onClose) => <IssueToken actor={name} onClose={onClose} />}>New token</Opener>
        <Opener className="button quiet" dialog={(onClose) => <RemovePerson name={name} onClose={onClose} />}>
          Remove
        </Opener>
      </div>
    </li>
  )
}

export function People(): ReactNode {
  const people = usePeople()
  return (
    <Section
      title="People"
      count={people.data?.length}
      actions={
        <Opener className="button primary" dialog={(onClose) => <AddPerson onClose={onClose} />}>
          <Plus /> Add person
        </Opener>
      }
    >
      <Loaded from={people}>
        {(all) => (
          <ul className="items">
            {all.map((person) => (
              <Person key={person.id} person={person} />
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  )
}
