// The one way in which an operation runs. HTTP, SSE and WebSocket all come through here, so each guard exists once.
import {
  createSourceEventStream,
  execute,
  getOperationAST,
  OperationTypeNode,
  type ExecutionArgs,
  type ExecutionResult,
} from 'graphql'
import { invalid, shuttingDown } from '../base/errors.js'
import { isRecord } from '../base/json.js'
import type { Feed } from '../core/access/vigil.js'
import type { Call, Hub } from '../core/hub.js'
import { readHead } from '../core/log/cursor.js'
import { checkCost } from './cost.js'
import { Documents } from './documents.js'
import { presented } from './errors.js'
import { contextFor } from './schema/builder.js'
import { schema } from './schema/index.js'
import { Subscription, type Stream } from './subscription.js'

/** Room for any tool's introspection. Checking a longer document is work that only a known caller may ask for. */
const MAX_ANONYMOUS_LENGTH = 4000
/** The mutation that gets a caller its token. */
const ANONYMOUS = new Set(['signIn', '__typename'])

export interface Params {
  query: string
  variables?: Record<string, unknown>
  operationName?: string
}

export interface Transport extends Pick<Call, 'onGone'> {
  authorization: unknown
  /** Throws if this transport cannot carry the operation. */
  permit(type: OperationTypeNode): void
}

export function isStream(result: ExecutionResult | Stream): result is Stream {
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

  constructor(readonly hub: Hub) {}

  /** Never throws. A result without `data` was refused before it ran. */
  async run({ query, variables, operationName }: Params, transport: Transport): Promise<ExecutionResult | Stream> {
    const { hub } = this
    try {
      if (this.closing) throw shuttingDown()
      const admitted = query.length > MAX_ANONYMOUS_LENGTH ? await hub.gate.admit(transport.authorization) : undefined
      const { document, errors } = this.documents.check(query)
      if (errors.length > 0) return presented({ errors }, hub.log)
      const operation = getOperationAST(document, operationName)
      if (!operation) throw invalid('operationName must name one operation of the document.')
      transport.permit(operation.operation)
      const roots = checkCost(schema, document, operation, variables ?? {}, hub.limits)
      const args: ExecutionArgs = { schema, document, variableValues: variables, operationName }
      // The schema is the manual, and GraphiQL reads it before anybody has a token.
      if ([...roots].every((name) => name.startsWith('__'))) return presented(await execute(args), hub.log)
      if (operation.operation === OperationTypeNode.MUTATION && [...roots].every((name) => ANONYMOUS.has(name)))
        return presented(await execute({ ...args, contextValue: { hub } }), hub.log)

      const caller = admitted ?? (await hub.gate.admit(transport.authorization))
      const call: Call = { hub, caller, onGone: transport.onGone }
      const context = contextFor(call)
      if (operation.operation === OperationTypeNode.SUBSCRIPTION) {
        const feed = await createSourceEventStream({ ...args, contextValue: context })
        return Symbol.asyncIterator in feed
          ? new Subscription(feed as Feed<object>, args, operation, call)
          : presented(feed, hub.log)
      }
      args.contextValue = context
      if (roots.has('cursor')) context.head = await readHead(call)
      return presented(await execute(args), hub.log)
    } catch (error) {
      return presented({ errors: [error] }, hub.log)
    }
  }
}
