import {
  outcomeOfRun,
  readRuns,
  threadCountsOf,
  type RunOutcome as Outcome,
  type ThreadCount as Count,
} from '../../core/work/threads/run-list.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum } from './builder.js'
import { connectionOf, pageArgs } from './connection.js'
import { Run, ThreadStatus } from './refs.js'

const ThreadCount = builder.objectRef<Count>('ThreadCount').implement({
  description: 'How many threads have one status.',
  fields: (t) => ({
    status: t.expose('status', { description: 'Which status.', type: ThreadStatus }),
    count: t.exposeInt('count', { description: 'At least 1.' }),
  }),
})

builder.prismaObjectField(Run, 'threadCounts', (t) =>
  t.field({
    description: 'Its threads that the caller may see, counted by status.',
    type: [ThreadCount],
    resolve: (run, _, { view }) => threadCountsOf(view, run),
  }),
)

const RunOutcome = describedEnum<Outcome>(
  'RunOutcome',
  'How a run ended, by its stages and the threads that it began with.',
  {
    SUCCEEDED:
      'All of them succeeded or were skipped. A stage that met its quorum counts, whatever its other tasks did.',
    FAILED: 'One of them failed or timed out.',
    CANCELLED: 'None failed, but one was cancelled or abandoned.',
  },
)

builder.prismaObjectField(Run, 'outcome', (t) =>
  t.field({
    description: 'Null while anything in it is going on.',
    type: RunOutcome,
    nullable: true,
    resolve: (run, _, { view }) => outcomeOfRun(view, run),
  }),
)

const RunConnection = connectionOf<Model.Run>('Run', Run)

builder.queryField('runs', (t) =>
  t.field({
    description: 'The runs that the caller may see, oldest first. Use `last` for the newest.',
    type: RunConnection,
    args: {
      active: t.arg.boolean({
        description: 'Only those with an active thread or a pending stage, or only those without.',
      }),
      ...pageArgs,
    },
    resolve: (_root, args, { call }) => readRuns(call, args),
  }),
)
