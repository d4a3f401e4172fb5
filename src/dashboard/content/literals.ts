// Even in Markdown, `__init__.py`, `2*3*4` and `src/*/*.ts` are meant as they are written.

interface Node {
  type: string
  value?: string
  children?: Node[]
  position?: { start: { offset?: number }; end: { offset?: number } }
}

/** The marks of an emphasis that is really part of a name, a sum or a path. */
function literalMarks({ type, position }: Node, source: string): string | undefined {
  if (type !== 'emphasis' && type !== 'strong') return undefined
  const [start, end, width] = [position!.start.offset!, position!.end.offset!, type === 'strong' ? 2 : 1]
  const marks = source.slice(start, start + width)
  const inside = source.slice(start + width, end - width)
  const literal =
    /[a-z\d/.)\]]/i.test(source.charAt(start - 1)) ||
    /^[/.]/.test(inside) ||
    (marks === '__' && /^\w+$/.test(inside)) ||
    (marks === '_' && /^\.\w/.test(source.slice(end, end + 2)))
  return literal ? marks : undefined
}

function restore(parent: Node, source: string): void {
  parent.children &&= parent.children.flatMap((node) => {
    restore(node, source)
    const value = literalMarks(node, source)
    return value ? [{ type: 'text', value }, ...node.children!, { type: 'text', value }] : node
  })
}

/** A plugin for remark. */
export function keepLiterals(): (tree: Node, file: { toString(): string }) => void {
  return (tree, file) => restore(tree, file.toString())
}
