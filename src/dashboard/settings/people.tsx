import { Plus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Credentials, IssueToken, type Issued } from '../agents/credentials'
import { Dependents } from '../agents/dependents'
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
import { Field } from '../ui/form'
import { Loaded, Section } from '../ui/page'
import { Badge } from '../ui/status'
import { Ago } from '../ui/time'
import { label } from '../ui/words'

const ROLES = (['VIEWER', 'OPERATOR', 'ADMIN'] satisfies Role[]).map((role) => (
  <option key={role} value={role}>
    {label(role)}
  </option>
))

const ROLE_HINT = 'A viewer reads. An operator also answers and steps in. An admin also manages the workspace.'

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
      <Field label="Role" hint={ROLE_HINT}>
        <select name="role" defaultValue="OPERATOR">
          {ROLES}
        </select>
      </Field>
    </FormDialog>
  )
}

interface PersonProps {
  person: PersonFragment
  onClose(): void
}

function EditPerson({ person, onClose }: PersonProps): ReactNode {
  const { name } = person
  const [role, setRole] = useState(person.role)
  const action = useAction(UpdatePersonDocument)
  const stepsDown = useMe().id === person.id && role !== 'ADMIN'
  const stopsWork = role === 'VIEWER' && person.role !== 'VIEWER'
  return (
    <FormDialog
      title={`Edit ${name}`}
      verb={stepsDown ? 'Stop being an admin' : 'Save'}
      danger={stepsDown || stopsWork}
      action={action}
      onClose={onClose}
      onSend={() => action.run({ name, role }, onClose)}
    >
      <Field label="Role" hint={ROLE_HINT}>
        <select name="role" value={role} onChange={({ target }) => setRole(target.value as Role)}>
          {ROLES}
        </select>
      </Field>
      {stepsDown && <p className="strong">You will lose Settings, and only another admin can give them back.</p>}
      {stopsWork && <Dependents of={person} />}
    </FormDialog>
  )
}

function RemovePerson({ person, onClose }: PersonProps): ReactNode {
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

function Person({ person }: { person: PersonFragment }): ReactNode {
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
        </div>
      </div>
      <div className="row wrap">
        <Badge>{label(person.role)}</Badge>
        <Opener label={`Edit ${name}`} dialog={(onClose) => <EditPerson person={person} onClose={onClose} />}>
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
