// BullMQ on its PostgreSQL back end. It is installed outside the project, since only one benchmark needs it.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import envPaths from 'env-paths'
import type { Data } from './api.js'

const VERSION = '6.9.0'
const FOLDER = join(envPaths('parley-bench', { suffix: '' }).cache, `bullmq-${VERSION}`)
const QUEUE = 'tasks'

export function installBullmq(): void {
  if (existsSync(join(FOLDER, 'package-lock.json'))) return
  mkdirSync(FOLDER, { recursive: true })
  const flags = ['--prefix', FOLDER, '--ignore-scripts', '--no-audit', '--no-fund']
  execFileSync('npm', ['install', ...flags, `bullmq@${VERSION}`, 'pg@8'], { stdio: 'inherit' })
}

export interface Bullmq {
  queue(): Data
  worker(handle: (content: string) => string, concurrency: number): Data
}

export function bullmqOn(connectionString: string): Bullmq {
  const { Queue, Worker, createPostgresBackend } = createRequire(join(FOLDER, 'package.json'))('bullmq')
  const connection = { connectionString, migrate: true }
  return {
    queue: () => new Queue(QUEUE, { connection }, createPostgresBackend),
    worker: (handle, concurrency) =>
      new Worker(QUEUE, async (job: Data) => handle(job.data), { connection, concurrency }, createPostgresBackend),
  }
}
