import { useState, type ReactNode } from 'react'
import { RetireAgentDocument } from '../../client/generated/operations.js'
import { useAgents } from '../api/directory'
import { useAction } from '../api/hooks'
import { RegisterAgentDocument, type AgentProfileFragment } from '../generated/operations'
import { FormDialog } from '../ui/dialog'
import { Field } from '../ui/form'
import { counted } from '../ui/words'
import { Credentials, type Issued } from './credentials'

export function RegisterAgent({ onClose }: { onClose(): void }): ReactNode {
  const action = useAction(RegisterAgentDocument)
  const [name, setName] = useState('')
  const [issued, setIssued] = useState<Issued>()
  const taken = useAgents().data?.some((agent) => agent.name.toLowerCase() === name.trim().toLowerCase())
  if (issued) return <Credentials {...issued} onClose={onClose} />
  return (
    <FormDialog
      title="Register an agent"
      verb={taken ? 'Update agent' : 'Register'}
      action={action}
      onClose={onClose}
      onSend={(form) =>
        action.run(
          {
            name,
            description: form.text('description'),
            capabilities: form.list('capabilities')?.map((name) => ({ name })),
            grants: form.list('grants'),
            canSpawn: form.text('canSpawn') ? true : undefined,
          },
          ({ registerAgent: { agent, token } }) => setIssued({ who: agent, token }),
        )
      }
    >
      <Field
        label="Name"
        hint={taken && 'This agent exists. What you fill in replaces what it has, and it gets one more token.'}
      >
        <input required autoComplete="off" value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
      <Field label="Description (optional)">
        <input name="description" autoComplete="off" />
      </Field>
      <Field
        label="Capabilities (optional)"
        hint="What it can do, with commas between. It can also publish them itself."
      >
        <input name="capabilities" autoComplete="off" />
      </Field>
      <Field label="Grants (optional)" hint="The capabilities that it may ask of others. Empty means any.">
        <input name="grants" autoComplete="off" />
      </Field>
      <label className="row">
        <input type="checkbox" name="canSpawn" /> It may register agents of its own
      </label>
    </FormDialog>
  )
}

export function RetireAgent({ agent, onClose }: { agent: AgentProfileFragment; onClose(): void }): ReactNode {
  const action = useAction(RetireAgentDocument)
  return (
    <FormDialog
      title={`Retire ${agent.name}?`}
      verb="Retire"
      danger
      action={action}
      onClose={onClose}
      onSend={() => action.run({ name: agent.name }, onClose)}
    >
      <p>
        Its tokens are revoked
        {agent.activeThreadCount > 0 &&
          `, ${counted(agent.activeThreadCount, 'thread')} that it is working on will fail`}
        , and what it delegated is abandoned. Agents that it registered retire with it. Its history stays.
      </p>
    </FormDialog>
  )
}
