// GraphQL over HTTP and server-sent events.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { OperationTypeNode, type ExecutionResult } from 'graphql'
import {
  getSSEProcessor,
  isAsyncIterable,
  mapAsyncIterator,
  processRegularResult,
  type GraphQLParams,
  type Plugin,
  type YogaServerInstance,
} from 'graphql-yoga'
import { invalid, type ErrorCode } from '../base/errors.js'
import { departureOf, dropIfStalled, HTTP_STATUS, parseExactly, readJsonBody, WrongMethod } from '../base/http.js'
import type { Log } from '../base/log.js'
import type { OperationContext, Transport } from './admission.js'
import { presented } from './errors.js'
import { checkParams } from './params.js'

const SSE = 'text/event-stream'
const BRIEF_MS = 50
const PLAIN_JSON = 'application/json'
const GRAPHQL_JSON = 'application/graphql-response+json'

class HttpOperation implements Transport {
  readonly authorization: unknown
  readonly onGone: Transport['onGone']
  /** The media type of the answer. */
  format: string
  private readonly accept: string

  constructor(
    readonly res: ServerResponse,
    /** Absent when GraphiQL is asked for. */
    readonly params: GraphQLParams | undefined,
    /** Whether a stream is to end soon after its first result, so that a proxy which buffers passes that on. */
    readonly brief: boolean,
  ) {
    this.authorization = res.req.headers.authorization
    this.onGone = departureOf(res).onGone
    this.accept = res.req.headers.accept?.toLowerCase() || '*/*'
    // Plain JSON if nothing offered is accepted. Yoga would answer 406, and only after running the mutation.
    this.format = [GRAPHQL_JSON, PLAIN_JSON, SSE].find((type) => this.accept.includes(type)) ?? PLAIN_JSON
  }

  readonly disconnect = (): boolean => dropIfStalled(this.res)

  afterSending(listener: () => void): void {
    this.onGone(listener)
  }

  permit(type: OperationTypeNode): void {
    if (type === OperationTypeNode.MUTATION && this.res.req.method === 'GET')
      throw invalid('A mutation must be sent with POST.')
    if (type !== OperationTypeNode.SUBSCRIPTION) return
    if (this.accept.includes(SSE)) this.format = SSE
    else if (!this.accept.includes('*/*')) throw invalid(`A subscription needs "Accept: ${SSE}", or a WebSocket.`)
  }
}

/** Hands a request to Yoga, which also serves GraphiQL. It throws if the request is not one GraphQL operation. */
export async function serveGraphql(
  yoga: YogaServerInstance<OperationContext, object>,
  maxBytes: number,
  req: IncomingMessage,
  res: ServerResponse,
  url: URL,
): Promise<void> {
  if (req.method !== 'POST' && req.method !== 'GET') throw new WrongMethod('GET, POST')
  const page = req.method === 'GET' && req.headers.accept?.includes('text/html')
  const params = page
    ? undefined
    : checkParams(
        req.method === 'POST' ? await readJsonBody(req, maxBytes, ['variables']) : fromQueryString(url.searchParams),
      )
  await yoga.handle(req, res, { transport: new HttpOperation(res, params, url.searchParams.has('brief')) })
}

/** Gives Yoga the parameters that have been read, masks errors, and chooses the format and status of the answer. */
export function useHttp(log: Log): Plugin<object, OperationContext> {
  return {
    onRequestParse: ({ serverContext, setRequestParser }) =>
      setRequestParser(() => (serverContext.transport as HttpOperation).params!),
    onResultProcess({ serverContext, result, setResult, setResultProcessor }) {
      const { format, res, brief } = serverContext.transport as HttpOperation
      if (isAsyncIterable(result) || format === SSE) {
        // Keeps nginx from holding events back.
        res.setHeader('x-accel-buffering', 'no')
        setResultProcessor(getSSEProcessor(), SSE)
      } else setResultProcessor(processRegularResult, format)
      if (isAsyncIterable(result)) {
        let ending: NodeJS.Timeout | undefined
        const results = mapAsyncIterator(result, (one) => {
          if (brief) ending ??= setTimeout(() => void results.return?.(), BRIEF_MS)
          return presented(one, log)
        })
        return setResult(results)
      }
      const masked = presented(result as ExecutionResult, log)
      if ('data' in masked) return setResult(masked)
      const http = responseTo(masked.errors?.[0]?.extensions.code as ErrorCode, format)
      setResult({ ...masked, extensions: { ...masked.extensions, http } })
    },
  }
}

/** For an operation that was refused before it ran. */
function responseTo(code: ErrorCode, format: string): { status: number; headers?: Record<string, string> } {
  // SSE clients read a refusal only from inside a stream that opened.
  if (format === SSE) return { status: 200 }
  // GraphQL over HTTP has a client that accepts only application/json read a bad document's errors from a 200.
  if (format === PLAIN_JSON && (code === 'INVALID_INPUT' || code === 'TOO_LARGE')) return { status: 200 }
  const status = HTTP_STATUS[code]
  if (status === 401) return { status, headers: { 'www-authenticate': 'Bearer' } }
  return status === 429 || status === 503 ? { status, headers: { 'retry-after': '1' } } : { status }
}

function fromQueryString(search: URLSearchParams): unknown {
  const variables = search.get('variables')
  return {
    query: search.get('query'),
    operationName: search.get('operationName'),
    variables: variables ? parseExactly(variables, '"variables"') : undefined,
  }
}
