import type { FieldMap } from '@pothos/core'
import { eventOfItem } from '../../core/events/read.js'
import { visibleWebhooks } from '../../core/identity/visibility.js'
import { listOf } from '../../core/input/text.js'
import {
  createWebhook,
  deleteWebhook,
  retryWebhook,
  rotateWebhookSecret,
  skipWebhookEvent,
  updateWebhook,
} from '../../features/webhooks/manage.js'
import { countPending, lagSeconds, MAX_COUNTED } from '../../features/webhooks/pending.js'
import { addressOf, secretOf } from '../../features/webhooks/secrets.js'
import { testWebhook } from '../../features/webhooks/trial.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum, idempotencyKey, mutation, Node, type InputBuilder, type Types } from './builder.js'
import { connectionOf, pageArgs, pageOf } from './connection.js'
import { Event, EventKind } from './events.js'
import { Actor } from './refs.js'

const WebhookFormat = describedEnum<Model.WebhookFormat>('WebhookFormat', "The body of a webhook's requests.", {
  JSON: 'For a program: `type`, `timestamp` and `data`.',
  SLACK: "For a person: a message for Slack's incoming webhooks, or a service that takes the same.",
})

const WebhookStatus = describedEnum<Model.WebhookStatus>('WebhookStatus', 'Whether a webhook sends.', {
  ACTIVE: 'It sends, and tries again after a failure.',
  PAUSED: 'An admin stopped it. It keeps its place, and goes on from there when resumed.',
  DISABLED: 'Its receiver answered 410, or failed for three days. It keeps its place, and can be resumed.',
  ENDED: 'The actor whose inbox it was on has retired. This is final.',
})

const time = { type: 'DateTime', nullable: true } as const

const Webhook = builder.prismaObject('Webhook', {
  description: 'An address that is sent some kinds of event, or the items of one inbox. Only admins see it.',
  interfaces: [Node],
  fields: (t) => ({
    label: t.exposeString('label', { description: 'What it is for.', nullable: true }),
    url: t.string({
      description:
        'Where it sends. Its path may be a secret. If the server lacks its key, this is `encrypted://HOST/`.',
      resolve: (webhook, _, { call }) => addressOf(call.webhooks.keys, webhook),
    }),
    format: t.expose('format', { description: 'What it sends.', type: WebhookFormat }),
    kinds: t.field({
      description: 'The kinds of event that it sends. Null if it is on an inbox.',
      type: [EventKind],
      nullable: true,
      resolve: ({ kinds }) => (kinds === null ? null : listOf<Model.EventKind>(kinds)),
    }),
    inbox: t.field({
      description: 'Whose inbox items it sends. Null if it is on kinds of event.',
      type: Actor,
      nullable: true,
      resolve: ({ actorId }, _, { view }) => view.find('actor', actorId),
    }),
    status: t.expose('status', { description: 'Whether it sends.', type: WebhookStatus }),
    pendingCount: t.int({
      description: `How many events are still to be sent, counted up to ${MAX_COUNTED}.`,
      resolve: (webhook, _, { view }) => countPending(view, webhook),
    }),
    lagSeconds: t.float({
      description: 'The age of the oldest event that is still to be sent, or 0.',
      resolve: (webhook, _, { view }) => lagSeconds(view, webhook),
    }),
    failureCount: t.exposeInt('failureCount', { description: 'How many attempts in a row have failed.' }),
    failingSince: t.expose('failingSince', { description: 'When the first of those failed.', ...time }),
    nextAttemptAt: t.field({
      description: 'After a failure: when it tries again.',
      ...time,
      resolve: ({ status, nextAttemptAt }) => (status === 'ACTIVE' ? nextAttemptAt : null),
    }),
    lastError: t.exposeString('lastError', {
      description: "Why an attempt last failed, with the start of the receiver's reply. It stays after a success.",
      nullable: true,
    }),
    lastErrorAt: t.expose('lastErrorAt', { description: 'When that was.', ...time }),
    lastDeliveredAt: t.expose('lastDeliveredAt', { description: 'When the receiver last took an event.', ...time }),
    skippedCount: t.exposeInt('skippedCount', {
      description: 'How many events were skipped: by an admin, or because the receiver kept refusing them.',
    }),
    lastSkippedEvent: t.field({
      description: 'The latest of those. `retryWebhook` can go back to it.',
      type: Event,
      nullable: true,
      resolve: ({ lastSkippedPosition: position }, _, { view }) =>
        position === null ? null : eventOfItem(view, { position }),
    }),
    previousSecretEndsAt: t.expose('previousSecretEndsAt', {
      description: 'After a rotation: until when requests are signed with the secret before as well.',
      ...time,
    }),
    createdAt: t.expose('createdAt', { description: 'When it was created.', type: 'DateTime' }),
  }),
})

const WebhookConnection = connectionOf<Model.Webhook>('Webhook', Webhook)

builder.queryFields((t) => ({
  webhooks: t.field({
    description: "The workspace's webhooks, oldest first. For anybody but an admin there are none.",
    type: WebhookConnection,
    args: pageArgs,
    resolve: (_root, args, ctx, info) =>
      pageOf('Webhook', [args, ctx, info], visibleWebhooks(ctx.call.caller), (query) =>
        ctx.call.reader.webhook.findMany(query),
      ),
  }),
  webhook: t.field({
    description: 'One webhook, or null if the caller may not see it.',
    type: Webhook,
    nullable: true,
    args: { id: t.arg.id({ description: 'Which webhook.', required: true }) },
    resolve: (_root, { id }, { view }) => view.find('webhook', id),
  }),
}))

type PayloadBuilder = PothosSchemaTypes.ObjectFieldBuilder<Types, Model.Webhook>

function webhookId(t: InputBuilder): PothosSchemaTypes.InputFieldRef<Types, string> {
  return t.id({ description: 'Which webhook.', required: true })
}

function withWebhook(t: PayloadBuilder): FieldMap {
  return { webhook: t.field({ description: 'The webhook as it now is.', type: Webhook, resolve: (row) => row }) }
}

function withSecret(t: PayloadBuilder): FieldMap {
  return {
    ...withWebhook(t),
    secret: t.string({
      description: 'What the receiver checks signatures with. It is shown only now.',
      resolve: (webhook, _, { call }) => secretOf(call.webhooks.keys, webhook),
    }),
  }
}

mutation('createWebhook', "Sends kinds of event, or an actor's inbox items, to an address from now on. For admins.", {
  input: (t) => ({
    url: t.string({ description: 'A public http or https address, or one that the server allows.', required: true }),
    kinds: t.field({ description: 'The kinds of event to send. Give this or `inbox`.', type: [EventKind] }),
    inbox: t.string({ description: 'The name of the agent or person whose inbox items to send.' }),
    format: t.field({ description: 'What to send: JSON unless told.', type: WebhookFormat }),
    label: t.string({ description: 'What it is for.' }),
    idempotencyKey: idempotencyKey(t),
  }),
  run: createWebhook,
  payload: withSecret,
})

mutation('updateWebhook', 'Changes, pauses or resumes a webhook. It keeps its place in the log. For admins.', {
  input: (t) => ({
    webhookId: webhookId(t),
    url: t.string({ description: 'A new address, which is tried at once.' }),
    kinds: t.field({ description: 'Replaces its kinds of event.', type: [EventKind] }),
    format: t.field({ description: 'What to send.', type: WebhookFormat }),
    label: t.string({ description: 'What it is for. Null removes the label.' }),
    paused: t.boolean({ description: 'True pauses it. False resumes it, also when it is DISABLED.' }),
  }),
  run: updateWebhook,
  payload: withWebhook,
})

mutation('rotateWebhookSecret', 'Makes a new signing secret. For a time, both sign each request. For admins.', {
  input: (t) => ({
    webhookId: webhookId(t),
    overlapSeconds: t.float({ description: 'How long the old secret goes on signing: a day unless told.' }),
    idempotencyKey: idempotencyKey(t),
  }),
  run: rotateWebhookSecret,
  payload: withSecret,
})

mutation('retryWebhook', 'Has a webhook try again now, instead of waiting after a failure. For admins.', {
  input: (t) => ({
    webhookId: webhookId(t),
    fromEventId: t.id({ description: 'Go back to this event, and send everything from it on again.' }),
  }),
  run: retryWebhook,
  payload: withWebhook,
})

mutation('skipWebhookEvent', 'Gives up on the event that is failing, so that those behind it are sent. For admins.', {
  input: (t) => ({ webhookId: webhookId(t) }),
  run: skipWebhookEvent,
  payload: withWebhook,
})

mutation('testWebhook', 'Sends one signed test now, and waits for the reply. It changes nothing. For admins.', {
  input: (t) => ({ webhookId: webhookId(t) }),
  run: testWebhook,
  payload: (t) => ({
    delivered: t.boolean({ description: 'Whether the receiver took it.', resolve: ({ error }) => error === null }),
    error: t.exposeString('error', { description: 'Why not.', nullable: true }),
  }),
})

mutation('deleteWebhook', 'Removes a webhook, with whatever it had still to send. For admins.', {
  input: (t) => ({ webhookId: webhookId(t) }),
  run: deleteWebhook,
  payload: (t) => ({ deletedId: t.id({ description: 'The id that it had.', resolve: (id) => id }) }),
})
