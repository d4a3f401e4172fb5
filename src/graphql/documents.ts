import { GraphQLError, parse, validate, visit, type DocumentNode, type ValidationRule } from 'graphql'
import type { Plugin } from 'graphql-yoga'
import { LRUCache } from 'lru-cache'
import { Refusal } from '../base/errors.js'
import { exactLiterals } from './literals.js'
import { checkSize } from './size.js'

const MAX_TOKENS = 30_000
const MAX_ERRORS = 10
const CACHED_BYTES = 32 * 1024 * 1024
const MAX_CACHED_LENGTH = 20_000
/** What a parsed document takes on the heap for each of its tokens, and an entry or an error with its stack. */
const TOKEN_BYTES = 400
const ENTRY_BYTES = 4000

function weightOf(query: string): number {
  if (query.length > MAX_CACHED_LENGTH) return Number.MAX_SAFE_INTEGER
  return ENTRY_BYTES + 2 * query.length + TOKEN_BYTES * (query.match(/\w+|\S/g)?.length ?? 0)
}

/** For what Yoga remembers by a document's text. Its own caches count entries, however long each is. */
export function cacheByText<Value extends object>(): LRUCache<string, Value> {
  return new LRUCache({ maxSize: CACHED_BYTES, sizeCalculation: (_value, query) => weightOf(query) })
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
    // A piece of a string keeps all of it in memory, and the writer may remember a value long after its document.
    visit(document, { StringValue: (node) => void Object.assign(node, { value: structuredClone(node.value) }) })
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
