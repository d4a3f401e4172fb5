import { hash } from 'node:crypto'
import { quote } from '../../../base/errors.js'
import type { Actor, Step, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { settingsOf } from '../../identity/settings.js'
import type { StepState } from '../attempts/step-state.js'
import { pauseAndAsk } from '../budgets/pauses.js'

/** A command that fails in the same way each time still prints another duration and time of day. */
const TIMES = /\b\d{1,9}(?:\.\d{1,9})? ?(?:[mµn]?s|secs?|seconds?)\b|\d\d:\d\d:\d\d(?:\.\d{1,9})?/g

/** Counts a step that has just finished, and pauses a task that has made the same one too often in a row. */
export async function watchForLoop(tx: Tx, thread: Thread, agent: Actor, step: Step, state: StepState): Promise<void> {
  if (step.isLog || step.kind === 'THINK' || step.status === 'CANCELLED') return
  const { kind, title, input, files, status, output } = step
  const digest = hash('sha1', JSON.stringify([kind, title, input, files, status, output?.replace(TIMES, '')]), 'base64')
  // An agent that waits for an answer or a sub-task looks again and again, and rightly.
  const waiting = thread.childId !== null && thread.idleSince === null
  state.repeats = digest === state.last && !waiting ? state.repeats + 1 : 1
  state.last = digest
  const { maxRepeatedSteps } = settingsOf(tx.workspace)
  if (maxRepeatedSteps === 0 || state.repeats < Math.max(2, maxRepeatedSteps) || thread.pause) return
  const explanation = `${agent.name} has made the step ${quote(title)} ${state.repeats} times in a row in ${quote(thread.title)}, with the same input and outcome.`
  state.repeats = 0
  await pauseAndAsk(tx, thread, agent, { reason: 'REPEATING', explanation })
}
