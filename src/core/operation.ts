import { Refusal } from '../base/errors.js'
import type { Actor } from '../store/models.js'
import type { Tx } from '../store/tx.js'
import { Denial } from './access/denials.js'
import { confirmCaller } from './access/gate.js'
import type { Call, WriteReport } from './hub.js'
import { withinQuota } from './retention/quota.js'
import { cleanInput } from './text.js'

/** The part of a write that runs in the workspace's writer. */
export interface Plan<Result> {
  run(tx: Tx, me: Actor): Promise<Result>
  prefetch?(tx: Tx): Promise<unknown>
  alone?: boolean
  /** Roughly how many bytes it holds, if that is not the size of its input. */
  size?: number
  /** The thread and message type to log, given the result if there is one. */
  about?(result: Result | undefined): Pick<WriteReport, 'thread' | 'type'>
}

export type Operation<Input, Result> = (call: Call, input: Input) => Promise<Result>

/**
 * Defines a write. `plan` gets the cleaned input and does whatever needs no lock. Around it, every write
 * has its token checked again in the writer, its denials recorded, and its outcome reported.
 */
export function operation<Input, Result>(
  name: string,
  plan: (input: Input, call: Call) => Plan<Result> | Promise<Plan<Result>>,
): Operation<Input, Result> {
  return async (call, input) => {
    const { hub, caller } = call
    const started = performance.now()
    let planned: Plan<Result> | undefined
    let result: Result | undefined
    let code: string | undefined
    try {
      const { value, size } = cleanInput(input)
      const { run, prefetch, alone } = (planned = await plan(value, call))
      result = await hub.writer.submit(caller.workspaceId, {
        size: planned.size ?? size,
        alone,
        prefetch: (tx) => Promise.all([tx.tokens.get(caller.tokenId), tx.actors.get(caller.id), prefetch?.(tx)]),
        run: async (tx) => withinQuota(tx, await confirmCaller(tx, caller), run),
      })
      return result
    } catch (error) {
      code = error instanceof Refusal ? error.code : 'INTERNAL'
      if (error instanceof Denial) await hub.denials.record(caller, error)
      throw error
    } finally {
      const about = planned?.about?.(result)
      hub.onWrite({
        operation: name,
        workspace: caller.workspaceName,
        actor: caller.name,
        // A refused write's id is the caller's own text, and is logged only if it has an id's form.
        thread: about?.thread && /^thr_\w{22}$/.test(about.thread) ? about.thread : undefined,
        type: about?.type,
        code,
        durationMs: Math.round((performance.now() - started) * 100) / 100,
      })
    }
  }
}
