import type { IncomingMessage, ServerResponse } from 'node:http'
import { createRequire } from 'node:module'
import { OperationTypeNode, type ExecutionResult } from 'graphql'
import type * as Yoga from 'graphql-yoga'
import { invalid, type ErrorCode } from '../base/errors.js'
import { departureOf, HTTP_STATUS, parseJson, readJsonBody, WrongMethod } from '../base/http.js'
import { checkParams, isStream, type Params, type Pipeline } from './pipeline.js'
import type { Subscription } from './subscription.js'
import { TUTORIAL } from './tutorial.js'

// It comes as 450 files, which Node loads in half the time as CommonJS.
const { createYoga } = createRequire(import.meta.url)('graphql-yoga') as typeof Yoga

interface Exchange {
  req: IncomingMessage
  res: ServerResponse
  /** Absent when GraphiQL is asked for. */
  parsed: Params | undefined
  outcome?: Outcome
}

interface Outcome {
  result: ExecutionResult | Subscription
  format: string
}

const SSE = 'text/event-stream'
const PLAIN_JSON = 'application/json'
const GRAPHQL_JSON = 'application/graphql-response+json'

/** GraphiQL gives its first tabs a stale drag offset, so one that is pressed jumps from under the pointer and misses the click. */
const STEADY_TABS = '<style>.graphiql-tab { transform: none !important }</style>'

/** Plain JSON if nothing offered is accepted. Yoga would answer 406, and only after running the mutation. */
function formatFor(accept: string): string {
  return [GRAPHQL_JSON, PLAIN_JSON, SSE].find((type) => accept.includes(type)) ?? PLAIN_JSON
}

/** Serves GraphQL over HTTP and server-sent events, and GraphiQL. Yoga speaks the protocols, and the pipeline runs the operations. */
export function createHttpHandler(
  pipeline: Pipeline,
): (req: IncomingMessage, res: ServerResponse, url: URL) => Promise<void> {
  async function run({ req, res }: Exchange, params: Params): Promise<Outcome> {
    const accept = req.headers.accept?.toLowerCase() || '*/*'
    let format = formatFor(accept)
    const result = await pipeline.run(params, {
      authorization: req.headers.authorization,
      onGone: departureOf(res).onGone,
      permit(type) {
        if (type === OperationTypeNode.MUTATION && req.method === 'GET')
          throw invalid('A mutation must be sent with POST.')
        if (type !== OperationTypeNode.SUBSCRIPTION) return
        if (accept.includes(SSE)) format = SSE
        else if (!accept.includes('*/*')) throw invalid(`A subscription needs "Accept: ${SSE}", or a WebSocket.`)
      },
    })
    if (isStream(result)) {
      format = SSE
      // Keeps nginx from holding events back.
      res.setHeader('x-accel-buffering', 'no')
    }
    // SSE clients read a refusal only from inside a stream that opened, so theirs keeps status 200.
    if (isStream(result) || 'data' in result || format === SSE) return { result, format }
    const code = result.errors?.[0]?.extensions.code as ErrorCode
    // GraphQL over HTTP has a client that accepts only application/json read a bad document's errors from a 200.
    const inDocument = (code === 'INVALID_INPUT' || code === 'TOO_LARGE') && format === PLAIN_JSON
    const headers =
      code === 'UNAUTHENTICATED'
        ? { 'www-authenticate': 'Bearer' }
        : HTTP_STATUS[code] === 429 || HTTP_STATUS[code] === 503
          ? { 'retry-after': '1' }
          : {}
    return {
      format,
      result: { ...result, extensions: { http: { status: inDocument ? 200 : HTTP_STATUS[code], headers } } },
    }
  }

  const plugin: Yoga.Plugin<object, Exchange> = {
    async onRequestParse({ serverContext, request, fetchAPI, endResponse, setRequestParser }) {
      const exchange = serverContext as unknown as Exchange
      const { result, format } = (exchange.outcome = await run(exchange, exchange.parsed!))
      // Nearly every answer is plain data, for which Yoga's further steps take time and change nothing.
      if (format !== SSE && 'data' in result && !result.errors) {
        const body = JSON.stringify(result)
        const headers = {
          'content-type': `${format}; charset=utf-8`,
          'content-length': String(Buffer.byteLength(body)),
        }
        return endResponse(new fetchAPI.Response(body, { headers }))
      }
      if (format !== exchange.req.headers.accept) request.headers.set('accept', format)
      setRequestParser(() => exchange.parsed!)
    },
    onParams: ({ context, setResult }) => setResult((context as unknown as Exchange).outcome!.result),
  }
  const yoga = createYoga<Exchange>({
    plugins: [plugin],
    // The server checks origins and reads bodies for every route. Yoga's own body limit would halve throughput.
    cors: false,
    maxRequestBodySize: false,
    multipart: false,
    landingPage: false,
    logging: false,
    parserAndValidationCache: false,
    graphiql: {
      title: 'Parley',
      defaultTabs: TUTORIAL,
      // The tab that is open at first gets these, and not its own.
      defaultHeaders: TUTORIAL[0]?.headers,
      defaultEditorToolsVisibility: 'headers',
      shouldPersistHeaders: false,
    },
    // Several megabytes that most servers never need.
    renderGraphiQL: async (options) =>
      (await import('@graphql-yoga/render-graphiql'))
        .renderGraphiQL(options)
        .replace('</head>', `${STEADY_TABS}</head>`),
  })

  return async (req, res, url) => {
    if (req.method !== 'POST' && req.method !== 'GET') throw new WrongMethod('GET, POST')
    const page = req.method === 'GET' && req.headers.accept?.includes('text/html')
    const parsed = page
      ? undefined
      : checkParams(
          req.method === 'POST'
            ? await readJsonBody(req, pipeline.services.limits.maxRequestBytes)
            : fromQueryString(url.searchParams),
        )
    await yoga.handle(req, res, { parsed })
  }
}

function fromQueryString(search: URLSearchParams): unknown {
  const variables = search.get('variables')
  return {
    query: search.get('query'),
    operationName: search.get('operationName'),
    variables: variables ? parseJson(variables, '"variables"') : undefined,
  }
}
