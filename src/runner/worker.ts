import { hasCode, StoppedError } from '../client/base/errors.js'
import type { Host } from '../client/host/host.js'
import { describe } from '../client/host/options.js'
import type { Turn } from '../client/host/turn.js'
import type { Parley } from '../client/parley.js'
import { runTask, type Program, type Stopping } from './task.js'

export interface WorkerOptions extends Stopping {
  /** The agent's own client. No program gets its token. */
  agent: Parley
  name: string
  /** What attempts call this worker, before a random ending. */
  worker: string | undefined
  program: Program
  concurrency: number
  /** The least time between two statuses of a task. */
  statusSeconds: number
  onReady(worker: string): void
  onTask(event: TaskEvent): void
  /** Its lease has run out. It stops its programs, and goes on under another name. */
  onLost(worker: string): void
  /** The server has refused it something that belongs to no task. */
  onFault(why: string): void
}

export interface TaskEvent {
  event: 'STARTED' | 'COMPLETED' | 'FAILED' | 'STOPPED'
  threadId: string
  attempt: number
  worker: string
  /** The name of whoever gave the task. */
  from: string
  /** The time since the program started. */
  ms: number
  why?: string
}

/** The host outwaits a program's grace, so that the next task cannot start beside what is left of the last. */
const SPARE_SECONDS = 5

/** Runs the program once for each of the agent's tasks, until the signal aborts. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const { agent, name, worker, program, signal } = options
  const ready: Promise<Host> = agent.host(() => async (turn) => handle(turn, (await ready).worker, options), {
    signal,
    worker,
    maxInstances: options.concurrency,
    idleSeconds: 0,
    heartbeatSeconds: options.statusSeconds,
    graceSeconds: program.graceSeconds + SPARE_SECONDS,
    historyIsSeen: false,
    log({ event, about, why = '' }) {
      if (event === 'lost') options.onLost(host.worker)
      else if (event === 'failed' && about === name) options.onFault(why)
    },
  })
  const host = await ready
  options.onReady(host.worker)
  await host.done
}

async function handle(turn: Turn, worker: string, options: WorkerOptions): Promise<string | void> {
  const { kind, message, thread } = turn
  if (kind !== 'TASK' && kind !== 'REVISION') {
    if (thread.child) turn.miss()
    const expectsReply = turn.question || (message.from.__typename === 'Person' && !thread.child)
    return expectsReply ? 'I am a program that only runs tasks. Delegate one to me.' : undefined
  }
  const started = Date.now()
  const about = { threadId: thread.id, attempt: thread.attempt, worker, from: thread.parent.name }
  const report = (event: TaskEvent['event'], why?: string): void =>
    options.onTask({ ...about, event, ms: Date.now() - started, why })
  report('STARTED')
  try {
    const fault = await runTask(turn, options.program, options)
    report(fault ? 'FAILED' : 'COMPLETED', fault)
  } catch (error) {
    const handedBack = error instanceof StoppedError && error.why === 'shutdown'
    const why = handedBack ? 'The task goes back to the queue, for the next worker.' : describe(error)
    const stopped = hasCode(error, 'STOPPED', 'THREAD_CLOSED', 'UNAUTHENTICATED')
    report(stopped ? 'STOPPED' : 'FAILED', why)
    if (stopped) throw error
    // A throw would leave sent-back work open, with nobody at work on it.
    await turn.fail(why)
  }
}
