import { createRequire } from 'node:module'
import type * as Yoga from 'graphql-yoga'

// It comes as 450 files, which Node loads in half the time as CommonJS.
export const { createYoga, getSSEProcessor, isAsyncIterable, mapAsyncIterator, processRegularResult } = createRequire(
  import.meta.url,
)('graphql-yoga') as typeof Yoga
