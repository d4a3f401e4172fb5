// Clients of large reads. They try again when they are refused or dropped, and keep nothing of what they receive.
import { request, type ClientRequest, type IncomingMessage } from 'node:http'
import { setTimeout as pause } from 'node:timers/promises'
import { call, Refused } from './api.js'

export interface Request {
  path: string
  /** With one it is a POST. */
  body?: object
}

const RETRY_MS = 500
const MAX_REFUSALS = 100_000

export class Readers {
  refusals = 0
  readonly requests: ClientRequest[] = []

  constructor(
    readonly url: string,
    private readonly tokens: string[],
  ) {}

  /** Each is an actor of its own, so that no actor's share holds them back. */
  together(count: number, act: (reader: Reader) => Promise<unknown>): Promise<unknown> {
    return Promise.all(this.tokens.slice(0, count).map((token) => act(new Reader(this, token))))
  }

  async afterRefusal(): Promise<void> {
    if (++this.refusals > MAX_REFUSALS) throw new Error('The server goes on refusing.')
    await pause(RETRY_MS)
  }

  leave(): void {
    for (const req of this.requests) req.destroy()
  }
}

class Reader {
  constructor(
    private readonly crowd: Readers,
    private readonly token: string,
  ) {}

  /** Follows the pages after a thread's task until it has so many messages, and checks that each is whole and in order. */
  async page(thread: { id: string; messageBytes: number }, size: string, count: number): Promise<void> {
    const query = `query ($id: ID!, $after: String) { thread(id: $id) {
      messages(after: $after ${size}) { nodes { sequence content } pageInfo { endCursor } } } }`
    for (let got = 0, after = '1'; got < count;) {
      try {
        const { messages } = (await call(this.crowd.url, this.token, query, { id: thread.id, after })).thread
        for (const { sequence, content } of messages.nodes)
          if (sequence !== ++got + 1 || Buffer.byteLength(content) !== thread.messageBytes)
            throw new Error(`Message ${sequence} is out of place, or not whole.`)
        if (messages.nodes.length === 0) throw new Error(`The thread ended after ${got} messages.`)
        after = messages.pageInfo.endCursor
      } catch (error) {
        const dropped = (error as NodeJS.ErrnoException).code === 'ECONNRESET'
        if (!dropped && !(error instanceof Refused && error.retryable)) throw error
        await this.crowd.afterRefusal()
      }
    }
  }

  /** Takes at least so many bytes, and leaves. */
  async read(wanted: Request, bytes: number): Promise<void> {
    ;(await this.idle(wanted, bytes)).destroy()
  }

  /** Takes at least so many bytes, and stays. */
  async idle(wanted: Request, bytes: number): Promise<IncomingMessage> {
    for (; ; await this.crowd.afterRefusal()) {
      const response = await this.open(wanted)
      let left = bytes
      let first = ''
      response?.once('data', (chunk: Buffer) => (first = chunk.subarray(0, 1000).toString()))
      await new Promise(
        (resolve) =>
          response?.on('data', (chunk: Buffer) => (left -= chunk.length) <= 0 && resolve(null)).on('close', resolve) ??
          resolve(null),
      )
      if (left <= 0) return response!
      // A stream that has begun gives its refusal as an event.
      if (response?.complete && !first.includes('UNAVAILABLE'))
        throw new Error(`${wanted.path} ended ${left} bytes short: ${first}`)
    }
  }

  /** Asks, takes nothing of the answer, and stays. */
  async stall(wanted: Request): Promise<void> {
    if (!(await this.open(wanted))) this.crowd.refusals++
  }

  /** Undefined if the server refuses for now, or drops the connection. */
  private async open({ path, body }: Request): Promise<IncomingMessage | undefined> {
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${this.token}`, 'a2a-version': '1.0' }
    const req = request(this.crowd.url + path, { method: body ? 'POST' : 'GET', agent: false, headers })
    this.crowd.requests.push(req)
    const response = await new Promise<IncomingMessage | undefined>((resolve, reject) => {
      req.on('error', (error: NodeJS.ErrnoException) =>
        error.code === 'ECONNRESET' ? resolve(undefined) : reject(error),
      )
      req.on('response', resolve).end(JSON.stringify(body))
    })
    if (response?.statusCode === 200) return response.on('error', () => {})
    req.destroy()
    if (response && response.statusCode !== 503) throw new Error(`${path} gave ${response.statusCode}.`)
  }
}
