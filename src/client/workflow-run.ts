import type { Actions } from './actions/actions.js'
import type { ParentHandlers } from './actions/delegation.js'
import { StageHandle, type StageResult } from './actions/stage-handle.js'
import { found, StageFailedError } from './base/errors.js'
import { linked, optional } from './base/signals.js'
import type { Abortable, Repeatable } from './base/types.js'
import { allPages } from './connection/reading.js'
import * as api from './generated/operations.js'

export interface WorkflowOptions<Self>
  extends Pick<api.StartWorkflowInput, 'definition' | 'run'>, ParentHandlers<Self>, Repeatable {}

/** A workflow that has been started. The server takes it to its end, whether or not anybody waits. */
export class WorkflowRun<Self extends Actions = Actions> {
  private watching: Promise<Record<string, StageResult>> | undefined

  constructor(
    private readonly me: Self,
    readonly key: string,
    private readonly options: ParentHandlers<Self> & Abortable,
  ) {
    if (options.onQuestion || options.onReview) void optional(this.ended())
  }

  /** Each stage's results, by its name. Throws a StageFailedError if one fails or is cancelled. */
  async result(): Promise<Record<string, string[]>> {
    const ended = Object.values(await this.ended())
    // A stage that has failed is the reason for those that were cancelled.
    const bad =
      ended.find(({ stage }) => stage.status === 'FAILED') ?? ended.find(({ stage }) => stage.status === 'CANCELLED')
    if (bad) throw new StageFailedError(bad.stage, bad.threads)
    return Object.fromEntries(
      ended.map(({ stage, threads }) => [
        stage.name,
        threads.filter(({ status }) => status === 'COMPLETED').map(({ result }) => result ?? ''),
      ]),
    )
  }

  /** Its stages by name once all have finished, whatever the outcome. */
  ended(): Promise<Record<string, StageResult>> {
    return (this.watching ??= linked([this.options.signal], (watch) => this.watch(watch)))
  }

  /** Ends all that is going on in the run. */
  async abort(reason?: string, { signal }: Abortable = {}): Promise<void> {
    await this.me.connection.request(api.AbortRunDocument, { input: { run: this.key, reason } }, { signal })
  }

  private async watch(watch: AbortController): Promise<Record<string, StageResult>> {
    const { me, key } = this
    const { signal } = watch
    const stages = await allPages(async (after) => {
      const { run } = await me.connection.request(api.WorkflowStagesDocument, { key, after }, { signal })
      return found(run, 'run', key).stages
    })
    const own = stages.filter(({ ofWorkflow, replaced }) => ofWorkflow && !replaced)
    try {
      const ended = await Promise.all(own.map(({ id }) => new StageHandle(me, id, { ...this.options, signal }).ended()))
      return Object.fromEntries(ended.map((one) => [one.stage.name, one]))
    } catch (error) {
      watch.abort(error)
      throw error
    }
  }
}
