import { Kind, type GraphQLResolveInfo, type SelectionSetNode } from 'graphql'
import { Refusal } from '../../base/errors.js'
import type { View } from '../../core/identity/view.js'
import { analyse, type Analysis } from '../../features/analytics/analysis.js'
import { byTime, type Bucket, type TimeSeries as Series } from '../../features/analytics/by-time.js'
import type { Interval } from '../../features/analytics/calendar.js'
import { ASK_TYPES } from '../../features/analytics/facts.js'
import {
  byAgent,
  byRun,
  type AgentFigures as OfAgent,
  type RunFigures as OfRun,
} from '../../features/analytics/groups.js'
import { repeatedQuestions, type RepeatedQuestion as Repeated } from '../../features/analytics/repeats.js'
import type { ApiView } from '../../services/services.js'
import { figureFields, Figures } from './analytics-figures.js'
import { builder, describedEnum } from './builder.js'
import { connectionOf, pageArgs } from './connection.js'
import { Actor, Ask, Run } from './refs.js'
import { textIn } from './texts.js'

const AnalyticsFilter = builder.inputType('AnalyticsFilter', {
  description: 'Which threads and asks to count. Each belongs to the time at which it was created.',
  fields: (t) => ({
    since: t.field({ description: 'Those created at or after this time.', type: 'DateTime' }),
    until: t.field({ description: 'Those created before this time.', type: 'DateTime' }),
    run: t.string({ description: "Those of one run, by its key. A consultation is in its thread's run, or in none." }),
    agent: t.string({ description: 'Those that this agent or person sent or received.' }),
  }),
})

const TimeInterval = describedEnum<Interval>('TimeInterval', 'The length of a bucket, by the clocks of a time zone.', {
  HOUR: 'From one full hour to the next.',
  DAY: 'From midnight to midnight.',
  WEEK: 'From Monday to Monday.',
  MONTH: 'A calendar month.',
})

const TimeBucket = builder.objectRef<Bucket>('TimeBucket').implement({
  description: 'What was created in one interval. The first and last buckets count only their part of the range.',
  fields: (t) => ({
    start: t.field({ description: 'When it begins.', type: 'DateTime', resolve: ({ start }) => new Date(start) }),
    end: t.field({ description: 'When the next begins.', type: 'DateTime', resolve: ({ end }) => new Date(end) }),
    label: t.exposeString('label', {
      description: 'Its start in the time zone: "2030-01-31 09:00", "2030-01-31", or "2030-01" for a month.',
    }),
    ...figureFields(t),
  }),
})

const TimeSeries = builder.objectRef<Series>('TimeSeries').implement({
  description: 'Figures over time.',
  fields: (t) => ({
    interval: t.expose('interval', { description: 'The one that was asked for, or chosen.', type: TimeInterval }),
    timeZone: t.exposeString('timeZone', { description: 'Whose clocks the buckets follow.' }),
    buckets: t.field({
      description: 'In order and without gaps, from `since` or the earliest row to `until` or now. At most 1,000.',
      type: [TimeBucket],
      resolve({ buckets }, _, { view }, info) {
        checkValues(view, buckets.length, info)
        return buckets
      },
    }),
  }),
})

const bucketValues = new WeakMap<View, number>()

/** An operation's cost is judged before it runs, when the number of buckets is not yet known. */
function checkValues(view: ApiView, buckets: number, { fieldNodes, fragments }: GraphQLResolveInfo): void {
  const valuesIn = (set: SelectionSetNode | undefined): number =>
    (set?.selections ?? []).reduce((sum, node) => {
      if (node.kind === Kind.FRAGMENT_SPREAD) return sum + valuesIn(fragments[node.name.value]?.selectionSet)
      const times = node.kind === Kind.FIELD && node.name.value === 'byType' ? ASK_TYPES.length : 1
      return sum + 1 + times * valuesIn(node.selectionSet)
    }, 0)
  const values = fieldNodes.reduce(
    (sum, node) => sum + buckets * valuesIn(node.selectionSet),
    bucketValues.get(view) ?? 0,
  )
  bucketValues.set(view, values)
  const limit = view.call.limits.maxQueryCost
  if (values > limit)
    throw new Refusal(
      'TOO_LARGE',
      `These buckets would hold ${values} values, and the limit is ${limit}. Select fewer fields, or a longer interval.`,
    )
}

const RunFigures = builder.objectRef<OfRun>('RunFigures').implement({
  description: "One run's figures.",
  fields: (t) => ({ run: t.expose('run', { description: 'Which run.', type: Run }), ...figureFields(t) }),
})

const AgentFigures = builder.objectRef<OfAgent>('AgentFigures').implement({
  description: "One agent's or person's figures, at each end of its threads and asks.",
  fields: (t) => ({
    actor: t.expose('actor', { description: 'Whose they are.', type: Actor }),
    received: t.expose('received', {
      description: 'The threads whose child it is now, and the asks addressed to it, whoever answered them.',
      type: Figures,
    }),
    sent: t.expose('sent', {
      description: 'The threads that it delegated, the conversations that it started, and the asks that it made.',
      type: Figures,
    }),
  }),
})

const RepeatedQuestion = builder.objectRef<Repeated>('RepeatedQuestion').implement({
  description: 'Asks whose text is the same but for case, spacing, closing punctuation and Unicode form.',
  fields: (t) => ({
    question: t.string({ description: 'As it was last worded.', resolve: textIn('question') }),
    count: t.exposeInt('count', { description: 'How often it was asked: at least twice. A broadcast counts once.' }),
    lastAskedAt: t.expose('lastAskedAt', { description: 'When it was last asked.', type: 'DateTime' }),
    asks: t.expose('asks', { description: 'The latest five, newest first.', type: [Ask] }),
  }),
})

const RunFiguresConnection = connectionOf<OfRun>('RunFigures', RunFigures)
const AgentFiguresConnection = connectionOf<OfAgent>('AgentFigures', AgentFigures)
const RepeatedQuestionConnection = connectionOf<Repeated>('RepeatedQuestion', RepeatedQuestion)
const rankArgs = { first: pageArgs.first, after: pageArgs.after }

const Analytics = builder.objectRef<Analysis>('Analytics').implement({
  description: 'Figures of the threads and asks that a filter selects. An operation may ask for 12 breakdowns.',
  fields: (t) => ({
    totals: t.expose('totals', { description: 'All of them together.', type: Figures }),
    byTime: t.field({
      description: 'By when they were created.',
      type: TimeSeries,
      args: {
        interval: t.arg({
          description: 'Unless told: hours up to 3 days, days up to 92, weeks up to two years, and then months.',
          type: TimeInterval,
        }),
        timeZone: t.arg.string({ description: 'An IANA name, such as Asia/Seoul. UTC unless told.' }),
      },
      resolve: byTime,
    }),
    byRun: t.field({
      description: 'By run, those with the most threads and asks first.',
      type: RunFiguresConnection,
      args: rankArgs,
      resolve: byRun,
    }),
    byAgent: t.field({
      description: 'By agent or person, those with the most threads and asks first.',
      type: AgentFiguresConnection,
      args: rankArgs,
      resolve: byAgent,
    }),
    repeatedQuestions: t.field({
      description: 'What was asked more than once, the most often first. Asks of type ERROR are left out.',
      type: RepeatedQuestionConnection,
      args: rankArgs,
      resolve: repeatedQuestions,
    }),
  }),
})

builder.queryField('analytics', (t) =>
  t.field({
    description: 'Counts, rates and times, over the threads and asks that the caller may see. At most 4 an operation.',
    type: Analytics,
    args: { filter: t.arg({ description: 'Absent: everything.', type: AnalyticsFilter }) },
    resolve: (_root, { filter }, { view }) => analyse(view, filter),
  }),
)
