import { once } from 'node:events'
import { createRequire } from 'node:module'
import { Worker } from 'node:worker_threads'
import { Refusal } from '../../base/errors.js'
import type { SchemaTask } from './schema-worker.js'

const TIME_LIMIT_MS = 1000
const MEMORY_LIMIT_MB = 256
const MAX_WAITING = 2000

export const OVERRUN = `checking against the schema took more than ${TIME_LIMIT_MS / 1000} s or too much memory`

/** What a rule needs in order to check a schema. */
export interface Schemas {
  schemas: SchemaChecker
}

/** Runs jobs one at a time, in the order in which they came. */
class Queue {
  length = 0
  last: Promise<unknown> = Promise.resolve()

  add<T>(job: () => Promise<T>): Promise<T> {
    this.length++
    const result = this.last.then(job).finally(() => this.length--)
    this.last = result.catch(() => {})
    return result
  }
}

/** Checks JSON Schemas, and values against them, off the main thread: a schema is a program that a user wrote. */
export class SchemaChecker {
  private worker: Worker | undefined
  private readonly shared = new Queue()
  private readonly queues = new Map<string, Queue>()
  private closed = false

  /** Resolves to what is wrong, or to null. Each key has a queue, and they take turns, so a flood in one costs the others one check each time. */
  async check(key: string, task: SchemaTask): Promise<string | null> {
    const queue = this.queues.get(key) ?? new Queue()
    if (queue.length >= MAX_WAITING)
      throw new Refusal('UNAVAILABLE', 'Too many schemas are waiting to be checked. Pause, then try again.')
    this.queues.set(key, queue)
    try {
      return await queue.add(() => this.shared.add(() => this.run(task)))
    } finally {
      if (queue.length === 0) this.queues.delete(key)
    }
  }

  async close(): Promise<void> {
    this.closed = true
    await this.shared.last
    await this.stop()
  }

  private async run(task: SchemaTask): Promise<string | null> {
    if (this.closed) throw new Refusal('UNAVAILABLE', 'The server is stopping. Try again shortly.')
    const worker = (this.worker ??= await start())
    try {
      worker.postMessage(task)
      const [problem] = (await once(worker, 'message', { signal: AbortSignal.timeout(TIME_LIMIT_MS) })) as [
        string | null,
      ]
      return problem
    } catch {
      await this.stop()
      return OVERRUN
    }
  }

  private async stop(): Promise<void> {
    const { worker } = this
    this.worker = undefined
    await worker?.terminate()
  }
}

async function start(): Promise<Worker> {
  // package.json maps this name to the built file, which a thread needs even when the rest runs from source.
  const file = createRequire(import.meta.url).resolve('#schema-worker')
  const worker = new Worker(file, { execArgv: [], resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB } })
  // An error is reported to whichever check is under way. One that comes as the thread is ended has no audience.
  worker.on('error', () => {})
  await once(worker, 'message')
  return worker
}
