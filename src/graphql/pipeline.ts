// The one way in which an operation runs: Yoga and its Envelop plugins. HTTP, SSE and WebSocket all come through here,
// so each guard exists once.
import { createYoga, type Plugin, type YogaServerInstance } from 'graphql-yoga'
import type { Services } from '../services/services.js'
import { useAdmission, type OperationContext } from './admission.js'
import { boundedExecution } from './execution.js'
import { cacheByText, documentLimits } from './documents.js'
import { useHttp } from './http.js'
import { schema } from './schema/index.js'
import { sharedSubscriptions } from './subscription.js'
import { TUTORIAL } from './tutorial.js'

export type Pipeline = YogaServerInstance<OperationContext, object>

/** GraphiQL gives its first tabs a stale drag offset, so one that is pressed jumps from under the pointer and misses the click. */
const STEADY_TABS = '<style>.graphiql-tab { transform: none !important }</style>'

/** A query in the address takes the place of the first tab's, which would otherwise be the tutorial's. */
const LINKED_TAB = { query: 'query Linked { __typename }' }

/** `plugins` come after the guards, so they execute only what has been admitted. */
export function createPipeline(services: Services, plugins: Plugin[]): Pipeline {
  return createYoga<OperationContext>({
    schema,
    plugins: [
      useHttp(services.log),
      documentLimits,
      useAdmission(services),
      boundedExecution,
      sharedSubscriptions,
      ...plugins,
    ],
    // Each result is masked by `presented` as it leaves. Yoga's masking skips validation, and slows every subscriber.
    maskedErrors: false,
    parserAndValidationCache: { documentCache: cacheByText(), errorCache: cacheByText() },
    // The server checks origins and reads bodies for every route. Yoga's own body limit would halve throughput.
    cors: false,
    maxRequestBodySize: false,
    multipart: false,
    landingPage: false,
    logging: false,
    graphiql: ({ url }) => ({
      title: 'Parley',
      defaultTabs: new URL(url).searchParams.has('query') ? [LINKED_TAB, ...TUTORIAL] : TUTORIAL,
      // The tab that is open at first gets these, and not its own.
      defaultHeaders: TUTORIAL[0]?.headers,
      defaultEditorToolsVisibility: 'headers',
      shouldPersistHeaders: false,
    }),
    // Several megabytes that most servers never need.
    renderGraphiQL: async (options) =>
      (await import('@graphql-yoga/render-graphiql'))
        .renderGraphiQL(options)
        .replace('</head>', `${STEADY_TABS}</head>`),
  })
}
