import { useState, type ReactNode } from 'react'
import { shellWord } from '../../protocol/shell.js'
import { useAction } from '../api/hooks'
import { Code } from '../content/code'
import { IssueTokenDocument, type WhoFragment } from '../generated/operations'
import { Dialog, FormDialog } from '../ui/dialog'
import { Tabs } from '../ui/filters'
import { ActorSelect, CopyButton, Field, NumberInput } from '../ui/form'

export interface Issued {
  who: WhoFragment
  token: string
}

function snippetsFor({ who, token }: Issued): Record<string, { about: string; language: string; text: string }> {
  const url = location.origin
  return {
    Shell: {
      about: "The SDK and the parley command read these two variables. The request lists the agent's inbox.",
      language: 'bash',
      text: `export PARLEY_URL=${url}
export PARLEY_TOKEN=${token}

curl "$PARLEY_URL/graphql" -H "Authorization: Bearer $PARLEY_TOKEN" \\
  -H 'Content-Type: application/json' \\
  -d '{"query": "{ me { name } inbox { nodes { reason } } }"}'`,
    },
    Program: {
      about: 'Any program as the agent: a task is its input, and its output is the result. Put yours in place of tr.',
      language: 'bash',
      text: `export PARLEY_URL=${url}
export PARLEY_TOKEN=${token}

parley work --as=${shellWord(who.name)} -- tr a-z A-Z`,
    },
    SDK: {
      about: 'An agent in JavaScript. Each task delegated to it calls the function, whose result completes the task.',
      language: 'js',
      text: `import { Parley } from 'parley-hub/client'

const agent = new Parley({
  url: '${url}',
  token: '${token}',
})
await agent.host(() => async (task) => 'Done: ' + task.content)`,
    },
    MCP: {
      about: "Add this to an MCP client's settings, such as .mcp.json, to give its model Parley's tools.",
      language: 'json',
      text: JSON.stringify(
        { mcpServers: { parley: { type: 'http', url: `${url}/mcp`, headers: { Authorization: `Bearer ${token}` } } } },
        null,
        2,
      ),
    },
  }
}

function Snippets(issued: Issued): ReactNode {
  const snippets = snippetsFor(issued)
  const [chosen, setChosen] = useState('Shell')
  const { about, ...code } = snippets[chosen]!
  return (
    <div className="stack tight">
      <Tabs
        label="Way to connect"
        options={Object.fromEntries(Object.keys(snippets).map((name) => [name, name]))}
        value={chosen}
        onChange={setChosen}
      />
      <p className="small muted">{about}</p>
      <Code {...code} />
    </div>
  )
}

export function Credentials({ who, token, onClose }: Issued & { onClose(): void }): ReactNode {
  return (
    <Dialog title={`Token for ${who.name}`} onClose={onClose}>
      <div className="stack credentials">
        <p>
          Copy it now: it is shown only this once.{' '}
          {who.__typename === 'Person' && `They sign in with it at ${location.origin}.`}
        </p>
        <div className="row">
          <input className="mono" readOnly aria-label="Token" value={token} onFocus={({ target }) => target.select()} />
          <CopyButton text={token} what="token" />
        </div>
        {who.__typename === 'Agent' && <Snippets who={who} token={token} />}
        <div className="row end">
          <button className="button primary" onClick={onClose}>
            Done
          </button>
        </div>
      </div>
    </Dialog>
  )
}

const DAY_SECONDS = 86_400

export function IssueToken({ actor, onClose }: { actor?: string; onClose(): void }): ReactNode {
  const action = useAction(IssueTokenDocument)
  const [issued, setIssued] = useState<Issued>()
  if (issued) return <Credentials {...issued} onClose={onClose} />
  return (
    <FormDialog
      title={actor ? `New token for ${actor}` : 'New token'}
      verb="Issue token"
      action={action}
      onClose={onClose}
      onSend={(form) =>
        action.run(
          {
            actor: actor ?? form.text('actor') ?? '',
            label: form.text('label'),
            expireAfterSeconds: form.number('expireAfterSeconds'),
          },
          ({ issueToken: { token, details } }) => setIssued({ token, who: details.actor }),
        )
      }
    >
      {!actor && (
        <Field label="For">
          <ActorSelect name="actor" required none="Choose…" />
        </Field>
      )}
      <Field label="Label (optional)" hint="Where it will be used.">
        <input name="label" />
      </Field>
      <Field label="Days until it expires" hint="Empty means until it is revoked.">
        <NumberInput name="expireAfterSeconds" unit={DAY_SECONDS} />
      </Field>
    </FormDialog>
  )
}
