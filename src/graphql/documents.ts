import { GraphQLError, parse, validate, type DocumentNode, type ValidationRule } from 'graphql'
import type { Plugin } from 'graphql-yoga'
import { LRUCache } from 'lru-cache'
import { Refusal } from '../base/errors.js'
import { exactLiterals } from './literals.js'
import { checkSize } from './size.js'

const MAX_TOKENS = 30_000
const MAX_ERRORS = 10
const CACHED_CHARACTERS = 1_000_000
const MAX_CACHED_LENGTH = 20_000

/** For what Yoga remembers by a document's text. Its own caches count entries, however long each is. */
export function cacheByText<Value extends object>(): LRUCache<string, Value> {
  return new LRUCache({
    maxSize: CACHED_CHARACTERS,
    maxEntrySize: MAX_CACHED_LENGTH,
    sizeCalculation: (_value, query) => query.length + 1,
  })
}

/** Bounds the work of parsing and validating a document. */
export const documentLimits: Plugin = {
  onParse: ({ setParseFn }) => setParseFn(parseWithinLimits),
  onValidate: ({ setValidationFn }) =>
    setValidationFn((schema, document: DocumentNode, rules: ValidationRule[]) =>
      refusingExcess(() => validate(schema, document, [...rules, exactLiterals], { maxErrors: MAX_ERRORS })),
    ),
}

function parseWithinLimits(query: string): DocumentNode {
  return refusingExcess(() => {
    const document = parse(query, { maxTokens: MAX_TOKENS })
    checkSize(document)
    return document
  })
}

function refusingExcess<T>(work: () => T): T {
  try {
    return work()
  } catch (error) {
    if (error instanceof RangeError) throw new Refusal('TOO_LARGE', 'This document is nested too deeply. Flatten it.')
    if (error instanceof GraphQLError && error.message.includes(`${MAX_TOKENS} tokens`)) {
      throw new Refusal(
        'TOO_LARGE',
        `This document has more than ${MAX_TOKENS} tokens. Pass its values as variables, or split it.`,
      )
    }
    throw error
  }
}
