import { once } from 'node:events'
import { createRequire } from 'node:module'
import { Worker } from 'node:worker_threads'
import { Refusal } from '../../base/errors.js'
import type { SchemaTask, Verdict } from './schema-worker.js'

const TIME_LIMIT_MS = 1000
const MEMORY_LIMIT_MB = 256
const MAX_WAITING = 2000
const MAX_THREADS = 4

export const OVERRUN = `checking against the schema took more than ${TIME_LIMIT_MS / 1000} s or too much memory`

/** What a rule needs in order to check a schema. */
export interface Schemas {
  schemas: SchemaChecker
}

/** Runs each key's jobs one at a time, in the order in which they came. */
class Queues {
  private readonly queues = new Map<string, { length: number; last: Promise<unknown> }>()

  add<T>(key: string, job: () => Promise<T>): Promise<T> {
    const queue = this.queues.get(key) ?? { length: 0, last: Promise.resolve() }
    if (queue.length >= MAX_WAITING)
      throw new Refusal('UNAVAILABLE', 'Too many schemas are waiting to be checked. Pause, then try again.')
    this.queues.set(key, queue)
    queue.length++
    const result = queue.last.then(job).finally(() => --queue.length === 0 && this.queues.delete(key))
    queue.last = result.catch(() => {})
    return result
  }

  async drained(): Promise<void> {
    await Promise.all([...this.queues.values()].map(({ last }) => last))
  }
}

/** A place for a thread, which is started when it is first needed. */
interface Slot {
  worker?: Worker
}

/** Checks JSON Schemas, and values against them, off the main thread: a schema is a program that a user wrote. */
export class SchemaChecker {
  private readonly actors = new Queues()
  private readonly workspaces = new Queues()
  /** The last one used is used next, so a second thread starts only when two workspaces check at once. */
  private readonly free: Slot[] = Array.from({ length: MAX_THREADS }, () => ({}))
  private readonly waiting: ((slot: Slot) => void)[] = []
  private closed = false

  /** Resolves to what is wrong, or to null. A workspace uses one thread at a time, on which its actors take turns. */
  async check(caller: { id: string; workspaceId: string }, task: SchemaTask): Promise<string | null> {
    return this.actors.add(caller.id, () => this.workspaces.add(caller.workspaceId, () => this.run(task)))
  }

  async close(): Promise<void> {
    this.closed = true
    await this.actors.drained()
    await Promise.all(this.free.map(stop))
  }

  private async run(task: SchemaTask): Promise<string | null> {
    const slot = this.free.pop() ?? (await new Promise<Slot>((resolve) => this.waiting.push(resolve)))
    try {
      if (this.closed) throw new Refusal('UNAVAILABLE', 'The server is stopping. Try again shortly.')
      const verdict = await ask(slot, task)
      return verdict === undefined ? OVERRUN : verdict
    } finally {
      const next = this.waiting.shift()
      if (next) next(slot)
      else this.free.push(slot)
    }
  }
}

async function ask(slot: Slot, task: SchemaTask): Promise<Verdict> {
  const worker = (slot.worker ??= await start())
  try {
    worker.postMessage(task)
    // The thread keeps its own time. This is for one that has died, or no longer answers.
    const [verdict] = (await once(worker, 'message', { signal: AbortSignal.timeout(5 * TIME_LIMIT_MS) })) as [Verdict]
    return verdict
  } catch {
    await stop(slot)
    return undefined
  }
}

async function stop(slot: Slot): Promise<void> {
  const { worker } = slot
  slot.worker = undefined
  await worker?.terminate()
}

async function start(): Promise<Worker> {
  // package.json maps this name to the built file, which a thread needs even when the rest runs from source.
  const file = createRequire(import.meta.url).resolve('#schema-worker')
  const worker = new Worker(file, {
    execArgv: [],
    workerData: { timeLimitMs: TIME_LIMIT_MS },
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB },
  })
  // An error is reported to whichever check is under way. One that comes as the thread is ended has no audience.
  worker.on('error', () => {})
  await once(worker, 'message')
  return worker
}
