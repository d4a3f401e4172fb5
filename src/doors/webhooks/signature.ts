import { createHmac } from 'node:crypto'
import { SECRET_PREFIX } from '../../features/webhooks/secrets.js'

/** The three headers of Standard Webhooks 1.0, with a symmetric signature for each secret. */
export function signedHeaders(id: string, now: number, body: string, secrets: string[]): Record<string, string> {
  const timestamp = String(Math.floor(now / 1000))
  const signatures = secrets.map((secret) => {
    const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64')
    return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`
  })
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signatures.join(' ') }
}
