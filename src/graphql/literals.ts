import {
  GraphQLError,
  Kind,
  type ASTNode,
  type ASTVisitFn,
  type FloatValueNode,
  type IntValueNode,
  type ValidationRule,
} from 'graphql'
import { isExact, whyRefused } from '../protocol/numbers.js'

/** Refuses a number in a document that would change on being read. */
export const exactLiterals: ValidationRule = (context) => {
  const check: ASTVisitFn<IntValueNode | FloatValueNode> = (node, _key, parent, keys, ancestors) => {
    if (isExact(node.value)) return
    const path = ([...ancestors, parent] as ASTNode[]).flatMap((holder, i): (string | number)[] => {
      if (holder.kind === Kind.ARGUMENT || holder.kind === Kind.OBJECT_FIELD) return [holder.name.value]
      if (holder.kind === Kind.VARIABLE_DEFINITION) return [`$${holder.variable.name.value}`]
      // The next key is "values", and the one after it the index.
      return holder.kind === Kind.LIST ? [keys[i + 1]!] : []
    })
    context.reportError(new GraphQLError(whyRefused({ text: node.value, path }), { nodes: node }))
  }
  return { IntValue: check, FloatValue: check }
}
