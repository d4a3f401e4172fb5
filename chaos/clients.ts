// Clients that behave as the manual says: they retry with the same key, and resume from their cursor.
import { setTimeout as pause } from 'node:timers/promises'
import { createClient as createSseClient } from 'graphql-sse'
import { createClient as createSocketClient } from 'graphql-ws'
import WebSocket from 'ws'
import { call, Refused, type Data } from '../bench/api.js'

const PATIENCE_MS = 2000
const MAX_TRIES = 1000

/** Tries the nodes in turn, from `first`, until one answers. Only a refusal that is not retryable gets out. */
export async function persist(
  urls: string[],
  first: number,
  token: string,
  query: string,
  variables: object = {},
  patienceMs = PATIENCE_MS,
): Promise<Data> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await call(urls[(first + attempt) % urls.length]!, token, query, variables, patienceMs)
    } catch (error) {
      if ((error instanceof Refused && !error.retryable) || attempt === MAX_TRIES) throw error
      await pause(50)
    }
  }
}

export interface Subscription {
  urls: string[]
  token: string
  transport: 'websocket' | 'sse'
  /** The fields wanted of each event, besides its cursor. */
  selection: string
  filter?: object
  after: string
  onEvent(event: Data): void
}

/** Follows the log, moving to the next node whenever its stream breaks. Returns the way to stop. */
export function follow({ urls, token, transport, selection, filter, after, onEvent }: Subscription): () => void {
  const query = `subscription ($after: Cursor, $filter: EventFilter) { events(after: $after, filter: $filter) { cursor ${selection} } }`
  const headers = { authorization: `Bearer ${token}` }
  let stopped = false
  let unsubscribe = (): void => {}
  void (async () => {
    for (let attempt = 0; !stopped; attempt++) {
      const url = `${urls[attempt % urls.length]}/graphql`
      const client =
        transport === 'sse'
          ? createSseClient({ url, headers, retryAttempts: 0 })
          : createSocketClient({
              url: url.replace('http', 'ws'),
              webSocketImpl: WebSocket,
              connectionParams: headers,
              retryAttempts: 0,
            })
      await new Promise<void>((resolve) => {
        unsubscribe = client.subscribe<Data>(
          { query, variables: { after, filter } },
          {
            next({ data }) {
              if (!data) return
              after = data.events.cursor
              onEvent(data.events)
            },
            error: () => resolve(),
            complete: resolve,
          },
        )
      })
      await pause(50)
    }
  })()
  return () => {
    stopped = true
    unsubscribe()
  }
}
