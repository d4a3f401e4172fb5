import type { Command } from 'commander'
import { ParleyError } from '../../client/base/errors.js'
import type { CapabilityInput, RegisterAgentInput } from '../../client/base/types.js'
import { usage } from '../terminal/exit.js'
import { texts } from '../session/flags.js'
import * as api from '../generated/operations.js'
import { jsonFrom } from '../session/input.js'
import { paged, printPage, type PageFlags } from '../session/lists.js'
import type { Io } from '../terminal/io.js'
import { act, commandGroup, type Session } from '../session/session.js'
import { styled, type Output } from '../terminal/output.js'
import { oneLine, relative } from '../terminal/text.js'

export interface ProfileFlags {
  description?: string
  capability?: string[]
  capabilities?: string
  grant?: string[]
  unrestricted?: boolean
  canSpawn?: boolean
}

/** What `agents add` and `work` both say of an agent. */
export function addProfileFlags(command: Command): Command {
  return command
    .option('--description <text>', 'what the agent is for')
    .option('--capability <name[=description]>', 'something that it can do (repeatable)', texts)
    .option('--capabilities <file>', 'a JSON list of capabilities, with their tags and input schemas')
    .option('--grant <capability>', 'let it delegate only these (repeatable)', texts)
    .option('--unrestricted', 'lift its grants')
    .option('--can-spawn', 'let it register agents of its own')
    .option('--no-can-spawn', 'take that right away')
}

export function profileOf(session: Session, name: string, flags: ProfileFlags): RegisterAgentInput {
  const { description, grant: grants, unrestricted, canSpawn } = flags
  const listed = flags.capabilities === undefined ? undefined : jsonFrom(session, flags.capabilities)
  if (listed !== undefined && !Array.isArray(listed))
    throw usage('The file of --capabilities must hold a list, such as [{"name": "review"}].')
  const named = flags.capability?.map((text) => {
    const [name = '', ...rest] = text.split('=')
    return { name, description: rest.join('=') || undefined }
  })
  const capabilities = (listed ?? named) && [...((listed as CapabilityInput[] | undefined) ?? []), ...(named ?? [])]
  return { name, description, capabilities, grants, unrestricted, canSpawn }
}

export function addAgents(program: Command, io: Io): void {
  const agents = commandGroup(
    program,
    'agents',
    'list, add and retire agents',
    'parley agents --search "code review"',
    'token=$(parley agents add Reviewer --capability "review=Reviews a diff")',
    'parley agents retire Reviewer',
  )

  const list = agents
    .command('list', { isDefault: true })
    .description('list agents (the default)')
    .option('--capability <name>', 'those that have this capability')
    .option('--search <words>', 'those with a capability that mentions every word')
    .option('--online', 'those that are online')
  type ListFlags = PageFlags & { capability?: string; search?: string; online?: boolean }
  act(paged(list), io, async (session, { capability, search, online, limit }: ListFlags) => {
    const all = await session.parley.findAgents({ capability, search, online, signal: session.signal })
    printPage(session, all, { limit }, (page) => {
      const rows = page.map((agent) => [
        agent.name,
        agent.online ? styled('green', 'online') : styled('dim', 'offline'),
        String(agent.activeThreadCount),
        String(agent.workers.length),
        agent.capabilities.map(({ name }) => name).join(', '),
        agent.description ?? '',
      ])
      if (rows.length > 0) session.out.table(['NAME', 'STATE', 'TASKS', 'WORKERS', 'CAPABILITIES', 'DESCRIPTION'], rows)
    })
    if (all.length === 0)
      session.remark('There are no such agents. "parley agents add" and "parley work" register them.')
  })

  act(
    agents.command('show <name>').description('print all about one agent'),
    io,
    async (session, _flags, name: string) => {
      const { agent } = await session.request(api.ReadAgentDocument, { name })
      if (!agent)
        throw new ParleyError('NOT_FOUND', `There is no agent ${JSON.stringify(name)}; "parley agents" lists them.`)
      session.print(agent, printAgent)
    },
  )

  const add = addProfileFlags(
    agents.command('add <name>').description('register or update an agent, and print a new token'),
  )
    .option('--concurrent', 'it can answer while it waits for an answer')
    .option('--no-concurrent', 'it cannot')
  act(add, io, async (session, flags: ProfileFlags & { concurrent?: boolean }, name: string) => {
    const input = { ...profileOf(session, name, flags), concurrent: flags.concurrent }
    const { registerAgent } = await session.request(api.AddAgentDocument, { input })
    session.issued(registerAgent, `${registerAgent.agent.name} is registered.`)
  })

  const retire = agents.command('retire <name>').description('revoke its tokens and end its work; its history stays')
  act(retire, io, async (session, _flags, name: string) => {
    const { agent } = (await session.request(api.RetireAgentDocument, { input: { name } })).retireAgent
    session.done(agent, `${agent.name} is retired.`)
  })
}

function printAgent(out: Output, agent: api.AgentDetailsFragment): void {
  out.line(styled('bold', oneLine(agent.name)))
  out.quote(agent.description ?? '')
  out.fields({
    State: agent.retiredAt ? `retired ${relative(agent.retiredAt)}` : agent.online ? 'online' : 'offline',
    'Last seen': agent.lastSeenAt && relative(agent.lastSeenAt),
    Tasks: String(agent.activeThreadCount),
    Workers: agent.workers.length > 0 ? String(agent.workers.length) : 'none connected',
    Grants: agent.grants ? agent.grants.join(', ') || 'none' : 'unrestricted',
    'Can spawn': agent.canSpawn ? 'yes' : 'no',
    Concurrent: agent.concurrent ? 'yes' : 'no',
    Registrar: agent.registrar?.name,
  })
  const workers = agent.workers.map(({ name, startedAt, full }) => [
    name,
    relative(startedAt),
    full ? 'full' : 'has room',
  ])
  if (workers.length > 0) {
    out.line()
    out.table(['WORKER', 'STARTED', 'LOAD'], workers)
  }
  for (const { name, description, tags, inputSchema } of agent.capabilities) {
    out.line()
    out.row([styled('bold', name), styled('dim', tags.join(', '))])
    out.quote(description ?? '')
    if (inputSchema != null) out.quote(`Arguments: ${JSON.stringify(inputSchema)}`)
  }
}
