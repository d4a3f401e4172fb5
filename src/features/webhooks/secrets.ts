// A webhook's secrets, and its address, which is the only secret of a Slack webhook. Both are stored encrypted.
import { randomBytes } from 'node:crypto'
import { Refusal } from '../../base/errors.js'
import { randomMark } from '../../base/ids.js'
import type { Keyring } from '../../base/keyring.js'
import type { Call, Needs } from '../../core/operations/call.js'
import type { Webhook } from '../../store/models.js'
import type { Failure, WebhookRequest, WebhookTransport } from './transport.js'

export const SECRET_PREFIX = 'whsec_'

/** A stored value is `encrypted://HOST/TEXT`. An address keeps its host, for logs, and a secret has none. */
const ENCRYPTED = /^encrypted:\/\/[^/]*\//

const NO_KEY =
  "This webhook was encrypted with a key that the server does not have. Start the server with that key in PARLEY_OLD_SECRET_KEY: it was PARLEY_SECRET_KEY, the text of the file secret-key in the data folder, or on PostgreSQL PARLEY_ADMIN_TOKEN. If it is lost, give the webhook's address again, and rotate its secret."

export function encrypt(keys: Keyring, text: string): string {
  return `encrypted://${URL.canParse(text) ? new URL(text).host : ''}/${keys.encrypt(text)}`
}

/** Undefined without its key. What release 0.1.0 stored is not encrypted yet. */
function decrypt(keys: Keyring, stored: string): string | undefined {
  return ENCRYPTED.test(stored) ? keys.decrypt(stored.replace(ENCRYPTED, '')) : stored
}

/** Without its key, only the host is known. */
export function addressOf(keys: Keyring, { url }: Webhook): string {
  return decrypt(keys, url) ?? `encrypted://${new URL(url).host}/`
}

export function secretOf(keys: Keyring, webhook: Webhook): string {
  const secret = decrypt(keys, webhook.secret)
  if (secret === undefined) throw new Refusal('CONFLICT', NO_KEY)
  return secret
}

/** As it is stored. Decrypted, it has the form that Standard Webhooks libraries take. */
export function newSigningSecret(keys: Keyring): string {
  return encrypt(keys, SECRET_PREFIX + randomBytes(32).toString('base64'))
}

interface Sending {
  keys: Keyring
  transport: WebhookTransport
}

/** Signs with the current secret, and with the one before it while receivers are still changing over. */
export async function sendSigned(
  { keys, transport }: Sending,
  webhook: Webhook,
  { now, ...request }: Pick<WebhookRequest, 'id' | 'notification'> & { now: number },
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const { format, previousSecret, previousSecretEndsAt } = webhook
  const [url, secret] = [decrypt(keys, webhook.url), decrypt(keys, webhook.secret)]
  if (url === undefined || secret === undefined) return { kind: 'failed', error: NO_KEY }
  const previous = previousSecret && (previousSecretEndsAt?.getTime() ?? 0) > now && decrypt(keys, previousSecret)
  return transport.send({ ...request, url, format, secrets: previous ? [secret, previous] : [secret] }, signal)
}

/** Sends a `webhook.test` in the caller's name. */
export function sendTest(
  parts: Sending,
  { caller, clock }: Call,
  webhook: Webhook,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const now = clock.now()
  const test = { webhookId: webhook.id, workspace: caller.workspaceName, actor: caller.name }
  const request = { id: `${webhook.id}_test_${randomMark()}`, now, notification: { at: new Date(now), test } }
  return sendSigned(parts, webhook, request, signal)
}

/** Brings every webhook under the current key, and warns of those that no key opens. They keep their place. */
export async function encryptWebhooks(
  { find, writer, bus, log }: Needs<'find' | 'writer' | 'bus' | 'log'>,
  keys: Keyring,
): Promise<void> {
  const anew = (stored: string): string => {
    const text = decrypt(keys, stored)
    return text === undefined ? stored : encrypt(keys, text)
  }
  const patchOf = ({ url, secret, previousSecret }: Webhook): Pick<Webhook, 'url' | 'secret' | 'previousSecret'> => ({
    url: anew(url),
    secret: anew(secret),
    previousSecret: previousSecret && anew(previousSecret),
  })
  for (const webhook of await find('Webhook', { where: {} })) {
    const { id, workspaceId, url, secret, status } = webhook
    if (status !== 'ENDED' && [url, secret].some((stored) => decrypt(keys, stored) === undefined))
      log.warn({ webhook: id, host: new URL(url).host, error: NO_KEY }, 'a webhook cannot be sent')
    if (Object.entries(patchOf(webhook)).every(([column, value]) => webhook[column as keyof Webhook] === value))
      continue
    await writer.submit(workspaceId, {
      async run(tx) {
        const row = await tx.webhooks.get(id)
        // Events that waited for the key need wait no longer.
        if (row) tx.webhooks.update(row, { ...patchOf(row), nextAttemptAt: null, revision: row.revision + 1 })
      },
    })
    bus.publish({ kind: 'webhooks' })
  }
}
