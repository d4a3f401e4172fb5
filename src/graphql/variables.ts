// graphql-js goes through every field that an input type has, for every value. This goes through those that were
// given, and leaves it to graphql-js to say what is wrong with variables that do not fit.
import {
  getVariableValues,
  isInputObjectType,
  isListType,
  isNonNullType,
  typeFromAST,
  valueFromAST,
  type GraphQLInputObjectType,
  type GraphQLInputType,
  type GraphQLSchema,
  type OperationDefinitionNode,
} from 'graphql'
import { isRecord } from '../base/json.js'

type Values = Record<string, unknown>
/** Throws if the value does not fit. */
type Coerce = (value: unknown) => unknown

const MAX_ERRORS = 50
const MISFIT = new Error('The value does not fit its type')

const byOperation = new WeakMap<OperationDefinitionNode, (given: Values) => Values>()
const byType = new WeakMap<GraphQLInputObjectType, Coerce>()

export function coerceVariables(
  schema: GraphQLSchema,
  operation: OperationDefinitionNode,
  given: Values,
): ReturnType<typeof getVariableValues> {
  let coerce = byOperation.get(operation)
  if (!coerce) byOperation.set(operation, (coerce = forOperation(schema, operation)))
  try {
    return { coerced: coerce(given) }
  } catch {
    return getVariableValues(schema, operation.variableDefinitions ?? [], given, { maxErrors: MAX_ERRORS })
  }
}

function forOperation(schema: GraphQLSchema, operation: OperationDefinitionNode): (given: Values) => Values {
  const variables = (operation.variableDefinitions ?? []).map((node) => {
    const type = typeFromAST(schema, node.type) as GraphQLInputType
    return { name: node.variable.name.value, type, fallback: node.defaultValue, coerce: forType(type) }
  })
  return (given) => {
    const values = Object.create(null) as Values
    for (const { name, type, fallback, coerce } of variables) {
      if (Object.hasOwn(given, name)) values[name] = coerce(given[name])
      else if (fallback) values[name] = valueFromAST(fallback, type)
      else if (isNonNullType(type)) throw MISFIT
    }
    return values
  }
}

function forType(type: GraphQLInputType): Coerce {
  const required = isNonNullType(type)
  const inner = required ? type.ofType : type
  let coerce: Coerce
  if (isListType(inner)) {
    const each = forType(inner.ofType)
    coerce = (value) => (Array.isArray(value) ? value.map(each) : [each(value)])
  } else if (isInputObjectType(inner)) coerce = (value) => forObject(inner)(value)
  else coerce = (value) => inner.parseValue(value)
  return (value) => {
    if (value != null) return coerce(value)
    if (required) throw MISFIT
    return null
  }
}

function forObject(type: GraphQLInputObjectType): Coerce {
  let coerce = byType.get(type)
  if (coerce) return coerce
  const fields = Object.values(type.getFields())
  const each = new Map(fields.map((field) => [field.name, forType(field.type)]))
  const needed = fields.filter((field) => field.defaultValue !== undefined || isNonNullType(field.type))
  coerce = (value) => {
    if (!isRecord(value) || type.isOneOf) throw MISFIT
    const object: Values = {}
    for (const name in value) {
      const own = each.get(name)
      if (!own) throw MISFIT
      object[name] = own(value[name])
    }
    for (const { name, defaultValue } of needed) {
      if (object[name] === undefined) object[name] = defaultValue
      if (object[name] === undefined) throw MISFIT
    }
    return object
  }
  byType.set(type, coerce)
  return coerce
}
