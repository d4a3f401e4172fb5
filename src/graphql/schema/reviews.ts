import { lastErrorOf } from '../../core/work/attempts/attempt.js'
import { isPlainReview, moverOf, reviewOf, rulesOf, type Review as State } from '../../core/work/attempts/rules.js'
import { maxRoundsOf } from '../../core/work/reviews/progress.js'
import { lastResultId, verdictsIn } from '../../core/work/reviews/read.js'
import { giveVerdict, mayJudge } from '../../core/work/reviews/verdict.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum, idempotencyKey, mutation } from './builder.js'
import { Actor, Message, Thread } from './refs.js'
import { jsonIn } from './texts.js'

const Verdict = describedEnum<Model.Verdict>('Verdict', "A reviewer's word on a result.", {
  ACCEPT: 'It goes to the next reviewer, or is done.',
  SEND_BACK: 'Its author has to change it.',
})

const ReviewPhase = describedEnum<NonNullable<State['phase']>>('ReviewPhase', 'What a result waits for.', {
  REVIEWER: "A reviewer's verdict.",
  PEOPLE: "Any operator's verdict, because the reviewer gave none or the rounds are used up.",
  LANDING: "It is accepted, and its author's worker has to land it.",
})

const Review = builder.objectRef<Model.Thread>('Review').implement({
  description: 'Where a result stands that has been handed in and has not closed its thread.',
  fields: (t) => ({
    phase: t.field({
      description: 'What it waits for.',
      type: ReviewPhase,
      resolve: (thread) => reviewOf(thread)?.phase ?? 'REVIEWER',
    }),
    resultId: t.id({
      description: 'The id of the COMPLETION in review. Give it with your verdict.',
      nullable: true,
      resolve: (thread, _, { call }) => lastResultId(call, thread),
    }),
    result: t.field({
      description: 'That COMPLETION, with its attachments.',
      type: Message,
      nullable: true,
      resolve: async (thread, _, { call, view }) => view.find('message', await lastResultId(call, thread)),
    }),
    mayJudge: t.boolean({
      description: 'Whether the caller may give the verdict.',
      resolve: async (thread, _, { call, view }) =>
        mayJudge(thread, await view.require('actor', call.caller.id), await view.find('actor', moverOf(thread))),
    }),
    chatSendsBack: t.boolean({
      description:
        'Whether chat to the child, from the parent or an operator, sends the work back. Otherwise it is a remark.',
      resolve: isPlainReview,
    }),
    round: t.int({
      description: 'How many results the task has had, with this one.',
      resolve: (thread) => reviewOf(thread)?.results ?? 1,
    }),
    reviewer: t.field({
      description: 'Whose verdict it waits for. Null in the other phases.',
      type: Actor,
      nullable: true,
      resolve: (thread, _, { view }) =>
        view.find('actor', reviewOf(thread)?.phase === 'LANDING' ? null : moverOf(thread)),
    }),
    task: t.field({
      description: 'The task by which an agent reviews it, where the caller may see that.',
      type: Thread,
      nullable: true,
      resolve: (thread, _, { view }) => view.find('thread', reviewOf(thread)?.taskId),
    }),
    why: t.string({ description: 'Why people are to decide.', nullable: true, resolve: (one) => reviewOf(one)?.why }),
  }),
})

builder.prismaObjectFields(Thread, (t) => ({
  retries: t.int({
    description: 'How many more attempts may follow those that fail or go idle.',
    resolve: (thread) => rulesOf(thread).retries ?? 0,
  }),
  lastError: t.string({
    description: 'While it is tried again: what went wrong in the attempt before.',
    nullable: true,
    resolve: (thread, _, { view }) => lastErrorOf(view, thread),
  }),
  outputSchema: t.field({
    description: 'The JSON Schema that its result must fit.',
    type: 'JSON',
    nullable: true,
    resolve: jsonIn('outputSchema'),
  }),
  reviewers: t.field({
    description: 'Who must accept its result, in order.',
    type: [Actor],
    resolve: (thread, _, { view }) => (rulesOf(thread).reviewerIds ?? []).map((id) => view.require('actor', id)),
  }),
  maxRounds: t.int({ description: 'How often agents may send it back before people decide.', resolve: maxRoundsOf }),
  review: t.field({
    description: 'Set while `inReview` is.',
    type: Review,
    nullable: true,
    resolve: (thread) => (thread.inReview ? thread : null),
  }),
  verdicts: t.field({
    description:
      "The messages that accepted its work or sent it back, oldest first. The server's own are in the parent's name.",
    type: [Message],
    resolve: (thread, _, { view }) => ((thread.review ?? thread.sourceId) ? verdictsIn(view, thread.id) : []),
  }),
  reviewOfId: t.exposeID('reviewOfId', {
    description: "Set in a reviewer's task: the thread whose result it is to judge with `giveVerdict`.",
    nullable: true,
  }),
}))

builder.prismaObjectField(Message, 'verdict', (t) =>
  t.expose('verdict', { description: 'Set if it accepted work or sent it back.', type: Verdict, nullable: true }),
)

mutation(
  'giveVerdict',
  'Accepts a result or sends it back. For its reviewer, and for an operator in the place of an agent.',
  {
    input: (t) => ({
      threadId: t.id({
        description:
          'The thread in review. An agent that was given a task to review by names that task, which then ends.',
        required: true,
      }),
      verdict: t.field({ description: 'Which.', type: Verdict, required: true }),
      feedback: t.string({ description: 'What to change, or a remark with an acceptance.' }),
      resultId: t.id({
        description: "The result that you have read. A newer one makes this a CONFLICT. A reviewer's task needs none.",
      }),
      verdictCount: t.int({
        description: 'How many `verdicts` the thread had when you read it. A further one makes this a CONFLICT.',
      }),
      attempt: t.int({ description: "In a reviewer's task: it is refused unless this is that task's attempt." }),
      idempotencyKey: idempotencyKey(t),
    }),
    run: giveVerdict,
    payload: (t) => ({
      thread: t.field({ description: 'The thread named.', type: Thread, resolve: (thread) => thread }),
    }),
  },
)
