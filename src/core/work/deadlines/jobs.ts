import { Refusal } from '../../../base/errors.js'
import { Tx } from '../../../store/tx.js'
import type { Needs } from '../../operations/call.js'
import type { JobInput } from '../../operations/jobs.js'
import { abortWork, applyDecision, spreadPause, spreadPauseToStages } from '../control/effects.js'
import { cancelSteps } from '../reports/steps.js'
import { reviewLapsed } from '../reviews/progress.js'
import { abandonInside } from '../tasks/end.js'
import { endWork } from '../actors/retire.js'
import { relieve } from '../actors/roles.js'
import { cancelTasks } from '../tasks/stage-progress.js'
import { erase } from '../threads/delete.js'
import { reviewQueue } from '../turns/workers.js'

async function runSlice(tx: Tx, job: JobInput): Promise<void> {
  switch (job.kind) {
    case 'abandonInside':
      return abandonInside(tx, job.threadId, job.byId, job.why, job.ownerId)
    case 'cancelTasks':
      return cancelTasks(tx, job.stageId, job.byId)
    case 'endWork':
      return endWork(tx, await tx.actors.require(job.actorId), job.byId)
    case 'relieve':
      return relieve(tx, await tx.actors.require(job.personId), job.byId)
    case 'reviewQueue':
      return reviewQueue(tx, job.agentId, job.after)
    case 'erase':
      return erase(tx, job.threadId)
    case 'spreadPause':
      return spreadPause(tx, job.runId, job.after)
    case 'spreadPauseToStages':
      return spreadPauseToStages(tx, job.runId, job.after)
    case 'reviewLapsed':
      return reviewLapsed(tx, job.threadId)
    case 'applyDecision':
      return applyDecision(tx, await tx.asks.get(job.askId))
    case 'abortRun':
      return abortWork(tx, job.runId, job.byId, job.why)
    case 'cancelSteps':
      return cancelSteps(tx, job.threadId, job.holdId)
  }
}

/** Runs jobs slice by slice. Two nodes may run the same, since each slice takes its job's row in the writer. */
export class JobRunner {
  private readonly running = new Set<string>()

  constructor(private readonly needs: Needs<'writer' | 'pacer' | 'log'>) {}

  /** It never rejects. After a fault the job stays due, and the watchdog comes back to it. */
  async finish(workspaceId: string, ids: string[]): Promise<void> {
    const { writer, pacer, log } = this.needs
    const left = ids.filter((id) => !this.running.has(id))
    try {
      for (const id of left) this.running.add(id)
      for (const id of left) {
        await pacer.turn(workspaceId)
        const more = await writer.submit(workspaceId, { alone: true, run: (tx) => this.run(tx, id) })
        for (const next of more) if (!this.running.has(next)) left.push(next)
        for (const next of more) this.running.add(next)
      }
    } catch (err) {
      log[err instanceof Refusal ? 'debug' : 'error']({ err }, 'a job failed')
    } finally {
      for (const id of left) this.running.delete(id)
    }
  }

  /** Resolves to the ids of the jobs that are left of it. */
  private async run(tx: Tx, id: string): Promise<string[]> {
    const job = await tx.jobs.get(id)
    if (!job) return []
    tx.jobs.remove(job)
    const deferred = tx.jobs.watchInserts()
    await runSlice(tx, JSON.parse(job.input) as JobInput)
    return deferred().map((next) => next.id)
  }
}
