import { Refusal } from '../../base/errors.js'
import { randomMark } from '../../base/ids.js'
import type { Webhook } from '../../store/models.js'
import { Vigil } from '../access/vigil.js'
import type { Call } from '../hub.js'
import { operation } from '../operation.js'
import { reachWebhook } from './manage.js'
import { liveSecrets } from './secrets.js'
import { failureText } from './sender.js'

const admit = operation<{ webhookId: string }, Webhook>('testWebhook', ({ webhookId }) => ({
  run: (tx, me) => reachWebhook(tx, me, webhookId),
}))

/** Sends a test from this node, now, whatever the webhook's state. It is not retried, and changes nothing. */
export async function testWebhook(call: Call, input: { webhookId: string }): Promise<{ error: string | null }> {
  const { hub, caller } = call
  const { sender, testing } = hub.couriers
  const webhook = await admit(call, input)
  const { id, url, format } = webhook
  if (testing.has(id)) throw new Refusal('CONFLICT', 'A test of this webhook is under way. Wait for it to end.')
  const vigil = new Vigil(call)
  const ended = new AbortController()
  testing.add(id)
  vigil.hold(() => {
    testing.delete(id)
    ended.abort()
  })
  try {
    const now = hub.clock.now()
    const notification = {
      at: new Date(now),
      test: { webhookId: id, workspace: caller.workspaceName, actor: caller.name },
    }
    const parcel = { id: `${id}_test_${randomMark()}`, url, format, secrets: liveSecrets(webhook, now), notification }
    const failure = await sender.send(parcel, ended.signal)
    if (vigil.reason) throw vigil.reason
    return { error: failure ? failureText(failure) : null }
  } finally {
    vigil.end()
  }
}
