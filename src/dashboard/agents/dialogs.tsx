import { useState, type ReactNode } from 'react'
import { RetireAgentDocument } from '../../client/generated/operations.js'
import { useAgents } from '../api/directory'
import { useAction } from '../api/hooks'
import {
  RegisterAgentDocument,
  UpdateAgentDocument,
  type AgentProfileFragment as Agent,
  type CapabilityInput,
  type UpdateAgentInput,
} from '../generated/operations'
import { FormDialog } from '../ui/dialog'
import { Field, type Entries } from '../ui/form'
import { Credentials, type Issued } from './credentials'
import { Dependents } from './dependents'

function Tick({ name, checked, children }: { name: string; checked?: boolean; children: string }): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" name={name} defaultChecked={checked} /> {children}
    </label>
  )
}

function AgentFields({ agent }: { agent?: Agent }): ReactNode {
  return (
    <>
      <Field label="Description (optional)">
        <input name="description" autoComplete="off" defaultValue={agent?.description ?? ''} />
      </Field>
      <Field
        label="Capabilities (optional)"
        hint="What it can do, with commas between. It can also publish them itself."
      >
        <input
          name="capabilities"
          autoComplete="off"
          defaultValue={agent?.capabilities.map(({ name }) => name).join(', ')}
        />
      </Field>
      <Field label="Grants (optional)" hint="The capabilities that it may ask of others. Empty means any.">
        <input name="grants" autoComplete="off" defaultValue={agent?.grants?.join(', ')} />
      </Field>
      <Tick name="delegates" checked={agent?.grants?.length !== 0}>
        It may delegate work
      </Tick>
      <Tick name="canSpawn" checked={agent?.canSpawn}>
        It may register agents of its own
      </Tick>
    </>
  )
}

/** A name that it has already may itself hold a comma. */
function namesIn(text = '', known: readonly string[] = []): string[] {
  const whole = known.filter((name) => name.includes(',') && text.includes(name))
  const rest = whole.reduce((left, name) => left.replace(name, ''), text).split(',')
  return [...whole, ...rest.map((name) => name.trim()).filter(Boolean)]
}

/** Null is any. */
function grantsIn(form: Entries, known?: string[] | null): string[] | null {
  if (!form.text('delegates')) return []
  const names = namesIn(form.text('grants'), known ?? [])
  return names.length > 0 ? names : null
}

/** Only what differs from `agent`, so that schemas stay, and so does whatever has changed since it was read. */
function editsIn(form: Entries, agent: Agent): UpdateAgentInput {
  const held = agent.capabilities.map(({ name }) => name)
  const names = namesIn(form.text('capabilities'), held)
  const among = (list: string[], name: string): boolean => list.some((one) => one.toLowerCase() === name.toLowerCase())
  const removed: CapabilityInput[] = agent.capabilities
    .filter(({ name }) => !among(names, name))
    .map(({ name, description, tags, tools, inputSchema }) => ({ name, description, tags, tools, inputSchema }))
  const description = form.text('description') ?? ''
  const grants = grantsIn(form, agent.grants)
  const canSpawn = !!form.text('canSpawn')
  return {
    name: agent.name,
    // A text field drops line breaks.
    ...(description !== (agent.description ?? '').replace(/[\r\n]/g, '').trim() && { description }),
    ...(JSON.stringify(grants) !== JSON.stringify(agent.grants) && { grants, unrestricted: !grants }),
    ...(canSpawn !== agent.canSpawn && { canSpawn }),
    capabilities: names.filter((name) => !among(held, name)).map((name) => ({ name })),
    // To forbid delegating is to take away every grant, also one that was given meanwhile.
    basedOn: { capabilities: removed, grants: grants?.length ? (agent.grants ?? []) : undefined },
  }
}

export function EditAgent({ onClose, ...given }: { agent: Agent; onClose(): void }): ReactNode {
  const [agent] = useState(given.agent)
  const action = useAction(UpdateAgentDocument)
  return (
    <FormDialog
      title={`Edit ${agent.name}`}
      verb="Update agent"
      action={action}
      onClose={onClose}
      onSend={(form) => action.run(editsIn(form, agent), onClose)}
    >
      <AgentFields agent={agent} />
    </FormDialog>
  )
}

export function RegisterAgent({ onClose }: { onClose(): void }): ReactNode {
  const action = useAction(RegisterAgentDocument)
  const [name, setName] = useState('')
  const [issued, setIssued] = useState<Issued>()
  const [editing, setEditing] = useState<Agent>()
  const taken = useAgents().data?.find((agent) => agent.name.toLowerCase() === name.trim().toLowerCase())
  function register(form: Entries): void {
    const input = {
      name,
      description: form.text('description'),
      capabilities: namesIn(form.text('capabilities')).map((name) => ({ name })),
      grants: grantsIn(form),
      canSpawn: !!form.text('canSpawn'),
      basedOn: { capabilities: [] },
    }
    action.run(input, ({ registerAgent: { agent, token } }) => setIssued({ who: agent, token }))
  }
  if (issued) return <Credentials {...issued} onClose={onClose} />
  if (editing) return <EditAgent agent={editing} onClose={onClose} />
  const exists = action.busy ? undefined : taken
  return (
    <FormDialog
      title="Register an agent"
      verb={exists ? 'Edit that agent' : 'Register'}
      action={action}
      onClose={onClose}
      onSend={(form) => (exists ? setEditing(exists) : register(form))}
    >
      <Field label="Name" hint={exists && 'This agent exists. Edit it, or choose another name.'}>
        <input name="name" required autoComplete="off" value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
      <AgentFields />
    </FormDialog>
  )
}

export function RetireAgent({ agent, onClose }: { agent: Agent; onClose(): void }): ReactNode {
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
      <p>Its tokens are revoked, and its history stays.</p>
      <Dependents of={agent} leaving />
    </FormDialog>
  )
}
