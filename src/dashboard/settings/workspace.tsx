import { Plus, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { duration } from '../../client/reports/format.js'
import { useAction, useLiveRead } from '../api/hooks'
import { request, type Document } from '../api/request'
import { useUnsent } from '../api/unsent'
import {
  UpdateWorkspaceDocument,
  WorkspaceDocument,
  type RequiredConsultantInput,
  type UpdateWorkspaceInput,
} from '../generated/operations'
import { ActorSelect, Form, NumberInput, Problem } from '../ui/form'
import { Loaded, Section } from '../ui/page'
import { label } from '../ui/words'
import { BudgetSettings } from './budgets'
import { StorageUse } from './storage'

interface Current {
  dispatcher: string
  consultants: RequiredConsultantInput[]
  numbers: { name: string; description: string; value: number | null }[]
}

/** The settings and their descriptions come from the schema, so a new one needs no change here. */
async function readWorkspace(): Promise<Current> {
  const { workspace, settings } = await request(WorkspaceDocument, {})
  const fields = (settings?.fields ?? []).filter(({ type }) =>
    ['Int', 'Float'].includes(type.ofType?.name ?? type.name ?? ''),
  )
  type Values = { workspace: { settings: Record<string, number | null> } }
  const query = `{ workspace { settings { ${fields.map(({ name }) => name).join(' ')} } } }` as Document<Values, object>
  const values = (await request(query, {})).workspace.settings
  return {
    dispatcher: workspace.dispatcher?.name ?? '',
    consultants: workspace.requiredConsultants.map(({ topic, agent }) => ({ topic, agent: agent.name })),
    numbers: fields.map(({ name, description }) => ({
      name,
      description: description ?? '',
      value: values[name] ?? null,
    })),
  }
}

function Setting({
  id,
  title,
  about,
  children,
}: {
  id: string
  title: string
  about: string
  children: ReactNode
}): ReactNode {
  return (
    <li className="item setting">
      <div className="what">
        <label htmlFor={id} className="strong">
          {title}
        </label>
        <div className="small muted">{about}</div>
      </div>
      {children}
    </li>
  )
}

function Consultants({
  list,
  onChange,
}: {
  list: RequiredConsultantInput[]
  onChange(list: RequiredConsultantInput[]): void
}): ReactNode {
  return (
    <li className="item setting">
      <div className="what stack tight">
        <div>
          <div className="strong">Required consultants</div>
          <div className="small muted">
            A thread on one of these topics cannot complete until its child has consulted that agent.
          </div>
        </div>
        {list.map((one, i) => (
          <div key={i} className="row">
            <input
              aria-label="Topic"
              placeholder="Topic, such as security"
              required
              value={one.topic}
              onChange={({ target }) => onChange(list.with(i, { ...one, topic: target.value }))}
            />
            <ActorSelect
              aria-label="Consultant"
              required
              agentsOnly
              none="Choose…"
              value={one.agent}
              onChange={({ target }) => onChange(list.with(i, { ...one, agent: target.value }))}
            />
            <button
              type="button"
              className="button icon"
              aria-label="Remove this topic"
              onClick={() => onChange(list.toSpliced(i, 1))}
            >
              <X />
            </button>
          </div>
        ))}
        <div>
          <button type="button" className="button" onClick={() => onChange([...list, { topic: '', agent: '' }])}>
            <Plus /> Add topic
          </button>
        </div>
      </div>
    </li>
  )
}

/** Only what was edited is sent, so that another admin's change to the rest stands. */
interface Edits {
  dispatcher?: string
  consultants?: RequiredConsultantInput[]
  /** The consultants as they were when their editing began. */
  basedOn?: RequiredConsultantInput[]
  numbers?: Record<string, string>
}

/** Settings that are off unless set, and are too large to type in their own unit. */
const SCALED: Record<string, { title: string; about: string; unit: number } | undefined> = {
  retentionSeconds: {
    title: 'Retention in days',
    about: 'Finished work older than this is archived to files on the server, and then pruned.',
    unit: 86_400,
  },
  quotaBytes: {
    title: 'Quota in MiB',
    about: 'People are warned at 80% of it. At the limit new work is refused, and work under way can still end.',
    unit: 1024 ** 2,
  },
}

function valueOf(name: string, text: string): number | null {
  const unit = SCALED[name]?.unit
  return text === '' ? null : unit ? Math.ceil(Number(text) * unit) : Number(text)
}

function textOf(name: string, value: number | null): string {
  const unit = SCALED[name]?.unit
  return String(unit ? (value ? Number((value / unit).toPrecision(6)) : '') : (value ?? ''))
}

function inputOf({ dispatcher, consultants, basedOn, numbers = {} }: Edits): UpdateWorkspaceInput {
  return {
    dispatcher: dispatcher === '' ? null : dispatcher,
    requiredConsultants: consultants,
    basedOn: { requiredConsultants: basedOn },
    settings: Object.fromEntries(Object.entries(numbers).map(([name, text]) => [name, valueOf(name, text)])),
  }
}

const GROUPS: [title: string, names: RegExp][] = [
  ['Questions and consultations', /escalation|expiry|relay|uncertainty/i],
  ['Inboxes and presence', /lease|claim|wait|online/i],
  ['Threads', /^(?!retention|quota)/],
  ['Retention and quota', /./],
]

function Editor({ current }: { current: Current }): ReactNode {
  const [edits, setEdits] = useUnsent<Edits | undefined>('settings', undefined)
  const [saved, setSaved] = useState(false)
  const action = useAction(UpdateWorkspaceDocument)
  const groups = Map.groupBy(current.numbers, ({ name }) => GROUPS.find(([, names]) => names.test(name))![0])
  function save(): void {
    action.run(inputOf(edits ?? {}), () => {
      setEdits(undefined)
      setSaved(true)
    })
  }
  return (
    <Form onSend={save}>
      <Section title="Routing">
        <ul className="items">
          <Setting id="dispatcher" title="Dispatcher" about="The agent that gets escalations before people do.">
            <ActorSelect
              id="dispatcher"
              className="fitted"
              agentsOnly
              none="Nobody"
              value={edits?.dispatcher ?? current.dispatcher}
              onChange={({ target }) => setEdits({ ...edits, dispatcher: target.value })}
            />
          </Setting>
          <Consultants
            list={edits?.consultants ?? current.consultants}
            onChange={(consultants) => setEdits({ basedOn: current.consultants, ...edits, consultants })}
          />
        </ul>
      </Section>
      {GROUPS.toReversed().map(([title]) => (
        <Section key={title} title={title}>
          <ul className="items">
            {groups.get(title)?.map(({ name, description, value }) => {
              const text = edits?.numbers?.[name] ?? textOf(name, value)
              const scaled = SCALED[name]
              return (
                <Setting key={name} id={name} title={scaled?.title ?? label(name)} about={scaled?.about ?? description}>
                  {!scaled && name.endsWith('Seconds') && Number(text) >= 60 && (
                    <span className="small muted nowrap">{duration(Number(text) * 1000)}</span>
                  )}
                  <NumberInput
                    id={name}
                    name={name}
                    unit={scaled?.unit}
                    placeholder={scaled ? 'off' : 'default'}
                    value={text}
                    onChange={({ target }) =>
                      setEdits({ ...edits, numbers: { ...edits?.numbers, [name]: target.value } })
                    }
                  />
                </Setting>
              )
            })}
          </ul>
        </Section>
      ))}
      <div className="save-bar row">
        <div className="what">
          <Problem error={action.error} />
          <span className="small muted" role="status">
            {edits
              ? 'Your changes are not saved yet.'
              : saved
                ? 'Saved.'
                : 'Retention and the quota apply at once, and the rest to new work. An empty field goes back to its default.'}
          </span>
        </div>
        {edits && (
          <button type="button" className="button" onClick={() => setEdits(undefined)}>
            Discard
          </button>
        )}
        <button type="submit" className="button primary" disabled={!edits} aria-busy={action.busy}>
          Save changes
        </button>
      </div>
    </Form>
  )
}

export function Workspace(): ReactNode {
  return (
    <>
      <StorageUse />
      <BudgetSettings />
      <Loaded from={useLiveRead(['Workspace'], readWorkspace, {})}>
        {(current) => (
          <div className="section">
            <Editor current={current} />
          </div>
        )}
      </Loaded>
    </>
  )
}
