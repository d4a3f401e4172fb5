// Works out a workflow's stage when its time has come.
import { DatabaseFault } from '../../../store/faults.js'
import { MAX_ITEMS } from '../../../protocol/workflows/bounds.js'
import type { StageSpec } from '../../../protocol/workflows/definition.js'
import { Evaluator, liquidProblem, parseExpression, parseText } from '../../../protocol/workflows/templates.js'
import type { Stage } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { cleanText } from '../../input/text.js'
import { outcomeOf, scopeOf } from './scope.js'

/** In processor time, so that a busy machine fails no stage. */
const MAX_MS = 1000
/** In characters: one task, and all the tasks of a stage. */
const MAX_TASK_LENGTH = 1024 * 1024
const MAX_STAGE_LENGTH = 8 * 1024 * 1024

function newEvaluator(): Evaluator {
  const start = process.cpuUsage()
  let calls = 0
  return new Evaluator(() => {
    if (++calls % 16 === 0 && process.cpuUsage(start).user > MAX_MS * 1000)
      throw new Error(`it takes more than ${MAX_MS / 1000} s`)
  })
}

/** A mistake in a template fails its stage, and not the write that brought its time about. */
async function guarded<T>(what: () => string, work: () => Promise<T>): Promise<T | { problem: string }> {
  try {
    return await work()
  } catch (error) {
    if (error instanceof DatabaseFault) throw error
    return { problem: `Its ${what()} could not be worked out: ${liquidProblem(error).slice(0, 500).toWellFormed()}.` }
  }
}

/** The text of each task, or null if the stage is to be skipped. */
export function textsOf(
  tx: Tx,
  stage: Stage,
  spec: StageSpec,
): Promise<{ texts: string[] | null } | { problem: string }> {
  let field = 'task'
  return guarded(
    () => `"${field}"`,
    async () => {
      const task = parseText(spec.task)
      const [condition, each] = [spec.if, spec.each].map((one) =>
        one === undefined ? one : parseExpression(String(one)),
      )
      const scope = await scopeOf(tx, stage, [task, condition, each])
      const evaluator = newEvaluator()
      field = 'if'
      if (condition && !evaluator.holds(condition, scope)) return { texts: null }
      field = 'each'
      const items = each ? evaluator.value(each, scope) : [null]
      if (!Array.isArray(items)) throw new Error(`${spec.each} is no list`)
      if (items.length > MAX_ITEMS)
        throw new Error(`it has ${items.length} items, and a stage can have ${MAX_ITEMS} tasks`)
      field = 'task'
      let room = MAX_STAGE_LENGTH
      const texts = items.map((item: unknown, index) => {
        const text = evaluator.text(task, { ...scope, item, index })
        if (text.length > MAX_TASK_LENGTH || (room -= text.length * (spec.agents?.length ?? 1)) < 0)
          throw new Error(`a task can have ${MAX_TASK_LENGTH} characters, and all of a stage's ${MAX_STAGE_LENGTH}`)
        return cleanText(text)
      })
      return { texts }
    },
  )
}

/** Why a stage whose quorum is met fails all the same, if it does. */
export async function unmetRequirement(tx: Tx, stage: Stage, requirement: string): Promise<string | undefined> {
  const verdict = await guarded(
    () => '"require"',
    async () => {
      const condition = parseExpression(requirement)
      const scope = { ...(await scopeOf(tx, stage, [condition])), ...(await outcomeOf(tx, stage)) }
      return { holds: newEvaluator().holds(condition, scope) }
    },
  )
  if ('problem' in verdict) return verdict.problem
  return verdict.holds ? undefined : `It requires ${requirement}, which does not hold.`
}
