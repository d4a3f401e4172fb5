import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core'
import {
  causeOf,
  tlsError,
  fromServer,
  isPassing,
  notify,
  ParleyError,
  replyIn,
  type ReportedError,
} from '../base/errors.js'
import { exactJson } from '../base/json.js'
import { nodeProcess } from '../base/node.js'
import { linked, onAbort, pause } from '../base/signals.js'
import type { Abortable } from '../base/types.js'
import { Sockets, type Operation } from './sockets.js'
import { overSocket, readEventStream, SILENCE, type Results, type Signals } from './subscriptions.js'

/** An operation's text, or a document from GraphQL Code Generator's string mode, which brings its types along. */
export type Document<Data, Variables> = string | (DocumentTypeDecoration<Data, Variables> & { toString(): string })

export interface ConnectionOptions {
  /** The server's address. Unless given: PARLEY_URL, or else http://127.0.0.1:4000. */
  url?: string
  /** Unless given: PARLEY_TOKEN. */
  token?: string
  /** How long to keep trying a server that has never answered: 10 s. One that has is retried without end. */
  connectSeconds?: number
  /** Hears when the server is first reached, when it is lost, and when it is back. */
  onConnectionChange?(connected: boolean): void
  /** @internal Does without a token, as the dashboard must while it signs in. */
  anonymous?: boolean
  /** @internal A connection to the same server, whose sockets this one uses with its own token. */
  beside?: Connection
  /** @internal Has a person confirm an act that was refused for want of that. Gives the token to repeat it with. */
  confirm?(act: string, signal: AbortSignal | undefined): Promise<string>
}

export interface RequestOptions extends Abortable {
  /** False to fail at the first error, even one that is retryable. */
  retry?: boolean
  /** How long the first try may take: 15 s, or 75 s for a wait or a download. */
  timeoutMs?: number
  /** @internal Is given the errors of an answer that has data too. Without it, the first is thrown. */
  onErrors?(errors: ReportedError[]): void
}

export interface FollowOptions<Data> extends Abortable {
  /** Where to resume after a result. It becomes the variable `after`. */
  cursorOf?(data: Data): string
}

const DEFAULT_URL = 'http://127.0.0.1:4000'
/** How long a request gets before its connection counts as dead. It doubles with each try that runs out. */
const REQUEST_MS = 15_000
/** Longer than the longest wait that a server holds unless told. */
const WAIT_MS = 75_000
const WAITS = /\b(waitFor[A-Z]\w+|claimInbox)\b/
/** A longer request goes by HTTP, where it holds up no other. */
const MAX_SOCKET_CHARACTERS = 64_000
const MAX_REQUEST_MS = 300_000
const PROBE_MS = 4000
const FIRST_BACKOFF_MS = 50
const MAX_BACKOFF_MS = 3000
const EVENT_STREAM = 'text/event-stream'

function variable(name: string): string | undefined {
  return nodeProcess?.env?.[name]?.trim() || undefined
}

/** Takes the address with or without its scheme, a final slash or /graphql. */
function baseOf(address: string): string {
  const full = /^[a-z]+:\/\//i.test(address) ? address : `http://${address}`
  const url = URL.canParse(full) ? new URL(full) : undefined
  if (url && /^https?:$/.test(url.protocol)) return url.origin + url.pathname.replace(/(\/graphql)?\/*$/, '')
  throw new ParleyError('INVALID_INPUT', `${JSON.stringify(address)} is not an address such as ${DEFAULT_URL}.`)
}

/** Requests that are retried, and subscriptions that resume. */
export class Connection {
  /** Without /graphql. */
  readonly url: string
  readonly token: string
  private readonly sockets: Sockets
  private readonly extensions: Operation['extensions']
  private readonly closing = new AbortController()
  /** Undefined until the server has answered once. */
  private connected: boolean | undefined

  constructor(readonly options: ConnectionOptions = {}) {
    this.url = baseOf(options.url?.trim() ?? variable('PARLEY_URL') ?? DEFAULT_URL)
    this.token = options.token?.trim() ?? variable('PARLEY_TOKEN') ?? ''
    if (!options.anonymous && !/^[\x21-\x7e]+$/.test(this.token)) {
      const problem = this.token ? 'The token has spaces or characters that no token has' : 'There is no token'
      throw new ParleyError('UNAUTHENTICATED', `${problem}. Set PARLEY_TOKEN, or pass one as token.`)
    }
    this.extensions = options.beside && { authorization: `Bearer ${this.token}` }
    // The server has answered the other, so this one too retries without end.
    this.connected = options.beside && true
    this.sockets =
      options.beside?.sockets ??
      new Sockets({
        url: `${this.url.replace(/^http/, 'ws')}/graphql`,
        authorization: `Bearer ${this.token}`,
        onConnected: () => this.note(true),
      })
  }

  /** Runs a query or mutation. A mutation that makes something needs an idempotency key, since it may be sent twice. */
  async request<Data = unknown, Variables = Record<string, unknown>>(
    document: Document<Data, Variables>,
    variables?: NoInfer<Variables>,
    options: RequestOptions = {},
  ): Promise<Data> {
    try {
      return await this.send(document, variables, options)
    } catch (error) {
      const act = error instanceof ParleyError && error.details.toConfirm
      if (typeof act !== 'string' || !this.options.confirm) throw error
      const token = await this.options.confirm(act, options.signal)
      return new Connection({ url: this.url, token, beside: this }).send(document, variables, options)
    }
  }

  private async send<Data, Variables>(
    document: Document<Data, Variables>,
    variables: Variables | undefined,
    { signal, retry = true, timeoutMs, onErrors }: RequestOptions = {},
  ): Promise<Data> {
    const query = String(document)
    const body = exactJson({ query, variables })
    const waits = WAITS.test(query)
    // An open socket costs both ends far less than HTTP. It gets only a first try, since it may have gone silent.
    let bySocket = retry && !waits && body.length <= MAX_SOCKET_CHARACTERS
    return this.retrying({ signal, retry }, timeoutMs ?? (waits ? WAIT_MS : REQUEST_MS), async (attempt) => {
      // From the text, because the socket writes it later, when the caller may have changed its variables.
      const answering =
        bySocket && this.sockets.request({ ...(JSON.parse(body) as Operation), extensions: this.extensions }, attempt)
      bySocket = false
      if (answering) {
        const { data, errors } = await answering
        return this.accept(data, errors as ReportedError[] | undefined, onErrors) as Data
      }
      const response = await this.fetch('/graphql', attempt, body)
      return this.dataOf(response, await response.text(), onErrors) as Data
    })
  }

  /** The bytes of an attachment, from its `url`. */
  download(
    { url }: { url: string },
    { signal, retry = true, timeoutMs = WAIT_MS }: RequestOptions = {},
  ): Promise<Uint8Array> {
    // Only the id is taken from the address, so the token goes to this server alone.
    const path = `/attachments/${encodeURIComponent(url.slice(url.lastIndexOf('/') + 1))}`
    return this.retrying({ signal, retry }, timeoutMs, async (attempt) => {
      const response = await this.fetch(path, attempt)
      if (!response.ok) this.dataOf(response, await response.text())
      return new Uint8Array(await response.arrayBuffer())
    })
  }

  /** The body of a GET, as it is read. It is retried until it begins. One that breaks off after that throws. */
  async *stream(
    path: string,
    { signal, retry = true }: Omit<RequestOptions, 'timeoutMs'> = {},
  ): AsyncGenerator<Uint8Array, void> {
    const reading = new AbortController()
    const releases = [signal, this.closing.signal].map((one) => onAbort(one, () => reading.abort(one?.reason)))
    try {
      const response = await this.retrying({ signal: reading.signal, retry }, WAIT_MS, async (attempt) => {
        const answer = await this.fetch(path, AbortSignal.any([attempt, reading.signal]))
        if (!answer.ok) this.dataOf(answer, await answer.text())
        return answer
      })
      const body = response.body?.getReader()
      for (;;) {
        const step = await body?.read().catch(() => {
          reading.signal.throwIfAborted()
          throw new ParleyError('UNREACHABLE', `The download from ${this.url} broke off. Start it again.`, {}, true)
        })
        if (!step || step.done) return
        yield step.value
      }
    } finally {
      for (const release of releases) release()
      reading.abort()
    }
  }

  /** Subscribes, and after any passing fault subscribes again from the last result that was read. */
  async *follow<Data = unknown, Variables = Record<string, unknown>>(
    document: Document<Data, Variables>,
    variables?: NoInfer<Variables>,
    { cursorOf, signal }: FollowOptions<Data> = {},
  ): AsyncGenerator<Data, void> {
    const operation: Operation = { query: String(document), variables: { ...variables }, extensions: this.extensions }
    const started = performance.now()
    for (let failures = 0; ;) {
      const subscribed = performance.now()
      const bySocket = !this.sockets.blocked
      try {
        const signals = [signal, this.closing.signal]
        const results = bySocket
          ? overSocket(this.sockets, operation, signals)
          : this.overHttp(operation, cursorOf !== undefined, signals)
        try {
          for (;;) {
            const step = await results.next()
            if (step.done && step.value === 'complete') return
            if (step.done) break
            const cursor = cursorOf?.(step.value as Data)
            if (cursor !== undefined && cursor === operation.variables.after) continue
            if (cursor !== undefined) operation.variables.after = cursor
            failures = 0
            yield step.value as Data
          }
        } finally {
          await results.return('complete')
        }
      } catch (error) {
        if (performance.now() - subscribed > MAX_BACKOFF_MS) failures = 0
        const lost = !(error instanceof ParleyError) && (bySocket ? this.sockets.failing : error === SILENCE)
        if (lost && (await this.answers(signal))) {
          if (bySocket) this.sockets.block()
          continue
        }
        await linked([signal, this.closing.signal], (all) => this.backOff(error, failures++, started, all.signal))
      }
    }
  }

  /** Has a socket open until the result is called, which makes requests cheaper. @internal */
  keepSocketOpen(): Promise<() => void> {
    return this.sockets.keepOpen()
  }

  /** Ends every request and subscription. A program need not call this to exit. */
  close(): void {
    this.closing.abort(new ParleyError('STOPPED', 'This connection to Parley has been closed.'))
  }

  /** Whether a plain request gets through, where a stream has not. */
  private answers(signal: AbortSignal | undefined): Promise<boolean> {
    return this.request('{ __typename }', {}, { signal, retry: false, timeoutMs: PROBE_MS }).then(
      () => true,
      () => false,
    )
  }

  private retrying<T>(
    { signal, retry }: RequestOptions,
    limitMs: number,
    attempt: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const started = performance.now()
    return linked([signal, this.closing.signal], async (all) => {
      for (let failures = 0; ; failures++) {
        try {
          return await linked([all.signal], async (one) => {
            const timer = setTimeout(() => {
              limitMs = Math.min(2 * limitMs, MAX_REQUEST_MS)
              one.abort(new Error('no answer in time'))
            }, limitMs)
            return attempt(one.signal).finally(() => clearTimeout(timer))
          })
        } catch (error) {
          all.signal.throwIfAborted()
          if (!retry) throw this.explain(error)
          await this.backOff(error, failures, started, all.signal)
        }
      }
    })
  }

  /** Pauses before the next try, or throws if there should be none. */
  private async backOff(cause: unknown, failures: number, started: number, signal: AbortSignal): Promise<void> {
    const error = this.explain(cause)
    if (!error.retryable) throw error
    if (error.code === 'UNREACHABLE') this.note(false)
    if (this.connected === undefined && performance.now() - started >= (this.options.connectSeconds ?? 10) * 1000)
      throw error
    const ceiling = Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** failures)
    await pause(Number(error.details.retryAfterSeconds ?? 0) * 1000 + ceiling * (0.5 + Math.random() / 2), signal)
  }

  private explain(error: unknown): ParleyError {
    if (error instanceof ParleyError) return error
    // A certificate that was good before may be about to be renewed.
    return tlsError(error, this.url, this.connected !== undefined) ?? this.unreachable(causeOf(error))
  }

  private unreachable(why: string, retryable = true, details = {}): ParleyError {
    const message = `No Parley server answers at ${this.url} (${why}), so start one with "parley serve" or correct the address.`
    return new ParleyError('UNREACHABLE', message, details, retryable)
  }

  private note(connected: boolean): void {
    if (connected === (this.connected ?? false)) return
    this.connected = connected
    notify((up) => this.options.onConnectionChange?.(up), connected)
  }

  private fetch(path: string, signal: AbortSignal, body?: string, accept?: string): Promise<Response> {
    const headers = {
      ...(this.token && { authorization: `Bearer ${this.token}` }),
      ...(accept && { accept }),
      ...(body && { 'content-type': 'application/json' }),
    }
    return fetch(this.url + path, { method: body ? 'POST' : 'GET', headers, body, signal })
  }

  private dataOf({ status }: Response, text: string, onErrors?: RequestOptions['onErrors']): unknown {
    const { data, errors } = replyIn<{ data: unknown }>(text)
    if (!data && !errors?.[0]?.extensions?.code) {
      if (status === 413) throw new ParleyError('TOO_LARGE', 'A proxy in front of Parley refused a request this large.')
      // Some proxies answer 404 while their server is away.
      const passing = isPassing(status) || (status === 404 && this.connected !== undefined)
      throw this.unreachable(`HTTP status ${status}`, passing, { status })
    }
    return this.accept(data, errors, onErrors)
  }

  private accept(data: unknown, errors: ReportedError[] | undefined, onErrors: RequestOptions['onErrors']): unknown {
    this.note(true)
    if (errors?.[0] && data && onErrors) onErrors(errors)
    else if (errors?.[0]) throw fromServer(errors[0])
    return data
  }

  /** One subscription as server-sent events. A brief one is ended by the server soon after its first result. */
  private async *overHttp(operation: Operation, brief: boolean, signals: Signals): Results {
    const reading = new AbortController()
    const releases = signals.map((one) => onAbort(one, () => reading.abort(one?.reason)))
    try {
      const gaveResults = yield* readEventStream(reading, async () => {
        const body = JSON.stringify({ ...operation, extensions: undefined })
        const response = await this.fetch(`/graphql${brief ? '?brief' : ''}`, reading.signal, body, EVENT_STREAM)
        if (!response.headers.get('content-type')?.startsWith(EVENT_STREAM))
          this.dataOf(response, await response.text())
        this.note(true)
        return response
      })
      return gaveResults && brief ? 'resume' : 'complete'
    } finally {
      for (const release of releases) release()
      reading.abort()
    }
  }
}
