// Clients that behave as the manual says: they retry with the same key, and resume from their cursor.
import { randomUUID } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import { createClient as createSseClient } from 'graphql-sse'
import { createClient as createSocketClient } from 'graphql-ws'
import WebSocket from 'ws'
import { call, mutationText, Refused, type Data } from '../bench/api.js'
import { options } from './options.js'

const MAX_TRIES = 1000

export const PAGE_INFO = 'pageInfo { endCursor hasNextPage }'

/** How often the clients tried again, by what they were told. */
export const retries = new Map<string, number>()

export interface Client {
  ask(query: string, variables?: object): Promise<Data>
  change(name: string, input: object, selection?: string): Promise<Data>
}

function withNewKeys(variables: object): object {
  return JSON.parse(JSON.stringify(variables), (name, value) => (name === 'idempotencyKey' ? randomUUID() : value))
}

/** Tries the nodes in turn until one answers, and waits for room on a full disk. Only a lasting refusal gets out. */
export function clientOf(urls: string[], token: string, patienceMs = 15_000): Client {
  let calls = 0
  async function ask(query: string, variables: object = {}): Promise<Data> {
    for (let attempt = 0, first = calls++; ; attempt++) {
      try {
        return await call(urls[(first + attempt) % urls.length]!, token, query, variables, patienceMs)
      } catch (cause) {
        const code = cause instanceof Refused ? cause.code : 'no answer'
        if ((cause instanceof Refused && !cause.retryable && code !== 'STORAGE_FULL') || attempt === MAX_TRIES)
          throw new Error(`A client gave up on ${query} with ${JSON.stringify(variables).slice(0, 1000)}`, { cause })
        retries.set(code, (retries.get(code) ?? 0) + 1)
        if (options.without === 'keys' && /sendMessages|createThread|startWorkflow/.test(query))
          variables = withNewKeys(variables)
        await pause(50)
      }
    }
  }
  return {
    ask,
    change: async (name, input, selection = '__typename') =>
      (await ask(mutationText(name, selection), { input }))[name],
  }
}

/** The nodes of a whole list. Each page has `PAGE_INFO`. */
export async function allPages(read: (after: string | undefined) => Promise<Data>): Promise<Data[]> {
  const all: Data[] = []
  for (let page: Data; page?.pageInfo.hasNextPage !== false; all.push(...page.nodes))
    page = await read(page?.pageInfo.endCursor)
  return all
}

/** The log from a cursor to its end, with each event as `keep` leaves it. */
export async function readLog<T>(
  client: Client,
  { after, selection, filter }: Pick<Subscription, 'after' | 'selection' | 'filter'>,
  keep: (event: Data) => T,
): Promise<T[]> {
  const query = `query ($after: Cursor, $filter: EventFilter) {
    events(after: $after, filter: $filter, first: 500) { cursor hasMore nodes { ${selection} } } }`
  const all: T[] = []
  for (let page = { cursor: after, hasMore: true, nodes: [] }; page.hasMore; all.push(...page.nodes.map(keep)))
    page = (await client.ask(query, { after: page.cursor, filter })).events
  return all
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
