import { SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { navigate } from 'wouter/use-browser-location'
import { limitsText } from '../../protocol/budget.js'
import type { Definition, StageSpec } from '../../protocol/workflows/definition.js'
import { useAction, useLive } from '../api/hooks'
import { useMe } from '../api/session'
import { Json } from '../content/code'
import { StartWorkflowDocument, WorkflowDocument, type SavedWorkflowFragment } from '../generated/operations'
import { Field, Form, NumberInput, Problem, TextArea } from '../ui/form'
import { Empty, Loaded, Page, ReadFailure, Section } from '../ui/page'
import { definitionOf, Schedule, WORKFLOW_LIVENESS } from './workflow-list'

type InputSpec = NonNullable<Definition['inputs']>[string]

/** Every value is sent as text, which the server reads as the type of the input's default. */
function Input({ name, spec }: { name: string; spec: InputSpec }): ReactNode {
  const fallback = spec?.default
  const field = `inputs.${name}`
  return (
    <Field label={fallback === undefined ? name : `${name} (optional)`} hint={spec?.description}>
      {typeof fallback === 'boolean' ? (
        <select name={field} defaultValue={String(fallback)}>
          <option value="true">Yes</option>
          <option value="false">No</option>
        </select>
      ) : typeof fallback === 'number' ? (
        <NumberInput name={field} placeholder={String(fallback)} />
      ) : (
        <TextArea name={field} rows={2} required={fallback === undefined} placeholder={fallback} />
      )}
    </Field>
  )
}

function StartForm({ workflow }: { workflow: SavedWorkflowFragment }): ReactNode {
  const draft = `workflow ${workflow.name}`
  const action = useAction(StartWorkflowDocument, { keyed: true, draft })
  const inputs = Object.entries(definitionOf(workflow).inputs ?? {})
  return (
    <Form
      className="stack"
      draft={draft}
      onSend={(form) =>
        action.run(
          {
            name: workflow.name,
            inputs: Object.fromEntries(inputs.map(([name]) => [name, form.text(`inputs.${name}`)])),
          },
          ({ startWorkflow }) => navigate(`/runs/${startWorkflow.run.id}`),
        )
      }
    >
      {inputs.map(([name, spec]) => (
        <Input key={name} name={name} spec={spec} />
      ))}
      <Problem error={action.error} />
      <div className="row end">
        <button type="submit" className="button primary" aria-busy={action.busy}>
          Start a run
        </button>
      </div>
    </Form>
  )
}

function planOf({ agent, agents, capability, each, needs, reviewers, approval, if: condition }: StageSpec): string {
  return [
    agent ?? agents?.join(', ') ?? `Whoever can ${capability}`,
    each && `for each of ${each}`,
    needs?.length && `after ${needs.join(', ')}`,
    condition !== undefined && `if ${condition}`,
    approval && 'once a person approves',
    reviewers?.length && `reviewed by ${reviewers.join(', then ')}`,
  ]
    .filter(Boolean)
    .join(' · ')
}

function Body({ workflow }: { workflow: SavedWorkflowFragment }): ReactNode {
  const { canWrite } = useMe()
  const { description, budget, stages } = definitionOf(workflow)
  return (
    <>
      <div className="stack tight">
        {description && <p dir="auto">{description}</p>}
        <p className="small muted">
          <Schedule workflow={workflow} />
          {budget && Object.keys(budget).length > 0 && ` · Each run may use ${limitsText(budget)}`}
        </p>
      </div>
      {canWrite && <StartForm workflow={workflow} />}
      <Section title="Stages">
        <ul className="items">
          {Object.entries(stages).map(([name, spec]) => (
            <li key={name} className="item">
              <div className="what">
                <div className="strong">{name}</div>
                <div className="small muted">{planOf(spec)}</div>
              </div>
            </li>
          ))}
        </ul>
      </Section>
      <Json title="Definition" value={workflow.definition} />
    </>
  )
}

export function WorkflowPage({ name }: { name: string }): ReactNode {
  const query = useLive(WorkflowDocument, { name }, WORKFLOW_LIVENESS)
  return (
    <Page title={query.data?.workflow?.name ?? name} up={{ href: '/workflows', text: 'Workflows' }}>
      <Loaded from={query}>
        {({ workflow }) =>
          workflow ? (
            <div className="scroll">
              <div className="column stack">
                <ReadFailure error={query.error} what="The workflow" retry={query.refetch} />
                <Body workflow={workflow} />
              </div>
            </div>
          ) : (
            <Empty
              Icon={SearchX}
              title="There is no such workflow"
              actions={
                <Link href="/workflows" className="button">
                  All workflows
                </Link>
              }
            />
          )
        }
      </Loaded>
    </Page>
  )
}
