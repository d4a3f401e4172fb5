import { broadcast, consult, escalate } from '../../core/work/asks/consult.js'
import { answer, cancelAsk } from '../../core/work/messages/answer.js'
import { ConsultationType } from './asks.js'
import { idempotencyKey, mutation, type InputBuilder } from './builder.js'
import { AskOptions } from './inputs.js'
import { Ask, Consultation, Decision } from './refs.js'

const shared = (t: InputBuilder) => ({
  context: t.string({ description: 'What the addressee needs to know.' }),
  threadId: t.id({
    description: 'The thread that the caller is working on. This gives the addressee no access to it.',
  }),
  attempt: t.int({ description: 'Refuse if that thread has moved past this attempt.' }),
  ask: t.field({ description: 'Its priority, cause, choices and times.', type: AskOptions }),
  idempotencyKey: idempotencyKey(t),
})

mutation('consult', 'Asks any actor a question. One that would loop or deadlock is refused, with the cycle.', {
  input: (t) => ({
    to: t.string({ description: "Whom to ask. Absent: the workspace's people." }),
    question: t.string({ description: 'What to ask.', required: true }),
    type: t.field({ description: 'CLARIFICATION unless told.', type: ConsultationType }),
    ...shared(t),
  }),
  run: consult,
  payload: (t) => ({
    consultation: t.field({ description: 'Wait for it with `waitForAsk`.', type: Consultation, resolve: (ask) => ask }),
  }),
})

mutation('broadcast', 'Asks several actors the same question: all or none.', {
  input: (t) => ({
    to: t.stringList({ description: 'Whom to ask, up to 500.', required: true }),
    question: t.string({ description: 'What to ask.', required: true }),
    type: t.field({ description: 'REVIEW unless told.', type: ConsultationType }),
    ...shared(t),
  }),
  run: broadcast,
  payload: (t) => ({
    broadcastId: t.exposeID('id', { description: 'Wait for all the answers with `waitForBroadcast`.' }),
    consultations: t.field({
      description: 'One for each addressee, in the same order.',
      type: [Consultation],
      resolve: ({ consultations }) => consultations,
    }),
  }),
})

mutation(
  'escalate',
  'Raises a conflict with the dispatcher, or with people when there is none or it is the dispatcher that escalates.',
  {
    input: (t) => ({ conflict: t.string({ description: 'What cannot be settled.', required: true }), ...shared(t) }),
    run: escalate,
    payload: (t) => ({
      consultation: t.field({
        description: 'An URGENT consultation of type ESCALATION.',
        type: Consultation,
        resolve: (ask) => ask,
      }),
    }),
  },
)

mutation('answer', 'Answers any ask. For a question it is the same as sending an ANSWER.', {
  input: (t) => ({
    askId: t.id({ description: 'Which ask.', required: true }),
    answer: t.string({ description: 'The answer.', required: true }),
    decision: t.field({ description: 'Required for an approval, refused otherwise.', type: Decision }),
    confidence: t.float({ description: 'From 0 to 1.' }),
    sources: t.stringList({ description: 'What it rests on.' }),
    idempotencyKey: idempotencyKey(t),
  }),
  run: answer,
  payload: (t) => ({ ask: t.field({ description: 'The answered ask.', type: Ask, resolve: (ask) => ask }) }),
})

mutation('cancelAsk', 'Withdraws an ask. For its asker or an operator.', {
  input: (t) => ({ askId: t.id({ description: 'Which ask.', required: true }) }),
  run: cancelAsk,
  payload: (t) => ({ ask: t.field({ description: 'The cancelled ask.', type: Ask, resolve: (ask) => ask }) }),
})
