import { partsBy } from '../../core/identity/view.js'
import { isQuestion } from '../../core/identity/visibility.js'
import { pageById } from '../../core/input/paging.js'
import { readAdvice, type Advice } from '../../core/work/asks/advice.js'
import { broadcastOf, type Broadcast as Tally } from '../../core/work/asks/broadcasts.js'
import { asksWhere } from '../../core/work/asks/read.js'
import { decisionOf } from '../../core/work/attempts/approvals.js'
import { deliveriesOfAsk } from '../../core/work/inbox/read.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum } from './builder.js'
import { connectionOf, pageArgs } from './connection.js'
import { Actor, Ask, Consultation, Decision, Delivery, Message, Priority, Question, Thread } from './refs.js'
import { linesIn, textIn } from './texts.js'
import { RequiredConsultant } from './workspaces.js'

const AskStatus = describedEnum<Model.AskStatus>('AskStatus', 'Where an ask stands. The last three are final.', {
  OPEN: 'Waiting for its addressee.',
  ESCALATED: 'Still open, and now in front of people too.',
  ANSWERED: 'It has its answer.',
  EXPIRED: 'Nobody answered in time. This is never a yes.',
  CANCELLED: 'Withdrawn, or its thread closed, or one of its ends retired.',
})

export const ConsultationType = describedEnum<Model.ConsultationType>(
  'ConsultationType',
  'What a consultation is for.',
  {
    CLARIFICATION: 'Something is unclear.',
    REVIEW: 'Work needs another look.',
    DEPENDENCY: 'The asker needs something from the addressee.',
    ESCALATION: 'A conflict. It is URGENT, skips loop checks, and goes to the dispatcher.',
  },
)

const AskKind = describedEnum('AskKind', 'The two kinds of ask.', {
  QUESTION: 'Asked by a message in a thread.',
  CONSULTATION: 'Asked of any actor.',
})

builder.prismaInterfaceFields(Ask, (t) => {
  const time = (column: 'escalatesAt' | 'escalatedAt' | 'resolvedAt' | 'importedAt', description: string) =>
    t.expose(column, { description, type: 'DateTime', nullable: true })
  return {
    from: t.field({
      description: 'Who asks.',
      type: Actor,
      resolve: (ask, _, { view }) => view.require('actor', ask.fromId),
    }),
    to: t.field({
      description: "Whom it asks. Null: the workspace's people, or in a conversation whoever takes part.",
      type: Actor,
      nullable: true,
      resolve: (ask, _, { view }) => view.find('actor', ask.toId),
    }),
    thread: t.field({
      description: 'The thread that it is in or about, where the caller may see it.',
      type: Thread,
      nullable: true,
      resolve: (ask, _, { view }) => view.find('thread', ask.threadId),
    }),
    question: t.string({ description: 'What it asks.', resolve: textIn('question') }),
    status: t.expose('status', { description: 'Where it stands.', type: AskStatus }),
    priority: t.expose('priority', { description: 'How soon it needs an answer.', type: Priority }),
    blocking: t.exposeBoolean('blocking', { description: 'Whether the asker does nothing else until it is resolved.' }),
    causedBy: t.field({
      description: 'The ask that its asker is trying to answer, where the caller may see it.',
      type: Ask,
      nullable: true,
      resolve: (ask, _, { view }) => view.find('ask', ask.causedById),
    }),
    choices: t.stringList({ description: 'Suggested answers.', resolve: linesIn('choices') }),
    needsApproval: t.exposeBoolean('needsApproval', {
      description: 'Whether only a person may answer, with a decision.',
    }),
    defaultAnswer: t.string({
      description: 'What the asker said that it would assume.',
      nullable: true,
      resolve: textIn('defaultAnswer'),
    }),
    proceedOnExpiry: t.exposeBoolean('proceedOnExpiry', {
      description:
        'Whether the asker may go on with its best guess if this expires. False for approvals, escalations and asks to people.',
    }),
    answer: t.string({ description: 'Null unless ANSWERED.', nullable: true, resolve: textIn('answer') }),
    decision: t.field({
      description: 'Null unless it is an approval that a person has decided.',
      type: Decision,
      nullable: true,
      resolve: (ask, _, { call }) => ask.decision && decisionOf(call, ask),
    }),
    answeredBy: t.field({
      description: 'Who answered.',
      type: Actor,
      nullable: true,
      resolve: (ask, _, { view }) => view.find('actor', ask.answeredById),
    }),
    confidence: t.exposeFloat('confidence', { description: 'How sure the answer is, from 0 to 1.', nullable: true }),
    sources: t.stringList({ description: 'What the answer rests on.', resolve: linesIn('sources') }),
    deliveries: t.field({
      description: 'The inboxes that it entered, and whether it was acknowledged.',
      type: [Delivery],
      resolve: (ask, _, { view }) => deliveriesOfAsk(view, ask.id),
    }),
    createdAt: t.expose('createdAt', { description: 'When it was asked.', type: 'DateTime' }),
    escalatesAt: time('escalatesAt', 'When it is due to go to people. Null is never.'),
    escalatedAt: time('escalatedAt', 'When it went to people.'),
    expiresAt: t.expose('expiresAt', {
      description: 'When it expires. This moves on while an ask that it caused is unresolved.',
      type: 'DateTime',
    }),
    resolvedAt: time('resolvedAt', 'When it was answered, expired or was cancelled.'),
    sourceId: t.exposeString('sourceId', {
      description: 'If it was imported: its id where it was first made.',
      nullable: true,
    }),
    importedAt: time(
      'importedAt',
      'When it was imported. While this is set it neither escalates nor expires. Null once it is acted on.',
    ),
  }
})

builder.prismaObjectField(Question, 'message', (t) =>
  t.field({
    description: 'The message that asks it.',
    type: Message,
    resolve: (ask, _, { view }) => view.require('message', isQuestion(ask) ? ask.messageId : ''),
  }),
)

const Broadcast = builder.objectRef<Tally>('Broadcast').implement({
  description: 'The consultations of one broadcast that the caller may see, taken together.',
  fields: (t) => ({
    count: t.exposeInt('count', { description: 'How many there are.' }),
    answeredCount: t.exposeInt('answeredCount', { description: 'How many are answered, with a decision or without.' }),
    approvedCount: t.exposeInt('approvedCount', { description: 'How many are approved.' }),
    rejectedCount: t.exposeInt('rejectedCount', { description: 'How many are rejected.' }),
    status: t.expose('status', {
      description: 'The first of ESCALATED, OPEN, ANSWERED, EXPIRED and CANCELLED that any of them has.',
      type: AskStatus,
    }),
    decision: t.expose('decision', {
      description: 'REJECTED once any is, and APPROVED only once all are.',
      type: Decision,
      nullable: true,
    }),
  }),
})

builder.prismaObjectFields(Consultation, (t) => {
  const consultationsOf = partsBy('Consultation', 'id')
  return {
    type: t.field({
      description: 'What it is for.',
      type: ConsultationType,
      resolve: async (ask, _, { view }) => (await consultationsOf(view, ask.id))[0]?.type ?? 'CLARIFICATION',
    }),
    context: t.string({
      description: 'What the addressee needs to know.',
      nullable: true,
      resolve: async (ask, _, { view, answer }, info) =>
        answer.text(info, (await consultationsOf(view, ask.id))[0]?.context, ''),
    }),
    broadcast: t.field({
      description: 'How the broadcast that it is part of stands.',
      type: Broadcast,
      nullable: true,
      async resolve(ask, _, { view }) {
        const id = (await consultationsOf(view, ask.id))[0]?.broadcastId
        return id ? broadcastOf(view, id) : null
      },
    }),
    broadcastId: t.id({
      description: 'Shared by the consultations of one broadcast.',
      nullable: true,
      resolve: async (ask, _, { view }) => (await consultationsOf(view, ask.id))[0]?.broadcastId,
    }),
  }
})

const AskFilter = builder.inputType('AskFilter', {
  description: 'Which asks to list. Every field given must match.',
  fields: (t) => ({
    status: t.field({ description: 'Any of these.', type: [AskStatus] }),
    from: t.string({ description: "The asker's name." }),
    to: t.string({ description: "The addressee's name." }),
    needsPerson: t.boolean({ description: 'Whether it is unresolved and in front of people.' }),
    needsApproval: t.boolean({ description: 'Whether it is an approval.' }),
    kind: t.field({ description: 'Questions or consultations.', type: AskKind }),
    type: t.field({ description: 'Consultations of this type.', type: ConsultationType }),
    run: t.string({ description: "The key of its thread's run." }),
    threadId: t.id({ description: 'The thread that it is in or about.' }),
    causedBy: t.id({ description: 'The ask that led to it.' }),
    broadcastId: t.id({ description: 'The broadcast that it is part of.' }),
  }),
})

const ConsultationNeed = describedEnum<Advice['need']>('ConsultationNeed', 'How strongly consulting is called for.', {
  NONE: 'Uncertainty is low.',
  OPTIONAL: 'It may help.',
  MANDATORY: 'Uncertainty is high, or a topic requires it. Completing without it is refused.',
})

const ConsultationAdvice = builder.objectRef<Advice>('ConsultationAdvice').implement({
  description: 'Whether to consult, and whom.',
  fields: (t) => ({
    need: t.expose('need', { description: 'How strongly it is called for.', type: ConsultationNeed }),
    consultants: t.field({
      description: 'Those that the topics require, and who have not answered yet.',
      type: [RequiredConsultant],
      resolve: (advice) => advice.consultants,
    }),
    satisfied: t.exposeBoolean('satisfied', { description: 'Whether a completion would pass now.' }),
    reason: t.exposeString('reason', { description: 'The advice in words.' }),
  }),
})

const AskConnection = connectionOf<Model.Ask>('Ask', Ask)

builder.queryFields((t) => ({
  ask: t.field({
    description: 'An ask, or null if the caller may not see it.',
    type: Ask,
    nullable: true,
    args: { id: t.arg.id({ description: 'Its id.', required: true }) },
    resolve: (_root, { id }, { view }) => view.find('ask', id),
  }),
  asks: t.field({
    description: 'The log of questions and consultations that the caller may see, oldest first.',
    type: AskConnection,
    args: { filter: t.arg({ description: 'Which ones.', type: AskFilter }), ...pageArgs },
    resolve: async (_root, args, { call, view }) =>
      pageById(call.limits, args, await asksWhere(call, args.filter), (window) =>
        view.findAll('ask', call.reader.ask.findMany({ ...window, select: { id: true } })),
      ),
  }),
  askCount: t.int({
    description: 'How many asks `asks` would list.',
    args: { filter: t.arg({ description: 'Which ones.', type: AskFilter }) },
    resolve: async (_root, { filter }, { call }) => call.reader.ask.count({ where: await asksWhere(call, filter) }),
  }),
  consultationAdvice: t.field({
    description: 'Whether to consult before completing, by the rule that completion is checked with.',
    type: ConsultationAdvice,
    args: {
      uncertainty: t.arg.float({ description: 'From 0 to 1.' }),
      topics: t.arg.stringList({ description: 'What the work touches.' }),
      threadId: t.arg.id({ description: "Also counts this thread's topics, and the consultations answered on it." }),
    },
    resolve: (_root, args, { view }) => readAdvice(view, args),
  }),
}))
