import type { Clock } from '../../base/clock.js'
import type { Notification } from '../../features/webhooks/notification.js'
import {
  ATTEMPT_SECONDS,
  type Failure,
  type WebhookRequest,
  type WebhookTransport,
} from '../../features/webhooks/transport.js'
import { Blocked, type Guard } from './guard.js'
import { Poster, type Reply } from './post.js'
import { signedHeaders } from './signature.js'
import { slackBody } from './slack.js'

const REPLY_LENGTH = 200
/** The refusals find fault with the body, and not with the receiver, the address or the moment. */
const KINDS: Record<number, Failure['kind']> = {
  400: 'refused',
  413: 'refused',
  422: 'refused',
  410: 'gone',
  429: 'limited',
}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'The receiver refused the connection',
  ECONNRESET: 'The receiver cut the connection',
  ENOTFOUND: "The receiver's name was not found",
  EAI_AGAIN: "The receiver's name could not be looked up",
}

/** Turns a request into a signed POST, and the reply into what core needs to know. */
export class HttpTransport implements WebhookTransport {
  private readonly poster: Poster

  constructor(
    private readonly guard: Guard,
    private readonly clock: Clock,
  ) {
    this.poster = new Poster(guard.lookup)
  }

  whyRefused(url: URL): string | undefined {
    return this.guard.whyRefused(url)
  }

  async send(request: WebhookRequest, signal: AbortSignal): Promise<Failure | undefined> {
    const url = new URL(request.url)
    // Again, since what the server allows may have changed since the webhook was made.
    const whyRefused = this.whyRefused(url)
    if (whyRefused) return { kind: 'failed', error: whyRefused }

    const body = JSON.stringify((request.format === 'SLACK' ? slackBody : jsonBody)(request.notification))
    const headers = {
      'content-type': 'application/json',
      'user-agent': 'Parley',
      ...signedHeaders(request.id, this.clock.now(), body, request.secrets),
    }
    // Not AbortSignal.any, which on Node 20 leaves a little on the long-lived signal for every attempt.
    const attempt = new AbortController()
    const abort = (): void => attempt.abort()
    const cancel = this.clock.after(ATTEMPT_SECONDS * 1000, abort)
    signal.addEventListener('abort', abort)
    try {
      signal.throwIfAborted()
      return this.failureOf(await this.poster.post(url, headers, body, attempt.signal), url)
    } catch (error) {
      const late = `The receiver did not answer within ${ATTEMPT_SECONDS} s.`
      return { kind: 'failed', error: attempt.signal.aborted ? late : causeOf(error) }
    } finally {
      cancel()
      signal.removeEventListener('abort', abort)
    }
  }

  close(): void {
    this.poster.close()
  }

  private failureOf({ status, retryAfter = '', body }: Reply, { pathname, search }: URL): Failure | undefined {
    if (status >= 200 && status < 300) return undefined
    const redirect = status >= 300 && status < 400 ? ', and redirects are not followed' : ''
    const seconds = /^\d+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - this.clock.now()) / 1000
    // The reply is stored unencrypted, and many repeat the address, as in "Cannot POST /path".
    const hidden = [pathname, search].reduce(
      (text, part) => (part.length > 1 ? text.replaceAll(part, '…') : text),
      body,
    )
    const reply = hidden.replace(/[\s\p{C}]+/gu, ' ').trim()
    return {
      kind: KINDS[status] ?? 'failed',
      error: `The receiver answered HTTP ${status}${redirect}.`,
      reply: [...reply].slice(0, REPLY_LENGTH).join(''),
      retryAfterSeconds: seconds > 0 ? seconds : undefined,
    }
  }
}

/** The payload that Standard Webhooks recommends. ASK_ESCALATED has the type `ask.escalated`. */
function jsonBody(notification: Notification): object {
  const timestamp = notification.at
  if ('test' in notification) return { type: 'webhook.test', timestamp, data: notification.test }
  if ('digest' in notification) throw new Error('Only a chat is sent a digest')
  return { type: notification.event.kind.toLowerCase().replace('_', '.'), timestamp, data: notification.event }
}

/** By the error's code alone, because its message may quote the address. */
function causeOf(error: unknown): string {
  if (error instanceof Blocked) return error.message
  const { name, code = name } = error as NodeJS.ErrnoException
  const cause = /CERT|SIGNATURE/.test(code) ? "The receiver's certificate is not trusted" : 'The request failed'
  return `${CAUSES[code] ?? cause} (${code}).`
}
