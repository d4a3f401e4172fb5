import { GraphQLError, parse, validate, type DocumentNode, type GraphQLSchema } from 'graphql'
import { LRUCache } from 'lru-cache'
import { Refusal } from '../base/errors.js'
import { checkSize } from './size.js'

const MAX_TOKENS = 30_000
const MAX_ERRORS = 10
const CACHED_CHARACTERS = 1_000_000
const MAX_CACHED_LENGTH = 20_000

export interface Checked {
  document: DocumentNode
  errors: readonly GraphQLError[]
}

/** Parses and validates documents, once for each text that clients repeat. */
export class Documents {
  private readonly cache = new LRUCache<string, Checked>({
    maxSize: CACHED_CHARACTERS,
    maxEntrySize: MAX_CACHED_LENGTH,
    sizeCalculation: (_checked, query) => query.length + 1,
  })

  constructor(private readonly schema: GraphQLSchema) {}

  check(query: string): Checked {
    let checked = this.cache.get(query)
    if (!checked) this.cache.set(query, (checked = this.checkAfresh(query)))
    return checked
  }

  private checkAfresh(query: string): Checked {
    try {
      const document = parse(query, { maxTokens: MAX_TOKENS })
      checkSize(document)
      return { document, errors: validate(this.schema, document, undefined, { maxErrors: MAX_ERRORS }) }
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
}
