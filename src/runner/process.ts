// One run of a program, in a process group of its own.
import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { closeSync } from 'node:fs'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { linked, onAbort, pause } from '../client/base/signals.js'
import type { Environment } from './executable.js'
import { openableStreams } from './streams.js'

export interface Launch {
  path: string
  /** Beginning with the name that the program was called by. */
  words: string[]
  cwd: string
  env: Environment
  input: string
  graceSeconds: number
  signal: AbortSignal
  onOutput(chunk: Buffer): void
  onErrorOutput(text: string): void
}

export type Ending = { code: number | null; signal: NodeJS.Signals | null } | { failedToStart: string }

/** How long what the program left running may go on writing, as a `tee` does, once the program has ended. */
const LINGER_MS = 500
const LOOK_MS = 20
const GROUPS = process.platform !== 'win32'

/** Resolves when nothing of the group is left. An abort only ends it sooner. */
export async function runProgram(launch: Launch): Promise<Ending> {
  const { path, words, cwd, env, signal } = launch
  const own = await openableStreams(launch.input)
  let child: ChildProcess | undefined
  try {
    try {
      signal.throwIfAborted()
      child = spawn(path, words.slice(1), { argv0: words[0], cwd, env, detached: GROUPS, stdio: own?.descriptors })
    } catch (error) {
      return failure(error)
    } finally {
      for (const descriptor of own?.descriptors ?? []) closeSync(descriptor)
    }
    // A program need not read its input.
    child.stdin?.on('error', () => {}).end(launch.input)
    return await attend(child, own ?? child, launch)
  } finally {
    for (const pipe of [own?.stdout, own?.stderr, child?.stdin, child?.stdout, child?.stderr]) pipe?.destroy()
  }
}

async function attend(
  child: ChildProcess,
  { stdout, stderr }: Pick<ChildProcess, 'stdout' | 'stderr'>,
  launch: Launch,
): Promise<Ending> {
  const exited = new Promise<Ending>((resolve) =>
    child.on('error', (error) => resolve(failure(error))).on('exit', (code, signal) => resolve({ code, signal })),
  )
  if (child.pid === undefined || !stdout || !stderr) return exited
  const closed = Promise.allSettled([once(stdout, 'close'), once(stderr, 'close')])
  stdout.on('data', launch.onOutput)
  stderr.setEncoding('utf8').on('data', launch.onErrorOutput)

  let ending: Promise<void> | undefined
  const endGroup = (): Promise<void> => (ending ??= terminate(child, launch.graceSeconds))
  const release = onAbort(launch.signal, () => void endGroup())
  const result = await exited
  release()
  if (!launch.signal.aborted) await atMost(LINGER_MS, closed)
  await endGroup()
  // Something that left the group can hold the pipes for ever. Two turns of the loop read what is in them by now.
  await nextTurn()
  await nextTurn()
  return result
}

function failure(error: unknown): Ending {
  return { failedToStart: (error as NodeJS.ErrnoException).code ?? 'an unknown fault' }
}

function atMost(ms: number, work: Promise<unknown>): Promise<unknown> {
  return linked([], (timer) => Promise.race([work, pause(ms, timer.signal)]).finally(() => timer.abort()))
}

async function terminate(child: ChildProcess, graceSeconds: number): Promise<void> {
  const deadline = Date.now() + graceSeconds * 1000
  if (!signalGroup(child, 'SIGTERM')) return
  while (Date.now() < deadline) {
    await pause(LOOK_MS, undefined)
    if (!signalGroup(child, 0)) return
  }
  signalGroup(child, 'SIGKILL')
}

/** Whether there was anything to signal. */
function signalGroup(child: ChildProcess, signal: NodeJS.Signals | 0): boolean {
  if (!GROUPS || child.pid === undefined) return child.kill(signal)
  try {
    return process.kill(-child.pid, signal)
  } catch {
    return false
  }
}
