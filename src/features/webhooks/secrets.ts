import { randomBytes } from 'node:crypto'
import type { Webhook } from '../../store/models.js'

export const SECRET_PREFIX = 'whsec_'

/** In the form that Standard Webhooks libraries take. */
export function newSigningSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString('base64')
}

/** The current secret, and the one before it while receivers are still changing over. */
export function liveSecrets({ secret, previousSecret, previousSecretEndsAt }: Webhook, now: number): string[] {
  return previousSecret && (previousSecretEndsAt?.getTime() ?? 0) > now ? [secret, previousSecret] : [secret]
}
