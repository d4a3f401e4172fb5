// What a stage's templates and conditions can read.
import { byId } from '../../../base/ids.js'
import type { StageSpec } from '../../../protocol/workflows/definition.js'
import type { Parsed } from '../../../protocol/workflows/templates.js'
import type { Stage, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { listOf } from '../../input/text.js'
import { rulesOf } from '../attempts/rules.js'

export function specOf({ spec }: Pick<Stage, 'spec'>): StageSpec | null {
  return spec === null ? null : (JSON.parse(spec) as StageSpec)
}

/** The ids of the stages that have to succeed before it starts. */
export function needsOf({ needs, followsStageId }: Pick<Stage, 'needs' | 'followsStageId'>): string[] {
  return followsStageId ? [followsStageId] : listOf(needs)
}

export async function completedTasksOf(tx: Tx, stageId: string): Promise<Thread[]> {
  const tasks = await tx.threads.findCurrent(
    { stageId, status: 'COMPLETED', deletedAt: null },
    (one) => one.stageId === stageId && one.status === 'COMPLETED' && !one.deletedAt,
  )
  return tasks.sort((a, b) => (rulesOf(a).index ?? 0) - (rulesOf(b).index ?? 0) || byId(a, b))
}

/** A stage of several tasks has their results in one text, and their outputs in a list. A skipped one has nothing. */
export async function outcomeOf(tx: Tx, stage: Stage): Promise<object> {
  const { each, agents, outputSchema: schema } = specOf(stage)!
  const tasks = await completedTasksOf(tx, stage.id)
  if (tasks.length < stage.completedCount) throw new Error(`a result of the stage "${stage.name}" has been deleted`)
  const results = await Promise.all(
    tasks.map(async ({ childId, result }) => ({
      agent: (await tx.actors.require(childId!)).name,
      result: result ?? '',
      output: schema ? (JSON.parse(result!) as unknown) : null,
    })),
  )
  return {
    status: stage.status,
    result: results.map(({ result }) => result).join('\n\n'),
    output: (each ?? agents) ? results.map(({ output }) => output) : (results[0]?.output ?? null),
    results,
  }
}

/** It holds only those of the earlier stages that are named. */
export async function scopeOf(tx: Tx, stage: Stage, templates: (Parsed | undefined)[]): Promise<object> {
  const named = new Set(
    templates.flatMap((one) => one?.paths ?? []).flatMap(([root, name]) => (root === 'stages' ? name : [])),
  )
  const stages: Record<string, object> = {}
  const upstream = new Set(needsOf(stage))
  for (const id of upstream) {
    const earlier = await tx.stages.get(id)
    if (!earlier) continue
    for (const need of needsOf(earlier)) upstream.add(need)
    if (named.has(earlier.name)) stages[earlier.name] = await outcomeOf(tx, earlier)
  }
  const { key, inputs } = await tx.runs.require(stage.runId)
  return { run: key, inputs: JSON.parse(inputs ?? '{}') as object, stages }
}
