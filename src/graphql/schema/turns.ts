// The turn protocol. docs/turn-protocol.md describes how a worker uses it.
import { attemptToken } from '../../core/identity/identify.js'
import { saveCheckpoint } from '../../core/work/reports/checkpoint.js'
import { claimTurns } from '../../core/work/turns/claim.js'
import { finishTurns, type FinishedTurn, type FinishedTurnInput } from '../../core/work/turns/finish.js'
import { messageOfTurn, type Turn as GivenTurn, type TurnKind as Kind } from '../../core/work/turns/give.js'
import { sendHeartbeat, type Heartbeat } from '../../core/work/turns/heartbeat.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum, mutation, type InputBuilder, type Types } from './builder.js'
import { InboxItem } from './inbox.js'
import { Ask, Message, Thread } from './refs.js'
import { firstOf, jsonIn } from './texts.js'

const TurnKind = describedEnum<Kind>('TurnKind', 'What a turn is for, and so what its reply becomes.', {
  TASK: 'A task to do from its start. The reply is its result, and an error fails it.',
  REVISION:
    'Work that was sent back, with the objection as its message. Hand it in again with a COMPLETION. With reviewers, an output schema or a landing, the reply and error count as for a task.',
  LANDING:
    'A result that was handed in with `lands` is accepted. An error sends it back to its author, and any other end completes it.',
  MESSAGE: 'A chat message. The reply is the next one.',
  QUESTION: 'A question in a conversation. The reply is its answer.',
  CONSULTATION: 'A consultation. The reply is its answer, and without one it is left to people.',
})

const StopReason = describedEnum<Model.StopReason>('StopReason', 'Why a worker has to stop what it holds.', {
  CLOSED: 'The thread has closed.',
  ABORTED: 'Somebody sent ABORT in the conversation.',
  RESTARTED: 'The task was restarted.',
  REMOVED: 'The task was reassigned, or the agent was taken out of the thread.',
  RESOLVED: 'The consultation needs no answer any more.',
  RELEASED: 'The worker has handed it back.',
})

const Turn = builder.objectRef<GivenTurn>('Turn').implement({
  description: 'One message or consultation for a worker to deal with.',
  fields: (t) => ({
    id: t.id({ description: 'The same whenever this turn runs again.', resolve: ({ item }) => item.id }),
    attemptId: t.id({
      description: "The worker's hold on the thread, which may span several turns. Heartbeats name it.",
      resolve: ({ hold }) => hold.id,
    }),
    kind: t.expose('kind', { description: 'What it is for.', type: TurnKind }),
    token: t.string({
      description: 'For all that is done in the turn. It acts inside the thread, and ends with the attempt.',
      resolve: ({ hold }, _, { call }) => attemptToken(call.caller, hold),
    }),
    thread: t.field({
      description: 'Null for a consultation, or if the agent has just lost the thread.',
      type: Thread,
      nullable: true,
      resolve: ({ thread }, _, { view }) => view.find('thread', thread?.id),
    }),
    message: t.field({
      description: 'What to deal with. Null where `thread` is.',
      type: Message,
      nullable: true,
      resolve: (turn, _, { view }) => messageOfTurn(view, turn),
    }),
    ask: t.field({
      description: 'The question or consultation to answer.',
      type: Ask,
      nullable: true,
      resolve: ({ item }, _, { view }) => (item.reason === 'ASK' ? view.find('ask', item.subjectId) : null),
    }),
    checkpoint: t.field({
      description: 'What the agent last saved in this thread with `saveCheckpoint`.',
      type: 'JSON',
      nullable: true,
      resolve: jsonIn('checkpoint'),
    }),
    traceparent: t.string({
      description: "The W3C trace context under which the agent's own spans go. Null while the server sends no traces.",
      nullable: true,
      resolve: (turn, _, { call }) => call.tracer?.traceparentOf(call, turn),
    }),
    later: t.idList({
      description: "The ids of the thread's messages and questions that have yet to get turns of their own.",
      resolve: ({ later }) => later.map(({ subjectId }) => subjectId),
    }),
  }),
})

function worker(t: InputBuilder): PothosSchemaTypes.InputFieldRef<Types, string> {
  return t.string({ description: "The worker's name, which no other worker of the agent has had.", required: true })
}

const LEASE = { description: 'How long the worker may go without a heartbeat.' }

mutation(
  'claimTurns',
  'Leases whole threads to a worker, and gives the next turn of each. The first claim starts its lease.',
  {
    input: (t) => ({
      worker: worker(t),
      sequence: t.int({
        description: '1, and one more after each answer. A claim that repeats the number is given the same again.',
      }),
      first: t.int({
        description:
          'How many threads it has room for: 1 unless told. It may get more, in the places of its turns that wait, and gets fewer if they are large.',
      }),
      consultations: t.int({ description: 'How many consultations it has room for. Absent: they count as notices.' }),
      notices: t.boolean({
        description:
          'Whether it wants the inbox items that earn no turn. If not, all but asks and reviews are acknowledged.',
      }),
      plainText: t.boolean({ description: "In a worker's first claim: its agent's texts are a program's output." }),
      handsIn: t.boolean({
        description:
          'Whether it checks work before handing it in. Its tasks then complete only by its reply, or by a COMPLETION that says whether it `lands`.',
      }),
      waitSeconds: t.float({ description: 'How long to wait for something: not at all unless told, and 60 at most.' }),
    }),
    run: claimTurns,
    payload: (t) => ({
      turns: t.expose('turns', { description: 'Run all of them, and finish each.', type: [Turn] }),
      notices: t.expose('notices', {
        description:
          'Acknowledge those that have been dealt with. The rest go to the next worker when this one has gone.',
        type: [InboxItem],
      }),
      leaseSeconds: t.exposeFloat('leaseSeconds', LEASE),
    }),
  },
)

const TurnStop = builder.objectRef<Model.Attempt>('TurnStop').implement({
  description: 'Work to stop. Finish its turn once it has stopped, since no other worker gets the thread until then.',
  fields: (t) => ({
    attemptId: t.exposeID('id', { description: 'Which.' }),
    turnId: t.id({ description: 'Its latest turn.', resolve: ({ itemId }) => itemId! }),
    reason: t.field({ description: 'Why.', type: StopReason, resolve: ({ stop }) => stop! }),
  }),
})

const TurnGuidance = builder.objectRef<Heartbeat['guidance'][number]>('TurnGuidance').implement({
  description: 'Chat for a task that is running. Acknowledge it once the agent has been given it.',
  fields: (t) => ({
    attemptId: t.exposeID('attemptId', { description: 'For which.' }),
    message: t.field({
      description: 'What was said. Null if the agent has just lost the thread.',
      type: Message,
      nullable: true,
      resolve: ({ messageId }, _, { view }) => view.find('message', messageId),
    }),
  }),
})

mutation('sendHeartbeat', "Renews a worker's lease on all that it holds. A CONFLICT says that it has run out.", {
  input: (t) => ({
    worker: worker(t),
    after: t.string({ description: 'The last `version`. It waits only while the answer would be the same.' }),
    waitSeconds: t.float({
      description: 'How long to wait for news: not at all unless told, and a third of the lease at most.',
    }),
    leaving: t.boolean({ description: 'Hands back all that it holds, and ends its claims.' }),
  }),
  run: sendHeartbeat,
  payload: (t) => ({
    stops: t.expose('stops', { description: 'What to stop. All else goes on.', type: [TurnStop] }),
    paused: t.exposeIDList('paused', {
      description: 'The attempts to hold still for as long as they are listed. Their turns can still be finished.',
    }),
    guidance: t.field({
      description:
        'What is not yet acknowledged, with the oldest for each attempt first. A list of large messages ends early.',
      type: [TurnGuidance],
      resolve: ({ guidance }, _, context, info) => firstOf(guidance, context, info),
    }),
    version: t.exposeString('version', { description: 'Pass it as `after`.' }),
    leaseSeconds: t.exposeFloat('leaseSeconds', LEASE),
  }),
})

const TurnEnding = builder.inputRef<FinishedTurnInput>('TurnEnding').implement({
  description: 'How a turn ended. With neither reply nor error, nothing is said.',
  fields: (t) => ({
    attemptId: t.id({ description: "The turn's `attemptId`.", required: true }),
    turnId: t.id({ description: "The turn's `id`.", required: true }),
    reply: t.string({ description: 'What the handler returned. One that is refused counts as an error.' }),
    confidence: t.float({ description: 'For an answer: from 0 to 1.' }),
    sources: t.stringList({ description: 'For an answer: what it rests on.' }),
    error: t.string({
      description: 'What the handler threw. A task fails, and any other thread goes on with the error in it.',
    }),
    final: t.boolean({ description: 'With `error`: no retry follows, since it would fail too.' }),
    missed: t.boolean({ description: 'The agent was not given the chat message, and its sender is told so.' }),
    release: t.boolean({ description: 'The turn was not run to its end, and goes back into the queue.' }),
    retryAfterSeconds: t.float({
      description: 'With `release`, for a task: its next attempt waits this long, and `error` says why.',
    }),
    keep: t.boolean({
      description: "Keeps the thread's next turns for this worker. Finish the same turn again without it to let go.",
    }),
  }),
})

const FinishedTurnRef = builder.objectRef<FinishedTurn>('FinishedTurn').implement({
  description: 'What became of a turn.',
  fields: (t) => ({
    attemptId: t.exposeID('attemptId', { description: 'Which.' }),
    kept: t.exposeBoolean('kept', { description: 'Whether the worker still holds the thread.' }),
    stop: t.expose('stop', { description: 'Why not, if the thread has moved on.', type: StopReason, nullable: true }),
    refusal: t.exposeString('refusal', { description: 'Why the reply or error was not stored.', nullable: true }),
  }),
})

mutation(
  'finishTurns',
  'Ends turns, each by itself. It is safe to repeat, and a turn that has been stopped stores nothing.',
  {
    input: (t) => ({
      worker: worker(t),
      turns: t.field({ description: 'Up to 500.', type: [TurnEnding], required: true }),
    }),
    run: finishTurns,
    payload: (t) => ({
      turns: t.field({ description: 'In the same order.', type: [FinishedTurnRef], resolve: (turns) => turns }),
    }),
  },
)

mutation(
  'saveCheckpoint',
  "Keeps a small value, such as the id of a session, for the agent's later turns and attempts in a thread. A restart drops it.",
  {
    input: (t) => ({
      threadId: t.id({ description: 'Where.', required: true }),
      attempt: t.int({ description: "It is refused unless this is the thread's attempt." }),
      checkpoint: t.field({ description: 'Up to 64 KiB. It replaces the one before.', type: 'JSON' }),
    }),
    run: saveCheckpoint,
    payload: (t) => ({ thread: t.field({ description: 'The thread.', type: Thread, resolve: (thread) => thread }) }),
  },
)
