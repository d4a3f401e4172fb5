import type { Actions } from './actions.js'
import type { ParentHandlers } from './delegation.js'
import { ignoring, StageFailedError } from '../base/errors.js'
import * as api from '../generated/operations.js'
import { acknowledgeAbout, readStageThreads, waitForStage } from '../connection/reading.js'
import { linked, optional } from '../base/signals.js'
import type { Abortable, Stage, Thread } from '../base/types.js'

export interface StageResult {
  stage: Stage
  /** One for each task that started, in the order of the tasks. */
  threads: Thread[]
}

/** The owner's side of one stage. */
export class StageHandle<Self extends Actions = Actions> {
  private watching: Promise<StageResult> | undefined

  constructor(
    private readonly me: Self,
    readonly id: string,
    private readonly options: ParentHandlers<Self> & Abortable,
  ) {
    if (options.onQuestion || options.onReview) void optional(this.ended())
  }

  /** Its threads, with their results. Throws a StageFailedError unless the stage ends as SUCCEEDED. */
  result(): Promise<Thread[]> {
    return this.me.contained(
      this.ended().then(({ stage, threads }) => {
        if (stage.status !== 'SUCCEEDED') throw new StageFailedError(stage, threads)
        return threads
      }),
    )
  }

  /** The stage once it has finished, whatever the outcome. */
  ended(): Promise<StageResult> {
    return (this.watching ??= this.me.contained(
      linked([this.options.signal, this.me.scope.signal], (watch) => this.watch(watch)),
    ))
  }

  cancel({ signal }: Abortable = {}): Promise<void> {
    return this.me.during(signal, async (both) => {
      await this.me.connection.request(api.CancelStageDocument, { input: { stageId: this.id } }, { signal: both })
    })
  }

  private async watch(watch: AbortController): Promise<StageResult> {
    const { me, id } = this
    const { signal } = watch
    await waitForStage(me.connection, id, ({ status }) => status !== 'PENDING', signal)
    const tasks = (await readStageThreads(me.connection, id, signal)).map((thread) =>
      me
        .follow(thread.id, { ...this.options, signal })
        .ended()
        // A task can be deleted as soon as it has ended.
        .catch(ignoring('NOT_FOUND'))
        .catch((error: unknown) => watch.abort(error)),
    )
    const stage = await waitForStage(me.connection, id, ({ finishedAt }) => finishedAt != null, signal)
    await Promise.all([...tasks, acknowledgeAbout(me.connection, [id], signal)])
    return { stage, threads: await readStageThreads(me.connection, id, signal) }
  }
}
