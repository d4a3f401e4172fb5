// The one way in which an operation runs: Yoga and its Envelop plugins. HTTP, SSE and WebSocket all come through here,
// so each guard exists once.
import type { Plugin, YogaServerInstance } from 'graphql-yoga'
import type { Services } from '../services/services.js'
import { useAdmission, type OperationContext } from './admission.js'
import { cacheByText, documentLimits } from './documents.js'
import { present, presented } from './errors.js'
import { httpExchange } from './http.js'
import { schema } from './schema/index.js'
import { sharedSubscriptions } from './subscription.js'
import { TUTORIAL } from './tutorial.js'
import { createYoga, isAsyncIterable } from './yoga.js'

export type Pipeline = YogaServerInstance<OperationContext, object>

/** GraphiQL gives its first tabs a stale drag offset, so one that is pressed jumps from under the pointer and misses the click. */
const STEADY_TABS = '<style>.graphiql-tab { transform: none !important }</style>'

/** `plugins` come after the guards, so they execute only what has been admitted. */
export function createPipeline(services: Services, plugins: Plugin[]): Pipeline {
  // Yoga's masking leaves out the errors of validation, which need their code too.
  const codedErrors: Plugin = {
    onExecutionResult({ result, setResult }) {
      if (result && !isAsyncIterable(result)) setResult(presented(result, services.log))
    },
  }
  return createYoga<OperationContext>({
    schema,
    plugins: [httpExchange, documentLimits, useAdmission(services), sharedSubscriptions, codedErrors, ...plugins],
    maskedErrors: { maskError: (error) => present(error, services.log) },
    parserAndValidationCache: { documentCache: cacheByText(), errorCache: cacheByText() },
    // The server checks origins and reads bodies for every route. Yoga's own body limit would halve throughput.
    cors: false,
    maxRequestBodySize: false,
    multipart: false,
    landingPage: false,
    logging: false,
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
}
