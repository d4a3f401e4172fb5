import { request } from 'node:http'
import { json } from 'node:stream/consumers'
import { createClient as createSseClient } from 'graphql-sse'
import { createClient as createSocketClient } from 'graphql-ws'
import { expect, onTestFinished } from 'vitest'
import WebSocket from 'ws'

export const STREAMING = ['websocket', 'sse'] as const
export const TRANSPORTS = ['http', ...STREAMING] as const

/** The first error of a response, with its extensions as properties. */
export class ApiError extends Error {
  constructor({ message, extensions }) {
    super(message)
    Object.assign(this, extensions)
  }
}

/** The error that a call is refused with. Fails the test if it succeeds. */
export function refusal(call: Promise<unknown>) {
  return call.then(
    (value) => expect.unreachable(`Expected a refusal, but got ${JSON.stringify(value)}`),
    (error) => {
      if (!(error instanceof ApiError)) throw error
      return { ...error, message: error.message }
    },
  )
}

const THREAD =
  'id title status attempt progress result error messageCount waitingOn { name } child { name } run { key } openQuestions { id }'
const ASK = 'id status priority question answer decision blocking from { name } to { name } answeredBy { name }'
const MESSAGE = `id sequence type content from { name } to { name } ask { ${ASK} }`
export const EVENT = `id kind cursor actor { name }
  ... on MessageEvent { message { id sequence type content } }
  ... on ThreadEvent { threadId thread { id threadStatus: status } }
  ... on AskEvent { ask { id status } }
  ... on StageEvent { stage { id stageStatus: status } }
  ... on AgentEvent { agent { name } }
  ... on DenialEvent { reason }`

/** One actor's way to a server, over real sockets. `url` is a function, so that it follows a restart. */
export class Client {
  private socket

  constructor(
    readonly url: () => string,
    readonly token: string | undefined,
    readonly name = '',
  ) {}

  /** The same actor, talking to another node. */
  via(node: { url: string }) {
    return new Client(() => node.url, this.token, this.name)
  }

  get headers() {
    return this.token ? { authorization: `Bearer ${this.token}` } : {}
  }

  /** The whole response: `data` and `errors`. */
  async raw(query: string, variables = {}, transport = 'http') {
    if (transport !== 'http') {
      const stream = this.subscribe(query, variables, transport)
      await stream.finished
      return stream.results[0] ?? { errors: stream.errors }
    }
    // With `fetch`, the API tests take a tenth longer.
    const headers = { 'content-type': 'application/json', ...this.headers }
    return new Promise((resolve, reject) =>
      request(`${this.url()}/graphql`, { method: 'POST', headers }, (response) => resolve(json(response)))
        .on('error', reject)
        .end(JSON.stringify({ query, variables })),
    )
  }

  /** The response's `data`. Throws an ApiError if it has errors. */
  async query(query: string, variables = {}, transport = 'http') {
    const { data, errors } = await this.raw(query, variables, transport)
    if (errors) throw new ApiError(errors[0])
    return data
  }

  /** Any mutation by name. Resolves to its payload. */
  async mutate(name: string, input: object, selection = '__typename', transport = 'http') {
    const type = `${name[0].toUpperCase()}${name.slice(1)}Input`
    return (
      await this.query(`mutation ($input: ${type}!) { ${name}(input: $input) { ${selection} } }`, { input }, transport)
    )[name]
  }

  /** `values` grows with the root field of each result. It is stopped when the test ends. */
  subscribe(query: string, variables = {}, transport = 'websocket') {
    const stream = { results: [], values: [], errors: undefined, done: false, finished: undefined, stop: () => {} }
    const client =
      transport === 'sse'
        ? createSseClient({ url: `${this.url()}/graphql`, headers: this.headers, retryAttempts: 0 })
        : this.connect()
    stream.finished = new Promise<void>((resolve) => {
      const finish = (errors?) => {
        stream.errors ??= errors
        stream.done = true
        resolve()
      }
      stream.stop = client.subscribe(
        { query, variables },
        {
          next(result) {
            stream.results.push(result)
            if (result.data) stream.values.push(Object.values(result.data)[0])
            stream.errors ??= result.errors
          },
          error: (error) =>
            finish(
              Array.isArray(error)
                ? error
                : [{ message: error.message ?? error.reason, extensions: { closeCode: error.code } }],
            ),
          complete: () => finish(),
        },
      )
    })
    onTestFinished(() => stream.stop())
    return stream
  }

  /** All of this actor's WebSocket operations share one socket, which does not reconnect by itself. */
  private connect() {
    if (this.socket) return this.socket
    this.socket = createSocketClient({
      url: () => `${this.url().replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: this.headers,
      retryAttempts: 0,
    })
    onTestFinished(() => Promise.resolve(this.socket.dispose()).catch(() => {}))
    return this.socket
  }

  async delegate(child: { name: string } | null, content = 'Build it', task = {}, input = {}) {
    return (
      await this.mutate(
        'createThread',
        { task: { child: child?.name, content, ...task }, ...input },
        `thread { ${THREAD} }`,
      )
    ).thread
  }

  async send(thread: { id: string }, type: string, content = '', input = {}) {
    return (
      await this.mutate('sendMessage', { threadId: thread.id, type, content, ...input }, `message { ${MESSAGE} }`)
    ).message
  }

  async close(thread: { id: string }, outcome: string, input = {}) {
    return (await this.mutate('closeThread', { threadId: thread.id, outcome, ...input }, `thread { ${THREAD} }`)).thread
  }

  async consult(to: { name: string } | null, question = 'What do you think?', input = {}) {
    return (await this.mutate('consult', { to: to?.name, question, ...input }, `consultation { ${ASK} }`)).consultation
  }

  async answer(ask: { id: string }, answer = 'Yes', input = {}) {
    return (await this.mutate('answer', { askId: ask.id, answer, ...input }, `ask { ${ASK} }`)).ask
  }

  async thread({ id }: { id: string }, selection = THREAD) {
    return (await this.query(`query ($id: ID!) { thread(id: $id) { ${selection} } }`, { id })).thread
  }

  async ask({ id }: { id: string }, selection = ASK) {
    return (await this.query(`query ($id: ID!) { ask(id: $id) { ${selection} } }`, { id })).ask
  }

  async inbox() {
    return (await this.query(`{ inbox(first: 500) { nodes { id priority reason event { ${EVENT} } } } }`)).inbox.nodes
  }

  async cursor(): Promise<string> {
    return (await this.query('{ cursor }')).cursor
  }

  /** The whole visible log after a cursor. */
  async events(filter = {}, after?: string) {
    const query = `query ($filter: EventFilter, $after: Cursor) { events(filter: $filter, after: $after, first: 500) { cursor hasMore nodes { ${EVENT} } } }`
    const { nodes, cursor, hasMore } = (await this.query(query, { filter, after })).events
    return hasMore ? [...nodes, ...(await this.events(filter, cursor))] : nodes
  }

  /** Registers an agent, and resolves to its client. */
  async agent(name: string, input = {}) {
    return new Client(this.url, (await this.mutate('registerAgent', { name, ...input }, 'token')).token, name)
  }

  async agents(...names: string[]) {
    const clients: Client[] = []
    for (const name of names) clients.push(await this.agent(name))
    return clients
  }

  async person(name: string, role = 'OPERATOR') {
    return new Client(this.url, (await this.mutate('addPerson', { name, role }, 'token')).token, name)
  }

  /** Creates a workspace, and resolves to its admin. */
  async workspace(name: string) {
    return new Client(this.url, (await this.mutate('createWorkspace', { name }, 'token')).token, 'admin')
  }
}
