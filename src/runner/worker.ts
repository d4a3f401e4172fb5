import { describe } from '../client/host/options.js'
import type { Turn } from '../client/host/turn.js'
import type { Parley } from '../client/parley.js'
import { pathWithParley } from './environment.js'
import { runTask, type Program } from './task.js'

export interface WorkerOptions {
  /** The agent's own client, whose token the program gets. */
  agent: Parley
  name: string
  program: Program
  /** The words that run `parley`, for a program that has none on its PATH. */
  parleyCommand: string[]
  concurrency: number
  /** The least time between two statuses of a task. */
  statusSeconds: number
  signal: AbortSignal
  onReady(): void
  onTask(event: TaskEvent): void
}

export interface TaskEvent {
  event: 'STARTED' | 'COMPLETED' | 'FAILED' | 'STOPPED'
  threadId: string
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
  const { agent, program, signal } = options
  const parleyPath = pathWithParley(program, options.parleyCommand)
  const env = { ...program.env, ...parleyPath.env }
  try {
    const host = await agent.host(() => (turn) => handle(turn, { ...options, program: { ...program, env } }), {
      signal,
      maxInstances: options.concurrency,
      idleSeconds: 0,
      heartbeatSeconds: options.statusSeconds,
      graceSeconds: program.graceSeconds + SPARE_SECONDS,
      log() {},
    })
    options.onReady()
    await host.done
  } finally {
    parleyPath.remove()
  }
}

async function handle(turn: Turn, options: WorkerOptions): Promise<string | void> {
  const { message, threadId } = turn
  const task = turn.kind === 'TASK' ? message : turn.kind === 'REVISION' ? (await turn.history())[0] : undefined
  if (!task) {
    if (turn.thread.child) turn.miss()
    const expectsReply = turn.question || (message.from.__typename === 'Person' && !turn.thread.child)
    return expectsReply ? 'I am a program that only runs tasks. Delegate one to me.' : undefined
  }
  const started = Date.now()
  const report = (event: TaskEvent['event'], why?: string): void =>
    options.onTask({ event, threadId, from: task.from.name, ms: Date.now() - started, why })
  report('STARTED')
  try {
    const fault = await runTask(turn, task.content, options.program)
    report(fault ? 'FAILED' : 'COMPLETED', fault)
  } catch (error) {
    const resumes = options.signal.aborted ? ' The task runs again at the next start.' : ''
    report('STOPPED', describe(error) + resumes)
    throw error
  }
}
