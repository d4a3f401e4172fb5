import { attemptsOf } from '../../core/work/attempts/attempt.js'
import { guidanceIn } from '../../core/work/attempts/guidance.js'
import { stateOf, type ThreadState as State } from '../../core/work/threads/state.js'
import { workersOf } from '../../core/work/turns/workers.js'
import { queuePositionOf } from '../../core/work/waits/explain.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum } from './builder.js'
import { Actor, Agent, Message, Thread } from './refs.js'
import { firstOf } from './texts.js'

const ThreadState = describedEnum<State>('ThreadState', 'Where a task stands.', {
  QUEUED: 'No attempt is going on, and the next has not begun.',
  RUNNING: 'Its child is at work on it.',
  WAITING: 'Its child waits for an answer, a sub-thread or a stage.',
  IN_REVIEW: 'Its result awaits a verdict.',
  PAUSED: 'It is held back until somebody resumes it.',
  ENDED: 'It is closed, and its status says how.',
})

const AttemptOutcome = describedEnum<Model.AttemptOutcome>('AttemptOutcome', 'How an attempt ended.', {
  COMPLETED: 'It gave a result.',
  FAILED: 'It reported a failure.',
  TIMEOUT: 'It was idle too long, or the task reached its deadline.',
  LOST: 'Its lease ran out.',
  RELEASED: 'Its worker handed it back.',
  STOPPED: 'The thread was closed, restarted or reassigned.',
})

export const Attempt = builder.objectRef<Model.Attempt & { number: number }>('Attempt').implement({
  description: 'One go at a task.',
  fields: (t) => ({
    number: t.exposeInt('number', { description: "The thread's `attempt` while it went on." }),
    agent: t.field({
      description: 'Whose attempt it is.',
      type: Actor,
      resolve: ({ agentId }, _, { view }) => view.require('actor', agentId),
    }),
    worker: t.exposeString('worker', {
      description: "The worker's name. Null if the agent took the task from its inbox itself.",
      nullable: true,
    }),
    startedAt: t.expose('startedAt', { description: 'When it began.', type: 'DateTime' }),
    endedAt: t.expose('endedAt', { description: 'Null while it goes on.', type: 'DateTime', nullable: true }),
    outcome: t.expose('outcome', { description: 'Null while it goes on.', type: AttemptOutcome, nullable: true }),
    error: t.exposeString('error', { description: 'Why it did not complete, shortened.', nullable: true }),
  }),
})

builder.prismaObjectFields(Thread, (t) => ({
  state: t.field({
    description: 'Finer than `status`. Null in a conversation that goes on, and in unfinished history.',
    type: ThreadState,
    nullable: true,
    resolve: stateOf,
  }),
  attempts: t.field({
    description: 'Oldest first. A task that nobody has begun has none.',
    type: [Attempt],
    resolve: (thread, _, { view }) => attemptsOf(view, thread.id),
  }),
  queuePosition: t.int({
    description: "1 for the task that its child's workers get next. Null unless it is queued.",
    nullable: true,
    resolve: (thread, _, { view }) => queuePositionOf(view, thread),
  }),
  guidance: t.field({
    description:
      'For its child: the chat that its attempt has not been given yet, oldest first. Acknowledge each once it has been, and ask again, since a list of large messages ends early.',
    type: [Message],
    resolve: async (thread, _, context, info) => firstOf(await guidanceIn(context.view, thread), context, info),
  }),
}))

const Worker = builder.objectRef<Model.Worker>('Worker').implement({
  description: "A process that takes an agent's turns.",
  fields: (t) => ({
    name: t.exposeString('name', { description: 'As it called itself.' }),
    startedAt: t.expose('startedAt', { description: 'When it first claimed.', type: 'DateTime' }),
    full: t.exposeBoolean('full', { description: 'Whether it has no room for another thread.' }),
  }),
})

builder.prismaObjectField(Agent, 'workers', (t) =>
  t.field({
    description: 'Its workers whose leases have not run out.',
    type: [Worker],
    resolve: (agent, _, { view }) => workersOf(view, agent.id),
  }),
)
