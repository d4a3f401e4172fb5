import { Refusal } from '../../base/errors.js'
import { DiskFull } from '../../store/faults.js'
import type { Actor, Job, Workspace } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { Writer } from '../../store/writer.js'
import { cleanInput } from '../input/text.js'
import type { Call } from './call.js'
import { confirmCaller, type Caller } from './caller.js'
import { Denial, Denials } from './denials.js'
import { holdsUpAnswer } from './jobs.js'
import { withSchemaChecks, type SchemaCheck } from './schema-checks.js'

/** The part of an operation that runs in the workspace's writer. */
export interface Write<Result> {
  run(tx: Tx, me: Actor): Promise<Result>
  prefetch?(tx: Tx): Promise<unknown>
  alone?: boolean
  /** What still holds if it is denied. */
  whenDenied?(tx: Tx): Promise<void>
  /** Whether an idle worker makes it all the time. */
  routine?: boolean
  /** Whether it records work that has been done, and so should wait for room on a full disk. An attempt's writes all do. */
  patient?: boolean
  /** Roughly how many bytes it holds, if that is not the size of its input. */
  size?: number
  /** The thread and message type to log, given the result if there is one. */
  about?(result: Result | undefined): Pick<WriteReport, 'thread' | 'type'>
}

/** A refusal that has an effect, although its write is undone. */
export class LastingRefusal extends Refusal {
  constructor(
    { code, message, details }: Refusal,
    readonly effect: (tx: Tx) => Promise<unknown>,
  ) {
    super(code, message, details)
  }
}

/** How one write operation went. It holds names and ids, never text. */
export interface WriteReport {
  operation: string
  workspace: string
  actor: string
  thread?: string
  type?: string
  /** The error's code, if it failed. */
  code?: string
  routine?: boolean
  durationMs: number
}

/** Where features join core's writes. The server fills them in, so that core knows no feature. */
export interface Hooks {
  /** Runs each operation's write, and may refuse it for what it stored. */
  aroundWrite<T>(tx: Tx, run: () => Promise<T>): Promise<T>
  /** Hears how each operation ended. */
  afterWrite(report: WriteReport): void
  /** Resolves when what a write has left to jobs is done, or has been left to the watchdog. */
  finishJobs(workspaceId: string, ids: string[]): Promise<void>
  checkSchema(caller: Caller, check: SchemaCheck): Promise<string | null>
  actorRetired(tx: Tx, actorId: string): Promise<void>
  workspaceUpdated(tx: Tx, before: Pick<Workspace, 'settings'>): Promise<void>
}

export interface Hooked {
  hooks: Hooks
}

/** A call that may write. */
export interface WriteCall extends Call, Hooked {
  writer: Writer
  denials: Denials
}

export type Operation<Input, Result, More = unknown> = (call: WriteCall & More, input: Input) => Promise<Result>

/**
 * Defines a write. `prepare` gets the cleaned input and does whatever needs no lock. Around it, every write
 * has its token checked again in the writer, its denials recorded, and its outcome reported.
 * `More` is what `prepare` needs besides a plain call.
 */
export function operation<Input, Result, More = unknown>(
  name: string,
  prepare: (input: Input, call: Call & More) => Write<Result> | Promise<Write<Result>>,
): Operation<Input, Result, More> {
  return async (call, input) => {
    const { caller, writer, denials, hooks } = call
    const started = performance.now()
    let write: Write<Result> | undefined
    let result: Result | undefined
    let code: string | undefined
    let jobs: Job[] = []
    try {
      const { value, size } = cleanInput(input)
      const { run, prefetch, alone } = (write = await prepare(value, call))
      const bytes = write.size ?? size
      const submit = (checked: Tx['checked']): Promise<Result> =>
        writer.submit(caller.workspaceId, {
          size: bytes,
          alone,
          prefetch: (tx) =>
            Promise.all([
              tx.tokens.get(caller.tokenId),
              tx.actors.get(caller.id),
              caller.attempt && tx.attempts.get(caller.attempt.id),
              prefetch?.(tx),
            ]),
          async run(tx) {
            const me = await confirmCaller(tx, caller)
            tx.checked = checked
            const deferred = tx.jobs.watchInserts()
            const made = await hooks.aroundWrite(tx, () => run(tx, me))
            jobs = deferred()
            return made
          },
        })
      result = await withSchemaChecks((check) => hooks.checkSchema(caller, check), submit)
      if (jobs.length > 0) {
        const finished = hooks.finishJobs(
          caller.workspaceId,
          jobs.map(({ id }) => id),
        )
        if (jobs.some(holdsUpAnswer)) await finished
      }
      return result
    } catch (error) {
      code = error instanceof Refusal ? error.code : 'INTERNAL'
      if (error instanceof Denial) await denials.record(caller, error, write?.whenDenied)
      if (error instanceof LastingRefusal) await keepEffect(call, error)
      if (error instanceof DiskFull && (caller.attempt || write?.patient)) throw new DiskFull({ retryAfterSeconds: 1 })
      throw error
    } finally {
      const about = write?.about?.(result)
      hooks.afterWrite({
        operation: name,
        workspace: caller.workspaceName,
        actor: caller.name,
        // A refused write's id is the caller's own text, and is logged only if it has an id's form.
        thread: about?.thread && /^thr_\w{22}$/.test(about.thread) ? about.thread : undefined,
        type: about?.type,
        code,
        routine: write?.routine,
        durationMs: Math.round((performance.now() - started) * 100) / 100,
      })
    }
  }
}

async function keepEffect({ caller, writer, hooks }: WriteCall, { effect }: LastingRefusal): Promise<void> {
  const jobs = await writer.submit(caller.workspaceId, {
    async run(tx) {
      const deferred = tx.jobs.watchInserts()
      await effect(tx)
      return deferred().map(({ id }) => id)
    },
  })
  await hooks.finishJobs(caller.workspaceId, jobs)
}
