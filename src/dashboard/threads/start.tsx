import { Bot, Lock } from 'lucide-react'
import { useLayoutEffect, useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { navigate } from 'wouter/use-browser-location'
import { MEASURES } from '../../protocol/budget.js'
import { InexactJson, parseExactJson } from '../../protocol/numbers'
import { CreateThreadDocument, StartConversationDocument } from '../../client/generated/operations.js'
import { useAgents, usePeople } from '../api/directory'
import { useAction } from '../api/hooks'
import { useMe } from '../api/session'
import { readUnsent, useUnsent, writeUnsent } from '../api/unsent'
import { BudgetFields, budgetIn } from '../budgets/budget'
import { Json } from '../content/code'
import { encodeFiles, Uploads } from '../content/uploads'
import type { AgentProfileFragment, PersonFragment, WhoFragment } from '../generated/operations'
import { Actor } from '../ui/actor'
import { Tabs, useFilters } from '../ui/filters'
import { ActorSelect, Field, Form, NumberInput, Problem, SEND_KEYS, TextArea, type Entries } from '../ui/form'
import { Leftover } from '../ui/leftover'
import { Empty, Loaded, Page } from '../ui/page'
import { fieldError } from '../ui/problem'

const DRAFT = 'new'
const OPTIONS = ['run', 'timeoutSeconds', 'maxQuestions', 'retries', 'reviewers', ...MEASURES]

function parseArguments(text: string | undefined): unknown {
  try {
    return text && parseExactJson(text)
  } catch (error) {
    const { message } = error as Error
    throw fieldError(
      'arguments',
      error instanceof InexactJson ? message : `The arguments are not valid JSON: ${message}`,
    )
  }
}

function Assignee({ agents }: { agents: AgentProfileFragment[] }): ReactNode {
  const me = useMe()
  const [child, setChild] = useUnsent(`${DRAFT}/child`)
  const [wanted, setWanted] = useUnsent(`${DRAFT}/capability`)
  const offered = agents.filter(({ name }) => !child || name === child).flatMap(({ capabilities }) => capabilities)
  const capability = offered.find(({ name }) => name === wanted)
  return (
    <>
      <div className="pair">
        <Field label="To">
          <ActorSelect
            name="child"
            required={!capability}
            none={capability ? 'Whoever is least busy' : 'Choose…'}
            except={[me.name]}
            value={child}
            onChange={({ target }) => setChild(target.value)}
          />
        </Field>
        <Field label="Capability (optional)" hint={capability?.description}>
          <select
            name="capability"
            disabled={offered.length === 0}
            value={capability?.name ?? ''}
            onChange={({ target }) => setWanted(target.value)}
          >
            <option value="">None</option>
            {[...new Set(offered.map(({ name }) => name))].sort().map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </Field>
      </div>
      {capability?.inputSchema != null && (
        <>
          <Field label="Arguments, as JSON">
            <TextArea name="arguments" className="mono" rows={3} placeholder="{}" spellCheck={false} />
          </Field>
          <Json title="What the capability takes" value={capability.inputSchema} />
        </>
      )}
    </>
  )
}

const SEARCH_FROM = 12

function Picker({
  legend,
  hint,
  actors,
  chosen,
  onChange,
}: {
  legend: string
  hint?: string
  actors: WhoFragment[]
  /** In the order in which they were ticked. */
  chosen: string[]
  onChange(names: string[]): void
}): ReactNode {
  const [search, setSearch] = useState('')
  const shown = actors.filter(
    ({ name }) => chosen.includes(name) || name.toLowerCase().includes(search.trim().toLowerCase()),
  )
  return (
    <fieldset className="field">
      <legend>{legend}</legend>
      {actors.length > SEARCH_FROM && (
        <input
          type="search"
          aria-label="Find by name"
          placeholder="Find by name"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      <div className="row wrap guests">
        {shown.map((who) => (
          <label key={who.id} className="guest">
            <input
              type="checkbox"
              checked={chosen.includes(who.name)}
              onChange={({ target }) =>
                onChange(target.checked ? [...chosen, who.name] : chosen.filter((name) => name !== who.name))
              }
            />
            <Actor who={who} />
          </label>
        ))}
        {chosen
          .filter((name) => !actors.some((who) => who.name === name))
          .map((name) => (
            <label key={name} className="guest">
              <input type="checkbox" checked onChange={() => onChange(chosen.filter((one) => one !== name))} />
              <bdi>{name}</bdi>
            </label>
          ))}
      </div>
      {hint && <small>{hint}</small>}
    </fieldset>
  )
}

/** A link may say what to start and with whom. That goes into the draft once, so that a reload undoes no later choice. */
function useLinkedChoices(): void {
  const { get, clear } = useFilters()
  const [kind, to] = [get('kind'), get('to')]
  useLayoutEffect(() => {
    if (!kind && !to) return
    writeUnsent(`${DRAFT}/kind`, kind === 'conversation' ? kind : '')
    if (to) writeUnsent(`${DRAFT}/child`, to)
    if (to) writeUnsent(`${DRAFT}/participants`, [to])
    clear?.()
  })
}

function StartForm({ agents, people }: { agents: AgentProfileFragment[]; people: PersonFragment[] }): ReactNode {
  useLinkedChoices()
  const [kind, setKind] = useUnsent(`${DRAFT}/kind`)
  const conversation = kind === 'conversation'
  const [content, setContent] = useUnsent(DRAFT)
  const [participants, setParticipants] = useUnsent<string[]>(`${DRAFT}/participants`, [])
  const me = useMe()
  const [reviewers, setReviewers] = useUnsent<string[]>(`${DRAFT}/reviewers`, [])
  const [hasOptions] = useState(() => OPTIONS.some((name) => readUnsent<string>(`${DRAFT}/${name}`)?.length))
  const delegating = useAction(CreateThreadDocument, { keyed: true, draft: DRAFT })
  const talking = useAction(StartConversationDocument, { keyed: true, draft: DRAFT })
  const action = conversation ? talking : delegating

  function open({ id }: { id: string }): void {
    navigate(`/threads/${id}`)
  }
  function send(form: Entries): void {
    const run = form.text('run')
    if (conversation)
      return talking.run(
        async () => {
          if (participants.length === 0) throw new Error('Choose at least one agent or person to talk with.')
          return { participants, content, run, attachments: await encodeFiles(DRAFT) }
        },
        ({ startConversation }) => open(startConversation.thread),
      )
    const task = {
      content,
      child: form.text('child'),
      capability: form.text('capability'),
      timeoutSeconds: form.number('timeoutSeconds'),
      maxQuestions: form.number('maxQuestions'),
      retries: form.number('retries'),
      reviewers: reviewers.length > 0 ? reviewers : undefined,
      maxRounds: form.number('maxRounds'),
      budget: budgetIn(form),
    }
    delegating.run(
      async () => ({
        run,
        task: { ...task, arguments: parseArguments(form.text('arguments')), attachments: await encodeFiles(DRAFT) },
      }),
      ({ createThread }) => open(createThread.thread),
    )
  }

  return (
    <Form className="stack" draft={DRAFT} onSend={send}>
      <div className="stack tight">
        <Tabs
          label="What to start"
          options={{ '': 'Delegation', conversation: 'Conversation' }}
          value={kind}
          onChange={setKind}
        />
        <p className="muted">
          {conversation
            ? 'An open-ended talk with no deadline. It stays in your sidebar until you close it.'
            : 'One agent does the task, asks you when it is unsure, and reports back.'}
        </p>
      </div>
      {conversation ? (
        <Picker legend="With" actors={[...agents, ...people]} chosen={participants} onChange={setParticipants} />
      ) : (
        <Assignee agents={agents} />
      )}
      <Field label={conversation ? 'First message' : 'Task'} hint="Markdown. The first line becomes the title.">
        <TextArea
          name="content"
          className="tall"
          readOnly={action.busy}
          required
          autoFocus
          rows={7}
          value={content}
          onChange={({ target }) => setContent(target.value)}
        />
      </Field>
      <details className="fold" open={hasOptions}>
        <summary>Options</summary>
        <div className="pair">
          <Field label="Run" hint="Groups threads. Empty makes a new one.">
            <input name="run" />
          </Field>
          {!conversation && (
            <>
              <Field label="Deadline in minutes">
                <NumberInput name="timeoutSeconds" unit={60} />
              </Field>
              <Field label="Questions allowed">
                <NumberInput name="maxQuestions" />
              </Field>
              <Field label="Retries" hint="Further attempts if one fails.">
                <NumberInput name="retries" />
              </Field>
            </>
          )}
        </div>
        {!conversation && (
          <Picker
            legend="Reviewers"
            hint={
              reviewers.length > 0
                ? `The result goes to ${reviewers.join(', then ')}.`
                : 'Each must accept the result, in the order in which you tick them.'
            }
            actors={[
              ...agents,
              { __typename: 'Person', id: me.id, name: me.name },
              ...people.filter(({ role }) => role !== 'VIEWER'),
            ]}
            chosen={reviewers}
            onChange={setReviewers}
          />
        )}
        {!conversation && reviewers.length > 0 && (
          <div className="pair">
            <Field label="Review rounds" hint="How often agents may send it back before people decide.">
              <NumberInput name="maxRounds" />
            </Field>
          </div>
        )}
        {!conversation && (
          <fieldset className="field">
            <legend>Budget</legend>
            <small>For the task and all that is split from it. Reaching a limit pauses the work and asks people.</small>
            <BudgetFields />
          </fieldset>
        )}
      </details>
      <Problem error={action.error} />
      <div className="row">
        <Uploads draft={DRAFT} disabled={action.busy} />
        <button type="submit" className="button primary push" aria-busy={action.busy}>
          {conversation ? 'Start conversation' : 'Delegate'} <kbd aria-hidden>{SEND_KEYS}</kbd>
        </button>
      </div>
    </Form>
  )
}

export function Start(): ReactNode {
  const me = useMe()
  const agents = useAgents()
  const everybody = usePeople()
  const people = everybody.data?.filter(({ id }) => id !== me.id) ?? []
  return (
    <Page title="New thread" up={{ href: '/threads', text: 'Threads' }}>
      <div className="scroll">
        <div className="column">
          <Loaded from={agents}>
            {(all) =>
              !me.canWrite ? (
                <Empty Icon={Lock} title="A viewer only reads">
                  Ask an admin for the operator role.
                </Empty>
              ) : everybody.data && all.length + people.length === 0 ? (
                <Empty
                  Icon={Bot}
                  title="There is nobody to ask yet"
                  actions={
                    <Link href="/agents" className="button primary">
                      Go to agents
                    </Link>
                  }
                >
                  Register an agent first, and then give it work.
                </Empty>
              ) : (
                <StartForm agents={all} people={people} />
              )
            }
          </Loaded>
        </div>
      </div>
      {!me.canWrite && <Leftover draft={DRAFT} />}
    </Page>
  )
}
