import { once } from 'node:events'
import { createRequire } from 'node:module'
import { Worker } from 'node:worker_threads'

export interface Job {
  sql: string
  values: unknown[]
}

export interface Outcome {
  rows?: unknown[]
  error?: { message: string; code: string | undefined }
}

export interface File {
  path: string
  readonly: boolean
}

/** Runs statements on a thread of its own, one at a time. It is for those that take long and cannot be cut into slices. */
export class SqliteThread {
  private worker: Worker | undefined
  private last: Promise<unknown> = Promise.resolve()

  constructor(private readonly file: File) {}

  all<T>(job: Job): Promise<T[]> {
    const rows = this.last.then(async () => {
      const worker = (this.worker ??= this.start())
      worker.postMessage(job)
      const [{ rows, error }] = (await once(worker, 'message')) as [Outcome]
      if (error) throw Object.assign(new Error(error.message), error)
      return rows as T[]
    })
    this.last = rows.catch(() => {})
    return rows
  }

  async close(): Promise<void> {
    await this.last
    if (!this.worker) return
    this.worker.postMessage(null)
    await once(this.worker, 'exit')
  }

  private start(): Worker {
    // package.json maps this name to the built file, which a thread needs even when the rest runs from source.
    const script = createRequire(import.meta.url).resolve('#sqlite-worker')
    // An error also fails the statement under way, and the next starts another thread.
    return new Worker(script, { workerData: this.file, execArgv: [] }).on('error', () => (this.worker = undefined))
  }
}
