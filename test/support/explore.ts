// Operations made from the served schema, so that a field is tried from the day that it is added.
import {
  buildClientSchema,
  getIntrospectionQuery,
  getNamedType,
  getNullableType,
  isAbstractType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isNonNullType,
} from 'graphql'

export async function readSchema(client) {
  return buildClientSchema(await client.query(getIntrospectionQuery()))
}

function hasInterface(type, name) {
  return type.getInterfaces().some((one) => one.name === name)
}

/** Each gets its first value. */
function requiredEnums(args) {
  const given = args
    .filter(({ type }) => isNonNullType(type) && isEnumType(type.ofType))
    .map(({ name, type }) => `${name}: ${type.ofType.getValues()[0].name}`)
  return given.length > 0 ? `(${given.join()})` : ''
}

/**
 * Every field of a type. A node further in shows only its scalars, since it can be opened by its id. An
 * event is opened in place, because an inbox item may show one that `node` does not.
 */
export function selectAll(schema, type, open = false, wanted = (_field, _index) => true) {
  if (isLeafType(type)) return ''
  if (isAbstractType(type)) {
    const fragments = schema.getPossibleTypes(type).map((one) => `... on ${one.name} ${selectAll(schema, one, open)}`)
    return `{ ${fragments.join(' ')} }`
  }
  const deep = open || !hasInterface(type, 'Node') || hasInterface(type, 'Event')
  const fields = Object.values(type.getFields())
    .filter(wanted)
    .filter((field) => deep || isLeafType(getNamedType(field.type)))
    .map(
      ({ name, args, type: inner }) =>
        `${name === 'id' ? '' : `${type.name}_${name}:`} ${name} ${requiredEnums(args)} ${selectAll(schema, getNamedType(inner))}`,
    )
  return `{ __typename ${fields.join(' ')} }`
}

/** A root field with all its arguments as variables, and all of its result selected. */
export function operationFor(schema, kind, field) {
  const list = (part) => (field.args.length > 0 ? `(${field.args.map(part).join()})` : '')
  const variables = list(({ name, type }) => `$${name}: ${type}`)
  const selection = selectAll(schema, getNamedType(field.type), kind === 'subscription')
  return `${kind} ${variables} { ${field.name} ${list(({ name }) => `${name}: $${name}`)} ${selection} }`
}

/** The path to each place in some arguments that takes an ID. */
export function idPaths(args) {
  return args.flatMap(({ name, type }) => {
    const named = getNamedType(type)
    if (isInputObjectType(named)) return idPaths(Object.values(named.getFields())).map((path) => [name, ...path])
    return named.name === 'ID' ? [[name]] : []
  })
}

/** Arguments with `id` at `path`. `values` has the others by name: `always` even where they are optional. */
export function fill(args, values, [step, ...rest] = [], id?) {
  const given = args.filter(({ name, type }) => name === step || isNonNullType(type) || name in values.always)
  return Object.fromEntries(
    given.map(({ name, type }) => {
      const named = getNamedType(type)
      let value =
        values.always[name] ?? values.required[name] ?? (isEnumType(named) ? named.getValues()[0].name : 'Text')
      if (isInputObjectType(named))
        value = fill(Object.values(named.getFields()), values, name === step ? rest : [], id)
      else if (name === step) value = id
      return [name, isListType(getNullableType(type)) ? [value].flat() : value]
    }),
  )
}

/** Opens every node in some results, and every node in those, until no new one turns up. Returns all that was read. */
export async function crawl(client, schema, results) {
  const read = [...results]
  const opened = new Set()
  const objectsIn = (value) =>
    value && typeof value === 'object' ? [value, ...Object.values(value).flatMap(objectsIn)] : []
  for (const result of read) {
    for (const { id, __typename } of objectsIn(result)) {
      const type = schema.getType(__typename)
      if (!id || opened.has(id) || !hasInterface(type, 'Node') || hasInterface(type, 'Event')) continue
      opened.add(id)
      // In halves, since all of a thread is more fields than one document may have.
      for (const half of [0, 1]) {
        const selection = selectAll(schema, type, true, (_, index) => index % 2 === half)
        read.push(await client.query(`query ($id: ID!) { node(id: $id) { ... on ${type} ${selection} } }`, { id }))
      }
    }
  }
  return read
}
