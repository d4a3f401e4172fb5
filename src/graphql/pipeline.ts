// The one way in which an operation runs. HTTP, SSE and WebSocket all come through here, so each guard exists once.
import { createSourceEventStream, getOperationAST, OperationTypeNode, type ExecutionResult } from 'graphql'
import { invalid, shuttingDown } from '../base/errors.js'
import { isRecord } from '../base/json.js'
import { readHead } from '../core/events/cursor.js'
import type { Feed } from '../core/events/feed.js'
import { apiCall, type ApiCall, type Services } from '../services/services.js'
import { checkCost } from './cost.js'
import { Documents } from './documents.js'
import { presented } from './errors.js'
import { execute } from './execute.js'
import type { Request } from './plan.js'
import { contextFor } from './schema/builder.js'
import { schema } from './schema/index.js'
import { Subscription } from './subscription.js'
import { coerceVariables } from './variables.js'

/** Room for any tool's introspection. Checking a longer document is work that only a known caller may ask for. */
const MAX_ANONYMOUS_LENGTH = 4000
/** The mutation that gets a caller its token. */
const ANONYMOUS = new Set(['signIn', '__typename'])

export interface Params {
  query: string
  variables?: Record<string, unknown>
  operationName?: string
}

export interface Transport extends Pick<ApiCall, 'onGone'> {
  authorization: unknown
  /** Throws if this transport cannot carry the operation. */
  permit(type: OperationTypeNode): void
}

export function isStream(result: ExecutionResult | Subscription): result is Subscription {
  return Symbol.asyncIterator in result
}

export function checkParams(body: unknown): Params {
  const { query, variables, operationName } = isRecord(body) ? body : ({} as Record<string, unknown>)
  if (typeof query !== 'string')
    throw invalid('Send one JSON object whose "query" is the GraphQL document, as a string.')
  if (variables != null && !isRecord(variables)) throw invalid('"variables" must be a JSON object.')
  if (operationName != null && typeof operationName !== 'string') throw invalid('"operationName" must be a string.')
  return { query, variables: variables ?? undefined, operationName: operationName || undefined }
}

export class Pipeline {
  /** Once set, new operations are refused as UNAVAILABLE. */
  closing = false
  private readonly documents = new Documents(schema)

  constructor(readonly services: Services) {}

  /** Never throws. A result without `data` was refused before it ran. */
  async run(
    { query, variables, operationName }: Params,
    transport: Transport,
  ): Promise<ExecutionResult | Subscription> {
    const { services } = this
    try {
      if (this.closing) throw shuttingDown()
      const admitted =
        query.length > MAX_ANONYMOUS_LENGTH ? await services.gate.admit(transport.authorization) : undefined
      const { document, errors } = this.documents.check(query)
      if (errors.length > 0) return presented({ errors }, services.log)
      const operation = getOperationAST(document, operationName)
      if (!operation) throw invalid('operationName must name one operation of the document.')
      transport.permit(operation.operation)
      const roots = checkCost(schema, document, operation, variables ?? {}, services.limits)
      // The schema is the manual, and GraphiQL reads it before anybody has a token.
      const anonymous =
        [...roots].every((name) => name.startsWith('__')) ||
        (operation.operation === OperationTypeNode.MUTATION && [...roots].every((name) => ANONYMOUS.has(name)))
      const caller = anonymous ? undefined : (admitted ?? (await services.gate.admit(transport.authorization)))
      const given = coerceVariables(schema, operation, variables ?? {})
      if (given.errors) return presented(given, services.log)
      const request: Request = { schema, document, operation, variables: given.coerced }
      if (!caller) return presented(await execute(request, { services }), services.log)

      const call = apiCall(services, caller, transport.onGone)
      const context = contextFor(call)
      if (operation.operation === OperationTypeNode.SUBSCRIPTION) {
        const args = { schema, document, operationName, variableValues: variables, contextValue: context }
        const feed = await createSourceEventStream(args)
        return Symbol.asyncIterator in feed
          ? new Subscription(feed as Feed<object>, request, call)
          : presented(feed, services.log)
      }
      if (roots.has('cursor')) context.head = await readHead(call)
      return presented(await execute(request, context), services.log)
    } catch (error) {
      return presented({ errors: [error] }, services.log)
    }
  }
}
