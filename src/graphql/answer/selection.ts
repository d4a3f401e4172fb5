import { Kind, type FieldNode, type GraphQLResolveInfo, type SelectionSetNode } from 'graphql'

/** What is selected inside a field, at any depth. */
export interface Selection {
  /** What its keys and short values take in an answer. */
  bytes: number
  names: Set<string>
}

/** About an id or a time. */
const VALUE_BYTES = 24

const known = new WeakMap<FieldNode, Selection>()

export function selectionOf({ fieldNodes, fragments }: GraphQLResolveInfo): Selection {
  const [only] = fieldNodes.length === 1 ? fieldNodes : []
  const remembered = only && known.get(only)
  if (remembered) return remembered
  const found: Selection = { bytes: 0, names: new Set() }
  function walk(set: SelectionSetNode | undefined): void {
    for (const node of set?.selections ?? []) {
      if (node.kind === Kind.FIELD) {
        found.bytes += (node.alias ?? node.name).value.length + VALUE_BYTES
        found.names.add(node.name.value)
      }
      walk(node.kind === Kind.FRAGMENT_SPREAD ? fragments[node.name.value]?.selectionSet : node.selectionSet)
    }
  }
  for (const node of fieldNodes) walk(node.selectionSet)
  if (only) known.set(only, found)
  return found
}
