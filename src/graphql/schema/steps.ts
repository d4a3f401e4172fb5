import { stepStateOf } from '../../core/work/attempts/step-state.js'
import { readStepGroups, readSteps, type StepGroup as Group } from '../../core/work/reports/read.js'
import { reportSteps, type StepInput as Reported } from '../../core/work/reports/steps.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum, mutation, Node } from './builder.js'
import { connectionOf, pageArgs } from './connection.js'
import { Actor, Thread } from './refs.js'
import { linesIn, textIn } from './texts.js'

const StepKind = describedEnum<Model.StepKind>('StepKind', 'What a step does.', {
  READ: 'It reads files or data.',
  EDIT: 'It changes files.',
  DELETE: 'It removes files or data.',
  MOVE: 'It moves or renames files.',
  SEARCH: 'It looks for something.',
  EXECUTE: 'It runs a command.',
  THINK: 'It reasons or plans.',
  FETCH: 'It gets something from elsewhere.',
  OTHER: 'Anything else.',
})

const StepStatus = describedEnum<Model.StepStatus>('StepStatus', 'Where a step stands.', {
  RUNNING: 'It has begun.',
  SUCCEEDED: 'It has worked.',
  FAILED: 'It has not worked.',
  CANCELLED: 'It was stopped, or its attempt ended first.',
})

export const Step = builder.prismaObject('Step', {
  description: "One tool call, or a program's log. It is no message, and enters no inbox or search.",
  interfaces: [Node],
  fields: (t) => ({
    key: t.exposeString('key', { description: "Its agent's name for it." }),
    agent: t.field({
      description: 'Who made it.',
      type: Actor,
      resolve: ({ agentId }, _, { view }) => view.require('actor', agentId),
    }),
    attempt: t.exposeInt('attempt', { description: 'The number of its attempt.' }),
    sequence: t.exposeInt('sequence', { description: '1, 2, 3 … in its thread. As text, this is also its cursor.' }),
    version: t.exposeInt('version', { description: 'The number of its last change, for `waitForSteps`.' }),
    afterMessage: t.exposeInt('afterMessage', { description: 'The sequence of the last message before it began.' }),
    title: t.exposeString('title', { description: 'What it does, in a line.' }),
    kind: t.expose('kind', { description: 'What sort of thing it does.', type: StepKind }),
    status: t.expose('status', { description: 'Whether it has ended, and how.', type: StepStatus }),
    log: t.exposeBoolean('isLog', { description: "Whether it is a program's log, which counts as no step." }),
    input: t.string({ description: 'Such as a command or a diff.', nullable: true, resolve: textIn('input') }),
    output: t.string({
      description: 'What came of it. Past 262,144 characters it keeps its start and its end, as the input does.',
      nullable: true,
      resolve: textIn('output'),
    }),
    outputLength: t.exposeFloat('outputLength', {
      description: 'How many UTF-16 code units its output had before any were cut.',
    }),
    files: t.stringList({ description: 'The paths that it touches.', resolve: linesIn('files') }),
    startedAt: t.expose('startedAt', { description: 'When it was first reported.', type: 'DateTime' }),
    endedAt: t.expose('endedAt', { description: 'Null while it runs.', type: 'DateTime', nullable: true }),
  }),
})

const StepConnection = connectionOf<Model.Step>('Step', Step)

const StepGroup = builder.objectRef<Group>('StepGroup').implement({
  description: 'The steps and logs that began in one attempt, with no message between them.',
  fields: (t) => ({
    afterMessage: t.exposeInt('afterMessage', { description: 'The sequence of the message before them.' }),
    attempt: t.exposeInt('attempt', { description: 'The number of their attempt.' }),
    firstSequence: t.exposeInt('firstSequence', {
      description: 'It has every sequence from this to that of `latest`.',
    }),
    latest: t.field({ description: 'The last to begin.', type: Step, resolve: ({ latest }) => latest }),
    logs: t.exposeInt('logs', { description: 'How many of them are logs.' }),
    running: t.exposeInt('running', { description: 'How many are running, without the logs.' }),
    failed: t.exposeInt('failed', { description: 'How many have failed.' }),
    version: t.exposeInt('version', { description: 'The number of the last change to any of them.' }),
  }),
})

builder.prismaObjectFields(Thread, (t) => ({
  steps: t.field({
    description: 'Its steps and logs, in the order in which they began.',
    type: StepConnection,
    args: { ...pageArgs, status: t.arg({ description: 'Only those with this status.', type: StepStatus }) },
    resolve: ({ id }, args, { call }) => readSteps(call, id, args),
  }),
  stepGroups: t.field({
    description: 'Its steps in outline, for showing them between its messages. Oldest first.',
    type: [StepGroup],
    args: {
      fromMessage: t.arg.int({ description: 'Only those after the message with this sequence, or a later one.' }),
      toMessage: t.arg.int({ description: 'Only those after the message with this sequence, or an earlier one.' }),
      last: t.arg.int({ description: 'How many from the end: 50 unless told, and 500 at most.' }),
    },
    resolve: (thread, args, { call }) => readStepGroups(call, thread, args),
  }),
  stepCount: t.int({
    description: 'How many entries `steps` has, which is the last sequence.',
    resolve: (thread) => stepStateOf(thread).count,
  }),
  stepVersion: t.int({
    description: 'The number of the last change to its steps. Pass it to `waitForSteps` to hear of the next.',
    resolve: (thread) => stepStateOf(thread).version,
  }),
}))

const StepInput = builder.inputRef<Reported>('StepInput').implement({
  description:
    'A new step. With a key that the attempt already has, it updates that step in the fields that are given.',
  fields: (t) => ({
    key: t.string({ description: 'Your name for it, such as the id of the tool call.', required: true }),
    title: t.string({ description: 'What it does, in a line. It is the key unless told.' }),
    kind: t.field({ description: 'OTHER unless told.', type: StepKind }),
    status: t.field({ description: 'RUNNING unless told. One that has ended does not run again.', type: StepStatus }),
    input: t.string({ description: 'Such as a command or a diff.' }),
    output: t.string({ description: 'What came of it.' }),
    outputAt: t.float({
      description:
        'Adds `output` to what is there, and does not replace it. Give the length of all that you sent before, in UTF-16 code units, so that a repeat adds nothing.',
    }),
    files: t.stringList({ description: 'The paths that it touches.' }),
    log: t.boolean({ description: "For a new one: it is a program's log, and counts towards no budget or loop." }),
  }),
})

mutation('reportSteps', 'Records what an agent is doing, which counts as activity. It is safe to repeat.', {
  input: (t) => ({
    threadId: t.id({ description: 'Where.', required: true }),
    attempt: t.int({
      description:
        "It is refused unless this is the thread's attempt. With the agent's own token, an attempt that has ended, and was not lost, still takes steps that set `log`.",
    }),
    steps: t.field({ description: 'Up to 500, in order.', type: [StepInput], required: true }),
  }),
  run: reportSteps,
  payload: (t) => ({
    thread: t.field({ description: 'With its new totals, and any pause.', type: Thread, resolve: (thread) => thread }),
  }),
})
