// Turns a subscription's values into results. Values that are ready together are read together, and subscribers
// who would get the same result share one execution.
import {
  createSourceEventStream,
  execute,
  getOperationAST,
  visit,
  type ExecutionArgs,
  type ExecutionResult,
  type GraphQLError,
  type OperationDefinitionNode,
} from 'graphql'
import type { Plugin } from 'graphql-yoga'
import { Departure } from '../base/departure.js'
import { polled, type Feed } from '../core/events/feed.js'
import type { Caller } from '../core/operations/caller.js'
import { LIGHT_BYTES } from '../core/operations/read-pool.js'
import type { ApiCall } from '../services/services.js'
import type { OperationContext } from './admission.js'
import { Answer } from './answer/answer.js'
import { presented } from './errors.js'
import { contextFor, type Context } from './schema/builder.js'

/** A result without `data` is the last of a stream that ended before its time. */
type Step = IteratorResult<ExecutionResult, undefined>

interface Execution {
  step: Step
  /** In characters. */
  size: number
  answer: Answer
  /** The reading of a large answer's text, which begins when the first subscriber has memory for it. */
  filled?: Promise<void>
  /** Errors that a later try may not meet. */
  retryable: GraphQLError[] | undefined
  /** Set if it depended on who the caller is, beyond kind and role. */
  onlyFor: string | undefined
}

const DONE: Step = { done: true, value: undefined }
const FIRST_WINDOW = 16
const MAX_WINDOW = 64
/** The most that is kept ready for a subscriber, who may have stopped reading. */
const READY_CHARACTERS = 256 * 1024

/** By their first value. Executions are shared only while they run, so that a slow subscriber never gets what has since been deleted. */
const running = new WeakMap<object, Map<string, { values: object[]; executions: Promise<Execution[]> }>>()
const shapes = new WeakMap<OperationDefinitionNode, { number: number; variables: string[] }>()
let shapeCount = 0

interface StreamContext extends OperationContext {
  stream?: Subscription
}

/** Takes the place of Yoga's `subscribe`, which executes each value for each subscriber, with a context that goes stale. */
export const sharedSubscriptions: Plugin = {
  onPluginInit: ({ plugins, addPlugin }) => addPlugin(withoutWrapper(plugins as Plugin[])),
  onSubscribe: ({ setSubscribeFn }) =>
    setSubscribeFn(async (args: ExecutionArgs) => {
      const feed = await createSourceEventStream(args)
      if (!(Symbol.asyncIterator in feed)) return feed
      const context = args.contextValue as StreamContext
      // Each value gets its own, and these would only take up memory.
      context.view = context.answer = undefined
      return (context.stream = new Subscription(feed as Feed<object>, args))
    }),
}

/**
 * Yoga wraps a stream to catch what it throws. Ours throws nothing, and the wrapper would be a fifth of its memory.
 * So it is taken off again, unless a later plugin may have put one of its own inside.
 */
function withoutWrapper(plugins: Plugin[]): Plugin {
  return {
    onExecutionResult({ context, setResult }) {
      const { stream } = context as Partial<StreamContext>
      if (stream && plugins.findLast((plugin) => plugin?.onSubscribe) === sharedSubscriptions) setResult(stream)
    },
  }
}

/** Equal for subscribers whose results are equal. The root field's arguments only choose the values. */
function audienceOf({ document, operationName, variableValues }: ExecutionArgs, caller: Caller): string {
  const operation = getOperationAST(document, operationName)!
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
  const values = variableValues ?? {}
  const given = shape.variables.map((name) => (Object.hasOwn(values, name) ? [values[name]] : []))
  return JSON.stringify([shape.number, caller.kind === 'PERSON' ? caller.role : (caller.attempt ?? caller).id, given])
}

/** The call, with a note of whether anything asks who its caller is. */
function watched(call: ApiCall): { call: ApiCall; personal(): boolean } {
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

class Subscription implements AsyncIterableIterator<ExecutionResult> {
  private readonly call: ApiCall
  private audience: string | undefined
  /** The results of the values that the feed will give next. */
  private ready: Execution[] = []
  private window = FIRST_WINDOW
  private sinceTurn = 0
  private stopped = false
  /** Made when a large result first waits for memory. */
  private departure: Departure | undefined
  /** Gives back the memory of a large result. It is held from before that is read until the next is asked for. */
  private release: (() => void) | undefined

  constructor(
    private readonly feed: Feed<object>,
    private readonly args: ExecutionArgs,
  ) {
    this.call = (args.contextValue as Context).call
    this.call.onGone(() => this.stop())
  }

  /** The next result, or the end. If that is not ready, ask again after `wake` has been called, and no sooner. */
  private poll(wake: () => void): Step | undefined {
    if (this.stopped) return DONE
    // Neither SQLite nor a fast socket ever yields, so a long replay would starve everything else.
    if (this.sinceTurn === MAX_WINDOW) {
      this.sinceTurn = 0
      return void setImmediate(wake)
    }
    try {
      const values = this.feed.upcoming(wake)
      if (!values) return DONE
      if (values.length === 0) return undefined
      const execution = this.ready[0]
      if (!execution) return void this.prepare(values.slice(0, this.window), wake)
      if (isLarge(execution) && !this.release) return void this.complete(execution, wake)
      this.ready.shift()
      this.feed.shift()
      this.sinceTurn++
      // Going on past an event that could not be read would lose it. The client resumes from its cursor.
      if (!execution.retryable?.length) return execution.step
      this.stop()
      return { value: { errors: execution.retryable } }
    } catch (error) {
      this.stop()
      return { value: presented({ errors: [error] }, this.call.log) }
    }
  }

  next(): Promise<Step> {
    this.giveBack()
    return polled((wake) => this.poll(wake))
  }

  async return(): Promise<Step> {
    this.stop()
    return DONE
  }

  [Symbol.asyncIterator](): this {
    return this
  }

  private stop(): void {
    this.stopped = true
    this.departure?.leave()
    this.giveBack()
    this.feed.end()
  }

  private giveBack(): void {
    this.release?.()
    this.release = undefined
  }

  private async complete(execution: Execution, wake: () => void): Promise<void> {
    const { caller, readPool } = this.call
    const { transport } = this.args.contextValue as OperationContext
    const { onGone } = (this.departure ??= new Departure())
    try {
      const read = { caller, bytes: execution.size, patient: true, onGone, disconnect: transport.disconnect }
      this.release = await readPool.take(read)
      if (this.stopped) this.giveBack()
      else await (execution.filled ??= Answer.fill([execution.answer]))
    } catch (error) {
      this.feed.end(error)
    }
    wake()
  }

  private async prepare(values: object[], wake: () => void): Promise<void> {
    try {
      const shared = await this.shared(values)
      this.keep(shared.every(this.isUsable, this) ? shared : await this.executeAll(values))
    } catch (error) {
      this.feed.end(error)
    }
    wake()
  }

  private keep(executions: Execution[]): void {
    this.ready.push(...executions)
    const size = executions.reduce((sum, execution) => sum + execution.size, 0)
    this.window = Math.max(1, Math.min(MAX_WINDOW, Math.floor((executions.length * READY_CHARACTERS) / (size + 1))))
  }

  private isUsable({ onlyFor }: Execution): boolean {
    return onlyFor === undefined || onlyFor === this.call.caller.tokenId
  }

  /** For the first value at least. It joins the executions that are running for its audience, as far as they agree. */
  private shared(values: object[]): Promise<Execution[]> {
    const audience = (this.audience ??= audienceOf(this.args, this.call.caller))
    let byAudience = running.get(values[0]!)
    if (!byAudience) running.set(values[0]!, (byAudience = new Map()))
    const begun = byAudience.get(audience)
    if (begun) {
      const parting = begun.values.findIndex((value, i) => value !== values[i])
      return parting < 0 ? begun.executions : begun.executions.then((all) => all.slice(0, parting))
    }
    const executions = this.executeAll(values).finally(() => byAudience.delete(audience))
    byAudience.set(audience, { values, executions })
    return executions
  }

  /** The executions have one view, and so share their queries. What is over the budget is dropped, and read again in its turn. */
  private async executeAll(values: object[]): Promise<Execution[]> {
    const { call, personal } = watched(this.call)
    const context = { ...(this.args.contextValue as Context), ...contextFor(call) }
    const executions = await Promise.all(
      values.map(async (rootValue): Promise<Execution> => {
        const answer = new Answer(call)
        const executed = await execute({ ...this.args, contextValue: { ...context, answer }, rootValue })
        const result = presented(shortened(answer, executed), call.log)
        return {
          step: { value: result },
          size: JSON.stringify(result).length + answer.unreadBytes,
          answer,
          retryable: result.errors?.filter((error) => error.extensions.retryable),
          onlyFor: personal() ? this.call.caller.tokenId : undefined,
        }
      }),
    )
    let size = 0
    const kept = executions.filter((execution) => (size += execution.size) - execution.size <= READY_CHARACTERS)
    await Answer.fill(kept.filter((execution) => !isLarge(execution)).map(({ answer }) => answer))
    return kept
  }
}

function isLarge({ size }: Execution): boolean {
  return size > LIGHT_BYTES
}

/** One result that is too large is an error of its own, and the stream goes on. */
function shortened(
  answer: Answer,
  result: ExecutionResult,
): { data?: ExecutionResult['data']; errors?: readonly unknown[] } {
  try {
    answer.shorten(result)
    return result
  } catch (error) {
    return { data: null, errors: [error] }
  }
}
