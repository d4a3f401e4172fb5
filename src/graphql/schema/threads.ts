import { partsBy } from '../../core/identity/view.js'
import { visibleRuns, visibleThreads } from '../../core/identity/visibility.js'
import { checkRange } from '../../core/input/checks.js'
import { pageById, type Page, type PageArgs } from '../../core/input/paging.js'
import { runIdOf } from '../../core/input/run-id.js'
import type { Call } from '../../core/operations/call.js'
import {
  narrowedToActor,
  priorResultsOf,
  threadsWhere,
  type TaskResult as Result,
} from '../../core/work/threads/read.js'
import { isPersonsTask } from '../../core/work/threads/state.js'
import type { Where } from '../../store/find.js'
import type * as Model from '../../store/models.js'
import { builder, type Context } from './builder.js'
import { pageArgs } from './connection.js'
import { Actor, Question, Run, Stage, Thread, ThreadConnection, ThreadStatus } from './refs.js'
import { firstOf, jsonIn, linesIn, textIn } from './texts.js'

/** A page of the visible threads that also match `where`. */
export function pageOfThreads(call: Call, args: PageArgs, where: Where<'Thread'>): Promise<Page<Model.Thread>> {
  return pageById(call.limits, args, { ...visibleThreads(call.caller), ...where }, (window) =>
    call.find('Thread', window),
  )
}

const runsOf = partsBy('Run', 'id')
const participantsOf = partsBy('Participant', 'threadId')
const openQuestionsOf = partsBy('Ask', 'threadId', { resolvedAt: null, messageId: { not: null } })

/** The run of a visible thread or stage. */
export async function runOf({ runId }: { runId: string }, _args: object, { view }: Context): Promise<Model.Run> {
  return (await runsOf(view, runId))[0] ?? view.require('run', runId)
}

const TaskResult = builder.objectRef<Result>('TaskResult').implement({
  description: 'How one task of a stage ended.',
  fields: (t) => ({
    child: t.field({
      description: 'Who had it.',
      type: Actor,
      resolve: ({ childId }, _, { view }) => view.require('actor', childId),
    }),
    status: t.expose('status', { description: 'How its thread closed.', type: ThreadStatus }),
    result: t.string({ description: 'What it produced.', nullable: true, resolve: textIn('result') }),
  }),
})

builder.prismaObjectFields(Thread, (t) => {
  const actor = (column: 'childId' | 'waitingOnId', description: string) =>
    t.field({
      description,
      type: Actor,
      nullable: true,
      resolve: (thread, _, { view }) => view.find('actor', thread[column]),
    })
  const tied = (how: 'member' | 'watching', description: string) =>
    t.field({
      description,
      type: [Actor],
      resolve: async (thread, _, { view }) =>
        (await participantsOf(view, thread.id))
          .filter((one) => one[how])
          .map((one) => view.require('actor', one.actorId)),
    })
  return {
    run: t.field({
      description: 'The run that it belongs to.',
      type: Run,
      resolve: runOf,
    }),
    title: t.exposeString('title', { description: 'The first line of its first message, shortened.' }),
    parent: t.field({
      description: 'Who delegated it, or started the conversation.',
      type: Actor,
      resolve: (thread, _, { view }) => view.require('actor', thread.parentId),
    }),
    child: actor('childId', 'Who does the work. Null in a conversation.'),
    participants: tied('member', 'Everybody who now takes part.'),
    watchers: tied('watching', 'The people who get its inbox items too.'),
    outerThread: t.field({
      description: 'The thread that this work was split from, where the caller may see it.',
      type: Thread,
      nullable: true,
      resolve: (thread, _, { view }) => view.find('thread', thread.outerThreadId),
    }),
    subThreads: t.field({
      description: 'The threads split from this one that the caller may see, oldest first.',
      type: ThreadConnection,
      args: pageArgs,
      resolve: (thread, args, { call }) => pageOfThreads(call, args, { outerThreadId: thread.id }),
    }),
    stage: t.field({
      description: 'The stage that it is a task of.',
      type: Stage,
      nullable: true,
      resolve: (thread, _, { view }) => view.find('stage', thread.stageId),
    }),
    status: t.expose('status', { description: 'Whether it is active, or how it closed.', type: ThreadStatus }),
    waitingOn: actor(
      'waitingOnId',
      'Whose move it is. Null when closed or imported, in a conversation with no open question, or when any person may act.',
    ),
    inReview: t.exposeBoolean('inReview', {
      description: 'Whether its child has completed and left the closing to the parent.',
    }),
    attempt: t.exposeInt('attempt', { description: 'The number of the attempt that is going on, or that comes next.' }),
    progress: t.exposeInt('progress', { description: 'The latest that was reported, from 0 to 100.', nullable: true }),
    capability: t.exposeString('capability', { description: 'What its task asked for.', nullable: true }),
    arguments: t.field({
      description: "The capability's arguments.",
      type: 'JSON',
      nullable: true,
      resolve: jsonIn('arguments'),
    }),
    files: t.stringList({ description: 'The paths that its task named.', resolve: linesIn('files') }),
    topics: t.stringList({
      description: 'The topics that its task named.',
      resolve: linesIn('topics'),
    }),
    priorResults: t.field({
      description: "In a stage that follows another: what that stage's tasks produced.",
      type: [TaskResult],
      args: {
        from: t.arg.int({
          description:
            'Start at this index. With it the list ends early as a page does, so go on until you have `priorResultCount`.',
        }),
      },
      async resolve(thread, { from }, context, info) {
        checkRange('from', from, 0, 2 ** 31)
        const all = await priorResultsOf(context.view, thread)
        return from == null ? all : firstOf(all.slice(from), context, info)
      },
    }),
    priorResultCount: t.int({
      description: 'How many `priorResults` it has.',
      resolve: async (thread, _, { view }) => (await priorResultsOf(view, thread)).length,
    }),
    openQuestions: t.field({
      description: 'Its unresolved questions, oldest first.',
      type: [Question],
      resolve: (thread, _, { view }) => openQuestionsOf(view, thread.id),
    }),
    maxQuestions: t.exposeInt('maxQuestions', {
      description: 'How many questions its child may ask. Null in a conversation.',
      nullable: true,
    }),
    questionCount: t.exposeInt('questionCount', { description: 'How many QUESTION messages it has had.' }),
    maxAgentTurns: t.exposeInt('maxAgentTurns', {
      description: 'In a conversation: how many agent messages it takes in a row.',
      nullable: true,
    }),
    messageCount: t.exposeInt('messageCount', { description: 'How many messages it has, which is the last sequence.' }),
    result: t.string({ description: 'What the work produced.', nullable: true, resolve: textIn('result') }),
    error: t.string({ description: 'Why it did not complete.', nullable: true, resolve: textIn('error') }),
    metadata: t.field({
      description: "Its creator's own data.",
      type: 'JSON',
      nullable: true,
      resolve: jsonIn('metadata'),
    }),
    idleTimeoutSeconds: t.float({
      description: 'How long its child may be idle. Null for a person, who has until the deadline.',
      nullable: true,
      resolve: (thread) => (isPersonsTask(thread) ? null : thread.idleTimeoutSeconds),
    }),
    deadlineAt: t.expose('deadlineAt', {
      description: 'When it times out in any case. Null in a conversation, and in imported history.',
      type: 'DateTime',
      nullable: true,
    }),
    stalledAt: t.expose('stalledAt', {
      description: 'When it was flagged as stalled. Null again once its child speaks.',
      type: 'DateTime',
      nullable: true,
    }),
    createdAt: t.expose('createdAt', { description: 'When it opened.', type: 'DateTime' }),
    updatedAt: t.expose('updatedAt', { description: 'Its latest message or change.', type: 'DateTime' }),
    completedAt: t.expose('completedAt', {
      description: 'When it closed, with any outcome.',
      type: 'DateTime',
      nullable: true,
    }),
    sourceId: t.exposeString('sourceId', {
      description: 'If it was imported: its id where it was first made.',
      nullable: true,
    }),
    importedAt: t.expose('importedAt', {
      description:
        'When it was imported. Nobody waits on it while this is set. Acting in it makes it live, and this null.',
      type: 'DateTime',
      nullable: true,
    }),
    durationSeconds: t.float({
      description: 'From opening to closing. Null while it is active.',
      nullable: true,
      resolve: ({ createdAt, completedAt }) => completedAt && (completedAt.getTime() - createdAt.getTime()) / 1000,
    }),
  }
})

builder.prismaObjectFields(Run, (t) => ({
  key: t.exposeString('key', { description: "The caller's own name for it, or one that was made up." }),
  createdAt: t.expose('createdAt', { description: 'When its first work was made.', type: 'DateTime' }),
  threads: t.field({
    description: 'Its threads that the caller may see, oldest first.',
    type: ThreadConnection,
    args: pageArgs,
    resolve: (run, args, { call }) => pageOfThreads(call, args, { runId: run.id }),
  }),
}))

const ThreadFilter = builder.inputType('ThreadFilter', {
  description: 'Which threads to list. Every field given must match.',
  fields: (t) => ({
    run: t.string({ description: "A run's key." }),
    status: t.field({ description: 'Any of these.', type: [ThreadStatus] }),
    participant: t.string({ description: 'Somebody who takes part.' }),
    waitingOn: t.string({
      description: 'Whose move it is. An agent that restarts finds its work with its own name here.',
    }),
    needsPerson: t.boolean({ description: "Whether its result waits for any operator's verdict." }),
    stalled: t.boolean({ description: 'Whether it is flagged as stalled.' }),
    conversation: t.boolean({ description: 'True for conversations, and false for delegations.' }),
    imported: t.boolean({ description: 'True for imported history, and false for live work.' }),
  }),
})

builder.queryFields((t) => ({
  threadCount: t.int({
    description: 'How many threads `threads` would list.',
    args: { filter: t.arg({ description: 'Which ones.', type: ThreadFilter }) },
    resolve: async (_root, { filter }, { call }) =>
      call.reader.thread.count({ where: await threadsWhere(call, filter) }),
  }),
  run: t.prismaField({
    description: 'A run by its key, if the caller takes part in it.',
    type: Run,
    nullable: true,
    args: { key: t.arg.string({ description: 'As given when its work was made.', required: true }) },
    resolve: (query, _root, { key }, { call: { reader, caller } }) =>
      reader.run.findFirst({ ...query, where: { id: runIdOf(caller.workspaceId, key), ...visibleRuns(caller) } }),
  }),
  thread: t.field({
    description: 'A thread, or null if the caller may not see it.',
    type: Thread,
    nullable: true,
    args: { id: t.arg.id({ description: 'Its id.', required: true }) },
    resolve: (_root, { id }, { view }) => view.find('thread', id),
  }),
  threads: t.field({
    description: 'The threads that the caller may see, oldest first. Use `last` for the newest.',
    type: ThreadConnection,
    args: { filter: t.arg({ description: 'Which ones.', type: ThreadFilter }), ...pageArgs },
    resolve: async (_root, args, { call }) =>
      pageById(call.limits, args, await threadsWhere(call, args.filter), async (window) =>
        call.find('Thread', { ...window, where: await narrowedToActor(call, args.filter, window) }),
      ),
  }),
}))
