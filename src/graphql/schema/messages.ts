import { partsBy } from '../../core/identity/view.js'
import { deliveriesOfMessage } from '../../core/work/inbox/read.js'
import { followDrafts, sendDraft } from '../../core/work/messages/drafts.js'
import { sendMessage, sendMessages } from '../../core/work/messages/send.js'
import { pageOfMessages } from '../../core/work/threads/read.js'
import type { Draft as DraftDelta } from '../../live/bus.js'
import type * as Model from '../../store/models.js'
import { selectionOf } from '../answer/selection.js'
import { builder, describedEnum, idempotencyKey, mutation, Node } from './builder.js'
import { connectionOf, pageArgs } from './connection.js'
import { AskOptions, AttachmentInput } from './inputs.js'
import { Actor, Decision, Delivery, Message, Question, Thread } from './refs.js'
import { jsonIn, textIn } from './texts.js'

const MessageType = describedEnum<Model.MessageType>('MessageType', 'What a message does.', {
  DELEGATION: "The task. Only ever a thread's first message.",
  QUESTION: 'From the child: opens an ask to the parent. A thread allows only so many.',
  ANSWER: 'From the parent or an operator: resolves one ask. The first answer wins.',
  STATUS: "From the child: sets progress, and enters nobody's inbox.",
  COMPLETION: 'From the child: closes the thread as COMPLETED, with its content as the result, unless keepOpen.',
  ERROR: 'From the child: opens an ask to the parent, and the thread stays active. In a conversation, a notice.',
  ESCALATION: 'From the child: opens an URGENT ask that the parent and people see at once. Never limited.',
  ABORT: 'From the parent or an operator: closes the thread as ABANDONED. In a conversation, stops the current turn.',
  CHAT: 'From any participant or an operator: a free message.',
})

const attachmentsOf = partsBy('Attachment', 'messageId')

export const Attachment = builder.prismaObject('Attachment', {
  description: 'A file sent with a message.',
  interfaces: [Node],
  fields: (t) => ({
    name: t.exposeString('name', { description: 'Its file name.' }),
    contentType: t.exposeString('contentType', {
      description: 'The media type that its sender gave. It is served as this only if that is safe.',
    }),
    size: t.exposeInt('size', { description: 'In bytes.' }),
    url: t.string({
      description: 'The path on this server to GET it from, with your token.',
      resolve: ({ id }) => `/attachments/${id}`,
    }),
  }),
})

builder.prismaObjectFields(Message, (t) => ({
  thread: t.field({
    description: 'Where it was said.',
    type: Thread,
    resolve: (message, _, { view }) => view.require('thread', message.threadId),
  }),
  threadId: t.exposeID('threadId', { description: "Its thread's id." }),
  sequence: t.exposeInt('sequence', { description: '1, 2, 3 … within its thread, without gaps.' }),
  from: t.field({
    description: 'Whose token sent it.',
    type: Actor,
    resolve: (message, _, { view }) => view.require('actor', message.fromId),
  }),
  to: t.field({
    description: "Whose inbox it enters. Null: every other participant's. All participants can read it.",
    type: Actor,
    nullable: true,
    resolve: (message, _, { view }) => view.find('actor', message.toId),
  }),
  type: t.expose('type', { description: 'What it does.', type: MessageType }),
  content: t.string({
    description: 'Exactly as it was sent. Escape it before you show it.',
    resolve: textIn('content'),
  }),
  progress: t.exposeInt('progress', { description: 'From 0 to 100.', nullable: true }),
  uncertainty: t.exposeFloat('uncertainty', { description: 'For a COMPLETION: from 0 to 1.', nullable: true }),
  keepOpen: t.exposeBoolean('keepOpen', {
    description: 'For a COMPLETION: whether it left the closing to the parent.',
  }),
  attempt: t.exposeInt('attempt', { description: "The thread's attempt when it was sent." }),
  ask: t.field({
    description: 'The question that it asks or answers.',
    type: Question,
    nullable: true,
    resolve: (message, _, { view }) => view.find('ask', message.askId),
  }),
  attachments: t.field({
    description: 'Its files.',
    type: [Attachment],
    resolve: (message, _, { view }) => attachmentsOf(view, message.id),
  }),
  deliveries: t.field({
    description: 'The inboxes that it entered, and whether it was acknowledged.',
    type: [Delivery],
    resolve: (message, _, { view }) => deliveriesOfMessage(view, message),
  }),
  metadata: t.field({
    description: "Its sender's own data.",
    type: 'JSON',
    nullable: true,
    resolve: jsonIn('metadata'),
  }),
  createdAt: t.expose('createdAt', { description: 'When it was sent.', type: 'DateTime' }),
  sourceId: t.exposeString('sourceId', {
    description: 'If it was imported: its id where it was first made.',
    nullable: true,
  }),
}))

const MessageConnection = connectionOf<Model.Message>('Message', Message)

builder.prismaObjectField(Thread, 'messages', (t) =>
  t.field({
    description: 'Its messages in order. Use `last` for the latest.',
    type: MessageConnection,
    args: pageArgs,
    resolve: (thread, args, { view, call }, info) =>
      pageOfMessages(view, thread, args, selectionOf(info).names.has('content') ? call.limits.maxPageBytes : Infinity),
  }),
)

const SendMessageInput = mutation(
  'sendMessage',
  'Says something in a thread. The sender is whoever the token stands for.',
  {
    input: (t) => ({
      threadId: t.id({ description: 'Which thread.', required: true }),
      type: t.field({ description: 'What it does, and so who may send it.', type: MessageType, required: true }),
      content: t.string({ description: 'Up to 1 MiB, stored unchanged.', required: true }),
      to: t.string({ description: 'For CHAT, or in a conversation: the one participant whose inbox it enters.' }),
      progress: t.int({ description: 'From 0 to 100.' }),
      askId: t.id({ description: 'For an ANSWER. May be left out while exactly one question is open.' }),
      decision: t.field({ description: 'For an ANSWER to an approval.', type: Decision }),
      confidence: t.float({ description: 'For an ANSWER: from 0 to 1.' }),
      sources: t.stringList({ description: 'For an ANSWER: what it rests on.' }),
      ask: t.field({ description: 'For a QUESTION, ERROR or ESCALATION.', type: AskOptions }),
      uncertainty: t.float({ description: 'For a COMPLETION: from 0 to 1. Above 0.7 the child must have consulted.' }),
      lands: t.boolean({
        description:
          "For a worker's COMPLETION: once it is accepted, the agent gets a LANDING turn, and only that completes it.",
      }),
      keepOpen: t.boolean({
        description: 'For a COMPLETION: leave the closing to the parent, whose CHAT sends the work back.',
      }),
      attempt: t.int({ description: 'Refuse the message if the thread has moved past this attempt.' }),
      metadata: t.field({ description: 'Your own data.', type: 'JSON' }),
      attachments: t.field({ description: 'Files to send with it.', type: [AttachmentInput] }),
      idempotencyKey: idempotencyKey(t),
    }),
    run: sendMessage,
    payload: (t) => ({
      message: t.field({ description: 'The stored message.', type: Message, resolve: (message) => message }),
    }),
  },
)

mutation('sendMessages', 'Sends up to 500 messages, to any threads: all or none, in order.', {
  input: (t) => ({
    messages: t.field({ description: 'Each as for `sendMessage`.', type: [SendMessageInput], required: true }),
    idempotencyKey: idempotencyKey(t),
  }),
  run: sendMessages,
  payload: (t) => ({
    messages: t.field({
      description: 'The stored messages, in the same order.',
      type: [Message],
      resolve: (messages) => messages,
    }),
  }),
})

const Draft = builder.objectRef<DraftDelta>('Draft').implement({
  description:
    "A piece of a reply that is being written. Drafts are never stored and may be missed: the sender's next message replaces them.",
  fields: (t) => ({
    threadId: t.exposeID('threadId', { description: 'Which thread.' }),
    from: t.field({
      description: 'Who is writing.',
      type: Actor,
      resolve: (draft, _, { view }) => view.require('actor', draft.fromId),
    }),
    delta: t.exposeString('delta', { description: 'The text to append.' }),
    offset: t.exposeInt('offset', {
      description: 'Where the delta starts in the reply, if the sender said. It shows a gap.',
      nullable: true,
    }),
  }),
})

mutation('sendDraft', "Shows a thread's live subscribers a piece of the reply that you are writing.", {
  input: (t) => ({
    threadId: t.id({ description: 'Which thread.', required: true }),
    delta: t.string({ description: 'The text to append.', required: true }),
    offset: t.int({ description: 'How much of the reply came before this delta.' }),
    attempt: t.int({ description: 'Refuse if the thread has moved past this attempt.' }),
  }),
  run: sendDraft,
  payload: (t) => ({
    draft: t.field({ description: 'What subscribers got.', type: Draft, resolve: (draft) => draft }),
  }),
})

builder.subscriptionField('drafts', (t) =>
  t.field({
    description: "A thread's drafts, from now until it closes.",
    type: Draft,
    args: { threadId: t.arg.id({ description: 'Which thread.', required: true }) },
    subscribe: (_root, args, { call }) => followDrafts(call, args),
    resolve: (draft: DraftDelta) => draft,
  }),
)
