import { once } from 'node:events'
import type { Actions } from '../client/actions/actions.js'
import { hasCode, RetryLater, StoppedError } from '../client/base/errors.js'
import { pause } from '../client/base/signals.js'
import { ReadLimitsDocument } from '../client/generated/operations.js'
import type { Host } from '../client/host/host.js'
import { describe } from '../client/host/options.js'
import type { Turn } from '../client/host/turn.js'
import type { Parley } from '../client/parley.js'
import { duration } from '../client/reports/format.js'
import type { Driver, Outcome, Setting } from './driver.js'
import { handIn, handInVerdict } from './result.js'

export interface WorkerOptions extends Pick<Setting, 'cwd' | 'instructions' | 'force'> {
  /** The agent's own client. No program gets its token. */
  agent: Parley
  name: string
  /** What attempts call this worker, before a random ending. */
  worker: string | undefined
  driver: Driver
  concurrency: number
  /** The least time between two statuses of a task. */
  statusSeconds: number
  /** Aborts when the worker is to stop. */
  signal: AbortSignal
  onReady(worker: string): void
  onTask(event: TaskEvent): void
  /** Its lease has run out. It stops its programs, and goes on under another name. */
  onLost(worker: string): void
  /** The server has refused it something that belongs to no task. */
  onFault(why: string): void
}

export interface TaskEvent {
  event: 'STARTED' | 'PAUSED' | 'RESUMED' | 'COMPLETED' | 'FAILED' | 'STOPPED' | 'LANDED' | 'RETURNED'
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
const TIDY_MS = 60_000

/** Runs the driver once for each of the agent's tasks, until the signal aborts. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const { agent, name, worker, driver, signal } = options
  const ready: Promise<Host> = agent.host(() => async (turn) => handle(turn, (await ready).worker, options), {
    signal,
    worker,
    maxInstances: options.concurrency,
    idleSeconds: 0,
    heartbeatSeconds: options.statusSeconds,
    graceSeconds: driver.program.graceSeconds + SPARE_SECONDS,
    historyIsSeen: false,
    handsIn: driver.handsIn,
    plainText: driver.plainText,
    onConsultation:
      driver.consult && (async (ask, me) => textOf(await driver.consult!(ask, me, await settingOf(me, options)))),
    log({ event, about, why = '' }) {
      if (event === 'lost') options.onLost(host.worker)
      else if (event === 'failed' && about === name) options.onFault(why)
    },
  })
  const host = await ready
  options.onReady(host.worker)
  const tidying = new AbortController()
  const tidied = keepTidy(options, tidying.signal)
  await host.done.finally(() => (tidying.abort(), tidied))
}

async function keepTidy({ agent, driver, onFault }: WorkerOptions, signal: AbortSignal): Promise<void> {
  while (driver.tidy && !signal.aborted) {
    await driver.tidy(agent, signal).catch((error: unknown) => onFault(describe(error)))
    await pause(TIDY_MS, signal).catch(() => {})
  }
}

async function handle(turn: Turn, worker: string, options: WorkerOptions): Promise<string | void> {
  const { kind, message, thread } = turn
  const started = performance.now()
  const about = { threadId: thread.id, attempt: thread.attempt, worker, from: thread.parent.name }
  const report = (event: TaskEvent['event'], why?: string): void =>
    options.onTask({ ...about, event, ms: Math.round(performance.now() - started), why })
  if (kind === 'LANDING') return land(turn, options, report)
  if (kind !== 'TASK' && kind !== 'REVISION') {
    if (options.driver.reply) return textOf(await options.driver.reply(turn, await settingOf(turn, options)))
    if (thread.child) turn.miss()
    const expectsReply = turn.question || (message.from.__typename === 'Person' && !thread.child)
    return expectsReply ? 'I am a program that only runs tasks. Delegate one to me.' : undefined
  }
  report('STARTED')
  const release = turn.onPause((paused) => report(paused ? 'PAUSED' : 'RESUMED'))
  try {
    const fault = await runTask(turn, options)
    report(fault ? 'FAILED' : 'COMPLETED', fault)
  } catch (error) {
    if (error instanceof RetryLater) {
      report('STOPPED', `${error.message} The task goes back to the queue for ${duration(error.seconds * 1000)}.`)
      throw error
    }
    const handedBack = error instanceof StoppedError && error.why === 'shutdown'
    const why = handedBack ? 'The task goes back to the queue, for the next worker.' : describe(error)
    const stopped = hasCode(error, 'STOPPED', 'THREAD_CLOSED', 'UNAUTHENTICATED')
    report(stopped ? 'STOPPED' : 'FAILED', why)
    if (stopped) throw error
    // A throw would leave sent-back work open, with nobody at work on it.
    await turn.fail(why)
  } finally {
    release()
  }
}

/** A throw sends the work back to its author. */
async function land(
  turn: Turn,
  options: WorkerOptions,
  report: (event: TaskEvent['event'], why?: string) => void,
): Promise<void> {
  const obstacle = options.driver.land
    ? await options.driver.land(turn, await settingOf(turn, options))
    : 'Your work could not land, because the worker that now runs you uses no worktree. Do it again in this folder.'
  if (obstacle) await throwIfStopping(turn, options)
  report(obstacle ? 'RETURNED' : 'LANDED', obstacle?.split('\n')[0])
  if (obstacle) throw new Error(obstacle)
}

/** Resolves to why the task failed, if it did. */
async function runTask(turn: Turn, options: WorkerOptions): Promise<string | undefined> {
  const setting = await settingOf(turn, options)
  const outcome = await options.driver.runTask(turn, setting)
  await throwIfStopping(turn, options)
  const byExit = turn.thread.reviewOfId && options.driver.exitIsVerdict
  return (byExit ? handInVerdict : handIn)(turn, outcome, setting.limits)
}

/** A service manager signals the worker and its programs together. The turn goes back, and has not failed. */
async function throwIfStopping(turn: Turn, { signal }: WorkerOptions): Promise<void> {
  if (signal.aborted && !turn.signal.aborted) await once(turn.signal, 'abort')
  turn.signal.throwIfAborted()
}

async function settingOf(
  { connection, signal }: Actions,
  { cwd, instructions, force }: WorkerOptions,
): Promise<Setting> {
  const { limits } = await connection.request(ReadLimitsDocument, {}, { signal })
  return { cwd, instructions, force, limits }
}

function textOf(outcome: Outcome): string | undefined {
  if ('fault' in outcome) throw new Error([outcome.fault, outcome.details].filter(Boolean).join('\n\n'))
  return outcome.result.toString() || undefined
}
