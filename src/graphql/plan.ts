// What an operation selects on each type, worked out when a value of that type first turns up, and then kept.
import {
  isLeafType,
  isListType,
  isNonNullType,
  isObjectType,
  Kind,
  SchemaMetaFieldDef,
  TypeMetaFieldDef,
  TypeNameMetaFieldDef,
  visit,
  type DocumentNode,
  type FieldNode,
  type FragmentDefinitionNode,
  type GraphQLAbstractType,
  type GraphQLField,
  type GraphQLLeafType,
  type GraphQLObjectType,
  type GraphQLOutputType,
  type GraphQLSchema,
  type OperationDefinitionNode,
} from 'graphql'
import { collectFields, collectSubfields } from 'graphql/execution/collectFields.js'
import { fragmentsOf } from './size.js'

/** A valid operation, with its variables coerced. */
export interface Request {
  schema: GraphQLSchema
  document: DocumentNode
  operation: OperationDefinitionNode
  variables: Record<string, unknown>
}

export type Shape = { nullable: boolean } & (
  | { kind: 'leaf'; of: GraphQLLeafType }
  | { kind: 'list'; of: Shape }
  | { kind: 'object'; of: GraphQLObjectType }
  | { kind: 'abstract'; of: GraphQLAbstractType }
)

export interface Field {
  /** Its alias, or its name. */
  key: string
  definition: GraphQLField<unknown, unknown>
  nodes: readonly FieldNode[]
  parentType: GraphQLObjectType
  shape: Shape
  selections: Map<GraphQLObjectType, Selection>
}

export interface Selection {
  fields: Field[]
  /** Each key with null. A copy has them in order, and even `__proto__` as a key of its own. */
  blank: Record<string, unknown>
}

const META_FIELDS = new Map([SchemaMetaFieldDef, TypeMetaFieldDef, TypeNameMetaFieldDef].map((one) => [one.name, one]))
/** About 15 MB. A short document can make a long plan, so past this all are forgotten. */
const MAX_KEPT_FIELDS = 30_000

let kept = new WeakMap<OperationDefinitionNode, { conditions: string[]; plans: Map<string, Plan> }>()
let keptFields = 0

/** Requests share a plan if their operation is the same, and so are the variables of its `@skip` and `@include`. */
export function planOf(request: Request): Plan {
  if (keptFields > MAX_KEPT_FIELDS) [kept, keptFields] = [new WeakMap(), 0]
  let known = kept.get(request.operation)
  if (!known) kept.set(request.operation, (known = { conditions: conditionsOf(request.document), plans: new Map() }))
  const { variables } = request
  // A name can be a condition in another operation of the document, and hold anything in this one.
  const values = known.conditions.map(
    (name) => [name, typeof variables[name] === 'boolean' ? variables[name] : null] as const,
  )
  const key = values.join()
  let plan = known.plans.get(key)
  if (!plan) known.plans.set(key, (plan = new Plan(request, Object.fromEntries(values))))
  return plan
}

function conditionsOf(document: DocumentNode): string[] {
  const names = new Set<string>()
  visit(document, {
    Directive(node) {
      for (const { value } of node.arguments ?? []) if (value.kind === Kind.VARIABLE) names.add(value.name.value)
    },
  })
  return [...names]
}

export class Plan {
  readonly fragments: Record<string, FragmentDefinitionNode>
  readonly root: Selection
  private readonly schema: GraphQLSchema

  constructor(
    { schema, document, operation }: Request,
    private readonly conditions: Record<string, unknown>,
  ) {
    const type = schema.getRootType(operation.operation)!
    this.schema = schema
    this.fragments = Object.fromEntries(fragmentsOf(document))
    this.root = select(type, collectFields(schema, this.fragments, conditions, type, operation.selectionSet))
    keptFields += 1 + Object.keys(conditions).length + document.definitions.length
  }

  /** What a field selects on one of the types that it can have. */
  within({ nodes, selections }: Field, type: GraphQLObjectType): Selection {
    let selection = selections.get(type)
    if (!selection) {
      selection = select(type, collectSubfields(this.schema, this.fragments, this.conditions, type, nodes))
      selections.set(type, selection)
    }
    return selection
  }
}

function select(parentType: GraphQLObjectType, collected: Map<string, readonly FieldNode[]>): Selection {
  const fields = [...collected].map(([key, nodes]): Field => {
    const name = nodes[0]!.name.value
    const definition = parentType.getFields()[name] ?? META_FIELDS.get(name)!
    return { key, definition, nodes, parentType, shape: shapeOf(definition.type), selections: new Map() }
  })
  keptFields += 1 + fields.length
  return { fields, blank: Object.fromEntries(fields.map(({ key }) => [key, null])) }
}

function shapeOf(type: GraphQLOutputType, nullable = true): Shape {
  if (isNonNullType(type)) return shapeOf(type.ofType, false)
  if (isListType(type)) return { nullable, kind: 'list', of: shapeOf(type.ofType) }
  if (isLeafType(type)) return { nullable, kind: 'leaf', of: type }
  return isObjectType(type) ? { nullable, kind: 'object', of: type } : { nullable, kind: 'abstract', of: type }
}
