import { Refusal } from '../../base/errors.js'
import { Subscriber, type LiveCall } from '../../core/events/subscriber.js'
import { operation, type WriteCall } from '../../core/operations/operation.js'
import type { Webhook } from '../../store/models.js'
import type { Webhooks } from './dispatcher.js'
import { lookUpWebhook } from './manage.js'
import { sendTest } from './secrets.js'
import { failureText } from './transport.js'

const admit = operation<{ webhookId: string }, Webhook>('testWebhook', ({ webhookId }) => ({
  run: (tx, me) => lookUpWebhook(tx, me, webhookId),
}))

/** Sends a test from this node, now, whatever the webhook's state. It is not retried, and changes nothing. */
export async function testWebhook(
  call: LiveCall & WriteCall & Webhooks,
  input: { webhookId: string },
): Promise<{ error: string | null }> {
  const { testing } = call.webhooks
  const webhook = await admit(call, input)
  const { id } = webhook
  if (testing.has(id)) throw new Refusal('CONFLICT', 'A test of this webhook is under way. Wait for it to end.')
  const subscriber = new Subscriber(call)
  const ended = new AbortController()
  testing.add(id)
  subscriber.hold(() => {
    testing.delete(id)
    ended.abort()
  })
  try {
    const failure = await sendTest(call.webhooks, call, webhook, ended.signal)
    if (subscriber.reason) throw subscriber.reason
    return { error: failure ? failureText(failure) : null }
  } finally {
    subscriber.end()
  }
}
