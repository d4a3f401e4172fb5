import type { FieldMap } from '@pothos/core'
import { cursorOf, eventIdOf, readHead } from '../../core/events/cursor.js'
import { followEvents, followThread } from '../../core/events/follow.js'
import { readEvents, type EventPage as Page } from '../../core/events/read.js'
import { readRecentEvents } from '../../core/events/recent.js'
import type { ThreadChange as Change } from '../../core/work/tasks/steer.js'
import { attemptOfEvent } from '../../core/work/attempts/attempt.js'
import type * as Model from '../../store/models.js'
import { Attempt } from './attempts.js'
import { fromStart, type Shortenable } from '../answer/fit.js'
import { builder, describedEnum, Node, type Types } from './builder.js'
import { Actor, Agent, Ask, Message, Stage, Thread } from './refs.js'

/** Each kind's type, and what it means. */
const KINDS: Record<Model.EventKind, [type: string, description: string]> = {
  AGENT_REGISTERED: ['AgentEvent', 'An agent joined, or returned to service.'],
  AGENT_UPDATED: ['AgentEvent', "An agent's description or rights changed."],
  AGENT_RETIRED: ['AgentEvent', 'An agent was retired.'],
  CAPABILITIES_CHANGED: ['AgentEvent', "An agent's capabilities changed."],
  PERSON_UPDATED: ['WorkspaceEvent', 'A person was added, changed or removed. Only people see this.'],
  WORKSPACE_UPDATED: ['WorkspaceEvent', "The workspace's settings changed. Only people see this."],
  THREAD_CREATED: ['ThreadEvent', 'A thread opened. Its first message follows.'],
  THREAD_UPDATED: ['ThreadEvent', 'A thread changed in another way than by a message, as its `change` says.'],
  THREAD_STALLED: ['ThreadEvent', "A thread's child has gone quiet."],
  THREAD_CLOSED: ['ThreadEvent', 'A thread ended.'],
  THREAD_DELETED: ['ThreadEvent', "A thread's text was erased."],
  ATTEMPT_STARTED: ['ThreadEvent', 'A worker began an attempt at a task.'],
  ATTEMPT_ENDED: ['ThreadEvent', 'An attempt was lost, was handed back or failed, and another follows.'],
  GUIDANCE_MISSED: ['ThreadEvent', "A message for a task's child was never given to it."],
  MESSAGE_SENT: ['MessageEvent', 'A message was stored, the delegation included.'],
  CONSULTATION_OPENED: ['AskEvent', 'Somebody was consulted.'],
  ASK_ESCALATED: ['AskEvent', 'An ask went to people.'],
  ASK_RESOLVED: ['AskEvent', 'An ask was answered, expired or was cancelled.'],
  STAGE_STARTED: ['StageEvent', "A stage's tasks were delegated."],
  STAGE_FINISHED: ['StageEvent', 'A stage succeeded, failed or was cancelled.'],
  ACCESS_DENIED: ['DenialEvent', 'Somebody tried what they have no right to. Only people see this.'],
  ITEM_UNDELIVERABLE: ['InboxEvent', 'Too many workers were lost on an inbox item. Only people see this.'],
  QUOTA_NEARED: ['StorageEvent', 'The workspace has used 80% of its quota. Only people see this.'],
  QUOTA_REACHED: ['StorageEvent', 'The workspace is full, and refuses new work. Only people see this.'],
  RETENTION_FAILED: ['StorageEvent', 'Retention stopped, as when it cannot write an archive. Only people see this.'],
}

export function typeOfEvent(event: Model.Event): string {
  return KINDS[event.kind][0]
}

export const EventKind = describedEnum(
  'EventKind',
  'What happened. More kinds may be added.',
  Object.fromEntries(Object.entries(KINDS).map(([kind, [, about]]) => [kind, about])) as Record<
    Model.EventKind,
    string
  >,
)

const ThreadChange = describedEnum<Change>('ThreadChange', 'How a thread was updated.', {
  EXTENDED: 'It got more time or questions.',
  REASSIGNED: 'It went to another child.',
  RESTARTED: 'It was delivered to the same child again.',
  PARTICIPANT_ADDED: 'Somebody joined.',
  PARTICIPANT_REMOVED: 'Somebody left.',
  PAUSED: 'It has come under a pause.',
  RESUMED: 'It is under no pause any more.',
  BUDGET_SET: 'Its budget was changed.',
  REVIEW_ASKED: 'Its result waits for the verdict of its parent, a person or any operator.',
  LANDING_ASKED: 'Its result is accepted, and waits to be landed.',
})

export const Event = builder.interfaceRef<Model.Event>('Event').implement({
  description:
    "An entry in the workspace's log. What happened is fixed. What it points to is as it is now, and null once deleted or hidden.",
  interfaces: [Node],
  resolveType: typeOfEvent,
  fields: (t) => ({
    id: t.id({ description: 'The same on every delivery, so a client can drop repeats by it.', resolve: eventIdOf }),
    cursor: t.field({ description: 'Pass it as `after` to go on from this event.', type: 'Cursor', resolve: cursorOf }),
    kind: t.expose('kind', { description: 'What happened.', type: EventKind }),
    at: t.expose('at', { description: 'When.', type: 'DateTime' }),
    actor: t.field({
      description: 'Who did it. Null for the watchdog, and for what a stage does by itself.',
      type: Actor,
      nullable: true,
      resolve: (event, _, { view }) => view.find('actor', event.actorId),
    }),
  }),
})

export function eventType(
  name: string,
  description: string,
  fields: (t: PothosSchemaTypes.ObjectFieldBuilder<Types, Model.Event>) => FieldMap,
): void {
  builder.objectRef<Model.Event>(name).implement({ description, interfaces: [Node, Event], fields })
}

eventType('AgentEvent', 'A change in the registry.', (t) => ({
  agent: t.field({
    description: 'Which agent.',
    type: Agent,
    nullable: true,
    resolve: (event, _, { view }) => view.find('actor', event.subjectId),
  }),
}))

eventType('WorkspaceEvent', "A change to the workspace's people or settings.", (t) => ({
  summary: t.string({ description: 'What changed, in a sentence.', resolve: (event) => event.detail ?? '' }),
}))

eventType('ThreadEvent', 'A change to a thread.', (t) => ({
  thread: t.field({
    description: 'Which thread.',
    type: Thread,
    nullable: true,
    resolve: (event, _, { view }) => view.find('thread', event.threadId),
  }),
  threadId: t.id({
    description: 'Its id, which stays after the thread is deleted or hidden.',
    resolve: (event) => event.threadId ?? '',
  }),
  change: t.field({
    description: 'For THREAD_UPDATED: how.',
    type: ThreadChange,
    nullable: true,
    resolve: (event) => (event.kind === 'THREAD_UPDATED' ? (event.detail as Change) : null),
  }),
  attempt: t.field({
    description: 'For ATTEMPT_STARTED and ATTEMPT_ENDED: which attempt.',
    type: Attempt,
    nullable: true,
    resolve: (event, _, { view }) => attemptOfEvent(view, event),
  }),
  missed: t.field({
    description: 'For GUIDANCE_MISSED: the message.',
    type: Message,
    nullable: true,
    resolve: (event, _, { view }) => (event.kind === 'GUIDANCE_MISSED' ? view.find('message', event.subjectId) : null),
  }),
}))

eventType('MessageEvent', 'A message.', (t) => ({
  message: t.field({
    description: 'What was said.',
    type: Message,
    nullable: true,
    resolve: (event, _, { view }) => view.find('message', event.subjectId),
  }),
}))

eventType('AskEvent', 'A change to an ask.', (t) => ({
  ask: t.field({
    description: 'Which ask.',
    type: Ask,
    nullable: true,
    resolve: (event, _, { view }) => view.find('ask', event.subjectId),
  }),
}))

eventType('StageEvent', 'A change to a stage.', (t) => ({
  stage: t.field({
    description: 'Which stage.',
    type: Stage,
    nullable: true,
    resolve: (event, _, { view }) => view.find('stage', event.subjectId),
  }),
}))

eventType('DenialEvent', 'A refusal of access. Repeats within a minute are recorded once.', (t) => ({
  reason: t.string({ description: 'What the actor was told.', resolve: (event) => event.detail ?? '' }),
}))

eventType('StorageEvent', "Something about the workspace's storage that needs a person.", (t) => ({
  reason: t.string({ description: 'What is the matter, and what to do.', resolve: (event) => event.detail ?? '' }),
}))

const EventPage = builder.objectRef<Page & Shortenable>('EventPage').implement({
  description: 'A stretch of the log.',
  fields: (t) => ({
    nodes: t.field({
      description: 'The events, in order.',
      type: [Event],
      resolve: (page, _, { answer }, info) => (answer.list(info, page), page.nodes),
    }),
    cursor: t.field({
      description: 'Where to go on from, even when no event matched.',
      type: 'Cursor',
      resolve: (page, _, { answer }, info) => answer.derive(info, () => page.cursor),
    }),
    hasMore: t.boolean({
      description: 'Whether more events match already. A page of large events ends early.',
      resolve: (page, _, { answer }, info) => answer.derive(info, () => page.hasMore),
    }),
  }),
})

const EventFilter = builder.inputType('EventFilter', {
  description: 'Which events. Every field given must match.',
  fields: (t) => ({
    kinds: t.field({ description: 'Any of these.', type: [EventKind] }),
    run: t.string({ description: "A run's key. The run need not exist yet." }),
    threadId: t.id({ description: 'One thread.' }),
  }),
})

export const afterCursor = builder.args((t) => ({
  after: t.field({ description: 'The last cursor that you have dealt with.', type: 'Cursor' }),
}))
const filtered = builder.args((t) => ({ filter: t.field({ description: 'Which events.', type: EventFilter }) }))

builder.queryFields((t) => ({
  cursor: t.field({
    description:
      "The log's end as this request began: subscribe after it to miss nothing that the request did not show.",
    type: 'Cursor',
    resolve: async (_root, _, { call, head }) => cursorOf(head ?? (await readHead(call))),
  }),
  events: t.field({
    description: 'The visible log after the cursor, or from the start of what retention has left.',
    type: EventPage,
    args: {
      ...filtered,
      first: t.arg.int({ description: 'How many: 50 unless told, and 500 at most.' }),
      ...afterCursor,
    },
    async resolve(_root, args, { call }) {
      const read = await readEvents(call, args)
      const page = {
        ...read,
        ...fromStart(read.nodes.length, (kept) => {
          page.cursor = cursorOf(read.nodes[kept - 1]!)
          page.hasMore = true
        }),
      }
      return page
    },
  }),
  recentEvents: t.field({
    description: 'The latest visible events, newest first. To read the log without gaps, use `events`.',
    type: [Event],
    args: {
      ...filtered,
      first: t.arg.int({ description: 'How many: 50 unless told, and 500 at most.' }),
      withinSeconds: t.arg.float({ description: 'How far back to look: a day unless told.' }),
    },
    resolve: (_root, args, { call }) => readRecentEvents(call, args),
  }),
  now: t.field({
    description: "The server's time, which its deadlines go by.",
    type: 'DateTime',
    resolve: (_root, _, { call }) => new Date(call.clock.now()),
  }),
}))

builder.subscriptionFields((t) => ({
  events: t.field({
    description: 'Everything that the caller may see, after the cursor or from now, with no gap and no repeat.',
    type: Event,
    args: { ...filtered, ...afterCursor },
    subscribe: (_root, args, { call }) => followEvents(call, args),
    resolve: (event: Model.Event) => event,
  }),
  threadEvents: t.field({
    description: 'One thread, after the cursor or from its start. Ends after THREAD_CLOSED.',
    type: Event,
    args: { threadId: t.arg.id({ description: 'Which thread.', required: true }), ...afterCursor },
    subscribe: (_root, args, { call }) => followThread(call, args),
    resolve: (event: Model.Event) => event,
  }),
}))
