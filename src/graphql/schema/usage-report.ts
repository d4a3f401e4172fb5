import type { Analysis } from '../../features/analytics/analysis.js'
import { analyseUsage, groupUsage, type Grouping, type UsageGroup as Group } from '../../features/analytics/usage.js'
import { builder, describedEnum } from './builder.js'
import { connectionOf, pageArgs } from './connection.js'
import { Actor, Run, Thread } from './refs.js'
import { Usage } from './usage.js'

const UsageFilter = builder.inputType('UsageFilter', {
  description: 'Which usage to count. It is kept by the quarter of an hour, and each that the period touches counts.',
  fields: (t) => ({
    since: t.field({ description: 'What was spent at or after this time.', type: 'DateTime' }),
    until: t.field({ description: 'What was spent before this time.', type: 'DateTime' }),
    run: t.string({ description: 'What was spent in one run, by its key.' }),
    threadId: t.id({ description: 'What was spent in one thread, and in the threads that are split from it.' }),
    subThreads: t.boolean({ description: 'False leaves out the threads that are split from `threadId`.' }),
    agent: t.string({ description: 'What this agent spent, by its name.' }),
  }),
})

const UsageGrouping = describedEnum<Grouping>('UsageGrouping', 'What usage is added up by.', {
  THREAD: 'The thread in which it was spent, without those that are split from it.',
  RUN: "That thread's run.",
  AGENT: 'Who reported it.',
  MODEL: 'The model that its report named. Steps have none.',
  DAY: 'The day on which it was reported.',
})

const UsageGroup = builder.objectRef<Group>('UsageGroup').implement({
  description: 'What one thread, run, agent, model or day accounts for.',
  fields: (t) => ({
    label: t.exposeString('label', {
      description:
        'The thread\'s title, the run\'s key, the name of the agent or model, or a date such as "2030-01-31". Null for what has no model, or was spent in no thread.',
      nullable: true,
    }),
    thread: t.expose('thread', { description: 'In a group by THREAD.', type: Thread, nullable: true }),
    run: t.expose('run', { description: 'In a group by RUN.', type: Run, nullable: true }),
    agent: t.expose('agent', { description: 'In a group by AGENT.', type: Actor, nullable: true }),
    usage: t.expose('usage', { description: 'Its total.', type: Usage }),
  }),
})

const UsageGroupConnection = connectionOf<Group>('UsageGroup', UsageGroup)

const UsageReport = builder.objectRef<Analysis>('UsageReport').implement({
  description: 'The usage that a filter selects.',
  fields: (t) => ({
    total: t.field({ description: 'All of it.', type: Usage, resolve: ({ totals }) => totals.usage() }),
    groups: t.field({
      description: 'Its parts. Days are in order, without the empty ones. Otherwise the most costly comes first.',
      type: UsageGroupConnection,
      args: {
        by: t.arg({ description: 'What makes a group.', type: UsageGrouping, required: true }),
        timeZone: t.arg.string({ description: 'For days: an IANA name, such as Asia/Seoul. UTC unless told.' }),
        first: pageArgs.first,
        after: pageArgs.after,
      },
      resolve: groupUsage,
    }),
  }),
})

builder.queryField('usageReport', (t) =>
  t.field({
    description:
      'What was spent in the threads that the caller may see, which leaves out deleted ones. It counts as one of the 4 `analytics` fields of an operation.',
    type: UsageReport,
    args: { filter: t.arg({ description: 'Absent: everything.', type: UsageFilter }) },
    resolve: (_root, { filter }, { view }) => analyseUsage(view, filter),
  }),
)
