import type { FieldMap } from '@pothos/core'
import { settingsOf } from '../../core/identity/settings.js'
import type { View } from '../../core/identity/view.js'
import type { BudgetLimits, Measure } from '../../core/input/budget.js'
import { attemptsOf } from '../../core/work/attempts/attempt.js'
import { usedOf } from '../../core/work/budgets/measure.js'
import { abortRun, pause, resume, setBudget } from '../../core/work/control/control.js'
import { budgetOf, pauseOf, type PauseReason as Reason, type Scope } from '../../core/work/threads/scopes.js'
import { pauseAskedBy, pauseOver, type PlacedPause } from '../../core/work/waits/pauses.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum, mutation, type InputBuilder, type Types } from './builder.js'
import { BASED_ON, BudgetInput, LIMIT } from './inputs.js'
import { Actor, Ask, Run, Stage, Thread } from './refs.js'

export const Budget = builder.objectRef<BudgetLimits>('Budget').implement({
  description: 'Limits on the totals of a run, or of a thread with all that is split from it. Null is no limit.',
  fields: (t) => ({
    cost: t.exposeFloat('cost', { description: LIMIT.cost, nullable: true }),
    tokens: t.exposeFloat('tokens', { description: LIMIT.tokens, nullable: true }),
    steps: t.exposeInt('steps', { description: LIMIT.steps, nullable: true }),
    threads: t.exposeInt('threads', { description: LIMIT.threads, nullable: true }),
  }),
})

const BudgetUse = builder.objectRef<Record<Measure, number>>('BudgetUse').implement({
  description: 'What counts against a budget so far.',
  fields: (t) => ({
    cost: t.exposeFloat('cost', { description: LIMIT.cost }),
    tokens: t.exposeFloat('tokens', { description: LIMIT.tokens }),
    steps: t.exposeInt('steps', { description: LIMIT.steps }),
    threads: t.exposeInt('threads', { description: 'They are counted only while the budget limits them.' }),
  }),
})

async function budgetUsed(view: View, scope: Scope): Promise<Record<Measure, number> | null> {
  return scope.budget ? usedOf(scope, settingsOf(await view.require('workspace', scope.workspaceId))) : null
}

const PauseReason = describedEnum<Reason>('PauseReason', 'Why work is paused.', {
  REQUESTED: 'Somebody paused it.',
  BUDGET: 'It has reached its budget.',
  REPEATING: 'Its agent has made the same step with the same outcome too often in a row.',
})

export const Pause = builder.objectRef<PlacedPause>('Pause').implement({
  description: 'While it lasts nothing new starts, workers hold still, and no clock runs. A result is still taken.',
  fields: (t) => ({
    reason: t.expose('reason', { description: 'Why.', type: PauseReason }),
    since: t.field({ description: 'Since when.', type: 'DateTime', resolve: ({ since }) => new Date(since) }),
    explanation: t.exposeString('explanation', { description: 'What is paused and why, in words.' }),
    by: t.field({
      description: 'Who requested it.',
      type: Actor,
      nullable: true,
      resolve: ({ byId }, _, { view }) => view.find('actor', byId),
    }),
    thread: t.field({
      description: 'The thread that it is on. Null if it is on the run, or on a thread that the caller may not see.',
      type: Thread,
      nullable: true,
      resolve: ({ threadId }, _, { view }) => view.find('thread', threadId),
    }),
    offer: t.field({
      description: 'The budget that the work gets if people approve.',
      type: Budget,
      nullable: true,
      resolve: ({ offer }) => offer,
    }),
    ask: t.field({
      description: 'The approval by which people let the work go on, or abort it. A requested pause has none.',
      type: Ask,
      nullable: true,
      resolve: ({ askId }, _, { view }) => view.find('ask', askId),
    }),
  }),
})

builder.prismaObjectFields(Thread, (t) => ({
  budget: t.field({
    description: 'Its own. Those of the threads above it and of its run hold too.',
    type: Budget,
    nullable: true,
    resolve: (thread) => budgetOf(thread)?.limits,
  }),
  budgetUsed: t.field({
    description: 'What counts against its budget. Null if it has none.',
    type: BudgetUse,
    nullable: true,
    resolve: (thread, _, { view }) => budgetUsed(view, thread),
  }),
  pause: t.field({
    description: 'Its own, or the nearest that it is under. Its status stays ACTIVE.',
    type: Pause,
    nullable: true,
    resolve: (thread, _, { view }) => pauseOver(view, thread),
  }),
  pausedItself: t.boolean({
    description: 'Whether the pause is its own, so that resuming this thread ends it.',
    resolve: ({ id, pausedById }) => id === pausedById,
  }),
  notBefore: t.expose('notBefore', {
    description: 'Until when its next attempt is put off, as for a rate limit.',
    type: 'DateTime',
    nullable: true,
  }),
  notBeforeReason: t.string({
    description: 'Why it is put off, which is the error of its last attempt.',
    nullable: true,
    resolve: async ({ id, notBefore }, _, { view }) => notBefore && (await attemptsOf(view, id)).at(-1)?.error,
  }),
}))

const AskPurpose = describedEnum<Model.AskPurpose>('AskPurpose', 'What the server itself asks people to decide.', {
  PAUSE: 'Whether paused work goes on or is aborted.',
  STAGE: 'Whether a stage that needs an approval starts.',
})

builder.prismaInterfaceFields(Ask, (t) => ({
  purpose: t.expose('purpose', {
    description:
      'Set if the server has asked, in the name of `from`. Such an ask does not expire and cannot be withdrawn.',
    type: AskPurpose,
    nullable: true,
  }),
  pause: t.field({
    description: 'The pause that waits for it to be decided.',
    type: Pause,
    nullable: true,
    resolve: (ask, _, { view }) => pauseAskedBy(view, ask),
  }),
  run: t.field({
    description: 'The run that it belongs to, if any.',
    type: Run,
    nullable: true,
    resolve: ({ runId }, _, { view }) => view.find('run', runId),
  }),
}))

builder.prismaObjectField(Stage, 'pause', (t) =>
  t.field({
    description: 'The pause that keeps it from starting, or stops its clock.',
    type: Pause,
    nullable: true,
    resolve: (stage, _, { view }) => pauseOver(view, stage),
  }),
)

builder.prismaObjectFields(Run, (t) => ({
  budget: t.field({
    description: 'The limits on all its threads together.',
    type: Budget,
    nullable: true,
    resolve: (run) => budgetOf(run)?.limits,
  }),
  budgetUsed: t.field({
    description: 'What counts against its budget. Null if it has none.',
    type: BudgetUse,
    nullable: true,
    resolve: (run, _, { view }) => budgetUsed(view, run),
  }),
  pause: t.field({ description: 'Set while the whole run is paused.', type: Pause, nullable: true, resolve: pauseOf }),
}))

function scope(
  t: InputBuilder,
): Record<'threadId' | 'run', PothosSchemaTypes.InputFieldRef<Types, string | null | undefined>> {
  return {
    threadId: t.id({ description: 'A thread, with all that is split from it. Give this or `run`.' }),
    run: t.string({ description: "A run's key." }),
  }
}

function payload(t: PothosSchemaTypes.ObjectFieldBuilder<Types, Model.Run>): FieldMap {
  return { run: t.field({ description: 'The run concerned.', type: Run, resolve: (run) => run }) }
}

mutation(
  'setBudget',
  'Replaces a budget. Work that it had paused goes on if it now has room. An agent may limit what it has started, and may raise only a budget that it set and is not under.',
  {
    input: (t) => ({
      ...scope(t),
      budget: t.field({
        description: 'All its limits. With none, it has no budget.',
        type: BudgetInput,
        required: true,
      }),
      basedOn: t.field({ description: BASED_ON, type: BudgetInput }),
    }),
    run: setBudget,
    payload,
  },
)

mutation('pause', 'Pauses work. For operators, and for whoever started it.', { input: scope, run: pause, payload })

mutation(
  'resume',
  'Ends a pause. An agent may end only its own. Work that has reached its budget goes on when that is raised.',
  { input: scope, run: resume, payload },
)

mutation('abortRun', "Cancels a run's stages and abandons its threads. For operators, and for whoever started it.", {
  input: (t) => ({
    run: t.string({ description: "The run's key.", required: true }),
    reason: t.string({ description: 'Why, which each thread keeps as its error.' }),
  }),
  run: abortRun,
  payload,
})
