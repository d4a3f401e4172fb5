import { pageById } from '../../core/input/paging.js'
import { needsOf } from '../../core/work/templates/scope.js'
import { deleteWorkflow, saveWorkflow, workflowIdOf } from '../../core/work/workflows/definitions.js'
import { rerunWorkflow, startWorkflow } from '../../core/work/workflows/runs.js'
import type * as Model from '../../store/models.js'
import { builder, idempotencyKey, mutation, Node } from './builder.js'
import { connectionOf, pageArgs } from './connection.js'
import { Actor, Ask, Run, Stage } from './refs.js'
import { jsonIn } from './texts.js'

const Workflow = builder.prismaObject('Workflow', {
  description: 'A graph of stages from which runs are started.',
  interfaces: [Node],
  fields: (t) => ({
    name: t.exposeString('name', { description: 'Unique in its workspace.' }),
    definition: t.field({
      description: "Its inputs, budget, schedule and stages, as in a team's file.",
      type: 'JSON',
      resolve: jsonIn('definition'),
    }),
    owner: t.field({
      description: 'Who last saved it, and so starts its scheduled runs.',
      type: Actor,
      resolve: ({ ownerId }, _, { view }) => view.require('actor', ownerId),
    }),
    nextRunAt: t.expose('dueAt', { description: "Its schedule's next time.", type: 'DateTime', nullable: true }),
    lastScheduledRun: t.field({
      description: 'The run that its schedule last started, where the caller may see it.',
      type: Run,
      nullable: true,
      resolve: ({ lastRunId }, _, { view }) => view.find('run', lastRunId),
    }),
    updatedAt: t.expose('updatedAt', { description: 'When it was last saved.', type: 'DateTime' }),
  }),
})

const WorkflowConnection = connectionOf<Model.Workflow>('Workflow', Workflow)

builder.prismaObjectFields(Run, (t) => ({
  workflow: t.exposeString('workflow', { description: 'The name of the workflow that it runs.', nullable: true }),
  inputs: t.field({
    description: "The values of its workflow's inputs. Agents get null, since they see only their own tasks.",
    type: 'JSON',
    nullable: true,
    resolve: (run, ...rest) => (rest[1].call.caller.kind === 'PERSON' ? jsonIn('inputs')(run, ...rest) : null),
  }),
}))

builder.prismaObjectFields(Stage, (t) => ({
  needs: t.field({
    description: 'The stages that must succeed before it starts, where the caller may see them.',
    type: [Stage],
    resolve: (stage, _, { view }) =>
      view.findAll(
        'stage',
        needsOf(stage).map((id) => ({ id })),
      ),
  }),
  needsApproval: t.boolean({
    description: 'Whether a person has yet to approve its start.',
    resolve: ({ needsApproval }) => needsApproval ?? false,
  }),
  approval: t.field({
    description: 'The approval of its start, once that has been asked for.',
    type: Ask,
    nullable: true,
    resolve: ({ approvalId }, _, { view }) => view.find('ask', approvalId),
  }),
  ofWorkflow: t.boolean({
    description: "Whether it is a stage of its run's workflow, which `rerunWorkflow` can do again.",
    resolve: ({ spec }) => spec !== null,
  }),
  replaced: t.boolean({
    description: 'Whether another took its place when its workflow was run again. That one has the tasks that it kept.',
    resolve: ({ replacedById }) => replacedById !== null,
  }),
}))

builder.queryFields((t) => ({
  workflow: t.field({
    description: 'A saved workflow by its name.',
    type: Workflow,
    nullable: true,
    args: { name: t.arg.string({ description: 'In any case.', required: true }) },
    resolve: (_root, { name }, { call, view }) => view.find('workflow', workflowIdOf(call.caller.workspaceId, name)),
  }),
  workflows: t.field({
    description: "The workspace's saved workflows.",
    type: WorkflowConnection,
    args: pageArgs,
    resolve: (_root, args, { call }) =>
      pageById(call.limits, args, { workspaceId: call.caller.workspaceId }, (window) => call.find('Workflow', window)),
  }),
}))

mutation(
  'saveWorkflow',
  'Saves a workflow under a name, and starts its schedule. For operators. Runs keep what they started with.',
  {
    input: (t) => ({
      name: t.string({ description: 'A letter, and then letters, digits, _ and -.', required: true }),
      definition: t.field({
        description: "As in a team's file. A refusal lists each mistake with its path in `problems`.",
        type: 'JSON',
        required: true,
      }),
    }),
    run: saveWorkflow,
    payload: (t) => ({
      workflow: t.field({ description: 'As saved.', type: Workflow, resolve: (workflow) => workflow }),
    }),
  },
)

mutation('deleteWorkflow', 'Deletes a workflow and ends its schedule. For operators. Its runs go on.', {
  input: (t) => ({ name: t.string({ description: 'Which.', required: true }) }),
  run: deleteWorkflow,
  payload: (t) => ({ name: t.string({ description: 'The name, which is free again.', resolve: (name) => name }) }),
})

mutation('startWorkflow', 'Starts a run, which the server takes to its end. The caller is the parent of its tasks.', {
  input: (t) => ({
    name: t.string({ description: "The workflow's name.", required: true }),
    definition: t.field({ description: 'Runs this in the place of the saved one.', type: 'JSON' }),
    inputs: t.field({ description: 'An object with a value for each input that has no default.', type: 'JSON' }),
    run: t.string({
      description: "Your key for the run, which can have one workflow. Absent: the outer thread's, or a new one.",
    }),
    outerThreadId: t.id({ description: 'The thread of yours that this work is split from.' }),
    attempt: t.int({ description: 'Refuse if the outer thread has moved past this attempt.' }),
    idempotencyKey: idempotencyKey(t),
  }),
  run: startWorkflow,
  payload: (t) => ({
    run: t.field({ description: 'It has ended once it has an `outcome`.', type: Run, resolve: (run) => run }),
  }),
})

mutation(
  'rerunWorkflow',
  'Runs again the stages that failed or were cancelled, and keeps the tasks that they had completed. For operators, and for whoever started the run.',
  {
    input: (t) => ({
      run: t.string({ description: "The run's key.", required: true }),
      from: t.string({ description: 'Also does this stage afresh, and every stage that comes after it.' }),
      idempotencyKey: idempotencyKey(t),
    }),
    run: rerunWorkflow,
    payload: (t) => ({ run: t.field({ description: 'The same run.', type: Run, resolve: (run) => run }) }),
  },
)
