import type { FieldMap } from '@pothos/core'
import { eventOfItem } from '../../core/events/read.js'
import { priorityOf } from '../../core/operations/priority.js'
import { acknowledge, acknowledgeAbout } from '../../core/work/inbox/acknowledge.js'
import { claimInbox, renewClaim, type Claim } from '../../core/work/inbox/claims.js'
import { countInbox, followInbox, readInbox } from '../../core/work/inbox/read.js'
import { hasFailedTask } from '../../core/work/tasks/policy.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum, mutation, Node, type Types } from './builder.js'
import { connectionOf, pageArgs } from './connection.js'
import { afterCursor, Event, eventType } from './events.js'
import { Actor, Priority, Thread } from './refs.js'
import { firstOf } from './texts.js'

const InboxReason = describedEnum<Model.InboxReason>(
  'InboxReason',
  'Why an item is in an inbox. A watcher gets the same reason as the addressee.',
  {
    DELEGATION: 'Work to do: new, reassigned or restarted.',
    ASK: 'A question or consultation to answer.',
    ESCALATION: 'An ask that has gone to people.',
    ANSWER: 'An ask was answered.',
    UNANSWERED: 'An ask expired or was cancelled.',
    CHAT: 'Something was said.',
    REVIEW: 'A child has completed, and left the closing to its parent.',
    INVITATION: 'You were added to a thread.',
    REMOVAL: 'You were taken out of a thread. Stop working on it.',
    STALL: 'A child has gone quiet.',
    CLOSING: 'A thread ended.',
    STAGE: 'A stage finished.',
    UNDELIVERABLE: "An agent's workers keep failing on an item.",
    MISSED: "A message of yours was never given to the task's child.",
    LANDING: 'Its work is accepted, and its worker has to land it.',
    STORAGE: 'The workspace is nearly full or full, or retention has failed.',
  },
)

export const InboxItem = builder.prismaObject('InboxItem', {
  description:
    'Something that needs an actor. It stays until it is acknowledged, or settled by an answer or a closing.',
  interfaces: [Node],
  fields: (t) => ({
    priority: t.field({
      description: 'How soon it needs attention.',
      type: Priority,
      resolve: (item) => priorityOf(item.rank),
    }),
    reason: t.expose('reason', { description: 'Why it is here.', type: InboxReason }),
    event: t.field({
      description: 'What happened.',
      type: Event,
      resolve: (item, _, { view }) => eventOfItem(view, item),
    }),
    recipient: t.field({
      description: 'Whose inbox it is in.',
      type: Actor,
      resolve: (item, _, { view }) => view.require('actor', item.actorId),
    }),
    lapsedClaims: t.exposeInt('lapses', { description: 'How many workers claimed it and did not finish.' }),
    taskFailed: t.boolean({
      description: 'Whether its task has failed because too many attempts at it were lost.',
      resolve: (item, _, { view }) => hasFailedTask(view, item),
    }),
    thread: t.field({
      description: 'The thread that it is about, if any, unless that is deleted or hidden.',
      type: Thread,
      nullable: true,
      resolve: (item, _, { view }) => view.find('thread', item.threadId),
    }),
    acknowledgedAt: t.expose('acknowledgedAt', {
      description: 'When it left the inbox.',
      type: 'DateTime',
      nullable: true,
    }),
  }),
})

eventType('InboxEvent', 'An inbox item that its workers could not deal with. It can no longer be claimed.', (t) => ({
  item: t.field({
    description: 'Which item.',
    type: InboxItem,
    nullable: true,
    resolve: (event, _, { view }) => view.find('item', event.subjectId),
  }),
}))

const InboxItemConnection = connectionOf<Model.InboxItem>('InboxItem', InboxItem)

builder.queryField('inbox', (t) =>
  t.field({
    description: 'Unacknowledged items, most urgent first, then oldest. Reading consumes nothing.',
    type: InboxItemConnection,
    args: {
      ...pageArgs,
      reasons: t.arg({ description: 'Only those with one of these reasons.', type: [InboxReason] }),
      byArrival: t.arg.boolean({ description: 'Oldest first, however urgent. Use `last` for the newest.' }),
    },
    resolve: (_root, args, { call }) => readInbox(call, args),
  }),
)

builder.queryField('inboxCount', (t) =>
  t.int({
    description: 'How many items `inbox` would list.',
    args: { reasons: t.arg({ description: 'Only those with one of these reasons.', type: [InboxReason] }) },
    resolve: (_root, args, { call }) => countInbox(call, args),
  }),
)

builder.subscriptionField('inbox', (t) =>
  t.field({
    description:
      "The unacknowledged backlog, oldest first, then each new item. To resume, pass the cursor of the last item's event.",
    type: InboxItem,
    args: afterCursor,
    subscribe: (_root, args, { call }) => followInbox(call, args),
    resolve: (item: Model.InboxItem) => item,
  }),
)

function claimPayload(t: PothosSchemaTypes.ObjectFieldBuilder<Types, Claim>): FieldMap {
  return {
    claim: t.exposeID('claim', { description: 'Null when there was nothing to claim.', nullable: true }),
    items: t.field({
      description:
        'What this worker now holds, most urgent first. If a renewal has added much text it ends early, and the next gives more.',
      type: [InboxItem],
      resolve: ({ items }, _, context, info) =>
        info.parentType.name === 'RenewClaimPayload' ? firstOf(items, context, info) : items,
    }),
    leaseEndsAt: t.expose('leaseEndsAt', {
      description: 'Acknowledge or renew before this.',
      type: 'DateTime',
      nullable: true,
    }),
  }
}

mutation(
  'claimInbox',
  'Leases items to one of several readers that share an agent, which never get the same thread at once. After five lapsed claims an item goes to people.',
  {
    input: (t) => ({
      first: t.int({ description: 'How many items at most: 1 unless told. It gives fewer if they are large.' }),
      leaseSeconds: t.float({ description: 'How long to hold them: 60 unless told.' }),
      waitSeconds: t.float({ description: 'How long to wait for an item: not at all unless told, and 60 at most.' }),
    }),
    run: claimInbox,
    payload: claimPayload,
  },
)

mutation(
  'renewClaim',
  'Starts a new lease on the items that a claim still holds, and adds what was said since in their threads.',
  {
    input: (t) => ({
      claim: t.id({ description: 'From `claimInbox`.', required: true }),
      leaseSeconds: t.float({ description: 'How long to hold them from now: 60 unless told.' }),
    }),
    run: renewClaim,
    payload: claimPayload,
  },
)

mutation('acknowledge', "Takes items out of the caller's inbox.", {
  input: (t) => ({
    ids: t.idList({ description: 'Which items.', required: true }),
    claim: t.id({ description: 'Refuse if this claim has lapsed and another worker holds the items.' }),
  }),
  run: acknowledge,
  payload: (t) => ({
    count: t.int({ description: 'How many of them were not acknowledged already.', resolve: (count) => count }),
  }),
})

mutation(
  'acknowledgeAbout',
  "Takes the items about some things out of the caller's inbox, as after waiting for them.",
  {
    input: (t) => ({
      ids: t.idList({
        description:
          'Messages, asks, stages or threads. A thread stands for its closing and changes, not for its messages.',
        required: true,
      }),
    }),
    run: acknowledgeAbout,
    payload: (t) => ({
      count: t.int({ description: 'How many items that acknowledged.', resolve: (count) => count }),
    }),
  },
)
