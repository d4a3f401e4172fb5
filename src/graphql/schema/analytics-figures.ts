// The figures that every part of `analytics` gives.
import type { FieldMap } from '@pothos/core'
import type { AskType as Type } from '../../features/analytics/facts.js'
import type * as Core from '../../features/analytics/figures.js'
import { builder, describedEnum, type Types } from './builder.js'
import { Usage } from './usage.js'

type Fields<Shape> = PothosSchemaTypes.ObjectFieldBuilder<Types, Shape>

const AskType = describedEnum<Type>('AskType', 'What an ask is for. Each ask has one type.', {
  QUESTION: 'Opened by a QUESTION in a thread or conversation.',
  ERROR: "Opened by a child's ERROR.",
  CLARIFICATION: 'A consultation of that type.',
  REVIEW: 'A consultation of that type.',
  DEPENDENCY: 'A consultation of that type.',
  ESCALATION: "A consultation of that type, or opened by a child's ESCALATION.",
  APPROVAL: 'Any ask with needsApproval, however it was sent.',
})

const Completion = builder.objectRef<Core.Completion>('Completion').implement({
  description: 'How often delegated work got done. Conversations and active threads are left out.',
  fields: (t) => ({
    closed: t.exposeInt('closed', { description: 'Delegations that have closed, with any outcome.' }),
    completed: t.exposeInt('completed', { description: 'Those that closed as COMPLETED.' }),
    rate: t.exposeFloat('rate', { description: 'completed ÷ closed. Null if none has closed.', nullable: true }),
  }),
})

const ThreadFigures = builder.objectRef<Core.ThreadFigures>('ThreadFigures').implement({
  description: 'Threads, by where they stand now. The five statuses add up to the total. Deleted threads are left out.',
  fields: (t) => {
    const having = (status: keyof Core.ThreadFigures['statuses']) =>
      t.int({ description: `Those whose status is ${status}.`, resolve: ({ statuses }) => statuses[status] })
    return {
      total: t.exposeInt('total', { description: 'Delegations and conversations.' }),
      conversations: t.exposeInt('conversations', { description: 'How many of the total are conversations.' }),
      active: having('ACTIVE'),
      completed: having('COMPLETED'),
      failed: having('FAILED'),
      abandoned: having('ABANDONED'),
      timedOut: having('TIMEOUT'),
      completion: t.expose('completion', { description: 'Of all delegations.', type: Completion }),
      withQuestions: t.expose('withQuestions', {
        description: 'Of the delegations in which a QUESTION was sent.',
        type: Completion,
      }),
      withoutQuestions: t.expose('withoutQuestions', { description: 'Of the other delegations.', type: Completion }),
    }
  },
})

const AskOutcomes = builder.interfaceRef<Core.AskFigures>('AskOutcomes').implement({
  description: 'Asks, by how they ended. Unresolved, answered, expired and cancelled add up to the total.',
  fields: (t) => {
    const ended = (outcome: keyof Core.AskFigures['outcomes'], description: string) =>
      t.int({ description, resolve: ({ outcomes }) => outcomes[outcome] })
    return {
      total: t.exposeInt('total', { description: 'How many there are. A broadcast is one for each consultant.' }),
      unresolved: t.int({
        description: 'Those that are still OPEN or ESCALATED.',
        resolve: ({ outcomes }) => outcomes.OPEN + outcomes.ESCALATED,
      }),
      answered: ended('ANSWERED', 'Those that somebody answered. A default answer on expiry is not one.'),
      expired: ended('EXPIRED', 'Those that nobody answered in time.'),
      cancelled: ended('CANCELLED', 'Those that were withdrawn, or ended with their thread.'),
      approved: ended('APPROVED', 'The answered approvals whose decision is APPROVED.'),
      rejected: ended('REJECTED', 'The answered approvals whose decision is REJECTED.'),
      reachedPeople: t.exposeInt('reachedPeople', {
        description: 'Those that were ever ESCALATED, including those meant for people from the start.',
      }),
      escalations: t.exposeInt('escalations', {
        description:
          'Those of type ESCALATION, and those meant for an agent that went on to people. An approval, or an ordinary ask to a person, is not one.',
      }),
      escalationRate: t.exposeFloat('escalationRate', {
        description: 'escalations ÷ total. Null if there are no asks.',
        nullable: true,
      }),
      medianAnswerSeconds: t.exposeFloat('medianAnswerSeconds', {
        description: 'The median time from asking to the answer, whoever gave it. Null if none was answered.',
        nullable: true,
      }),
      p95AnswerSeconds: t.exposeFloat('p95AnswerSeconds', {
        description: 'The 95th percentile of that time, interpolated between the two nearest.',
        nullable: true,
      }),
    }
  },
})

const AskTypeFigures = builder.objectRef<Core.AskTypeFigures>('AskTypeFigures').implement({
  description: 'The asks of one type.',
  interfaces: [AskOutcomes],
  fields: (t) => ({ type: t.expose('type', { description: 'Which type.', type: AskType }) }),
})

const AskFigures = builder.objectRef<Core.AllAskFigures>('AskFigures').implement({
  description: 'Asks of every type: questions in threads, and consultations.',
  interfaces: [AskOutcomes],
  fields: (t) => ({
    byType: t.field({
      description: 'Every type, also those with no asks.',
      type: [AskTypeFigures],
      resolve: (figures) => figures.byType(),
    }),
  }),
})

export function figureFields<Shape extends Core.Figures>(t: Fields<Shape>): FieldMap {
  return {
    threads: t.field({ description: 'Its threads.', type: ThreadFigures, resolve: (figures) => figures.threads() }),
    asks: t.field({ description: 'Its asks.', type: AskFigures, resolve: (figures) => figures.asks() }),
    usage: t.field({
      description: 'What was spent, by when it was reported. All that an agent has spent is on its `received` side.',
      type: Usage,
      resolve: (figures) => figures.usage(),
    }),
  }
}

export const Figures = builder.objectRef<Core.Figures>('Figures').implement({
  description: 'The figures of one set of threads and asks.',
  fields: figureFields,
})
