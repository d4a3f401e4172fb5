// What an admin does with webhooks.
import { addSeconds } from '../../base/clock.js'
import { invalid, notFound, Refusal } from '../../base/errors.js'
import { newId } from '../../base/ids.js'
import { findEvent } from '../../core/events/read.js'
import { findActive } from '../../core/identity/directory.js'
import { requireAdmin } from '../../core/identity/roles.js'
import { View } from '../../core/identity/view.js'
import { checkDelay, checkFilledList, checkName, type Maybe } from '../../core/input/checks.js'
import type { Call, Needs } from '../../core/operations/call.js'
import { Once, type Keyed } from '../../core/operations/idempotency.js'
import { operation, type Operation, type Write } from '../../core/operations/operation.js'
import type { Actor, EventKind, Webhook, WebhookFormat } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import type { Webhooks } from './dispatcher.js'
import { callOf, readPending } from './pending.js'
import { NOT_FAILING, skip } from './progress.js'
import { encrypt, newSigningSecret } from './secrets.js'

const MAX_URL_LENGTH = 2048
const ROTATION_SECONDS = 86_400

interface Described {
  label?: Maybe<string>
  format?: Maybe<WebhookFormat>
  kinds?: Maybe<readonly EventKind[]>
}

/** An operation after which every node looks at the webhooks again. */
function change<Input, Result>(
  name: string,
  prepare: (input: Input, call: Call & Webhooks) => Write<Result> | Promise<Write<Result>>,
): Operation<Input, Result, Webhooks & Needs<'bus'>> {
  const run = operation(name, prepare)
  return async (call, input) => {
    const result = await run(call, input)
    call.bus.publish({ kind: 'webhooks' })
    return result
  }
}

export async function lookUpWebhook(tx: Tx, me: Actor, id: string): Promise<Webhook> {
  if (me.role !== 'ADMIN') throw new Refusal('NOT_FOUND', 'Only an admin sees webhooks. Ask one to do this.')
  const webhook = await tx.webhooks.get(id)
  if (!webhook) throw notFound('webhook', id)
  return webhook
}

/** Raising the revision has the sending node drop its attempt and start again from the row. */
function revise(tx: Tx, webhook: Webhook, patch: Partial<Webhook> = {}): Webhook {
  if (webhook.status === 'ENDED')
    throw new Refusal('CONFLICT', 'This webhook ended when its actor retired. Delete it, and create another.')
  tx.webhooks.update(webhook, { ...patch, revision: webhook.revision + 1 })
  return webhook
}

/** Gives the address as it is stored. It is never quoted back, since it may hold a secret. */
function checkUrl({ webhooks }: Webhooks, text: string): string {
  if (text.length > MAX_URL_LENGTH) throw invalid(`url is longer than ${MAX_URL_LENGTH} characters. Shorten it.`)
  if (!/^\s*https?:\/\/\S+\s*$/i.test(text) || !URL.canParse(text))
    throw invalid(
      'url must be an http:// or https:// address with no spaces, such as https://example.com/hooks/parley.',
    )
  const url = new URL(text)
  const whyRefused = webhooks.transport.whyRefused(url)
  if (whyRefused) throw invalid(whyRefused)
  return encrypt(webhooks.keys, url.href)
}

function checkKinds({ limits }: Call, kinds: Described['kinds']): string | undefined {
  return kinds ? JSON.stringify([...new Set(checkFilledList(limits, 'kinds', kinds))]) : undefined
}

export const createWebhook = change<{ url: string; inbox?: Maybe<string> } & Described & Keyed, Webhook>(
  'createWebhook',
  (input, call) => {
    // Before the address is checked, since the answer tells which networks the server allows.
    requireAdmin(call.caller, 'create webhooks')
    const url = checkUrl(call, input.url)
    const kinds = checkKinds(call, input.kinds) ?? null
    if ((kinds === null) === (input.inbox == null)) throw invalid('Give either kinds or inbox, to say what is sent.')
    const label = input.label == null ? null : checkName('label', input.label)
    const once = new Once(call, 'createWebhook', input)
    return {
      async run(tx, me) {
        requireAdmin(me, 'create webhooks')
        return once.one(tx, tx.webhooks, async () => {
          const { maxWebhooks } = call.limits
          if ((await tx.webhooksIn.get(tx.workspaceId)).length >= maxWebhooks)
            throw new Refusal('TOO_LARGE', `A workspace may have ${maxWebhooks} webhooks. Delete one first.`)
          return tx.webhooks.insert({
            id: newId('whk'),
            workspaceId: tx.workspaceId,
            label,
            url,
            format: input.format ?? 'JSON',
            kinds,
            actorId: input.inbox == null ? null : (await findActive(tx, input.inbox)).id,
            status: 'ACTIVE',
            secret: newSigningSecret(call.webhooks.keys),
            previousSecret: null,
            previousSecretEndsAt: null,
            revision: 0,
            position: tx.nextPosition - 1n,
            ...NOT_FAILING,
            lastError: null,
            lastErrorAt: null,
            lastDeliveredAt: null,
            skippedCount: 0,
            lastSkippedPosition: null,
            holderId: null,
            leaseEndsAt: null,
            createdAt: tx.now,
          })
        })
      },
    }
  },
)

/** How far a webhook has really come. Its stored position trails behind over events that did not match. */
async function readProgress(call: Call, id: string): Promise<{ revision: number; position: bigint } | undefined> {
  const webhook = await new View(call).find('webhook', id)
  if (!webhook) return undefined
  const { pending, head } = await readPending(await callOf(call, webhook), webhook, 1)
  return { revision: webhook.revision, position: pending[0] ? pending[0].position - 1n : head }
}

export const updateWebhook = change<
  { webhookId: string; url?: Maybe<string>; paused?: Maybe<boolean> } & Described,
  Webhook
>('updateWebhook', async (input, call) => {
  const label = input.label == null ? input.label : checkName('label', input.label)
  const kinds = checkKinds(call, input.kinds)
  const progress = kinds === undefined ? undefined : await readProgress(call, input.webhookId)
  return {
    async run(tx, me) {
      const webhook = await lookUpWebhook(tx, me, input.webhookId)
      if (kinds && webhook.actorId)
        throw invalid('This webhook is on an inbox, and takes no kinds. Create another for them.')
      const url = input.url == null ? webhook.url : checkUrl(call, input.url)
      const format = input.format ?? webhook.format
      const status = input.paused == null ? webhook.status : input.paused ? 'PAUSED' : 'ACTIVE'
      const fresh =
        url !== webhook.url || format !== webhook.format || (status === 'ACTIVE' && webhook.status !== 'ACTIVE')
      // Or a kind that is added would bring old events with it.
      if (progress?.revision === webhook.revision && progress.position > webhook.position)
        tx.webhooks.update(webhook, { position: progress.position })
      return revise(tx, webhook, { label, kinds, url, format, status, ...(fresh ? NOT_FAILING : {}) })
    },
  }
})

export const rotateWebhookSecret = change<{ webhookId: string; overlapSeconds?: Maybe<number> } & Keyed, Webhook>(
  'rotateWebhookSecret',
  (input, call) => {
    checkDelay('overlapSeconds', input.overlapSeconds)
    const overlap = input.overlapSeconds ?? ROTATION_SECONDS
    const once = new Once(call, 'rotateWebhookSecret', input)
    return {
      async run(tx, me) {
        const webhook = await lookUpWebhook(tx, me, input.webhookId)
        return once.one(tx, tx.webhooks, async () =>
          revise(tx, webhook, {
            secret: newSigningSecret(call.webhooks.keys),
            previousSecret: overlap > 0 ? webhook.secret : null,
            previousSecretEndsAt: overlap > 0 ? addSeconds(tx.now, overlap) : null,
          }),
        )
      },
    }
  },
)

export const retryWebhook = change<{ webhookId: string; fromEventId?: Maybe<string> }, Webhook>(
  'retryWebhook',
  async ({ webhookId, fromEventId }, call) => {
    const from = fromEventId == null ? undefined : await findEvent(call, fromEventId)
    return {
      async run(tx, me) {
        const webhook = await lookUpWebhook(tx, me, webhookId)
        if (from === null) throw notFound('event', fromEventId ?? '')
        if (from && webhook.actorId === null && from.position <= tx.workspace.prunedPosition)
          throw new Refusal('CURSOR_EXPIRED', 'Retention has pruned events from this one on. Name a later one.')
        if (webhook.status === 'PAUSED' || webhook.status === 'DISABLED')
          throw new Refusal('CONFLICT', `This webhook is ${webhook.status}, and sends nothing. Resume it first.`)
        // Only ever back: going forward would drop events without counting them.
        const back = from && from.position <= webhook.position ? { ...NOT_FAILING, position: from.position - 1n } : {}
        return revise(tx, webhook, { nextAttemptAt: null, ...back })
      },
    }
  },
)

export const skipWebhookEvent = change<{ webhookId: string }, Webhook>('skipWebhookEvent', ({ webhookId }) => ({
  async run(tx, me) {
    const webhook = revise(tx, await lookUpWebhook(tx, me, webhookId))
    if (webhook.failedPosition === null)
      throw new Refusal('CONFLICT', 'No event is failing on this webhook, so there is nothing to skip.')
    skip(tx, webhook, webhook.failedPosition)
    return webhook
  },
}))

export const deleteWebhook = change<{ webhookId: string }, string>('deleteWebhook', ({ webhookId }) => ({
  async run(tx, me) {
    tx.webhooks.remove(await lookUpWebhook(tx, me, webhookId))
    return webhookId
  },
}))
