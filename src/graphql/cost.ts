import {
  getNamedType,
  getNullableType,
  isInterfaceType,
  isListType,
  isObjectType,
  Kind,
  valueFromASTUntyped,
  type DocumentNode,
  type FieldNode,
  type GraphQLField,
  type GraphQLNamedType,
  type GraphQLSchema,
  type OperationDefinitionNode,
  type SelectionSetNode,
} from 'graphql'
import { Refusal } from '../base/errors.js'
import type { Limits } from '../core/input/limits.js'
import { fragmentsOf } from './size.js'

/** What a list without paging is taken to hold. */
const PLAIN_LIST = 10

/** Operations that passed, and whose cost no variable can change. Each pipeline, with its limits, parses its own. */
const passed = new WeakMap<OperationDefinitionNode, Set<string>>()

/**
 * Refuses a valid operation that nests too deeply, or could return too many objects. `checkSize` has bounded
 * introspection, and this walk. Returns the names of its root fields.
 */
export function checkCost(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
  variables: Record<string, unknown>,
  limits: Limits,
): Set<string> {
  const known = passed.get(operation)
  if (known) return known
  let varies = false
  const fragments = fragmentsOf(document)
  const roots = new Set<string>()
  const path: GraphQLField<unknown, unknown>[] = []

  function pageSize(node: FieldNode): number {
    const sizes = (node.arguments ?? [])
      .filter(({ name }) => name.value === 'first' || name.value === 'last')
      .map(({ value }) => {
        if (value.kind !== Kind.VARIABLE) return valueFromASTUntyped(value)
        varies = true
        const fallback = operation.variableDefinitions?.find(
          ({ variable }) => variable.name.value === value.name.value,
        )?.defaultValue
        return Object.hasOwn(variables, value.name.value)
          ? variables[value.name.value]
          : fallback && valueFromASTUntyped(fallback)
      })
    return Math.min(
      Math.max(0, sizes.find((size) => typeof size === 'number') ?? limits.defaultPageSize),
      limits.maxPageSize,
    )
  }

  function repeats(field: GraphQLField<unknown, unknown>, node: FieldNode): number {
    if (field.args.some(({ name }) => name === 'first')) return pageSize(node)
    const paged = path.at(-1)?.args.some(({ name }) => name === 'first')
    if (paged || !isListType(getNullableType(field.type))) return 1
    // Going round a cycle of lists is how a short query multiplies, so the second time counts in full.
    return path.includes(field) ? limits.maxBatchSize : PLAIN_LIST
  }

  function costOf(
    { selections: nodes }: SelectionSetNode,
    type: GraphQLNamedType | null | undefined,
    top: boolean,
  ): number {
    let cost = 0
    for (const node of nodes) {
      if (node.kind !== Kind.FIELD) {
        const fragment = node.kind === Kind.INLINE_FRAGMENT ? node : fragments.get(node.name.value)
        if (fragment)
          cost += costOf(
            fragment.selectionSet,
            fragment.typeCondition ? schema.getType(fragment.typeCondition.name.value) : type,
            top,
          )
        continue
      }
      if (top) roots.add(node.name.value)
      if (!node.selectionSet) continue
      const field = isObjectType(type) || isInterfaceType(type) ? type.getFields()[node.name.value] : undefined
      if (!field) continue
      const times = repeats(field, node)
      if (path.push(field) >= limits.maxQueryDepth)
        throw tooLarge(`is nested more than ${limits.maxQueryDepth} deep. Flatten it, or split it.`)
      cost += 1 + times * costOf(node.selectionSet, getNamedType(field.type), false)
      path.pop()
    }
    return cost
  }

  const cost = costOf(operation.selectionSet, schema.getRootType(operation.operation), true)
  if (cost > limits.maxQueryCost)
    throw tooLarge(
      `could return ${cost} objects, and the limit is ${limits.maxQueryCost}. Ask for smaller pages with first or last.`,
    )
  if (!varies) passed.set(operation, roots)
  return roots
}

function tooLarge(problem: string): Refusal {
  return new Refusal('TOO_LARGE', `This operation ${problem}`)
}
