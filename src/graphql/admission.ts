import { getOperationAST, type OperationTypeNode, type DocumentNode, type ExecutionArgs } from 'graphql'
import type { Plugin } from 'graphql-yoga'
import { invalid } from '../base/errors.js'
import { readHead } from '../core/events/cursor.js'
import type { Caller } from '../core/operations/caller.js'
import { apiCall, type ApiCall, type Services } from '../services/services.js'
import { lean } from '../store/texts.js'
import { checkCost } from './cost.js'
import { contextFor, type Context } from './schema/builder.js'

/** Room for any tool's introspection. Checking a longer document is work that only a known caller may ask for. */
const MAX_ANONYMOUS_LENGTH = 4000
/** About fifty messages. */
const MANY_PARTS = 200
/** What gets a caller its token. */
const ANONYMOUS = new Set(['signIn', 'singleSignOn', 'beginSingleSignOn', 'finishSingleSignOn', '__typename'])

/** What a transport tells the pipeline about one operation. */
export interface Transport extends Pick<ApiCall, 'onGone'> {
  authorization: unknown
  /** Throws if this transport cannot carry the operation. */
  permit(type: OperationTypeNode): void
  /** Calls `listener` once the operation has ended, and its answer has left this process or its client has gone. */
  afterSending(listener: () => void): void
  disconnect: () => boolean
}

/** An operation's context, which fills up as it goes through the pipeline. */
export interface OperationContext extends Partial<Context> {
  transport: Transport
  caller?: Caller
  document?: DocumentNode
  /** Whether its input has so many parts that it takes its turn with other workspaces' heavy work. */
  heavy?: boolean
}

function hasManyParts(variables: object): boolean {
  const parts: unknown[] = [variables]
  for (const part of parts) {
    if (typeof part !== 'object' || part === null) continue
    for (const key in part) if (parts.push((part as Record<string, unknown>)[key]) > MANY_PARTS) return true
  }
  return false
}

/** Decides whether an operation may run, by its cost, its token and its caller's rate, and gives its resolvers their context. */
export function useAdmission(services: Services): Plugin<OperationContext, OperationContext> {
  const { gate, limits } = services
  const find = lean(services.find)

  async function admit({ args }: { args: ExecutionArgs }): Promise<void> {
    const context = args.contextValue as OperationContext
    const operation = getOperationAST(args.document, args.operationName)!
    const roots = checkCost(args.schema, args.document, operation, args.variableValues ?? {}, limits)
    context.services = services
    // The schema is the manual, and GraphiQL reads it before anybody has a token.
    if ([...roots].every((name) => name.startsWith('__'))) return
    if ([...roots].every((name) => ANONYMOUS.has(name))) return
    context.caller ??= await gate.admit(context.transport.authorization)
    if (context.heavy) await services.pacer.turn(context.caller.workspaceId)
    const call = apiCall(services, context.caller, context.transport.onGone)
    // An answer reads the long texts that it has room for, and nothing else under GraphQL reads any unasked.
    call.find = find
    Object.assign(context, contextFor(call))
    if (roots.has('cursor')) context.head = await readHead(call)
  }

  return {
    onParams({ params, context }) {
      gate.requireOpen()
      context.heavy = params.query!.length > 4 * MAX_ANONYMOUS_LENGTH || hasManyParts(params.variables ?? {})
      if (params.query!.length <= MAX_ANONYMOUS_LENGTH) return
      return gate.admit(context.transport.authorization).then((caller) => void (context.caller = caller))
    },
    onParse:
      () =>
      ({ result, context, extendContext }) => {
        if (result instanceof Error) return
        const document = result as DocumentNode
        const operation = getOperationAST(document, context.params.operationName)
        if (!operation) throw invalid('operationName must name one operation of the document.')
        context.transport.permit(operation.operation)
        extendContext({ document })
      },
    onExecute: admit,
    onSubscribe: admit,
  }
}
