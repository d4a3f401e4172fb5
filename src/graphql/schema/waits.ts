import type { FieldMap } from '@pothos/core'
import type { Waited, WaitOutcome as Outcome } from '../../core/events/wait.js'
import { waitForSteps, type StepChanges } from '../../core/work/reports/read.js'
import type { Explanation, NextStep as Next } from '../../core/work/waits/explain.js'
import { explainWaits } from '../../core/work/waits/list.js'
import {
  waitForAsk,
  waitForBroadcast,
  waitForInbox,
  waitForStage,
  waitForThread,
  type Arrivals,
} from '../../core/work/waits/wait-for.js'
import type { ApiCall } from '../../services/services.js'
import { fromStart, type Shortenable } from '../answer/fit.js'
import { builder, describedEnum, type Types } from './builder.js'
import { connectionOf, pageArgs } from './connection.js'
import { afterCursor } from './events.js'
import { InboxItem } from './inbox.js'
import { Actor, Ask, Consultation, Stage, Thread } from './refs.js'
import { Step } from './steps.js'
import { firstOf } from './texts.js'

const WaitOutcome = describedEnum<Outcome>('WaitOutcome', 'Why a wait returned.', {
  READY: 'What it waited for has happened.',
  INTERRUPTED: 'Something else arrived that the caller should see first: an ask, or chat in that thread.',
  TIMED_OUT: 'Nothing yet. Wait again.',
})

const seconds = builder.args((t) => ({
  seconds: t.float({ description: 'How long to wait: 25 unless told, and 60 at most.' }),
}))

type Fields<T> = (t: PothosSchemaTypes.ObjectFieldBuilder<Types, Waited<T>>) => FieldMap

function waitType<T>(subject: string, fields: Fields<T>): PothosSchemaTypes.ObjectRef<Types, Waited<T>> {
  return builder.objectRef<Waited<T>>(`${subject}Wait`).implement({
    description: `How \`waitFor${subject}\` ended.`,
    fields: (t) => ({
      outcome: t.field({ description: 'Why it returned.', type: WaitOutcome, resolve: ({ outcome }) => outcome }),
      ...fields(t),
    }),
  })
}

function waitById<T>(
  subject: string,
  description: string,
  run: (call: ApiCall, args: { id: string; seconds?: number | null }) => Promise<Waited<T>>,
  fields: Fields<T>,
): void {
  const type = waitType(subject, fields)
  builder.queryField(`waitFor${subject}`, (t) =>
    t.field({
      description,
      type,
      args: { id: t.arg.id({ description: `The ${subject.toLowerCase()}'s id.`, required: true }), ...seconds },
      resolve: (_root, args, { call, view }) => run(call, args).finally(() => view.clear()),
    }),
  )
}

waitById('Ask', 'Ready when the ask is resolved.', waitForAsk, (t) => ({
  ask: t.expose('value', { description: 'The ask as it now stands.', type: Ask }),
}))
waitById('Broadcast', 'Ready when every consultation of the broadcast is resolved.', waitForBroadcast, (t) => ({
  consultations: t.expose('value', { description: 'All of them as they now stand.', type: [Consultation] }),
}))
waitById('Thread', 'Ready when the thread is closed, or waits on the caller.', waitForThread, (t) => ({
  thread: t.expose('value', { description: 'The thread as it now stands.', type: Thread }),
}))
waitById('Stage', 'Ready when the stage has finished.', waitForStage, (t) => ({
  stage: t.expose('value', { description: 'The stage as it now stands.', type: Stage }),
}))

const InboxWait = waitType<Arrivals & Shortenable>('Inbox', (t) => ({
  items: t.field({
    description: 'The first to have arrived, most urgent first.',
    type: [InboxItem],
    resolve: ({ value }, _, { answer }, info) => (answer.list(info, value), value.items),
  }),
  cursor: t.field({
    description: 'Pass it as `after` to wait for what comes next.',
    type: 'Cursor',
    resolve: ({ value }, _, { answer }, info) => answer.derive(info, () => value.cursor),
  }),
}))

const WaitKind = describedEnum<Explanation['kind']>('WaitKind', 'What is being waited for.', {
  ASK: 'An answer.',
  THREAD: "A child's work.",
  REVIEW: "A parent's verdict on completed work.",
  STAGE: "A stage's finish.",
})

const NextStep = describedEnum<Next>('NextStep', 'What happens if nobody acts.', {
  ESCALATE: 'The ask goes to people.',
  EXPIRE: 'The ask expires.',
  STALL: 'The thread is flagged as stalled.',
  TIMEOUT: 'The thread ends as TIMEOUT.',
  START_STAGE: 'The stage starts when the one before it succeeds.',
  FINISH_STAGE: 'The stage finishes.',
  REQUEUE: 'The task, which was put off, goes back into the queue.',
  RESUME: 'Nothing. It goes on when somebody resumes it or decides.',
})

export const Wait = builder.objectRef<Explanation>('Wait').implement({
  description: 'Why somebody is waiting, and how it will end.',
  fields: (t) => ({
    kind: t.expose('kind', { description: 'What for.', type: WaitKind }),
    waiter: t.field({
      description: 'Who waits.',
      type: Actor,
      resolve: (wait, _, { view }) => view.require('actor', wait.waiterId),
    }),
    waitingOn: t.field({
      description: "On whom. Null for people, a conversation, or a stage's tasks.",
      type: Actor,
      nullable: true,
      resolve: (wait, _, { view }) => view.find('actor', wait.waitingOnId),
    }),
    since: t.expose('since', { description: 'Since when.', type: 'DateTime' }),
    seenAt: t.expose('seenAt', {
      description: 'When the other side acknowledged it or started on it. Null: there is no sign that it has.',
      type: 'DateTime',
      nullable: true,
    }),
    next: t.expose('next', { description: 'What happens if nobody acts.', type: NextStep }),
    nextAt: t.expose('nextAt', {
      description: 'When. Null if it depends on other work.',
      type: 'DateTime',
      nullable: true,
    }),
    explanation: t.exposeString('explanation', { description: 'All of this in words.' }),
    ask: t.expose('ask', { description: 'The ask waited for.', type: Ask, nullable: true }),
    thread: t.field({
      description: 'The thread concerned, where the caller may see it.',
      type: Thread,
      nullable: true,
      resolve: (wait, _, { view }) => view.find('thread', wait.threadId),
    }),
    stage: t.expose('stage', { description: 'The stage waited for.', type: Stage, nullable: true }),
  }),
})

const WaitFilter = builder.inputType('WaitFilter', {
  description: 'Which waits to explain. Every field given must match.',
  fields: (t) => ({
    run: t.string({ description: "A run's key." }),
    threadId: t.id({ description: 'One thread, with its asks and the work directly inside it.' }),
    waiter: t.string({ description: 'Who waits.' }),
    waitingOn: t.string({ description: 'On whom.' }),
    forAsk: t.boolean({ description: 'True for the waits for an answer, and false for all the others.' }),
  }),
})

const WaitConnection = connectionOf<Explanation>('Wait', Wait)

const StepsWait = waitType<StepChanges>('Steps', (t) => ({
  thread: t.field({ description: 'The thread as it is now.', type: Thread, resolve: ({ value }) => value.thread }),
  steps: t.field({
    description: "In the order of their last changes. Pass the last one's `version` as `after`, and go on.",
    type: [Step],
    resolve: ({ value }, _, context, info) => firstOf(value.steps, context, info),
  }),
}))

builder.queryFields((t) => ({
  waitForSteps: t.field({
    description: "Ready when any of a thread's steps has begun or changed after a version, or the thread is closed.",
    type: StepsWait,
    args: {
      id: t.arg.id({ description: "The thread's id.", required: true }),
      after: t.arg.int({ description: 'The last version that you have. Without it, all the steps are new.' }),
      first: t.arg.int({ description: 'How many steps at most: 50 unless told.' }),
      ...seconds,
    },
    resolve: (_root, args, { call, view }) => waitForSteps(call, args).finally(() => view.clear()),
  }),
  waitForInbox: t.field({
    description: 'Ready when there is an unacknowledged item that arrived after the cursor, or any without one.',
    type: InboxWait,
    args: { ...afterCursor, first: t.arg.int({ description: 'How many items at most: 50 unless told.' }), ...seconds },
    async resolve(_root, args, { call, view }) {
      const { outcome, value } = await waitForInbox(call, args).finally(() => view.clear())
      const arrivals = {
        ...value,
        ...fromStart(value.items.length, (kept) => (arrivals.cursor = value.cursors[kept - 1]!)),
        rankOf: (index: number) => value.arrivalOf[index]!,
      }
      return { outcome, value: arrivals }
    },
  }),
  waits: t.field({
    description:
      'Explains every current wait that the caller may see, oldest first: who waits on whom, since when, whether they have seen it, and what happens next.',
    type: WaitConnection,
    args: { filter: t.arg({ description: 'Which ones.', type: WaitFilter }), ...pageArgs },
    resolve: (_root, args, { view }) => explainWaits(view, args),
  }),
}))
