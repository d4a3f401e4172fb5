// Turns a workflow's stage into tasks, after which it is a stage like any other.
import { hash } from 'node:crypto'
import type { StageSpec } from '../../../protocol/workflows/definition.js'
import type { Stage } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { rulesOf } from '../attempts/rules.js'
import { textsOf } from '../templates/evaluate.js'
import { completedTasksOf } from '../templates/scope.js'
import { plainBody } from '../threads/post.js'
import type { Task } from './delegate.js'
import type { Route } from './routing.js'

export function routesOf({ agent, agents, capability, reviewers }: StageSpec): Route[] {
  return (agents ?? [agent ?? null]).map((child) => ({
    child,
    capability: capability ?? null,
    reviewers: reviewers?.length ? reviewers : undefined,
  }))
}

/** Stores its tasks, or says how the stage finishes without any. */
export async function makeTasks(
  tx: Tx,
  stage: Stage,
  spec: StageSpec,
): Promise<{ status: 'SKIPPED' | 'FAILED'; reason: string } | undefined> {
  const made = await textsOf(tx, stage, spec)
  if ('problem' in made) return { status: 'FAILED', reason: made.problem }
  if (!made.texts) return { status: 'SKIPPED', reason: `Its condition, ${spec.if}, does not hold.` }
  const { retries, maxRounds, budget, timeoutSeconds, idleTimeoutSeconds } = spec
  const columns = { outputSchema: spec.outputSchema ? JSON.stringify(spec.outputSchema) : null }
  const tasks = made.texts
    .flatMap((content) => routesOf(spec).map((route) => ({ route, content })))
    .map(({ route, content }, index): Task => {
      const digest = hash('sha1', JSON.stringify([index, route.child, content]), 'base64')
      return {
        route,
        body: plainBody(content),
        columns,
        budget,
        timeoutSeconds,
        idleTimeoutSeconds,
        rules: { retries, maxRounds, index, digest },
      }
    })

  const before = stage.keepsFromId ? await completedTasksOf(tx, stage.keepsFromId) : []
  const done = new Map(before.map((thread) => [rulesOf(thread).digest, thread]))
  const kept = tasks.flatMap(({ rules }) => done.get(rules!.digest) ?? [])
  for (const thread of kept) tx.threads.update(thread, { stageId: stage.id })
  tx.stages.update(stage, {
    tasks: JSON.stringify(tasks.filter(({ rules }) => !done.has(rules!.digest))),
    taskCount: tasks.length,
    quorum: Math.min(spec.quorum ?? tasks.length, tasks.length),
    completedCount: kept.length,
    endedCount: kept.length,
  })
  return undefined
}
