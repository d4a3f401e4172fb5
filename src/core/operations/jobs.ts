// A change that grows with a workspace's size is made in slices, so that other workspaces' requests run in between.
// What is left after each slice is stored with it, and so survives a crash.
import { newId } from '../../base/ids.js'
import type { Job } from '../../store/models.js'
import type { Lookup } from '../../store/rows.js'
import { Tx } from '../../store/tx.js'

export type JobInput =
  | { kind: 'abandonInside'; threadId: string; byId: string | null; why: string; ownerId?: string }
  | { kind: 'cancelTasks'; stageId: string; byId: string | null }
  | { kind: 'endWork'; actorId: string; byId: string }
  | { kind: 'relieve'; personId: string; byId: string | null }
  | { kind: 'reviewQueue'; agentId: string; after: string }
  | { kind: 'erase'; threadId: string }
  | { kind: 'spreadPause' | 'spreadPauseToStages'; runId: string; after: string }
  | { kind: 'reviewLapsed'; threadId: string }
  | { kind: 'applyDecision'; askId: string }
  | { kind: 'abortRun'; runId: string; byId: string; why: string }
  | { kind: 'cancelSteps'; threadId: string; holdId?: string }

/** How many rows a slice reads at once. */
export const SLICE_ROWS = 100
const SLICE_CHANGES = 1000

/** A write is answered once its jobs are done. But a worker's lease would run out while a long queue is reviewed. */
export function holdsUpAnswer({ input }: Job): boolean {
  return (JSON.parse(input) as JobInput).kind !== 'reviewQueue'
}

export function defer(tx: Tx, input: JobInput): void {
  tx.jobs.insert({ id: newId('job'), workspaceId: tx.workspaceId, input: JSON.stringify(input), dueAt: tx.now })
}

/**
 * Deals with the rows of a look-up, each of which `end` takes out of it, for as long as the command has room. It
 * resolves to whether none is left. `prepare` reads what a row needs, side by side with the others.
 */
export async function drain<T extends { id: string }>(
  tx: Tx,
  lookup: Lookup<T>,
  key: string,
  end: (row: T) => Promise<void>,
  prepare?: (row: T) => Promise<unknown>,
): Promise<boolean> {
  for (;;) {
    const rows = await lookup.some(key, SLICE_ROWS)
    if (prepare && rows.length > 1 && tx.changeCount < SLICE_CHANGES) await Promise.all(rows.map(prepare))
    for (const row of rows) {
      if (tx.changeCount >= SLICE_CHANGES) return false
      await end(row)
    }
    if (rows.length < SLICE_ROWS) return true
  }
}
