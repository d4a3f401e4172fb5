import type { Duplex } from 'node:stream'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { OperationTypeNode, parse, type ExecutionArgs, type GraphQLError } from 'graphql'
import { MessageType } from 'graphql-ws'
import type { WebSocket } from 'ws'
import { Departure } from '../base/departure.js'
import { Refusal } from '../base/errors.js'
import { polled } from '../core/events/feed.js'
import { present } from './errors.js'
import { checkParams, isStream, type Pipeline } from './pipeline.js'
import { schema } from './schema/index.js'
import type { Subscription } from './subscription.js'

const GOING_AWAY = 1001
/** Past this much unsent output, a socket's input is left unread until its client catches up. */
const MAX_BUFFERED_BYTES = 4 * 1024 * 1024
const UNHURRIED_BYTES = 64 * 1024
/** Enough to be worth a system call. The client can read it while the rest is being made. */
const WRITE_BYTES = 16 * 1024
/** graphql-ws wants a document to choose an executor by. The operation has run by then. */
const PLACEHOLDER = parse('{ __typename }')

/** One client's socket. */
export class Connection {
  /** Operations under way, by the client's id for them. */
  private readonly operations = new Map<string, { departure: Departure; streaming: boolean }>()
  alive = true
  private readonly closed: Promise<void>

  constructor(
    readonly socket: WebSocket,
    /** What `socket` writes to. */
    private readonly wire: Duplex,
    private readonly pipeline: Pipeline,
  ) {
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()))
    socket.on('pong', () => (this.alive = true))
    // ws closes the socket after any error, with a code that says why.
    socket.on('error', (err) => pipeline.services.log.debug({ err }, 'a WebSocket failed'))
    socket.once('close', () => {
      for (const { departure } of this.operations.values()) departure.leave()
    })
  }

  /** Runs an operation. Errors in place of a result fail that operation alone. */
  async start(
    id: string,
    payload: unknown,
    connectionParams: Readonly<Record<string, unknown>> | undefined,
  ): Promise<ExecutionArgs | readonly GraphQLError[]> {
    const { maxSubscriptions } = this.pipeline.services.limits
    const operation = { departure: new Departure(), streaming: false }
    const params = checkParams(payload)
    // Registered before the first await, so that a cancel or a close right behind it finds it.
    this.operations.set(id, operation)
    operation.departure.onGone(() => this.operations.get(id) === operation && this.operations.delete(id))
    const result = await this.pipeline.run(params, {
      authorization: connectionParams?.authorization ?? connectionParams?.Authorization,
      onGone: operation.departure.onGone,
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
    })
    if (!isStream(result)) operation.departure.leave()
    if (!isStream(result) && !('data' in result)) {
      if (operation.streaming) await this.holdIfClosing()
      return result.errors ?? []
    }
    return {
      schema,
      document: PLACEHOLDER,
      contextValue: null,
      rootValue: isStream(result) ? this.forSocket(id, result, operation.departure) : result,
    }
  }

  /**
   * The frames of one turn leave together. Once enough is waiting, it resolves only when the data has left,
   * which is what keeps a subscription from running ahead of its reader.
   */
  send(data: string): Promise<void> | undefined {
    const { socket, wire } = this
    if (wire.writableCorked === 0) {
      wire.cork()
      process.nextTick(() => wire.uncork())
    } else if (wire.writableLength > WRITE_BYTES) {
      wire.uncork()
      wire.cork()
    }
    if (socket.readyState === socket.OPEN && socket.bufferedAmount + data.length < UNHURRIED_BYTES)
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
    void this.send(
      JSON.stringify({ id, type: MessageType.Error, payload: [present(refusal, this.pipeline.services.log)] }),
    )
  }

  /** graphql-ws has no hook for a client that cancels a query, and a wait should not outlast its caller. */
  noticeCancel(frame: string): void {
    if (frame.length < 500 && /"type"\s*:\s*"complete"/.test(frame))
      this.operations.get(idOf(frame) ?? '')?.departure.leave()
  }

  async leave(): Promise<void> {
    const answering = [...this.operations.values()].filter(({ streaming }) => !streaming)
    await Promise.all(answering.map(({ departure }) => new Promise<void>((resolve) => departure.onGone(resolve))))
    // Lets graphql-ws send the last results first.
    await nextTurn()
    this.socket.close(GOING_AWAY, 'This server is shutting down.')
    await this.closed
  }

  private count(streaming: boolean): number {
    let count = 0
    for (const operation of this.operations.values()) if (operation.streaming === streaming) count++
    return count
  }

  /** A client gives up on a subscription that fails, but subscribes again after its socket closes. */
  private async holdIfClosing(): Promise<void> {
    if (this.pipeline.closing) await this.closed
  }

  /**
   * Sends the stream's results itself, since graphql-ws would write out a shared one afresh for each subscriber.
   * graphql-ws sees only the end, and sends what is thrown as the operation's `error` message.
   */
  private forSocket(id: string, stream: Subscription, departure: Departure): AsyncIterableIterator<never> {
    const opening = `{"id":${JSON.stringify(id)},"type":"${MessageType.Next}","payload":`
    const sendUntilEnd = (wake: () => void): ReturnType<Subscription['poll']> => {
      for (let step; (step = stream.poll(wake));) {
        if (step.done || !step.value.stringify) return step
        const leaving = this.send(`${opening}${step.value.stringify()}}`)
        if (leaving) return void leaving.then(wake)
      }
      return undefined
    }
    const mapped: AsyncIterableIterator<never> = {
      next: async () => {
        const step = await polled(sendUntilEnd)
        const unwanted = departure.gone
        departure.leave()
        if (step.done || unwanted) return { done: true, value: undefined }
        await this.holdIfClosing()
        throw step.value.errors?.[0]
      },
      async return() {
        departure.leave()
        return { done: true, value: undefined }
      },
      [Symbol.asyncIterator]: () => mapped,
    }
    return mapped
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
