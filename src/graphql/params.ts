import type { GraphQLParams } from 'graphql-yoga'
import { invalid } from '../base/errors.js'
import { isRecord } from '../base/json.js'

/** The operation that a body or a frame asks for. Keys that GraphQL does not define are ignored. */
export function checkParams(body: unknown): GraphQLParams {
  const { query, variables, operationName, extensions } = isRecord(body) ? body : ({} as Record<string, unknown>)
  if (typeof query !== 'string')
    throw invalid('Send one JSON object whose "query" is the GraphQL document, as a string.')
  if (variables != null && !isRecord(variables)) throw invalid('"variables" must be a JSON object.')
  if (operationName != null && typeof operationName !== 'string') throw invalid('"operationName" must be a string.')
  return {
    query,
    variables: variables ?? undefined,
    operationName: operationName || undefined,
    extensions: isRecord(extensions) ? extensions : undefined,
  }
}
