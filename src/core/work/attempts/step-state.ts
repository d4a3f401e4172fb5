import { prefixOf } from '../../../base/ids.js'
import type { Attempt, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { defer } from '../../operations/jobs.js'

/** What a thread keeps of its steps, so that a report reads no step but its own. */
export interface StepState {
  count: number
  /** The number of the last change to any of them. */
  version: number
  running: number
  /** A digest of the last step that finished, and how many in a row have had it. */
  last: string
  repeats: number
}

export function stepStateOf({ stepState }: Pick<Thread, 'stepState'>): StepState {
  return stepState ? (JSON.parse(stepState) as StepState) : { count: 0, version: 0, running: 0, last: '', repeats: 0 }
}

/** Has a thread's running steps cancelled: all of them, or those of one attempt. */
export function endSteps(tx: Tx, thread: Thread, holdId?: string): void {
  if (stepStateOf(thread).running > 0) defer(tx, { kind: 'cancelSteps', threadId: thread.id, holdId })
}

export async function endStepsOf(tx: Tx, { id, subjectId }: Attempt): Promise<void> {
  const thread = prefixOf(subjectId) === 'thr' ? await tx.threads.get(subjectId) : undefined
  if (thread) endSteps(tx, thread, id)
}
