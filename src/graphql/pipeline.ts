// The one way in which an operation runs. HTTP, SSE and WebSocket all come through here, so each guard exists once.
import { setImmediate as nextTurn } from 'node:timers/promises'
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
import { View } from '../core/access/view.js'
import type { Call, Hub } from '../core/hub.js'
import { readHead } from '../core/log/cursor.js'
import { checkCost } from './cost.js'
import { Documents } from './documents.js'
import { present } from './errors.js'
import type { Context } from './schema/builder.js'
import { schema } from './schema/index.js'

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

/** A stream's last result has errors and no data if it ended before its time. */
export type Stream = AsyncIterableIterator<ExecutionResult>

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
      if (errors.length > 0) return this.presented({ errors })
      const operation = getOperationAST(document, operationName)
      if (!operation) throw invalid('operationName must name one operation of the document.')
      transport.permit(operation.operation)
      const roots = checkCost(schema, document, operation, variables ?? {}, hub.limits)
      const args: ExecutionArgs = { schema, document, variableValues: variables, operationName }
      // The schema is the manual, and GraphiQL reads it before anybody has a token.
      if ([...roots].every((name) => name.startsWith('__'))) return this.presented(await execute(args))
      if (operation.operation === OperationTypeNode.MUTATION && [...roots].every((name) => ANONYMOUS.has(name)))
        return this.presented(await execute({ ...args, contextValue: { hub } }))

      const caller = admitted ?? (await hub.gate.admit(transport.authorization))
      const call: Call = { hub, caller, onGone: transport.onGone }
      const context = (args.contextValue = contextFor(call))
      if (operation.operation === OperationTypeNode.SUBSCRIPTION) return await this.subscribe(args, call)
      if (roots.has('cursor')) context.head = await readHead(call)
      return this.presented(await execute(args))
    } catch (error) {
      return this.presented({ errors: [error] })
    }
  }

  presented(result: { data?: ExecutionResult['data']; errors?: readonly unknown[] }): ExecutionResult {
    return result.errors
      ? { ...result, errors: result.errors.map((error) => present(error, this.hub.log)) }
      : (result as ExecutionResult)
  }

  private async subscribe(args: ExecutionArgs, call: Call): Promise<ExecutionResult | Stream> {
    const source = await createSourceEventStream(args)
    if (!(Symbol.asyncIterator in source)) return this.presented(source)
    const values = source[Symbol.asyncIterator]()
    const stop = async (): Promise<IteratorReturnResult<undefined>> => {
      stopped = true
      await values.return?.()
      return { done: true, value: undefined }
    }
    let stopped = false
    let delivered = 0
    const stream: Stream = {
      next: async () => {
        try {
          // Neither SQLite nor a fast socket ever yields, so a long replay would starve everything else.
          if (++delivered % 20 === 0) await nextTurn()
          const step = stopped ? undefined : await values.next()
          if (!step || step.done) return await stop()
          const result = this.presented(
            await execute({ ...args, rootValue: step.value, contextValue: contextFor(call) }),
          )
          // Going on past an event that could not be read would lose it. The client resumes from its cursor.
          const passing = result.errors?.filter((error) => error.extensions.retryable)
          if (!passing?.length) return { value: result }
          await stop()
          return { value: { errors: passing } }
        } catch (error) {
          await stop()
          return { value: this.presented({ errors: [error] }) }
        }
      },
      return: stop,
      [Symbol.asyncIterator]: () => stream,
    }
    return stream
  }
}

function contextFor(call: Call): Context {
  return { hub: call.hub, call, view: new View(call) }
}
