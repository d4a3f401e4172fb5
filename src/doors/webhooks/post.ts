// One POST, on Node's own client: it follows no redirect, and with agents of our own it uses no proxy.
import http from 'node:http'
import https from 'node:https'
import type { LookupFunction } from 'node:net'

/** A reply is read up to here, and then its connection is cut. */
const MAX_REPLY_BYTES = 4096
/** Under the five seconds after which many servers close an idle connection. */
const KEEP_ALIVE_MS = 4000

export interface Reply {
  status: number
  retryAfter: string | undefined
  body: string
}

export class Poster {
  private readonly plain: http.Agent
  private readonly secure: https.Agent

  constructor(lookup: LookupFunction) {
    const options = { lookup, keepAlive: true, timeout: KEEP_ALIVE_MS }
    this.plain = new http.Agent(options)
    this.secure = new https.Agent(options)
  }

  /** Once a status has come it stands, however the rest of the reply ends. */
  post(url: URL, headers: Record<string, string>, body: string, signal: AbortSignal): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const [client, agent] = url.protocol === 'https:' ? [https, this.secure] : [http, this.plain]
      const request = client.request(url, { method: 'POST', headers, agent, signal })
      let answered = false
      let failure: NodeJS.ErrnoException | undefined
      const fail = (error: NodeJS.ErrnoException): void => {
        if (answered || failure) return
        failure = error
        // The receiver closed a kept connection just as it was used again, which is no fault of its own.
        if (request.reusedSocket && error.code === 'ECONNRESET') resolve(this.post(url, headers, body, signal))
        else reject(error)
      }
      request.on('error', fail)
      request.on('close', () => fail(Object.assign(new Error('No reply'), { code: 'EPROTO' })))
      request.on('response', (response) => {
        answered = true
        let start = Buffer.alloc(0)
        response.on('data', (chunk: Buffer) => {
          start = Buffer.concat([start, chunk]).subarray(0, MAX_REPLY_BYTES)
          if (start.length === MAX_REPLY_BYTES) response.destroy()
        })
        response.on('close', () =>
          resolve({
            status: response.statusCode ?? 0,
            retryAfter: response.headers['retry-after'],
            body: String(start),
          }),
        )
      })
      request.end(body)
    })
  }

  close(): void {
    this.plain.destroy()
    this.secure.destroy()
  }
}
