// What webhooks ask of the door that sends. The server passes one in, so that they know no HTTP.
import type { WebhookFormat } from '../../store/models.js'
import type { Notification } from './notification.js'

/** How long a receiver has, from the look-up of its name to the end of its reply. */
export const ATTEMPT_SECONDS = 15

export interface WebhookRequest {
  /** The same for every attempt to send one event to one webhook. */
  id: string
  url: string
  format: WebhookFormat
  /** It is signed with each. */
  secrets: string[]
  notification: Notification
}

export interface Failure {
  /** `refused` is a "no" to this one event, `gone` a "no" to all, and `limited` a "not so fast". */
  kind: 'failed' | 'limited' | 'refused' | 'gone'
  /** One sentence, which is safe to log. */
  error: string
  /** How the receiver's reply began. It may repeat the address, so it is for admins alone. */
  reply?: string
  retryAfterSeconds?: number
}

export interface WebhookTransport {
  /** Why the address is not allowed, if that shows without looking its name up. */
  whyRefused(url: URL): string | undefined
  /** One attempt, which ends at once on the signal. Resolves to undefined when the receiver took the request. */
  send(request: WebhookRequest, signal: AbortSignal): Promise<Failure | undefined>
  close(): void
}

/** A failure as an admin reads it. */
export function failureText({ error, reply }: Failure): string {
  return reply ? `${error} It said: ${reply}` : error
}
