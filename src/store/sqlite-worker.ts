// The thread behind `SqliteThread`.
import { parentPort, workerData } from 'node:worker_threads'
import Sqlite from 'better-sqlite3'
import type { File, Job, Outcome } from './sqlite-thread.js'

const port = parentPort!
const { path, readonly } = workerData as File
const db = new Sqlite(path, { readonly, fileMustExist: true })

function run({ sql, values }: Job): Outcome {
  try {
    return { rows: db.prepare(sql).all(values) }
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException
    return { error: { message, code } }
  }
}

port.on('message', (job: Job | null) => {
  if (job) return port.postMessage(run(job))
  db.close()
  port.close()
})
