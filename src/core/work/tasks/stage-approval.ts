import { quote } from '../../../base/errors.js'
import type { Actor, Stage } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { listOf } from '../../input/text.js'
import { askPeople } from '../asks/server-approval.js'
import type { Task } from './delegate.js'

const TASKS_SHOWN = 20
const CHARACTERS_SHOWN = 2000

/** Each line is marked, so that a task's text cannot pass for the server's words. */
function blockQuote(text: string): string {
  const shown = text.length > CHARACTERS_SHOWN ? `${text.slice(0, CHARACTERS_SHOWN).toWellFormed()}…` : text
  return shown
    .trimEnd()
    .split(/\r\n|[\n\v\f\r\x85\u2028\u2029]/)
    .map((line) => `> ${line}`)
    .join('\n')
}

/** Asks people, once, whether a stage may start. They are shown what it would delegate. */
export async function askToStart(tx: Tx, stage: Stage, owner: Actor): Promise<void> {
  if (stage.approvalId) return
  const tasks = listOf<Task>(stage.tasks)
  const { key } = await tx.runs.require(stage.runId)
  const question = [
    `May the stage ${quote(stage.name)} of the run ${quote(key)} start?`,
    ...tasks
      .slice(0, TASKS_SHOWN)
      .map(
        ({ route, body }) => `For ${route.child ?? `whoever can ${route.capability}`}:\n${blockQuote(body.content)}`,
      ),
    ...(tasks.length > TASKS_SHOWN ? [`It has ${tasks.length - TASKS_SHOWN} more tasks.`] : []),
  ].join('\n\n')
  const outer = stage.outerThreadId ? await tx.threads.get(stage.outerThreadId) : undefined
  const ask = await askPeople(tx, owner, 'STAGE', { runId: stage.runId, outer }, question)
  tx.stages.update(stage, { approvalId: ask.id })
}
