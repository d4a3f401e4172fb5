import { Kind, visit, type DocumentNode, type FragmentDefinitionNode, type SelectionSetNode } from 'graphql'
import { Refusal } from '../base/errors.js'

/** Validation compares fields in pairs. */
const MAX_FIELDS = 1000
/** With fragments spread out. A few fragments that each spread the next twice make billions. */
const MAX_SELECTIONS = 5000
/** Without aliases, an introspection's answer is bounded by the schema. Each one can repeat all of it. */
const MAX_INTROSPECTION_ALIASES = 10

/** Refuses a document that would take long to validate or to introspect with. It need not be valid. */
export function checkSize(document: DocumentNode): void {
  let fields = 0
  visit(document, { Field: () => void fields++ })
  if (fields > MAX_FIELDS) throw tooLarge(`has more than ${MAX_FIELDS} fields`)

  const fragments = fragmentsOf(document)
  const reached = new Set<SelectionSetNode>()
  const path = new Set<SelectionSetNode>()
  let selections = 0
  let aliases = 0

  function walk(set: SelectionSetNode | undefined, introspecting: boolean): void {
    // Validation reports unknown fragments and cycles.
    if (!set || path.has(set)) return
    reached.add(set)
    path.add(set)
    for (const node of set.selections) {
      if (++selections > MAX_SELECTIONS)
        throw tooLarge(`selects more than ${MAX_SELECTIONS} fields once its fragments are spread`)
      if (node.kind === Kind.FRAGMENT_SPREAD) walk(fragments.get(node.name.value)?.selectionSet, introspecting)
      else if (node.kind === Kind.INLINE_FRAGMENT) walk(node.selectionSet, introspecting)
      else {
        const inside = introspecting || node.name.value === '__schema' || node.name.value === '__type'
        if (inside && node.alias && ++aliases > MAX_INTROSPECTION_ALIASES)
          throw tooLarge(`has more than ${MAX_INTROSPECTION_ALIASES} aliases in its introspection`)
        walk(node.selectionSet, inside)
      }
    }
    path.delete(set)
  }

  for (const node of document.definitions) if (node.kind === Kind.OPERATION_DEFINITION) walk(node.selectionSet, false)
  // Validation reads unused fragments too.
  for (const node of document.definitions)
    if (node.kind === Kind.FRAGMENT_DEFINITION && !reached.has(node.selectionSet)) walk(node.selectionSet, false)
}

export function fragmentsOf({ definitions }: DocumentNode): Map<string, FragmentDefinitionNode> {
  return new Map(
    definitions.flatMap((node) => (node.kind === Kind.FRAGMENT_DEFINITION ? [[node.name.value, node] as const] : [])),
  )
}

function tooLarge(problem: string): Refusal {
  return new Refusal('TOO_LARGE', `This document ${problem}. Split it.`)
}
