import { isAsyncIterable } from 'graphql-yoga'
import type { Duplex } from 'node:stream'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { OperationTypeNode, type ExecutionArgs, type ExecutionResult, type GraphQLError } from 'graphql'
import { MessageType } from 'graphql-ws'
import type { WebSocket } from 'ws'
import { Departure } from '../base/departure.js'
import { Refusal } from '../base/errors.js'
import type { Needs } from '../core/operations/call.js'
import type { OperationContext, Transport } from './admission.js'
import { present, presented } from './errors.js'
import { checkParams } from './params.js'
import type { Pipeline } from './pipeline.js'
import { schema } from './schema/index.js'

const GOING_AWAY = 1001
/** Past this much unsent output, a socket's input is left unread until its client catches up. */
const MAX_BUFFERED_BYTES = 4 * 1024 * 1024
/** Past this much, a send waits until its data has left. */
const HIGH_WATER_BYTES = 64 * 1024
/** Enough to be worth a system call. The client can read it while the rest is being made. */
const WRITE_BYTES = 16 * 1024

interface Operation {
  departure: Departure
  /** Unknown until its document has been parsed. */
  streaming?: boolean
}

/** One client's socket. */
export class Connection {
  /** Operations under way, by the client's id for them. */
  private readonly operations = new Map<string, Operation>()
  alive = true
  private closing = false
  private readonly closed: Promise<void>

  constructor(
    readonly socket: WebSocket,
    /** What `socket` writes to. */
    private readonly tcp: Duplex,
    /** The handshake, as plugins see it. */
    private readonly request: Request,
    private readonly pipeline: Pipeline,
    private readonly needs: Needs<'limits' | 'log'>,
  ) {
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()))
    socket.on('pong', () => (this.alive = true))
    // ws closes the socket after any error, with a code that says why.
    socket.on('error', (err) => needs.log.debug({ err }, 'a WebSocket failed'))
    socket.once('close', () => {
      for (const { departure } of this.operations.values()) departure.leave()
    })
  }

  /** Runs an operation through the pipeline, and gives its result as the root value. Errors in its place fail that operation alone. */
  async start(
    id: string,
    payload: unknown,
    connectionParams: Readonly<Record<string, unknown>> | undefined,
  ): Promise<ExecutionArgs | readonly GraphQLError[]> {
    const { maxSubscriptions } = this.needs.limits
    const operation: Operation = { departure: new Departure() }
    const params = checkParams(payload)
    // Registered before the first await, so that a cancel or a close right behind it finds it.
    this.operations.set(id, operation)
    operation.departure.onGone(() => this.operations.get(id) === operation && this.operations.delete(id))
    const transport: Transport = {
      // A worker's attempts share its socket, each with a token of its own.
      authorization:
        params.extensions?.authorization ??
        connectionParams?.authorization ??
        connectionParams?.Authorization ??
        this.request.headers.get('authorization') ??
        undefined,
      onGone: operation.departure.onGone,
      // graphql-ws sends the result in the turn in which the operation ends.
      afterSending: (listener) => void operation.departure.onGone(() => setImmediate(() => this.afterFlush(listener))),
      disconnect: () => this.socket.bufferedAmount > 0 && (this.socket.terminate(), true),
      permit: (type) => {
        operation.streaming = type === OperationTypeNode.SUBSCRIPTION
        // Queries and mutations get an allowance of their own, so a full socket can still answer and acknowledge.
        if (this.operations.size > maxSubscriptions && this.count(operation.streaming) > maxSubscriptions) {
          // Its place is given up at once, or it would count against the frames right behind it.
          operation.departure.leave()
          const what = operation.streaming ? 'subscriptions' : 'queries and mutations under way'
          throw new Refusal(
            operation.streaming ? 'TOO_LARGE' : 'RATE_LIMITED',
            `A socket may have ${maxSubscriptions} ${what}. End some, or open another socket.`,
          )
        }
      },
    }
    const context: OperationContext = { transport }
    let result: ExecutionResult | AsyncIterable<ExecutionResult>
    try {
      result = (await this.pipeline.getResultForParams({ params, request: this.request }, context as never))!
    } catch (error) {
      result = { errors: [error as GraphQLError] }
    }
    const args = { schema, document: context.document!, operationName: params.operationName }
    if (isAsyncIterable(result)) return { ...args, rootValue: this.stream(result, operation.departure) }
    operation.departure.leave()
    const masked = presented(result, this.needs.log)
    if ('data' in masked) return { ...args, rootValue: masked }
    if (operation.streaming) await this.holdIfClosing()
    return masked.errors ?? []
  }

  /**
   * The frames of one turn leave together. Once enough is waiting, it resolves only when the data has left,
   * which is what keeps a subscription from running ahead of its reader.
   */
  send(data: string): Promise<void> | undefined {
    const { socket, tcp } = this
    if (tcp.writableCorked === 0) {
      tcp.cork()
      process.nextTick(() => tcp.uncork())
    } else if (tcp.writableLength > WRITE_BYTES) {
      tcp.uncork()
      tcp.cork()
    }
    if (socket.readyState === socket.OPEN && socket.bufferedAmount + data.length < HIGH_WATER_BYTES)
      return void socket.send(data)
    return new Promise((resolve) => {
      socket.send(data, () => {
        if (socket.isPaused && socket.bufferedAmount <= MAX_BUFFERED_BYTES) socket.resume()
        resolve()
      })
      if (socket.bufferedAmount > MAX_BUFFERED_BYTES) socket.pause()
    })
  }

  /** Answers a frame that cannot run with an error under its id, and leaves the socket's other operations alone. */
  refuse(frame: string, refusal: unknown): void {
    const id = idOf(frame) ?? /^\s*\{\s*"id"\s*:\s*"([^"\\]{1,200})"/.exec(frame)?.[1] ?? 'invalid'
    void this.send(JSON.stringify({ id, type: MessageType.Error, payload: [present(refusal, this.needs.log)] }))
  }

  /** graphql-ws has no hook for a client that cancels a query, and a wait should not outlast its caller. */
  noticeCancel(frame: string): void {
    if (frame.length < 500 && /"type"\s*:\s*"complete"/.test(frame))
      this.operations.get(idOf(frame) ?? '')?.departure.leave()
  }

  async close(): Promise<void> {
    this.closing = true
    const answering = [...this.operations.values()].filter(({ streaming }) => !streaming)
    await Promise.all(answering.map(({ departure }) => new Promise<void>((resolve) => departure.onGone(resolve))))
    // Lets graphql-ws send the last results first.
    await nextTurn()
    this.socket.close(GOING_AWAY, 'This server is shutting down.')
    await this.closed
  }

  private afterFlush(listener: () => void): void {
    // A write is called back once all before it have left, or with an error once they never will.
    if (this.tcp.writable && this.tcp.writableLength > 0) this.tcp.write('', () => listener())
    else listener()
  }

  private count(streaming: boolean): number {
    let count = 0
    for (const operation of this.operations.values()) if (operation.streaming === streaming) count++
    return count
  }

  /** A client gives up on a subscription that fails, but subscribes again after its socket closes. */
  private async holdIfClosing(): Promise<void> {
    if (this.closing) await this.closed
  }

  /** A result without `data` is thrown, which graphql-ws sends as the operation's `error` message. */
  private stream(
    results: AsyncIterable<ExecutionResult>,
    { leave }: Departure,
  ): AsyncIterableIterator<ExecutionResult> {
    const source = results[Symbol.asyncIterator]()
    let last: ExecutionResult = {}
    const stream: AsyncIterableIterator<ExecutionResult> = {
      next: async () => {
        // graphql-ws has sent the last result by now, but would keep it for as long as the stream is idle.
        last.data = null
        const step = await source.next()
        if (!step.done && 'data' in step.value) return { value: (last = { ...presented(step.value, this.needs.log) }) }
        const end = await stream.return!()
        if (step.done) return end
        await this.holdIfClosing()
        throw present(step.value.errors?.[0], this.needs.log)
      },
      async return() {
        leave()
        await source.return?.()
        return { done: true, value: undefined }
      },
      [Symbol.asyncIterator]: () => stream,
    }
    return stream
  }
}

function idOf(frame: string): string | undefined {
  try {
    const { id } = JSON.parse(frame) as { id?: unknown }
    return typeof id === 'string' && id !== '' ? id : undefined
  } catch {
    return undefined
  }
}
