import type { View } from '../../core/identity/view.js'
import { pageById, type Page, type PageArgs } from '../../core/input/paging.js'
import { listOf } from '../../core/input/text.js'
import type { SkippedTask as Skipped } from '../../core/work/tasks/stage-progress.js'
import { cancelStage, stagesWhere, startStage } from '../../core/work/tasks/stages.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum, idempotencyKey, mutation } from './builder.js'
import { pageArgs } from './connection.js'
import { TaskInput } from './inputs.js'
import { Actor, Run, Stage, StageConnection, Thread, ThreadConnection } from './refs.js'
import { pageOfThreads, runOf } from './threads.js'

const StageStatus = describedEnum<Model.StageStatus>(
  'StageStatus',
  'Where a stage stands. It reaches one of the last four exactly once.',
  {
    PENDING: 'Waiting for the stages before it, an approval or the end of a pause.',
    RUNNING: 'Its tasks are delegated.',
    SUCCEEDED: 'Its quorum was met, and its tasks have ended or its grace or time ran out.',
    FAILED: 'Its quorum went out of reach, or its time ran out short of it.',
    CANCELLED: 'It was cancelled, or the stage before it did not succeed.',
    SKIPPED: 'In a workflow: its condition did not hold. The stages that need it go on.',
  },
)

const SkippedTask = builder.objectRef<Skipped>('SkippedTask').implement({
  description: 'A task that was refused when its stage came to start. It has no thread, and counts as ended.',
  fields: (t) => ({
    index: t.exposeInt('index', { description: 'Its place among the tasks, from 0.' }),
    child: t.exposeString('child', { description: 'The child that it named.', nullable: true }),
    capability: t.exposeString('capability', { description: 'The capability that it named.', nullable: true }),
    reason: t.exposeString('reason', { description: 'Why it was refused.' }),
  }),
})

builder.prismaObjectFields(Stage, (t) => ({
  run: t.field({ description: 'The run that it belongs to.', type: Run, resolve: runOf }),
  name: t.exposeString('name', { description: 'Such as plan or implement.' }),
  phase: t.exposeString('phase', { description: 'A free label.', nullable: true }),
  status: t.expose('status', { description: 'Where it stands.', type: StageStatus }),
  reason: t.exposeString('reason', { description: 'Why it failed or was cancelled.', nullable: true }),
  owner: t.field({
    description: 'Who started it, and is the parent of its threads.',
    type: Actor,
    resolve: (stage, _, { view }) => view.require('actor', stage.ownerId),
  }),
  follows: t.field({
    description: 'The stage before it, where the caller may see it.',
    type: Stage,
    nullable: true,
    resolve: (stage, _, { view }) => view.find('stage', stage.followsStageId),
  }),
  outerThread: t.field({
    description: 'The thread that it was split from, where the caller may see it.',
    type: Thread,
    nullable: true,
    resolve: (stage, _, { view }) => view.find('thread', stage.outerThreadId),
  }),
  threads: t.field({
    description: 'Its tasks that the caller may see, in order.',
    type: ThreadConnection,
    args: pageArgs,
    resolve: (stage, args, { call }) => pageOfThreads(call, args, { stageId: stage.id }),
  }),
  skippedTasks: t.field({
    description: 'Its tasks that could not start.',
    type: [SkippedTask],
    resolve: (stage) => listOf<Skipped>(stage.skipped),
  }),
  taskCount: t.exposeInt('taskCount', { description: 'How many tasks it has.' }),
  quorum: t.exposeInt('quorum', { description: 'How many must complete.' }),
  completedCount: t.exposeInt('completedCount', { description: 'How many have completed.' }),
  endedCount: t.exposeInt('endedCount', { description: 'How many have ended in any way.' }),
  graceSeconds: t.exposeFloat('graceSeconds', {
    description: 'How long the others may go on once the quorum is met.',
    nullable: true,
  }),
  timeoutSeconds: t.exposeFloat('timeoutSeconds', { description: 'How long it may run.', nullable: true }),
  createdAt: t.expose('createdAt', { description: 'When it was made.', type: 'DateTime' }),
  startedAt: t.expose('startedAt', { description: 'When its tasks were delegated.', type: 'DateTime', nullable: true }),
  finishedAt: t.expose('finishedAt', { description: 'When it finished.', type: 'DateTime', nullable: true }),
}))

function pageOfStages(view: View, args: PageArgs & Parameters<typeof stagesWhere>[1]): Promise<Page<Model.Stage>> {
  const { call } = view
  return pageById(call.limits, args, stagesWhere(call, args), (window) =>
    view.findAll('stage', call.reader.stage.findMany({ ...window, select: { id: true } })),
  )
}

builder.prismaObjectField(Run, 'stages', (t) =>
  t.field({
    description: 'Its stages that the caller may see, oldest first.',
    type: StageConnection,
    args: pageArgs,
    resolve: (run, args, { view }) => pageOfStages(view, { ...args, run: run.key }),
  }),
)

builder.queryFields((t) => ({
  stage: t.field({
    description: 'A stage, or null if the caller may not see it.',
    type: Stage,
    nullable: true,
    args: { id: t.arg.id({ description: 'Its id.', required: true }) },
    resolve: (_root, { id }, { view }) => view.find('stage', id),
  }),
  stages: t.field({
    description: 'The stages that the caller may see, oldest first.',
    type: StageConnection,
    args: {
      run: t.arg.string({ description: "A run's key." }),
      status: t.arg({ description: 'Any of these.', type: [StageStatus] }),
      ...pageArgs,
    },
    resolve: (_root, args, { view }) => pageOfStages(view, args),
  }),
}))

mutation(
  'startStage',
  'Delegates a set of tasks, now or when another stage succeeds. If any task would be refused now, all are.',
  {
    input: (t) => ({
      name: t.string({ description: 'Such as plan or implement.', required: true }),
      tasks: t.field({ description: 'From 1 to 500.', type: [TaskInput], required: true }),
      run: t.string({
        description: "Your key for the run. Absent: the outer thread's, the followed stage's, or a new one.",
      }),
      outerThreadId: t.id({
        description: 'The thread of yours that this work is split from. Closing that one cancels this.',
      }),
      attempt: t.int({ description: 'Refuse if the outer thread has moved past this attempt.' }),
      phase: t.string({ description: 'A free label, such as quality_gate.' }),
      quorum: t.int({ description: 'How many tasks must complete, from 1 to all. Absent: all.' }),
      graceSeconds: t.float({
        description: 'How long the other tasks may go on once the quorum is met. Absent: until they end.',
      }),
      followsStageId: t.id({
        description: 'Stay PENDING until that stage of yours has succeeded. Its results become priorResults.',
      }),
      needsApproval: t.boolean({ description: 'A person must approve before its tasks are delegated.' }),
      timeoutSeconds: t.float({ description: 'Counted from when it starts running.' }),
      idempotencyKey: idempotencyKey(t),
    }),
    run: startStage,
    payload: (t) => ({
      stage: t.field({ description: 'Wait for it with `waitForStage`.', type: Stage, resolve: (stage) => stage }),
    }),
  },
)

mutation(
  'cancelStage',
  'Cancels a stage and those that follow it, and abandons its running tasks. For its owner or an operator.',
  {
    input: (t) => ({ stageId: t.id({ description: 'Which stage.', required: true }) }),
    run: cancelStage,
    payload: (t) => ({
      stage: t.field({ description: 'The cancelled stage.', type: Stage, resolve: (stage) => stage }),
    }),
  },
)
