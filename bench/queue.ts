import { fork, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { Parley } from 'parley-hub/client'
import { createDatabaseOn, startPostgres } from '../test/support/services.js'
import { call, register, times } from './api.js'
import { bullmqOn, installBullmq } from './bullmq.js'
import { alternate, atLeast, atMost, figure, isCluster, load, median, type Backend, type Finding } from './measure.js'
import type { Setup } from './queue-worker.js'
import { ADMIN_TOKEN, startParley } from './servers.js'
import { text } from './texts.js'

const CLIENTS = 64
const HANDLERS = 64
const ROUNDS = 5
const SECONDS = 3
const STARTS = 40
/** Long enough for a worker to be waiting again. */
const IDLE_MS = 20

interface Side {
  worker: ChildProcess
  /** Resolves once the task is stored. */
  submit(content: string): Promise<unknown>
  unfinished(): Promise<number>
  completed(): Promise<number>
  close(): Promise<unknown>
}

async function startWorker(setup: Omit<Setup, 'handlers'>): Promise<ChildProcess> {
  const worker = fork(join(import.meta.dirname, 'queue-worker.ts'))
  worker.send({ ...setup, handlers: HANDLERS })
  await once(worker, 'message')
  return worker
}

async function parleySide(settings: Record<string, string>): Promise<Side> {
  // One parent stands for all the clients, as one Queue does on the other side.
  const server = await startParley({ ...settings, PARLEY_MAX_OPERATIONS_PER_SECOND: '1000000' })
  const { url } = server
  const parent = new Parley({ url, token: await register(url, 'Parent') })
  const worker = await startWorker({ url, token: await register(url, 'Child') })
  const count = async (status: string): Promise<number> =>
    (await call(url, ADMIN_TOKEN, `{ threadCount(filter: { status: [${status}] }) }`)).threadCount
  return {
    worker,
    submit: (content) => parent.delegate({ child: 'Child', content }),
    unfinished: () => count('ACTIVE'),
    completed: () => count('COMPLETED'),
    close: () => (worker.disconnect(), server.stop()),
  }
}

async function bullmqSide(): Promise<Side> {
  installBullmq()
  const postgres = await startPostgres()
  const url = await createDatabaseOn(postgres.url)
  const queue = bullmqOn(url).queue()
  await queue.waitUntilReady()
  const worker = await startWorker({ url })
  return {
    worker,
    submit: (content) => queue.add('task', content),
    unfinished: () => queue.getJobCountByTypes('waiting', 'active'),
    completed: () => queue.getCompletedCount(),
    async close() {
      worker.disconnect()
      await Promise.all([queue.close(), once(worker, 'exit')])
      await postgres.stop()
    },
  }
}

/** Tasks a second, from the first being submitted until the last result is stored. */
async function finishRate(side: Side): Promise<number> {
  const before = await side.completed()
  const started = performance.now()
  const client = (): Promise<unknown> => side.submit(text())
  const { count } = await load(
    times(CLIENTS, () => client),
    SECONDS,
  )
  while ((await side.unfinished()) > 0) await pause(50)
  const seconds = (performance.now() - started) / 1000
  const completed = (await side.completed()) - before
  if (completed !== count) throw new Error(`Of ${count} tasks, ${completed} were completed.`)
  return count / seconds
}

/** In milliseconds, by the clock that both processes share. */
async function timeToStart(side: Side): Promise<number> {
  const all: number[] = []
  for (let i = 0; i < STARTS; i++) {
    await pause(IDLE_MS)
    const started = process.hrtime.bigint()
    const [[at]] = await Promise.all([once(side.worker, 'message'), side.submit(`!${text(199)}`)])
    all.push(Number(BigInt(at) - started) / 1e6)
  }
  while ((await side.unfinished()) > 0) await pause(50)
  return median(all)
}

/** The same tasks on Parley and on BullMQ, each worked by one other process, with every commit synced. */
export async function queue(backend: Backend): Promise<Finding[]> {
  const settings = await backend()
  const cluster = isCluster(settings)
  const sides = [await parleySide(settings), await bullmqSide()] as const
  async function compare(measure: (side: Side) => Promise<number>, unit: string): Promise<[number, string]> {
    const [own, other] = await alternate(sides, ROUNDS, measure)
    return [own / other, `${figure(own)}${unit} against ${figure(other)}${unit}`]
  }
  try {
    const [rate, rates] = await compare(finishRate, '/s')
    const [wait, waits] = await compare(timeToStart, ' ms')
    return [
      atLeast('whole tasks, against BullMQ on PostgreSQL', rate, 'times', cluster ? 1 : 2, rates),
      atMost("from delegating to the handler's start, against the same", wait, 'times', cluster ? 1.5 : 1, waits),
    ]
  } finally {
    await Promise.all(sides.map((side) => side.close()))
  }
}
