import { addSeconds } from '../../../base/clock.js'
import type { Stage } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { scopesAround, type Scope } from '../threads/scopes.js'

export async function scopesOfStage(tx: Tx, { runId, outerThreadId }: Stage): Promise<Scope[]> {
  return scopesAround(tx, { runId, outer: outerThreadId ? await tx.threads.get(outerThreadId) : undefined })
}

/** Stops an unfinished stage's clock while it is under a pause, and starts it again afterwards. */
export async function followStagePauses(tx: Tx, stage: Stage): Promise<void> {
  if (stage.finishedAt) return
  const { dueAt, secondsLeft } = stage
  const paused = (await scopesOfStage(tx, stage)).find(({ pause }) => pause !== null)
  tx.stages.update(stage, { pausedById: paused?.id ?? null })
  if (paused && dueAt)
    tx.stages.update(stage, { dueAt: null, secondsLeft: Math.max(0, dueAt.getTime() - tx.now.getTime()) / 1000 })
  if (!paused && secondsLeft !== null)
    tx.stages.update(stage, { dueAt: addSeconds(tx.now, secondsLeft), secondsLeft: null })
}
