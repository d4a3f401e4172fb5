// Gives what graphql-js's `execute` would, with less work. That one collects a selection's fields afresh for
// each request and each event, and makes promises for every object above a value that is not ready. This one follows a
// kept plan, and puts each value in its place when it comes. graphql-jit would paste callers' text into source code.
import {
  defaultTypeResolver,
  getArgumentValues,
  isObjectType,
  locatedError,
  OperationTypeNode,
  responsePathAsArray,
  type ExecutionResult,
  type GraphQLAbstractType,
  type GraphQLError,
  type GraphQLObjectType,
  type GraphQLResolveInfo,
} from 'graphql'
import { planOf, type Field, type Plan, type Request, type Shape } from './plan.js'

type Holder = Record<string | number, unknown>

/** A place in the result. It is also the `path` that resolvers get. */
interface Slot {
  prev: Slot | undefined
  key: string | number
  typename: string | undefined
  holder: Holder
  field: Field
  shape: Shape
}

const NO_ARGUMENTS = Object.freeze({})

/** Types must be resolved without waiting, and `isTypeOf` is asked only where there is no `resolveType`. */
export async function execute(request: Request, context?: unknown, root?: unknown): Promise<ExecutionResult> {
  let plan: Plan
  try {
    plan = planOf(request)
  } catch (error) {
    return { errors: [locatedError(error, undefined)], data: null }
  }
  const execution = new Execution(request, plan, context, root)
  const data = { ...plan.root.blank }
  const serial = request.operation.operation === OperationTypeNode.MUTATION
  for (const field of plan.root.fields) {
    if (!execution.ruined) execution.resolve(field, root, data, undefined)
    if (serial && execution.busy) await execution.rest()
  }
  if (execution.busy) await execution.rest()
  const { errors, ruined } = execution
  return errors.length > 0 ? { errors, data: ruined ? null : data } : { data }
}

class Execution {
  readonly errors: GraphQLError[] = []
  /** An error has made the whole result null. */
  ruined = false
  private pending = 0
  private wake: (() => void) | undefined
  /** The places that errors have made null. */
  private nulled: Set<Slot> | undefined

  constructor(
    private readonly request: Request,
    private readonly plan: Plan,
    private readonly context: unknown,
    private readonly root: unknown,
  ) {}

  get busy(): boolean {
    return this.pending > 0 && !this.ruined
  }

  /** Resolves when it is no longer busy. */
  rest(): Promise<void> {
    return new Promise((resolve) => (this.wake = resolve))
  }

  resolve(field: Field, source: unknown, holder: Holder, prev: Slot | undefined): void {
    const { key, definition, parentType, shape } = field
    const slot: Slot = { prev, key, typename: parentType.name, holder, field, shape }
    let value: unknown
    try {
      const { resolve, args, name } = definition
      const given =
        args.length > 0 ? getArgumentValues(definition, field.nodes[0]!, this.request.variables) : NO_ARGUMENTS
      value = resolve ? resolve(source, given, this.context, this.infoOf(slot)) : (source as Holder)[name]
    } catch (error) {
      return this.fail(slot, error)
    }
    this.expect(slot, value)
  }

  private expect(slot: Slot, value: unknown): void {
    if (typeof value !== 'object' || typeof (value as PromiseLike<unknown> | null)?.then !== 'function')
      return this.fill(slot, value)
    this.pending++
    Promise.resolve(value).then(
      (ready) => (this.fill(slot, ready), this.settle()),
      (error: unknown) => (this.fail(slot, error), this.settle()),
    )
  }

  private settle(): void {
    this.pending--
    if (!this.busy) this.wake?.()
  }

  /** An object or list takes its place before it is filled, so that an error inside it can still replace it with null. */
  private fill(slot: Slot, value: unknown): void {
    const { key, holder, field, shape } = slot
    // A list that is no longer wanted can still hold promises, and one that fails unheard ends the process.
    if (shape.kind !== 'list' && this.isLost(slot)) return
    try {
      if (value instanceof Error) throw value
      if (value == null) {
        if (!shape.nullable)
          throw new Error(
            `Cannot return null for non-nullable field ${field.parentType.name}.${field.definition.name}.`,
          )
      } else if (shape.kind === 'leaf') holder[key] = shape.of.serialize(value)
      else if (shape.kind === 'list') {
        const list: unknown[] = (holder[key] = [])
        for (const item of value as Iterable<unknown>) {
          const index = list.push(null) - 1
          this.expect(
            { prev: slot, key: index, typename: undefined, holder: list as never, field, shape: shape.of },
            item,
          )
        }
      } else {
        const type = shape.kind === 'object' ? shape.of : this.typeOf(slot, shape.of, value)
        const { fields, blank } = this.plan.within(field, type)
        const object = (holder[key] = { ...blank })
        for (const inner of fields) this.resolve(inner, value, object, slot)
      }
    } catch (error) {
      this.fail(slot, error)
    }
  }

  private typeOf(slot: Slot, abstract: GraphQLAbstractType, value: unknown): GraphQLObjectType {
    // A resolver's path ends at its field, and not at an index in its list.
    while (typeof slot.key === 'number') slot = slot.prev!
    const name = (abstract.resolveType ?? defaultTypeResolver)(value, this.context, this.infoOf(slot), abstract)
    const type = typeof name === 'string' && this.request.schema.getType(name)
    if (!isObjectType(type)) throw new Error(`A value of ${abstract.name} is of no known type.`)
    return type
  }

  /** Puts null in the nearest place that allows it. */
  private fail(slot: Slot, error: unknown): void {
    if (this.isLost(slot)) return
    this.errors.push(locatedError(error, slot.field.nodes, responsePathAsArray(slot)))
    let place: Slot | undefined = slot
    while (place && !place.shape.nullable) place = place.prev
    if (!place) return void (this.ruined = true)
    place.holder[place.key] = null
    ;(this.nulled ??= new Set()).add(place)
  }

  private isLost(slot: Slot | undefined): boolean {
    if (this.nulled) for (; slot; slot = slot.prev) if (this.nulled.has(slot)) return true
    return this.ruined
  }

  private infoOf(path: Slot): GraphQLResolveInfo {
    const { definition, nodes, parentType } = path.field
    const { schema, operation, variables } = this.request
    return {
      fieldName: definition.name,
      fieldNodes: nodes,
      returnType: definition.type,
      parentType,
      path,
      schema,
      fragments: this.plan.fragments,
      rootValue: this.root,
      operation,
      variableValues: variables,
    }
  }
}
