import { registerAgent, updateAgent } from '../../core/identity/agents.js'
import { setCapabilities } from '../../core/identity/capabilities.js'
import { grantsOf } from '../../core/identity/grants.js'
import { agentNamedWhere, agentsWhere, isOnline, searchCapabilities } from '../../core/identity/registry.js'
import { partsBy } from '../../core/identity/view.js'
import { pageById } from '../../core/input/paging.js'
import { retireAgent } from '../../core/work/actors/retire.js'
import type * as Model from '../../store/models.js'
import { builder, mutation, Node, type InputBuilder } from './builder.js'
import { connectionOf, pageArgs } from './connection.js'
import { BASED_ON } from './inputs.js'
import { Token } from './people.js'
import { Actor, Agent } from './refs.js'
import { jsonIn, linesIn, textIn } from './texts.js'

const Capability = builder.prismaObject('Capability', {
  description: 'Something that an agent says it can do.',
  interfaces: [Node],
  fields: (t) => ({
    name: t.exposeString('name', { description: 'What a delegation or a grant calls it.' }),
    description: t.string({ description: 'What it does.', nullable: true, resolve: textIn('description') }),
    tags: t.stringList({ description: 'Words to find it by.', resolve: linesIn('tags') }),
    tools: t.stringList({ description: 'The tools that it uses.', resolve: linesIn('tools') }),
    inputSchema: t.field({
      description: "The JSON Schema of a delegation's arguments.",
      type: 'JSON',
      nullable: true,
      resolve: jsonIn('inputSchema'),
    }),
    agent: t.field({
      description: 'Who has it.',
      type: Agent,
      resolve: ({ agentId }, _, { view }) => view.require('actor', agentId),
    }),
  }),
})

const CapabilityInput = builder.inputType('CapabilityInput', {
  description: 'A capability to publish.',
  fields: (t) => ({
    name: t.string({ description: 'What a delegation or a grant calls it.', required: true }),
    description: t.string({ description: 'What it does.' }),
    tags: t.stringList({ description: 'Words to find it by.' }),
    tools: t.stringList({ description: 'The tools that it uses.' }),
    inputSchema: t.field({ description: 'A JSON Schema for its arguments, from draft-04 to 2020-12.', type: 'JSON' }),
  }),
})

const capabilitiesOf = partsBy('Capability', 'agentId')

builder.prismaObjectFields(Agent, (t) => ({
  description: t.string({ description: 'What it is for.', nullable: true, resolve: textIn('description') }),
  capabilities: t.field({
    description: 'What it can do.',
    type: [Capability],
    resolve: (agent, _, { view }) => capabilitiesOf(view, agent.id),
  }),
  grants: t.stringList({
    description: 'The capabilities that it may ask of others. Null is all of them.',
    nullable: true,
    resolve: grantsOf,
  }),
  canSpawn: t.exposeBoolean('canSpawn', { description: 'Whether it may register agents of its own.' }),
  concurrent: t.exposeBoolean('concurrent', { description: 'Whether it goes on serving its inbox while it waits.' }),
  plainText: t.boolean({
    description: "Whether what it writes is a program's output and no Markdown, as its latest worker said.",
    resolve: ({ plainText }) => plainText ?? false,
  }),
  registrar: t.field({
    description: 'Who registered it.',
    type: Actor,
    nullable: true,
    resolve: (agent, _, { view }) => view.find('actor', agent.registrarId),
  }),
  activeThreadCount: t.exposeInt('activeThreads', { description: 'How many active threads it is the child of.' }),
  online: t.boolean({
    description: 'Whether it holds a subscription or wait, or has called within the last minute.',
    resolve: async (agent, _, { call: { presence, clock }, view }) =>
      isOnline(await view.require('workspace', agent.workspaceId), agent, presence.lastSeen(agent), clock.now()),
  }),
  lastSeenAt: t.field({
    description: 'When it last called.',
    type: 'DateTime',
    nullable: true,
    resolve: (agent, _, { call }) => call.presence.lastSeen(agent),
  }),
}))

const AgentConnection = connectionOf<Model.Actor>('Agent', Agent)
const CapabilityConnection = connectionOf<Model.Capability>('Capability', Capability)

builder.queryFields((t) => ({
  agent: t.field({
    description: 'An agent by name, retired or not.',
    type: Agent,
    nullable: true,
    args: { name: t.arg.string({ description: 'In any case.', required: true }) },
    resolve: async (_root, { name }, { call }) => (await call.find('Actor', { where: agentNamedWhere(call, name) }))[0],
  }),
  agents: t.field({
    description: 'The registry, oldest first.',
    type: AgentConnection,
    args: {
      capability: t.arg.string({ description: 'Only those that have it.' }),
      online: t.arg.boolean({ description: 'Only those that are online, or only those that are not.' }),
      includeRetired: t.arg.boolean({ description: 'List retired agents too.' }),
      ...pageArgs,
    },
    resolve: async (_root, args, { call, view }) =>
      pageById(call.limits, args, await agentsWhere(view, args), (window) =>
        view.findAll('actor', call.reader.actor.findMany({ ...window, select: { id: true } })),
      ),
  }),
  capabilities: t.field({
    description: 'What the agents can do, oldest first.',
    type: CapabilityConnection,
    args: {
      search: t.arg.string({
        description: 'Words that must all appear in its name, description, tags or tools, in any case.',
      }),
      ...pageArgs,
    },
    resolve: (_root, args, { call }) =>
      pageById(call.limits, args, { workspaceId: call.caller.workspaceId }, (window) =>
        searchCapabilities(call, args.search, window),
      ),
  }),
}))

const AgentBasisInput = builder.inputType('AgentBasisInput', {
  description: 'The parts of an agent that are saved whole, as they were read.',
  fields: (t) => ({
    capabilities: t.field({ description: 'As they were read.', type: [CapabilityInput] }),
    grants: t.stringList({ description: 'As they were read.' }),
  }),
})

const agentInput = (t: InputBuilder) => ({
  name: t.string({ description: 'Unique among the people and agents of the workspace.', required: true }),
  description: t.string({ description: 'What it is for.' }),
  capabilities: t.field({ description: 'Replaces what it can do.', type: [CapabilityInput] }),
  grants: t.stringList({
    description: "The capabilities that it may ask of others. For a new agent, absent means its registrar's.",
  }),
  unrestricted: t.boolean({ description: 'Lifts its grants, so that it may ask for anything.' }),
  canSpawn: t.boolean({ description: 'It may register agents of its own.' }),
  concurrent: t.boolean({
    description: 'It goes on serving its inbox while it waits, so its asks are not blocking by default.',
  }),
  basedOn: t.field({ description: BASED_ON, type: AgentBasisInput }),
})

mutation(
  'registerAgent',
  'Creates the agent, or updates it by name, and issues one more token. Absent fields stay as they were. A retired agent returns to service.',
  {
    input: agentInput,
    run: registerAgent,
    payload: (t) => ({
      agent: t.field({ description: 'The agent.', type: Agent, resolve: ({ agent }) => agent }),
      token: t.exposeString('secret', { description: 'Its new token. It is shown only now.' }),
      details: t.field({ description: "The token's id and dates.", type: Token, resolve: ({ token }) => token }),
    }),
  },
)

mutation('updateAgent', 'Changes an agent, and issues no token. Absent fields stay as they were.', {
  input: agentInput,
  run: updateAgent,
  payload: (t) => ({
    agent: t.field({ description: 'The agent as changed.', type: Agent, resolve: (agent) => agent }),
  }),
})

mutation(
  'retireAgent',
  'Revokes its tokens and ends what waits on it, and the same for the agents that it spawned. Its history stays.',
  {
    input: (t) => ({ name: t.string({ description: 'Which agent.', required: true }) }),
    run: retireAgent,
    payload: (t) => ({ agent: t.field({ description: 'The retired agent.', type: Agent, resolve: (agent) => agent }) }),
  },
)

mutation('setCapabilities', "Replaces the caller's capabilities.", {
  input: (t) => ({
    capabilities: t.field({ description: 'All that it can do now.', type: [CapabilityInput], required: true }),
  }),
  run: setCapabilities,
  payload: (t) => ({ agent: t.field({ description: 'The caller.', type: Agent, resolve: (agent) => agent }) }),
})
