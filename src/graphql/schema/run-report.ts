import { prefixOf } from '../../base/ids.js'
import { changeCountOf, changesOf, endingOf, type Change, type Ending } from '../../core/work/threads/run-results.js'
import { pauseOf } from '../../core/work/threads/scopes.js'
import {
  blockerCountsOf,
  blockersOf,
  needsPerson,
  type Blocker as Blocking,
  type BlockerCount as Count,
  type BlockerKind as Kind,
} from '../../core/work/waits/blockers.js'
import { explainAsk, explainThread } from '../../core/work/waits/explain.js'
import { pauseOver } from '../../core/work/waits/pauses.js'
import { Pause } from './budgets.js'
import { builder, describedEnum } from './builder.js'
import { connectionOf, pageArgs } from './connection.js'
import { Attachment } from './messages.js'
import { Message, Run, Stage, Thread } from './refs.js'
import { Wait } from './waits.js'

const BlockerKind = describedEnum<Kind>('BlockerKind', 'What a run waits for.', {
  PAUSE: 'The end of a pause, of the run or of one of its threads.',
  APPROVAL: "A person's decision, which may be whether a stage starts.",
  QUESTION: 'The answer to an ask that has gone to people.',
  REVIEW: "A person's verdict on a result.",
  PERSON_TASK: 'A task that was given to a person.',
  STALL: 'A task whose agent has gone quiet, or has not taken it up.',
  AGENT_QUESTION: 'The answer to an ask that has not gone to people.',
  RETRY: 'A task that is put off.',
  AGENT_REVIEW: 'A result that an agent reviews or lands.',
  WORK: 'A task that an agent is at work on.',
  QUEUE: 'A task that has yet to start.',
})

const NEEDS_PERSON = 'Whether a person has to act, or should look. Those that need one come first.'

const BlockerCount = builder.objectRef<Count>('BlockerCount').implement({
  description: 'How many blockers are of one kind.',
  fields: (t) => ({
    kind: t.expose('kind', { description: 'Which kind.', type: BlockerKind }),
    needsPerson: t.boolean({ description: NEEDS_PERSON, resolve: ({ kind }) => needsPerson(kind) }),
    count: t.exposeInt('count', { description: 'At least 1.' }),
  }),
})

const Blocker = builder.objectRef<Blocking>('Blocker').implement({
  description: 'A pause, an unresolved ask, or a task that does not itself wait for other work.',
  fields: (t) => ({
    kind: t.expose('kind', { description: 'What is waited for.', type: BlockerKind }),
    needsPerson: t.boolean({ description: NEEDS_PERSON, resolve: ({ kind }) => needsPerson(kind) }),
    wait: t.field({
      description: 'Its ask or thread, who waits, and what happens next. Null for a pause of the whole run.',
      type: Wait,
      nullable: true,
      async resolve({ id }, _, { view }) {
        if (prefixOf(id) === 'ask') return explainAsk(view, await view.require('ask', id))
        return prefixOf(id) === 'thr' ? explainThread(view, await view.require('thread', id)) : null
      },
    }),
    pause: t.field({
      description: 'Set if it is a pause.',
      type: Pause,
      nullable: true,
      resolve: ({ kind, id, run }, _, { view }) =>
        kind !== 'PAUSE' ? null : id === run.id ? pauseOf(run) : pauseOver(view, { pausedById: id }),
    }),
  }),
})

const RunEnding = builder.objectRef<Ending>('RunEnding').implement({
  description: 'What accounts for an outcome: the last work to succeed, or the first to fail or be cancelled.',
  fields: (t) => ({
    at: t.expose('at', { description: "When the last of the run's work ended.", type: 'DateTime' }),
    stage: t.expose('stage', { description: 'That work, if it is a stage.', type: Stage, nullable: true }),
    thread: t.expose('thread', {
      description: 'That work, or the task that tells how the stage went. It has the result or the error.',
      type: Thread,
      nullable: true,
    }),
  }),
})

const RunChange = builder.objectRef<Change>('RunChange').implement({
  description: 'A completed task that has handed in a diff.',
  fields: (t) => ({
    result: t.expose('result', { description: 'The last COMPLETION of its thread.', type: Message }),
    diff: t.expose('diff', {
      description: "That result's diff. Null if only an earlier result had one.",
      type: Attachment,
      nullable: true,
    }),
  }),
})

const BlockerConnection = connectionOf<Blocking>('Blocker', Blocker)
const RunChangeConnection = connectionOf<Change>('RunChange', RunChange)

builder.prismaObjectFields(Run, (t) => ({
  blockers: t.field({
    description: 'What it waits for, as far as the caller may see. The most pressing comes first.',
    type: BlockerConnection,
    args: { first: pageArgs.first, after: pageArgs.after },
    resolve: (run, args, { view }) => blockersOf(view, run, args),
  }),
  blockerCounts: t.field({
    description: 'Its `blockers`, counted by kind and in the same order.',
    type: [BlockerCount],
    resolve: (run, _, { view }) => blockerCountsOf(view, run),
  }),
  ending: t.field({
    description: 'Null until it has an `outcome`.',
    type: RunEnding,
    nullable: true,
    resolve: (run, _, { view }) => endingOf(view, run),
  }),
  changes: t.field({
    description: 'What its tasks have changed, oldest first.',
    type: RunChangeConnection,
    args: pageArgs,
    resolve: (run, args, { view }) => changesOf(view, run, args),
  }),
  changeCount: t.int({
    description: 'How many `changes` it has.',
    resolve: (run, _, { call }) => changeCountOf(call, run),
  }),
}))
