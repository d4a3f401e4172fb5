// Turns a subscription's values into results. Values that are ready together are read together, and subscribers
// who would get the same result share one execution.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { execute, visit, type ExecutionArgs, type ExecutionResult, type OperationDefinitionNode } from 'graphql'
import type { Caller } from '../core/access/gate.js'
import type { Feed } from '../core/access/vigil.js'
import type { Call } from '../core/hub.js'
import { presented } from './errors.js'
import { contextFor } from './schema/builder.js'

/** A stream's last result has errors and no data if it ended before its time. */
export type Stream = AsyncIterableIterator<ExecutionResult>

interface Execution {
  result: ExecutionResult
  /** Roughly, in characters. */
  size: number
  /** Set if it depended on who the caller is, beyond kind and role. */
  onlyFor: string | undefined
}

const FIRST_WINDOW = 16
const MAX_WINDOW = 64
/** The most that is kept ready for a subscriber, who may have stopped reading. */
const READY_CHARACTERS = 256 * 1024

/** Executions are shared only while they run, so that a slow subscriber never gets what has since been deleted. */
const running = new WeakMap<object, Map<string, Promise<Execution>>>()
const shapes = new WeakMap<OperationDefinitionNode, { number: number; variables: string[] }>()
let shapeCount = 0

/** Equal for subscribers whose results are equal. The root field's arguments only choose the values. */
function audienceOf(
  { document, variableValues }: ExecutionArgs,
  operation: OperationDefinitionNode,
  caller: Caller,
): string {
  let shape = shapes.get(operation)
  if (!shape) {
    const roots = new Set<unknown>(
      operation.selectionSet.selections.flatMap((one) => ('arguments' in one && one.arguments) || []),
    )
    const variables: string[] = []
    visit(document, {
      VariableDefinition: () => false,
      Argument: (node) => (roots.has(node) ? false : undefined),
      Variable: ({ name }) => void variables.push(name.value),
    })
    shapes.set(operation, (shape = { number: ++shapeCount, variables }))
  }
  const given = shape.variables.map((name) => [variableValues?.[name] === undefined, variableValues?.[name]])
  return JSON.stringify([shape.number, caller.kind === 'PERSON' ? caller.role : caller.id, given])
}

/** The call, with a note of whether anything asks who its caller is. */
function watched(call: Call): { call: Call; personal(): boolean } {
  if (call.caller.kind === 'AGENT') return { call, personal: () => false }
  let personal = false
  const caller = new Proxy(call.caller, {
    get(target, key: keyof Caller) {
      personal ||= key !== 'kind' && key !== 'role' && key !== 'workspaceId'
      return target[key]
    },
  })
  return { call: { ...call, caller }, personal: () => personal }
}

function sizeOf(value: unknown): number {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? value.length + 16 : 16
  let size = 0
  for (const key in value) size += sizeOf((value as Record<string, unknown>)[key])
  return size
}

export class Subscription implements Stream {
  private readonly audience: string
  /** The results of the values that the feed will give next. */
  private ready: ExecutionResult[] = []
  private window = FIRST_WINDOW
  private sinceTurn = 0
  private stopped = false

  constructor(
    private readonly feed: Feed<object>,
    private readonly args: ExecutionArgs,
    operation: OperationDefinitionNode,
    private readonly call: Call,
  ) {
    this.audience = audienceOf(args, operation, call.caller)
  }

  async next(): Promise<IteratorResult<ExecutionResult>> {
    try {
      // Neither SQLite nor a fast socket ever yields, so a long replay would starve everything else.
      if (++this.sinceTurn > MAX_WINDOW) {
        this.sinceTurn = 0
        await nextTurn()
      }
      const step = this.stopped ? undefined : await this.feed.next()
      if (!step || step.done) return await this.return()
      if (this.ready.length === 0)
        this.keep(await this.executeAll([step.value, ...this.feed.upcoming(this.window - 1)]))
      const result = this.ready.shift()!
      // Going on past an event that could not be read would lose it. The client resumes from its cursor.
      const passing = result.errors?.filter((error) => error.extensions.retryable)
      if (!passing?.length) return { value: result }
      await this.return()
      return { value: { errors: passing } }
    } catch (error) {
      await this.return()
      return { value: presented({ errors: [error] }, this.call.hub.log) }
    }
  }

  async return(): Promise<IteratorReturnResult<undefined>> {
    this.stopped = true
    await this.feed.return?.()
    return { done: true, value: undefined }
  }

  [Symbol.asyncIterator](): Stream {
    return this
  }

  /** What is over the budget is dropped, and read again when its turn comes. */
  private keep(executions: Execution[]): void {
    let size = 0
    for (const execution of executions) {
      if (size > READY_CHARACTERS) break
      size += execution.size
      this.ready.push(execution.result)
    }
    this.window = Math.max(1, Math.min(MAX_WINDOW, Math.floor((this.ready.length * READY_CHARACTERS) / (size + 1))))
  }

  private async executeAll(values: object[]): Promise<Execution[]> {
    let own: ((value: object) => Promise<Execution>) | undefined
    const executeOwn = (value: object): Promise<Execution> => (own ??= this.executor())(value)
    const executions = await Promise.all(values.map((value) => this.shared(value, executeOwn)))
    const usable = ({ onlyFor }: Execution): boolean => onlyFor === undefined || onlyFor === this.call.caller.tokenId
    return executions.every(usable) ? executions : Promise.all(values.map(executeOwn))
  }

  private shared(value: object, start: (value: object) => Promise<Execution>): Promise<Execution> {
    let byAudience = running.get(value)
    if (!byAudience) running.set(value, (byAudience = new Map()))
    let execution = byAudience.get(this.audience)
    if (!execution) {
      execution = start(value).finally(() => byAudience.delete(this.audience))
      byAudience.set(this.audience, execution)
    }
    return execution
  }

  /** Its executions have one view, and so share their queries. */
  private executor(): (value: object) => Promise<Execution> {
    const { call, personal } = watched(this.call)
    const contextValue = contextFor(call)
    return async (rootValue) => {
      const result = presented(await execute({ ...this.args, rootValue, contextValue }), call.hub.log)
      return { result, size: sizeOf(result.data), onlyFor: personal() ? this.call.caller.tokenId : undefined }
    }
  }
}
