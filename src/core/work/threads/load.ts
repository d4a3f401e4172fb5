import type { Actor } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'

/** Counts an agent's active tasks, by which work is routed. */
export function addLoad(tx: Tx, child: Actor, threads: number): void {
  tx.actors.update(child, { activeThreads: child.activeThreads + threads })
}
