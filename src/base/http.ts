// What every HTTP endpoint shares: reading a body, and reporting a refusal.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { finished } from 'node:stream'
import { numberProblem, type Path } from '../protocol/numbers.js'
import { Departure } from './departure.js'
import { invalid, Refusal, type ErrorCode } from './errors.js'

export const HTTP_STATUS: Record<ErrorCode, number> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  INVALID_INPUT: 400,
  CONFLICT: 409,
  THREAD_CLOSED: 409,
  QUESTION_LIMIT: 409,
  TURN_LIMIT: 409,
  PAUSED: 409,
  CONSULTATION_LOOP: 409,
  DEADLOCK: 409,
  CONSULTATION_REQUIRED: 409,
  CAPABILITY_MISSING: 422,
  CURSOR_EXPIRED: 410,
  TOO_LARGE: 413,
  RATE_LIMITED: 429,
  STORAGE_FULL: 507,
  UNAVAILABLE: 503,
  INTERNAL: 500,
}

export const JSON_HEADERS = { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' }

export class WrongMethod extends Refusal {
  constructor(readonly allowed: string) {
    super('INVALID_INPUT', `This address takes ${allowed} requests only.`)
  }
}

class WrongMediaType extends Refusal {
  constructor() {
    super('INVALID_INPUT', 'Send the body as JSON, with "Content-Type: application/json".')
  }
}

/** Text that cannot be read as JSON at all, for which JSON-RPC has a code of its own. */
export class NotJson extends Refusal {
  constructor(message: string) {
    super('INVALID_INPUT', message)
  }
}

/** In the shape of a GraphQL response, so that one reader serves for every error. */
export function refusalBody({ message, details, code, retryable }: Refusal): string {
  return JSON.stringify({ errors: [{ message, extensions: { ...details, code, retryable } }] })
}

export function statusOf(refusal: Refusal): number {
  return refusal instanceof WrongMethod ? 405 : refusal instanceof WrongMediaType ? 415 : HTTP_STATUS[refusal.code]
}

/** The options are for a protocol with errors of its own shape. */
export function sendRefusal(
  res: ServerResponse,
  refusal: Refusal,
  { body = refusalBody(refusal), status = statusOf(refusal) }: { body?: string; status?: number } = {},
): void {
  if (refusal instanceof WrongMethod) res.setHeader('allow', refusal.allowed)
  if (refusal.code === 'UNAUTHENTICATED') res.setHeader('www-authenticate', 'Bearer')
  if (refusal.retryable) res.setHeader('retry-after', '1')
  res.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'content-length': Buffer.byteLength(body),
  })
  if (res.req.complete) return void res.end(body)
  // Ending may close the connection, and a client that is still sending would get a broken pipe instead of this.
  res.write(body)
  finished(res.req.resume(), () => res.end())
}

/** The client's going away, whether it hung up or has had its answer. */
export function departureOf(res: ServerResponse): Departure {
  const departure = new Departure()
  if (res.destroyed) departure.leave()
  else res.once('close', departure.leave)
  return departure
}

export function requestTooLarge(maxBytes: number): Refusal {
  return new Refusal('TOO_LARGE', `A request may be ${maxBytes} bytes at most. Split it into smaller ones.`)
}

export function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new NotJson(`${what} is not valid JSON (${(error as Error).message}). Correct it and send it again.`)
  }
}

/** Refuses JSON that holds a number which parsing would change. `under` names the part of it that counts. */
export function checkNumbers(json: string, under?: Path): void {
  const problem = numberProblem(json, under)
  if (problem) throw invalid(problem)
}

export function parseExactly(text: string, what: string, under?: Path): unknown {
  const value = parseJson(text, what)
  checkNumbers(text, under)
  return value
}

/** Drops a byte order mark, and refuses other encodings instead of storing them garbled. */
const utf8 = new TextDecoder('utf-8', { fatal: true })

/** Insisting on the JSON media type also keeps a foreign page's form from posting. */
export async function readJsonText(req: IncomingMessage, maxBytes: number): Promise<string> {
  if (!/^application\/json\s*(;|$)/i.test(req.headers['content-type'] ?? '')) throw new WrongMediaType()
  const body = await readBody(req, maxBytes)
  try {
    return utf8.decode(body)
  } catch {
    throw new NotJson('The body is not valid UTF-8. Encode it as UTF-8, without compression.')
  }
}

export async function readJsonBody(req: IncomingMessage, maxBytes: number, under?: Path): Promise<unknown> {
  return parseExactly(await readJsonText(req, maxBytes), 'The body', under)
}

function readBody(req: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    // The rest of a body that is too large is read and dropped, so that its sender gets as far as reading the refusal.
    req.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size <= maxBytes) chunks.push(chunk)
      else if (size - chunk.length <= maxBytes) reject(requestTooLarge(maxBytes))
    })
    req.on('end', () => resolve(Buffer.concat(chunks)))
    req.on('error', () => reject(invalid('The request was cut off. Send it again.')))
    if (Number(req.headers['content-length']) > maxBytes) reject(requestTooLarge(maxBytes))
  })
}

/** Ends a response whose client has not taken what was written, and says whether it did. */
export function dropIfStalled(res: ServerResponse): boolean {
  if (res.writableLength === 0) return false
  res.destroy()
  return true
}
