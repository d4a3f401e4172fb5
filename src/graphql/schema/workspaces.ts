import { pricesOf } from '../../core/identity/prices.js'
import { SETTINGS, settingsOf, type Settings, type SettingsPatch } from '../../core/identity/settings.js'
import {
  consultantsOf,
  createWorkspace,
  runBudgetOf,
  updateWorkspace,
  type Consultant,
} from '../../core/identity/workspaces.js'
import { Budget } from './budgets.js'
import { builder, idempotencyKey, mutation, Node } from './builder.js'
import { BASED_ON, BudgetInput } from './inputs.js'
import { Agent } from './refs.js'
import { Price, PriceInput } from './usage.js'

function forEachSetting<T>(
  field: (name: keyof Settings, options: { type: 'Int' | 'Float'; description: string }) => T,
): Record<keyof Settings, T> {
  const entries = Object.entries(SETTINGS).map(([name, setting]) => [
    name,
    field(name as keyof Settings, {
      type: setting.whole ? 'Int' : 'Float',
      description: `${setting.description} Default: ${setting.default}.`,
    }),
  ])
  return Object.fromEntries(entries) as Record<keyof Settings, T>
}

const WorkspaceSettings = builder.objectRef<Settings>('WorkspaceSettings').implement({
  description: "The numbers behind a workspace's rules.",
  fields: (t) => forEachSetting((name, options) => t.expose(name, options)),
})

const WorkspaceSettingsInput = builder.inputRef<SettingsPatch>('WorkspaceSettingsInput').implement({
  description: 'Settings to change, for what starts from now on. Absent ones stay, and null restores the default.',
  fields: (t) => forEachSetting((_name, options) => t.field(options)),
})

export const RequiredConsultant = builder.objectRef<Consultant>('RequiredConsultant').implement({
  description: 'The agent that must be consulted on a topic.',
  fields: (t) => ({
    topic: t.exposeString('topic', { description: "As it appears in a task's topics." }),
    agent: t.field({
      description: "Whose answer counts. So does any person's.",
      type: Agent,
      resolve: ({ agentId }, _, { view }) => view.require('actor', agentId),
    }),
  }),
})

const RequiredConsultantInput = builder.inputType('RequiredConsultantInput', {
  description: 'Requires one agent on a topic.',
  fields: (t) => ({
    topic: t.string({ description: 'Such as security.', required: true }),
    agent: t.string({ description: "The agent's name.", required: true }),
  }),
})

const Workspace = builder.prismaObject('Workspace', {
  description: 'The wall around a team: nothing in it can be reached from another.',
  interfaces: [Node],
  fields: (t) => ({
    name: t.exposeString('name', { description: 'Unique on the server.' }),
    dispatcher: t.field({
      description: 'The agent that gets escalations.',
      type: Agent,
      nullable: true,
      resolve: ({ dispatcherId }, _, { view }) => view.find('actor', dispatcherId),
    }),
    requiredConsultants: t.field({
      description: 'Who must be consulted on which topic.',
      type: [RequiredConsultant],
      resolve: consultantsOf,
    }),
    prices: t.field({
      description: 'Its own price list, which comes before the one that is built in.',
      type: [Price],
      resolve: pricesOf,
    }),
    runBudget: t.field({
      description: 'The budget that each new run gets.',
      type: Budget,
      nullable: true,
      resolve: runBudgetOf,
    }),
    settings: t.field({ description: 'Its limits and timers.', type: WorkspaceSettings, resolve: settingsOf }),
  }),
})

builder.queryField('workspace', (t) =>
  t.field({
    description: "The caller's workspace.",
    type: Workspace,
    resolve: (_root, _, { call, view }) => view.require('workspace', call.caller.workspaceId),
  }),
)

mutation('createWorkspace', 'Makes a workspace with its own admin. Only the admin of `default` may.', {
  input: (t) => ({
    name: t.string({ description: 'Unique on the server.', required: true }),
    idempotencyKey: idempotencyKey(t),
  }),
  run: createWorkspace,
  payload: (t) => ({
    workspace: t.field({ description: 'The new workspace.', type: Workspace, resolve: ({ workspace }) => workspace }),
    token: t.exposeString('token', { description: "Its admin's token. It is shown only now." }),
  }),
})

const WorkspaceBasisInput = builder.inputType('WorkspaceBasisInput', {
  description: 'The parts of a workspace that are saved whole, as they were read.',
  fields: (t) => ({
    requiredConsultants: t.field({ description: 'As it was read.', type: [RequiredConsultantInput] }),
    prices: t.field({ description: 'As it was read.', type: [PriceInput] }),
    runBudget: t.field({ description: 'As it was read. Null means that there was none.', type: BudgetInput }),
  }),
})

mutation('updateWorkspace', "Changes the caller's workspace. For admins. Absent fields stay as they were.", {
  input: (t) => ({
    dispatcher: t.string({ description: 'The agent that gets escalations. Null sends them to people.' }),
    requiredConsultants: t.field({ description: 'Replaces the whole list.', type: [RequiredConsultantInput] }),
    prices: t.field({ description: 'Replaces the whole list, for what is reported from now on.', type: [PriceInput] }),
    runBudget: t.field({ description: 'The budget for each new run. Null gives them none.', type: BudgetInput }),
    settings: t.field({ description: 'Limits and timers to change.', type: WorkspaceSettingsInput }),
    basedOn: t.field({ description: BASED_ON, type: WorkspaceBasisInput }),
  }),
  run: updateWorkspace,
  payload: (t) => ({
    workspace: t.field({
      description: 'The workspace as changed.',
      type: Workspace,
      resolve: (workspace) => workspace,
    }),
  }),
})
