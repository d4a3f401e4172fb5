import { closest } from 'fastest-levenshtein'
import type { z } from 'zod'

/** A mistake, and the keys that lead to it. */
export interface Problem {
  path: (string | number)[]
  message: string
}

/** Says that a name is unknown, and which is nearest to it. */
export function unknownName(what: string, name: string, known: readonly string[]): string {
  const advice =
    known.length > 0 ? `Did you mean ${JSON.stringify(closest(name.slice(0, 200), known))}?` : 'There is none.'
  return `There is no ${what} ${JSON.stringify(name.slice(0, 200))}. ${advice}`
}

function keysAt(schema: z.ZodType, path: PropertyKey[]): string[] {
  const { innerType, valueType, shape } = schema.def as {
    innerType?: z.ZodType
    valueType?: z.ZodType
    shape?: Record<PropertyKey, z.ZodType>
  }
  if (innerType) return keysAt(innerType, path)
  if (path.length === 0) return Object.keys(shape ?? {})
  const inner = valueType ?? shape?.[path[0]!]
  return inner ? keysAt(inner, path.slice(1)) : []
}

/** A value that has a shape, or what is wrong with it. A mistyped key is one problem, and not also a missing one. */
export function checkShape<T>(schema: z.ZodType<T>, value: unknown): { value: T } | { problems: Problem[] } {
  const parsed = schema.safeParse(value, { reportInput: true })
  if (parsed.success) return { value: parsed.data }
  const { issues } = parsed.error
  const mistyped = new Set(issues.flatMap(({ code, path }) => (code === 'unrecognized_keys' ? path.join() : [])))
  const problems = issues.flatMap((issue): Problem[] => {
    const path = issue.path as Problem['path']
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => ({ path: [...path, key], message: unknownName('key', key, keysAt(schema, path)) }))
    if (issue.code === 'invalid_key') return [{ path, message: `This name ${issue.issues[0]?.message}.` }]
    if (issue.input === null) return [{ path, message: 'This is empty. Give it a value, or remove it.' }]
    if (issue.input !== undefined) return [{ path, message: issue.message.replace(/(?<!\?)$/, '.') }]
    return mistyped.has(path.slice(0, -1).join()) ? [] : [{ path, message: 'This is missing. Add it.' }]
  })
  return { problems }
}
