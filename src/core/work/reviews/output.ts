import { numberProblem } from '../../../protocol/numbers.js'
import type { Tx } from '../../../store/tx.js'
import { problemWith } from '../../operations/schema-checks.js'

function syntaxProblem(text: string): string | undefined {
  try {
    JSON.parse(text)
    return undefined
  } catch (error) {
    return `it is not JSON (${(error as Error).message})`
  }
}

/** Models like to put JSON into a fenced block, with a sentence around it. */
function onlyBlockIn(text: string): string | undefined {
  const parts = text.split(/^```(?:json)?[ \t]*\r?$/m)
  return parts.length === 3 ? parts[1]!.trim() : undefined
}

/** The JSON in a result if it fits the schema, and otherwise what is wrong with it. */
export function fitOutput(tx: Tx, schema: string, content: string): { result: string } | { problem: string } {
  const whole = content.trim()
  const value = (syntaxProblem(whole) && onlyBlockIn(whole)) ?? whole
  const problem = syntaxProblem(value) ?? numberProblem(value) ?? problemWith(tx, { schema, value })
  if (problem === null) return { result: value }
  return {
    problem: `The result does not fit the task's output schema: ${problem.replace(/\.$/, '')}. Give as the result only JSON that fits this schema:\n${schema}`,
  }
}
