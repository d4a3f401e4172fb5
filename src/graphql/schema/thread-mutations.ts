import type { FieldMap } from '@pothos/core'
import { startConversation } from '../../core/work/messages/conversation.js'
import { addParticipant, removeParticipant, watchThread } from '../../core/work/messages/participants.js'
import { closeThread } from '../../core/work/reviews/close.js'
import { createThread, createThreads } from '../../core/work/tasks/delegate.js'
import type { Outcome } from '../../core/work/tasks/end.js'
import { extendThread, reassignThread, restartThread } from '../../core/work/tasks/steer.js'
import { deleteThread } from '../../core/work/threads/delete.js'
import type * as Model from '../../store/models.js'
import { describedEnum, idempotencyKey, mutation, type InputBuilder, type Types } from './builder.js'
import { AttachmentInput, TaskInput } from './inputs.js'
import { Thread } from './refs.js'

const ThreadOutcome = describedEnum<Outcome>('ThreadOutcome', 'How to close a thread.', {
  COMPLETED: 'The work is done. From the child, this is checked like a COMPLETION.',
  FAILED: 'The work could not be done.',
  ABANDONED: 'The work is no longer wanted.',
  TIMEOUT: 'It took too long. Not for the child.',
})

function payload(t: PothosSchemaTypes.ObjectFieldBuilder<Types, Model.Thread>): FieldMap {
  return { thread: t.field({ description: 'The thread as this left it.', type: Thread, resolve: (thread) => thread }) }
}

function threadId(t: InputBuilder): PothosSchemaTypes.InputFieldRef<Types, string> {
  return t.id({ description: 'Which thread.', required: true })
}

const CreateThreadInput = mutation('createThread', 'Delegates a task: stores the thread and its DELEGATION together.', {
  input: (t) => ({
    task: t.field({ description: 'The work, and whom it is for.', type: TaskInput, required: true }),
    run: t.string({ description: "Your key for the run. Absent: the outer thread's, or a new one." }),
    outerThreadId: t.id({
      description: 'The thread of yours that this work is split from. Closing that one abandons this.',
    }),
    attempt: t.int({ description: 'Refuse if the outer thread has moved past this attempt.' }),
    idempotencyKey: idempotencyKey(t),
  }),
  run: createThread,
  payload,
})

mutation('createThreads', 'Delegates up to 500 tasks, each by itself: one that is refused does not hold up the rest.', {
  input: (t) => ({
    threads: t.field({ description: 'Each as for `createThread`.', type: [CreateThreadInput], required: true }),
  }),
  run: createThreads,
  payload: (t) => ({
    threads: t.field({
      description: 'In the same order. One that was refused is null, and the `path` of its error has its index.',
      type: [Thread],
      nullable: { list: false, items: true },
      resolve: (outcomes) => outcomes.map((one) => (one.status === 'fulfilled' ? one.value : (one.reason as never))),
    }),
  }),
})

mutation('startConversation', 'Opens a thread with no child and no deadline, among any people and agents.', {
  input: (t) => ({
    participants: t.stringList({ description: 'The others, by name.', required: true }),
    content: t.string({ description: 'The opening CHAT.', required: true }),
    run: t.string({ description: 'Your key for the run. Absent: a new one.' }),
    maxAgentTurns: t.int({
      description: 'How many agent messages in a row, STATUS aside, before a person must speak.',
    }),
    metadata: t.field({ description: 'Your own data, kept with the thread and its first message.', type: 'JSON' }),
    attachments: t.field({ description: 'Files for the first message.', type: [AttachmentInput] }),
    idempotencyKey: idempotencyKey(t),
  }),
  run: startConversation,
  payload,
})

mutation(
  'closeThread',
  'Closes a thread for good, cancelling its asks and abandoning the work inside it. The same outcome again changes nothing.',
  {
    input: (t) => ({
      threadId: threadId(t),
      outcome: t.field({ description: 'How it ended.', type: ThreadOutcome, required: true }),
      result: t.string({
        description: 'What the work produced. A result that is in review stays, and this is then a remark.',
      }),
      error: t.string({ description: 'Why it did not complete.' }),
      final: t.boolean({ description: 'For a failure by the child: no retry follows, since it would fail too.' }),
      uncertainty: t.float({ description: 'For a child that closes as COMPLETED: 0 to 1.' }),
      attempt: t.int({ description: 'Refuse if the thread has moved past this attempt.' }),
    }),
    run: closeThread,
    payload,
  },
)

mutation(
  'deleteThread',
  "Erases a closed thread's text and attachments. Its events stay, pointing at nothing. For its parent or an operator.",
  {
    input: (t) => ({ threadId: threadId(t) }),
    run: deleteThread,
    payload: (t) => ({ deletedId: t.id({ description: "The thread's id.", resolve: (id) => id }) }),
  },
)

mutation(
  'extendThread',
  'Gives a delegation more time or questions, and starts its idle time afresh. For its parent or an operator.',
  {
    input: (t) => ({
      threadId: threadId(t),
      seconds: t.float({ description: 'Added to its deadline, and to the idle time-out of one that has stalled.' }),
      idleTimeoutSeconds: t.float({ description: 'How long its child may be idle from now on.' }),
      maxQuestions: t.int({ description: 'How many questions it allows in all.' }),
      idempotencyKey: idempotencyKey(t),
    }),
    run: extendThread,
    payload,
  },
)

mutation(
  'reassignThread',
  'Gives a delegation to another child, with its history. Its open asks are cancelled, and the old child is shut out.',
  {
    input: (t) => ({
      threadId: threadId(t),
      child: t.string({ description: "The new child, who must have the thread's capability.", required: true }),
      idempotencyKey: idempotencyKey(t),
    }),
    run: reassignThread,
    payload,
  },
)

mutation(
  'restartThread',
  'Delivers a delegation to the same child again, as a new attempt. Its open asks are cancelled.',
  {
    input: (t) => ({ threadId: threadId(t), idempotencyKey: idempotencyKey(t) }),
    run: restartThread,
    payload,
  },
)

mutation(
  'addParticipant',
  'Invites somebody into a thread, with its whole history. In a conversation any participant may, and otherwise the parent or an operator.',
  {
    input: (t) => ({ threadId: threadId(t), name: t.string({ description: 'Whom to invite.', required: true }) }),
    run: addParticipant,
    payload,
  },
)

mutation(
  'removeParticipant',
  'Takes somebody out of a thread. Anybody but its parent and child may leave, and the parent or an operator may remove others.',
  {
    input: (t) => ({ threadId: threadId(t), name: t.string({ description: 'Who goes.', required: true }) }),
    run: removeParticipant,
    payload: (t) => ({
      thread: t.field({
        description: 'The thread, or null if the caller has just left it.',
        type: Thread,
        nullable: true,
        resolve: (id, _, { view }) => view.find('thread', id),
      }),
    }),
  },
)

mutation('watchThread', "Has a person get a thread's inbox items too.", {
  input: (t) => ({ threadId: threadId(t), watching: t.boolean({ description: 'False stops watching.' }) }),
  run: watchThread,
  payload,
})
