import { Bot, KeyRound, ListFilter, MessageSquare, Pencil, Plus, Search, Send } from 'lucide-react'
import { memo, useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { useAgents } from '../api/directory'
import { useMe } from '../api/session'
import { Json } from '../content/code'
import type { AgentProfileFragment } from '../generated/operations'
import { Avatar } from '../ui/actor'
import { Opener } from '../ui/dialog'
import { ClearFilters, TabFilter, useFilters } from '../ui/filters'
import { Empty, Loaded, Page } from '../ui/page'
import { Ago } from '../ui/time'
import { counted } from '../ui/words'
import { IssueToken } from './credentials'
import { EditAgent, RegisterAgent, RetireAgent } from './dialogs'

const PRESENCE_SECONDS = 5
const CHIPS = 3

function matches({ name, description, capabilities }: AgentProfileFragment, search: string): boolean {
  const text = [
    name,
    description,
    ...capabilities.flatMap((one) => [one.name, one.description, ...one.tags, ...one.tools]),
  ]
    .join(' ')
    .toLowerCase()
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word))
}

function Workers({ workers }: Pick<AgentProfileFragment, 'workers'>): ReactNode {
  if (workers.length === 0) return <p className="muted">No worker is connected.</p>
  return (
    <ul className="stack tight" aria-label="Workers">
      {workers.map(({ name, startedAt, full }) => (
        <li key={name} className="row wrap">
          <span className="row">
            <span className="dot good" />
            <span className="muted">Worker</span>
            <bdi className="clip strong">{name}</bdi>
          </span>
          <span className="small muted">
            Started <Ago at={startedAt} /> · {full ? 'full' : 'has room'}
          </span>
        </li>
      ))}
    </ul>
  )
}

function Profile({ agent }: { agent: AgentProfileFragment }): ReactNode {
  const { canWrite, isAdmin } = useMe()
  const name = encodeURIComponent(agent.name)
  const traits = [
    agent.grants ? `May ask others for: ${agent.grants.join(', ') || 'nothing'}` : 'May ask others for anything',
    agent.canSpawn && 'may register agents',
    agent.concurrent && 'works while it waits',
    agent.registrar && `registered by ${agent.registrar.name}`,
  ]
  return (
    <div className="profile stack">
      <Workers workers={agent.workers} />
      {agent.capabilities.length > 0 && (
        <div className="side-by-side">
          {agent.capabilities.map(({ id, name, description, tags, tools, inputSchema }) => (
            <div key={id} className="card stack tight">
              <div className="row wrap">
                <bdi className="strong">{name}</bdi>
                {tags.map((tag) => (
                  <bdi key={tag} className="badge neutral">
                    {tag}
                  </bdi>
                ))}
              </div>
              {description && <p className="muted">{description}</p>}
              {tools.length > 0 && <p className="small muted">Tools: {tools.join(', ')}</p>}
              <Json title="Input schema" value={inputSchema} />
            </div>
          ))}
        </div>
      )}
      <p className="small muted">{traits.filter(Boolean).join(' · ')}</p>
      <div className="row wrap">
        {canWrite && (
          <>
            <Link href={`/new?to=${name}`} className="button">
              <Send /> Delegate
            </Link>
            <Link href={`/new?kind=conversation&to=${name}`} className="button">
              <MessageSquare /> Talk
            </Link>
          </>
        )}
        <Link href={`/threads?with=${name}`} className="button">
          Its threads
        </Link>
        {isAdmin && (
          <>
            <Opener dialog={(onClose) => <EditAgent agent={agent} onClose={onClose} />}>
              <Pencil /> Edit
            </Opener>
            <Opener dialog={(onClose) => <IssueToken actor={agent.name} onClose={onClose} />}>
              <KeyRound /> New token
            </Opener>
            <Opener className="button quiet" dialog={(onClose) => <RetireAgent agent={agent} onClose={onClose} />}>
              Retire
            </Opener>
          </>
        )}
      </div>
    </div>
  )
}

const Row = memo(function Row({ agent, busiest }: { agent: AgentProfileFragment; busiest: number }): ReactNode {
  const [open, setOpen] = useState(false)
  const { capabilities, activeThreadCount: load } = agent
  return (
    <details className="agent" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="line agent-line" data-row>
        <Avatar who={agent} large />
        <span className="stack flush">
          <bdi className="clip strong">{agent.name}</bdi>
          <span className="clip small muted">{agent.description}</span>
        </span>
        <span className="row who">
          {capabilities.slice(0, CHIPS).map(({ id, name }) => (
            <span key={id} className="chip">
              <bdi className="clip">{name}</bdi>
            </span>
          ))}
          {capabilities.length > CHIPS && <span className="small muted">+{capabilities.length - CHIPS}</span>}
        </span>
        <span className="row meter muted">
          <span className="track accent">
            <span style={{ width: `${(load / busiest) * 100}%` }} />
          </span>
          <span className="load">{load === 0 ? 'Idle' : counted(load, 'thread')}</span>
        </span>
        <span className="row muted when">
          <span className={`dot ${agent.online ? 'good' : 'hollow'}`} />
          {agent.workers.length > 0 ? (
            counted(agent.workers.length, 'worker')
          ) : agent.online ? (
            'Online'
          ) : agent.lastSeenAt ? (
            <Ago at={agent.lastSeenAt} />
          ) : (
            'Never seen'
          )}
        </span>
      </summary>
      {open && <Profile agent={agent} />}
    </details>
  )
})

export function AgentsPage(): ReactNode {
  const { isAdmin } = useMe()
  const filters = useFilters()
  const agents = useAgents(PRESENCE_SECONDS)
  // Here and not in its button, which the first agent removes while its token is still on show.
  const [registering, setRegistering] = useState(false)
  const search = filters.get('q') ?? ''
  const presence = filters.oneOf('presence', ['ONLINE', 'OFFLINE'])
  const register = isAdmin && (
    <button className="button primary" aria-haspopup="dialog" onClick={() => setRegistering(true)}>
      <Plus /> Register agent
    </button>
  )
  return (
    <Page
      title="Agents"
      note={
        agents.data?.[0] && (
          <span className="muted nowrap">
            {agents.data.filter(({ online }) => online).length} of {agents.data.length} online
          </span>
        )
      }
      actions={agents.data?.[0] && register}
    >
      <div className="toolbar">
        <label className="search">
          <Search />
          <input
            type="search"
            data-search
            aria-label="Search agents and capabilities"
            placeholder="Search agents and capabilities"
            value={search}
            onChange={({ target }) => filters.set('q', target.value)}
          />
        </label>
        <TabFilter name="presence" label="Presence" options={{ '': 'All', online: 'Online', offline: 'Offline' }} />
      </div>
      <Loaded from={agents}>
        {(all) => {
          const shown = all.filter(
            (agent) => matches(agent, search) && (!presence || agent.online === (presence === 'ONLINE')),
          )
          const busiest = all.reduce((most, agent) => Math.max(most, agent.activeThreadCount), 4)
          if (shown.length > 0)
            return (
              <div className="scroll">
                {shown.map((agent) => (
                  <Row key={agent.id} agent={agent} busiest={busiest} />
                ))}
              </div>
            )
          if (all.length > 0) return <Empty Icon={ListFilter} title="No agent matches" actions={<ClearFilters />} />
          return (
            <Empty Icon={Bot} title="No agents yet" actions={register}>
              {isAdmin
                ? 'Give one a name, and you get its token with a snippet that connects it.'
                : 'An admin registers them.'}
            </Empty>
          )
        }}
      </Loaded>
      {registering && <RegisterAgent onClose={() => setRegistering(false)} />}
    </Page>
  )
}
