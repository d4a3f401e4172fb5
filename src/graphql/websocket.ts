import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import type { ExecutionResult } from 'graphql'
import { CloseCode, handleProtocols, makeServer, MessageType } from 'graphql-ws'
import { WebSocketServer } from 'ws'
import { invalid, type Refusal } from '../base/errors.js'
import { parseJson, requestTooLarge } from '../base/http.js'
import type { Needs } from '../core/operations/call.js'
import { numberProblem } from '../protocol/numbers.js'
import { checkParams } from './params.js'
import type { Pipeline } from './pipeline.js'
import { Connection } from './socket-connection.js'

const PING_MS = 30_000

function whyInvalid(frame: string): unknown {
  try {
    const { type, payload } = (parseJson(frame, 'The frame') ?? {}) as { type?: unknown; payload?: unknown }
    if (type === MessageType.Subscribe) checkParams(payload)
    return invalid(
      'This frame is not a graphql-transport-ws message that a client may send. Check its type, id and payload.',
    )
  } catch (error) {
    return error
  }
}

function inexactIn(frame: string): Refusal | undefined {
  const problem = numberProblem(frame, ['payload', 'variables'])
  return problem === undefined ? undefined : invalid(problem)
}

/** Serves GraphQL over the graphql-transport-ws protocol. */
export class SocketServer {
  private readonly connections = new Set<Connection>()
  private readonly sockets: WebSocketServer
  private readonly pinger = setInterval(() => this.ping(), PING_MS).unref()
  private readonly protocol = makeServer<Record<string, unknown>, Connection>({
    onSubscribe: ({ extra, connectionParams }, id, payload) => extra.start(id, payload, connectionParams),
    execute: ({ rootValue }) => rootValue as ExecutionResult,
    subscribe: ({ rootValue }) => rootValue as AsyncIterable<ExecutionResult>,
  })

  constructor(
    private readonly pipeline: Pipeline,
    private readonly needs: Needs<'limits' | 'log'>,
  ) {
    // A frame up to twice the limit is read, so that it can be refused without closing the socket.
    this.sockets = new WebSocketServer({
      noServer: true,
      clientTracking: false,
      maxPayload: 2 * needs.limits.maxRequestBytes,
      handleProtocols,
    })
  }

  get size(): number {
    return this.connections.size
  }

  upgrade(req: IncomingMessage, socket: Duplex, head: Buffer): void {
    // A socket may carry mutations, which Yoga allows only in a POST.
    const request = new this.pipeline.fetchAPI.Request(`http://${req.headers.host}${req.url}`, {
      method: 'POST',
      headers: req.headers as Record<string, string>,
    })
    this.sockets.handleUpgrade(req, socket, head, (webSocket) =>
      this.serve(new Connection(webSocket, socket, request, this.pipeline, this.needs)),
    )
  }

  /** Closes each socket, with a code that clients retry on, once its queries and mutations have been answered. */
  async close(): Promise<void> {
    clearInterval(this.pinger)
    await Promise.all([...this.connections].map((connection) => connection.close()))
  }

  terminate(): void {
    for (const { socket } of this.connections) socket.terminate()
  }

  private serve(connection: Connection): void {
    const { socket } = connection
    const { maxRequestBytes } = this.needs.limits
    let frame = ''
    const closed = this.protocol.opened(
      {
        protocol: socket.protocol,
        send: (data) => connection.send(data),
        // graphql-ws closes on a malformed frame, at once and while that frame is still the current one.
        close: (code, reason) =>
          code === CloseCode.BadRequest ? connection.refuse(frame, whyInvalid(frame)) : socket.close(code, reason),
        onMessage: (handle) =>
          socket.on('message', (data: Buffer) => {
            const text = (frame = data.toString())
            const refusal = data.length > maxRequestBytes ? requestTooLarge(maxRequestBytes) : inexactIn(text)
            if (refusal) connection.refuse(text, refusal)
            else {
              connection.noticeCancel(text)
              handle(text).catch(() => connection.refuse(text, whyInvalid(text)))
            }
            frame = ''
          }),
      },
      connection,
    )
    this.connections.add(connection)
    socket.once('close', (code, reason) => {
      this.connections.delete(connection)
      void closed(code, String(reason))
    })
  }

  private ping(): void {
    for (const connection of this.connections) {
      if (connection.alive) connection.socket.ping()
      else connection.socket.terminate()
      connection.alive = false
    }
  }
}
