// The types that features refer to across files. Each gets its fields in its own feature's file.
import { isQuestion } from '../../core/identity/visibility.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum, Node } from './builder.js'
import { connectionOf } from './connection.js'

const interfaces = [Node]

export const Actor = builder.prismaInterface('Actor', {
  description: 'An agent or a person.',
  interfaces,
  resolveType: (actor) => (actor.kind === 'AGENT' ? 'Agent' : 'Person'),
})
export const Agent = builder.prismaObject('Actor', {
  variant: 'Agent',
  description: 'A program that takes and delegates work.',
  interfaces: [Node, Actor],
})
export const Person = builder.prismaObject('Actor', {
  variant: 'Person',
  description: 'Somebody who sees the whole workspace.',
  interfaces: [Node, Actor],
})
export const Run = builder.prismaObject('Run', {
  description: 'The threads and stages of one piece of work.',
  interfaces,
})
export const Thread = builder.prismaObject('Thread', {
  description: 'A delegation from a parent to a child, or a conversation.',
  interfaces,
})
export const Message = builder.prismaObject('Message', {
  description: 'Something said in a thread. It never changes.',
  interfaces,
})
export const Stage = builder.prismaObject('Stage', {
  description: 'A fixed set of delegations with one outcome.',
  interfaces,
})

export const Ask = builder.prismaInterface('Ask', {
  description: 'Something that waits for an answer: a question in a thread, or a consultation.',
  interfaces,
  resolveType: (ask) => (isQuestion(ask) ? 'Question' : 'Consultation'),
})
export const Question = builder.prismaObject('Ask', {
  variant: 'Question',
  description: 'The ask that a QUESTION, ERROR or ESCALATION opens.',
  interfaces: [Node, Ask],
})
export const Consultation = builder.prismaObject('Ask', {
  variant: 'Consultation',
  description: 'An ask between any two actors.',
  interfaces: [Node, Ask],
})

export const ThreadConnection = connectionOf<Model.Thread>('Thread', Thread)
export const StageConnection = connectionOf<Model.Stage>('Stage', Stage)

export const Priority = describedEnum<Model.Priority>(
  'Priority',
  'How soon something needs attention. Inboxes sort by it.',
  {
    LOW: 'Never escalates, and is not blocking by default.',
    MEDIUM: 'The default.',
    HIGH: 'Escalates sooner.',
    URGENT: 'Escalates soonest.',
  },
)

export const Decision = describedEnum<Model.Decision>('Decision', "A person's verdict on an approval.", {
  APPROVED: 'Go ahead. Nothing else is a yes.',
  REJECTED: 'Do not.',
})

export const ThreadStatus = describedEnum<Model.ThreadStatus>(
  'ThreadStatus',
  'Where a thread stands. All but ACTIVE are final.',
  {
    ACTIVE: 'Open for messages.',
    COMPLETED: 'The work is done.',
    FAILED: 'The work could not be done, or its child retired.',
    ABANDONED: 'The work is no longer wanted.',
    TIMEOUT: 'Its child was idle too long, or it reached its deadline.',
  },
)

export const Delivery = builder.objectRef<Model.InboxItem>('Delivery').implement({
  description: "An entry in somebody's inbox, as its sender sees it.",
  fields: (t) => ({
    to: t.field({
      description: 'Whose inbox it entered.',
      type: Actor,
      resolve: (item, _, { view }) => view.require('actor', item.actorId),
    }),
    acknowledgedAt: t.field({
      description: 'When it was acknowledged, or settled by an answer or a closing. Null if it was missed.',
      type: 'DateTime',
      nullable: true,
      resolve: (item) => (item.missedAt ? null : item.acknowledgedAt),
    }),
    missedAt: t.expose('missedAt', {
      description: 'When it became certain that the agent will never be given it.',
      type: 'DateTime',
      nullable: true,
    }),
  }),
})
