import { readNotes } from '../../core/work/threads/notes.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum } from './builder.js'
import { connectionOf, pageArgs } from './connection.js'
import { Actor, Thread } from './refs.js'

const NoteKind = describedEnum<Model.NoteKind>('NoteKind', 'What a note records.', {
  EXTENDED: 'The thread got more time or questions.',
  REASSIGNED: 'It went to another child.',
  RESTARTED: 'It was delivered to the same child again.',
  STALLED: 'Its child went quiet.',
  PARTICIPANT_ADDED: 'Somebody joined.',
  PARTICIPANT_REMOVED: 'Somebody left.',
  PAUSED: 'It came under a pause.',
  RESUMED: 'A pause that held it ended.',
  BUDGET_SET: 'Its budget was changed.',
  CLOSED: 'Somebody other than its child closed it, with no message that says so.',
})

const Note = builder.objectRef<Model.Note>('Note').implement({
  description: "A line of a thread's record that says who did what. It is no message, and enters no inbox or search.",
  fields: (t) => ({
    sequence: t.exposeInt('sequence', { description: '1, 2, 3 … in its thread. As text, this is also its cursor.' }),
    afterMessage: t.exposeInt('afterMessage', { description: 'The sequence of the last message before it.' }),
    kind: t.expose('kind', { description: 'What happened.', type: NoteKind }),
    actor: t.field({
      description: 'Who did it. Null for the server.',
      type: Actor,
      nullable: true,
      resolve: ({ actorId }, _, { view }) => view.find('actor', actorId),
    }),
    text: t.exposeString('text', { description: 'Who did what, in a sentence of plain text.' }),
    at: t.expose('at', { description: 'When.', type: 'DateTime' }),
  }),
})

const NoteConnection = connectionOf<Model.Note>('Note', Note)

builder.prismaObjectField(Thread, 'notes', (t) =>
  t.field({
    description: 'What was done to it beside its messages, oldest first.',
    type: NoteConnection,
    args: {
      ...pageArgs,
      fromMessage: t.arg.int({ description: 'Only those after the message with this sequence, or a later one.' }),
      toMessage: t.arg.int({ description: 'Only those after the message with this sequence, or an earlier one.' }),
    },
    resolve: (thread, args, { call }) => readNotes(call, thread, args),
  }),
)
