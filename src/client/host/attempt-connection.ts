import { hasCode, StoppedError, type Stop } from '../base/errors.js'
import { Connection, type Document, type FollowOptions, type RequestOptions } from '../connection/connection.js'
import * as api from '../generated/operations.js'
import { stopFor } from './lease.js'

/**
 * A connection with an attempt's token. A refusal of that token is often the first news of a stop. Once the attempt
 * has given its result, the agent's own connection takes over, so that a handler can go on after `complete`.
 */
export class AttemptConnection extends Connection {
  constructor(
    private readonly agent: Connection,
    token: string,
    private readonly stop: (why: Stop) => void,
  ) {
    super({ url: agent.url, token, beside: agent })
  }

  override request<Data, Variables>(
    document: Document<Data, Variables>,
    variables?: NoInfer<Variables>,
    options?: RequestOptions,
  ): Promise<Data> {
    return super
      .request(document, variables, options)
      .catch((error: unknown) => this.after(error).request(document, variables, options))
  }

  override async *follow<Data, Variables>(
    document: Document<Data, Variables>,
    variables?: NoInfer<Variables>,
    options?: FollowOptions<Data>,
  ): AsyncGenerator<Data, void> {
    let resumed = variables
    try {
      for await (const data of super.follow(document, variables, options)) {
        if (options?.cursorOf) resumed = { ...variables, after: options.cursorOf(data) } as Variables
        yield data
      }
    } catch (error) {
      yield* this.after(error).follow(document, resumed, options)
    }
  }

  override download(...args: Parameters<Connection['download']>): Promise<Uint8Array> {
    return this.agent.download(...args)
  }

  private after(error: unknown): Connection {
    if (!hasCode(error, 'UNAUTHENTICATED') || !('outcome' in error.details)) throw error
    const { outcome, stop } = error.details as { outcome: api.AttemptOutcome | null; stop: api.StopReason | null }
    if ((outcome === 'COMPLETED' || outcome === 'FAILED') && (stop ?? 'CLOSED') === 'CLOSED') return this.agent
    const why = stop && outcome !== 'LOST' ? stopFor(stop) : 'lost'
    this.stop(why)
    throw new StoppedError(why)
  }
}
