// The shapes of JSON at the doors: which fields, of which types. What their values may be is for core to say.
import { z } from 'zod'
import { invalid } from '../base/errors.js'
import { isRecord } from '../base/json.js'

/** Passed on as it is, with its keys in their order. */
export const jsonObject = z.custom<Record<string, unknown>>(isRecord, 'must be a JSON object')

/** `whole` names the value itself in an error, as in "The body". */
export function checkShape<T>(schema: z.ZodType<T>, value: unknown, whole: string): T {
  const { success, data, error } = schema.safeParse(value, {
    error: (issue) => {
      if (issue.input == null) return 'is missing'
      if (issue.code === 'invalid_type') return `must be a JSON ${issue.expected}`
      return issue.code === 'invalid_value' ? `must be one of ${issue.values.join(', ')}` : undefined
    },
  })
  if (success) return data
  const problems = error.issues.slice(0, 5).map(({ path, message }) => `${path.join('.') || whole} ${message}`)
  throw invalid(`${problems.join('; ')}. Correct it and send it again.`)
}

/** Stored metadata as an object, which is all that some protocols allow. Any other JSON goes under `value`. */
export function metadataOf({ metadata }: { metadata: string | null }): Record<string, unknown> {
  const value: unknown = JSON.parse(metadata ?? '{}')
  return isRecord(value) ? value : { value }
}
