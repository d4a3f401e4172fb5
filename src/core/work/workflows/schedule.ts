import { randomMark } from '../../../base/ids.js'
import { nextTime } from '../../../protocol/workflows/schedule.js'
import type { Workflow } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { isWorkspaceFull } from '../../identity/quota.js'
import { runIdOf } from '../../input/run-id.js'
import { place } from '../threads/runs.js'
import { definitionOf } from './definitions.js'
import { inputValues } from './inputs.js'
import { begin } from './runs.js'

/**
 * The watchdog's turn. The next time is counted from now, so however many were missed, one is made up. A time at which
 * the last run is still going on, or the workspace is full, is left out.
 */
export async function fireSchedule(tx: Tx, workflow: Workflow): Promise<void> {
  const { name, dueAt, lastRunId } = workflow
  if (!dueAt || dueAt > tx.now) return
  const definition = definitionOf(workflow)
  tx.workflows.update(workflow, { dueAt: nextTime(definition.schedule!, tx.now) })
  if (lastRunId && (await tx.liveStagesOfRun.some(lastRunId, 1)).length > 0) return
  if (isWorkspaceFull(tx)) return

  const key = `${name}-${dueAt.toISOString().slice(0, 16).replace(':', '')}Z`
  const taken = await tx.runs.get(runIdOf(tx.workspaceId, key))
  const owner = await tx.actors.require(workflow.ownerId)
  // An agent that is missing fails its stage, where people see it.
  const placement = await place(tx, owner, { run: taken ? `${key}-${randomMark()}` : key })
  const run = await begin(tx, owner, placement, { name, definition, inputs: inputValues(definition, {}) })
  tx.workflows.update(workflow, { lastRunId: run.id })
}
