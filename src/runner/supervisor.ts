// A process of its own, which runs one program and ends only when all that the program started has ended.
// It is in a session of its own too, so it is still there to stop them when its worker is killed or frozen.
import { spawn, type ChildProcess } from 'node:child_process'
import { rmSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { trackDescendants } from './descendants.js'
import type { Ending, Launch } from './process.js'

export type Order = { launch: Launch } | { alive: true } | { suspended: boolean } | { stop: 'gently' | 'now' }

/** How long what the program left running may go on, as a `tee` does, once the program has ended. */
const LINGER_MS = 500
/** What outlasts SIGKILL for this long is another user's, or is stuck in the kernel. */
const KILL_MS = 3000
const LOOK_MS = 10
/** How long the worker may be silent before the server is asked, and the time between two such questions. */
const SILENCE_MS = 1500
const ANSWER_MS = 10_000

// Under this name it escapes a `killall node` or `pkill -f parley` that is meant for its worker.
process.title = 'task-supervisor'
const descendants = await trackDescendants()
let stopping = false
let killing = false
let silence: NodeJS.Timeout | undefined
let onStop = (): void => {}
/** Set while the program runs and is not being stopped. */
let onSuspended: ((suspended: boolean) => void) | undefined

for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT']) process.on(event, stop)
process.on('message', (order: Order) => {
  if ('alive' in order) silence?.refresh()
  else if ('suspended' in order) onSuspended?.(order.suspended)
  else if ('stop' in order) {
    killing ||= order.stop === 'now'
    stop()
  } else {
    process.on('exit', () => removeFolder(order.launch))
    if (process.connected) void supervise(order.launch).then(() => process.exit())
  }
})

function stop(): void {
  stopping = true
  onStop()
}

function removeFolder({ folder }: Launch): void {
  if (folder) rmSync(folder, { recursive: true, force: true })
}

/** Only the server can say that an attempt is over: time in which it was away, or the machine slept, does not count. */
function askWhenSilent({ url, token }: NonNullable<Launch['attempt']>): void {
  const isRefused = async (): Promise<boolean> => {
    const response = await fetch(`${url}/graphql`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ query: '{ me { name } }' }),
      signal: AbortSignal.timeout(ANSWER_MS),
    })
    const { errors } = (await response.json()) as { errors?: { extensions?: { code?: string } }[] }
    return errors?.[0]?.extensions?.code === 'UNAUTHENTICATED'
  }
  const ask = async (): Promise<unknown> => ((await isRefused().catch(() => false)) ? stop() : silence?.refresh())
  silence = setTimeout(() => void ask(), SILENCE_MS)
}

/** The worker may be gone, and that is no fault. */
function report(ending: Partial<Ending>): Promise<unknown> {
  return new Promise((resolve) => process.send?.(ending, undefined, undefined, resolve))
}

async function supervise(launch: Launch): Promise<unknown> {
  const { path, words, cwd, env, graceSeconds, attempt } = launch
  const failed = (error: unknown): Promise<unknown> => report({ failedToStart: (error as NodeJS.ErrnoException).code })
  let program: ChildProcess
  try {
    const { detached } = descendants
    program = spawn(path, words.slice(1), { argv0: words[0], cwd, env, detached, stdio: 'inherit', windowsHide: true })
  } catch (error) {
    return failed(error)
  }
  if (program.pid === undefined) return failed(await new Promise((resolve) => program.on('error', resolve)))
  if (attempt) askWhenSilent(attempt)

  let running = true
  const exited = new Promise((resolve) => program.on('exit', (code, signal) => resolve(report({ code, signal }))))
  process.on('SIGCHLD', () => descendants.reap?.(program))
  let resume: (() => void) | undefined
  onSuspended = (suspended) => {
    if (!suspended) resume?.()
    resume = suspended ? (resume ?? descendants.suspend?.()) : undefined
  }
  await new Promise<void>((resolve) => {
    onStop = resolve
    if (stopping) resolve()
    void exited.then(() => ((running = false), resolve()))
  })

  onSuspended = undefined
  const allEnded = (): boolean => !running && !descendants.remain()
  // A program that ended just as it was being suspended may have left its output with another.
  if (!stopping) resume?.()
  await until(() => stopping || allEnded(), LINGER_MS)
  if (allEnded()) return
  // A process that is suspended acts on SIGTERM only when it goes on.
  descendants.signal(program, 'SIGTERM', 'SIGCONT')
  await until(() => killing || allEnded(), graceSeconds * 1000)
  if (allEnded()) return
  // Where the program shares this process's group, SIGKILL leaves nobody to do it afterwards.
  if (!descendants.detached) removeFolder(launch)
  // Again and again, for what was being started meanwhile.
  return until(() => (descendants.signal(program, 'SIGKILL'), allEnded()), KILL_MS)
}

async function until(condition: () => boolean, ms: number): Promise<boolean> {
  const deadline = performance.now() + ms
  while (!condition()) {
    if (performance.now() >= deadline) return false
    await sleep(LOOK_MS)
  }
  return true
}
